/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Box */

/**
 * @param {Box} a
 * @param {Box} b
 */
export function overlap(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/**
 * @param {Box} a
 * @param {Box} b
 */
export function holds(a, b) {
  return a.x <= b.x && a.y <= b.y && b.x + b.width <= a.x + a.width && b.y + b.height <= a.y + a.height;
}

/**
 * @param {Box} box
 * @param {number} by
 * @returns {Box}
 */
export function grown({ x, y, width, height }, by) {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

/**
 * @param {Box[]} boxes At least one.
 * @returns {Box}
 */
export function bounds(boxes) {
  let [x, y, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let i = 0; i < boxes.length; i++) {
    const box = boxes[i];
    if (box.x < x) x = box.x;
    if (box.y < y) y = box.y;
    if (box.x + box.width > right) right = box.x + box.width;
    if (box.y + box.height > bottom) bottom = box.y + box.height;
  }
  return { x, y, width: right - x, height: bottom - y };
}

/** @param {Box} box */
export function css({ x, y, width, height }) {
  return `left:${x}px;top:${y}px;width:${width}px;height:${height}px;`;
}
