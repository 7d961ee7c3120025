/** @import {Box, Point} from "../boxes.js" */

const REACH = 5;
// Among more than this, some edge is always near, and snapping would only be a jitter.
const CROWD = 100;

/**
 * How far to move a box so that an edge or its middle lines up with that of another, where one nearly does.
 * @param {Box} box
 * @param {Box[]} others
 * @param {number} zoom
 * @returns {Point}
 */
export function snapping(box, others, zoom) {
  /** @type {(start: "x" | "y", size: "width" | "height") => number} */
  const pull = (start, size) => {
    let best = Infinity;
    for (const other of others.length > CROWD ? [] : others) {
      for (const share of [0, 0.5, 1]) {
        const gap = other[start] + share * other[size] - box[start] - share * box[size];
        if (Math.abs(gap) < Math.abs(best)) best = gap;
      }
    }
    return Math.abs(best) * zoom <= REACH ? Math.round(best) : 0;
  };
  return { x: pull("x", "width"), y: pull("y", "height") };
}
