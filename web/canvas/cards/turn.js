import { button, icon, make, write } from "../dom.js";
import { showProse } from "./prose.js";

/** @import {Shell} from "../shell.js" */
/** @import {TurnView} from "../messages.js" */

/** One thought and its reply, on a conversation's card. */
export class TurnRow {
  /** @param {Shell} shell */
  constructor(shell) {
    this.shell = shell;
    this.thought = Object.assign(make("p", "thought"), { dir: "auto" });
    this.reply = make("div", "prose");
    this.outcome = make("div", "");
    this.element = make("section", "turn", this.thought, this.reply, this.outcome);
    this.html = this.model = this.shown = "";
    this.unfinished = false;
  }

  /** @param {TurnView} turn */
  show(turn) {
    this.model = turn.model;
    this.unfinished = turn.state === "waiting" || turn.state === "working";
    write(this.thought, turn.thought);
    if (turn.html !== this.html) showProse(this.reply, (this.html = turn.html));
    const shown = turn.state === "working" && turn.html ? "done" : turn.state;
    if (shown === this.shown) return;
    this.shown = shown;
    const retry = () => this.shell.run("turn.retry", { id: turn.conversation, turn: turn.id });
    const again = button("Retry", retry, icon("rotate-cw"), "Retry");
    const outcome = {
      waiting: () => [icon("hourglass"), make("p", "", "Waiting for the model")],
      working: () => [icon("sparkles"), make("p", "", "Thinking")],
      stopped: () => [make("p", "", "Stopped"), again],
      failed: () => [icon("circle-alert"), make("p", "", turn.error), again],
      done: () => [],
    }[shown]();
    this.outcome.className = `outcome ${shown}`;
    this.outcome.textContent = "";
    this.outcome.append(...outcome);
  }
}
