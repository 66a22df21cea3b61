import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import * as np from "../dist/index.js";
import { assertValues, error } from "./support.js";

await np.init();

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

const one = () => np.ones(1, "float32");
const stored = (bytes) => np.array(new Uint8Array(bytes));
const states = (...arrays) => arrays.map((each) => each.disposed);

test("a scope frees what it made, but for what it returns or keeps", () => {
  const outer = one();
  let [inner, lost, kept] = [];
  const { list, map, same } = np.scope(() => {
    inner = np.scope(one);
    assert.equal(inner.disposed, false);
    [lost, kept] = [outer.add(1), np.keep(one())];
    const result = { list: [one()], map: new Map([[1, one()]]), same: outer };
    return Object.assign(result, { result });
  });
  assert.deepEqual(states(inner, lost), [true, true]);
  assert.deepEqual(states(kept, list[0], map.get(1), same), [false, false, false, false]);
  np.dispose({ list }, kept);
  map.get(1)[Symbol.dispose]();
  assert.deepEqual(states(kept, list[0], map.get(1)), [true, true, true]);
});

test("a scope that throws frees everything, and the next one works", () => {
  let made;
  const failing = () => {
    made = one();
    throw new RangeError("mine");
  };
  assert.throws(() => np.scope(failing), RangeError);
  assert.deepEqual(states(made, one()), [true, false]);
});

test("a view and a result outlive the array that they came from", async () => {
  const [view, result] = np.scope(() => {
    const x = np.array([1, 2], "float32");
    return [x.get("1:"), x.add(1)];
  });
  await assertValues(view, [2]);
  await assertValues(result, [2, 3]);
});

test("async scopes that run side by side each free their own arrays, and no others", async () => {
  const work = (made, reads) =>
    np.scope(async () => {
      for (let read = 0; read < reads; read += 1) {
        made.push(one());
        await made.at(-1).item();
      }
      made.push(...(await np.nonzero(made[0])));
      assert.ok(made.every((each) => !each.disposed));
      return one();
    });
  const [short, long] = [[], []];
  const [first, second] = [work(short, 1), work(long, 4)];
  await one().item();
  const outside = one();
  const results = await Promise.all([first, second]);
  assert.ok([...short, ...long].every((each) => each.disposed));
  assert.deepEqual(states(outside, one(), ...results), [false, false, false, false]);
});

test("an async scope that fails frees its arrays", async () => {
  let made;
  const failing = async () => {
    made = one();
    await made.get(":0").item();
  };
  await assert.rejects(np.scope(failing), error("Shape", /^item: /));
  assert.equal(made.disposed, true);
});

test("10,000 scoped turns hold constant memory, and make one dispatch each", async () => {
  const x = np.zeros(1024, "float32");
  const turns = async (count) => {
    for (let turn = 1; turn <= count; turn += 1) {
      np.scope(() => x.addAssign(x.mul(0).add(1)).eval());
      if (turn % 1000 === 0) await np.synchronize();
    }
    collect();
    return { ...np.stats(), ...process.memoryUsage() };
  };
  const [warm, late] = [await turns(1000), await turns(10_000)];
  assert.equal(late.dispatches - warm.dispatches, 10_000);
  assert.deepEqual([late.bytesAllocated, late.pipelines], [warm.bytesAllocated, warm.pipelines]);
  // The module's memory is external. Three handles a turn would be megabytes.
  for (const part of ["heapUsed", "external"])
    assert.ok(late[part] - warm[part] < 1 << 20, `${part} grew by ${late[part] - warm[part]}`);
  assert.equal(await x.get(-1).item(), 11_000);
});

test("an `eval` that ends a scope makes the dispatches of one after it, and has run when the scope is over", () => {
  const plate = np.array(new Float32Array(64 * 64)).reshape(64, 64);
  const step = () => plate.get("1:-1").addAssign(plate.get("2:").sub(plate.get(":-2")).mul(0.1));
  const dispatches = (turn) => {
    const before = np.stats().dispatches;
    for (let count = 0; count < 10; count += 1) turn();
    return np.stats().dispatches - before;
  };
  const within = dispatches(() => np.scope(() => void (step() && plate.eval())));
  const after = dispatches(() => np.eval(np.scope(() => step() && plate)));
  assert.deepEqual([within, after], [20, 20]);
  assert.equal(
    dispatches(() => np.scope(() => np.eval(plate.exp()))),
    10,
  );
});

test("a scoped loop that never evaluates fuses its turns, as one in Rust does", async () => {
  const before = np.stats().dispatches;
  let x = np.array(new Float32Array(8));
  for (let turn = 0; turn < 10_000; turn += 1) {
    const old = x;
    x = np.scope(() => old.add(2).sub(1));
    old.dispose();
  }
  assert.equal(await x.get(0).item(), 10_000);
  const dispatches = np.stats().dispatches - before;
  assert.ok(dispatches < 1000, `${dispatches} dispatches`);
});

test("a collection frees what was forgotten", async () => {
  await np.synchronize();
  const before = np.stats().bytesLive;
  for (let count = 0; count < 8; count += 1) stored(1 << 20);
  assert.ok(np.stats().bytesLive >= before + (8 << 20));
  for (let tries = 0; tries < 100 && np.stats().bytesLive > before; tries += 1) {
    collect();
    await setImmediate();
  }
  assert.ok(np.stats().bytesLive <= before);
});

test("running out of memory is an error that mentions `scope`, with which the same loop fits", async () => {
  await np.init({ memoryLimit: 16 << 20 });
  const loop = (turn) => Array.from({ length: 32 }, turn);
  assert.throws(() => np.scope(() => loop(() => stored(1 << 20))), error("OutOfMemory", /^array: .*`scope`/));
  await np.synchronize();
  loop(() => np.scope(() => stored(1 << 20).size));
  await assertValues(one(), [1]);
});
