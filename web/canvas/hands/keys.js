// Names a key press as the table of bindings does, and a binding as a person would.

/** @import {Binding} from "../messages.js" */

const MAC = navigator.platform.startsWith("Mac");
/** @type {Record<string, string>} */
const BY_PLACE = { Equal: "=", NumpadAdd: "=", Minus: "-", NumpadSubtract: "-", Period: ".", Slash: "/" };

/** @param {KeyboardEvent | MouseEvent} event */
export function primary(event) {
  return MAC ? event.metaKey : event.ctrlKey;
}

export class Keys {
  constructor() {
    /** @type {Binding[]} */
    this.bindings = [];
  }

  /** @param {Binding[]} bindings */
  bind(bindings) {
    this.bindings = bindings;
    for (const hint of document.querySelectorAll("kbd")) hint.textContent = this.spell(hint.dataset.command || "");
  }

  /**
   * A Latin letter goes by what is printed on it, and digits and other alphabets by the key's place.
   * @param {KeyboardEvent} event
   */
  name(event) {
    if (event.isComposing || event.keyCode === 229) return "";
    const typed = event.key.toLowerCase();
    const place = BY_PLACE[event.code] || (/^(?:Key|Digit)(.)$/.exec(event.code) || [])[1];
    const key = /^[a-z]/.test(typed) || !place ? typed : place.toLowerCase();
    return [primary(event) && "primary", event.altKey && "alt", event.shiftKey && "shift", key]
      .filter(Boolean)
      .join("+");
  }

  /**
   * @param {string} command
   * @param {Record<string, unknown>} [given]
   */
  spell(command, given) {
    const same = (/** @type {Binding} */ b) => !given || JSON.stringify(b.arguments) === JSON.stringify(given);
    const binding = this.bindings.find((b) => b.command === command && same(b));
    const keys = binding ? binding.keys.replace("primary", MAC ? "cmd" : "ctrl") : "";
    return keys.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
  }

  /**
   * @param {string} name
   * @param {string} command
   * @param {Record<string, unknown>} [given]
   */
  describe(name, command, given) {
    const keys = this.spell(command, given);
    return keys ? `${name} (${keys})` : name;
  }
}
