// A text box that the hand and the voice share. The shell has the text; this shows it and reports edits.

import { make, write } from "../dom.js";

/** @import {Link} from "../link.js" */

export class Editor {
  /**
   * @param {string} id
   * @param {Link} link
   * @param {string} prompt
   */
  constructor(id, link, prompt) {
    this.id = id;
    this.link = link;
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
    this.element = make("div", "editor", make("div", "lines", mirror, this.box));
    this.known = this.partial = "";
    /** @type {string | null} The shell's text, while edits of ours are still on their way to it. */
    this.held = null;
    this.lastEdit = 0;
    this.composing = false;
    this.caret = -1;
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
    if (this.held === null || this.composing || this.link.seen < this.lastEdit) return;
    const { box, held } = this;
    this.held = null;
    if (held === box.value) return;
    const [start, end] = [box.selectionStart, box.selectionEnd].map((at) => at + held.length - box.value.length);
    box.value = this.known = held;
    if (this.focused) box.setSelectionRange(Math.max(0, start), Math.max(0, end));
    this.reflect(true);
  }

  /** @param {string} partial */
  showPartial(partial) {
    const anyFocused = document.activeElement instanceof HTMLTextAreaElement;
    const shown = (anyFocused ? this.focused : this.id === "scratchpad") ? partial : "";
    if (shown === this.partial) return;
    this.partial = shown;
    this.reflect(true);
  }

  typed() {
    this.lastEdit = this.link.send({ type: "typed", id: this.id, before: this.known, after: this.box.value });
    this.known = this.box.value;
    this.reportCaret();
    this.reflect(false);
  }

  reportCaret() {
    const after = this.box.value.slice(this.box.selectionEnd);
    const fromEnd = after.replace(/[\ud800-\udbff]/g, "").length;
    if (!this.focused || fromEnd === this.caret) return;
    this.caret = fromEnd;
    this.link.send({ type: "pointed", caret: { id: this.id, from_end: fromEnd } });
  }

  blurred() {
    if (this.focused) return;
    this.caret = -1;
    this.link.send({ type: "pointed", caret: { id: "scratchpad", from_end: 0 } });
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
