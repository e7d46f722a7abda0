import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import test from "node:test";

import { circle, init, KasuriError, Space, Tile } from "kasuri";
import { Endless, generateCaves, generateRooms, loadLevels, loadMap, parseMap, Placements } from "kasuri/maps";

import { at, refuses } from "./support.js";

await init();

const tileset = `<tileset name="t" tilewidth="8" tileheight="8" tilecount="2" columns="2"><tile id="1" type="solid"/></tileset>`;
const tmx = (source) => `<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
  <tileset firstgid="1" source="${source}"/><layer name="ground" width="2" height="1"><data encoding="csv">1,2</data></layer></map>`;

test("a Tiled map has its walls, objects and triggers", () => {
  const garden = parseMap(readFileSync("samples/garden.tmx"), { walls: ["layer:Collision", "tile-shapes"] });
  const gate = garden.findObject("gate");
  assert.deepEqual(
    [gate.role, gate.properties.to, gate.shapes[0].type, garden.warnings],
    ["trigger", "street", "aabb", []],
  );
  const space = garden.toSpace();
  const [found] = space.overlapping(circle(gate.position, 1), { sensors: true, walls: [] });
  assert.equal(garden.objects[space.user(found.body)], gate);
  assert.deepEqual([garden.cellAt(garden.centerOf([3, 2])), space.walls.tileSize], [at(3, 2), garden.tileSize]);
  assert.ok(
    garden
      .cells()
      .every((tile, i) => tile === space.walls.get([i % garden.area.width, Math.floor(i / garden.area.width)])),
  );
});

test("a map reads alike from text, bytes, UTF-16 and its sealed form", () => {
  const [text, key] = ["xml", "key"].map((extension) => readFileSync(`samples/crypt.${extension}`, "utf8"));
  const [expected, sealed] = [parseMap(text).toXml(), readFileSync("samples/crypt.kseal")];
  const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  for (const contents of [expected, windows, new TextEncoder().encode(text).buffer, Buffer.from(windows, "utf16le")]) {
    assert.equal(parseMap(contents).toXml(), expected);
  }
  assert.deepEqual(parseMap(sealed, { key }).cells(), parseMap(text).cells());
  refuses("needsKey", () => parseMap(sealed));
  refuses("wrongKey", () => parseMap(sealed, { key: "0".repeat(64) }));
  refuses("invalid", () => parseMap(text.slice(0, 400)), /line/);
});

test("text that is already decoded ignores the encoding that it declares", () => {
  const map = parseMap(`<?xml version="1.0" encoding="ISO-8859-1"?><map orientation="orthogonal" width="1" height="1"
    tilewidth="8" tileheight="8"><objectgroup name="collision"><object id="1" name="café" x="0" y="0"/></objectgroup></map>`);
  assert.equal(map.objects[0].name, "café");
});

test("a map's other files come from the settings", () => {
  const settings = { walls: "class:solid" };
  for (const path of ["../tiles/t.tsx", "./../tiles/t.tsx"]) {
    assert.deepEqual([...parseMap(tmx("../tiles/t.tsx"), { ...settings, files: { [path]: tileset } }).cells()], [0, 1]);
  }
  refuses("unreadable", () => parseMap(tmx("../tiles/t.tsx"), settings), /\.\.\/tiles\/t\.tsx.*files/);
  refuses("needsRule", () => parseMap(tmx("t.tsx")), /layer:ground/);
  refuses("invalid", () => parseMap(tmx("t.tsx"), { walls: "ground" }), /rule/);
});

