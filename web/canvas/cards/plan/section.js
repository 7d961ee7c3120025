import { button, icon, label, make, pixel, within } from "../../dom.js";
import { primary } from "../../hands/keys.js";
import { Editor } from "../editor.js";
import { showProse } from "../prose.js";
import { caretFor, highlight, selected } from "./passages.js";
import { Threads } from "./threads.js";

/** @import {SectionView} from "../../messages.js" */
/** @import {Shell} from "../../shell.js" */

const SLOP = 4;
const SAVES_AFTER = 15000;

/** What is typed is a draft, until the caret leaves or has rested for a while. */
class SectionEditor extends Editor {
  /**
   * @param {string} id
   * @param {SectionView} section
   * @param {Shell} shell
   */
  constructor(id, { key, name }, shell) {
    super(id, shell, "Write or speak");
    this.box.setAttribute("aria-label", name);
    this.key = key;
    this.saving = 0;
  }

  /**
   * @param {string} before
   * @param {string} after
   */
  send(before, after) {
    const given = { id: this.id, section: this.key, before, after };
    return this.shell.send({ type: "run", command: "plan.type", arguments: given });
  }

  /** @param {boolean} follow */
  reflect(follow) {
    super.reflect(follow);
    clearTimeout(this.saving);
    if (this.focused) this.saving = setTimeout(() => this.save(), SAVES_AFTER);
  }

  blurred() {
    super.blurred();
    if (!this.focused) this.save();
  }

  save() {
    clearTimeout(this.saving);
    this.shell.run("plan.save", { id: this.id });
  }
}

/** One section of a plan: its bar, its text and its threads. */
export class SectionRow {
  /**
   * @param {string} id
   * @param {SectionView} section
   * @param {Shell} shell
   */
  constructor(id, section, shell) {
    this.id = id;
    this.section = section;
    this.shell = shell;
    /** @type {SectionEditor | null} */
    this.editor = null;
    this.drawn = this.fresh = "";
    this.tick = button(`${section.name} meets its bar`, () => this.mark(), icon("check"));
    this.tick.className = "tick";
    this.tick.setAttribute("role", "checkbox");
    this.tick.hidden = !section.bar;
    const comment = button(`Comment on ${section.name} (Ctrl+M)`, () => this.comment(), icon("message-square-plus"));
    comment.className = "remark";
    const bar = make("span", "bar", section.bar + (section.bar && !section.required ? " · optional" : ""));
    this.prose = make("div", "prose selectable");
    this.threads = new Threads(id, section.key, shell, () => this.element.focus());
    this.offer = button("Comment on the selection", () => this.comment(), icon("message-square-plus"), "Comment");
    this.offer.className = "panel offer";
    this.offer.hidden = true;
    const head = make("div", "head selectable", this.tick, make("h3", "", section.name), bar, comment);
    this.element = make("section", "", head, this.prose, this.threads.element, this.offer);
    this.element.tabIndex = 0;
    this.element.dataset.key = section.key;
    this.element.setAttribute("aria-label", `${section.name}. Enter edits it, and Space marks its bar.`);
    for (const part of [head, this.prose]) part.addEventListener("mousedown", (event) => this.point(event));
    this.element.addEventListener("keydown", (event) => this.press(event));
    this.element.addEventListener(
      "focusout",
      () => document.activeElement === this.element || (this.offer.hidden = true),
    );
  }

  /** @returns {Editor[]} */
  get editors() {
    return [...(this.editor ? [this.editor] : []), ...this.threads.editors];
  }

  get busy() {
    return this.editors.some((editor) => editor.focused);
  }

