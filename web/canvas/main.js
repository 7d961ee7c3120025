import { addPlanCommands } from "./cards/plan/commands.js";
import { showDeveloperControls } from "./chrome/developer.js";
import { addFileDialogs } from "./chrome/files.js";
import { Frame } from "./chrome/frame.js";
import { addInspector } from "./chrome/inspector.js";
import { addMicrophones } from "./chrome/microphones.js";
import { addTurnMoving } from "./chrome/moving.js";
import { Minimap } from "./chrome/minimap.js";
import { addPalette } from "./chrome/palette.js";
import { addSearch } from "./chrome/search.js";
import { addSettings } from "./chrome/settings.js";
import { addSnapshotDialogs } from "./chrome/snapshots.js";
import { Toolbar } from "./chrome/toolbar.js";
import { Working } from "./chrome/working.js";
import { Desk } from "./desk.js";
import { byId } from "./dom.js";
import { collectGarbage } from "./garbage.js";
import { followClipboard } from "./hands/clipboard.js";
import { addEditing } from "./hands/editing.js";
import { followKeyboard } from "./hands/keyboard.js";
import { followPointer } from "./hands/pointer.js";
import { restWhenIdle } from "./hands/rest.js";
import { followWheel } from "./hands/wheel.js";
import { Theme, followSystemTheme } from "./paint/theme.js";
import { IN_HOST, Shell } from "./shell.js";
import { shareWithOtherTabs } from "./tab.js";

/** @import {Update} from "./messages.js" */

const FIXTURES = 2;

const shell = new Shell(
  apply,
  (text) => desk.notices.flash({ kind: "error", text }),
  () => (byId("gone").hidden = false),
);
const desk = new Desk(shell, redraw);
const { board, camera, keys, layer, notices, painter, selection } = desk;
const toolbar = new Toolbar(desk);
const minimap = new Minimap(desk);
const working = new Working(desk);
const frame = new Frame(desk);
const features = [followKeyboard, followPointer, followClipboard, addEditing, addPalette, addSearch, addMicrophones];
for (const add of [...features, addFileDialogs, addSnapshotDialogs, addInspector, addTurnMoving, addSettings])
  add(desk);
addPlanCommands(desk);
followWheel(camera);
shareWithOtherTabs(desk);
// A browser has input methods, which a box that stops taking input would interrupt.
if (IN_HOST) restWhenIdle();
if (IN_HOST) collectGarbage(shell);
desk.own.set("memory.open", () => layer.edit("brain"));
desk.own.set("web.enter", (id) => (id ? layer.whenFilled(id, (card) => card.edit()) : shell.run("web.enter")));
desk.own.set("page.reload", () => location.reload());
shell.beforeRun = () => camera.report();

let request = 0;
let frames = 0;
/** @type {((took: number) => void) | null} */
let drawn = null;

function redraw() {
  request = request || requestAnimationFrame(draw);
}

function draw() {
  const began = performance.now();
  request = 0;
  if (!camera.known) return;
  camera.advance();
  painter.paint(camera, layer.show(camera, board.cards.within(camera.box)), selection.link);
  frame.show();
  working.show();
  minimap.show();
  toolbar.showZoom(camera.zoom);
  byId("welcome").hidden = board.shapes.size > FIXTURES || working.marks.size > 0;
  if (!frames++) shell.send({ type: "drawn" });
  if (drawn) drawn(performance.now() - began);
}

/** @param {Update} update */
function apply(update) {
  board.update(update);
  if (update.camera) camera.follow(update.camera);
  if (update.selection) selection.show(update.selection.map((id) => board.shapes.get(id)));
  else if (update.removed || update.unlinked) selection.dropRemoved();
  if (update.theme) {
    document.body.className = update.theme;
    painter.theme = new Theme();
  }
  if (update.shortcuts) {
    const first = !keys.shortcuts.length;
    keys.bind(update.shortcuts);
    toolbar.name();
    if (first) layer.edit("scratchpad");
    if (first && !IN_HOST) followSystemTheme(shell);
  }
  if (update.live) {
    notices.show(update.live.notices);
    if (update.live.working.length !== working.marks.size) redraw();
    working.update(update.live.working);
    toolbar.showLot(update.live.in_parking_lot);
    if (update.live.dev) drawn = drawn || showDeveloperControls(desk);
  }
  layer.update(update);
  if (update.edited) notices.withdrawUndo();
  for (const flash of update.flashes || []) notices.flash(flash);
  for (const { command, argument } of update.cues || []) desk.run(command, argument);
  if (update.outlines || update.removed || update.links || update.unlinked || update.theme) redraw();
}
