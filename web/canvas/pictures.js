// Fetches pictures from the catalog. That takes the secret, which an <img> cannot send.

/** @import {Shell} from "./shell.js" */

const AT_ONCE = 2;
const KEPT = 3000;

export class Pictures {
  /**
   * @param {Shell} shell
   * @param {() => void} arrived
   */
  constructor(shell, arrived) {
    this.shell = shell;
    this.arrived = arrived;
    /** @type {Map<string, ImageBitmap | null>} */
    this.thumbnails = new Map();
    this.fetching = 0;
  }

  /**
   * Nothing until it has come. Each arrival draws again, which asks for the next ones.
   * @param {string} digest
   */
  thumbnail(digest) {
    if (!this.thumbnails.has(digest) && this.fetching < AT_ONCE) this.fetchThumbnail(digest);
    return this.thumbnails.get(digest);
  }

  /**
   * @param {string} digest
   * @param {256 | 2048} longest
   */
  async fetch(digest, longest) {
    const response = await this.shell.fetch(`pictures/${digest}/${longest}`);
    if (!response.ok) throw new Error(await response.text());
    return response.blob();
  }

  /**
   * It is empty until the picture has come.
   * @param {string} digest
   * @param {(problem: string) => void} failed
   */
  element(digest, failed = () => {}) {
    const image = Object.assign(document.createElement("img"), { draggable: false });
    image.onload = () => URL.revokeObjectURL(image.src);
    this.fetch(digest, 2048).then(
      (blob) => (image.src = URL.createObjectURL(blob)),
      (/** @type {Error} */ error) => failed(error.message),
    );
    return image;
  }

  /** @param {string} digest */
  async fetchThumbnail(digest) {
    this.fetching++;
    if (this.thumbnails.size > KEPT) this.thumbnails.delete([...this.thumbnails.keys()][0]);
    this.thumbnails.set(digest, null);
    const bitmap = await this.fetch(digest, 256).then(createImageBitmap, () => null);
    this.thumbnails.set(digest, bitmap);
    this.fetching--;
    this.arrived();
  }
}
