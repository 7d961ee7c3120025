// Lets one card fill the window, to be read. Its place and size on the canvas stay as they are.

import { overlap } from "../boxes.js";
import { button, byId, icon, pixel, within } from "../dom.js";

/** @import {Shape} from "../board.js" */
/** @import {Desk} from "../desk.js" */

const ON_THE_CANVAS = /^(zoom|camera|parking|task|link|align)\.|^entity\.(create|pin)/;

/** @param {Desk} desk */
export function addEnlarging(desk) {
  const { before, board, camera, layer, notices, own, redraw, selection, shell } = desk;
  const stage = byId("stage");
  const back = button("Back to the canvas (Escape)", () => show(null), icon("minimize-2"));
  stage.append(Object.assign(back, { id: "back", className: "panel", hidden: true }));

  /** @param {Shape | null} shape */
  function show(shape) {
    if (shape === layer.enlarged) return;
    layer.enlarged = shape;
    back.hidden = !shape;
    stage.classList.toggle("enlarging", Boolean(shape));
    redraw();
  }

  own.set("entity.enlarge", (id) => {
    const shape = board.shapes.get(id) || selection.only || layer.addressed;
    if (layer.enlarged) return show(null);
    if (!shape || shape.kind === "group") return notices.flash({ kind: "error", text: "Select one card first." });
    selection.set([shape]);
    // What goes with a thought is what the camera has in view.
    if (!shape.marks.pinned && !overlap(shape, camera.box)) shell.run("camera.fit", { ids: [shape.id] });
    stage.focus();
    show(shape);
    layer.whenFilled(shape.id, (card) => (shape.kind === "conversation" ? card.edit() : card.element.focus()));
  });

  // No drag begins on such a card, so the menu need not wait for the release. A prevented menu is ours to show.
  addEventListener("contextmenu", (event) => {
    if (event.defaultPrevented && within(event, ".enlarged") && !within(event, ".takes-pointer"))
      desk.run("menu.open", JSON.stringify(pixel(event)));
  });

  // Whatever turns to the canvas again ends it: another selection, a command for the camera, or the scratchpad.
  selection.listeners.push(() => selection.only === layer.enlarged || show(null));
  before.push((command) => ON_THE_CANVAS.test(command) && show(null));
  addEventListener("focusin", (event) => within(event, ".fixture") && show(null));
  addEventListener(
    "mousedown",
    (event) => {
      if (event.target !== byId("pinned")) return;
      event.stopPropagation();
      show(null);
    },
    true,
  );
}
