import { bounds, css, grown } from "../boxes.js";
import { byId, make } from "../dom.js";
import { Specks } from "../paint/specks.js";

/** @import {Shape} from "../board.js" */
/** @import {Desk} from "../desk.js" */

const [WIDTH, HEIGHT] = [176, 112];
const SOONEST = 250;
// A huge board is mapped less often, so that it takes no more than this share of the time.
const SHARE = 0.02;

/** The working area, small. Its picture is drawn when the board changes; only the frame follows the camera. */
export class Minimap {
  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    const canvas = make("canvas", "");
    this.specks = new Specks(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false })));
    this.view = make("div", "view");
    this.element = byId("minimap");
    this.element.append(canvas, this.view);
    this.origin = { x: 0, y: 0 };
    this.zoom = 1;
    this.drawn = { version: -1, theme: desk.painter.theme, took: 0 };
    this.timer = 0;
    this.framed = "";
    this.element.addEventListener("pointerdown", (event) => {
      this.element.setPointerCapture(event.pointerId);
      this.steer(event);
    });
    this.element.addEventListener("pointermove", (event) => event.buttons && this.steer(event));
    this.element.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** @returns {void} */
  show() {
    const { board, camera, painter } = this.desk;
    if (painter.theme !== this.drawn.theme) return this.draw();
    if (!this.timer && board.version !== this.drawn.version) {
      this.timer = setTimeout(() => this.draw(), this.element.hidden ? 0 : Math.max(SOONEST, this.drawn.took / SHARE));
    }
    const { x, y, width, height } = camera.box;
    const { origin, zoom } = this;
    const within = (/** @type {number} */ value, /** @type {number} */ low, /** @type {number} */ high) =>
      Math.round(Math.min(Math.max(value, low), high));
    const [left, top] = [within(origin.x + x * zoom, 3, WIDTH - 7), within(origin.y + y * zoom, 3, HEIGHT - 7)];
    const right = within(origin.x + (x + width) * zoom, left + 4, WIDTH - 3);
    const bottom = within(origin.y + (y + height) * zoom, top + 4, HEIGHT - 3);
    const framed = css({ x: left, y: top, width: right - left, height: bottom - top });
    if (framed !== this.framed) this.view.style.cssText = this.framed = framed;
  }

  draw() {
    const { board, painter } = this.desk;
    const [began, ratio, { canvas }] = [performance.now(), devicePixelRatio, this.specks.pen];
    /** @type {Shape[][]} */
    const [groups, cards] = [[], []];
    board.shapes.forEach((shape) => {
      if (!shape.marks.pinned && !shape.marks.parked) (shape.kind === "group" ? groups : cards).push(shape);
    });
    const shapes = groups.concat(cards);
    this.element.hidden = !shapes.length;
    if (shapes.length) {
      const content = bounds(shapes);
      const box = grown(content, 400 + Math.max(content.width, content.height) / 20);
      this.zoom = Math.min(WIDTH / box.width, HEIGHT / box.height);
      const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
      this.origin = { x: WIDTH / 2 - x * this.zoom, y: HEIGHT / 2 - y * this.zoom };
      Object.assign(canvas, { width: Math.round(WIDTH * ratio), height: Math.round(HEIGHT * ratio) });
      const origin = { x: this.origin.x * ratio, y: this.origin.y * ratio };
      this.specks.paint(shapes, origin, this.zoom * ratio, painter.theme, painter.theme.card, false);
    }
    this.drawn = { version: board.version, theme: painter.theme, took: performance.now() - began };
    clearTimeout(this.timer);
    this.timer = 0;
    this.show();
  }

  /** @param {PointerEvent} event */
  steer(event) {
    const { camera } = this.desk;
    const frame = this.element.getBoundingClientRect();
    camera.land();
    const x = (event.clientX - frame.left - this.origin.x) / this.zoom;
    const y = (event.clientY - frame.top - this.origin.y) / this.zoom;
    camera.pan((x - camera.x) * camera.zoom, (y - camera.y) * camera.zoom);
  }
}
