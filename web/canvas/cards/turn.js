import { button, icon, make, write, writeClipboard } from "../dom.js";
import { copyButton, showProse } from "./prose.js";
import { Steps } from "./steps.js";

/** @import {Step, TurnView} from "../messages.js" */
/** @import {Means} from "./card.js" */

/** One thought and its reply, on a conversation's card. */
export class TurnRow {
  /** @param {Means} means */
  constructor(means) {
    this.means = means;
    this.thought = Object.assign(make("p", "thought"), { dir: "auto" });
    this.reply = make("div", "prose");
    this.outcome = make("div", "");
    this.offers = make("div", "offers");
    this.doings = make("p", "doings");
    this.steps = new Steps();
    /** @type {Step | undefined} */
    this.asking = undefined;
    this.element = make(
      "section",
      "turn",
      this.thought,
      this.offers,
      this.steps.element,
      this.reply,
      this.doings,
      this.outcome,
    );
    this.html = this.model = this.shown = "";
    this.unfinished = this.isRead = false;
  }

  /** @param {TurnView} turn */
  show(turn) {
    this.model = turn.model;
    this.unfinished = turn.state === "waiting" || turn.state === "working";
    this.isRead = turn.kind === "typed" && turn.state !== "failed" && !turn.steps.length;
    write(this.thought, turn.thought);
    this.element.classList.toggle("spoken", turn.kind === "spoken");
    this.thought.title = turn.kind === "spoken" ? "Said on a call" : "";
    write(this.doings, doings(turn));
    this.steps.show(turn.steps);
    this.asking = turn.steps.find((step) => this.unfinished && step.permission);
    if (turn.html !== this.html) showProse(this.reply, (this.html = turn.html));
    const shown = turn.state === "working" && (turn.html || turn.steps.length) ? "writing" : turn.state;
    if (shown === this.shown) return;
    this.shown = shown;
    const { board, run, shell } = this.means;
    const which = { id: turn.conversation, turn: turn.id };
    const retry = button("Retry", () => shell.run("turn.retry", which), icon("rotate-cw"), "Retry");
    const regenerate = button("Regenerate", () => shell.run("turn.regenerate", which), icon("rotate-cw"));
    const copy = async () => writeClipboard((await shell.run("turn.reply", which)).value, { "text/html": this.html });
    const revisions = [
      button("Edit and send again", () => this.reword(which), icon("pencil")),
      button("Move to another conversation", () => run("turn.moving", JSON.stringify(which)), icon("corner-up-right")),
    ].filter(() => turn.thought);
    const outcome = {
      waiting: () => [icon("hourglass"), make("p", "", "Waiting for its turn")],
      working: () => [icon("sparkles"), make("p", "", "Thinking")],
      writing: () => [],
      stopped: () => [make("p", "", "Stopped"), retry, ...revisions],
      failed: () => [icon("circle-alert"), make("p", "", turn.error.replace(/ Retry\.$/, "")), retry],
      done: () => [copyButton("Copy the reply", copy), ...(turn.thought ? [regenerate] : []), ...revisions],
    }[shown]();
    this.outcome.className = `outcome ${shown}`;
    this.outcome.textContent = this.offers.textContent = "";
    this.outcome.append(...outcome);
    for (const to of turn.offers) {
      const card = board.shapes.get(to);
      const move = () => shell.run("turn.move", { ...which, to, again: true });
      if (card && !card.marks.parked)
        this.offers.append(button(`Ask this in “${card.label}” instead`, move, icon("corner-up-right"), card.label));
    }
  }

  /** @param {{id: string, turn: string}} which */
  reword(which) {
    const box = Object.assign(make("textarea", "rewording"), { value: this.thought.textContent, dir: "auto", rows: 3 });
    box.setAttribute("aria-label", "The thought. Enter sends it again.");
    box.addEventListener("keydown", (event) => {
      const sends = event.key === "Enter" && !event.shiftKey;
      if (event.isComposing || event.keyCode === 229 || !(sends || event.key === "Escape")) return;
      event.preventDefault();
      if (sends) this.means.shell.run("turn.edit", { ...which, text: box.value });
      box.replaceWith(this.thought);
    });
    this.thought.replaceWith(box);
    box.focus();
  }
}

/** @param {TurnView} turn What happened in it, besides the words. */
function doings({ tools, cut }) {
  const used = [...new Set(tools)].map((name) => {
    const times = tools.filter((other) => other === name).length;
    return name.replace(/_/g, " ") + (times > 1 ? ` ×${times}` : "");
  });
  return [cut && "You cut in", used.length && `Used: ${used.join(", ")}`].filter(Boolean).join(" · ");
}
