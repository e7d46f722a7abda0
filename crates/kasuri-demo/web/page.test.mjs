// Plays the built page in Chromium with real keys and the mouse. The demo logs its events to the console.
// KASURI_WEB names the folder that build.sh made, and CHROMIUM a browser that is not on the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const FOLDER = process.env.KASURI_WEB ?? join(import.meta.dirname, "../../../target/web");
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const TIMEOUT_MS = 120_000;

const server = createServer(async (request, response) => {
  const name = basename(request.url) || "index.html";
  const body = await readFile(join(FOLDER, name)).catch(() => null);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(body);
});
const events = [];
const errors = [];
let browser, page, blankSize;

// The size of the playing field as a PNG, which grows with what is drawn on it.
async function fieldSize() {
  return (await page.screenshot({ clip: { x: 0, y: 0, width: 480, height: 360 } })).length;
}

async function waitFor(pattern) {
  const seen = [];
  for (const start = Date.now(); Date.now() - start < TIMEOUT_MS && errors.length === 0; await sleep(20)) {
    while (events.length > 0) {
      seen.push(events.shift());
      if (pattern.test(seen.at(-1))) return seen.at(-1);
    }
  }
  assert.fail(`${pattern} matched no event; the events were: ${[...seen, ...errors].join("; ")}`);
}

async function enter(key, scene) {
  await page.keyboard.press(key);
  await waitFor(new RegExp(`scene ${scene}`));
}

async function holdUntil(key, pattern) {
  await page.keyboard.down(key);
  const event = await waitFor(pattern);
  await page.keyboard.up(key);
  return event;
}

before(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
    args: ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"],
  });
  // The viewport is half the demo's size. That draws faster, and tests the scaling of mouse
  // coordinates.
  page = await browser.newPage({ viewport: { width: 640, height: 360 } });
  blankSize = await fieldSize();
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => {
    const isError = message.type() === "error" || message.text().includes("function in gl.js");
    (isError ? errors : events).push(message.text());
  });
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await waitFor(/scene danmaku/);
});

afterEach(async (context) => {
  await page.screenshot({ path: join(FOLDER, "..", `web-${context.name.split(":")[0]}.png`) });
  assert.ok((await fieldSize()) > 2 * blankSize, "the field is blank");
  assert.deepEqual(errors, []);
});

after(async () => {
  await browser?.close();
  server.close();
});

test("lab: dragging a shape switches between hit and miss", async () => {
  await enter("1", "lab");
  await waitFor(/HIT!!: circle and circle/);
  await page.mouse.move(290, 190);
  await page.mouse.down();
  await waitFor(/picks up B/);
  await page.mouse.move(350, 190);
  await waitFor(/not HIT/);
  await page.mouse.move(250, 190);
  await waitFor(/HIT!!/);
  await page.mouse.up();
});

test("danmaku: the player grazes, dies and bombs", async () => {
  await enter("2", "danmaku");
  await waitFor(/grazes/);
  await waitFor(/dies, and has 2 lives/);
  await holdUntil("x", /a bomb goes off/);
});

test("dungeon: the hero stops at a wall, and breaks it", async () => {
  await enter("3", "dungeon");
  assert.match(await holdUntil("ArrowRight", /stops at a wall/), /at \(154, 152\)/);
  await holdUntil("x", /breaks a wall/);
  assert.match(await holdUntil("ArrowRight", /stops at a wall/), /at \(170, 152\)/);
});

test("swarm: the pairs match the desktop's, and the broad phase can be switched", async () => {
  await enter("4", "swarm");
  await waitFor(/1000 shapes in the world make 162 pairs/);
  await holdUntil("Space", /1000 shapes in the quadtree/);
  await holdUntil("Equal", /5000 shapes in the quadtree/);
});

test("platformer: the hero runs over a hill, and takes its coin", async () => {
  await enter("5", "platformer");
  await holdUntil("ArrowRight", /takes a coin, and 4 are left/);
});

test("horde: shots slay enemies, a blast goes off, and the horde grows", async () => {
  await enter("6", "horde");
  await waitFor(/3000 enemies stand on 4996 cells/);
  await waitFor(/1 slain/);
  await holdUntil("Space", /a blast throws back/);
  await holdUntil("z", /the crowd can hold the hero/);
  await holdUntil("Equal", /10000 enemies/);
});
