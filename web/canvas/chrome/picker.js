// A line to type in over a list to choose from. The palette, search and the file dialogs are all this.

import { icon, make, write } from "../dom.js";

/**
 * @typedef {object} Choice
 * @property {string} title
 * @property {() => unknown} act
 * @property {string} [detail]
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
    this.dialog = make("dialog", "panel picker", this.input, this.list, this.note);
    this.list.setAttribute("role", "listbox");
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
   */
  open(prompt, source, typed = "") {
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
      const lines = [choice.title, choice.detail || ""].map((text) => make("bdi", "", text));
      const row = make("li", "", ...(choice.icon ? [icon(choice.icon)] : []), make("div", "names", ...lines));
      row.append(make("span", "aside", choice.aside || ""));
      row.id = `choice-${i}`;
      row.setAttribute("role", "option");
      row.addEventListener("click", () => this.choose(choice));
      this.list.append(row);
    });
    this.mark(0);
  }

  /** @param {number} at */
  mark(at) {
    this.at = (at + this.choices.length) % (this.choices.length || 1);
    [...this.list.children].forEach((row, i) => row.setAttribute("aria-selected", String(i === this.at)));
    this.input.setAttribute("aria-activedescendant", `choice-${this.at}`);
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
