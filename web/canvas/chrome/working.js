// Marks each request that is under way, where its result will land.

import { overlap } from "../boxes.js";
import { button, byId, icon, make, pixel, within, write } from "../dom.js";
import { furniture } from "./furniture.js";

/** @import {Point} from "../boxes.js" */
/** @import {Desk} from "../desk.js" */
/** @import {Indicator} from "../messages.js" */

const MARGIN = 32;
const ASKING_WIDTH = 224;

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
    if (!this.marks.size) return;
    const taken = furniture().filter(({ y }) => y < camera.height / 2);
    const notices = byId("notices").getBoundingClientRect();
    for (const mark of this.marks.values()) {
      const card = !mark.at && board.shapes.get(mark.card);
      const box = card ? camera.place(card) : camera.toWindow({ ...(mark.at || camera), width: 0, height: 0 });
      // On a card it stands on the top edge, clear of the title.
      const [left, top, width, height] = card
        ? [box.x + 40, box.y - 10, mark.asking ? ASKING_WIDTH : 56, 24]
        : [box.x, box.y, 9 * MARGIN, 36];
      let x = Math.round(Math.min(Math.max(left, MARGIN), camera.width - (mark.held ? MARGIN : width)));
      let y = Math.round(Math.min(Math.max(top, MARGIN), camera.height - 5 * MARGIN));
      const room = () => ({ x: x - 26, y: y - height / 2, width, height });
      // The notices can reach down to the scratchpad, so it stands beside them.
      if (!mark.held && !card && overlap(notices, room())) x = Math.max(MARGIN, Math.floor(notices.x - width));
      for (let other; !mark.held && (other = taken.find((one) => overlap(one, room())));)
        y = Math.ceil(other.y + other.height + height / 2);
      taken.push(room());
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
    this.held = this.asking = false;
    this.shown = "";
    this.face = make("span", "face");
    this.count = make("b", "");
    this.thought = make("bdi", "");
    const stop = button("Stop this request", () => shell.run("turn.stop", { id: turn }), icon("circle-stop"));
    const show = () => shell.run("camera.fit", { ids: [this.card] });
    this.ask = button("Show the task that is asking", show, "Needs your permission");
    this.ask.className = "ask";
    const body = make("div", "panel", this.face, this.count, this.ask, this.thought, stop);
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
  update({ card, thought, waiting, at, asking }, count) {
    this.card = card;
    if (!this.held) this.at = at && { x: at[0], y: at[1] };
    const face = asking ? "shield-question-mark" : waiting ? "hourglass" : "sparkles";
    if (face !== this.shown) {
      this.face.textContent = "";
      this.face.append(icon((this.shown = face)));
    }
    this.asking = asking;
    this.ask.hidden = !asking;
    this.thought.hidden = asking;
    this.element.classList.toggle("asking", asking);
    this.element.classList.toggle("waiting", waiting);
    this.element.classList.toggle("loose", Boolean(at));
    write(this.count, String(count));
    write(this.thought, waiting ? `Waiting: ${thought}` : thought);
    this.element.title = `${thought}\nDrag this to where the result should land.`;
  }
}
