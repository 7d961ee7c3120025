import { button, icon, make, write } from "../dom.js";
import { CallStrip } from "./call-strip.js";
import { Card } from "./card.js";
import { Editor } from "./editor.js";
import { Permission } from "./permission.js";
import { Questions } from "./questions.js";
import { TurnRow } from "./turn.js";

/** @import {Board, Shape} from "../board.js" */
/** @import {Means} from "./card.js" */
/** @import {Body, Live, TurnView} from "../messages.js" */

const NEAR_THE_END = 24;
// Of a long thought, this much stays in view above its reply.
const OF_THE_THOUGHT = 88;

export class ConversationCard extends Card {
  /**
   * @param {Shape} shape
   * @param {Means} means
   */
  constructor(shape, means) {
    super(shape, means);
    const { id } = shape;
    const { shell } = means;
    this.resources = make("div", "resources");
    this.questions = new Questions(id, shell);
    this.permission = new Permission(shell);
    this.rights = make("p", "rights");
    this.editor = new Editor(id, shell, "Reply");
    this.strip = new CallStrip(means);
    const call = () => shell.run("call.start", { id });
    this.call = button(means.keys.describe("Call", "call.toggle"), call, icon("phone"));
    this.park = button("Park", () => shell.run("conversation.park", { id }), icon("archive"));
    const restore = () => shell.run("conversation.restore", { id });
    this.restore = button("Put it back where it was", restore, icon("archive-restore"), "Restore");
    this.title = Object.assign(make("h2", ""), { dir: "auto" });
    this.model = make("span", "about model");
    this.earlier = button("Show earlier turns", () => shell.send({ type: "earlier", id }), "Show earlier turns");
    this.toEnd = button("Go to the end", () => (this.log.scrollTop = this.log.scrollHeight), icon("arrow-down"));
    this.toEnd.classList.add("panel");
    this.toEnd.hidden = true;
    this.log = make("div", "log scrolls selectable", this.earlier);
    this.log.setAttribute("role", "log");
    const stop = () => (this.strip.element.hidden ? shell.run("turn.stop", { id }) : shell.run("call.stop"));
    this.stop = button("Stop", stop, icon("circle-stop"), "Stop");
    this.stop.hidden = true;
    const send = button("Send the reply", () => shell.run("entity.send", { id }), icon("arrow-up"));
    send.classList.add("send");
    this.element.append(
      make(
        "header",
        "",
        icon("message-circle"),
        make("div", "names", this.title, this.model),
        this.stop,
        this.call,
        this.park,
        this.restore,
        this.enlargeButton(),
      ),
      this.rights,
      this.log,
      make("div", "to-end", this.toEnd),
      this.permission.element,
      this.questions.element,
      this.resources,
      this.strip.element,
      make("footer", "", this.editor.element, send),
    );
    /** @type {Map<string, TurnRow>} */
    this.rows = new Map();
    /** How far from its end the log is kept as it changes: null while the user reads further up, 0 until they scroll. */
    this.fromEnd = /** @type {number | null} */ (0);
    this.placedAt = 0;
    this.log.addEventListener("scroll", () => {
      this.toEnd.hidden = this.below() < NEAR_THE_END;
      if (this.log.scrollTop === this.placedAt) return;
      this.placedAt = -1;
      this.fromEnd = this.toEnd.hidden ? 1 : null;
      this.scrolled(this.fromEnd || this.below());
    });
    this.earlier.addEventListener("click", () => (this.fromEnd = this.below()));
  }

  /**
   * @param {HTMLElement} parent
   * @param {() => void} place
   */
  moveTo(parent, place) {
    super.moveTo(parent, place);
    this.placedAt = this.log.scrollTop;
  }

  layOut() {
    this.park.hidden = this.shape.marks.parked;
    this.restore.hidden = !this.shape.marks.parked;
    write(this.title, this.shape.label);
    this.keepPlace();
  }

  /** @param {Body} body */
  fill(body) {
    super.fill(body);
    this.earlier.hidden = !body.earlier;
    this.showResources(body.resources || []);
    this.questions.show(body.questions || []);
    const folder = (body.works_in || "").replace(/.*\/(?=.)/, "");
    write(this.rights, folder && `Works in “${folder}”, with your rights: it can reach all that you can.`);
    this.rights.title = body.works_in || "";
    const had = this.rows;
    const newest = body.turns[body.turns.length - 1];
    if (!had.has(newest)) this.scrolled((this.fromEnd = had.size ? 0 : body.scroll));
    this.rows = new Map(body.turns.map((id) => [id, had.get(id) || new TurnRow(this.means)]));
    for (const [id, row] of had) if (!this.rows.has(id)) row.element.remove();
    /** @type {Element} */
    let above = this.earlier;
    for (const { element } of this.rows.values()) {
      if (above.nextElementSibling !== element) above.after(element);
      above = element;
    }
    this.showPermission();
    this.keepPlace();
  }

  /** What is to be allowed has to be read first. */
  get beingRead() {
    return this.permission.overflowing || super.beingRead;
  }

  showPermission() {
    this.permission.show([...this.rows.values()].map((row) => row.asking).find(Boolean));
  }

  /** @param {string[]} ids */
  showResources(ids) {
    this.resources.textContent = "";
    for (const id of ids) {
      const { label } = this.means.board.shapes.get(id) || { label: "" };
      const show = () => this.shell.run("camera.fit", { ids: [id] });
      this.resources.append(
        button(`“${label}” goes with every turn here`, show, icon("paperclip"), label || "Empty note"),
      );
    }
  }

  /** @param {TurnView} turn */
  showTurn(turn) {
    const row = this.rows.get(turn.id);
    if (!row) return;
    row.show(turn);
    this.showPermission();
    const rows = [...this.rows.values()];
    this.stop.hidden = !rows.some(({ unfinished }) => unfinished);
    write(
      this.model,
      rows.reduce((model, row) => row.model || model, ""),
    );
    this.keepPlace();
  }

  /**
   * @param {Live} live
   * @param {Board} board
   */
  showLive(live, board) {
    super.showLive(live, board);
    const target = (live.dictation === "listening" || live.drafting) && live.destination.conversation === this.shape.id;
    const call = live.call && live.call.conversation === this.shape.id ? live.call : null;
    if (Boolean(call) === this.strip.element.hidden) this.keepPlace();
    this.strip.show(call, live.level);
    this.call.hidden = Boolean(call) || this.shape.marks.parked;
    this.element.classList.toggle("target", target || Boolean(call));
  }

  below() {
    return this.log.scrollHeight - this.log.scrollTop - this.log.clientHeight;
  }

  keepPlace() {
    requestAnimationFrame(() => {
      const { log, fromEnd } = this;
      if (fromEnd !== null) {
        log.scrollTop = Math.min(log.scrollHeight - log.clientHeight - fromEnd, fromEnd ? Infinity : this.start());
        this.placedAt = log.scrollTop;
      }
      this.toEnd.hidden = this.below() < NEAR_THE_END;
    });
  }

  /** Where the newest reply is read from. One that is heard, or that is work in progress, is followed to its end. */
  start() {
    const row = [...this.rows.values()].pop();
    if (!row || !row.isRead) return Infinity;
    return Math.max(row.element.offsetTop - 16, row.reply.offsetTop - OF_THE_THOUGHT);
  }
}
