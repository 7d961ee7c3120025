import { byId, within } from "../dom.js";

/** @import {Layer} from "../layer.js" */
/** @import {Link} from "../link.js" */
/** @import {Selection} from "../selection.js" */
/** @import {Keys} from "./keys.js" */
/** @typedef {(command: string, given?: Record<string, unknown>) => Promise<void>} Run */

const REPEATS = /^(nudge|undo|redo|camera\.zoom)$/;

/**
 * @param {Keys} keys
 * @param {Link} link
 * @param {Layer} layer
 * @param {Selection} selection
 * @returns {Run} Runs a command as its key would.
 */
export function followKeyboard(keys, link, layer, selection) {
  /** @type {Run} */
  const run = async (command, given) => {
    const { value } = await link.run(command, given);
    if (command === "entity.create" && value) layer.edit(value);
  };

  addEventListener("keydown", (event) => {
    const name = keys.name(event);
    const card = within(event, "textarea") && within(event, ".card");
    const binding = keys.bindings.find((b) => b.keys === name && (b.while_typing || !card));
    if (name === "enter" && within(event, "button, a")) return;
    if (binding) {
      if (!event.repeat || REPEATS.test(binding.command)) run(binding.command, binding.arguments);
    } else if (card && name === "enter" && !card.classList.contains("text")) {
      if (!event.repeat) run("entity.send", { id: card.dataset.id });
    } else if (card && name === "escape") {
      (card.tabIndex < 0 ? byId("stage") : card).focus();
    } else if (name === "f2" && selection.ids.size === 1) {
      layer.edit([...selection.ids][0]);
    } else {
      // Typing on the bare canvas goes to the scratchpad.
      if (!card && /^(shift\+)?\S$|^primary\+v$/.test(name)) layer.edit("scratchpad");
      return;
    }
    event.preventDefault();
  });

  addEventListener("focusin", (event) => {
    const card = within(event, "#world .card");
    const id = card && card.dataset.id;
    if (id && !selection.ids.has(id)) selection.set([id]);
  });
  // Focus on something out of view makes the browser scroll to it, which only the camera may do.
  byId("stage").addEventListener("scroll", () => byId("stage").scrollTo(0, 0));
  return run;
}
