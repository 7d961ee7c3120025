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
   * @param {number} page Of a PDF, from 0.
   */
  async fetch(digest, longest, page = 0) {
    const response = await this.shell.fetch(`pictures/${digest}/${longest}${page ? `/${page}` : ""}`);
    if (!response.ok) throw new Error(await response.text());
    return { blob: await response.blob(), pages: Number(response.headers.get("Pages")) };
  }

  /**
   * It is empty until the picture has come. Its `data-pages` then says how many its file has.
   * @param {string} digest
   * @param {(problem: string) => void} failed
   * @param {number} page
   */
  element(digest, failed = () => {}, page = 0) {
    const image = Object.assign(document.createElement("img"), { draggable: false });
    image.onload = () => URL.revokeObjectURL(image.src);
    this.fetch(digest, 2048, page).then(
      ({ blob, pages }) => {
        image.dataset.pages = String(pages);
        image.src = URL.createObjectURL(blob);
      },
      (/** @type {Error} */ error) => failed(error.message),
    );
    return image;
  }

  /** @param {string} digest */
  async fetchThumbnail(digest) {
    this.fetching++;
    if (this.thumbnails.size > KEPT) this.thumbnails.delete([...this.thumbnails.keys()][0]);
    this.thumbnails.set(digest, null);
    const bitmap = await this.fetch(digest, 256).then(
      ({ blob }) => createImageBitmap(blob),
      () => null,
    );
    this.thumbnails.set(digest, bitmap);
    this.fetching--;
    this.arrived();
  }
}
