import { make, write } from "../dom.js";

/** @import {Card} from "./card.js" */

const MOST = 5000;
const SETTLES_AFTER = 80;

/** A PDF's pages, one under another. Only those near the view are fetched and kept. */
export class Sheets {
  /**
   * @param {Card} card
   * @param {(problem: string) => void} failed
   */
  constructor(card, failed) {
    this.card = card;
    this.element = make("div", "sheets scrolls");
    this.where = make("span", "about");
    this.timer = 0;
    const first = card.pictures.element(card.shape.marks.picture, failed);
    first.addEventListener("load", () => this.layOut(first));
    this.element.addEventListener("scroll", () => {
      card.scrolled(this.element.scrollTop);
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.show(), SETTLES_AFTER);
    });
  }

  /** @param {HTMLImageElement} first Every page gets a place of its shape. */
  layOut(first) {
    const { element } = this;
    element.style.setProperty("--tall", `${(100 * first.naturalHeight) / first.naturalWidth}%`);
    for (let left = Math.min(MOST, Number(first.dataset.pages)); left > 0; left--) element.append(make("div", ""));
    element.children[0].append(Object.assign(first, { alt: "Page 1" }));
    element.scrollTop = this.card.scroll;
    this.show();
  }

  show() {
    const { children, scrollTop, scrollHeight, clientHeight } = this.element;
    const { pictures, shape } = this.card;
    const pageAt = (/** @type {number} */ y) => Math.floor((children.length * y) / scrollHeight);
    const [from, to] = [pageAt(scrollTop) - 1, pageAt(scrollTop + clientHeight) + 1];
    [...children].forEach((sheet, page) => {
      const failed = (/** @type {string} */ why) => write(sheet, why);
      if (page < from || page > to) sheet.textContent = "";
      else if (!sheet.firstChild)
        sheet.append(Object.assign(pictures.element(shape.marks.picture, failed, page), { alt: `Page ${page + 1}` }));
    });
    write(this.where, children.length > 1 ? `${pageAt(scrollTop + clientHeight / 2) + 1} / ${children.length}` : "");
  }
}
