/** A game and its history. The core replays it for each change. */

import { positionLine } from './notation.js';

/** @typedef {import('./notation.js').Score} Score */

/**
 * A game as it stands. A board is 49 digits, and a place is an index into them.
 * @typedef {object} State
 * @property {string} board
 * @property {number} next
 * @property {number} rise
 * @property {number} level
 * @property {number} levelMoves
 * @property {number} moves
 * @property {number} score
 * @property {(number | null)[]} landings the place where a disc would land, by legal column
 * @property {{ place: number, cause: string } | null} floating
 * @property {'blocked-rise' | 'full-board' | null} end
 */

/**
 * @typedef {object} Wave
 * @property {'wave'} kind
 * @property {number} number
 * @property {number} points
 * @property {number[]} popped
 * @property {number[]} cracked
 * @property {number[]} revealed
 * @property {string} struck the board before anything falls
 * @property {string} after
 */

/**
 * @typedef {Wave | { kind: 'landed', place: number, board: string }
 *   | { kind: 'cleared', points: number } | { kind: 'rose', board: string, points: number }} Event
 */

/**
 * @param {import('../core.js').Core} core
 * @param {Score} score
 * @returns {{ state: State, events: Event[] }} the events are the last move's
 * @throws {import('../core.js').Refusal}
 */
export function replay(core, { seed, start, moves }) {
  const events = core.call({ name: 'drop7_game', numbers: [seed], lines: [start ? positionLine(start) : '', moves] });
  return { state: events.pop(), events };
}

/**
 * What a search sees.
 * @param {State} state
 */
export function setupOf({ board, next, rise }) {
  return { board, next: String(next), rise: String(rise) };
}

export class Game {
  #core;
  /**
   * Games that others have replaced. Undo reaches back into them, so that none is lost by a slip.
   * @type {Score[]}
   */
  #replaced = [];
  /** @type {Score[]} */
  #undone = [];

  /**
   * @param {import('../core.js').Core} core
   * @param {Score} score
   */
  constructor(core, score) {
    this.#core = core;
    this.score = score;
    this.state = replay(core, score).state;
  }

  get canUndo() {
    return this.score.moves !== '' || this.#replaced.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  /** @param {number} column a legal one */
  drop(column) {
    this.#undone = [];
    return this.#set({ ...this.score, moves: this.score.moves + column });
  }

  /**
   * Changes nothing if the core refuses `score`.
   * @param {Score} score
   */
  replace(score) {
    const old = this.score;
    this.#set(score);
    this.#replaced.push(old);
    this.#undone = [];
  }

  undo() {
    const { score } = this;
    const earlier = score.moves ? { ...score, moves: score.moves.slice(0, -1) } : this.#replaced.pop();
    if (!earlier) return;
    this.#undone.push(score);
    this.#set(earlier);
  }

  /** @returns {Event[]} those of the move, if it was one */
  redo() {
    const later = this.#undone.pop();
    if (!later) return [];
    if (!later.moves) this.#replaced.push(this.score);
    return this.#set(later);
  }

  /** @param {Score} score */
  #set(score) {
    const { state, events } = replay(this.#core, score);
    Object.assign(this, { score, state });
    return events;
  }
}
