import { overlap } from "./boxes.js";

/** @import {Box} from "./boxes.js" */

const SMALLEST_CELL = 2048;
const COLUMNS = 2 ** 22;

/**
 * Finds what overlaps a box without looking at the rest. An item is filed once, by its top left corner, among cells
 * that are at least as large as it is. It must not move while it is filed.
 * @template {Box} Item
 */
export class Grid {
  constructor() {
    /** @type {Map<number, Map<number, Item[]>>} By the size of their cells. */
    this.levels = new Map();
  }

  /** @param {Item} item */
  add(item) {
    this.cellOf(item).push(item);
  }

  /** @param {Item} item */
  remove(item) {
    const cell = this.cellOf(item);
    cell[cell.lastIndexOf(item)] = cell[cell.length - 1];
    cell.pop();
  }

  /** @param {Box} box */
  within(box) {
    /** @type {Item[]} */
    const found = [];
    const search = (/** @type {Item[] | undefined} */ cell) => {
      for (let i = 0; cell && i < cell.length; i++) if (overlap(cell[i], box)) found.push(cell[i]);
    };
    this.levels.forEach((cells, size) => {
      if ((box.width / size + 2) * (box.height / size + 2) > cells.size) return cells.forEach(search);
      for (let row = Math.floor(box.y / size) - 1; row * size <= box.y + box.height; row++) {
        for (let column = Math.floor(box.x / size) - 1; column * size <= box.x + box.width; column++) {
          search(cells.get(row * COLUMNS + column));
        }
      }
    });
    return found;
  }

  /** @param {Item} item */
  cellOf({ x, y, width, height }) {
    let size = SMALLEST_CELL;
    while (size < width || size < height) size *= 4;
    let cells = this.levels.get(size);
    if (!cells) this.levels.set(size, (cells = new Map()));
    const key = Math.floor(y / size) * COLUMNS + Math.floor(x / size);
    let cell = cells.get(key);
    if (!cell) cells.set(key, (cell = []));
    return cell;
  }
}
