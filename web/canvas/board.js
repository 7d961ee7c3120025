// Every entity's outline and every link.

import { bounds, grown } from "./boxes.js";
import { REACH } from "./curves.js";
import { Grid } from "./grid.js";

/** @import {Box} from "./boxes.js" */
/** @import {LinkView, Marks, Outline, Update} from "./messages.js" */

const UNMARKED = { pinned: false, scale: 1, weight: 0, parked: false, picture: "" };

export class Shape {
  /** @param {Outline} outline */
  constructor(outline) {
    // By index, which is several times faster than by iteration.
    const { 0: id, 1: kind, 2: x, 3: y, 4: width, 5: height, 6: z, 7: label, 8: color, 9: marks } = outline;
    this.id = id;
    this.kind = kind;
    this.x = x;
    this.y = y;
    this.width = width;
    this.height = height;
    this.z = z;
    this.label = label;
    this.color = color;
    /** @type {Marks} */
    this.marks = marks || UNMARKED;
    this.selected = false;
  }

  /** It is always there and always pinned, and is never selected. */
  get fixture() {
    return this.kind === "scratchpad" || this.kind === "brain";
  }

  /** It is a text to edit. */
  get written() {
    return /^(text|code|table|checklist|chart)$/.test(this.kind);
  }
}

/** Its box holds its curve, unless one of its ends is pinned. */
export class Link {
  /**
   * @param {LinkView} view
   * @param {Shape} source
   * @param {Shape} target
   */
  constructor(view, source, target) {
    const [id, , , label, color, sourceSide, targetSide, sourceEnd, targetEnd] = view;
    this.view = view;
    this.id = id;
    this.label = label;
    this.color = color;
    this.ends = [source, target];
    this.sides = [sourceSide, targetSide];
    this.arrows = [sourceEnd === "arrow", targetEnd !== "none"];
    this.x = this.y = this.width = this.height = 0;
  }
}

export class Board {
  constructor() {
    /** @type {Map<string, Shape>} */
    this.shapes = new Map();
    /** @type {Map<string, Link>} */
    this.links = new Map();
    /** @type {Set<Shape>} */
    this.pinned = new Set();
    /** @type {Set<Link>} */
    this.pinnedLinks = new Set();
    /** @type {Map<Shape, Set<Link>>} */
    this.linksAt = new Map();
    /** @type {Grid<Shape>} */
    this.cards = new Grid();
    /** @type {Grid<Shape>} */
    this.groups = new Grid();
    /** @type {Grid<Link>} */
    this.linkGrid = new Grid();
    /** Counts the changes. */
    this.version = 0;
  }

  /** @param {Update} update */
  update({ outlines = [], removed = [], links = [], unlinked = [] }) {
    for (const id of unlinked) this.unlink(id);
    for (const outline of outlines) this.put(new Shape(outline));
    for (const id of removed) this.remove(id);
    for (const view of links) this.link(view);
  }

  /**
   * @param {Shape} shape
   * @param {Partial<Shape>} change
   */
  change(shape, change) {
    if (this.shapes.get(shape.id) !== shape) return;
    const links = this.linksAt.get(shape);
    this.unfile(shape);
    if (links) links.forEach((link) => this.unfileLink(link));
    this.file(Object.assign(shape, change));
    if (links) links.forEach((link) => this.fileLink(link));
  }

  /**
   * The unpinned shapes that overlap a box of the world.
   * @param {Box} box
   */
  within(box) {
    return this.cards.within(box).concat(this.groups.within(box));
  }

  /** @param {Box} box */
  linksWithin(box) {
    return this.linkGrid.within(box).concat([...this.pinnedLinks]);
  }

  /** @param {Shape} shape */
  put(shape) {
    const old = this.shapes.get(shape.id);
    if (old && old.kind === shape.kind) return this.change(old, Object.assign(shape, { selected: old.selected }));
    const links = [...((old && this.linksAt.get(old)) || [])];
    this.remove(shape.id);
    this.shapes.set(shape.id, shape);
    this.file(shape);
    for (const { view } of links) this.link(view);
  }

  /** @param {string} id */
  remove(id) {
    const shape = this.shapes.get(id);
    if (!shape) return;
    for (const link of this.linksAt.get(shape) || []) this.unlink(link.id);
    this.linksAt.delete(shape);
    this.unfile(shape);
    this.shapes.delete(id);
  }

  /** @param {LinkView} view */
  link(view) {
    this.unlink(view[0]);
    const [source, target] = [this.shapes.get(view[1]), this.shapes.get(view[2])];
    if (!source || !target) return;
    const link = new Link(view, source, target);
    this.links.set(link.id, link);
    for (const end of link.ends) this.linksAt.set(end, (this.linksAt.get(end) || new Set()).add(link));
    this.fileLink(link);
  }

  /** @param {string} id */
  unlink(id) {
    const link = this.links.get(id);
    if (!link) return;
    for (const end of link.ends) (this.linksAt.get(end) || new Set()).delete(link);
    this.unfileLink(link);
    this.links.delete(id);
  }

  /** @param {Shape} shape */
  file(shape) {
    this.version++;
    (shape.marks.pinned ? this.pinned : shape.kind === "group" ? this.groups : this.cards).add(shape);
  }

  /** @param {Shape} shape */
  unfile(shape) {
    this.version++;
    if (!this.pinned.delete(shape)) (shape.kind === "group" ? this.groups : this.cards).remove(shape);
  }

  /** @param {Link} link */
  fileLink(link) {
    if (link.ends.some((end) => end.marks.pinned)) this.pinnedLinks.add(link);
    else this.linkGrid.add(Object.assign(link, grown(bounds(link.ends), REACH)));
  }

  /** @param {Link} link */
  unfileLink(link) {
    if (!this.pinnedLinks.delete(link)) this.linkGrid.remove(link);
  }
}
