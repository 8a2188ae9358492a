/** The Tetris Bot Protocol's messages. The core follows the game and chooses the moves. */

import { Assets } from '../assets.js';
import { Core, Refusal } from '../core.js';

const PIECES = [...'IOTLJSZ'];
const FACINGS = ['north', 'east', 'south', 'west'];
const SPINS = ['none', 'mini', 'full'];
const RULE_SETS = ['guideline', 'tetrio', 'jstris'];
const [COLUMNS, ROWS] = [10, 40];

/** A message that cannot be read. */
class BadMessage extends Error {}

/**
 * @param {boolean} holds
 * @param {string} otherwise
 */
function need(holds, otherwise) {
  if (!holds) throw new BadMessage(otherwise);
}

/**
 * @param {string[]} names
 * @param {unknown} name
 */
function choice(names, name) {
  const index = names.findIndex((known) => known === name);
  need(index >= 0, `${JSON.stringify(name)} is none of ${names.join(', ')}`);
  return index;
}

/** @param {any} list */
function letters(list) {
  need(Array.isArray(list), 'pieces must be a list');
  return [...list].map((piece) => PIECES[choice(PIECES, piece)]).join('');
}

/**
 * @param {any} number
 * @param {string} name
 * @param {number} least
 */
function whole(number, name, least = 0) {
  need(Number.isInteger(number) && number >= least && number < 2 ** 31, `${name} must be a whole number from ${least}`);
  return number;
}

/**
 * Each row as a number, with a bit for each filled cell.
 * @param {any} rows
 */
function bits(rows) {
  need(Array.isArray(rows), 'rows must be a list');
  const isCell = (/** @type {unknown} */ cell) => cell === null || (typeof cell === 'string' && /^\p{L}/u.test(cell));
  const numbers = [...rows].map((row, y) => {
    need(Array.isArray(row) && row.length === COLUMNS, `row ${y} must have ${COLUMNS} cells`);
    need([...row].every(isCell), `row ${y} has a cell that is neither null nor a letter`);
    return [...row].reduce((sum, cell, x) => sum + (cell === null ? 0 : 2 ** x), 0);
  });
  need(!numbers.slice(ROWS).some(Boolean), `the field has ${ROWS} rows`);
  return numbers.slice(0, ROWS).join();
}

/** @param {any} randomizer a name, or an object with its state */
function dealer(randomizer) {
  const type = randomizer?.type ?? randomizer;
  if (type === 'seven_bag') return randomizer.bag_state ? `bag:${letters(randomizer.bag_state)}` : 'bag';
  if (type === 'general_bag' && PIECES.every((piece) => randomizer.filled_bag?.[piece] === 1)) {
    return `bag:${PIECES.filter((piece) => randomizer.current_bag?.[piece] > 0).join('')}`;
  }
  return ['uniform', 'general_bag'].includes(type) ? 'other' : '';
}

export class Bot {
  #core;
  #assets;
  #send;
  /** Those of the next `start`. */
  #rules = 'guideline';
  #seesGarbage = false;

  /**
   * @param {Core} core
   * @param {Assets} assets
   * @param {(message: object) => void} send
   */
  constructor(core, assets, send) {
    this.#core = core;
    this.#assets = assets;
    this.#send = send;
  }

  /** @param {(message: object) => void} send */
  static async start(send) {
    const assets = await Assets.load();
    const bot = new Bot(await Core.start(assets.module), assets, send);
    const features = ['randomizer', 'move_info', 'garbage', 'incoming', 'rule_set'];
    send({ type: 'info', name: 'pocketply', version: assets.build.release, author: 'the pocketply project', features });
    return bot;
  }

  /**
   * Obeys a message. One that cannot be used is explained on the console and skipped.
   * @param {any} message
   */
  async hear(message) {
    try {
      await this.#obey(message ?? {});
    } catch (error) {
      // A front end would wait for ever otherwise.
      if (message?.type === 'suggest') this.#send({ type: 'suggestion', moves: [] });
      if (message?.type === 'rules') this.#send({ type: 'error', reason: 'unsupported_rules' });
      if (!(error instanceof BadMessage || error instanceof Refusal)) throw error;
      console.warn(`pocketply skipped ${JSON.stringify(message?.type)}: ${error.message}`);
    }
  }

  /** @param {any} message */
  async #obey(message) {
    const core = this.#core;
    switch (message.type) {
      case 'rules':
        this.#rules = RULE_SETS[choice(RULE_SETS, message.rule_set ?? this.#rules)];
        core.call({ name: 'tbp_rules', lines: [dealer(message.randomizer)] });
        return this.#send({ type: 'ready' });
      case 'start':
        return this.#start(message);
      case 'suggest':
        return this.#suggest();
      case 'play': {
        const { location: { type, orientation, x, y } = /** @type {any} */ ({}), spin } = message.move ?? {};
        const place = [whole(x, 'x', -9), whole(y, 'y', -9)];
        const numbers = [choice(PIECES, type), choice(FACINGS, orientation), ...place, choice(SPINS, spin)];
        return core.call({ name: 'tbp_play', numbers });
      }
      case 'new_piece':
        return core.call({ name: 'tbp_deal', lines: [letters([message.piece])] });
      case 'garbage':
        return core.call({ name: 'tbp_raise', lines: [bits(message.rows)] });
      case 'incoming':
        core.call({ name: 'tbp_expect', numbers: [whole(message.rows, 'rows')] });
        return (this.#seesGarbage = true);
      case 'stop':
        return core.call({ name: 'tbp_stop' });
      case 'quit':
        return close();
      default:
        throw new BadMessage('no message to a bot has this type');
    }
  }

  /** @param {any} message */
  #start({ hold, queue, board, combo = 0, back_to_back = false, charge = 0, incoming = 0, randomizer }) {
    // If this cannot be read, the last game's moves would be wrong.
    this.#core.call({ name: 'tbp_stop' });
    need(typeof back_to_back === 'boolean', 'back_to_back must be true or false');
    const lines = [this.#rules, dealer(randomizer), letters(hold ? [hold] : []), letters(queue), bits(board)];
    const isGarbage = (/** @type {unknown[]} */ row) => row.filter((cell) => cell === 'G').length === COLUMNS - 1;
    const garbageRows = [...board, []].findIndex((row) => !isGarbage(row));
    // Some games count "no combo" as -1.
    const counts = [Math.max(0, whole(combo, 'combo', -1)), Number(back_to_back), whole(charge, 'charge')];
    this.#core.call({ name: 'tbp_start', numbers: [...counts, whole(incoming, 'incoming'), garbageRows], lines });
  }

  async #suggest() {
    const model = await this.#assets.model('stacker');
    const numbers = [Number(this.#seesGarbage)];
    const [{ moves, keys, nodes, depth, millis }] = this.#core.call({ name: 'tbp_suggest', numbers, model });
    const written = (/** @type {number[]} */ [piece, facing, x, y, spin]) => ({
      location: { type: PIECES[piece], orientation: FACINGS[facing], x, y },
      spin: SPINS[spin],
    });
    const nps = Math.round((1000 * nodes) / Math.max(millis, 1));
    this.#send({ type: 'suggestion', moves: moves.map(written), move_info: { nodes, nps, depth, keys } });
  }
}
