import { button, icon, make, writeClipboard } from "../dom.js";

/** @import {Card} from "./card.js" */

const THANKS_FOR = 1200;
/** What may scroll sideways. Tab reaches it, and the arrows then scroll it. */
export const WIDE = ".prose pre, .prose table, .maths.apart";

/**
 * @param {HTMLElement} element
 * @param {string} html Rendered and sanitised by the shell.
 */
export function showProse(element, html) {
  element.innerHTML = html;
  for (const block of element.children) block.setAttribute("dir", "auto");
  for (const task of element.querySelectorAll(".task")) {
    task.setAttribute("role", "checkbox");
    task.setAttribute("aria-checked", String(task.classList.contains("ticked")));
    const item = task.closest("li") || task;
    task.setAttribute("aria-label", (item.textContent || "").trim().split("\n")[0]);
    item.classList.add("with-task");
  }
  for (const wide of element.querySelectorAll(WIDE)) wide.setAttribute("tabindex", "0");
  for (const code of element.querySelectorAll("pre")) {
    const frame = make("div", "code");
    code.replaceWith(frame);
    frame.append(
      code,
      copyButton("Copy the code", () => writeClipboard(code.textContent || "")),
    );
  }
}

/**
 * @param {string} name
 * @param {() => unknown} write Puts it on the clipboard.
 */
export function copyButton(name, write) {
  const copy = async () => {
    await write();
    const done = icon("check");
    face.replaceWith(done);
    setTimeout(() => done.replaceWith(face), THANKS_FOR);
  };
  const face = icon("copy");
  return button(name, copy, face);
}

/** The body of a note or a file, which comes back scrolled as it was left. */
export class ScrollingProse {
  /** @param {Card} card */
  constructor(card) {
    this.card = card;
    this.html = "";
    this.element = make("div", "prose scrolls");
    this.element.addEventListener("scroll", () => card.scrolled(this.element.scrollTop));
  }

  /** @param {string} html */
  show(html) {
    if (html === this.html) return;
    showProse(this.element, (this.html = html));
    for (const place of this.element.querySelectorAll("span")) {
      if (place.dataset.picture) place.append(this.card.pictures.element(place.dataset.picture));
    }
    if (this.card.scroll) requestAnimationFrame(() => (this.element.scrollTop = this.card.scroll));
  }
}
