/** @import {Desk} from "../desk.js" */

/**
 * Every command that has a title, with its key.
 * @param {Desk} desk
 */
export function addPalette(desk) {
  const { keys, own, picker } = desk;

  /** @param {string} typed */
  function offer(typed) {
    const words = typed.toLowerCase().split(/\s+/);
    const matching = keys.shortcuts.filter(({ command, title }) =>
      words.every((word) => `${title} ${command}`.toLowerCase().includes(word)),
    );
    const first = matching.filter(({ title }) => title.toLowerCase().startsWith(words[0]));
    const choices = [...new Set([...first, ...matching])].map(({ command, title }) => ({
      title,
      aside: keys.spell(command),
      act: () => desk.run(command),
    }));
    return { choices, note: choices.length ? "" : "No command has those words." };
  }

  own.set("palette.open", () => picker.open("Type a command", offer));
}
