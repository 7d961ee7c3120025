// Each gesture follows the hand on the page alone, and tells the shell the result.

import { byId } from "../dom.js";

/** @import {Board, Shape} from "../board.js" */
/** @import {Camera, Point} from "../camera.js" */
/** @import {Layer} from "../layer.js" */
/** @import {Link} from "../link.js" */
/** @import {Selection} from "../selection.js" */
/** @typedef {{board: Board, camera: Camera, layer: Layer, link: Link, selection: Selection, redraw: () => void}} Desk */
/** @typedef {{move: (by: Point) => void, end: (moved: boolean) => void}} Gesture `by` is in pixels, from the press. */

const SMALLEST = { scratchpad: [320, 96], text: [80, 48], conversation: [280, 200] };

/**
 * @param {Desk} desk
 * @returns {Gesture}
 */
export function panning({ camera }) {
  let last = { x: 0, y: 0 };
  return {
    move(by) {
      camera.pan(last.x - by.x, last.y - by.y);
      last = by;
    },
    end() {},
  };
}

/**
 * @param {Desk} desk
 * @param {Shape} pressed
 * @param {boolean} adding
 * @returns {Gesture}
 */
export function dragging({ board, camera, layer, link, selection, redraw }, pressed, adding) {
  const was = selection.ids.has(pressed.id);
  if (!was && !pressed.pinned) selection.set(adding ? [...selection.ids, pressed.id] : [pressed.id]);
  const ids = pressed.pinned ? [pressed.id] : [...selection.ids];
  const shapes = /** @type {Shape[]} */ (ids.map((id) => board.shapes.get(id)).filter(Boolean));
  const starts = shapes.map(({ x, y }) => ({ x, y }));
  let [dx, dy] = [0, 0];
  return {
    move(by) {
      const zoom = pressed.pinned ? 1 : camera.zoom;
      [dx, dy] = [Math.round(by.x / zoom), Math.round(by.y / zoom)];
      if (pressed.pinned) {
        dx = Math.max(-starts[0].x, Math.min(dx, camera.width - pressed.width - starts[0].x));
        dy = Math.max(-starts[0].y, Math.min(dy, camera.height - pressed.height - starts[0].y));
      }
      shapes.forEach((shape, i) => board.move(shape, { x: starts[i].x + dx, y: starts[i].y + dy }));
      redraw();
    },
    end(moved) {
      if (moved) link.run("entity.move", { ids: ids.filter((id) => board.shapes.has(id)), dx, dy });
      else if (pressed.pinned) layer.edit(pressed.id);
      else if (was) selection.set(adding ? ids.filter((id) => id !== pressed.id) : [pressed.id]);
    },
  };
}

/**
 * @param {Desk} desk
 * @param {Shape} shape
 * @param {string} edge By the compass.
 * @returns {Gesture}
 */
export function resizing({ board, camera, link, selection, redraw }, shape, edge) {
  selection.set([shape.id]);
  const start = { ...shape };
  const pull = (/** @type {string} */ names) => Number(edge.includes(names[1])) - Number(edge.includes(names[0]));
  return {
    move(by) {
      const width = Math.max(SMALLEST[shape.kind][0], start.width + Math.round((pull("we") * by.x) / camera.zoom));
      const height = Math.max(SMALLEST[shape.kind][1], start.height + Math.round((pull("ns") * by.y) / camera.zoom));
      const x = start.x + (edge.includes("w") ? start.width - width : 0);
      const y = start.y + (edge.includes("n") ? start.height - height : 0);
      board.move(shape, { x, y, width, height });
      redraw();
    },
    end(moved) {
      const { id, x, y, width, height } = shape;
      if (moved) link.run("entity.resize", { id, x, y, width, height });
    },
  };
}

/**
 * A marquee, which selects whatever it touches.
 * @param {Desk} desk
 * @param {Point} from
 * @param {boolean} adding
 * @returns {Gesture}
 */
export function sweeping({ board, camera, selection }, from, adding) {
  const kept = adding ? [...selection.ids] : [];
  const marquee = byId("marquee");
  selection.show(kept);
  return {
    move(by) {
      const corner = { x: from.x + Math.min(0, by.x), y: from.y + Math.min(0, by.y) };
      const [width, height] = [Math.abs(by.x), Math.abs(by.y)];
      marquee.style.cssText = `left:${corner.x}px;top:${corner.y}px;width:${width}px;height:${height}px`;
      marquee.hidden = false;
      const touched = board.within({
        ...camera.toWorld(corner),
        width: width / camera.zoom,
        height: height / camera.zoom,
      });
      selection.show(kept.concat(touched.map((shape) => shape.id)));
    },
    end() {
      marquee.hidden = true;
      selection.set(selection.ids);
    },
  };
}
