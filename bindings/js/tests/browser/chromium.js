import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { after } from "node:test";

import { chromium } from "playwright-core";

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
  // Without a graphics card, Phaser's canvas renderer is ten times as fast as WebGL.
  args: ["--disable-3d-apis"],
});
after(() => browser.close());

/** Visits a server of Vite, and closes it afterwards. Fails if the page has an error. */
export async function visit(server, path, use) {
  const [page, errors] = [await browser.newPage({ viewport: { width: 960, height: 720 } }), []];
  page.setDefaultTimeout(90_000);
  const failed = new Promise((resolve) => page.on("pageerror", resolve)).then((error) => errors.push(error.stack));
  page.on(
    "console",
    (message) =>
      message.type() === "error" && !message.location().url.endsWith("favicon.ico") && errors.push(message.text()),
  );
  try {
    await page.goto(server.resolvedUrls.local[0] + path);
    await Promise.race([use(page), failed]);
    assert.deepEqual(errors, []);
  } finally {
    await page.close();
    await server.close();
  }
}

/** The settings that keep Vite quiet and on this machine. None concerns the package. */
export const quiet = { logLevel: "error", server: { host: "127.0.0.1" }, preview: { host: "127.0.0.1" } };
