// Very many very small shapes. Writing their pixels is several times faster than asking the canvas to fill each.

/** @import {Shape} from "../board.js" */
/** @import {Point} from "../boxes.js" */
/** @import {Theme} from "./theme.js" */

/** @type {Map<string, number>} */
const pixelOf = new Map();

export class Specks {
  /** @param {CanvasRenderingContext2D} pen */
  constructor(pen) {
    this.pen = pen;
    this.image = new ImageData(1, 1);
  }

  /**
   * Covers the whole canvas.
   * @param {Shape[]} shapes
   * @param {Point} origin In the canvas's own pixels.
   * @param {number} zoom
   * @param {Theme} theme
   * @param {string} ground
   * @param {boolean} marksSelected
   */
  paint(shapes, origin, zoom, theme, ground, marksSelected) {
    const { width, height } = this.pen.canvas;
    if (this.image.width !== width || this.image.height !== height) this.image = new ImageData(width, height);
    const pixels = new Int32Array(this.image.data.buffer).fill(pixel(ground));
    const [edge, card, accent] = [theme.edge, theme.card, theme.accent].map(pixel);
    for (let i = 0; i < shapes.length; i++) {
      const shape = shapes[i];
      const x = Math.floor(origin.x + shape.x * zoom + 0.5);
      const y = Math.floor(origin.y + shape.y * zoom + 0.5);
      const w = Math.max(1, Math.floor(shape.width * zoom + 0.5));
      const h = Math.max(1, Math.floor(shape.height * zoom + 0.5));
      const ink =
        marksSelected && shape.selected ? accent : shape.color ? pixel(theme.tint(shape.color, theme.edge)) : edge;
      const inside = w < 8 || h < 6 || (ink !== edge && shape.kind !== "group") ? ink : card;
      const left = x < 0 ? 0 : x;
      const right = x + w > width ? width : x + w;
      for (let row = y < 0 ? 0 : y, end = Math.min(height, y + h); row < end && left < right; row++) {
        const start = row * width;
        const across = row === y || row === y + h - 1 ? ink : inside;
        for (let column = left; column < right; column++) pixels[start + column] = across;
        if (left === x) pixels[start + left] = ink;
        if (right === x + w) pixels[start + right - 1] = ink;
      }
    }
    this.pen.putImageData(this.image, 0, 0);
  }
}

/** @param {string} hex */
function pixel(hex) {
  let known = pixelOf.get(hex);
  if (known === undefined) {
    const digits = hex.length === 4 ? hex.replace(/\w/g, "$&$&") : hex;
    const bytes = [1, 3, 5].map((at) => parseInt(digits.slice(at, at + 2), 16));
    pixelOf.set(hex, (known = new Int32Array(Uint8Array.of(...bytes, 255).buffer)[0]));
  }
  return known;
}
