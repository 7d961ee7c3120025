// Places in a rendered section. The shell counts them in the characters that it shows, and not in UTF-16's units.

import { make } from "../../dom.js";

/** @import {Point} from "../../boxes.js" */
/** @import {Highlight} from "../../messages.js" */

/**
 * @param {HTMLElement} prose
 * @param {Highlight} passage
 */
export function highlight(prose, { start, end, thread }) {
  const walker = document.createTreeWalker(prose, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  let at = 0;
  for (const node of nodes) {
    const characters = [...node.data];
    const [from, to] = [start, end].map((place) => characters.slice(0, Math.max(0, place - at)).join("").length);
    at += characters.length;
    if (from === to || /^\s*\n\s*$/.test(node.data)) continue;
    const range = document.createRange();
    range.setStart(node, from);
    range.setEnd(node, to);
    const mark = make("mark", thread ? "noted" : "fresh");
    mark.dataset.thread = thread;
    if (!thread) mark.title = "The agent's latest edit";
    range.surroundContents(mark);
  }
}

/**
 * What is selected in it, if anything.
 * @param {HTMLElement} prose
 */
export function selected(prose) {
  const selection = /** @type {Selection} */ (getSelection());
  if (selection.isCollapsed || !prose.contains(selection.anchorNode)) return null;
  const range = selection.getRangeAt(0);
  const all = [...(prose.textContent || "")];
  const span = [
    textBefore(prose, range.startContainer, range.startOffset),
    textBefore(prose, range.endContainer, range.endOffset),
  ].map((text) => Math.min(all.length, [...text].length));
  const [text, boxes] = [all.slice(...span).join(""), range.getClientRects()];
  return text.trim() ? { text, span, box: boxes[boxes.length - 1] } : null;
}

/**
 * The place in the Markdown that lies under a point: in the same word, counting how often that has come before.
 * @param {HTMLElement} prose
 * @param {Point} point
 * @param {string} source
 */
export function caretFor(prose, { x, y }, source) {
  const range = document.caretRangeFromPoint ? document.caretRangeFromPoint(x, y) : null;
  if (!range || !prose.contains(range.startContainer)) return source.length;
  const before = textBefore(prose, range.startContainer, range.startOffset);
  const [, word, spaces] = /** @type {RegExpExecArray} */ (/(\w*|\W)( *)$/.exec(before.slice(-40)));
  const landmark = word || before.trim().slice(-1);
  if (!landmark) return 0;
  const parts = source.split(landmark);
  const count = before.split(landmark).length - 1;
  if (count >= parts.length) return source.length;
  const caret = parts.slice(0, count).join(landmark).length + landmark.length;
  return source.startsWith(spaces, caret) ? caret + spaces.length : caret;
}

/**
 * @param {HTMLElement} prose
 * @param {Node} node
 * @param {number} offset
 */
function textBefore(prose, node, offset) {
  const range = document.createRange();
  range.setStart(prose, 0);
  range.setEnd(node, offset);
  return range.toString();
}
