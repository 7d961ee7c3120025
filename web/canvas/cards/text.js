import { within } from "../dom.js";
import { Card } from "./card.js";
import { Editor } from "./editor.js";
import { ScrollingProse } from "./prose.js";

/** @import {Shape} from "../board.js" */
/** @import {Body} from "../messages.js" */
/** @import {Means} from "./card.js" */

/** A note: Markdown to read, and its source to edit. */
export class TextCard extends Card {
  /**
   * @param {Shape} shape
   * @param {Means} means
   */
  constructor(shape, means) {
    super(shape, means);
    this.prose = new ScrollingProse(this);
    this.element.append(this.prose.element);
    this.text = "";
    this.prose.element.addEventListener("click", (event) => this.tick(within(event, ".task")));
  }

  /** @param {Body} body */
  fill(body) {
    super.fill(body);
    this.text = body.text;
    this.element.classList.toggle("blank", !body.text);
    this.prose.show(body.html);
  }

  edit() {
    if (!this.editor) {
      const editor = (this.editor = new Editor(this.shape.id, this.shell, "Write or speak a note"));
      editor.box.addEventListener("blur", () => editor.focused || this.element.classList.remove("editing"));
      this.element.append(editor.element);
      editor.receive(this.text);
    }
    this.element.classList.add("editing");
    super.edit();
  }

  /** @param {HTMLElement | null} box */
  tick(box) {
    if (!box) return;
    const lines = this.text.split("\n");
    const row = Number(box.dataset.line);
    lines[row] = lines[row].replace(/\[[ xX]\]/, (mark) => (mark === "[ ]" ? "[x]" : "[ ]"));
    this.shell.send({ type: "typed", id: this.shape.id, before: this.text, after: lines.join("\n") });
  }
}
