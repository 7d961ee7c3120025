// Decides what a press begins. The gesture then has the pointer until it is released.

import { byId, pixel, within } from "../dom.js";
import { dragging, linking, panning, resizing, sweeping } from "./gestures.js";
import { target } from "./targets.js";

/** @import {Point} from "../boxes.js" */
/** @import {Desk} from "../desk.js" */
/** @import {Gesture} from "./gestures.js" */

const SLOP = 4;
const HAS_ITS_OWN_USE = "textarea, input, button, a, .task, .selectable, .takes-pointer, #bar";

/** @param {Desk} desk */
export function followPointer(desk) {
  const { camera, layer, selection } = desk;
  const stage = byId("stage");
  /** @type {{gesture: Gesture, from: Point, moved: boolean, press: MouseEvent} | null} */
  let held = null;
  let space = false;

  /** @param {MouseEvent} event */
  function press(event) {
    release();
    camera.land();
    const pans = event.button === 1 || event.button === 2 || space;
    const gesture = pans ? panning(desk) : begin(event);
    if (!gesture) return;
    event.preventDefault();
    if (!pans && !within(event, ".fixture, .takes-pointer")) {
      const editor = within(event, ".editor");
      (editor ? /** @type {HTMLElement} */ (editor.querySelector("textarea")) : stage).focus();
      if (!editor) /** @type {Selection} */ (getSelection()).removeAllRanges();
    }
    held = { gesture, from: pixel(event), moved: false, press: event };
  }

  /**
   * @param {MouseEvent} event
   * @returns {Gesture | null}
   */
  function begin(event) {
    const dot = within(event, ".dot");
    if (dot && selection.only) return linking(desk, selection.only, dot.dataset.side || "");
    const { shape, link, edge } = target(desk, event);
    const card = shape && layer.cards.get(shape.id);
    if (!edge && card && within(event, ".takes-pointer")) return card.press(event);
    if (!edge && within(event, HAS_ITS_OWN_USE)) return null;
    if (shape) return edge ? resizing(desk, shape, edge) : dragging(desk, shape, event.shiftKey);
    if (!link) return sweeping(desk, pixel(event), event.shiftKey);
    selection.set([], link.id);
    return { move() {}, end() {} };
  }

  /** @param {MouseEvent} event */
  function move(event) {
    // The release went unseen, outside the window.
    if (held && !event.buttons) release();
    if (!held) {
      const { edge, link } = target(desk, event);
      showCursor(space ? "grab" : link ? "pointer" : edge && `${edge}-resize`);
    } else {
      follow(event);
    }
  }

  /** @param {MouseEvent} event */
  function follow(event) {
    if (!held) return;
    const to = pixel(event);
    const by = { x: to.x - held.from.x, y: to.y - held.from.y };
    held.moved = held.moved || Math.hypot(by.x, by.y) > SLOP;
    stage.classList.toggle("held", held.moved);
    if (held.moved) held.gesture.move(by, event);
  }

  function release() {
    if (held) held.gesture.end(held.moved);
    held = null;
    stage.classList.remove("held");
  }

  /** @param {MouseEvent} event */
  function open(event) {
    if (within(event, HAS_ITS_OWN_USE)) return;
    const { shape, link } = target(desk, event);
    const { x, y } = camera.toWorld(pixel(event));
    const insideGroup = shape && shape.kind === "group" && y > shape.y;
    if (!link && (!shape || insideGroup)) {
      desk.run("entity.create", JSON.stringify({ x: Math.round(x - 16), y: Math.round(y - 24) }));
    } else if (!shape || shape.kind === "group" || layer.cards.has(shape.id)) {
      if (!within(event, ".fixture")) desk.run("entity.edit");
    } else {
      desk.shell.run("camera.fit", { ids: [shape.id] });
    }
  }

  /** @param {MouseEvent} event */
  function offerCommands(event) {
    const { shape, link } = target(desk, event);
    if (link || (shape && !shape.selected && !shape.fixture)) selection.set([shape], link && link.id);
    desk.run("palette.open", shape || link ? "selection" : "");
  }

  /** @param {KeyboardEvent} event In mid-drag, Escape puts things back, and no other key acts. */
  function interrupt(event) {
    if (!held || !held.moved || event.code === "Space") return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.key !== "Escape") return;
    held.gesture.move({ x: 0, y: 0 }, held.press);
    held.moved = false;
    release();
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
  stage.addEventListener("contextmenu", (event) => hasItsOwnMenu(event) || event.preventDefault());
  addEventListener("mousemove", move);
  addEventListener("mouseup", (event) => {
    // Chromium can fold the last move into the release.
    follow(event);
    if (held && !held.moved && event.button === 2 && !hasItsOwnMenu(event)) offerCommands(event);
    release();
  });
  addEventListener("keydown", interrupt, true);
  addEventListener(
    "keydown",
    (event) => event.code === "Space" && !within(event, "textarea, input, button") && holdSpace(true),
  );
  addEventListener("keyup", (event) => event.code === "Space" && holdSpace(false));
  // A drag goes on: the host loses and regains the focus just after many a click.
  addEventListener("blur", () => holdSpace(false));
}

/** @param {MouseEvent} event */
function hasItsOwnMenu(event) {
  return within(event, HAS_ITS_OWN_USE) && !within(event, ".takes-pointer");
}
