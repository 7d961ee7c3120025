import { within } from "../dom.js";

/** @import {Desk} from "../desk.js" */

const ON_THE_SELECTION = /^(entity\.(?!create|send)|clipboard|conversation|plan|link|align|zoom\.selection)/;
// Their keys are plain from their names, and would crowd out the rest.
const OBVIOUS = /^(nudge|shove|clipboard)\./;
const BY_HAND =
  "Double-click to write a note. Scroll to move, and hold Ctrl to zoom. Arrow keys move the selection. " +
  "Shift+Enter is a new line.";

/**
 * Every command that has a title, with its key. Opened by ?, it starts as a sheet of those that have one.
 * @param {Desk} desk
 */
export function addPalette(desk) {
  const { keys, own, picker } = desk;

  /**
   * @param {string} typed
   * @param {Pick<RegExp, "test">} wanted
   */
  function offer(typed, wanted) {
    const words = typed.toLowerCase().split(/\s+/);
    const matching = keys.shortcuts.filter(
      ({ command, title }) =>
        wanted.test(command) && words.every((word) => `${title} ${command}`.toLowerCase().includes(word)),
    );
    const first = matching.filter(({ title }) => title.toLowerCase().startsWith(words[0]));
    const choices = [...new Set([...first, ...matching])].map(({ command, title }) => ({
      title,
      aside: keys.spell(command),
      act: () => desk.run(command),
    }));
    return { choices, note: choices.length ? "" : "No command has those words." };
  }

  function showKeys() {
    const keyed = { test: (/** @type {string} */ name) => Boolean(keys.spell(name)) && !OBVIOUS.test(name) };
    picker.open("These are the keys. Type to find any command.", (typed) => {
      picker.dialog.classList.toggle("keys", !typed);
      return typed ? offer(typed, /./) : { ...offer("", keyed), note: BY_HAND };
    });
  }

  picker.dialog.addEventListener("close", () => picker.dialog.classList.remove("keys"));
  own.set("keys.show", showKeys);
  // The scratchpad has the caret from the start, so ? has to work there too, for as long as it is empty.
  addEventListener(
    "keydown",
    (event) => {
      const bound = keys.command(event);
      if (!bound || bound.command !== "palette.open" || bound.name !== "?") return;
      const box = /** @type {HTMLTextAreaElement | null} */ (within(event, "dialog, input, textarea"));
      if (box && (box.value || !within(event, ".scratchpad"))) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      showKeys();
    },
    true,
  );
  own.set("palette.open", (only) =>
    picker.open("Type a command", (typed) => offer(typed, only && !typed ? ON_THE_SELECTION : /./)),
  );
}
