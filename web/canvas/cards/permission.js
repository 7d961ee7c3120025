import { button, icon, make, urge } from "../dom.js";
import { particulars } from "./steps.js";

/** @import {Step} from "../messages.js" */
/** @import {Shell} from "../shell.js" */

// A click that was on its way to something else, or the second of a double one, must not land on Allow.
const ARMED_AFTER = 600;

/** What a coding agent is waiting to be allowed. It never takes the focus, and Enter does not grant it. */
export class Permission {
  /** @param {Shell} shell */
  constructor(shell) {
    this.shell = shell;
    this.element = make("div", "permission");
    this.element.setAttribute("role", "group");
    this.element.setAttribute("aria-label", "The agent asks for permission");
    this.element.setAttribute("aria-live", "polite");
    this.shown = "";
  }

  /** The request's text, if there is more of it than shows. */
  get overflowing() {
    const text = this.element.querySelector(".scrolls");
    return text && text.scrollHeight > text.clientHeight ? text : null;
  }

  /** @param {Step | undefined} step */
  show(step) {
    const permission = (step && step.permission) || "";
    if (permission === this.shown) return;
    this.shown = permission;
    // The keys stay with the card, but never on the next request's Allow.
    const card = this.element.contains(document.activeElement) && this.element.parentElement;
    if (card) card.focus();
    this.element.textContent = "";
    urge(this.element, Boolean(step));
    if (!step) return;
    const decide = (/** @type {boolean} */ allow) => this.shell.send({ type: "decided", permission, allow });
    const deny = button("Deny this", () => decide(false), "Deny");
    const allow = button("Allow this once. Click, or press Space.", () => {}, "Allow once");
    allow.className = "allow";
    allow.disabled = true;
    setTimeout(() => (allow.disabled = false), ARMED_AFTER);
    allow.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
    allow.addEventListener("click", (event) => event.isTrusted && decide(true));
    this.element.append(
      make("h3", "", icon("shield-question-mark"), make("span", "", step.title || "Use a tool"), extent(step)),
      make("div", "scrolls selectable", ...particulars(step)),
      make("div", "verdicts", deny, allow),
    );
  }
}

/** @param {Step} step Its difference or its command may be far longer than what shows without scrolling. */
function extent({ command = "", difference = "" }) {
  const count = (/** @type {string} */ sign) => difference.split("\n").filter((line) => line[0] === sign).length;
  const lines = command.trim().split("\n").length;
  const text = difference ? `Lines: ${count("+")} added, ${count("-")} removed` : lines > 1 ? `${lines} lines` : "";
  return make("span", "about", text);
}
