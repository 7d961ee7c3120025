// A text box that the hand and the voice share. The shell has the text; this shows it and reports edits.

import { make, write } from "../dom.js";

/** @import {Shell} from "../shell.js" */

const LANDMARK = 24;

export class Editor {
  /**
   * @param {string} id
   * @param {Shell} shell
   * @param {string} prompt
   */
  constructor(id, shell, prompt) {
    this.id = id;
    this.shell = shell;
    this.box = Object.assign(make("textarea", ""), {
      placeholder: prompt,
      spellcheck: false,
      dir: "auto",
      rows: 1,
    });
    this.box.setAttribute("aria-label", prompt);
    // The mirror lies beneath the box. It gives the box its height, and shows the partial, which a box cannot.
    this.parts = [make("span", ""), make("span", "partial"), make("span", "")];
    const mirror = Object.assign(make("div", "mirror", ...this.parts), { dir: "auto" });
    mirror.setAttribute("aria-hidden", "true");
    this.element = make("div", "editor blank", make("div", "lines", mirror, this.box));
    this.known = this.partial = "";
    /** @type {string | null} The shell's text, while edits of ours are still on their way to it. */
    this.held = null;
    this.lastEdit = 0;
    /** How much of the entity's text comes after the part that this edits. */
    this.tail = 0;
    /** The unsent comment of a plan that this edits, in place of the entity's text. */
    this.comment = "";
    this.composing = this.listening = false;
    this.caret = "";
    this.box.addEventListener("input", () => this.typed());
    this.box.addEventListener("compositionstart", () => (this.composing = true));
    this.box.addEventListener("compositionend", () => {
      this.composing = false;
      this.catchUp();
    });
    for (const type of ["focus", "keyup", "mouseup"]) this.box.addEventListener(type, () => this.reportCaret());
    this.box.addEventListener("blur", () => this.blurred());
    this.box.addEventListener("scroll", () => (this.box.scrollTop = 0));
  }

  /** Also while the window is in the background, where speech still goes to it. */
  get focused() {
    return document.activeElement === this.box;
  }

  focus() {
    this.box.focus();
    this.reportCaret();
  }

  /** @param {string} text */
  receive(text) {
    this.held = text;
    this.catchUp();
  }

  catchUp() {
    if (this.held === null || this.composing || this.shell.seen < this.lastEdit) return;
    const { box, held } = this;
    this.held = null;
    if (held === box.value) return;
    const [chosen, caret] = [
      box.value.slice(box.selectionStart, box.selectionEnd),
      carried(box.selectionEnd, box.value, held),
    ];
    if (this.listening) this.takeFocus();
    box.value = this.known = held;
    if (this.focused)
      box.setSelectionRange(
        held.slice(0, caret).endsWith(chosen) && !this.partial ? caret - chosen.length : caret,
        caret,
      );
    this.reportCaret();
    this.reflect(true);
  }

  /** @param {string} partial */
  showPartial(partial) {
    const anyFocused = /** @type {Element} */ (document.activeElement).matches(".editor textarea");
    const shown = (anyFocused ? this.focused : this.id === "scratchpad") ? partial : "";
    if (shown === this.partial) return;
    this.partial = shown;
    this.takeFocus();
    this.reflect(true);
  }

  /** Keys then correct the words, and cannot delete the selected card. Not from a dialog, nor in mid-drag. */
  takeFocus() {
    const idle = /** @type {Element} */ (document.activeElement).matches("body, #stage:not(.held), .card");
    if (this.id === "scratchpad" && idle) this.focus();
  }

  typed() {
    this.lastEdit = this.send(this.known, this.box.value);
    this.known = this.box.value;
    this.reportCaret();
    this.reflect(false);
  }

  /**
   * @param {string} before
   * @param {string} after
   */
  send(before, after) {
    return this.shell.send({ type: "typed", id: this.id, before, after });
  }

  reportCaret() {
    const { value, selectionStart, selectionEnd } = this.box;
    const [selected, rest] = [value.slice(selectionStart, selectionEnd), value.slice(selectionEnd)].map(
      (part) => part.replace(/[\ud800-\udbff]/g, "").length,
    );
    const fromEnd = rest + this.tail;
    if (!this.focused || `${selected} ${fromEnd}` === this.caret) return;
    this.caret = `${selected} ${fromEnd}`;
    this.shell.send({ type: "pointed", caret: { id: this.id, from_end: fromEnd, selected, comment: this.comment } });
  }

  blurred() {
    if (this.focused) return;
    this.caret = "";
    this.shell.send({ type: "pointed", caret: { id: "scratchpad", from_end: 0, selected: 0, comment: "" } });
  }

  /** @param {boolean} follow Scrolls to where the words are arriving. */
  reflect(follow) {
    const { value } = this.box;
    const caret = this.partial && this.focused ? this.box.selectionEnd : value.length;
    const [before, after] = [value.slice(0, caret), value.slice(caret)];
    write(this.parts[0], before);
    write(this.parts[1], this.partial && `${/\S$/.test(before) ? " " : ""}${this.partial}${after && " "}`);
    write(this.parts[2], `${after}\n`);
    this.element.classList.toggle("hearing", Boolean(this.partial));
    this.element.classList.toggle("blank", !value && !this.partial);
    const arriving = this.focused ? this.box.selectionEnd === value.length : this.id === "scratchpad";
    if (follow && arriving) this.element.scrollTop = this.element.scrollHeight;
  }
}

/**
 * Where the caret is once the text has changed under it. It moves on past words that are spoken at it, and stays before
 * new lines of text, which are somebody else's.
 * @param {number} caret
 * @param {string} before
 * @param {string} after
 */
function carried(caret, before, after) {
  const [left, right] = [before.slice(0, caret), before.slice(caret)];
  const fromEnd = Math.max(0, after.length - right.length);
  if (after.startsWith(left) && (!after.endsWith(right) || (left && after[caret] === "\n" && fromEnd > caret + 1)))
    return caret;
  const landmark = left.slice(-LANDMARK);
  return after.endsWith(right) || !after.includes(landmark) ? fromEnd : after.indexOf(landmark) + landmark.length;
}
