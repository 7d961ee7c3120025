// The camera follows the hand here, and the shell is told where it has got to.

/** @import {Box} from "./board.js" */
/** @import {Link} from "./link.js" */
/** @typedef {{x: number, y: number}} Point */

const MIN_ZOOM = 0.01;
const MAX_ZOOM = 4;
const REPORT_EVERY = 100;

export class Camera {
  /**
   * @param {Link} link
   * @param {() => void} moved
   */
  constructor(link, moved) {
    this.link = link;
    this.moved = moved;
    this.x = this.y = 0;
    this.zoom = 1;
    this.width = innerWidth;
    this.height = innerHeight;
    this.known = false;
    this.timer = 0;
    addEventListener("resize", () => this.fitWindow());
  }

  /** @param {import("./messages.js").Camera} camera The shell's. */
  follow({ x, y, zoom, width, height }) {
    const first = !this.known;
    Object.assign(this, { x, y, zoom, known: true });
    this.moved();
    // Only on opening, or two pages of different sizes would correct each other for ever.
    if (first && (width !== innerWidth || height !== innerHeight)) this.fitWindow();
  }

  fitWindow() {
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
    this.x += dx / this.zoom;
    this.y += dy / this.zoom;
    this.changed();
  }

  /**
   * @param {number} factor
   * @param {Point} pixel Stays where it is.
   */
  zoomAbout(factor, pixel) {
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
    this.link.send({ type: "looked", camera: { x, y, zoom, width, height } });
  }
}
