// Writes messages as titles. yuu_shell/dictation/titles.py reads them, and describes the format.

const PIECE = 4000;

export class TitleWriter {
  /** @param {string} page Tells this load of the page from any other. */
  constructor(page) {
    this.page = page;
    this.number = 0;
  }

  /** @param {string} message */
  titles(message) {
    const encoded = encodeURIComponent(message);
    const titles = [];
    for (let start = 0; start === 0 || start < encoded.length; start += PIECE) {
      const more = start + PIECE < encoded.length ? 1 : 0;
      titles.push(`yuu:${this.page}:${this.number++}:${more}:${encoded.slice(start, start + PIECE)}`);
    }
    return titles;
  }
}
