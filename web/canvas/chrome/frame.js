// What surrounds the selection: a bar of the commands that apply to it, and dots to draw links from.

import { css } from "../boxes.js";
import { PRESETS } from "../colors.js";
import { along, curveOf } from "../curves.js";
import { button, byId, icon, make } from "../dom.js";

/** @import {Box} from "../boxes.js" */
/** @import {Desk} from "../desk.js" */

const GAP = 28;
const BAR = 40;
/** @type {[command: string, icon: string, applies: RegExp][]} */
const TOOLS = [
  ["entity.edit", "pencil", /one|link/],
  ["plan.create", "clipboard-list", /conversation/],
  ["entity.weight", "weight", /one|many/],
  ["entity.pin", "pin", /one/],
  ["align.left", "align-start-vertical", /many/],
  ["align.top", "align-start-horizontal", /many/],
  ["entity.tidy", "layout-grid", /many/],
  ["entity.group", "group", /many/],
  ["entity.duplicate", "copy", /one|many/],
  ["entity.delete", "trash-2", /one|many|link/],
  ["palette.open", "ellipsis", /one|many/],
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
    this.width = 0;
  }

  show() {
    const { camera, selection } = this.desk;
    const box = this.around();
    const inSight =
      box && box.x < camera.width && box.y < camera.height && box.x + box.width > 0 && box.y + box.height > 0;
    this.bar.hidden = !inSight;
    this.dots.hidden = !inSight || !selection.only || box.width < GAP;
    if (!inSight) return;
    this.build(selection.link ? "link" : selection.only ? `one ${selection.only.kind}` : "many");
    this.dots.style.cssText = css(box);
    const above = box.y - GAP - BAR;
    const x = Math.max(8, Math.min(box.x + (box.width - this.width) / 2, camera.width - this.width - 8));
    // Over a tall card it would hide the header, so it goes beside the toolbar if there is room.
    const top = box.y >= 64 && x > byId("toolbar").getBoundingClientRect().right ? 16 : 64;
    const y =
      above >= 64 ? above : box.y + box.height + GAP + BAR < camera.height - 128 ? box.y + box.height + GAP : top;
    this.bar.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)`;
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
    this.bar.textContent = "";
    this.bar.append(make("div", "swatches", ...swatches), ...tools);
    this.width = this.bar.offsetWidth;
  }
}
