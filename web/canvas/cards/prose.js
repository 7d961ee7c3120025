import { button, icon, make, writeClipboard } from "../dom.js";

const THANKS_FOR = 1200;

/**
 * @param {HTMLElement} element
 * @param {string} html Rendered and sanitised by the shell.
 */
export function showProse(element, html) {
  element.innerHTML = html;
  for (const block of element.children) block.setAttribute("dir", "auto");
  for (const code of element.querySelectorAll("pre")) {
    const frame = make("div", "code");
    code.replaceWith(frame);
    frame.append(
      code,
      copyButton("Copy the code", () => code.textContent || ""),
    );
  }
}

/**
 * @param {string} name
 * @param {() => string} text
 */
export function copyButton(name, text) {
  const copy = () => {
    writeClipboard(text());
    const done = icon("check");
    face.replaceWith(done);
    setTimeout(() => done.replaceWith(face), THANKS_FOR);
  };
  const face = icon("copy");
  return button(name, copy, face);
}
