// Names a key press as the table of commands does, and a command's key as a person would.

import { IN_HOST } from "../shell.js";
import { forBrowser } from "./kept.js";

/** @import {Shortcut} from "../messages.js" */

const MAC = navigator.platform.startsWith("Mac");
/** @type {Record<string, string>} */
const BY_PLACE = {
  Equal: "=",
  Minus: "-",
  Period: ".",
  Comma: ",",
  Slash: "/",
  BracketLeft: "[",
  BracketRight: "]",
};

/** @param {KeyboardEvent | MouseEvent} event */
export function primary(event) {
  return MAC ? event.metaKey : event.ctrlKey;
}

export class Keys {
  constructor() {
    /** @type {Shortcut[]} */
    this.shortcuts = [];
  }

  /** @param {Shortcut[]} shortcuts */
  bind(shortcuts) {
    this.shortcuts = IN_HOST ? shortcuts : forBrowser(shortcuts, MAC);
    for (const hint of document.querySelectorAll("kbd")) hint.textContent = this.spell(hint.dataset.command || "");
  }

  /**
   * What a press may be called, the likeliest first. A Latin letter goes by what is printed on it. Any other key goes
   * by its sign, whether or not that took Shift, and then by its place, which serves other alphabets and AZERTY's digits.
   * @param {KeyboardEvent} event
   */
  names(event) {
    if (event.isComposing || event.keyCode === 229) return [];
    const typed = event.key === " " ? "space" : event.key.toLowerCase().replace(/^arrow/, "");
    const held = `${primary(event) ? "primary+" : ""}${event.altKey ? "alt+" : ""}`;
    const all = `${held}${event.shiftKey ? "shift+" : ""}`;
    if (/^[a-z]/.test(typed) && !/^(dead|unidentified)$/.test(typed)) return [all + typed];
    const place = BY_PLACE[event.code] || (/^(?:Key|Digit)(.)$/.exec(event.code) || ["", ""])[1];
    return [all + typed, held + typed, ...(place && held ? [all + place.toLowerCase()] : [])];
  }

  /** @param {KeyboardEvent} event */
  command(event) {
    for (const name of this.names(event)) {
      const shortcut = this.shortcuts.find(({ keys }) => keys.includes(name));
      if (shortcut) return { command: shortcut.command, name };
    }
    return null;
  }

  /** @param {string} command */
  spell(command) {
    const shortcut = this.shortcuts.find((one) => one.command === command);
    const keys = ((shortcut && shortcut.keys[0]) || "").replace("primary", MAC ? "cmd" : "ctrl");
    return keys.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
  }

  /**
   * @param {string} name
   * @param {string} command
   */
  describe(name, command) {
    const keys = this.spell(command);
    return keys ? `${name} (${keys})` : name;
  }
}
