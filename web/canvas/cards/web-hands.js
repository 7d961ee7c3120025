// Gives a live page the mouse, and the keys from a click in it until Escape.

import { make } from "../dom.js";

/** @import {Gesture} from "../hands/gestures.js" */
/** @import {Keys} from "../hands/keys.js" */
/** @import {Mouse} from "../messages.js" */
/** @import {WebCard} from "./web.js" */

/** @type {Record<string, string>} */
const STEPS = { "alt+left": "web.back", "alt+right": "web.forward", "primary+r": "web.reload", f5: "web.reload" };
// Of Yuu's keys, a page takes those that write or edit. The others work as they do anywhere.
const THE_PAGES = /^(?!primary|alt)|^primary\+(shift\+)?([abiuyz]|left|right|up|down|home|end|backspace|delete|enter)$/;

export class WebHands {
  /**
   * @param {WebCard} card
   * @param {Keys} keys
   */
  constructor(card, keys) {
    this.card = card;
    this.keys = keys;
    /** It has the focus on the page's behalf, so that pasting, dead keys and input methods work. */
    this.box = make("textarea", "keys");
    this.box.setAttribute("aria-label", "The page. Escape leaves it.");
    this.box.addEventListener("keydown", (event) => this.keyDown(event));
    for (const type of ["focus", "blur"])
      this.box.addEventListener(type, () =>
        card.element.classList.toggle("entered", document.activeElement === this.box),
      );
    this.box.addEventListener("keyup", (event) => this.key(event, ""));
    this.box.addEventListener("compositionend", () => this.insert());
    this.box.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || this.insert());
    card.screen.addEventListener("mousemove", (event) => event.buttons || this.mouse("mouseMoved", event));
    card.screen.addEventListener("turn", (event) => {
      const { deltaX: dx, deltaY: dy } = /** @type {WheelEvent} */ (event);
      this.mouse("mouseWheel", /** @type {WheelEvent} */ (event), { dx, dy });
    });
  }

  /**
   * @param {MouseEvent} pressed
   * @returns {Gesture}
   */
  press(pressed) {
    let last = pressed;
    this.box.focus();
    this.mouse("mousePressed", pressed, { held: true, clicks: pressed.detail });
    return {
      move: (_, event) => this.mouse("mouseMoved", (last = event), { held: true }),
      end: () => this.mouse("mouseReleased", last, { clicks: pressed.detail }),
    };
  }

  /**
   * @param {Mouse["action"]} action
   * @param {MouseEvent} event
   * @param {Partial<Mouse>} more
   */
  mouse(action, event, more = {}) {
    const { view, stream, shape } = this.card;
    const box = view.getBoundingClientRect();
    const zoom = box.width / view.offsetWidth;
    const [x, y] = [(event.clientX - box.left) / zoom, (event.clientY - box.top) / zoom];
    stream.send({ type: "mouse", id: shape.id, action, x, y, modifiers: modifiers(event), held: false, ...more });
  }

  /** @param {KeyboardEvent} event */
  keyDown(event) {
    const { card } = this;
    const [name] = this.keys.names(event);
    const bound = this.keys.command(event);
    const composes = !name || event.key === "Dead";
    const ours = /^(primary\+[clx]|primary\+(shift\+)?v|shift\+insert)$/.test(name) || name in STEPS;
    if (!composes && !ours && bound && !THE_PAGES.test(bound.name)) return;
    event.stopPropagation();
    if (composes || /^primary.*\+v$|insert$/.test(name)) return;
    event.preventDefault();
    if (name in STEPS) card.run(STEPS[name]);
    else if (name === "primary+l") card.editAddress();
    else if (ours) card.stream.send({ type: "copy", id: card.shape.id, cut: name === "primary+x" });
    else this.key(event, written(event));
    if (name === "escape") card.element.focus();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {string} text
   */
  key(event, text) {
    const { key, code, keyCode: number, type } = event;
    const { stream, shape } = this.card;
    const down = type === "keydown";
    stream.send({ type: "key", id: shape.id, down, key, code, number, modifiers: modifiers(event), text });
  }

  insert() {
    if (this.box.value) this.card.stream.send({ type: "insert", id: this.card.shape.id, text: this.box.value });
    this.box.value = "";
  }
}

/** @param {KeyboardEvent} event What it types. AltGr is Ctrl and Alt on Windows. */
function written({ key, ctrlKey, altKey, metaKey }) {
  if (metaKey || (ctrlKey && !altKey)) return "";
  return key === "Enter" ? "\r" : [...key].length === 1 ? key : "";
}

/** @param {KeyboardEvent | MouseEvent} event As the DevTools protocol counts them. */
function modifiers({ altKey, ctrlKey, metaKey, shiftKey }) {
  return Number(altKey) + 2 * Number(ctrlKey) + 4 * Number(metaKey) + 8 * Number(shiftKey);
}
