// The controls that only dev mode shows.

import { button, icon, make, write } from "../dom.js";
import { readout, showIn } from "./readout.js";

/** @import {Desk} from "../desk.js" */

const AT_REST = 300;
// In a narrower window it would cover the middle of the canvas.
const OPEN_FROM = 1200;
const SAMPLES = { "dev.sample": "Tour", "dev.cards100": "100", "dev.cards10000": "10k", "dev.cards100000": "100k" };

/**
 * @param {Desk} desk
 * @returns {(took: number) => void} Hears of each frame.
 */
export function showDeveloperControls(desk) {
  const time = make("span", "aside");
  const context = readout("What an agent would be told of the view");
  const samples = Object.entries(SAMPLES).map(([command, name]) =>
    button(`Sample scene: ${name}`, () => desk.run(command), name),
  );
  const panel = make(
    "details",
    "panel",
    make("summary", "", "Developer", time),
    make(
      "div",
      "",
      button("Frame the parked cards", () => desk.run("parking.show"), icon("archive"), "Parking lot"),
      ...samples,
    ),
    context,
  );
  document.body.append(Object.assign(panel, { id: "developer", open: innerWidth >= OPEN_FROM }));
  let timer = 0;
  /** @type {number[]} */
  let recent = [];

  async function showContext() {
    const { x, y, zoom } = desk.camera;
    const { value } = await desk.shell.run("context.show");
    showIn(
      context,
      `Camera at ${x.toFixed(0)}, ${y.toFixed(0)}, zoom ${zoom.toFixed(2)}\n${value || "Nothing goes with the next thought but its own conversation."}`,
    );
  }

  return (took) => {
    recent = [...recent.slice(-29), took];
    write(time, `frame ${took.toFixed(1)} ms, worst ${Math.max(...recent).toFixed(1)}`);
    clearTimeout(timer);
    timer = setTimeout(showContext, AT_REST);
  };
}
