// The title of a card that is too far off to be read.

/** @import {Shape} from "../board.js" */

const SMALLEST_TYPE = 9;
const LARGEST_TYPE = 16;
export const LEGIBLE = { width: 44, height: 14 };

export class Titles {
  /** @param {CanvasRenderingContext2D} pen */
  constructor(pen) {
    this.pen = pen;
    this.font = this.family = "";
    /** @type {WeakMap<Shape, {label: string, room: number, most: number, lines: string[]}>} */
    this.wrapped = new WeakMap();
    /** @type {Map<string, number>} Each character's width, in ems. */
    this.widths = new Map();
  }

  /** @param {string} family */
  begin(family) {
    this.family = family;
    this.font = "";
  }

  /**
   * @param {Shape} shape
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  paint(shape, x, y, width, height) {
    const bold = shape.kind === "conversation" || shape.kind === "plan";
    const fitting = Math.round(Math.min(width / (bold ? 8 : 10), height / 3));
    const size = Math.max(SMALLEST_TYPE, Math.min(LARGEST_TYPE, fitting));
    const inset = Math.round(size / 2.5);
    const room = Math.floor((width - 2 * inset) / size / (bold ? 1.14 : 1));
    const most = Math.max(1, Math.floor((height - inset) / (size * 1.25)));
    const font = `${bold ? "bold " : ""}${size}px ${this.family}`;
    if (this.font !== font) this.pen.font = this.font = font;
    let title = this.wrapped.get(shape);
    if (!title || title.room !== room || title.most !== most || title.label !== shape.label) {
      title = { label: shape.label, room, most, lines: this.wrap(shape.label, room, most) };
      this.wrapped.set(shape, title);
    }
    const top = y + inset / 2 + size * 1.05;
    title.lines.forEach((line, row) => this.pen.fillText(line, x + inset, Math.round(top + size * 1.25 * row)));
  }

  /**
   * @param {string} text
   * @param {number} room In ems.
   * @param {number} most
   */
  wrap(text, room, most) {
    /** @type {string[]} */
    const lines = [];
    let rest = Array.from(text);
    while (rest.length && lines.length < most) {
      let count = 1;
      for (let used = this.widthOf(rest[0]); count < rest.length && (used += this.widthOf(rest[count])) <= room;)
        count++;
      const space = rest.lastIndexOf(" ", count);
      const last = lines.length === most - 1;
      if (count < rest.length && space > 0 && !last) count = space;
      lines.push(last && count < rest.length ? `${rest.slice(0, count - 1).join("")}…` : rest.slice(0, count).join(""));
      rest = rest.slice(rest[count] === " " ? count + 1 : count);
    }
    return lines;
  }

  /** @param {string} character */
  widthOf(character) {
    let width = this.widths.get(character);
    if (width === undefined) {
      this.pen.font = `${SMALLEST_TYPE}px ${this.family}`;
      this.widths.set(character, (width = this.pen.measureText(character).width / SMALLEST_TYPE));
      this.pen.font = this.font;
    }
    return width;
  }
}
