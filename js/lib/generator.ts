import { describe, WgtensorError } from "./errors.js";
import { DRAWS, type Draws } from "./generated/draws.js";
import { native } from "./native.js";

/** Where a generator is in its stream. JSON can hold it. */
export interface GeneratorState {
  /** The key's low and high words, and how many blocks have been drawn and generators spawned, in decimal. */
  philox: string[];
}

type Seed = number | bigint | null | undefined;

function startOf(op: string, seed: Seed): BigUint64Array {
  const words = new BigUint64Array(4);
  if (seed == null) {
    crypto.getRandomValues(words.subarray(0, 2));
    return words;
  }
  const key = typeof seed === "bigint" || Number.isSafeInteger(seed) ? BigInt(seed) : -1n;
  if (key !== BigInt.asUintN(128, key)) {
    throw new WgtensorError("Value", op, `a seed is an int from 0 to below 2 ** 128, not ${describe(seed)}`);
  }
  words.set([key, key >> 64n]);
  return words;
}

export interface Generator extends Draws {}

/** A stream of Philox4x64-10. Draws are lazy, and most fuse into what uses them. Without a `size`, one is a scalar. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: its static block gives it those methods
export class Generator {
  #words: BigUint64Array;

  static {
    for (const [name, draw] of Object.entries(DRAWS)) {
      const method = function (this: Generator, ...given: unknown[]) {
        return draw(given, this.#words);
      };
      Object.defineProperty(Generator.prototype, name, { value: method, writable: true, configurable: true });
    }
  }

  /** As `defaultRng`. */
  constructor(seed?: Seed) {
    this.#words = startOf("defaultRng", seed);
  }

  /** Where it is. Assign one to go back there. */
  get state(): GeneratorState {
    return { philox: Array.from(this.#words, String) };
  }

  set state(state: GeneratorState) {
    const isWord = (word: string) => /^\d+$/.test(word) && BigInt(word) < 1n << 64n;
    if (!Array.isArray(state?.philox) || state.philox.length !== 4 || !state.philox.every(isWord)) {
      throw new WgtensorError("Value", "state", "it has to be the `state` of a generator");
    }
    this.#words = BigUint64Array.from(state.philox, BigInt);
  }

  /** New generators that are independent of this one and of each other. */
  spawn(count: number): Generator[] {
    if (count !== count >>> 0) throw new WgtensorError("Value", "spawn", `the count cannot be ${describe(count)}`);
    return Array.from({ length: count }, () => {
      const child = new Generator(0);
      child.#words = native("spawn", (wasm) => wasm.spawn(this.#words));
      return child;
    });
  }
}

/** A generator. An int is its key, as in NumPy's `Philox(key=seed)`. Without one, the system gives it. */
export function defaultRng(seed?: Seed): Generator {
  return new Generator(seed);
}

let shared: Generator | undefined;

/** Starts the generator again that the module's own functions draw from. */
export function seed(seed?: Seed): void {
  startOf("seed", seed);
  shared = new Generator(seed);
}

/** The method `name` of that generator. */
export function sharedDraw(name: keyof Draws): unknown {
  return (...given: unknown[]) => {
    shared ??= new Generator();
    return Reflect.apply(shared[name], shared, given);
  };
}
