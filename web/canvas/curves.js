// The way that a link takes from one box to another, in the window's pixels.

/** @import {Link} from "./board.js" */
/** @import {Box, Point} from "./boxes.js" */
/** @import {Camera} from "./camera.js" */
/** @typedef {Point[]} Curve The four points of a cubic Bézier curve. */

/** How far a link may swing out from its ends, in the world. */
export const REACH = 160;
/** @type {Record<string, Point>} */
const OUTWARDS = { top: { x: 0, y: -1 }, right: { x: 1, y: 0 }, bottom: { x: 0, y: 1 }, left: { x: -1, y: 0 } };

/**
 * @param {Box[]} boxes The two ends.
 * @param {string[]} sides Where one is empty, it is the side that faces the other box.
 * @param {number} zoom
 * @returns {Curve}
 */
export function curveBetween(boxes, sides, zoom) {
  const ways = boxes.map((box, i) => OUTWARDS[sides[i] || facing(box, boxes[1 - i], i)]);
  const [from, to] = boxes.map(({ x, y, width, height }, i) => ({
    x: x + (width * (1 + ways[i].x)) / 2,
    y: y + (height * (1 + ways[i].y)) / 2,
  }));
  const swing = Math.min(REACH * zoom, Math.hypot(to.x - from.x, to.y - from.y) / 2);
  const [out, back] = [from, to].map(({ x, y }, i) => ({ x: x + ways[i].x * swing, y: y + ways[i].y * swing }));
  return [from, out, back, to];
}

/**
 * Null for a link with one end in the parking lot, which would only lead off the screen.
 * @param {Link} link
 * @param {Camera} camera
 */
export function curveOf({ ends, sides }, camera) {
  if (ends[0].marks.parked !== ends[1].marks.parked) return null;
  return curveBetween([camera.place(ends[0]), camera.place(ends[1])], sides, camera.zoom);
}

/**
 * @param {Curve} curve
 * @param {number} t From 0 to 1.
 * @returns {Point}
 */
export function along([a, b, c, d], t) {
  const s = 1 - t;
  const [p, q, r, u] = [s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t];
  return { x: p * a.x + q * b.x + r * c.x + u * d.x, y: p * a.y + q * b.y + r * c.y + u * d.y };
}

/**
 * @param {Curve} curve
 * @param {Point} point
 */
export function distance(curve, point) {
  const away = (/** @type {number} */ t) => {
    const { x, y } = along(curve, Math.min(1, Math.max(0, t)));
    return Math.hypot(x - point.x, y - point.y);
  };
  let best = 0.5;
  for (let step = 1 / 16; step > 1e-4; step /= 8) {
    const middle = best;
    for (let i = -8; i <= 8; i++) if (away(middle + i * step) < away(best)) best = middle + i * step;
  }
  return away(best);
}

/**
 * @param {Box} box
 * @param {Box} other
 * @param {number} end Two boxes in one place are joined from the right to the top.
 */
function facing(box, other, end) {
  const dx = other.x + other.width / 2 - box.x - box.width / 2;
  const dy = other.y + other.height / 2 - box.y - box.height / 2;
  if (!dx && !dy) return end ? "top" : "right";
  const across = Math.abs(dx) - (box.width + other.width) / 2 > Math.abs(dy) - (box.height + other.height) / 2;
  return across ? (dx > 0 ? "right" : "left") : dy > 0 ? "bottom" : "top";
}
