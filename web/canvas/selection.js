import { bounds } from "./boxes.js";

/** @import {Board, Shape} from "./board.js" */
/** @import {Box} from "./boxes.js" */
/** @import {Shell} from "./shell.js" */

/** Some entities, or one link. */
export class Selection {
  /**
   * @param {Shell} shell
   * @param {Board} board
   * @param {() => void} changed
   */
  constructor(shell, board, changed) {
    this.shell = shell;
    this.board = board;
    this.listeners = [changed];
    /** @type {Shape[]} */
    this.shapes = [];
    this.link = "";
    this.measured = { version: -1, box: /** @type {Box | null} */ (null) };
  }

  get ids() {
    return this.shapes.map((shape) => shape.id);
  }

  /** The one selected shape. */
  get only() {
    return this.shapes.length === 1 ? this.shapes[0] : null;
  }

  /** In words, for choosing the commands that apply to it. */
  get what() {
    const { link, only, shapes } = this;
    if (only) return `one ${only.kind}${only.marks.parked ? " parked" : ""}`;
    return link ? "link" : shapes.length === 2 ? "many two" : shapes.length ? "many" : "nothing";
  }

  /** Around those that are not pinned, in the world. */
  get box() {
    if (this.measured.version !== this.board.version) {
      const placed = this.shapes.filter((shape) => !shape.marks.pinned);
      this.measured = { version: this.board.version, box: placed.length ? bounds(placed) : null };
    }
    return this.measured.box;
  }

  /**
   * At once, without a word to the shell.
   * @param {(Shape | undefined)[]} shapes
   * @param {string} link
   */
  show(shapes, link = "") {
    for (const shape of this.shapes) shape.selected = false;
    this.shapes = [];
    for (const shape of shapes) {
      if (!shape || shape.selected) continue;
      shape.selected = true;
      this.shapes.push(shape);
    }
    this.link = link;
    this.measured.version = -1;
    for (const listener of this.listeners) listener();
  }

  /**
   * @param {(Shape | undefined)[]} shapes
   * @param {string} link
   */
  set(shapes, link = "") {
    this.show(shapes, link);
    this.shell.send({ type: "pointed", selection: this.ids, link });
  }

  dropRemoved() {
    const { shapes, links } = this.board;
    this.show(
      this.shapes.map(({ id }) => shapes.get(id)),
      links.has(this.link) ? this.link : "",
    );
  }
}
