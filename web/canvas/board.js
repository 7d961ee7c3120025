// Every entity's outline, in a grid that finds the ones in a box without looking at the rest.

/** @import {Outline} from "./messages.js" */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {Box & {id: string, kind: Outline[1], z: number, pinned: boolean, label: string, visit: number}} Shape */

const CELL = 2048;

/**
 * @param {Box} a
 * @param {Box} b
 */
export function overlap(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export class Board {
  constructor() {
    /** @type {Map<string, Shape>} */
    this.shapes = new Map();
    /** @type {Set<Shape>} */
    this.pinned = new Set();
    /** @type {Map<string, Shape[]>} */
    this.cells = new Map();
    this.visit = 0;
  }

  /** @param {Outline} outline */
  put([id, kind, x, y, width, height, z, pinned, label]) {
    const old = this.shapes.get(id);
    if (old) this.unfile(old);
    const fresh = { id, kind, x, y, width, height, z, pinned, label, visit: 0 };
    const shape = old ? Object.assign(old, fresh) : fresh;
    this.shapes.set(id, shape);
    this.file(shape);
  }

  /** @param {string} id */
  remove(id) {
    const shape = this.shapes.get(id);
    if (shape) this.unfile(shape);
    this.shapes.delete(id);
  }

  /**
   * @param {Shape} shape
   * @param {Partial<Box>} box
   */
  move(shape, box) {
    if (this.shapes.get(shape.id) !== shape) return;
    this.unfile(shape);
    this.file(Object.assign(shape, box));
  }

  /**
   * The unpinned shapes that overlap a box of the world.
   * @param {Box} box
   */
  within(box) {
    /** @type {Shape[]} */
    const found = [];
    const visit = ++this.visit;
    const search = (/** @type {Shape[] | undefined} */ cell) => {
      for (let i = 0; cell && i < cell.length; i++) {
        const shape = cell[i];
        if (shape.visit !== visit && overlap(shape, box)) found.push(shape);
        shape.visit = visit;
      }
    };
    if ((box.width / CELL) * (box.height / CELL) > this.cells.size) this.cells.forEach(search);
    else for (const key of cellsOf(box)) search(this.cells.get(key));
    return found;
  }

  /** @param {Shape} shape */
  file(shape) {
    if (shape.pinned) this.pinned.add(shape);
    for (const key of shape.pinned ? [] : cellsOf(shape)) {
      const cell = this.cells.get(key);
      if (cell) cell.push(shape);
      else this.cells.set(key, [shape]);
    }
  }

  /** @param {Shape} shape */
  unfile(shape) {
    this.pinned.delete(shape);
    for (const key of shape.pinned ? [] : cellsOf(shape)) {
      const cell = this.cells.get(key) || [];
      cell.splice(cell.indexOf(shape), 1);
      if (!cell.length) this.cells.delete(key);
    }
  }
}

/** @param {Box} box */
function cellsOf(box) {
  const keys = [];
  for (let column = Math.floor(box.x / CELL); column * CELL <= box.x + box.width; column++) {
    for (let row = Math.floor(box.y / CELL); row * CELL <= box.y + box.height; row++) keys.push(`${column},${row}`);
  }
  return keys;
}
