// Each gesture follows the hand on the page alone, and tells the shell the result.

import { css, holds } from "../boxes.js";
import { curveBetween } from "../curves.js";
import { byId, pixel } from "../dom.js";
import { snapping } from "./snapping.js";
import { target } from "./targets.js";

/** @import {Shape} from "../board.js" */
/** @import {Point} from "../boxes.js" */
/** @import {Desk} from "../desk.js" */
/**
 * @typedef {object} Gesture
 * @property {(by: Point, event: MouseEvent) => void} move `by` is in pixels, from the press.
 * @property {(moved: boolean) => void} end
 * @property {boolean} [inWorld] Its press is at a place on the canvas, which the view may move away from.
 */

/** @type {Partial<Record<Shape["kind"], number[]>>} */
const SMALLEST = { conversation: [280, 200], image: [24, 24], browser: [280, 112] };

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
export function dragging({ board, camera, layer, shell, selection, redraw }, pressed, adding) {
  const { selected: was, marks, fixture } = pressed;
  if (!was && !fixture) selection.set(adding ? [...selection.shapes, pressed] : [pressed]);
  const taken = marks.pinned ? [pressed] : selection.shapes.filter((shape) => !shape.marks.pinned);
  /** @type {Map<Shape, Point>} */
  const starts = new Map();
  let [dx, dy] = [0, 0];

  function lift() {
    for (const shape of taken) {
      const members =
        shape.kind === "group" && !marks.pinned ? board.within(shape).filter((one) => holds(shape, one)) : [];
      for (const one of [shape, ...members]) starts.set(one, { x: one.x, y: one.y });
    }
  }

  return {
    inWorld: !marks.pinned,
    move(by, event) {
      if (!starts.size) lift();
      const zoom = marks.pinned ? 1 : camera.zoom;
      [dx, dy] = [Math.round(by.x / zoom), Math.round(by.y / zoom)];
      if (event.shiftKey) [dx, dy] = Math.abs(dx) > Math.abs(dy) ? [dx, 0] : [0, dy];
      if (!marks.pinned && !event.altKey && (by.x || by.y)) {
        const { x, y } = /** @type {Point} */ (starts.get(pressed));
        const others = board.within(camera.box).filter((shape) => !starts.has(shape));
        const pull = snapping({ x: x + dx, y: y + dy, width: pressed.width, height: pressed.height }, others, zoom);
        [dx, dy] = [dx && dx + pull.x, dy && dy + pull.y];
      }
      starts.forEach(({ x, y }, shape) => {
        if (marks.pinned) {
          dx = Math.max(-x, Math.min(dx, camera.width - shape.width - x));
          dy = Math.max(-y, Math.min(dy, camera.height - shape.height - y));
        }
        board.change(shape, { x: x + dx, y: y + dy });
      });
      redraw();
    },
    end(moved) {
      if (moved)
        shell.run("entity.move", { ids: taken.map(({ id }) => id).filter((id) => board.shapes.has(id)), dx, dy });
      else if (fixture) layer.edit(pressed.id);
      else if (was) selection.set(adding ? selection.shapes.filter((shape) => shape !== pressed) : [pressed]);
    },
  };
}

/**
 * A picture pulled by its corner keeps its shape.
 * @param {Desk} desk
 * @param {Shape} shape
 * @param {string} edge By the compass.
 * @returns {Gesture}
 */
export function resizing({ board, camera, shell, selection, redraw }, shape, edge) {
  selection.set([shape]);
  const start = { ...shape };
  const [narrowest, lowest] = SMALLEST[shape.kind] || [64, 40];
  const pull = (/** @type {string} */ names) => Number(edge.includes(names[1])) - Number(edge.includes(names[0]));
  return {
    inWorld: !shape.marks.pinned,
    move(by) {
      const zoom = shape.marks.pinned ? 1 : camera.zoom;
      const width = Math.max(narrowest, start.width + Math.round((pull("we") * by.x) / zoom));
      const inShape = shape.kind === "image" && edge.length === 2;
      const pulled = inShape ? (width * start.height) / start.width : start.height + (pull("ns") * by.y) / zoom;
      const height = Math.max(lowest, Math.round(pulled));
      const x = start.x + (edge.includes("w") ? start.width - width : 0);
      const y = start.y + (edge.includes("n") ? start.height - height : 0);
      board.change(shape, { x, y, width, height });
      redraw();
    },
    end(moved) {
      const { id, x, y, width, height } = shape;
      if (moved) shell.run("entity.resize", { id, x, y, width, height });
    },
  };
}

/**
 * A marquee, which selects the cards that it touches and the groups that it holds.
 * @param {Desk} desk
 * @param {Point} pressed
 * @param {boolean} adding
 * @returns {Gesture}
 */
export function sweeping({ board, camera, selection }, pressed, adding) {
  const anchor = camera.toWorld(pressed);
  const kept = adding ? selection.shapes : [];
  const marquee = byId("marquee");
  selection.show(kept);
  return {
    inWorld: true,
    move(by) {
      const from = camera.toPixel(anchor);
      const corner = { x: from.x + Math.min(0, by.x), y: from.y + Math.min(0, by.y) };
      const [width, height] = [Math.abs(by.x), Math.abs(by.y)];
      marquee.style.cssText = css({ ...corner, width, height });
      marquee.hidden = false;
      const box = { ...camera.toWorld(corner), width: width / camera.zoom, height: height / camera.zoom };
      selection.show(kept.concat(board.within(box).filter((shape) => shape.kind !== "group" || holds(box, shape))));
    },
    end() {
      marquee.hidden = true;
      selection.set(selection.shapes);
    },
  };
}

/**
 * From a dot beside the selected entity to another entity, or to a new note.
 * @param {Desk} desk
 * @param {Shape} source
 * @param {string} side
 * @returns {Gesture}
 */
export function linking(desk, source, side) {
  const { camera, painter, shell, redraw } = desk;
  /** @type {Shape | undefined} */
  let to;
  let at = { x: 0, y: 0 };
  return {
    inWorld: true,
    move(_, event) {
      const { shape } = target(desk, event);
      at = pixel(event);
      to = shape && !shape.fixture ? shape : undefined;
      const end = to ? camera.place(to) : { ...at, width: 0, height: 0 };
      painter.draft = curveBetween([camera.place(source), end], [side, ""], camera.zoom);
      redraw();
    },
    async end(moved) {
      painter.draft = null;
      redraw();
      if (!moved) return;
      const { x, y } = camera.toWorld(at);
      const corner = {
        x: x - (side === "left" ? 280 : side === "right" ? 0 : 140),
        y: y - (side === "top" ? 160 : side === "bottom" ? 0 : 80),
      };
      const id = to
        ? to.id
        : await desk.run("entity.create", JSON.stringify({ x: Math.round(corner.x), y: Math.round(corner.y) }));
      if (id !== source.id) shell.run("link.create", { from: source.id, to: id, side });
    },
  };
}
