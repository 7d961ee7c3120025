import { css } from "../boxes.js";
import { tint } from "../colors.js";
import { button, icon, label, make } from "../dom.js";

/** @import {Board, Shape} from "../board.js" */
/** @import {Point} from "../boxes.js" */
/** @import {Camera} from "../camera.js" */
/** @import {Gesture} from "../hands/gestures.js" */
/** @import {Keys} from "../hands/keys.js" */
/** @import {Body, Live} from "../messages.js" */
/** @import {Pictures} from "../pictures.js" */
/** @import {Shell} from "../shell.js" */
/** @import {Editor} from "./editor.js" */
/** @typedef {{board: Board, shell: Shell, keys: Keys, pictures: Pictures, run: (command: string, argument?: string) => unknown}} Means */

const SCROLL_SETTLES = 300;

/** What the elements of every kind of entity share. */
export class Card {
  /**
   * @param {Shape} shape
   * @param {Means} means
   */
  constructor(shape, means) {
    this.shape = shape;
    this.shell = means.shell;
    this.means = means;
    this.pictures = means.pictures;
    /** @type {Editor | null} */
    this.editor = null;
    this.element = make("article", `card ${shape.kind === "code" ? "source" : shape.kind} unfilled`);
    this.element.dataset.id = shape.id;
    this.element.tabIndex = 0;
    this.badges = make("div", "badges");
    this.filled = this.enlarged = false;
    this.placed = "";
    this.scroll = this.scrolling = 0;
  }

  /** It keeps its elements, even out of view. */
  get busy() {
    return Boolean(this.editor && this.editor.focused);
  }

  /**
   * @param {Camera} camera
   * @param {Point} anchor The point of the world that its box is measured from.
   */
  place(camera, anchor) {
    const { x, y, width, height, z, color, selected, marks } = this.shape;
    const { pinned, scale, weight, parked } = marks;
    const from = pinned ? [camera.height, scale] : [anchor.x, anchor.y];
    const size = this.enlarged ? [camera.width, camera.height] : [width, height];
    const placed = [x, y, size, z, color, selected, this.shape.label, pinned, weight, parked, from].join();
    if (placed === this.placed) return;
    this.placed = placed;
    const box = pinned
      ? `${css({ x, y, width: width / scale, height: height / scale })}transform:scale(${scale});`
      : css({ x: x - anchor.x, y: y - anchor.y, width, height });
    this.element.style.cssText = this.enlarged ? "" : `${box}z-index:${z};${tint(color) && `--tint:${tint(color)}`}`;
    this.element.classList.toggle("enlarged", this.enlarged);
    this.element.classList.toggle("tinted", Boolean(tint(color)) && !this.enlarged);
    this.element.classList.toggle("selected", selected);
    this.element.setAttribute("aria-label", `${this.shape.kind}: ${this.shape.label}`);
    this.showBadges();
    this.layOut(camera);
  }

  /**
   * The browser would forget the focus and the scrolling.
   * @param {HTMLElement} parent
   * @param {() => void} place
   */
  moveTo(parent, place) {
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const parts = [...this.element.querySelectorAll(".scrolls")];
    const shares = parts.map((part) => part.scrollTop / (part.scrollHeight || 1));
    parent.append(this.element);
    place();
    parts.forEach((part, i) => (part.scrollTop = shares[i] * part.scrollHeight));
    if (this.element.contains(focused)) focused.focus();
  }

  enlargeButton() {
    const { keys, run } = this.means;
    const name = keys.describe("Fill the window", "entity.enlarge");
    return Object.assign(
      button(name, () => run("entity.enlarge", this.shape.id), icon("maximize-2")),
      { className: "enlarge" },
    );
  }

  /** @returns {Element | undefined} The part that the keys scroll. */
  get beingRead() {
    return [...this.element.querySelectorAll(".scrolls")].find(({ clientHeight }) => clientHeight);
  }

  /** @param {number} pages */
  scrollBy(pages) {
    const part = this.beingRead;
    if (part) part.scrollTop += pages * part.clientHeight;
  }

  showBadges() {
    const { pinned, weight } = this.shape.marks;
    this.badges.textContent = "";
    if (weight) this.badges.append(badge(`Weight ${weight} of 3`, icon("weight"), String(weight)));
    if (pinned && this.element.tabIndex === 0) this.badges.append(badge("Pinned", icon("pin")));
    if (this.badges.firstChild) this.element.append(this.badges);
  }

  /** @param {Camera} _camera */
  layOut(_camera) {}

  /** @param {Body} body */
  fill(body) {
    if (!this.filled) this.scroll = body.scroll;
    this.filled = true;
    this.element.classList.remove("unfilled");
    if (this.editor) this.editor.receive(body.text);
  }

  /** @param {number} scroll Saved, once it has come to rest. */
  scrolled(scroll) {
    if (Math.round(scroll) === this.scroll) return;
    this.scroll = Math.round(scroll);
    clearTimeout(this.scrolling);
    const save = () => this.shell.send({ type: "scrolled", id: this.shape.id, scroll: this.scroll });
    this.scrolling = setTimeout(save, SCROLL_SETTLES);
  }

  /**
   * @param {Live} live
   * @param {Board} _board
   */
  showLive(live, _board) {
    if (this.editor) this.editor.showPartial(live.partial);
  }

  catchUp() {
    if (this.editor) this.editor.catchUp();
  }

  /**
   * A press on a part of it that has the class `takes-pointer`.
   * @param {MouseEvent} _event
   * @returns {Gesture | null}
   */
  press(_event) {
    return null;
  }

  remove() {
    this.element.remove();
  }

  edit() {
    if (this.editor) this.editor.focus();
  }
}

/**
 * @param {string} name
 * @param {...(Node | string)} face
 */
function badge(name, ...face) {
  const element = make("span", "badge", ...face);
  label(element, name);
  return element;
}
