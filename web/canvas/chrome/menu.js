// The commands for what is selected, at the pointer.

import { writeClipboard } from "../dom.js";

/** @import {Desk} from "../desk.js" */

/** @type {[commands: string, applies: RegExp][]} */
const ENTRIES = [
  ["entity.create web.new canvas.import select.all camera.fit parking.show snapshot.save canvas.export", /nothing/],
  ["entity.enlarge", /one (?!group)/],
  ["entity.edit", /one|link/],
  ["call.toggle plan.create", /conversation$/],
  ["conversation.park", /(conversation|plan)$/],
  ["conversation.restore", /parked/],
  ["web.reload web.external web.close", /browser/],
  ["entity.send", /text|code|table|checklist/],
  ["link.create", /two/],
  ["entity.group", /many/],
  ["entity.tidy align.left align.centre align.right align.top align.middle align.bottom", /many|group/],
  ["entity.weight entity.pin clipboard.copy clipboard.cut entity.duplicate entity.front entity.back", /one|many/],
  ["entity.export", /one/],
  ["entity.delete", /one|many|link/],
];
// What they do cannot be seen while a card fills the window.
const UNSEEN = /^entity\.(enlarge|weight|pin|duplicate|front|back)$/;

/**
 * @param {Desk} desk
 * @param {(typed: string, commands?: string[], given?: Record<string, string>) => import("./picker.js").Offer} offer
 */
export function addMenu(desk, offer) {
  const { camera, layer, own, picker, selection } = desk;
  own.set("menu.open", (at) => {
    const entries = ENTRIES.filter(([, applies]) => applies.test(selection.what));
    const commands = entries
      .map(([names]) => names)
      .join(" ")
      .split(" ")
      .filter((command) => !layer.enlarged || !UNSEEN.test(command));
    const { x, y } = camera.toWorld(JSON.parse(at));
    const given = { "entity.create": JSON.stringify({ x: Math.round(x), y: Math.round(y) }) };
    const text = String(getSelection());
    const { choices } = offer("", commands, given);
    if (layer.enlarged)
      choices.unshift({ title: "Back to the canvas", aside: "Escape", act: () => desk.run("entity.enlarge") });
    if (text) choices.unshift({ title: "Copy the selected text", act: () => writeClipboard(text) });
    picker.open("Type any command", (typed) => (typed ? offer(typed) : { choices, note: "" }), "", JSON.parse(at));
  });
}
