// The camera follows the hand here, and the shell is told where it has got to.

/** @import {Shape} from "./board.js" */
/** @import {Box, Point} from "./boxes.js" */
/** @import {Shell} from "./shell.js" */
/** @typedef {Point & {zoom: number}} Stand */

const MIN_ZOOM = 0.01;
const MAX_ZOOM = 4;
const REPORT_EVERY = 100;
const FLIGHT = 220;

export class Camera {
  /**
   * @param {Shell} shell
   * @param {() => void} moved
   */
  constructor(shell, moved) {
    this.shell = shell;
    this.moved = moved;
    this.x = this.y = 0;
    this.zoom = 1;
    this.width = innerWidth;
    this.height = innerHeight;
    this.known = false;
    this.timer = 0;
    /** @type {{from: Stand, to: Stand, began: number} | null} */
    this.flight = null;
    addEventListener("resize", () => this.fitWindow());
  }

  /** @param {import("./messages.js").Camera} camera The shell's. */
  follow({ x, y, zoom, width, height }) {
    const first = !this.known;
    this.known = true;
    clearTimeout(this.timer);
    this.timer = 0;
    this.flight = { from: { x: this.x, y: this.y, zoom: this.zoom }, to: { x, y, zoom }, began: performance.now() };
    if (first) this.land();
    this.moved();
    // Only on opening, or two pages of different sizes would correct each other for ever.
    if (first && (width !== innerWidth || height !== innerHeight)) this.fitWindow();
  }

  /** Before each frame: takes a flight to where it should be by now. */
  advance() {
    if (!this.flight) return;
    const { from, to, began } = this.flight;
    const left = (1 - (performance.now() - began) / FLIGHT) ** 3;
    if (left <= 0) return this.land();
    this.x = to.x + (from.x - to.x) * left;
    this.y = to.y + (from.y - to.y) * left;
    this.zoom = 1 / (1 / to.zoom + (1 / from.zoom - 1 / to.zoom) * left);
    this.moved();
  }

  /** The shell is at the end of a flight already, so the hand must start from there too. */
  land() {
    if (!this.flight) return;
    Object.assign(this, this.flight.to, { flight: null });
    this.moved();
  }

  fitWindow() {
    this.land();
    this.width = innerWidth;
    this.height = innerHeight;
    this.changed();
    this.report();
  }

  /**
   * @param {number} dx In pixels.
   * @param {number} dy
   */
  pan(dx, dy) {
    this.land();
    this.x += dx / this.zoom;
    this.y += dy / this.zoom;
    this.changed();
  }

  /**
   * @param {number} factor
   * @param {Point} pixel Stays where it is.
   */
  zoomAbout(factor, pixel) {
    this.land();
    const before = this.toWorld(pixel);
    this.zoom = Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, this.zoom * factor));
    const after = this.toWorld(pixel);
    this.pan((before.x - after.x) * this.zoom, (before.y - after.y) * this.zoom);
  }

  /** Where the world's origin is in the window, on a whole device pixel so that text is sharp. */
  get origin() {
    const snap = (/** @type {number} */ value) => Math.round(value * devicePixelRatio) / devicePixelRatio;
    return { x: snap(this.width / 2 - this.x * this.zoom), y: snap(this.height / 2 - this.y * this.zoom) };
  }

  /** @param {Point} pixel */
  toWorld({ x, y }) {
    return { x: this.x + (x - this.width / 2) / this.zoom, y: this.y + (y - this.height / 2) / this.zoom };
  }

  /** @param {Point} point */
  toPixel({ x, y }) {
    return { x: (x - this.x) * this.zoom + this.width / 2, y: (y - this.y) * this.zoom + this.height / 2 };
  }

  /**
   * @param {Box} box
   * @returns {Box}
   */
  toWindow({ x, y, width, height }) {
    const { origin, zoom } = this;
    return { x: origin.x + x * zoom, y: origin.y + y * zoom, width: width * zoom, height: height * zoom };
  }

  /**
   * Where it is in the window.
   * @param {Shape} shape
   */
  place(shape) {
    return shape.marks.pinned ? shape : this.toWindow(shape);
  }

  /** @returns {Box} */
  get box() {
    return {
      ...this.toWorld({ x: 0, y: 0 }),
      width: this.width / this.zoom,
      height: this.height / this.zoom,
    };
  }

  changed() {
    this.moved();
    if (this.known) this.timer = this.timer || setTimeout(() => this.report(), REPORT_EVERY);
  }

  report() {
    if (!this.timer) return;
    clearTimeout(this.timer);
    this.timer = 0;
    const { x, y, zoom, width, height } = this;
    this.shell.send({ type: "looked", camera: { x, y, zoom, width, height } });
  }
}
