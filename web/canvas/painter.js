// Draws the dot grid, and every card that is too far off to be worth its own elements, on one 2D canvas.

/** @import {Shape} from "./board.js" */
/** @import {Camera} from "./camera.js" */

const GRID = 24;
const SMALLEST_TYPE = 9;
const LEGIBLE = { width: 44, height: 14 };
// Past this many cards, nobody can see which of two lies on top.
const SORTED = 3000;

export class Painter {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    this.theme = readTheme();
    this.font = "";
    /** @type {WeakMap<Shape, {key: string, lines: string[]}>} */
    this.titles = new WeakMap();
  }

  themeChanged() {
    this.theme = readTheme();
  }

  /**
   * @param {Camera} camera
   * @param {Shape[]} shapes
   * @param {Set<string>} marked
   */
  paint(camera, shapes, marked) {
    const { canvas, pen, theme } = this;
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.font = "";
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.fillStyle = theme.paper;
    pen.fillRect(0, 0, camera.width, camera.height);
    this.dots(camera);
    if (shapes.length < SORTED) shapes.sort((a, b) => a.z - b.z);
    const { zoom, origin } = camera;
    let ink = "";
    const fill = (/** @type {string} */ colour) => colour === ink || (pen.fillStyle = ink = colour);
    for (const shape of shapes) {
      const x = Math.round(origin.x + shape.x * zoom);
      const y = Math.round(origin.y + shape.y * zoom);
      const w = Math.max(1, Math.round(shape.width * zoom));
      const h = Math.max(1, Math.round(shape.height * zoom));
      fill(marked.size && marked.has(shape.id) ? theme.accent : theme.edge);
      pen.fillRect(x, y, w, h);
      if (w < 8 || h < 6) continue;
      fill(theme.card);
      pen.fillRect(x + 1, y + 1, w - 2, h - 2);
      if (w < LEGIBLE.width || h < LEGIBLE.height || !shape.label) continue;
      fill(theme.ink);
      this.title(shape, x, y, w, h);
    }
  }

  /** @param {Camera} camera */
  dots(camera) {
    const step = GRID * camera.zoom * 2 ** Math.max(0, Math.ceil(Math.log2(0.9 / camera.zoom)));
    const { x: left, y: top } = camera.origin;
    this.pen.fillStyle = this.theme.dot;
    for (let x = left % step; x < camera.width; x += step) {
      for (let y = top % step; y < camera.height; y += step) this.pen.fillRect(Math.round(x), Math.round(y), 1, 1);
    }
  }

  /**
   * @param {Shape} shape
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  title(shape, x, y, width, height) {
    const { pen } = this;
    const size = Math.max(SMALLEST_TYPE, Math.min(20, Math.round(Math.min(width / 10, height / 3))));
    const inset = Math.round(size / 2.5);
    const room = Math.floor((width - 2 * inset) / size) * size;
    const most = Math.max(1, Math.floor((height - inset) / (size * 1.25)));
    const font = `${shape.kind === "conversation" ? "bold " : ""}${size}px ${this.theme.font}`;
    if (this.font !== font) pen.font = this.font = font;
    const key = `${size} ${room} ${most} ${shape.label}`;
    let title = this.titles.get(shape);
    if (!title || title.key !== key)
      this.titles.set(shape, (title = { key, lines: wrap(pen, shape.label, room, most) }));
    title.lines.forEach((line, row) => pen.fillText(line, x + inset, y + inset / 2 + size * (1.05 + 1.25 * row)));
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} room
 * @param {number} most
 */
function wrap(pen, text, room, most) {
  /** @type {string[]} */
  const lines = [];
  let rest = Array.from(text);
  while (rest.length && lines.length < most) {
    let count = rest.length;
    for (let width; count > 1 && (width = pen.measureText(rest.slice(0, count).join("")).width) > room;) {
      count = Math.max(1, Math.min(count - 1, Math.ceil((count * room) / width)));
    }
    const space = rest.lastIndexOf(" ", count);
    const last = lines.length === most - 1;
    if (count < rest.length && space > 0 && !last) count = space;
    lines.push(last && count < rest.length ? `${rest.slice(0, count - 1).join("")}…` : rest.slice(0, count).join(""));
    rest = rest.slice(rest[count] === " " ? count + 1 : count);
  }
  return lines;
}

function readTheme() {
  const style = getComputedStyle(document.body);
  const [paper, dot, card, edge, ink, accent] = ["paper", "dot", "card", "edge", "ink", "accent"].map((name) =>
    style.getPropertyValue(`--${name}`).trim(),
  );
  return { paper, dot, card, edge, ink, accent, font: style.fontFamily };
}
