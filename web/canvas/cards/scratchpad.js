import { button, icon, label, make, write } from "../dom.js";
import { standing } from "./call-strip.js";
import { Card } from "./card.js";
import { Editor } from "./editor.js";
import { Whereabouts } from "./whereabouts.js";

/** @import {Board, Shape} from "../board.js" */
/** @import {Camera} from "../camera.js" */
/** @import {Means} from "./card.js" */
/** @import {Live} from "../messages.js" */

const BARS = [0.45, 0.8, 1, 0.7, 0.4];
const STATES = { off: "Speak", starting: "Starting…", listening: "Listening", failed: "Not listening" };

export class Scratchpad extends Card {
  /**
   * @param {Shape} shape
   * @param {Means} means
   */
  constructor(shape, means) {
    super(shape, means);
    const { shell, keys } = means;
    this.editor = new Editor(shape.id, shell, "Speak or type a thought");
    this.keys = keys;
    this.element.removeAttribute("tabindex");
    this.element.classList.add("fixture");
    this.state = make("span", "");
    this.bars = BARS.map(() => make("i", ""));
    this.microphone = button(
      "",
      () => shell.run("dictation.toggle"),
      icon("mic"),
      this.state,
      make("span", "meter", ...this.bars),
    );
    const devices = button("Choose the microphone", () => means.run("dictation.device"), icon("chevron-down"));
    devices.className = "devices";
    this.hangUp = button(keys.describe("Hang up", "call.toggle"), () => shell.run("call.end"), icon("phone-off"));
    this.hangUp.className = "hang-up";
    this.destination = make("span", "name");
    this.reason = make("span", "reason");
    this.route = button("", () => shell.run("route.next"), icon("corner-down-right"), this.destination, this.reason);
    this.route.className = "route";
    this.problem = make("p", "problem");
    this.problem.setAttribute("role", "alert");
    const send = button(keys.describe("Send", "scratchpad.send"), () => shell.run("scratchpad.send"), icon("arrow-up"));
    send.className = "send";
    this.element.append(this.editor.element, this.problem, make("footer", "", this.microphone, this.route, send));
    this.whereabouts = new Whereabouts(() => shell.run("settings.open"));
    this.microphone.after(devices, this.hangUp, this.whereabouts.element);
    this.editor.box.addEventListener("keydown", (event) => {
      if (!keys.names(event).includes("tab") || !this.hasChoice) return;
      event.preventDefault();
      shell.run("route.next");
    });
    this.hasChoice = false;
  }

  /**
   * It grows with its text, away from the nearer edge of the window.
   * @param {Camera} camera
   */
  layOut(camera) {
    const { x, y, width, height } = this.shape;
    const edge = y + height / 2 > camera.height / 2 ? `bottom:${camera.height - y - height}` : `top:${y}`;
    this.element.style.cssText = `left:${Math.round(x)}px;${edge}px;width:${width}px;min-height:${height}px;z-index:2147483647`;
  }

  /**
   * @param {Live} live
   * @param {Board} board
   */
  showLive(live, board) {
    super.showLive(live, board);
    const on = live.dictation !== "off";
    this.editor.listening = on;
    this.element.dataset.dictation = live.dictation;
    this.microphone.setAttribute("aria-pressed", String(on));
    const press = live.call ? "Mute or unmute the call" : on ? "Stop dictation" : "Start dictation";
    label(this.microphone, this.keys.describe(press, "dictation.toggle"));
    const call = live.call && (live.call.muted ? "muted" : standing(live.call).toLowerCase());
    write(this.state, call ? `Call: ${call}` : STATES[live.dictation]);
    this.hangUp.hidden = !live.call;
    this.element.classList.toggle("calling", Boolean(live.call));
    this.whereabouts.show(live.destination.coder || live.leaves_to);
    write(this.problem, live.problem);
    this.problem.classList.toggle("passing", !live.ready && live.dictation !== "failed");
    this.bars.forEach((bar, i) => (bar.style.transform = `scaleY(${0.2 + 0.8 * BARS[i] * live.level})`));
    const { name, reason, choices } = live.destination;
    this.hasChoice = choices > 0;
    write(this.destination, name);
    write(this.reason, this.hasChoice ? reason : "");
    label(this.route, `Enter sends it to: ${name}, because ${reason}. Tab changes that.`);
  }
}
