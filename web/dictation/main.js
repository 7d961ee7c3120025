import { Line } from "./line.js";
import { showPad } from "./pad.js";
import { obeyParent, tellParent } from "./parent.js";
import { TitleWriter } from "./titles.js";

/** @import {Heard} from "./messages.js" */

const writer = new TitleWriter(Math.random().toString(36).slice(2));

/** @param {Heard} heard */
function tellHost(heard) {
  for (const title of writer.titles(JSON.stringify(heard))) document.title = title;
}

if (new URLSearchParams(location.search).get("canvas") === "1") {
  const framed = parent !== window;
  const line = new Line(framed ? tellParent : tellHost);
  // The host calls yuu.obey().
  Object.assign(window, { yuu: line });
  if (framed) obeyParent((order) => line.obey(order));
  // A browser asks the user for the microphone, so there it is not taken before they ask for dictation.
  line.open(!framed);
} else {
  showPad();
}
