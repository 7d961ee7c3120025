import { button, icon, label, make, urge, write } from "../dom.js";

/** @import {Means} from "./card.js" */
/** @import {CallView} from "../messages.js" */

const PHASES = { connecting: "Connecting…", listening: "Listening", thinking: "Thinking", speaking: "Speaking" };

/** @param {CallView} call Why it hears nothing though it is the user's turn, or else empty. */
function deafness({ phase, muted, problem }) {
  return phase !== "listening" ? "" : muted ? "Muted" : problem && "Not listening";
}

/** @param {CallView} call */
export function standing(call) {
  return deafness(call) || PHASES[call.phase];
}

/** On the conversation that is being called: whose turn it is, what is being said, mute, and hang up. */
export class CallStrip {
  /** @param {Means} means */
  constructor({ shell, keys }) {
    this.keys = keys;
    this.light = make("i", "light");
    this.phase = make("span", "phase");
    this.phase.setAttribute("role", "status");
    this.caption = Object.assign(make("span", ""), { dir: "auto" });
    this.problem = make("p", "problem");
    this.problem.setAttribute("role", "alert");
    this.hush = button("Stop the voice. The work goes on.", () => shell.run("call.hush"), icon("volume-x"));
    this.icons = [icon("mic"), icon("mic-off")];
    this.mute = button("", () => shell.run("call.mute"), ...this.icons);
    this.end = button("", () => shell.run("call.end"), icon("phone-off"), "Hang up");
    this.end.className = "hang-up";
    const controls = make("div", "controls", this.light, this.phase, this.hush, this.mute, this.end);
    this.element = make("div", "call", make("p", "words", this.caption), this.problem, controls);
    this.element.hidden = true;
  }

  /**
   * @param {CallView | null} call
   * @param {number} level
   */
  show(call, level) {
    this.element.hidden = !call;
    urge(this.element, Boolean(call));
    if (!call) return;
    const deaf = deafness(call);
    this.element.dataset.phase = deaf ? "deaf" : call.phase;
    write(this.phase, standing(call));
    write(
      this.caption,
      call.hearing || call.saying || (call.phase === "listening" && !deaf ? "Speak when you like." : ""),
    );
    this.caption.className = call.saying && !call.hearing ? "" : "yours";
    write(this.problem, call.problem);
    this.element.classList.toggle("troubled", Boolean(call.problem) && !this.caption.textContent);
    this.light.style.transform = call.phase === "listening" ? `scale(${1 + level})` : "";
    this.hush.hidden = call.phase !== "speaking";
    [this.icons[0].hidden, this.icons[1].hidden] = [call.muted, !call.muted];
    this.mute.setAttribute("aria-pressed", String(call.muted));
    label(this.mute, this.keys.describe(call.muted ? "Unmute" : "Mute", "dictation.toggle"));
    label(this.end, this.keys.describe("Hang up", "call.toggle"));
  }
}
