import { along, curveOf } from "../curves.js";

/** @import {Link} from "../board.js" */
/** @import {Point} from "../boxes.js" */
/** @import {Camera} from "../camera.js" */
/** @import {Curve} from "../curves.js" */
/** @import {Theme} from "./theme.js" */

const LABELS_FROM = 0.3;
const ARROWS_FROM = 0.2;
const LONGEST_LINE = 40;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Theme} theme
 * @param {Camera} camera
 * @param {Link[]} links
 * @param {string} selected
 */
export function paintLinks(pen, theme, camera, links, selected) {
  /** @type {[Link, Curve][]} */
  const labelled = [];
  for (const link of links) {
    const curve = curveOf(link, camera);
    if (!curve) continue;
    const ink = link.id === selected ? theme.accent : theme.tint(link.color, theme.wire);
    paintCurve(pen, curve, ink, link.arrows, camera.zoom);
    if (link.label && camera.zoom >= LABELS_FROM) labelled.push([link, curve]);
  }
  const size = Math.max(9, Math.round(13 * camera.zoom));
  if (labelled.length) pen.font = `${size}px ${theme.font}`;
  for (const [link, curve] of labelled) {
    const { x, y } = along(curve, 0.5);
    const lines = link.label.match(new RegExp(`\\S.{0,${LONGEST_LINE}}(?=\\s|$)|\\S{1,${LONGEST_LINE}}`, "gu")) || [];
    lines.slice(0, 6).forEach((line, row, shown) => {
      const { width } = pen.measureText(line);
      const top = Math.round(y + (row - shown.length / 2) * size * 1.4);
      pen.fillStyle = theme.paper;
      pen.fillRect(x - width / 2 - size / 3, top, width + size / 1.5, Math.ceil(size * 1.4));
      pen.fillStyle = link.id === selected ? theme.accent : theme.ink;
      pen.fillText(line, Math.round(x - width / 2), top + size);
    });
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Curve} curve
 * @param {string} ink
 * @param {boolean[]} arrows At its start and at its end.
 * @param {number} zoom
 */
export function paintCurve(pen, [a, b, c, d], ink, arrows, zoom) {
  pen.strokeStyle = pen.fillStyle = ink;
  pen.lineWidth = Math.max(1, 1.5 * zoom);
  pen.beginPath();
  pen.moveTo(a.x, a.y);
  pen.bezierCurveTo(b.x, b.y, c.x, c.y, d.x, d.y);
  pen.stroke();
  if (zoom < ARROWS_FROM) return;
  if (arrows[0]) paintArrow(pen, a, b, 4 + 6 * zoom);
  if (arrows[1]) paintArrow(pen, d, c, 4 + 6 * zoom);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} tip
 * @param {Point} from
 * @param {number} length
 */
function paintArrow(pen, tip, from, length) {
  const way = Math.atan2(from.y - tip.y, from.x - tip.x);
  pen.beginPath();
  pen.moveTo(tip.x, tip.y);
  for (const turn of [-0.45, 0.45])
    pen.lineTo(tip.x + length * Math.cos(way + turn), tip.y + length * Math.sin(way + turn));
  pen.fill();
}
