// Opens whatever is selected for editing: a note's text, or the one line of anything else.

import { along, curveOf } from "../curves.js";
import { byId, make } from "../dom.js";
import { GROUP_LABEL } from "../paint/painter.js";

/** @import {Shape} from "../board.js" */
/** @import {Point} from "../boxes.js" */
/** @import {Desk} from "../desk.js" */

const WIDTH = 240;

/** @param {Desk} desk */
export function addEditing(desk) {
  const { board, camera, layer, own, selection, shell } = desk;

  own.set("entity.create", (place) => create(place ? JSON.parse(place) : {}));
  own.set("entity.group", async () => {
    // The line is there before the group, or a name that is typed at once would go to the scratchpad, and be sent.
    const made = shell.run("entity.group");
    const line = editLine("Name", "", async (title) => {
      const { value: id } = await made;
      if (id) shell.run("entity.title", { id, title });
    });
    const group = board.shapes.get((await made).value);
    if (group) line.follow(() => namePlace(group));
    else byId("stage").focus();
  });
  own.set("task.show", async () => (await shell.run("task.show")).error || desk.run("entity.open"));
  own.set("entity.open", () => {
    const shape = selection.only;
    if (shape && shape.marks.picture && shape.kind !== "browser") return desk.run("entity.enlarge");
    if (!shape || !/^(conversation|plan|browser)$/.test(shape.kind)) return desk.run("entity.edit");
    if (!layer.cards.has(shape.id)) shell.run("camera.fit", { ids: [shape.id] });
    layer.whenFilled(shape.id, (card) => card.edit());
  });
  own.set("entity.edit", () => {
    const [link, shape] = [board.links.get(selection.link), selection.only];
    const curve = link && curveOf(link, camera);
    if (link && curve) {
      const { x, y } = along(curve, 0.5);
      const save = (/** @type {string} */ label) => shell.run("link.label", { id: link.id, label });
      editLine("Label", link.label, save).follow(() => ({ x: x - WIDTH / 2, y: y - 16 }));
    } else if (shape && shape.written) {
      layer.edit(shape.id);
    } else if (shape && shape.kind === "file" && /\.(md|markdown|txt)$/i.test(shape.label)) {
      shell
        .run("entity.as_note", { id: shape.id })
        .then(({ error }) => error || requestAnimationFrame(() => layer.edit(shape.id)));
    } else if (shape) {
      const save = (/** @type {string} */ title) => shell.run("entity.title", { id: shape.id, title });
      editLine("Name", shape.label, save).follow(() => namePlace(shape));
    }
  });

  /** @param {Shape} shape */
  function namePlace(shape) {
    const { x, y } = layer.enlarged ? { x: (innerWidth - WIDTH) / 2, y: 20 } : camera.place(shape);
    return shape.kind === "group" ? { x, y: y - GROUP_LABEL - 8 } : { x: x + 8, y: y + 8 };
  }

  /** @param {Partial<Point>} place */
  async function create(place) {
    // It holds what is typed before a busy shell has made the note.
    const early = make("textarea", "early");
    early.addEventListener("keydown", (event) => event.key === "Escape" && byId("stage").focus());
    document.body.append(early);
    early.focus();
    const { value } = await shell.run("entity.create", place);
    const finished = document.activeElement !== early;
    if (value || early.value) layer.edit(value || "scratchpad");
    if (early.value) document.execCommand("insertText", false, early.value);
    if (finished || document.activeElement === early) byId("stage").focus();
    early.remove();
    return value;
  }
}

/**
 * It takes the keys at once, and shows when it is given its place.
 * @param {string} name
 * @param {string} value
 * @param {(value: string) => unknown} save
 */
function editLine(name, value, save) {
  const input = Object.assign(make("input", "panel line"), { value, placeholder: name, dir: "auto", maxLength: 1000 });
  input.setAttribute("aria-label", name);
  input.style.cssText = "left:0;top:0;opacity:0";
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.isComposing) input.value = value;
    if (["Enter", "Escape"].includes(event.key) && !event.isComposing && event.keyCode !== 229) byId("stage").focus();
  });
  input.addEventListener("blur", () => {
    if (document.activeElement === input) return;
    if (input.value !== value) save(input.value);
    setTimeout(() => input.remove());
  });
  document.body.append(input);
  input.focus();
  input.select();

  /** @param {() => Point} place Asked at each frame, since the camera may be on its way. */
  function follow(place) {
    const at = place();
    const [x, y] = [Math.max(8, Math.min(at.x, innerWidth - WIDTH - 8)), Math.max(8, Math.min(at.y, innerHeight - 40))];
    input.style.cssText = `left:${x}px;top:${y}px;width:${WIDTH}px`;
    if (input.isConnected) requestAnimationFrame(() => follow(place));
  }
  return { follow };
}
