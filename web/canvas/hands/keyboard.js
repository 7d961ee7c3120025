import { WIDE } from "../cards/prose.js";
import { byId, within } from "../dom.js";
import { IN_HOST } from "../shell.js";

/** @import {Desk} from "../desk.js" */

const REPEATS = /^(nudge\.|shove\.|walk\.|undo|redo|zoom\.(in|out))/;
// An editor keeps the keys that write, move its caret or use the clipboard.
const EDITS =
  /^(shift\+)?(?!f\d)[^+]*\+?$|^primary\+([acx]|(shift\+)?(v|left|right|up|down|home|end|backspace|delete))$/;
const WALKS = /^(walk|gather)\./;
/** @type {Record<string, number>} In heights of the card. */
const SCROLLS = { pageup: -0.85, pagedown: 0.85, up: -0.1, down: 0.1 };
// A box in a dialog also undoes by itself.
const UNDOES = /^primary\+(shift\+)?[yz]$/;

/** @param {Desk} desk */
export function followKeyboard(desk) {
  const { board, keys, layer, selection, shell } = desk;

  let running = 0;

  /** @param {string} command A held key waits for its last press, so that a slow command builds no backlog. */
  async function run(command) {
    running++;
    await desk.run(command);
    running--;
  }

  /**
   * With no thought to send, Enter opens what is selected. The key that leads to the parking lot also leads back.
   * @param {string} command
   */
  function meant(command) {
    const { live } = layer;
    const opens = live && !live.drafting && live.dictation === "off" && (selection.only || selection.link);
    if (command === "scratchpad.send" && opens) return "entity.open";
    return command === "parking.show" && live && live.in_parking_lot ? "parking.leave" : command;
  }

  /**
   * Scrolls the card that is being read. The arrows do that only where they could not be seen to move it.
   * @param {KeyboardEvent} event
   * @param {string} name
   */
  function reads(event, name) {
    const box = /** @type {HTMLTextAreaElement | null} */ (within(event, "textarea"));
    const arrow = /^(shift\+)?(left|right|up|down)$/.test(name);
    if (!(arrow ? layer.enlarged : name in SCROLLS) || (box && box.value && (arrow || box.offsetHeight > 96)))
      return false;
    const own = within(event, ".card[tabindex]");
    const { id } = (own && own.dataset) || selection.only || layer.addressed || { id: "" };
    const card = layer.cards.get(id || "");
    if (card) card.scrollBy(SCROLLS[name] || 0);
    return true;
  }

  desk.before.push((command) => WALKS.test(command) && byId("stage").focus());

  addEventListener("keydown", (event) => {
    const bound = keys.command(event);
    const chord = bound && /^primary\+(?!enter)/.test(bound.name) && !EDITS.test(bound.name);
    if (chord && within(event, "input.line, .early")) {
      // The name is done with, and the key does what it does on the canvas.
      byId("stage").focus();
    } else if (within(event, "dialog, input, .rewording, .early")) {
      // Yuu's keys do nothing here, and a browser must not take them for its own.
      if (chord && !UNDOES.test(bound.name)) event.preventDefault();
      return;
    }
    const [name] = keys.names(event);
    const card = within(event, "textarea") && within(event, ".card");
    const copiesText = bound && bound.command === "clipboard.copy" && String(getSelection());
    if (((name === "enter" || name === "space") && within(event, "button, a, summary, .task")) || copiesText) return;
    if ((name === "left" || name === "right") && within(event, WIDE)) return;
    // In an empty box there is no caret to move.
    const edits = bound && EDITS.test(bound.name) && !(WALKS.test(bound.command) && within(event, ".editor.blank"));
    if (!within(event, ".readout") && reads(event, name)) {
      // It has been scrolled.
    } else if (name === "escape" && layer.enlarged && !within(event, ".editing, .plan textarea")) {
      desk.run("entity.enlarge");
    } else if (bound && !((card || within(event, ".readout")) && edits)) {
      if (!event.repeat) run(meant(bound.command));
      else if (REPEATS.test(bound.command) && !running) run(bound.command);
    } else if (card && name === "enter" && card.matches(".scratchpad, .conversation")) {
      if (!event.repeat) shell.run("entity.send", { id: card.dataset.id });
    } else if (card && name === "escape") {
      (card.tabIndex < 0 ? byId("stage") : card).focus();
    } else {
      // Typing on the bare canvas goes to the scratchpad, and in an enlarged conversation to its reply box.
      const to = layer.enlarged && layer.enlarged.kind === "conversation" ? layer.enlarged.id : "scratchpad";
      if (!within(event, "textarea") && /^(shift\+)?\S$/u.test(name || "")) layer.edit(to);
      return;
    }
    event.preventDefault();
  });

  addEventListener("focusin", (event) => {
    const card = within(event, ".card[tabindex]");
    const shape = card && board.shapes.get(card.dataset.id || "");
    if (shape && !shape.selected) selection.set([shape]);
  });
  // Or Page Down would go on scrolling a card that is no longer the selected one.
  selection.listeners.push(() => {
    const card = /** @type {HTMLElement | null} */ (document.querySelector(".card:focus"));
    if (card && !selection.ids.includes(card.dataset.id || "")) byId("stage").focus();
  });
  if (!IN_HOST) keepCarets();
  // Focus on something out of view makes the browser scroll to it, which only the camera may do.
  byId("stage").addEventListener("scroll", () => byId("stage").scrollTo(0, 0));
}

/** A dialog that closes in today's Chromium gives a box its focus back, but not its caret. */
function keepCarets() {
  let restore = () => {};
  addEventListener("focusout", ({ target: box, relatedTarget: next }) => {
    if (!(box instanceof HTMLTextAreaElement && next instanceof Element && next.closest("dialog"))) return;
    const [start, end] = [box.value.length - box.selectionStart, box.value.length - box.selectionEnd];
    restore = () => {
      if (box !== document.activeElement) return;
      restore = () => {};
      box.setSelectionRange(Math.max(0, box.value.length - start), Math.max(0, box.value.length - end));
      box.dispatchEvent(new Event("focus"));
    };
  });
  // "close" waits for the next frame, and a key that finds no caret is dropped.
  for (const type of ["close", "keydown"]) addEventListener(type, () => restore(), true);
}
