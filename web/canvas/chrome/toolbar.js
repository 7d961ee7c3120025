import { button, byId, icon, label, make, write } from "../dom.js";

/** @import {Run} from "../hands/keyboard.js" */
/** @import {Keys} from "../hands/keys.js" */

/** @type {[name: string, icon: string, command: string, given: Record<string, unknown>][]} */
const TOOLS = [
  ["New note", "sticky-note", "entity.create", { kind: "text" }],
  ["Zoom out", "minus", "camera.zoom", { by: 0.8 }],
  ["Zoom to 100%", "", "camera.set", { zoom: 1 }],
  ["Zoom in", "plus", "camera.zoom", { by: 1.25 }],
  ["Show everything", "maximize", "camera.fit", {}],
  ["Light or dark", "sun-moon", "theme.toggle", {}],
];

export class Toolbar {
  /**
   * @param {Keys} keys
   * @param {Run} run
   */
  constructor(keys, run) {
    this.keys = keys;
    this.zoom = make("span", "zoom");
    this.buttons = TOOLS.map(([name, face, command, given]) =>
      button(name, () => run(command, given), face ? icon(face) : this.zoom),
    );
    byId("toolbar").append(...this.buttons);
  }

  name() {
    TOOLS.forEach(([name, , command, given], i) => label(this.buttons[i], this.keys.describe(name, command, given)));
  }

  /** @param {number} zoom */
  showZoom(zoom) {
    write(this.zoom, `${Math.round(zoom * 100)}%`);
  }
}
