// In a browser this page is a hidden frame of the canvas, whose end is web/canvas/dictation.js.

/** @import {Control, Heard} from "./messages.js" */

// The canvas names itself in the fragment. The service's frame-ancestors header lets no other page frame this one.
const canvas = location.hash.slice(1);

/** @param {Heard} heard */
export function tellParent(heard) {
  parent.postMessage({ heard }, canvas);
}

/** @param {(order: Control) => void} obey */
export function obeyParent(obey) {
  addEventListener("message", ({ origin, source, data }) => {
    if (origin === canvas && source === parent && data && data.order) obey(data.order);
  });
  parent.postMessage({ ready: true }, canvas);
}
