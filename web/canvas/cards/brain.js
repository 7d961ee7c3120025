import { overlap } from "../boxes.js";
import { button, icon, make, write } from "../dom.js";
import { Card } from "./card.js";
import { Editor } from "./editor.js";

/** @import {Shape} from "../board.js" */
/** @import {Camera} from "../camera.js" */
/** @import {Body} from "../messages.js" */
/** @import {Means} from "./card.js" */

const OPEN = { width: 304, height: 320 };

/** What the user wants every agent to know. It is a small button until it is opened. */
export class Brain extends Card {
  /**
   * @param {Shape} shape
   * @param {Means} means
   */
  constructor(shape, means) {
    super(shape, means);
    this.element.removeAttribute("tabindex");
    this.element.classList.add("fixture");
    this.element.title = "Memory: what every agent should know";
    this.editor = new Editor(shape.id, means.shell, "What should every agent know?");
    this.state = make("span", "aside");
    this.save = button("Save", () => means.shell.run("memory.save"), "Save");
    const close = button("Close the memory", () => this.show(false), icon("x"));
    this.element.append(
      make("header", "", icon("brain"), make("div", "names", make("h2", "", "Memory")), close),
      this.editor.element,
      make("footer", "", this.state, this.save),
    );
    this.editor.box.addEventListener(
      "keydown",
      (event) => event.key === "Escape" && setTimeout(() => this.show(false)),
    );
    /** @type {Camera | null} */
    this.camera = null;
  }

  /**
   * Open, it spreads from its button towards the middle of the window.
   * @param {Camera} camera
   */
  layOut(camera) {
    this.camera = camera;
    const { x, width, height } = this.shape;
    const size = this.element.classList.contains("open") ? OPEN : this.shape;
    // In a narrow window its button would lie on the scratchpad's Send button. Open, it needs the height.
    const pad = this.means.board.shapes.get("scratchpad");
    const y = size !== OPEN && pad && overlap(pad, this.shape) ? pad.y - height - 8 : this.shape.y;
    const left = Math.max(0, x > camera.width / 2 ? x + width - size.width : x);
    const top = Math.max(0, y > camera.height / 2 ? y + height - size.height : y);
    this.element.style.cssText = `left:${left}px;top:${top}px;width:${size.width}px;height:${size.height}px;z-index:2147483647`;
  }

  /** @param {Body} body */
  fill(body) {
    super.fill(body);
    this.element.classList.toggle("unsaved", Boolean(body.unsaved));
    write(this.state, body.unsaved ? "Not saved yet" : "Every agent gets this");
  }

  edit() {
    this.show(true);
    super.edit();
  }

  /** @param {boolean} open */
  show(open) {
    if (!open && this.editor) this.editor.box.blur();
    this.element.classList.toggle("open", open);
    if (this.camera) this.layOut(this.camera);
  }
}
