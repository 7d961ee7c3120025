/** @import {Link} from "./link.js" */

export class Selection {
  /**
   * @param {Link} link
   * @param {() => void} changed
   */
  constructor(link, changed) {
    this.link = link;
    this.changed = changed;
    /** @type {Set<string>} */
    this.ids = new Set();
  }

  /** @param {Iterable<string>} ids Shown at once, without a word to the shell. */
  show(ids) {
    this.ids = new Set(ids);
    this.changed();
  }

  /** @param {Iterable<string>} ids */
  set(ids) {
    this.show(ids);
    this.link.send({ type: "pointed", selection: [...this.ids] });
  }
}
