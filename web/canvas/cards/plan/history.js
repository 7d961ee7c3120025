import { button, icon, make } from "../../dom.js";
import { byline } from "./byline.js";

/** @import {RevisionView, SectionDifference} from "../../messages.js" */
/** @import {Shell} from "../../shell.js" */

const AT_A_TIME = 100;
const TAGS = /** @type {const} */ ({ same: "span", removed: "del", added: "ins" });

/** A plan's revisions, the newest first. Each opens to show what it changed. */
export class History {
  /**
   * @param {string} id
   * @param {Shell} shell
   * @param {() => void} close
   */
  constructor(id, shell, close) {
    this.id = id;
    this.shell = shell;
    this.close = close;
    this.latest = 0;
    this.count = AT_A_TIME;
    /** @type {Map<string, HTMLElement>} */
    this.rows = new Map();
    this.list = make("ol", "");
    const more = () => ((this.count += AT_A_TIME), this.load());
    this.earlier = button("Show earlier revisions", more, "Show earlier revisions");
    this.element = make("div", "history scrolls", this.list, this.earlier);
    this.element.addEventListener("keydown", (event) => {
      const heads = [...this.element.querySelectorAll("button")].filter((one) => one.offsetParent);
      const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      const next = by && heads[heads.findIndex((head) => head === event.target) + by];
      if (next) next.focus();
    });
  }

  /** @param {boolean} shown */
  async open(shown) {
    this.element.hidden = !shown;
    if (!shown) return;
    await this.load();
    const first = this.list.querySelector("button");
    if (first) first.focus();
    if (first && first.getAttribute("aria-expanded") === "false") first.click();
  }

  /** @param {number} latest */
  show(latest) {
    const stale = latest !== this.latest;
    this.latest = latest;
    if (stale && !this.element.hidden) this.load();
  }

  async load() {
    /** @type {RevisionView[]} */
    const revisions = (await this.shell.run("plan.history", { id: this.id, count: this.count })).value || [];
    const had = this.rows;
    this.rows = new Map();
    for (const one of revisions) {
      const key = `${one.revision} ${one.time}`;
      this.rows.set(key, had.get(key) || this.row(one));
    }
    for (const [key, row] of had) if (!this.rows.has(key)) row.remove();
    [...this.rows.values()].forEach((row, i) => {
      if (this.list.children[i] !== row) this.list.insertBefore(row, this.list.children[i] || null);
    });
    this.earlier.hidden = revisions.length >= this.latest;
  }

  /** @param {RevisionView} one */
  row(one) {
    const { id, shell } = this;
    const { revision, sections, note } = one;
    const detail = Object.assign(make("div", "difference selectable"), { hidden: true });
    const revert = () => shell.run("plan.revert", { id, revision }).then(this.close);
    const toggle = async () => {
      detail.hidden = !detail.hidden;
      head.setAttribute("aria-expanded", String(!detail.hidden));
      if (detail.firstChild) return;
      detail.append(
        button(`Put the plan back as revision ${revision} left it`, revert, icon("undo-2"), "Revert to this"),
      );
      /** @type {SectionDifference[]} */
      const changes = (await shell.run("plan.difference", { id, revision })).value || [];
      for (const { section, pieces } of changes.reverse()) {
        const words = make("p", "", ...pieces.map(({ kind, text }) => make(TAGS[kind], "", text)));
        detail.prepend(make("h4", "", section), Object.assign(words, { dir: "auto" }));
      }
    };
    const [who, when] = byline(one);
    const what = [note, sections.join(", ")].filter(Boolean).join(" · ");
    const name = `Revision ${revision}, by ${who.textContent}: ${what}`;
    const head = button(name, toggle, make("span", "number", String(revision)), who, make("span", "what", what), when);
    head.setAttribute("aria-expanded", "false");
    return make("li", "", head, detail);
  }
}
