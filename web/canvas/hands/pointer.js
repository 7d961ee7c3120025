// Decides what a press begins. The gesture then has the pointer until it is released.

import { byId, pixel, within } from "../dom.js";
import { IN_HOST } from "../shell.js";
import { dragging, linking, panning, resizing, sweeping } from "./gestures.js";
import { target } from "./targets.js";

/** @import {Point} from "../boxes.js" */
/** @import {Desk} from "../desk.js" */
/** @import {Gesture} from "./gestures.js" */

const SLOP = 4;
// A drag that rests this near the window's edge moves the view, by so many pixels a millisecond.
const EDGE = { within: 16, after: 300, speed: 0.7 };
const HAS_ITS_OWN_USE = "textarea, input, button, a, .task, .selectable, .takes-pointer, #bar";

/** @param {Desk} desk */
export function followPointer(desk) {
  const { camera, layer, selection } = desk;
  const stage = byId("stage");
  /** @type {{gesture: Gesture, from: Point, moved: boolean, press: MouseEvent, last: MouseEvent} | null} `from` is in the world, if the gesture is. */
  let held = null;
  let space = false;

  /** @param {MouseEvent} event */
  function press(event) {
    release();
    camera.land();
    const pans = event.button === 1 || event.button === 2 || space;
    if (layer.enlarged && !within(event, ".takes-pointer")) return;
    const gesture = pans && !layer.enlarged ? panning(desk) : begin(event);
    if (!gesture) return;
    event.preventDefault();
    if (!pans && !within(event, ".fixture, .takes-pointer")) {
      const editor = within(event, ".editor");
      (editor ? /** @type {HTMLElement} */ (editor.querySelector("textarea")) : stage).focus();
      if (!editor) /** @type {Selection} */ (getSelection()).removeAllRanges();
    }
    held = {
      gesture,
      from: gesture.inWorld ? camera.toWorld(pixel(event)) : pixel(event),
      moved: false,
      press: event,
      last: event,
    };
    if (gesture.inWorld) keepUp(held);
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
    const from = held.gesture.inWorld ? camera.toPixel(held.from) : held.from;
    const by = { x: to.x - from.x, y: to.y - from.y };
    held.last = event;
    held.moved = held.moved || Math.hypot(by.x, by.y) > SLOP;
    stage.classList.toggle("held", held.moved);
    if (held.moved) held.gesture.move(by, event);
  }

  /** @param {NonNullable<typeof held>} drag Keeps it under the pointer while the view moves, by the wheel or the edge. */
  async function keepUp(drag) {
    let [inside, then, seen] = [performance.now(), performance.now(), ""];
    for (await frame(); held === drag; await frame()) {
      const [now, { x, y }] = [performance.now(), pixel(drag.last)];
      const [dx, dy] = [outwards(x, camera.width), outwards(y, camera.height)];
      const step = EDGE.speed * Math.min(50, now - then);
      if (!drag.moved || !(dx || dy)) inside = now;
      if (now - inside > EDGE.after) camera.pan(dx * step, dy * step);
      const view = [camera.x, camera.y, camera.zoom].join();
      if (seen && view !== seen) follow(drag.last);
      [then, seen] = [now, view];
    }
  }

  function release() {
    if (held) held.gesture.end(held.moved);
    held = null;
    stage.classList.remove("held");
  }

  /** @param {MouseEvent} event */
  function open(event) {
    if (within(event, HAS_ITS_OWN_USE) || (layer.enlarged && !layer.enlarged.written)) return;
    const { shape, link } = target(desk, event);
    const { x, y } = camera.toWorld(pixel(event));
    const insideGroup = shape && shape.kind === "group" && y > shape.y;
    if (!link && (!shape || insideGroup)) {
      desk.run("entity.create", JSON.stringify({ x: Math.round(x - 16), y: Math.round(y - 24) }));
    } else if (!shape || shape.kind === "group" || layer.cards.has(shape.id)) {
      if (!within(event, ".fixture"))
        desk.run(within(event, "img") && shape && !shape.written ? "entity.enlarge" : "entity.edit");
    } else {
      desk.shell.run("camera.fit", { ids: [shape.id] });
    }
  }

  /** @param {MouseEvent} event */
  function offerCommands(event) {
    const { shape, link } = target(desk, event);
    if (link || (shape && !shape.selected && !shape.fixture)) selection.set([shape], link && link.id);
    if (!shape && !link) selection.set([]);
    desk.run("menu.open", JSON.stringify(pixel(event)));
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
    (event) => event.code === "Space" && !within(event, "textarea, input, button, .task") && holdSpace(true),
  );
  addEventListener("keyup", (event) => event.code === "Space" && holdSpace(false));
  // A drag goes on: the host loses and regains the focus just after many a click.
  addEventListener("blur", () => holdSpace(false));
}

/** @param {MouseEvent} event */
function hasItsOwnMenu(event) {
  // The window has no menu of its own, and a browser's is of use only for text and links.
  const text = within(event, ".selectable") && String(getSelection());
  return within(event, "textarea, input, .fixture, #bar") || (!IN_HOST && (text || within(event, "a")));
}

const frame = () => new Promise(requestAnimationFrame);

/**
 * @param {number} at
 * @param {number} size
 */
function outwards(at, size) {
  return Number(at > size - EDGE.within) - Number(at < EDGE.within);
}
