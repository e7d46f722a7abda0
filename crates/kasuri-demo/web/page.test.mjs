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
const PATIENCE_MS = 120_000;

const server = createServer(async (request, response) => {
  const name = basename(request.url) || "index.html";
  const body = await readFile(join(FOLDER, name)).catch(() => null);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(body);
});
const events = [];
const faults = [];
let browser, page;

async function happens(pattern) {
  const seen = [];
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS && faults.length === 0; await sleep(20)) {
    while (events.length > 0) {
      seen.push(events.shift());
      if (pattern.test(seen.at(-1))) return seen.at(-1);
    }
  }
  assert.fail(`${pattern} did not happen, but only: ${[...seen, ...faults].join("; ")}`);
}

async function enter(key, scene) {
  await page.keyboard.press(key);
  await happens(new RegExp(`scene ${scene}`));
}

async function holdUntil(key, pattern) {
  await page.keyboard.down(key);
  const event = await happens(pattern);
  await page.keyboard.up(key);
  return event;
}

before(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
    args: ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"],
  });
  // Half the demo's own size, which is quicker to draw and shows that the mouse is scaled.
  page = await browser.newPage({ viewport: { width: 640, height: 360 } });
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => {
    const isFault = message.type() === "error" || message.text().includes("function in gl.js");
    (isFault ? faults : events).push(message.text());
  });
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await happens(/scene danmaku/);
});

afterEach(async (context) => {
  const picture = await page.screenshot({ path: join(FOLDER, "..", `web-${context.name.split(":")[0]}.png`) });
  assert.ok(picture.length > 10_000, "the page is blank");
  assert.deepEqual(faults, []);
});

after(async () => {
  await browser?.close();
  server.close();
});

test("lab: a drag flips it between hit and miss", async () => {
  await enter("1", "lab");
  await happens(/HIT!!: circle and circle/);
  await page.mouse.move(290, 190);
  await page.mouse.down();
  await happens(/picks up B/);
  await page.mouse.move(350, 190);
  await happens(/not HIT/);
  await page.mouse.move(250, 190);
  await happens(/HIT!!/);
  await page.mouse.up();
});

test("danmaku: the player grazes, dies and bombs", async () => {
  await enter("2", "danmaku");
  await happens(/grazes/);
  await happens(/dies, and has 2 lives/);
  await holdUntil("x", /a bomb goes off/);
});

test("dungeon: the hero stops at a wall, and breaks it", async () => {
  await enter("3", "dungeon");
  assert.match(await holdUntil("ArrowRight", /stops at a wall/), /at \(154, 152\)/);
  await holdUntil("x", /breaks a wall/);
  assert.match(await holdUntil("ArrowRight", /stops at a wall/), /at \(170, 152\)/);
});

test("swarm: it has the desktop's pairs, and changes its broad phase", async () => {
  await enter("4", "swarm");
  await happens(/1000 shapes in the world make 162 pairs/);
  await holdUntil("Space", /1000 shapes in the quadtree/);
  await holdUntil("Equal", /5000 shapes in the quadtree/);
});
