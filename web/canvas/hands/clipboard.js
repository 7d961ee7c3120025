// Copy, cut, paste and drop.

import { byId, pixel, within, writeClipboard } from "../dom.js";
import { IN_HOST } from "../shell.js";

/** @import {Point} from "../boxes.js" */
/** @import {Desk} from "../desk.js" */

const CANVAS = "application/jsoncanvas+json";
const MAX_FILE = 256 * 2 ** 20;
const MAX_TEXT = 1000000;

/** @param {Desk} desk */
export function followClipboard({ camera, notices, own, selection, shell }) {
  /** @type {Point | null} */
  let pointer = null;

  /** Under the pointer, if that is on the bare canvas now: a card may have come since it last moved. */
  function here() {
    const under = pointer && document.elementFromPoint(pointer.x, pointer.y);
    return pointer && under && !under.closest(".panel, .card") ? camera.toWorld(pointer) : {};
  }

  async function copy() {
    const { ids } = selection;
    const { value } = await shell.run("entity.copy", { ids });
    if (value && value.canvas) writeClipboard(value.text || " ", { [CANVAS]: value.canvas });
    return value ? ids : [];
  }

  /**
   * @param {DataTransfer} data
   * @param {Partial<Point>} at
   */
  async function take(data, at) {
    // A link that is dragged from a browser may have its title as its plain text.
    const link = /^https?:\S+/im.exec(data.getData("text/uri-list"));
    const [canvas, text, files] = [data.getData(CANVAS), link ? link[0] : data.getData("text/plain"), [...data.files]];
    if (canvas || !files.length) return shell.run("entity.paste", { canvas, text, ...at });
    const step = files.length > 1 ? String(Math.random()) : "";
    for (const file of files) {
      try {
        await shell.run("canvas.add", { name: file.name, data: await base64(file), step, ...at });
      } catch (error) {
        notices.flash({ kind: "error", text: `${file.name} ${/** @type {Error} */ (error).message}` });
      }
    }
  }

  own.set("clipboard.copy", copy);
  own.set("clipboard.cut", async () => shell.run("entity.delete", { ids: await copy(), members: true }));
  own.set("canvas.dropped", (path) => shell.run("canvas.import", { path }));
  addEventListener("mousemove", (event) => (pointer = pixel(event)));
  document.documentElement.addEventListener("mouseleave", () => (pointer = null));

  addEventListener("paste", (event) => {
    const data = /** @type {DataTransfer} */ (event.clipboardData);
    const typing = within(event, "textarea, input");
    // An editor would take minutes to lay out a text that the shell is going to refuse.
    const { length } = data.getData("text/plain");
    if (typing && length <= MAX_TEXT && (length || !data.files.length)) return;
    event.preventDefault();
    take(data, typing ? {} : here());
  });

  addEventListener("dragover", (event) => {
    const files = event.dataTransfer && event.dataTransfer.types.includes("Files");
    if (files || !within(event, "textarea, input")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const data = /** @type {DataTransfer} */ (event.dataTransfer);
    // A page is never told a file's path, and a canvas needs its own to find its vault. Left alone, the host reports it.
    if (IN_HOST && data.files.length === 1 && /\.canvas$/i.test(data.files[0].name)) return;
    if (within(event, "textarea, input") && !data.files.length) return;
    event.preventDefault();
    byId("stage").focus();
    take(data, camera.toWorld(pixel(event)));
  });
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
function base64(file) {
  return new Promise((resolve, reject) => {
    if (file.size > MAX_FILE) throw new Error(`is larger than ${MAX_FILE >> 20} MB, the limit for one file.`);
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] || "");
    reader.onerror = () => reject(new Error("could not be read. If it is a folder, drop the files in it."));
    reader.readAsDataURL(file);
  });
}
