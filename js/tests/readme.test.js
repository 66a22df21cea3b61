// The examples that a new user meets first, in the project's README and in the package's.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import "./support.js";

const PACKAGE = new URL("..", import.meta.url);

for (const page of ["README.md", "js/README.md"]) {
  test(`the example of ${page} prints what it says`, () => {
    const [, code] = readFileSync(new URL(`../${page}`, PACKAGE), "utf8").match(/^```js\n(.*?)^```/ms);
    const said = [...code.matchAll(/^console\.log\(.* \/\/ (.*)/gm)].map(([, line]) => line);
    // Within its own folder, the package can be imported by its name.
    const printed = execFileSync(process.execPath, ["--input-type=module"], { cwd: PACKAGE, input: code });
    assert.deepEqual(String(printed).trimEnd().split("\n"), said);
  });
}
