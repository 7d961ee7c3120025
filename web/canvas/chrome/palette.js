import { within } from "../dom.js";
import { addMenu } from "./menu.js";

/** @import {Desk} from "../desk.js" */

// Their keys are plain from their names, and would crowd out the rest.
const OBVIOUS = /^(nudge|shove|walk|gather|clipboard)\./;
const BY_HAND =
  "Double-click to write a note. Scroll to move, and hold Ctrl to zoom. Arrows nudge, and Ctrl+arrows go from card to card.";

/**
 * Every command that has a title, with its key. Opened by ?, it starts as a sheet of those that have one.
 * @param {Desk} desk
 */
export function addPalette(desk) {
  const { keys, own, picker } = desk;

  /** @type {string[]} The latest first. */
  let used = [];

  /**
   * @param {string} typed
   * @param {string[]} commands
   * @param {Record<string, string>} given The arguments of some.
   */
  function offer(
    typed,
    commands = [...new Set([...used, ...keys.shortcuts.map(({ command }) => command)])],
    given = {},
  ) {
    const words = typed.toLowerCase().split(/\s+/);
    const titles = new Map(keys.shortcuts.map(({ command, title }) => [command, title]));
    const titleOf = (/** @type {string} */ command) => titles.get(command) || "";
    const matching = commands.filter((command) =>
      words.every((word) => `${titleOf(command)} ${command}`.toLowerCase().includes(word)),
    );
    // Someone who types "web" is likelier to want a new page than to go back in one.
    const first = matching.filter((command) =>
      [words[0], `new ${words[0]}`].some((start) => titleOf(command).toLowerCase().startsWith(start)),
    );
    const choices = [...new Set([...first, ...matching])].map((command) => ({
      title: titleOf(command),
      aside: keys.spell(command),
      act() {
        used = [command, ...used];
        return desk.run(command, given[command]);
      },
    }));
    return { choices, note: choices.length ? "" : "No command has those words." };
  }

  function showKeys() {
    const keyed = keys.shortcuts
      .map(({ command }) => command)
      .filter((name) => keys.spell(name) && !OBVIOUS.test(name));
    picker.open("These are the keys. Type to find any command.", (typed) => {
      picker.dialog.classList.toggle("keys", !typed);
      return typed ? offer(typed) : { ...offer("", keyed), note: BY_HAND };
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
  own.set("palette.open", () => picker.open("Type a command", offer));
  addMenu(desk, offer);
}
