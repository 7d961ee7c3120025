import { writeClipboard } from "../dom.js";

/** @import {Desk} from "../desk.js" */

/** @param {Desk} desk */
export function addMicrophones({ own, picker, shell }) {
  own.set("dictation.device", () =>
    picker.open("The microphone to use", async (typed) => {
      /** @type {{names: string[], chosen: string}} */
      const { names, chosen } = (await shell.run("dictation.devices")).value;
      const choices = ["", ...names].map((name) => ({
        title: name || "The system's default",
        aside: name === chosen ? "In use" : "",
        icon: "mic",
        act: () => shell.run("dictation.device", { name }),
      }));
      return {
        choices: choices.filter(({ title }) => title.toLowerCase().includes(typed.toLowerCase())),
        note: names.length ? "" : "No microphone has been seen yet. Connect one, and turn dictation on.",
      };
    }),
  );
  own.set("clipboard.write", (text) => shell.run("clipboard.written", { ok: writeClipboard(text) }));

  // The device is held ready only while Yuu is in use.
  /** @type {boolean | null} Another tab may have said either. */
  let inUse = null;
  const tell = (/** @type {boolean} */ on) => () => {
    if (on !== inUse) shell.attempt("dictation.focus", { on: (inUse = on) });
  };
  addEventListener("blur", tell(false));
  for (const type of ["focus", "keydown", "pointerup"]) addEventListener(type, tell(true));
}
