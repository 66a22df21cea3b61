// What the tests in Node share.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";

// The package `webgpu` refuses Debian's lavapipe, so this is the software adapter that it gets.
const swiftShader = process.env.SWIFTSHADER_ICD ?? "/usr/lib/chromium/vk_swiftshader_icd.json";
if (existsSync(swiftShader)) process.env.VK_ICD_FILENAMES ??= swiftShader;

export const IS_FULL = process.env.WGTENSOR_TEST_LEVEL === "full";

/** What `assert.throws` and `assert.rejects` take for one of the package's errors. */
export const error = (kind, message) => ({ name: "WgtensorError", kind, message });

export async function assertValues(array, expected) {
  assert.deepEqual(await (await array).toArray(), expected);
}