  /**
   * @param {SectionView} section
   * @returns {boolean} The agent has written something in it.
   */
  show(section) {
    const { editor, element } = this;
    const rewritten = section.text !== this.section.text;
    this.section = section;
    element.hidden = !section.bar && !section.text && !this.busy && !section.threads.length && !section.unsent;
    element.classList.toggle("empty", !section.text.trim());
    this.tick.setAttribute("aria-checked", String(section.met));
    label(this.tick, `${section.name}: the bar is ${section.met ? "met" : "not met yet"}`);
    if (editor) {
      editor.tail = section.tail;
      editor.receive(section.text);
      editor.reportCaret();
    }
    const drawn = section.html + JSON.stringify(section.highlights);
    if (drawn !== this.drawn) {
      this.drawn = drawn;
      this.offer.hidden = true;
      showProse(this.prose, section.html);
      for (const one of section.highlights) highlight(this.prose, one);
    }
    this.threads.show(section);
    const [had, fresh] = [this.fresh, [...this.prose.querySelectorAll(".fresh")].map((m) => m.textContent).join()];
    this.fresh = fresh;
    return rewritten && Boolean(fresh) && fresh !== had;
  }

  mark() {
    this.shell.run("plan.mark", { id: this.id, section: this.section.key, met: !this.section.met });
  }

  /** @param {number} caret */
  edit(caret = this.section.text.length) {
    if (!this.editor) {
      const editor = (this.editor = new SectionEditor(this.id, this.section, this.shell));
      editor.box.addEventListener("blur", () => editor.focused || this.element.classList.remove("editing"));
      this.prose.after(editor.element);
      this.show(this.section);
    }
    this.offer.hidden = true;
    this.element.classList.add("editing");
    this.editor.box.setSelectionRange(caret, caret);
    this.editor.focus();
  }

  /** On what is selected, in the editor or in the prose. With nothing, on the whole section. */
  comment() {
    const { editor } = this;
    const inProse = selected(this.prose);
    this.offer.hidden = true;
    if (editor && editor.focused) {
      const { value, selectionStart, selectionEnd } = editor.box;
      const quote = value.slice(selectionStart, selectionEnd);
      this.threads.begin({ quote, near: [...value.slice(0, selectionStart)].length });
    } else {
      this.threads.begin(inProse ? { shown: inProse.span } : {});
    }
  }

  /** @param {MouseEvent} event A click edits, and a drag selects. Things may move once the focus has left an editor. */
  point(event) {
    if (event.button || within(event, "button, a")) return;
    const from = pixel(event);
    const [task, thread] = [within(event, ".task"), within(event, "mark.noted")];
    const caret = within(event, ".prose") ? caretFor(this.prose, from, this.section.text) : undefined;
    const release = (/** @type {MouseEvent} */ up) => {
      if (Math.hypot(up.clientX - from.x, up.clientY - from.y) > SLOP) this.offerComment();
      else if (task) this.tickTask(Number(task.dataset.line));
      else if (thread) this.threads.focus(thread.dataset.thread || "");
      else this.edit(caret);
    };
    addEventListener("mouseup", release, { once: true });
  }

  offerComment() {
    const chosen = selected(this.prose);
    this.offer.hidden = !chosen;
    if (!chosen) return;
    const frame = this.element.getBoundingClientRect();
    const scale = frame.width / this.element.offsetWidth;
    const x = Math.min((chosen.box.right - frame.left) / scale, this.element.offsetWidth - 120);
    this.offer.style.cssText = `left:${x}px;top:${(chosen.box.bottom - frame.top) / scale + 4}px`;
  }

  /** @param {number} row */
  tickTask(row) {
    const { key, text } = this.section;
    this.shell.run("plan.type", { id: this.id, section: key, before: text, after: ticked(text, row) });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key, target } = event;
    const editing = this.editor && target === this.editor.box;
    if (event.isComposing || (!editing && target !== this.element)) return;
    if (primary(event) && !event.shiftKey && key === "m") this.comment();
    else if (editing && (key === "Escape" || (primary(event) && key === "Enter"))) this.element.focus();
    else if (this.editor && editing && primary(event) && key === "s") this.editor.save();
    else if (!editing && (key === "Enter" || key === "F2")) this.edit();
    else if (!editing && key === " ") this.mark();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}

/**
 * @param {string} text
 * @param {number} row The line of a task.
 */
function ticked(text, row) {
  const flip = (/** @type {string} */ mark) => (mark === "[ ]" ? "[x]" : "[ ]");
  return text
    .split("\n")
    .map((line, i) => (i === row ? line.replace(/\[[ xX]\]/, flip) : line))
    .join("\n");
}
