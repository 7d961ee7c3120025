import { make } from "../dom.js";

/**
 * Text that can be selected and copied, by hand or by keys, but not changed.
 * @param {string} name
 */
export function readout(name) {
  const box = Object.assign(make("textarea", "readout"), { readOnly: true, spellcheck: false });
  box.setAttribute("aria-label", name);
  return box;
}

/**
 * Not while the user has some of it selected.
 * @param {HTMLTextAreaElement} box
 * @param {string} text
 */
export function showIn(box, text) {
  const reading = document.activeElement === box && box.selectionStart !== box.selectionEnd;
  if (!reading && box.value !== text) box.value = text;
}
