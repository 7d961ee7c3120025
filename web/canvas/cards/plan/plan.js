import { button, icon, label, make, within, write } from "../../dom.js";
import { Card } from "../card.js";
import { History } from "./history.js";
import { SectionRow } from "./section.js";

/** @import {Shape} from "../../board.js" */
/** @import {Body, Live, PlanView} from "../../messages.js" */
/** @import {Means} from "../card.js" */

/** A conversation's plan: its sections with their bars, or its history. */
export class PlanCard extends Card {
  /**
   * @param {Shape} shape
   * @param {Means} means
   */
  constructor(shape, means) {
    super(shape, means);
    const { id } = shape;
    const { shell, run } = means;
    this.title = Object.assign(make("h2", ""), { dir: "auto" });
    this.about = make("span", "about");
    this.progress = make("div", "bars");
    this.progress.setAttribute("role", "progressbar");
    this.progress.setAttribute("aria-label", "Required bars met");
    this.list = make("div", "sections scrolls");
    this.history = new History(id, shell, () => this.showHistory(false));
    this.past = button("History", () => this.showHistory(!this.list.hidden), icon("history"));
    this.trouble = make("p", "problem");
    this.trouble.setAttribute("role", "alert");
    this.folder = new Chip("folder", "Attach a folder", () => run("plan.attaching", id));
    this.file = new Chip("file-symlink", "Bind to a file", () => run("plan.binding", id));
    this.folder.onDrop("Detach the folder", () => shell.run("plan.attach", { id, folder: null }));
    this.file.onDrop("Unbind the file, and leave it as it is", () => shell.run("plan.bind", { id, path: null }));
    this.coder = new Chip("bot", "Coding agent", () => run("plan.picking", id));
    this.coder.onDrop("Use no coding agent", () => shell.send({ type: "picked", id, command: "" }));
    this.build = button("Hand the plan to the coding agent", () => shell.run("plan.build", { id }), "Build");
    this.build.className = "build";
    this.handOver = make("div", "hand-over", this.coder.element, this.build);
    this.toolless = make("p", "rights", "This model cannot call tools, so it can talk about the plan but not edit it.");
    this.toolless.hidden = true;
    this.element.append(
      make(
        "header",
        "",
        icon("clipboard-list"),
        make("div", "names", this.title, this.about),
        this.past,
        button("Show the board", () => shell.run("plan.board", { id }), icon("shapes")),
        button("Export as Markdown", () => run("entity.export", id), icon("download")),
        this.enlargeButton(),
      ),
      this.progress,
      this.list,
      this.history.element,
      this.toolless,
      this.trouble,
      make("footer", "", this.folder.element, this.file.element, this.handOver),
    );
    /** @type {SectionRow[]} */
    this.rows = [];
    this.showHistory(false);
    this.list.addEventListener("scroll", () => this.list.hidden || this.scrolled(this.list.scrollTop));
    this.list.addEventListener("wheel", (event) => this.turn(event));
    this.element.addEventListener("keydown", (event) => this.pressKey(event));
  }

  get busy() {
    return this.rows.some((row) => row.busy);
  }

  layOut() {
    write(this.title, this.shape.label);
  }

  /** @param {Body} body */
  fill(body) {
    const first = !this.filled;
    super.fill(body);
    const plan = /** @type {PlanView} */ (body.plan);
    if (first) {
      this.rows = plan.sections.map((section) => new SectionRow(this.shape.id, section, this.shell));
      this.list.append(...this.rows.map((row) => row.element));
    }
    const edited = this.rows.filter((row, i) => row.show(plan.sections[i]));
    if (first && body.scroll) requestAnimationFrame(() => (this.list.scrollTop = body.scroll));
    if (!first && edited.length && !this.busy && !this.list.matches(":hover, :focus-within")) this.reveal(edited[0]);
    this.showProgress(plan);
    this.history.show(plan.revision);
    this.folder.show(plan.folder, "The agent can read");
    this.file.show(plan.file, "Kept in step with");
    this.coder.show(plan.coder, "Tasks go to");
    this.handOver.hidden = !plan.folder;
    this.build.hidden = !plan.coder;
    write(this.trouble, plan.trouble);
  }

