import { button, icon, make, write } from "../dom.js";
import { Card } from "./card.js";
import { ScrollingProse } from "./prose.js";
import { Sheets } from "./sheets.js";

/** @import {Shape} from "../board.js" */
/** @import {Body} from "../messages.js" */
/** @import {Means} from "./card.js" */

/** A picture or a file; or a group, while it is pinned. */
export class FileCard extends Card {
  /**
   * @param {Shape} shape
   * @param {Means} means
   */
  constructor(shape, means) {
    super(shape, means);
    this.title = Object.assign(make("h2", ""), { dir: "auto" });
    this.about = make("span", "about");
    this.save = button("Save a copy", () => means.run("entity.export", shape.id), icon("download"));
    const face = icon(shape.kind === "group" ? "group" : "file");
    this.prose = new ScrollingProse(this);
    const { picture } = shape.marks;
    const failed = (/** @type {string} */ why) => this.showProblem(why);
    const sheets = picture && shape.kind === "file" ? new Sheets(this, failed) : null;
    this.picture = sheets ? sheets.element : picture ? this.pictures.element(picture, failed) : null;
    this.element.append(
      make("header", "", face, make("div", "names", this.title, this.about), sheets ? sheets.where : "", this.save),
      this.picture || this.prose.element,
    );
  }

  layOut() {
    const { label } = this.shape;
    write(this.title, label);
    if (this.picture instanceof HTMLImageElement) this.picture.alt = label;
  }

  /** @param {Body} body */
  fill(body) {
    super.fill(body);
    const missing = body.about.startsWith("Not found");
    this.element.classList.toggle("missing", missing);
    this.save.hidden = missing || !["file", "image"].includes(this.shape.kind);
    write(this.about, (this.about.title = body.about));
    this.prose.show(body.html);
  }

  /** @param {string} problem */
  showProblem(problem) {
    if (this.picture) this.picture.replaceWith(make("p", "problem", problem));
    this.element.classList.add("missing");
  }
}
