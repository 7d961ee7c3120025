// Asks for a path. A browser's own file dialog never tells the page one, and a canvas needs it to find its vault.

/** @import {Desk} from "../desk.js" */
/** @import {Choice} from "./picker.js" */

/** @param {Desk} desk */
export function addFileDialogs({ board, notices, own, picker, selection, shell }) {
  let folder = "~/";

  /**
   * @param {string} typed
   * @param {(path: string) => Partial<Choice> | null} forFile
   * @returns {Promise<Choice[]>}
   */
  async function listed(typed, forFile) {
    /** @type {string[]} */
    const paths = (await shell.run("files.list", { start: typed })).value || [];
    return paths
      .filter((path) => path.endsWith("/") || forFile(path))
      .map((path) => ({
        title: path.replace(/.*\/(?=.)/, ""),
        act() {},
        ...(path.endsWith("/") ? { icon: "folder", completes: path } : { icon: "file", ...forFile(path) }),
      }));
  }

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
    const offer = async (/** @type {string} */ typed) => {
      const path = typed.endsWith("/") ? typed + name : typed;
      const there = await listed(typed, (file) => (file === path ? {} : null));
      const verb = there.some(({ completes }) => !completes) ? "Replace" : "Save as";
      const saving = { title: `${verb} ${path}`, icon: "download", act: () => use("canvas.export", path, { id }) };
      return { choices: [saving, ...there.filter(({ completes }) => completes)], note: "" };
    };
    picker.open("Where to save it", offer, folder + name);
  }

  own.set("canvas.import", () => {
    const offer = async (/** @type {string} */ typed) => {
      const choices = await listed(typed, (path) => ({ act: () => use("canvas.import", path) }));
      const lack = typed.endsWith("/") ? "There is nothing in that folder." : "Nothing there has that name.";
      const note = choices.length ? "Choose a canvas, a note, a picture or any file." : lack;
      return { choices, note };
    };
    picker.open("The file to import", offer, folder);
  });
  own.set("canvas.export", () => save("Yuu.canvas"));
  own.set("entity.export", (id) => {
    const shape = board.shapes.get(id) || selection.only;
    if (!shape) return notices.flash({ kind: "error", text: "Select one card to export." });
    const ending = { file: "", image: "", group: ".canvas" }[/** @type {"file"} */ (shape.kind)];
    save(shape.label.replace(/[/\\…]|[.?!]+$/g, "") + (ending === undefined ? ".md" : ending), shape.id);
  });
}
