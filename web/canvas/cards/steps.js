import { icon, make } from "../dom.js";

/** @import {Step} from "../messages.js" */

const FACES = {
  begun: ["circle-dashed", ""],
  asking: ["shield-question-mark", "Asking"],
  allowed: ["shield-check", "Allowed"],
  denied: ["ban", "Denied"],
  done: ["check", ""],
  failed: ["circle-alert", "Failed"],
};
const LINES = /** @type {Record<string, string>} */ ({ "+": "added", "-": "removed", "@": "place", F: "name" });

/** A coding agent's tool calls in one turn. Each opens to show its command, its difference and its output. */
export class Steps {
  constructor() {
    this.element = make("div", "steps selectable");
    /** @type {Map<string, {row: HTMLDetailsElement, shown: string}>} */
    this.rows = new Map();
  }

  /** @param {Step[]} steps */
  show(steps) {
    const had = this.rows;
    this.rows = new Map();
    for (const step of steps) {
      const { row, shown } = had.get(step.id) || { row: this.element.appendChild(make("details", "")), shown: "" };
      this.rows.set(step.id, { row, shown: JSON.stringify(step) });
      if (JSON.stringify(step) === shown) continue;
      const [face, word] = FACES[step.state || "begun"];
      row.className = step.state || "";
      row.textContent = "";
      row.append(
        make("summary", "", icon(face), make("span", "what", step.title || "A tool"), make("span", "about", word)),
      );
      row.append(...particulars(step), ...(step.output ? [make("pre", "output", step.output)] : []));
    }
    for (const [id, { row }] of had) if (!this.rows.has(id)) row.remove();
  }
}

/** @param {Step} step */
export function particulars({ command, difference }) {
  const lines = (difference || "").split("\n").map((line) => make("div", LINES[line[0]] || "", line || " "));
  return [
    ...(command ? [make("pre", "command", command)] : []),
    ...(difference ? [make("pre", "patch", ...lines)] : []),
  ];
}
