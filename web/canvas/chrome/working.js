// Marks each request that is under way, where its result will land.

import { button, byId, icon, make, pixel, within, write } from "../dom.js";

/** @import {Point} from "../boxes.js" */
/** @import {Desk} from "../desk.js" */
/** @import {Indicator} from "../messages.js" */

const MARGIN = 32;

export class Working {
  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    /** @type {Map<string, Mark>} */
    this.marks = new Map();
  }

  /** @param {Indicator[]} requests */
  update(requests) {
    const had = this.marks;
    this.marks = new Map(requests.map(({ turn }) => [turn, had.get(turn) || new Mark(this.desk, turn)]));
    for (const [turn, mark] of had) if (!this.marks.has(turn)) mark.element.remove();
    for (const request of requests) /** @type {Mark} */ (this.marks.get(request.turn)).update(request, requests.length);
    this.show();
  }

  /** One that would be out of sight waits at the window's edge. */
  show() {
    const { board, camera } = this.desk;
    /** @type {Point[]} */
    const taken = [];
    for (const mark of this.marks.values()) {
      const card = board.shapes.get(mark.card);
      const box =
        mark.at || !card ? camera.toWindow({ ...(mark.at || camera), width: 0, height: 0 }) : camera.place(card);
      const x = Math.round(
        Math.min(Math.max(box.x + box.width / 2, MARGIN), camera.width - (mark.held ? 1 : mark.at ? 9 : 3) * MARGIN),
      );
      let y = Math.round(Math.min(Math.max(box.y, 2.5 * MARGIN), camera.height - 5 * MARGIN));
      while (!mark.held && taken.some((other) => Math.abs(other.x - x) < 160 && Math.abs(other.y - y) < 40)) y += 40;
      taken.push({ x, y });
      mark.element.style.transform = `translate(${x}px, ${y}px)`;
    }
  }
}

class Mark {
  /**
   * @param {Desk} desk
   * @param {string} turn
   */
  constructor({ camera, redraw, shell }, turn) {
    this.card = "";
    /** @type {Point | null} */
    this.at = null;
    this.held = false;
    this.face = make("span", "face");
    this.count = make("b", "");
    this.thought = make("bdi", "");
    const stop = button("Stop this request", () => shell.run("turn.stop", { id: turn }), icon("square"));
    const body = make("div", "panel", this.face, this.count, this.thought, stop);
    this.element = make("div", "indicator", body);
    byId("working").append(this.element);
    const follow = (/** @type {MouseEvent} */ event) => {
      this.at = camera.toWorld(pixel(event));
      redraw();
    };
    body.addEventListener("mousedown", (press) => {
      press.preventDefault();
      if (within(press, "button")) return;
      this.held = true;
      addEventListener("mousemove", follow);
      const drop = (/** @type {MouseEvent} */ event) => {
        removeEventListener("mousemove", follow);
        this.held = false;
        shell.run("turn.place", { id: turn, ...camera.toWorld(pixel(event)) });
      };
      addEventListener("mouseup", drop, { once: true });
    });
  }

  /**
   * @param {Indicator} request
   * @param {number} count
   */
  update({ card, thought, waiting, at }, count) {
    this.card = card;
    if (!this.held) this.at = at && { x: at[0], y: at[1] };
    if (!this.face.firstChild || waiting !== this.element.classList.contains("waiting")) {
      this.face.textContent = "";
      this.face.append(icon(waiting ? "hourglass" : "sparkles"));
    }
    this.element.classList.toggle("waiting", waiting);
    this.element.classList.toggle("loose", Boolean(at));
    write(this.count, String(count));
    write(this.thought, waiting ? `Waiting: ${thought}` : thought);
    this.element.title = `${thought}\nDrag this to where the result should land.`;
  }
}
