import { button, icon, make } from "../dom.js";

/** @import {Question} from "../messages.js" */
/** @import {Shell} from "../shell.js" */

/** The questions that an agent has queued, on its conversation's card. */
export class Questions {
  /**
   * @param {string} conversation
   * @param {Shell} shell
   */
  constructor(conversation, shell) {
    this.dismiss = (/** @type {string} */ question) => shell.run("question.dismiss", { id: conversation, question });
    this.element = make("ol", "questions scrolls selectable");
    this.element.setAttribute("aria-label", "The agent's questions");
    this.shown = "[]";
  }

  /** @param {Question[]} questions */
  show(questions) {
    if (JSON.stringify(questions) === this.shown) return;
    this.shown = JSON.stringify(questions);
    this.element.textContent = "";
    for (const { id, question, recommendation, asked } of questions) {
      const words = make("div", "", make("p", "", question), make("p", "recommendation", recommendation));
      words.dir = "auto";
      const state = make("span", "about", asked ? "Asked" : "Queued");
      const dismiss = button("Dismiss this question", () => this.dismiss(id), icon("x"));
      this.element.append(
        make("li", asked ? "asked" : "", icon("message-circle-question-mark"), words, state, dismiss),
      );
    }
  }
}
