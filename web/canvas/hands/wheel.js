import { byId, within } from "../dom.js";
import { primary } from "./keys.js";

/** @import {Camera} from "../camera.js" */

const SAME_GESTURE = 300;
const LINE = 20;
// A mouse's notch is a large step and a pinch is many small ones. The cap makes every notch the same.
const LARGEST_STEP = 20;

/** @param {Camera} camera */
export function followWheel(camera) {
  let last = -Infinity;
  /** @type {HTMLElement | null} Whoever a gesture begins over keeps it. */
  let scrolling = null;

  /** @param {WheelEvent} event */
  function turn(event) {
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE;
    const sideways = event.shiftKey && !event.deltaX;
    const [dx, dy] = sideways ? [event.deltaY * scale, 0] : [event.deltaX * scale, event.deltaY * scale];
    if (event.timeStamp - last > SAME_GESTURE) scrolling = scroller(event, Math.abs(dx) > Math.abs(dy));
    last = event.timeStamp;
    event.preventDefault();
    const roams = !within(event, ".enlarging");
    if (roams && (primary(event) || event.ctrlKey)) {
      const step = Math.max(-LARGEST_STEP, Math.min(LARGEST_STEP, dy));
      camera.zoomAbout(2 ** (-step / (4 * LARGEST_STEP)), { x: event.clientX, y: event.clientY });
    } else if (scrolling && scrolling.matches(".takes-pointer")) {
      scrolling.dispatchEvent(
        new WheelEvent("turn", { deltaX: dx, deltaY: dy, clientX: event.clientX, clientY: event.clientY }),
      );
    } else if (scrolling) {
      scrolling.scrollBy(dx, dy);
    } else if (roams) {
      camera.pan(dx, dy);
    }
  }

  byId("stage").addEventListener("wheel", turn, { passive: false });
}

/**
 * @param {WheelEvent} event
 * @param {boolean} sideways
 */
function scroller(event, sideways) {
  // A web page can fill the window, so it has the wheel only while it is selected.
  const page = within(event, ".selected .takes-pointer");
  if (page) return page;
  const part = within(event, sideways ? "pre, table" : ".scrolls, .editor");
  const hidden = part && (sideways ? part.scrollWidth - part.clientWidth : part.scrollHeight - part.clientHeight);
  return hidden && hidden > 1 ? part : null;
}
