import { make } from "../dom.js";
import { Card } from "./card.js";
import { showProse } from "./prose.js";

/** @import {Shape} from "../board.js" */
/** @import {Link} from "../link.js" */
/** @import {Body} from "../messages.js" */

/** A note: Markdown to read, and its source to edit. */
export class TextCard extends Card {
  /**
   * @param {Shape} shape
   * @param {Link} link
   */
  constructor(shape, link) {
    super(shape, link, "Write or speak a note");
    this.prose = make("div", "prose scrolls");
    this.element.append(this.prose);
    this.html = "";
    this.editor.box.addEventListener("blur", () => this.editor.focused || this.stopEditing());
  }

  /** @param {Body} body */
  fill(body) {
    super.fill(body);
    if (body.html !== this.html) showProse(this.prose, (this.html = body.html));
  }

  edit() {
    this.element.classList.add("editing");
    if (!this.editor.element.parentNode) this.element.append(this.editor.element);
    super.edit();
  }

  stopEditing() {
    this.element.classList.remove("editing");
    if (this.filled && !this.editor.box.value && !this.editor.partial) {
      this.link.run("entity.delete", { ids: [this.shape.id] });
    }
  }
}
