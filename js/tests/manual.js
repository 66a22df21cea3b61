// The examples of docs/javascript.md, each with the lines that its comments say it prints.

import { readFileSync } from "node:fs";

const MANUAL = readFileSync(new URL("../../docs/javascript.md", import.meta.url), "utf8");

export function examples(language) {
  return [...MANUAL.matchAll(/^```(.*)\n([\s\S]*?)^```/gm)]
    .filter(([, own]) => own === language)
    .map(([, , code]) => ({
      code,
      printed: [...code.matchAll(/(?:console\.log\(.*\); |^)\/\/ (.*)/gm)].map(([, line]) => line),
    }));
}
