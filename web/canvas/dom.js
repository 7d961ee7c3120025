/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} name A Lucide icon. */
export function icon(name) {
  const element = make("span", "icon");
  element.style.webkitMaskImage = `url(icons/${name}.svg)`;
  return element;
}

/**
 * A click leaves the caret where it was.
 * @param {string} name For the tooltip and for screen readers.
 * @param {() => unknown} action
 * @param {...(Node | string)} face
 */
export function button(name, action, ...face) {
  const element = make("button", "", ...face.map((part) => (typeof part === "string" ? make("span", "", part) : part)));
  label(element, name);
  element.addEventListener("mousedown", (event) => event.preventDefault());
  element.addEventListener("click", action);
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 */
export function label(element, name) {
  if (element.title === name) return;
  element.title = name;
  // Someone who drives it by voice says the words that it shows.
  if (!element.matches("button") || !element.querySelector("span:not(.icon)")) element.setAttribute("aria-label", name);
}

/**
 * Leaves the page alone if it already says that.
 * @param {Node} node
 * @param {string} text
 */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * The nearest element around an event's target that matches.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function within(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/**
 * Chromium 66 has `navigator.clipboard`, but cannot be granted its use.
 * @param {string} text
 * @param {Record<string, string>} forms The same thing in other media types.
 */
export function writeClipboard(text, forms = {}) {
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    for (const [type, data] of Object.entries({ "text/plain": text, ...forms })) {
      if (event.clipboardData) event.clipboardData.setData(type, data);
    }
  };
  addEventListener("copy", fill, true);
  const written = document.execCommand("copy");
  removeEventListener("copy", fill, true);
  return written;
}

/** @param {MouseEvent} event */
export function pixel(event) {
  return { x: event.clientX, y: event.clientY };
}

/**
 * Marks what waits for the user, so that the selection's bar keeps off it.
 * @param {HTMLElement} element
 * @param {boolean} on
 */
export function urge(element, on) {
  if (!on) delete element.dataset.urgent;
  else if (!element.dataset.urgent) element.dataset.urgent = "true";
}
