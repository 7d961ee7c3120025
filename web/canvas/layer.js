// Gives elements to the cards that are close enough to read, and to no others.

import { Brain } from "./cards/brain.js";
import { ConversationCard } from "./cards/conversation.js";
import { FileCard } from "./cards/file.js";
import { PlanCard } from "./cards/plan/plan.js";
import { Scratchpad } from "./cards/scratchpad.js";
import { TextCard } from "./cards/text.js";
import { WebCard } from "./cards/web.js";
import { byId } from "./dom.js";

/** @import {Board, Shape} from "./board.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Card, Means} from "./cards/card.js" */
/** @import {Live, Update} from "./messages.js" */

const CLOSE_UP = 0.4;
/** @type {Record<Shape["kind"], new (shape: Shape, means: Means) => Card>} */
const KINDS = {
  scratchpad: Scratchpad,
  brain: Brain,
  text: TextCard,
  code: TextCard,
  table: TextCard,
  checklist: TextCard,
  chart: TextCard,
  conversation: ConversationCard,
  plan: PlanCard,
  image: FileCard,
  file: FileCard,
  browser: WebCard,
  group: FileCard,
};
const MOST = 400;
const NEW_EACH_FRAME = { atRest: 24, moving: 3 };
const SETTLES_AFTER = 150;
// Layout loses precision far from its origin, so the origin follows the camera, in steps of this size.
const REGION = 2 ** 17;

export class Layer {
  /**
   * @param {Board} board
   * @param {Means} means
   * @param {() => void} redraw
   */
  constructor(board, means, redraw) {
    this.board = board;
    this.means = means;
    this.redraw = redraw;
    /** @type {Map<string, Card>} */
    this.cards = new Map();
    /** @type {Live | null} */
    this.live = null;
    /** @type {Map<string, (card: Card) => void>} What waits for a card to be filled. */
    this.waiting = new Map();
    /** @type {Shape | null} It fills the window, in this page alone. */
    this.enlarged = null;
    this.world = byId("world");
    this.transform = "";
    this.settling = 0;
  }

  /**
   * @param {Camera} camera
   * @param {Shape[]} visible
   * @returns {Shape[]} The visible shapes that are left to the painter.
   */
  show(camera, visible) {
    const anchor = { x: Math.round(camera.x / REGION) * REGION, y: Math.round(camera.y / REGION) * REGION };
    this.move(camera.toWindow({ ...anchor, width: 0, height: 0 }), camera.zoom);
    const close = camera.zoom >= CLOSE_UP && visible.length <= MOST;
    const wanted = new Set([
      ...this.board.pinned,
      ...(close ? visible : []),
      ...(this.enlarged ? [this.enlarged] : []),
    ]);
    const had = this.cards.size;
    for (const [id, card] of this.cards) {
      const stale = this.board.shapes.get(id) !== card.shape;
      if (!stale && (wanted.has(card.shape) || card.busy)) continue;
      card.remove();
      this.cards.delete(id);
    }
    // The shell must hear that a card is gone before it is asked for again, or it would not send the body.
    if (this.cards.size < had) this.watch();
    const missing = camera.flight ? [] : [...wanted].filter((shape) => !this.cards.has(shape.id));
    const now = missing.slice(0, this.settling ? NEW_EACH_FRAME.moving : NEW_EACH_FRAME.atRest);
    now.forEach((shape) => this.add(shape));
    if (now.length) this.watch();
    if (missing.length > now.length) this.redraw();
    for (const card of this.cards.values()) {
      card.enlarged = card.shape === this.enlarged;
      const parent = card.shape.marks.pinned || card.enlarged ? byId("pinned") : this.world;
      if (card.element.parentNode === parent) card.place(camera, anchor);
      else card.moveTo(parent, () => card.place(camera, anchor));
    }
    return close ? visible.filter((shape) => !(this.cards.get(shape.id) || { filled: false }).filled) : visible;
  }

  /** The conversation that Enter would send a thought to. */
  get addressed() {
    return this.live ? this.board.shapes.get(this.live.destination.conversation || "") : undefined;
  }

  /** @param {Update} update */
  update(update) {
    for (const body of update.bodies || []) {
      const card = this.cards.get(body.id);
      if (card && !card.filled) this.redraw();
      if (card) card.fill(body);
    }
    for (const turn of update.turns || []) {
      const card = this.cards.get(turn.conversation);
      if (card instanceof ConversationCard) card.showTurn(turn);
    }
    this.live = update.live || this.live;
    for (const card of this.cards.values()) {
      card.catchUp();
      if (update.live) card.showLive(update.live, this.board);
    }
    for (const id of [...this.waiting.keys()]) this.release(id);
  }

  /** @param {string} id Puts the caret in that entity. */
  edit(id) {
    const shape = this.board.shapes.get(id);
    if (!shape) return;
    const card = this.cards.get(id) || this.add(shape);
    this.watch();
    card.edit();
    this.redraw();
  }

  /**
   * @param {string} id
   * @param {(card: Card) => void} then Runs once that entity is shown up close.
   */
  whenFilled(id, then) {
    this.waiting = new Map([[id, then]]);
    this.release(id);
  }

  /** @param {string} id */
  release(id) {
    const [card, then] = [this.cards.get(id), this.waiting.get(id)];
    if (card && card.filled && then && this.waiting.delete(id)) then(card);
  }

  /** @param {Shape} shape */
  add(shape) {
    const card = new KINDS[shape.kind](shape, this.means);
    if (this.live) card.showLive(this.live, this.board);
    (shape.marks.pinned ? byId("pinned") : this.world).append(card.element);
    this.cards.set(shape.id, card);
    return card;
  }

  watch() {
    this.means.shell.send({ type: "watch", ids: [...this.cards.keys()] });
  }

  /**
   * While it moves, the world is one picture that is only shifted. At rest it is drawn again, sharp.
   * @param {{x: number, y: number}} origin
   * @param {number} zoom
   */
  move(origin, zoom) {
    const transform = `translate(${origin.x}px, ${origin.y}px) scale(${zoom})`;
    if (transform === this.transform) return;
    const first = !this.transform;
    this.world.style.transform = this.transform = transform;
    if (first) return;
    this.world.classList.add("moving");
    clearTimeout(this.settling);
    this.settling = setTimeout(() => {
      this.settling = 0;
      this.world.classList.remove("moving");
    }, SETTLES_AFTER);
  }
}
