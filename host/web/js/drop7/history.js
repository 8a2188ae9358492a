/** The game in play and those before it, for undo and redo. Each is replayed from its start. */

import { countMoves, writeAddress } from './links.js';

/** @typedef {import('./links.js').Score} Score */

/** Past this many earlier games, the oldest is dropped. One with no move is dropped first. */
const MAX_EARLIER = 50;

/**
 * Whether `whole` is `part`, or goes on from it.
 * @param {Score} whole
 * @param {Score} part
 */
function includes(whole, part) {
  const origin = (/** @type {Score} */ score) => writeAddress({ ...score, moves: '' });
  return origin(whole) === origin(part) && whole.moves.startsWith(part.moves);
}

export class History {
  /**
   * @param {Score} score
   * @param {Score[]} earlier games that others have replaced. Undo reaches back into them.
   * @param {Score[]} undone what redo leads to, the nearest last
   */
  constructor(score, earlier = [], undone = []) {
    this.score = score;
    this.earlier = earlier;
    this.undone = undone;
  }

  get canUndo() {
    return this.score.moves !== '' || this.earlier.length > 0;
  }

  /** What redo leads to: this game with one more tap, or another game. */
  get later() {
    return this.undone.at(-1);
  }

  /** The tap that redo would make in this game, if it would make one. */
  get laterTap() {
    const { later, score } = this;
    return later && includes(later, score) ? later.moves.slice(score.moves.length) : '';
  }

  /** @param {string} tap a move or an answer, which may be the one that redo would make */
  add(tap) {
    if (this.laterTap === tap) this.undone.pop();
    else this.#shelveUndone();
    this.score = { ...this.score, moves: this.score.moves + tap };
  }

  /** @param {Score} score another game, which may be an earlier one or the one that redo would bring */
  replace(score) {
    if (this.later === score) this.undone.pop();
    else this.#shelveUndone();
    this.earlier = this.earlier.filter((other) => other !== score);
    this.#push(this.score);
    this.score = score;
  }

  undo() {
    const { score } = this;
    const earlier = score.moves ? { ...score, moves: score.moves.slice(0, -1) } : this.earlier.pop();
    if (!earlier) return;
    this.undone.push(score);
    this.score = earlier;
  }

  /** @param {number} moves how many of this game's to keep */
  rewind(moves) {
    while (countMoves(this.score) > moves) this.undo();
  }

  /** @param {Score} score a game to keep among the earlier ones, unless it is here already */
  shelve(score) {
    const isKnown = [this.score, ...this.earlier, ...this.undone].some((known) => includes(known, score));
    if (isKnown || (!score.moves && !score.start)) return;
    this.earlier = this.earlier.filter((other) => !includes(score, other));
    this.#push(score);
  }

  /** A new move ends redo. One move that was taken back is a slip, but more may be a game that is wanted. */
  #shelveUndone() {
    const undone = this.undone.splice(0);
    const isSlip = (/** @type {Score} */ score) =>
      includes(score, this.score) && countMoves(score) <= countMoves(this.score) + 1;
    for (const score of undone) if (!isSlip(score)) this.shelve(score);
  }

  /** @param {Score} score */
  #push(score) {
    if (this.earlier.push(score) <= MAX_EARLIER) return;
    this.earlier.splice(Math.max(0, this.earlier.findIndex((other) => !other.moves && !other.start)), 1);
  }
}
