import { button, icon, make, within, write } from "../dom.js";
import { Card } from "./card.js";
import { Editor } from "./editor.js";
import { ScrollingProse } from "./prose.js";

/** @import {Shape} from "../board.js" */
/** @import {Body} from "../messages.js" */
/** @import {Means} from "./card.js" */

const TALLEST = 560;
const CHARTS = { bar: "chart-column", line: "chart-line", pie: "chart-pie" };

/** A note, code, a table, a checklist or a chart: something to read, and its source to edit. */
export class TextCard extends Card {
  /**
   * @param {Shape} shape
   * @param {Means} means
   */
  constructor(shape, means) {
    super(shape, means);
    this.prose = new ScrollingProse(this);
    this.element.append(this.prose.element);
    this.element.classList.add("written");
    this.title = Object.assign(make("h2", "names"), { dir: "auto" });
    this.text = "";
    this.prose.element.addEventListener("click", (event) => this.tick(within(event, ".task")));
    this.prose.element.addEventListener("keydown", (event) => {
      if (!within(event, ".task") || ![" ", "Enter"].includes(event.key)) return;
      event.preventDefault();
      this.tick(within(event, ".task"));
    });
  }

  /** @param {Body} body */
  fill(body) {
    super.fill(body);
    this.text = body.text;
    this.element.classList.toggle("blank", !body.text);
    const tasks = () => /** @type {HTMLElement[]} */ ([...this.prose.element.querySelectorAll(".task")]);
    const focused = tasks().findIndex((task) => task === document.activeElement);
    this.prose.show(body.html);
    tasks().forEach((task, i) => {
      task.tabIndex = 0;
      if (i === focused) task.focus();
    });
    if (this.busy && this.editor) this.grow(this.editor.element);
    if (body.title || this.shape.kind === "chart" || this.title.parentNode) this.showTitle(body.title || "");
  }

  /** @param {HTMLElement} editor */
  grow({ scrollHeight, clientHeight }) {
    const { id, kind, marks } = this.shape;
    const height = Math.min(TALLEST, this.element.offsetHeight + scrollHeight - clientHeight);
    if (height > this.shape.height + 1 && kind !== "chart" && !marks.pinned && !this.enlarged)
      this.shell.send({ type: "grown", id, height });
  }

  /** @param {string} title */
  showTitle(title) {
    write(this.title, title);
    if (this.title.parentNode) return;
    const { id, kind } = this.shape;
    const forms = Object.entries(kind === "chart" ? CHARTS : {}).map(([form, face]) =>
      button(`Draw it as a ${form} chart`, () => this.shell.run("entity.form", { id, form }), icon(face)),
    );
    this.element.prepend(make("div", "caption", this.title, ...forms));
  }

  edit() {
    if (!this.editor) {
      const editor = (this.editor = new Editor(this.shape.id, this.shell, "Write or speak a note"));
      editor.box.addEventListener("blur", () => editor.focused || this.element.classList.remove("editing"));
      this.element.append(editor.element);
      editor.receive(this.text);
    }
    this.element.classList.add("editing");
    super.edit();
  }

  /** @param {HTMLElement | null} box */
  tick(box) {
    if (!box) return;
    const lines = this.text.split("\n");
    const row = Number(box.dataset.line);
    lines[row] = lines[row].replace(/\[[ xX]\]/, (mark) => (mark === "[ ]" ? "[x]" : "[ ]"));
    this.shell.send({ type: "typed", id: this.shape.id, before: this.text, after: lines.join("\n") });
  }
}
