import { Board } from "./board.js";
import { Camera } from "./camera.js";
import { NoticeList } from "./chrome/notices.js";
import { Toolbar } from "./chrome/toolbar.js";
import { showWorking } from "./chrome/working.js";
import { byId } from "./dom.js";
import { Keys } from "./hands/keys.js";
import { followKeyboard } from "./hands/keyboard.js";
import { followPointer } from "./hands/pointer.js";
import { followWheel } from "./hands/wheel.js";
import { Layer } from "./layer.js";
import { Link } from "./link.js";
import { Painter } from "./painter.js";
import { Selection } from "./selection.js";

/** @import {Update} from "./messages.js" */

const link = new Link(
  apply,
  (error) => notices.flash(error),
  () => (byId("gone").hidden = false),
);
const board = new Board();
const keys = new Keys();
const camera = new Camera(link, redraw);
const selection = new Selection(link, redraw);
const layer = new Layer(board, link, keys, redraw);
const painter = new Painter(/** @type {HTMLCanvasElement} */ (byId("paper")));
const notices = new NoticeList(link);
const run = followKeyboard(keys, link, layer, selection);
const toolbar = new Toolbar(keys, run);
followPointer({ board, camera, layer, link, selection, redraw }, run);
followWheel(camera);
link.beforeRun = () => camera.report();

let frame = 0;

function redraw() {
  frame = frame || requestAnimationFrame(draw);
}

function draw() {
  frame = 0;
  if (!camera.known) return;
  const far = layer.show(camera, board.within(camera.box), selection.ids);
  painter.paint(camera, far, selection.ids);
  toolbar.showZoom(camera.zoom);
  byId("welcome").hidden = board.shapes.size > 1;
}

/** @param {Update} update */
function apply(update) {
  for (const outline of update.outlines || []) board.put(outline);
  for (const id of update.removed || []) board.remove(id);
  if (update.camera) camera.follow(update.camera);
  if (update.selection) selection.show(update.selection);
  if (update.theme) {
    document.body.className = update.theme;
    painter.themeChanged();
  }
  if (update.bindings) {
    const first = !keys.bindings.length;
    keys.bind(update.bindings);
    toolbar.name();
    if (first) layer.edit("scratchpad");
  }
  if (update.live) {
    notices.show(update.live.notices);
    showWorking(update.live.working);
  }
  layer.update(update);
  if (update.outlines || update.removed || update.theme) redraw();
}
