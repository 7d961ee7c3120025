// Draws the dot grid, groups, links, and every card that is too far off to be worth its own elements, on one 2D canvas.

import { grown } from "../boxes.js";
import { paintCurve, paintLinks } from "./links.js";
import { Specks } from "./specks.js";
import { Theme } from "./theme.js";
import { LEGIBLE, Titles } from "./titles.js";

/** @import {Board, Shape} from "../board.js" */
/** @import {Camera} from "../camera.js" */
/** @import {Curve} from "../curves.js" */
/** @import {Pictures} from "../pictures.js" */

const GRID = 24;
// Past this many cards in view, they are specks: nobody can see which lies on top, nor the links between them.
const CROWD = 3000;
/** The room above a group that its label takes, in pixels. */
export const GROUP_LABEL = 24;

export class Painter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Board} board
   * @param {Pictures} pictures
   */
  constructor(canvas, board, pictures) {
    this.canvas = canvas;
    this.board = board;
    this.pictures = pictures;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    this.theme = new Theme();
    this.titles = new Titles(this.pen);
    this.specks = new Specks(this.pen);
    /** @type {Curve | null} A link that the hand is drawing. */
    this.draft = null;
  }

  /**
   * @param {Camera} camera
   * @param {Shape[]} cards
   * @param {string} selectedLink
   */
  paint(camera, cards, selectedLink) {
    const { canvas, pen, theme, board } = this;
    const ratio = devicePixelRatio;
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * ratio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    const crowded = cards.length > CROWD;
    if (crowded) {
      const { x, y } = camera.origin;
      this.specks.paint(cards, { x: x * ratio, y: y * ratio }, camera.zoom * ratio, theme, theme.paper, true);
    } else {
      pen.fillStyle = theme.paper;
      pen.fillRect(0, 0, camera.width, camera.height);
      this.dots(camera);
    }
    const groups = board.groups.within(grown(camera.box, GROUP_LABEL / camera.zoom));
    this.groups(camera, groups);
    if (!crowded) paintLinks(pen, theme, camera, board.linksWithin(camera.box), selectedLink);
    if (this.draft) paintCurve(pen, this.draft, theme.accent, [false, true], camera.zoom);
    const large = (/** @type {Shape} */ shape) => shape.width * camera.zoom >= LEGIBLE.width;
    this.cards(camera, crowded ? cards.filter(large) : cards);
    this.groupNames(camera, groups.filter(large));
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
   * @param {Camera} camera
   * @param {Shape[]} groups
   */
  groups(camera, groups) {
    const { pen, theme } = this;
    for (const group of groups) {
      const box = camera.toWindow(group);
      const [x, y, width, height] = [box.x, box.y, box.width, box.height].map(Math.round);
      pen.fillStyle = pen.strokeStyle = theme.tint(group.color, theme.wire);
      pen.globalAlpha = 0.07;
      pen.fillRect(x, y, width, height);
      pen.globalAlpha = group.selected ? 1 : 0.7;
      if (group.selected) pen.strokeStyle = theme.accent;
      pen.lineWidth = group.selected ? 2 : 1;
      pen.strokeRect(x + pen.lineWidth / 2, y + pen.lineWidth / 2, width - pen.lineWidth, height - pen.lineWidth);
      pen.globalAlpha = 1;
    }
  }

  /**
   * Far off, a name lies over the group's neighbours, so it has paper behind it.
   * @param {Camera} camera
   * @param {Shape[]} groups
   */
  groupNames(camera, groups) {
    const { pen, theme } = this;
    const size = camera.zoom < 0.1 ? 10 : 13;
    if (groups.length) pen.font = `600 ${size}px ${theme.font}`;
    for (const group of groups) {
      const { x, y, width } = camera.toWindow(group);
      let name = group.label + (group.marks.weight ? ` · weight ${group.marks.weight}` : "");
      const whole = pen.measureText(name).width;
      if (whole > width) name = `${name.slice(0, Math.max(1, Math.floor((name.length * width) / whole) - 2))}…`;
      const line = Math.round(y - size / 2);
      pen.fillStyle = theme.paper;
      if (size < 13) pen.fillRect(Math.round(x), line - size, Math.min(width, whole + 2), size * 1.5);
      pen.fillStyle = theme.quiet;
      pen.fillText(name, Math.round(x), line);
    }
  }

  /**
   * @param {Camera} camera
   * @param {Shape[]} shapes
   */
  cards({ zoom, origin }, shapes) {
    const { pen, theme } = this;
    let ink = "";
    const fill = (/** @type {string} */ colour) => colour === ink || (pen.fillStyle = ink = colour);
    this.titles.begin(theme.font);
    for (const shape of shapes.sort((a, b) => a.z - b.z)) {
      const x = Math.round(origin.x + shape.x * zoom);
      const y = Math.round(origin.y + shape.y * zoom);
      const w = Math.max(1, Math.round(shape.width * zoom));
      const h = Math.max(1, Math.round(shape.height * zoom));
      const line = shape.selected && w > 24 ? 2 : 1;
      fill(shape.selected ? theme.accent : theme.tint(shape.color, theme.edge));
      pen.fillRect(x, y, w, h);
      if (w < 8 || h < 6) continue;
      fill(theme.card);
      pen.fillRect(x + line, y + line, w - 2 * line, h - 2 * line);
      if (shape.color) {
        fill(theme.tint(shape.color, theme.card));
        pen.globalAlpha = 0.12;
        pen.fillRect(x, y, w, h);
        pen.globalAlpha = 1;
      }
      const picture = shape.marks.picture && this.pictures.thumbnail(shape.marks.picture);
      if (picture) {
        const scale = Math.min((w - 2 * line) / picture.width, (h - 2 * line) / picture.height);
        const [across, down] = [picture.width * scale, picture.height * scale];
        pen.drawImage(picture, x + (w - across) / 2, y + (h - down) / 2, across, down);
      } else if (w >= LEGIBLE.width && h >= LEGIBLE.height && shape.label) {
        fill(theme.ink);
        this.titles.paint(shape, x, y, w, h);
      }
    }
  }
}
