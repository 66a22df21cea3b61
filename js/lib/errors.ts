/** The class of a {@link WgtensorError}. Later releases may add some. */
export type ErrorKind =
  | "Axis"
  | "DType"
  | "DeviceLost"
  | "DeviceMismatch"
  | "Disposed"
  | "Driver"
  | "Format"
  | "Index"
  | "Limit"
  | "LinAlg"
  | "NoAdapter"
  | "OutOfMemory"
  | "Overflow"
  | "Shape"
  | "TooLarge"
  | "Uninitialized"
  | "Value";

/** What every call of this package throws. Its message starts with `op`, and names the values at fault. */
export class WgtensorError extends Error {
  override name = "WgtensorError";
  /** What went wrong, for code that handles some errors and reports the others. */
  readonly kind: ErrorKind;
  /** The function that failed. An error that a read reports has the one that caused it. */
  readonly op: string;

  constructor(kind: ErrorKind, op: string, text: string, { cause }: { cause?: unknown } = {}) {
    super(`${op}: ${text}`, cause === undefined ? {} : { cause });
    this.kind = kind;
    this.op = op;
  }
}

/** What the wasm module throws, in NumPy's spelling. The call that gets it makes the error. */
export class Failure {
  constructor(
    readonly kind: ErrorKind,
    readonly op: string,
    readonly text: string,
  ) {}
}

export const camelCase = (name: string): string => name.replace(/_([a-z\d])/g, (_, next) => next.toUpperCase());

const METHODS: Record<string, string> = { indexing: "get", assignment: "set" };

const ADVICE =
  "; wrap each turn of a loop in `scope`, or `dispose` arrays, since the garbage collector frees them late";

/**
 * The error for what the call `op` caught. One that comes late gets the stack of that call's `site`, and may be about an
 * earlier call.
 */
export function translated(caught: unknown, op: string, site?: Error): unknown {
  if (!(caught instanceof Failure)) return caught;
  const cause = site && caught.op ? (METHODS[caught.op] ?? camelCase(caught.op)) : op;
  const text = caught.text.replace(/`\w+`/g, camelCase);
  const error = new WgtensorError(caught.kind, cause, caught.kind === "OutOfMemory" ? text + ADVICE : text);
  // Only V8 starts a stack with the message.
  if (site) error.stack = site.stack?.replace(/^Error\b/, () => String(error));
  return error;
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  // Not `=== Object.prototype`, which each frame has one of.
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A value in a message. */
export function describe(value: unknown): string {
  if (value instanceof Promise) return "a Promise; await it first";
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return isPlainObject(value) ? "an object" : `an object of the class ${value.constructor?.name}`;
}
