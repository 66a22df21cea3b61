// Dragging, pinching, the wheel, double clicks and keys, all as one kind of gesture.

/** @typedef {{ x: number, y: number }} Point From the element's centre, in units of its shorter side. */
/** @typedef {(from: Point, to: Point, zoom: number) => void} Gesture What was at `from` is to be at `to`, enlarged. */

export const CENTRE = { x: 0, y: 0 };
const KEY_STEP = 0.15;
/**
 * The point that each key brings to the centre, and its zoom. "=" and "_" share a key with "+" and "-".
 * @type {Record<string, [Point, number] | undefined>}
 */
const KEYS = {
  ArrowLeft: [{ x: -KEY_STEP, y: 0 }, 1],
  ArrowRight: [{ x: KEY_STEP, y: 0 }, 1],
  ArrowUp: [{ x: 0, y: -KEY_STEP }, 1],
  ArrowDown: [{ x: 0, y: KEY_STEP }, 1],
  "+": [CENTRE, 2],
  "=": [CENTRE, 2],
  "-": [CENTRE, 1 / 2],
  _: [CENTRE, 1 / 2],
};

/**
 * @param {HTMLElement} target
 * @param {Gesture} gesture
 */
export function onGestures(target, gesture) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();

  /** @param {MouseEvent} event */
  function locate(event) {
    const { left, top, width, height } = target.getBoundingClientRect();
    const unit = Math.min(width, height);
    return { x: (event.clientX - left - width / 2) / unit, y: (event.clientY - top - height / 2) / unit };
  }

  target.onpointerdown = (event) => {
    target.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, locate(event));
  };
  target.onpointerup = target.onpointercancel = (event) => pointers.delete(event.pointerId);
  target.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip(pointers);
    const after = grip(pointers.set(event.pointerId, locate(event)));
    gesture(before.middle, after.middle, before.spread > 0 ? after.spread / before.spread : 1);
  };
  target.ondblclick = (event) => gesture(locate(event), locate(event), 3);
  target.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    gesture(locate(event), locate(event), 2 ** (-pixels / 200));
  };
  addEventListener("keydown", onKey, { capture: true });

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const move = KEYS[event.key];
    // With a modifier, these keys zoom the page or go through the browser's history.
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    const { top, bottom } = target.getBoundingClientRect();
    const isInSight = bottom > 0 && top < innerHeight;
    const hasOwnUse = event.key.startsWith("Arrow") && document.activeElement?.matches("input, pre");
    const isInPlayground = document.activeElement?.closest("#playground");
    if (event.target !== target && (!isInSight || hasOwnUse || isInPlayground)) return;
    event.preventDefault();
    gesture(move[0], CENTRE, move[1]);
  }
}

/** @param {Map<number, Point>} pointers */
function grip(pointers) {
  const [a, b = a] = pointers.values();
  return { middle: { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 }, spread: Math.hypot(a.x - b.x, a.y - b.y) };
}
