// A line to type in over a list to choose from. The palette, search and the file dialogs are all this.

import { icon, make, write } from "../dom.js";

/** @import {Point} from "../boxes.js" */
/**
 * @typedef {object} Choice
 * @property {string} title
 * @property {() => unknown} act
 * @property {string} [detail]
 * @property {string} [marked] The words of the detail that were looked for.
 * @property {string} [aside]
 * @property {string} [icon]
 * @property {string} [completes] Choosing it puts this in the line, and the picker stays.
 */
/** @typedef {{choices: Choice[], note: string}} Offer */
/** @typedef {(typed: string) => Offer | Promise<Offer>} Source */

export class Picker {
  constructor() {
    this.input = Object.assign(make("input", ""), { dir: "auto", spellcheck: false });
    this.list = Object.assign(make("ul", ""), { id: "choices" });
    this.note = make("p", "note");
    this.heading = make("p", "heading");
    /** @type {Point | null} */
    this.corner = null;
    this.dialog = make("dialog", "panel picker", this.heading, this.input, this.list, this.note);
    this.list.setAttribute("role", "listbox");
    this.list.setAttribute("aria-label", "Choices");
    this.input.setAttribute("aria-expanded", "true");
    this.dialog.addEventListener("contextmenu", (event) => event.target === this.input || event.preventDefault());
    this.note.setAttribute("role", "status");
    this.input.setAttribute("role", "combobox");
    this.input.setAttribute("aria-controls", "choices");
    document.body.append(this.dialog);
    /** @type {Source} */
    this.source = () => ({ choices: [], note: "" });
    /** @type {Choice[]} */
    this.choices = [];
    this.at = 0;
    /** @type {Promise<void> | null} */
    this.asking = null;
    /** @type {HTMLElement | null} */
    this.cameFrom = null;
    this.input.addEventListener("input", () => this.refresh());
    this.dialog.addEventListener("keydown", (event) => this.press(event));
    this.dialog.addEventListener("mousedown", (event) => {
      if (event.target === this.dialog) this.close();
      if (event.target !== this.input) event.preventDefault();
    });
  }

  /**
   * @param {string} prompt
   * @param {Source} source
   * @param {string} typed
   * @param {Point | null} at It opens there, as a menu.
   */
  open(prompt, source, typed = "", at = null) {
    this.corner = at;
    this.dialog.classList.toggle("menu", Boolean(at));
    this.dialog.style.cssText = "";
    // The line cannot show its prompt while it has text.
    write(this.heading, typed && prompt);
    this.dialog.setAttribute("aria-label", prompt);
    if (!this.dialog.open) {
      this.cameFrom = /** @type {HTMLElement | null} */ (document.activeElement);
      this.dialog.showModal();
    }
    this.source = source;
    this.input.setAttribute("aria-label", (this.input.placeholder = prompt));
    this.input.value = typed;
    this.input.focus();
    this.show({ choices: [], note: "" });
    this.refresh();
  }

  close() {
    this.dialog.close();
    // Until the next frame it could keep the focus, and swallow a key.
    this.input.blur();
    if (this.cameFrom) this.cameFrom.focus();
  }

  /** One question at a time, so that fast typing builds no backlog. */
  refresh() {
    const ask = async () => {
      for (let typed, source; typed !== this.input.value || source !== this.source;) {
        [typed, source] = [this.input.value, this.source];
        const offer = await source(typed);
        if (source === this.source) this.show(offer);
      }
      this.asking = null;
    };
    this.asking = this.asking || ask();
  }

  /** @param {Offer} offer */
  show({ choices, note }) {
    this.choices = choices;
    write(this.note, note);
    this.list.textContent = "";
    choices.forEach((choice, i) => {
      const { title, detail = "", marked = "" } = choice;
      const [before, ...after] = marked ? detail.split(marked) : [detail];
      const found = after.length ? [make("mark", "", marked), after.join(marked)] : [];
      const lines = [make("bdi", "", title), make("bdi", "", before, ...found)];
      const row = make("li", "", ...(choice.icon ? [icon(choice.icon)] : []), make("div", "names", ...lines));
      row.append(make("span", "aside", choice.aside || ""));
      row.id = `choice-${i}`;
      row.setAttribute("role", "option");
      row.addEventListener("click", () => this.choose(choice));
      this.list.append(row);
    });
    this.mark(0);
    if (this.corner && choices.length) this.standAt(this.corner);
  }

  /** @param {Point} corner Once, so that it does not jump about as its list gets shorter. */
  standAt({ x, y }) {
    const { offsetWidth, offsetHeight, style } = this.dialog;
    const top = Math.max(8, Math.min(y, innerHeight - offsetHeight - 8));
    style.cssText = `left:${Math.min(x, innerWidth - offsetWidth - 8)}px;top:${top}px;--room:${innerHeight - top}px`;
    this.corner = null;
  }

  /** @param {number} at */
  mark(at) {
    this.at = (at + this.choices.length) % (this.choices.length || 1);
    [...this.list.children].forEach((row, i) => row.setAttribute("aria-selected", String(i === this.at)));
    this.input.setAttribute("aria-activedescendant", this.choices.length ? `choice-${this.at}` : "");
    if (this.choices.length) this.list.children[this.at].scrollIntoView({ block: "nearest" });
  }

  /** @param {Choice | undefined} choice */
  choose(choice) {
    if (choice && choice.completes) {
      this.input.value = choice.completes;
      this.refresh();
    } else if (choice) {
      this.close();
      choice.act();
    }
  }

  /** @param {KeyboardEvent} event */
  async press(event) {
    const { key } = event;
    if (event.isComposing || event.keyCode === 229 || !/^(Arrow(Up|Down)|Enter|Escape|Tab)$/.test(key)) return;
    event.preventDefault();
    if (key === "Escape") return this.close();
    if (this.asking) await this.asking;
    const choice = this.choices[this.at];
    if (key === "Enter" || (key === "Tab" && choice && choice.completes)) this.choose(choice);
    else this.mark(this.at + (key === "ArrowUp" || event.shiftKey ? -1 : 1));
  }
}
