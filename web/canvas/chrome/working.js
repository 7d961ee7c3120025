// Marks each request that is under way, where its result will land.

import { overlap } from "../boxes.js";
import { button, byId, icon, make, pixel, within, write } from "../dom.js";
import { HEADER } from "./frame.js";
import { furniture } from "./furniture.js";

/** @import {Box, Point} from "../boxes.js" */
/** @import {Desk} from "../desk.js" */
/** @import {Indicator} from "../messages.js" */

const MARGIN = 32;
// From a mark's left edge to the point that it stands for.
const FACE = 26;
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

  show() {
    if (!this.marks.size) return;
    const taken = [...furniture(), byId("bar").getBoundingClientRect()].filter(
      ({ y }) => y < this.desk.camera.height / 2,
    );
    for (const mark of this.marks.values()) {
      const card = !mark.at && this.desk.board.shapes.get(mark.card);
      const room = card ? this.byCard(mark, this.desk.camera.place(card), taken) : this.loose(mark, taken);
      taken.push(room);
      mark.element.style.transform = `translate(${room.x + FACE}px, ${room.y + room.height / 2}px)`;
    }
  }

  /**
   * On the card's top edge, or else beside it, or else under its header: where it hides the least of it.
   * @param {Mark} mark
   * @param {Box} card
   * @param {Box[]} taken
   */
  byCard(mark, card, taken) {
    const [width, height] = [mark.asking ? ASKING_WIDTH : 56, 24];
    const { zoom } = this.desk.camera;
    const rooms = [
      [card.x + 14, card.y - 22],
      [card.x + card.width + 8, card.y],
      [card.x - width - 8, card.y],
      [card.x + 14, card.y + HEADER * zoom],
    ].map(([x, y]) => below(taken, this.inSight({ x, y, width, height })));
    const contents = { ...card, y: card.y + Math.max(3, 8 * zoom) };
    return rooms.find((room) => !overlap(room, contents)) || rooms[3];
  }

  /**
   * @param {Mark} mark
   * @param {Box[]} taken
   */
  loose(mark, taken) {
    const { camera } = this.desk;
    const { x, y } = camera.toWindow({ ...(mark.at || camera), width: 0, height: 0 });
    const room = this.inSight({ x: x - FACE, y: y - 18, width: mark.held ? MARGIN : 9 * MARGIN, height: 36 });
    if (mark.held) return room;
    // The notices can reach down to the scratchpad, so it stands beside them.
    const notices = byId("notices").getBoundingClientRect();
    if (overlap(notices, room)) room.x = Math.max(MARGIN, Math.floor(notices.x - room.width)) - FACE;
    return below(taken, room);
  }

  /**
   * One that would be out of sight waits at the window's edge.
   * @param {Box} room
   * @returns {Box}
   */
  inSight({ x, y, width, height }) {
    const { camera } = this.desk;
    return {
      x: Math.round(Math.min(Math.max(x + FACE, MARGIN), camera.width - width)) - FACE,
      y: Math.round(Math.min(Math.max(y + height / 2, MARGIN), camera.height - 5 * MARGIN)) - height / 2,
      width,
      height,
    };
  }
}

/**
 * @param {Box[]} taken
 * @param {Box} room
 * @returns {Box} It, moved down until it is clear of them.
 */
function below(taken, room) {
  const other = taken.find((one) => overlap(one, room));
  return other ? below(taken, { ...room, y: Math.ceil(other.y + other.height) }) : room;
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
