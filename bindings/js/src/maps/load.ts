// Loads dungeon XML, sealed maps, plain text maps, and the maps of Tiled and LDtk.

import * as check from "../boundary/checks.js";
import { full } from "../boundary/full.js";
import { Resource, use } from "../boundary/resource.js";
import { KasuriError } from "../error.js";
import type { Vec2 } from "../values.js";
import type * as Wasm from "../wasm/full.js";
import { Dungeon } from "./dungeon.js";

/** The contents of a file. */
export type Bytes = string | ArrayBuffer | Uint8Array;

export interface MapSettings {
  /** The rules that select an editor's walls, such as "layer:Ground". The default is the layers named "collision". */
  walls?: string | readonly string[];
  /** The rules that select the floor, for a game that marks what is walkable. */
  floor?: string | readonly string[];
  /** The level of an LDtk project or a Tiled world: its name, its iid, its index, or "all". */
  level?: string | number;
  /** The path of the Tiled project that has the defaults of the map's classes, relative to the map. */
  project?: string;
  /** The 64 hexadecimal digits of the key of a sealed map. */
  key?: string;
  /** The tilesets, templates and levels that the map refers to, by their paths relative to it. */
  files?: Readonly<Record<string, Bytes>>;
}

export interface LoadSettings<Path = string> extends MapSettings {
  /** Reads the map, and each file that it needs. The default is `fetch`. In Node.js, pass `readFile`. */
  read?: (path: Path) => Bytes | Promise<Bytes>;
}

/** A level's place in its world, in the editor's pixels. */
export interface LevelInfo {
  name: string;
  iid: string;
  world: string;
  depth: number;
  position: Vec2;
  size: Vec2;
  /** The indices of the levels that touch it. */
  neighbours: number[];
}

const mapKeys = ["walls", "floor", "level", "project", "key", "files"] as const;

function newLoader(it: MapSettings): Wasm.Loader {
  const rules = (name: "walls" | "floor"): string[] =>
    [it[name] ?? []].flat().map((rule) => check.text(rule, `each rule of ${name}`));
  const given = (value: string | undefined, name: string): string | undefined =>
    value === undefined ? value : check.text(value, name);
  const level = typeof it.level === "number" ? String(check.whole(it.level, "level")) : given(it.level, "level");
  const loader = new (full().Loader)(
    rules("walls"),
    rules("floor"),
    level,
    given(it.project, "project"),
    given(it.key, "key"),
  );
  for (const [path, bytes] of Object.entries(it.files ?? {})) {
    loader.add_file(path.replace(/^\.\//, ""), check.bytes(bytes, `the file ${path}`));
  }
  return loader;
}

/** Reads a map of any format from its contents. The files that it refers to must be among the `files`. */
export function parseMap(contents: Bytes, settings: MapSettings = {}): Dungeon {
  const loader = newLoader(check.settings(settings, "a map", mapKeys));
  try {
    loader.add_file("", check.bytes(contents, "contents"));
    return new Dungeon(loader.load(""));
  } finally {
    loader.free();
  }
}

async function fetchBytes(url: string | URL): Promise<Bytes> {
  const response = await fetch(url).catch((error: unknown) => {
    throw new Error(`${String(error)}; for a file in Node.js, pass \`read: readFile\``);
  });
  if (!response.ok) throw new Error(`the server has answered ${response.status}`);
  // Development servers answer so for a missing file.
  if (response.headers.get("content-type")?.startsWith("text/html")) {
    throw new Error("the server has answered with a web page, so the path is probably wrong");
  }
  return response.arrayBuffer();
}

/** @internal A map and the files around it, which are read when a load misses them. */
export class Source<Path extends string | URL = string | URL> {
  readonly loader: Wasm.Loader;
  /** The map's name in errors. The paths of all other files are relative to it. */
  readonly name: string;
  private readonly read: (relative: string) => Bytes | Promise<Bytes>;

  constructor(path: Path, settings: LoadSettings<Path>) {
    const { read = fetchBytes } = check.settings(settings, "a map", [...mapKeys, "read"]);
    if (typeof read !== "function") check.refuse("read", "a function", read);
    const text = path instanceof URL ? path.href : check.text(path, "path");
    const isUrl = path instanceof URL || read === fetchBytes;
    // A bundler turns the path of a small file into a URL with its data.
    const plain = !isUrl ? text : /^(data|blob):/.test(text) ? "map" : text.replace(/[?#].*/, "");
    const folder = plain.replace(/[^/\\]*$/, "");
    const locate = (relative: string): Path => {
      const escaped = isUrl ? relative.split("/").map(encodeURIComponent).join("/") : relative;
      // A map must not lead a game to another host.
      const joined = (folder || "./") + escaped.replace(/^\/+/, "");
      return (path instanceof URL ? new URL(joined, path) : joined) as Path;
    };
    this.name = plain.slice(folder.length);
    this.read = (relative) => read(relative === this.name ? path : locate(relative));
    this.loader = newLoader(settings);
  }

  /** Tries a load again, until it misses no file. */
  async complete<T extends { free(): void }>(load: () => T): Promise<T> {
    for (;;) {
      let outcome: { loaded: T } | { error: unknown };
      try {
        outcome = { loaded: load() };
      } catch (error) {
        outcome = { error };
      }
      const missing = new Set(this.loader.take_missing());
      if (missing.size === 0) {
        if ("error" in outcome) throw outcome.error;
        return outcome.loaded;
      }
      if ("loaded" in outcome) outcome.loaded.free();
      await Promise.all([...missing].map((path) => this.add(path)));
    }
  }

  /** A failure is left to the loader, which knows whether the rules need the file. */
  private async add(path: string): Promise<void> {
    try {
      this.loader.add_file(path, check.bytes(await this.read(path), "the result of `read`"));
    } catch (error) {
      this.loader.add_failure(path, error instanceof Error ? error.message : String(error));
    }
  }
}

/** Fetches a map of any format, with the tilesets, templates and levels that it needs. */
export async function loadMap<Path extends string | URL>(
  path: Path,
  settings: LoadSettings<Path> = {},
): Promise<Dungeon> {
  const source = new Source(path, settings);
  try {
    return new Dungeon(await source.complete(() => source.loader.load(source.name)));
  } finally {
    source.loader.free();
  }
}

/** Fetches the list of an LDtk project's levels or a Tiled world's maps, to load them one by one. */
export async function loadLevels<Path extends string | URL>(
  path: Path,
  settings: LoadSettings<Path> = {},
): Promise<Levels> {
  const source = new Source(path, settings);
  return new Levels(source, await source.complete(() => source.loader.levels(source.name)));
}

/** The levels of an LDtk project, or the maps of a Tiled world. */
export class Levels extends Resource {
  /** @internal */
  declare inner: Wasm.Levels | undefined;
  readonly list: readonly LevelInfo[];
  /** @internal */
  readonly source: Source;

  /** @internal */
  constructor(source: Source, inner: Wasm.Levels) {
    super();
    this.source = source;
    this.inner = inner;
    this.list = JSON.parse(inner.list()) as LevelInfo[];
  }

  /** Loads a level by its index, its name or its iid. Its cell (0, 0) belongs at its `position`. */
  async load(level: number | string): Promise<Dungeon> {
    const index = typeof level === "string" ? use(this).find(level) : check.whole(level, "level", this.list.length - 1);
    if (index === undefined) throw new KasuriError("invalid", `no level is named ${JSON.stringify(level)}`);
    try {
      return new Dungeon(await this.source.complete(() => use(this).load(index)));
    } finally {
      // A request that has failed may succeed in the next load.
      this.source.loader.forget_failures();
    }
  }
}
