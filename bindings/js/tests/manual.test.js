import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import test from "node:test";

import { examples } from "./manual.js";

const node = (...args) => execFileSync(process.execPath, args, { encoding: "utf8" });
const write = (extension) =>
  examples(extension).map(
    (code, index) => (writeFileSync(`example-${index}.${extension}`, code), `example-${index}.${extension}`),
  );

test("each example of the manual prints what it says", () => {
  const files = write("js");
  assert.ok(files.length >= 5);
  examples("js").forEach((code, index) => {
    assert.equal(node(files[index]), [...code.matchAll(/\/\/ prints (.*\n)/g)].map((match) => match[1]).join(""));
  });
});

test("the examples agree with the package's types, which need no other types", () => {
  const check = (...args) => {
    try {
      node(
        "node_modules/typescript/bin/tsc",
        "--noEmit",
        "--strict",
        "--target",
        "es2022",
        "--module",
        "nodenext",
        ...args,
      );
    } catch (error) {
      assert.fail(error.stdout);
    }
  };
  writeFileSync(
    "node.d.ts",
    'declare module "node:fs/promises" { function readFile(path: string): Promise<Uint8Array>; }',
  );
  check("--allowJs", "--checkJs", "node.d.ts", ...write("js"));
  check("--skipLibCheck", ...write("ts"), "examples/shooter/main.ts", "examples/horde/main.ts");
});
