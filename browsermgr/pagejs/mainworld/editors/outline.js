/**
 * The text of a rich document, with the way back from an offset in it to a position in the model.
 * Blocks are joined by \n. Pictures and other embedded things have no text.
 * @template Position
 */
export class Outline {
  text = '';

  /** @type {{start: number, end: number, at: (offset: number) => Position}[]} */
  pieces = [];

  /** @param {Position} start Begins a block, such as a paragraph. */
  block(start) {
    if (this.pieces.length) this.text += '\n';
    this.add('', () => start);
  }

  /**
   * @param {string} text
   * @param {(offset: number) => Position} at
   */
  add(text, at) {
    this.pieces.push({ start: this.text.length, end: this.text.length + text.length, at });
    this.text += text.replaceAll('\u00a0', ' ');
  }

  /**
   * A range lies within the characters that it covers, so a picture at its edge is outside it.
   * @param {{from: number, to: number}} range
   * @returns {[Position, Position]}
   */
  positions({ from, to }) {
    const { pieces } = this;
    /** @type {(offset: number) => number} The last piece that starts at or before the offset. */
    const lastAt = (offset) => {
      let [low, high] = [0, pieces.length - 1];
      while (low < high) {
        const middle = Math.ceil((low + high) / 2);
        if (pieces[middle].start <= offset) low = middle;
        else high = middle - 1;
      }
      return low;
    };
    const before = pieces[lastAt(to - 1)];
    const last = before.start < to && before.end >= to ? before : pieces[lastAt(to)];
    const first = from === to ? last : pieces[lastAt(from)];
    return [first.at(from - first.start), last.at(to - last.start)];
  }
}
