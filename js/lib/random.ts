// Random arrays, under the names and arguments of `numpy.random`.

export * from "./generated/random.js";
export { defaultRng, Generator, type GeneratorState, seed } from "./generator.js";
