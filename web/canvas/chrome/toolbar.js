import { button, byId, icon, label, make, write } from "../dom.js";

/** @import {Desk} from "../desk.js" */

const TOOLS = [
  ["entity.create", "sticky-note"],
  ["search.open", "search"],
  ["palette.open", "command"],
  ["zoom.out", "minus"],
  ["zoom.reset", ""],
  ["zoom.in", "plus"],
  ["camera.fit", "maximize"],
  ["theme.toggle", "sun-moon"],
  ["settings.open", "settings"],
];

export class Toolbar {
  /** @param {Desk} desk */
  constructor(desk) {
    this.keys = desk.keys;
    this.zoom = make("span", "zoom");
    this.buttons = TOOLS.map(([command, face]) => button("", () => desk.run(command), face ? icon(face) : this.zoom));
    this.leave = button(
      "Leave the parking lot",
      () => desk.run("parking.leave"),
      icon("undo-2"),
      "Leave the parking lot",
    );
    this.leave.hidden = true;
    const help = button("Show the keys (?)", () => desk.run("keys.show"), icon("keyboard"));
    byId("toolbar").append(...this.buttons, help, this.leave);
  }

  name() {
    for (const { command, title } of this.keys.shortcuts) {
      const tool = this.buttons[TOOLS.findIndex(([name]) => name === command)];
      if (tool) label(tool, this.keys.describe(title, command));
    }
  }

  /** @param {number} zoom */
  showZoom(zoom) {
    write(this.zoom, `${Math.round(zoom * 100)}%`);
  }

  /** @param {boolean} there */
  showLot(there) {
    this.leave.hidden = !there;
    byId("toolbar").classList.toggle("in-the-lot", there);
  }
}
