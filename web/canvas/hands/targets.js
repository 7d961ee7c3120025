// What is under the pointer.

import { grown } from "../boxes.js";
import { along, curveOf, distance } from "../curves.js";
import { pixel, within } from "../dom.js";
import { GROUP_LABEL } from "../paint/painter.js";

/** @import {Link, Shape} from "../board.js" */
/** @import {Box, Point} from "../boxes.js" */
/** @import {Desk} from "../desk.js" */
/** @typedef {{shape?: Shape, link?: Link, edge: string}} Target `edge` is by the compass, if it is on one. */

const EDGE = 6;

/**
 * A card lies over a link, and a link over a group. A group is taken by its label or its edge, until it is selected.
 * @param {Desk} desk
 * @param {MouseEvent} event
 * @returns {Target}
 */
export function target({ board, camera }, event) {
  const point = pixel(event);
  const on = (/** @type {Shape} */ shape) => ({ shape, edge: edgeAt(camera.place(shape), point) });
  const pinned = within(event, "#pinned .card");
  const fixed = pinned && board.shapes.get(pinned.dataset.id || "");
  if (fixed) return pinned.tabIndex < 0 || pinned.matches(".enlarged") ? { shape: fixed, edge: "" } : on(fixed);
  if (within(event, ".enlarging")) return { edge: "" };

  const spot = { ...camera.toWorld(point), width: 0, height: 0 };
  const near = grown(spot, EDGE / camera.zoom);
  const [card] = [...topmostFirst(board.cards.within(grown(spot, 1e-6))), ...topmostFirst(board.cards.within(near))];
  if (card) return on(card);

  const link = board.linksWithin(near).find((one) => {
    const curve = curveOf(one, camera);
    if (!curve) return false;
    const middle = along(curve, 0.5);
    const onLabel =
      Math.abs(middle.y - point.y) < 10 && Math.abs(middle.x - point.x) < 3.5 * one.label.length * camera.zoom;
    return onLabel || distance(curve, point) < EDGE;
  });
  if (link) return { link, edge: "" };

  const groups = board.groups.within(grown(spot, GROUP_LABEL / camera.zoom)).sort((a, b) => a.width - b.width);
  for (const group of groups) {
    const box = camera.place(group);
    const across = box.x - EDGE < point.x && point.x < box.x + box.width + EDGE;
    if (!across || point.y > box.y + box.height + EDGE) continue;
    if (point.y < box.y - EDGE) return { shape: group, edge: "" };
    if (group.selected || on(group).edge) return on(group);
  }
  return { edge: "" };
}

/** @param {Shape[]} shapes */
function topmostFirst(shapes) {
  return shapes.sort((a, b) => b.z - a.z);
}

/**
 * @param {Box} box
 * @param {Point} point
 */
function edgeAt(box, { x, y }) {
  if (Math.min(box.width, box.height) < 6 * EDGE) return "";
  /** @type {(at: number, start: number, size: number, names: string) => string} */
  const side = (at, start, size, names) =>
    at < start + EDGE / 2 ? names[0] : at > start + size - EDGE / 2 ? names[1] : "";
  const inCorner = x > box.x + box.width - 2 * EDGE && y > box.y + box.height - 2 * EDGE;
  return inCorner ? "se" : side(y, box.y, box.height, "ns") + side(x, box.x, box.width, "we");
}
