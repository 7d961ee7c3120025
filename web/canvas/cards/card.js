import { make } from "../dom.js";
import { Editor } from "./editor.js";

/** @import {Board, Shape} from "../board.js" */
/** @import {Camera} from "../camera.js" */
/** @import {Link} from "../link.js" */
/** @import {Body, Live} from "../messages.js" */

/** What the elements of every kind of entity share. */
export class Card {
  /**
   * @param {Shape} shape
   * @param {Link} link
   * @param {string} prompt What its empty editor says.
   */
  constructor(shape, link, prompt) {
    this.shape = shape;
    this.link = link;
    this.editor = new Editor(shape.id, link, prompt);
    this.element = make("article", `card ${shape.kind} unfilled`);
    this.element.dataset.id = shape.id;
    this.element.tabIndex = 0;
    this.filled = false;
    this.placed = "";
  }

  /** It keeps its elements, even out of view. */
  get busy() {
    return this.editor.focused;
  }

  /**
   * @param {Camera} camera
   * @param {boolean} selected
   */
  place(camera, selected) {
    const { x, y, width, height, z, label } = this.shape;
    const placed = [x, y, width, height, z, selected, label, this.shape.pinned && camera.height].join();
    if (placed === this.placed) return;
    this.placed = placed;
    this.element.classList.toggle("selected", selected);
    this.element.setAttribute("aria-label", `${this.shape.kind}: ${label}`);
    this.layOut(camera);
  }

  /** @param {Camera} _camera */
  layOut(_camera) {
    const { x, y, width, height, z } = this.shape;
    this.element.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px;z-index:${z}`;
  }

  /** @param {Body} body */
  fill(body) {
    this.filled = true;
    this.element.classList.remove("unfilled");
    this.editor.receive(body.text);
  }

  /**
   * @param {Live} live
   * @param {Board} _board
   */
  showLive(live, _board) {
    this.editor.showPartial(live.partial);
  }

  edit() {
    this.editor.focus();
  }
}
