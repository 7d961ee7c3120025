// Chromium 66 goes by the script's heap, and overlooks the megabytes that old elements hold. The host exposes `gc`.

/** @import {Shell} from "./shell.js" */

const EVERY = 30000;
const HANDS_STILL_FOR = 1000;

/** @param {Shell} shell Collects some time after it has sent anything, and never under a moving hand. */
export function collectGarbage(shell) {
  let [timer, touched] = [0, 0];

  function collect() {
    timer = performance.now() - touched < HANDS_STILL_FOR ? setTimeout(collect, HANDS_STILL_FOR) : 0;
    if (!timer) /** @type {any} */ (window).gc();
  }

  shell.listeners.push(() => (timer = timer || setTimeout(collect, EVERY)));
  for (const type of ["keydown", "mousemove", "wheel"])
    addEventListener(type, () => (touched = performance.now()), { capture: true, passive: true });
}