test("loadMap fetches what a map refers to, from its own server", async (context) => {
  const files = {
    "/maps/a b.tmx": tmx("../tiles/#1.tsx"),
    "/tiles/#1.tsx": tileset,
    "/maps/lost.tmx": tmx("//lost/t.tsx"),
  };
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(decodeURIComponent(request.url.split("?")[0]));
    if (request.url === "/typo.tmx") response.setHeader("content-type", "text/html").end("<!doctype html>");
    else response.writeHead(files[asked.at(-1)] ? 200 : 404).end(files[asked.at(-1)]);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  context.after(() => server.close().closeAllConnections());
  const load = (path) => loadMap(new URL(path, `http://127.0.0.1:${server.address().port}`), { walls: "class:solid" });

  assert.deepEqual([...(await load("/maps/a b.tmx?v=1/2")).cells()], [0, 1]);
  await assert.rejects(
    load("/maps/lost.tmx"),
    (error) => error instanceof KasuriError && /t\.tsx.*404/.test(error.message),
  );
  await assert.rejects(load("/none.tmx"), { code: "unreadable", message: /none\.tmx.*404/ });
  assert.deepEqual(asked, [...Object.keys(files), "/maps/lost/t.tsx", "/none.tmx"]);
  await assert.rejects(load("/typo.tmx"), /web page/);
  await assert.rejects(loadMap("samples/crypt.xml"), /read: readFile/);
  assert.deepEqual([...(await loadMap("data:text/plain,%23.%0A")).cells()], [1, 0]);
});

test("levels stream in and out, and roll back", async () => {
  const levels = await loadLevels("samples/gardens.world", { read: readFile });
  assert.deepEqual(levels.list[1].neighbours, [0, 2]);
  const [space, placements] = [new Space(), new Placements()];
  const ids = [];
  for (const [index, { position }] of levels.list.entries())
    ids.push(placements.add(space, await levels.load(index), position));
  const whole = await loadMap(new URL("../samples/gardens.world", import.meta.url), { read: readFile });
  const { x, y, width } = whole.area;
  const differences = () =>
    whole
      .cells()
      .filter((tile, i) => (tile === 1) !== (space.walls.get([x + (i % width), y + Math.floor(i / width)]) === 1))
      .length;
  assert.equal(differences(), 0);

  const [saved, [gate]] = [[space.clone(), placements.clone()], placements.sensors(ids[0])];
  assert.ok(
    placements.remove(space, ids[0]) && !placements.remove(space, ids[0]) && differences() > 0 && !space.contains(gate),
  );
  [space, placements].forEach((it, index) => it.copyFrom(saved[index]));
  assert.ok(differences() === 0 && space.contains(gate) && placements.remove(space, ids[0]));
  assert.deepEqual((await levels.load(levels.list[0].name)).cells(), (await levels.load(0)).cells());
  await assert.rejects(levels.load("attic"), /no level is named "attic"/);
});

test("generators follow their seeds and settings", () => {
  const rooms = generateRooms(7, [60, 40], { roomSize: [5, 6], tileSize: 8, corridorWidth: 2, loops: 1 });
  assert.ok(rooms.rooms.length > 3 && rooms.rooms.every(({ area }) => area.width >= 5 && area.width <= 6));
  assert.deepEqual([rooms.tileSize, rooms.area, rooms.check()], [at(8, 8), { x: 0, y: 0, width: 60, height: 40 }, []]);
  assert.deepEqual(generateCaves(7n, [60, 40]).cells(), generateCaves(7, [60, 40]).cells());
  const walls = (openness) =>
    generateCaves(2n ** 64n - 1n, [60, 40], { openness })
      .cells()
      .filter((tile) => tile === Tile.WALL).length;
  assert.ok(walls(0.9) < walls(0.1));
  refuses("tooLarge", () => generateRooms(1, [1e6, 1e6]));
  assert.match(parseMap(".#.\n").check()[0], /reach/);

  const [endless, space] = [new Endless(7), new Space()];
  space.walls.define({ form: "floor" });
  space.walls.absent = Tile.WALL;
  const chunk = [endless.start.x >> 4, endless.start.y >> 4];
  space.walls.setChunk(chunk, endless.chunk(chunk));
  assert.ok(space.isFree(circle(space.walls.centerOf(endless.start), 6)) && endless.rooms(chunk).length > 0);
});

test("an isometric map converts to its picture", () => {
  const map = parseMap(
    `<map orientation="isometric" width="3" height="2" tilewidth="48" tileheight="24"><objectgroup name="collision"/></map>`,
  );
  assert.deepEqual([map.toScreen(map.centerOf([2, 0])), map.cellAt(map.toWorld([96, 36]))], [at(96, 36), at(2, 0)]);
});
