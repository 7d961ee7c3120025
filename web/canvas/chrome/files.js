// Importing and exporting, by path: a canvas needs its own to find its vault.

import { askForPath, entry } from "./paths.js";

/** @import {Desk} from "../desk.js" */

/** @param {Desk} desk */
export function addFileDialogs(desk) {
  const { board, notices, own, selection, shell } = desk;
  let folder = "~/";

  /**
   * @param {string} command
   * @param {string} path
   * @param {Record<string, unknown>} more
   */
  function use(command, path, more = {}) {
    folder = path.replace(/[^/]*$/, "") || folder;
    shell.run(command, { path: path.includes("/") ? path : folder + path, ...more });
  }

  /**
   * @param {string} name
   * @param {string} [id]
   */
  function save(name, id) {
    askForPath(desk, "Where to save it", folder + name, ({ typed, paths, folders }) => {
      const path = typed.endsWith("/") ? typed + name : typed;
      const verb = paths.includes(path) ? "Replace" : "Save as";
      const saving = { title: `${verb} ${path}`, icon: "download", act: () => use("canvas.export", path, { id }) };
      return { choices: [saving, ...folders], note: "" };
    });
  }

  own.set("canvas.import", () =>
    askForPath(desk, "The file to import", folder, ({ typed, paths }) => {
      const choices = paths.map((path) => entry(path, () => use("canvas.import", path)));
      const lack = typed.endsWith("/") ? "There is nothing in that folder." : "Nothing there has that name.";
      return { choices, note: choices.length ? "Choose a canvas, a note, a picture or any file." : lack };
    }),
  );
  own.set("canvas.export", () => save("Yuu.canvas"));
  own.set("entity.export", (id) => {
    const shape = board.shapes.get(id) || selection.only;
    if (!shape) return notices.flash({ kind: "error", text: "Select one card to export." });
    const ending = { file: "", image: "", group: ".canvas" }[/** @type {"file"} */ (shape.kind)];
    save(shape.label.replace(/[/\\…]|[.?!]+$/g, "") + (ending === undefined ? ".md" : ending), shape.id);
  });
}
