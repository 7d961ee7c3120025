// Several pages can show the canvas. The one in use has the microphone, the caret and the camera's size.

import { DictationFrame } from "./dictation.js";

/** @import {Desk} from "./desk.js" */

const REMIND_EVERY = 500;

/** @param {Desk} desk */
export function shareWithOtherTabs({ camera, shell }) {
  const dictation = new DictationFrame(shell);
  let toldAt = -Infinity;
  let sizedByAnother = false;

  function use() {
    if (document.hidden || !camera.known) return;
    toldAt = performance.now();
    shell.send({ type: "used" });
    if (sizedByAnother) camera.fitWindow();
    sizedByAnother = false;
  }

  shell.listeners.push((update) => {
    dictation.update(update);
    if (update.camera) sizedByAnother = update.camera.width !== innerWidth || update.camera.height !== innerHeight;
    if (toldAt < 0) use();
  });
  shell.onGone.push(() => dictation.load(""));
  addEventListener("focus", use);
  document.addEventListener("visibilitychange", use);
  // Pages on two machines both have the focus.
  for (const type of ["keydown", "pointerdown", "wheel"])
    addEventListener(type, () => performance.now() - toldAt > REMIND_EVERY && use(), { capture: true, passive: true });
}
