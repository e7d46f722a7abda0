import * as check from "../boundary/checks.js";
import { full } from "../boundary/full.js";
import { readNumber, reply } from "../boundary/reader.js";
import { edit, instance, State, use } from "../boundary/resource.js";
import { Space } from "../space/space.js";
import type { Handle, Vector } from "../values.js";
import type * as Wasm from "../wasm/full.js";
import { Dungeon } from "./dungeon.js";

/** The dungeons that have been added to one space, such as the levels around the hero. Roll it back with the space. */
export class Placements extends State {
  /** @internal */
  declare inner: Wasm.Placements | undefined;

  /** If the space was made from a dungeon, pass that. */
  constructor(upon?: Dungeon) {
    super();
    this.inner =
      upon === undefined ? new (full().Placements)() : full().Placements.upon(use(instance(upon, Dungeon, "upon")));
  }

  /** Adds a dungeon's walls and triggers at an offset in world units. Returns an id for `remove`. */
  add(space: Space, dungeon: Dungeon, offset: Vector = [0, 0]): number {
    return edit(this).add(
      edit(instance(space, Space, "space")),
      use(instance(dungeon, Dungeon, "dungeon")),
      ...check.xy(offset, "offset"),
    );
  }

  /** Takes a dungeon out, which uncovers what was there before. Returns false if it was not there. */
  remove(space: Space, id: number): boolean {
    return edit(this).remove(edit(instance(space, Space, "space")), check.id(id, "id"));
  }

  /** The sensors that were added with a dungeon. */
  sensors(id: number): Handle[] {
    return reply(use(this).sensors(check.id(id, "id"))).list(readNumber);
  }

  /** The space's number for the kind of tile with a name. */
  findTile(name: string): number | null {
    return use(this).find_tile(check.text(name, "name")) ?? null;
  }
}
