/** @import {Desk} from "../desk.js" */

const ON_THE_SELECTION = /^(entity\.(?!create|send)|clipboard|conversation|plan|link|align|zoom\.selection)/;

/**
 * Every command that has a title, with its key.
 * @param {Desk} desk
 */
export function addPalette(desk) {
  const { keys, own, picker } = desk;

  /**
   * @param {string} typed
   * @param {RegExp} wanted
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

  own.set("palette.open", (only) =>
    picker.open("Type a command", (typed) => offer(typed, only && !typed ? ON_THE_SELECTION : /./)),
  );
}
