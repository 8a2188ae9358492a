/** The core's session, and its reading of links and pasted positions. */

import { Refusal } from '../core.js';
import { checkLength, isFollowed } from './links.js';

/** @typedef {import('../core.js').Core} Core */
/** @typedef {import('./links.js').Score} Score */
/** @typedef {'play' | 'evaluate' | 'auto'} Mode */
/** @typedef {Mode | 'left' | 'right' | 'aim' | 'drop' | 'hurry' | 'tell' | 'pause' | 'pace' | 'rethink'} Input */
/** @typedef {{ kind: 'landed', column: number } | { kind: 'wave' | 'rose' }} Event */

/**
 * A game as it stands. A board is 49 digits, and a place is an index into them.
 * @typedef {object} State
 * @property {string} board
 * @property {string} picture the board as it is printed
 * @property {string} rules the mode's name
 * @property {boolean} hasLevels whether its levels grow shorter, and it deals covers
 * @property {number} lastLevel from which all are alike
 * @property {number} riseBonus
 * @property {number} clearBonus
 * @property {number[]} ready the places of discs that are ready to pop
 * @property {number | null} next 8 for a cover, and none until it is told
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
 * A part of a move.
 * @typedef {object} Stage
 * @property {'drop' | 'flash' | 'pop' | 'fall' | 'clear' | 'rise'} kind
 * @property {string} board as the stage leaves it
 * @property {number} points
 * @property {number} chain the wave's number
 * @property {number[]} popped
 * @property {number[]} cracked
 * @property {number[]} revealed
 * @property {number[]} landed where those end up
 * @property {[number, number][]} falls where each falling disc lands, and from how many rows higher
 */

/**
 * What a followed game asks: the number at the first of `places`, or with none the next disc.
 * @typedef {{ board: string, places: number[] }} Question
 */

/**
 * All that there is to draw.
 * @typedef {object} Frame
 * @property {Event[]} events since the last frame
 * @property {State} state with the move that is being shown
 * @property {Stage | null} stage none at rest
 * @property {Question | null} question
 * @property {number} score as far as it has been shown
 * @property {number | null} due the milliseconds until the stage ends or the bot moves
 * @property {number} cursor
 * @property {Mode} mode
 * @property {boolean} paused
 * @property {number | null} ticket of the search that is wanted
 * @property {number | null} hint
 */

/** Whatever takes a game or a text throws a `Refusal` or a `BadText` for a bad one, and changes nothing. */
export class Session {
  #core;

  /** @param {Core} core */
  constructor(core) {
    this.#core = core;
  }

  /** @param {Score} score */
  start(score) {
    return this.#frame({ name: 'drop7_start', ...requestFor(score) });
  }

  /** @param {Input} input */
  press(input, value = 0) {
    return this.#frame({ name: 'drop7_press', numbers: [value], lines: [input] });
  }

  /** @param {number} millis */
  advance(millis) {
    return this.#frame({ name: 'drop7_advance', numbers: [millis] });
  }

  /**
   * @param {number} ticket
   * @param {number} column
   * @param {boolean} isFinal
   */
  answer(ticket, column, isFinal) {
    return this.#frame({ name: 'drop7_answer', numbers: [ticket, column, Number(isFinal)] });
  }

  /**
   * Where a game has got to. It is not started.
   * @param {Score} score
   * @returns {State}
   */
  replay(score) {
    return this.#core.call({ name: 'drop7_game', ...requestFor(score) })[0];
  }

  /** @param {Score} score */
  isGame(score) {
    try {
      return Boolean(this.replay(score));
    } catch (error) {
      if (error instanceof Refusal) return false;
      throw error;
    }
  }

  /**
   * Each move of a game, with the state before it.
   * @param {Score} score
   * @returns {{ state: State, column: number }[]}
   */
  moves(score) {
    return this.#core.call({ name: 'drop7_moves', ...requestFor(score) });
  }

  /**
   * The position in a text, with these parts if it has none of its own.
   * @param {string} text
   * @param {string} mode
   * @param {import('./links.js').Setup} setup
   * @returns {State}
   */
  read(text, mode, { level = '', next = '', rise = '' }) {
    checkLength(text);
    return this.#core.call({ name: 'drop7_paste', lines: [mode, level, next, rise, text.normalize('NFKC')] })[0];
  }

  /**
   * @param {import('../core.js').Call} call
   * @returns {Frame}
   */
  #frame(call) {
    const events = this.#core.call(call);
    return { ...events.pop(), events };
  }
}

/** @param {Score} game */
function requestFor(game) {
  const { board = '', next, rise, level, score, played } = game.start ?? {};
  // A value stays on its line, so that it cannot pass for another.
  const values = [game.mode, game.moves, score, played, level, next, rise].map((value = '') => value.replace(/\s/g, '␣'));
  return { numbers: [game.seed ?? 0, isFollowed(game) ? 2 : Number(Boolean(game.start))], lines: [...values, board] };
}

/**
 * What a search sees, besides the mode.
 * @param {State} state
 */
export function setupOf({ board, next, rise, level, hasLevels }) {
  return { board, next: String(next), rise: String(rise), ...(hasLevels && { level: String(level) }) };
}

/**
 * What it takes to go on from there with the same score.
 * @param {Pick<State, 'score' | 'moves'>} state
 */
export function progressOf({ score, moves }) {
  return { ...(score > 0 && { score: String(score) }), ...(moves > 0 && { played: String(moves) }) };
}