  /** @param {PlanView} plan */
  showProgress({ sections, assigned }) {
    const required = sections.filter((section) => section.required);
    const met = required.filter((section) => section.met).length;
    const state = met === required.length ? "Done: every bar is met" : `${met} of ${required.length} bars met`;
    write(this.about, `${state}${assigned ? "" : " · link it to a conversation to work on it"}`);
    this.element.classList.toggle("complete", met === required.length);
    if (!this.progress.firstChild) this.progress.append(...required.map(() => make("i", "")));
    [...this.progress.children].forEach((part, i) => part.classList.toggle("met", i < met));
    this.progress.setAttribute("aria-valuemax", String(required.length));
    this.progress.setAttribute("aria-valuenow", String(met));
  }

  /** @param {boolean} shown */
  showHistory(shown) {
    const inside = this.history.element.contains(document.activeElement);
    this.list.hidden = shown;
    this.history.open(shown);
    this.past.setAttribute("aria-pressed", String(shown));
    if (!shown) this.list.scrollTop = this.scroll;
    if (!shown && inside) this.past.focus();
  }

  /** @param {SectionRow} row Scrolls no further than it takes to show what the agent has just written. */
  reveal({ element }) {
    const { list } = this;
    const { offsetTop } = /** @type {HTMLElement} */ (element.querySelector("mark.fresh") || element);
    const top = offsetTop + (element.querySelector("mark.fresh") ? element.offsetTop : 0);
    if (top < list.scrollTop || top > list.scrollTop + list.clientHeight - 48)
      list.scrollTo({ top: top - list.clientHeight / 3, behavior: "smooth" });
  }

  /** @param {Live} live */
  showLive(live) {
    this.toolless.hidden = live.calls_tools;
    for (const row of this.rows) for (const editor of row.editors) editor.showPartial(live.partial);
  }

  catchUp() {
    for (const row of this.rows) for (const editor of row.editors) editor.catchUp();
  }

  /** Puts the focus on the first section that still needs work. */
  edit() {
    const row = this.rows.find(({ section }) => section.required && !section.met) || this.rows[1];
    this.showHistory(false);
    if (row) row.element.focus();
  }

  /** @param {WheelEvent} event An editor is as tall as its text, so over one it is the list that scrolls. */
  turn(event) {
    if (!within(event, ".editor") || event.ctrlKey || event.metaKey) return;
    if (this.list.scrollHeight > this.list.clientHeight) event.stopPropagation();
  }

  /** @param {KeyboardEvent} event */
  pressKey(event) {
    const rows = this.rows.filter(({ element }) => !element.hidden);
    const at = rows.findIndex(({ element }) => element === event.target);
    const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.shiftKey);
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: rows.length - 1 }[event.key];
    const inside = event.target !== this.element && !within(event, "textarea");
    if (plain && at >= 0 && to !== undefined) (rows[to] || rows[at]).element.focus();
    else if (inside && event.key === "Escape") this.list.hidden ? this.showHistory(false) : this.element.focus();
    // These would move or delete the whole card.
    else if (!inside || !/^(Arrow|Backspace|Delete)/.test(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
  }
}

/** A path or an agent that the plan has, or the offer to give it one. */
class Chip {
  /**
   * @param {string} face
   * @param {string} offer
   * @param {() => unknown} choose
   */
  constructor(face, offer, choose) {
    this.offer = offer;
    this.name = make("span", "");
    this.button = button(offer, choose, icon(face), this.name);
    this.element = make("div", "chip", this.button);
  }

  /**
   * @param {string} name
   * @param {() => unknown} drop
   */
  onDrop(name, drop) {
    this.element.append(button(name, drop, icon("x")));
  }

  /**
   * @param {string} path
   * @param {string} meaning
   */
  show(path, meaning) {
    write(this.name, path ? path.replace(/.*\/(?=.)/, "") : this.offer);
    label(this.button, path ? `${meaning} ${path}` : this.offer);
    this.element.classList.toggle("set", Boolean(path));
  }
}
