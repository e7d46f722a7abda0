// Runs the package in each way that a page can load it. The pictures go to the folder `pictures`.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import test from "node:test";
import { gzipSync } from "node:zlib";

import { build, createServer, preview } from "vite";

import { examples } from "../manual.js";
import { quiet, visit } from "./chromium.js";

const hash = readFileSync("hash.txt", "utf8").trim();
const titled = (title) => (page) => page.waitForFunction((title) => document.title === title, title);
const built = async (root) => (await build({ ...quiet, root }), preview({ ...quiet, root }));

function project(root, code) {
  mkdirSync(root, { recursive: true });
  writeFileSync(`${root}/index.html`, '<!doctype html><script type="module" src="./main.ts"></script>');
  writeFileSync(`${root}/main.ts`, code);
  return root;
}

const playing = `import * as kasuri from "kasuri"; import { play } from "../tests/scenario.js";
  await kasuri.init(); document.title = play(kasuri);`;

test("a plain script loads it from a folder", async () => {
  writeFileSync("plain.html", `<!doctype html>${examples("html")[0]}`);
  await visit(await preview({ ...quiet, root: "tests", build: { outDir: ".." } }), "plain.html", titled("Hit!"));
});

test("Vite's server runs it, with and without maps", async () => {
  const withMaps = `import { parseMap } from "kasuri/maps"; ${playing} parseMap("#.").toSpace().copyFrom(new kasuri.Space());`;
  for (const root of [project("core", playing), project("full", withMaps)]) {
    await visit(await (await createServer({ ...quiet, root })).listen(), "", titled(hash));
  }
});

test("Vite builds all of it but maps and saving into under 400 KB gzipped", async (context) => {
  const root = project(
    "small",
    `import * as plugin from "kasuri/phaser"; ${playing} Object.assign(window, kasuri, plugin);`,
  );
  await visit(await built(root), "", titled(hash));
  const files = readdirSync(`${root}/dist/assets`).map((name) => readFileSync(`${root}/dist/assets/${name}`));
  const size = files.reduce((sum, bytes) => sum + gzipSync(bytes).length, 0);
  context.diagnostic(`${size} bytes`);
  assert.ok(size < 400_000, `${size} bytes`);
});

test("the manual's Phaser game has a hit", async () => {
  await visit(await built(project("manual", examples("ts")[0])), "", titled("Hit!"));
});

// Each waits until its status line shows that the game has been played.
const plays = {
  shooter: [/^\d{3,} bullets +\d+ hits +[1-9]\d* grazes/, "x", /[1-9]\d* stars/],
  horde: [/ [1-9]\d+ kills/, "ArrowRight", / [1-9]\d* biting/],
};

for (const [name, [before, key, afterwards]] of Object.entries(plays)) {
  test(`the ${name} example plays`, async () => {
    await visit(await built(`examples/${name}`), "", async (page) => {
      await page.evaluate(() => {
        const { fillText } = CanvasRenderingContext2D.prototype;
        CanvasRenderingContext2D.prototype.fillText = function (...args) {
          window.status = args[0];
          fillText.apply(this, args);
        };
      });
      const shows = (pattern) => page.waitForFunction((pattern) => pattern.test(window.status), pattern);
      await shows(before);
      await page.screenshot({ path: `pictures/${name}.png` });
      await page.keyboard.press(key, { delay: 300 });
      await page.keyboard.press("d", { delay: 100 });
      await shows(afterwards);
      await page.screenshot({ path: `pictures/${name}-debug.png` });
    });
  });
}
