// The parts of the page, which are handed to whatever needs several of them.

import { Board } from "./board.js";
import { Camera } from "./camera.js";
import { addEnlarging } from "./chrome/enlarging.js";
import { NoticeList } from "./chrome/notices.js";
import { Picker } from "./chrome/picker.js";
import { byId } from "./dom.js";
import { Keys } from "./hands/keys.js";
import { Layer } from "./layer.js";
import { Painter } from "./paint/painter.js";
import { Pictures } from "./pictures.js";
import { Selection } from "./selection.js";

/** @import {Shell} from "./shell.js" */

export class Desk {
  /**
   * @param {Shell} shell
   * @param {() => void} redraw
   */
  constructor(shell, redraw) {
    this.shell = shell;
    this.redraw = redraw;
    this.board = new Board();
    this.keys = new Keys();
    this.camera = new Camera(shell, redraw);
    this.selection = new Selection(shell, this.board, redraw);
    const pictures = new Pictures(shell, redraw);
    const run = this.run.bind(this);
    this.layer = new Layer(this.board, { board: this.board, shell, keys: this.keys, pictures, run }, redraw);
    this.painter = new Painter(/** @type {HTMLCanvasElement} */ (byId("paper")), this.board, pictures);
    this.notices = new NoticeList(shell, run);
    this.picker = new Picker();
    /** @type {Map<string, (argument: string) => unknown>} Commands that begin here, or that are only carried out here. */
    this.own = new Map();
    /** @type {((command: string) => unknown)[]} Each hears of a command before it is run. */
    this.before = [];
    addEnlarging(this);
  }

  /**
   * As its key would.
   * @param {string} command
   * @param {string} argument
   */
  run(command, argument = "") {
    for (const listener of this.before) listener(command);
    const own = this.own.get(command);
    return own ? own(argument) : this.shell.run(command);
  }
}
