/// <reference types="vite/client" />

// What runner.js gives every program.

type Values = import("wgtensor").ArrayLike;

/** The picture that the visitor chose. */
declare const image: ImageBitmap;

/** Draws an array in the place of the last picture with this title. */
declare function show(title: string, pixels: Values): Promise<void>;

/** Plots lines in the place of the last plot with this title. `dots` has the labels of those to draw as dots. */
declare function plot(
  title: string,
  x: Values,
  lines: Record<string, Values>,
  options?: { dots?: string[] },
): Promise<void>;
