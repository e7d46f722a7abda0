import { readFileSync } from "node:fs";

/** The manual's examples in one language. */
export function examples(language) {
  const fences = readFileSync("javascript.md", "utf8").matchAll(/^```(\w+)\n(.*?)^```$/gms);
  return [...fences].filter((fence) => fence[1] === language).map((fence) => fence[2]);
}
