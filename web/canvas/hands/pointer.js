// Decides what a press begins. The gesture then has the pointer until it is released.

import { byId, within } from "../dom.js";
import { dragging, panning, resizing, sweeping } from "./gestures.js";

/** @import {Shape} from "../board.js" */
/** @import {Point} from "../camera.js" */
/** @import {Desk, Gesture} from "./gestures.js" */
/** @import {Run} from "./keyboard.js" */

const SLOP = 4;
const EDGE = 6;
const HAS_ITS_OWN_USE = "textarea, button, a, .selectable";

/**
 * @param {Desk} desk
 * @param {Run} run
 */
export function followPointer(desk, run) {
  const stage = byId("stage");
  /** @type {{gesture: Gesture, from: Point, moved: boolean} | null} */
  let held = null;
  let space = false;
  let wasLoose = false;

  /** @param {MouseEvent} event */
  function press(event) {
    const from = pixel(event);
    const { shape, edge } = target(desk, event);
    const pans = event.button === 1 || event.button === 2 || space;
    if (!pans && !edge && within(event, HAS_ITS_OWN_USE)) return;
    event.preventDefault();
    let gesture = panning(desk);
    if (!pans && shape) gesture = edge ? resizing(desk, shape, edge) : dragging(desk, shape, event.shiftKey);
    else if (!pans) gesture = sweeping(desk, from, event.shiftKey);
    if (!pans && !(shape && shape.pinned)) {
      const editor = within(event, ".editor");
      (editor ? /** @type {HTMLElement} */ (editor.querySelector("textarea")) : stage).focus();
      if (!editor) /** @type {globalThis.Selection} */ (getSelection()).removeAllRanges();
    }
    held = { gesture, from, moved: false };
    wasLoose = false;
  }

  /** @param {MouseEvent} event */
  function move(event) {
    // Chromium 66 makes up a move with no button now and then. Two in a row mean that the release went unseen.
    if (held && !event.buttons && wasLoose) release();
    wasLoose = !event.buttons;
    if (!held) {
      const { edge } = target(desk, event);
      showCursor(space ? "grab" : edge && `${edge}-resize`);
    } else if (event.buttons) {
      follow(event);
    }
  }

  /** @param {MouseEvent} event */
  function follow(event) {
    if (!held) return;
    const to = pixel(event);
    const by = { x: to.x - held.from.x, y: to.y - held.from.y };
    held.moved = held.moved || Math.hypot(by.x, by.y) > SLOP;
    if (held.moved) held.gesture.move(by);
  }

  function release() {
    if (held) held.gesture.end(held.moved);
    held = null;
  }

  /** @param {MouseEvent} event */
  function open(event) {
    if (within(event, HAS_ITS_OWN_USE)) return;
    const { shape } = target(desk, event);
    const { x, y } = desk.camera.toWorld(pixel(event));
    if (!shape) run("entity.create", { kind: "text", x: Math.round(x - 16), y: Math.round(y - 24) });
    else if (desk.layer.cards.has(shape.id)) desk.layer.edit(shape.id);
    else run("camera.fit", { ids: [shape.id] });
  }

  /** @param {string} cursor */
  function showCursor(cursor) {
    if ((stage.dataset.cursor || "") === cursor) return;
    stage.dataset.cursor = stage.style.cursor = cursor;
  }

  /** @param {boolean} down */
  function holdSpace(down) {
    space = down;
    showCursor(down ? "grab" : "");
  }

  stage.addEventListener("mousedown", press);
  stage.addEventListener("dblclick", open);
  stage.addEventListener("contextmenu", (event) => within(event, HAS_ITS_OWN_USE) || event.preventDefault());
  addEventListener("mousemove", move);
  addEventListener("mouseup", (event) => {
    // Chromium can fold the last move into the release.
    follow(event);
    release();
  });
  addEventListener(
    "keydown",
    (event) => event.code === "Space" && !within(event, "textarea, button") && holdSpace(true),
  );
  addEventListener("keyup", (event) => event.code === "Space" && holdSpace(false));
  addEventListener("blur", () => {
    holdSpace(false);
    release();
  });
}

/** @param {MouseEvent} event */
function pixel(event) {
  return { x: event.clientX, y: event.clientY };
}

/**
 * The topmost shape under the pointer, and which of its edges, by the compass, if it is on one.
 * @param {Desk} desk
 * @param {MouseEvent} event
 * @returns {{shape: Shape | undefined, edge: string}}
 */
function target({ board, camera }, event) {
  const pinned = within(event, "#pinned .card");
  if (pinned) return { shape: board.shapes.get(pinned.dataset.id || ""), edge: "" };
  const { x, y } = camera.toWorld(pixel(event));
  const reach = EDGE / camera.zoom;
  const near = board.within({ x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach });
  const [shape] = near.sort((a, b) => b.z - a.z);
  if (!shape || Math.min(shape.width, shape.height) < 6 * reach) return { shape, edge: "" };
  /** @type {(at: number, start: number, size: number, names: string) => string} */
  const side = (at, start, size, names) =>
    at < start + reach / 2 ? names[0] : at > start + size - reach / 2 ? names[1] : "";
  const inCorner = x > shape.x + shape.width - 2 * reach && y > shape.y + shape.height - 2 * reach;
  return {
    shape,
    edge: inCorner ? "se" : side(y, shape.y, shape.height, "ns") + side(x, shape.x, shape.width, "we"),
  };
}
