/** The games that the page's address has held, for undo and redo. Each is replayed from its start. */

/** @typedef {import('./links.js').Score} Score */

export class History {
  /**
   * Games that others have replaced. Undo reaches back into them, so that none is lost by a slip.
   * @type {Score[]}
   */
  #replaced = [];
  /** @type {Score[]} */
  #undone = [];

  /** @param {Score} score */
  constructor(score) {
    this.score = score;
  }

  get canUndo() {
    return this.score.moves !== '' || this.#replaced.length > 0;
  }

  /** What redo leads to: this game with one more move, or another game with none. */
  get later() {
    return this.#undone.at(-1);
  }

  /** @param {number} column a move, which may be the one that redo would make */
  add(column) {
    this.score = { ...this.score, moves: this.score.moves + column };
    if (this.#undone.pop()?.moves !== this.score.moves) this.#undone = [];
  }

  /** @param {Score} score a new game, which may be the one that redo would bring */
  replace(score) {
    this.#replaced.push(this.score);
    this.score = score;
    if (this.#undone.pop() !== score) this.#undone = [];
  }

  undo() {
    const { score } = this;
    const earlier = score.moves ? { ...score, moves: score.moves.slice(0, -1) } : this.#replaced.pop();
    if (!earlier) return;
    this.#undone.push(score);
    this.score = earlier;
  }
}
