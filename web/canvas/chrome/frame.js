// What surrounds the selection: a bar of the commands that apply to it, and dots to draw links from.

import { css, overlap } from "../boxes.js";
import { PRESETS } from "../colors.js";
import { along, curveOf } from "../curves.js";
import { button, byId, icon, make, write } from "../dom.js";
import { furniture } from "./furniture.js";

/** @import {Box} from "../boxes.js" */
/** @import {Desk} from "../desk.js" */

const GAP = 28;
const BAR = 40;
export const HEADER = 56;
/** @type {[command: string, icon: string, applies: RegExp][]} */
const TOOLS = [
  ["entity.edit", "pencil", /one|link/],
  ["entity.enlarge", "maximize-2", /one (?!group|conversation|plan|browser)/],
  ["plan.create", "clipboard-list", /conversation/],
  ["entity.weight", "weight", /one|many/],
  ["entity.pin", "pin", /one/],
  ["align.left", "align-start-vertical", /many/],
  ["align.top", "align-start-horizontal", /many/],
  ["entity.tidy", "layout-grid", /many/],
  ["entity.group", "group", /many/],
  ["entity.duplicate", "copy", /one|many/],
  ["entity.delete", "trash-2", /one|many|link/],
];

export class Frame {
  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    this.dots = byId("dots");
    for (const side of ["top", "right", "bottom", "left"]) {
      const dot = Object.assign(make("div", "dot"), { title: "Drag to another card to link them" });
      dot.dataset.side = side;
      this.dots.append(dot);
    }
    this.bar = byId("bar");
    this.built = "";
    this.said = make("p", "unseen");
    this.said.setAttribute("role", "status");
    this.bar.after(this.said);
    desk.selection.listeners.push(() => this.announce());
    const makeWay = new MutationObserver(() => this.bar.hidden || desk.redraw());
    makeWay.observe(byId("notices"), { childList: true });
    makeWay.observe(byId("world"), { attributeFilter: ["data-urgent"], subtree: true });
  }

  show() {
    const { camera, selection } = this.desk;
    const box = this.around();
    const inSight =
      box && box.x < camera.width && box.y < camera.height && box.x + box.width > 0 && box.y + box.height > 0;
    this.bar.hidden = !inSight;
    this.dots.hidden = !inSight || !selection.only || box.width < GAP;
    if (!inSight) return;
    this.build(selection.what);
    this.dots.style.cssText = css(box);
    const { x, y } = this.spot(box);
    this.bar.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)`;
  }

  /**
   * Above the selection, or else in the toolbar's row, or else below: where it hides no furniture, no header, and
   * nothing that waits for the user.
   * @param {Box} box
   */
  spot(box) {
    const { camera } = this.desk;
    const width = this.bar.offsetWidth;
    const x = Math.max(8, Math.min(box.x + (box.width - width) / 2, camera.width - width - 8));
    const toolbar = byId("toolbar").getBoundingClientRect();
    const spots = [
      [x, Math.max(toolbar.top, box.y - GAP - BAR)],
      [toolbar.right + 8, toolbar.top],
      [x, box.y + box.height + GAP],
      [toolbar.left, toolbar.bottom + 8],
    ].map(([x, y]) => ({ x, y, width, height: BAR }));
    const urgent = [...document.querySelectorAll("[data-urgent]")].map((part) => part.getBoundingClientRect());
    const spared = [...furniture(), ...urgent, { ...box, height: Math.min(box.height, HEADER * camera.zoom) }];
    const fits = (/** @type {Box} */ spot) => spot.x + width <= camera.width && spot.y + BAR <= camera.height;
    return spots.find((spot) => fits(spot) && !spared.some((other) => overlap(spot, other))) || spots[3];
  }

  /** For a screen reader: a card that is far off has no element to be read. */
  announce() {
    const { only, shapes, link } = this.desk.selection;
    const what = only ? `${only.kind}: ${only.label}` : link ? "a link" : `${shapes.length || "no"} cards`;
    write(this.said, `Selected ${what}`);
  }

  /** @returns {Box | null} */
  around() {
    const { board, camera, selection } = this.desk;
    const link = board.links.get(selection.link);
    const curve = link && curveOf(link, camera);
    if (curve) return { ...along(curve, 0.5), width: 0, height: 0 };
    return selection.only ? camera.place(selection.only) : selection.box && camera.toWindow(selection.box);
  }

  /** @param {string} what */
  build(what) {
    if (what === this.built) return;
    this.built = what;
    const { keys, selection, shell } = this.desk;
    /** @type {(command: string, face: Node) => HTMLElement} */
    const tool = (command, face) => {
      const { title } = keys.shortcuts.find((one) => one.command === command) || { title: "" };
      return button(keys.describe(title, command), () => this.desk.run(command), face);
    };
    const swatches = ["none", ...PRESETS].map((name) => {
      const swatch = make("i", "");
      swatch.style.background = name === "none" ? "" : `var(--${name})`;
      return tool(`color.${name}`, swatch);
    });
    const tools = TOOLS.filter(([, , applies]) => applies.test(what)).map(([command, face]) =>
      tool(command, icon(face)),
    );
    const reverse = () => shell.run("link.reverse", { id: selection.link });
    if (what === "link") tools.splice(1, 0, button("Turn it around", reverse, icon("arrow-left-right")));
    const more = button(
      "More commands",
      () => this.desk.run("menu.open", JSON.stringify(under(more))),
      icon("ellipsis"),
    );
    if (what !== "link") tools.push(more);
    this.bar.textContent = "";
    this.bar.append(make("div", "swatches", ...swatches), ...tools);
  }
}

/** @param {HTMLElement} element */
function under(element) {
  const { left, bottom } = element.getBoundingClientRect();
  return { x: left, y: bottom + 8 };
}
