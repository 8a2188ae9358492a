/**
 * Keeps the history from one visit to the next.
 *
 * Each tab has its own copy, for a reload. A new tab starts from the shared copy, which the last tab to move wrote.
 */

import { keep, recall, recallRecord } from '../preferences.js';
import { History } from './history.js';
import { BadText, readAddress, writeAddress } from './links.js';

/** @typedef {import('./links.js').Score} Score */

const NAME = 'drop7-games';

export class Shelf {
  #isGame;
  /**
   * The shared copy as this tab last wrote it.
   * @type {string | null}
   */
  #seen = null;

  /** @param {(score: Score) => boolean} isGame whether the core takes it */
  constructor(isGame) {
    this.#isGame = isGame;
  }

  /** @param {import('../preferences.js').Store} store */
  load(store) {
    const { game, earlier, undone } = recallRecord(NAME, store);
    const [[score], others] = [this.#read([game]), this.#read(earlier)];
    const current = score ?? others.pop();
    return current && new History(current, others, this.#read(undone));
  }

  /** @param {History} history it takes in any games that another tab has saved meanwhile */
  save(history) {
    const theirs = recall(NAME) === this.#seen ? undefined : this.load('localStorage');
    for (const score of theirs ? [...theirs.earlier, ...theirs.undone, theirs.score] : []) history.shelve(score);
    const [game, earlier, undone] = [writeAddress(history.score), history.earlier, history.undone];
    const text = JSON.stringify({ game, earlier: earlier.map(writeAddress), undone: undone.map(writeAddress) });
    keep(NAME, text, 'sessionStorage');
    keep(NAME, text);
    this.#seen = recall(NAME);
  }

  /** @param {unknown} addresses */
  #read(addresses) {
    return (Array.isArray(addresses) ? addresses : []).flatMap((address) => {
      try {
        return typeof address === 'string' ? [readAddress(address)].filter(this.#isGame) : [];
      } catch (error) {
        if (error instanceof BadText) return [];
        throw error;
      }
    });
  }
}
