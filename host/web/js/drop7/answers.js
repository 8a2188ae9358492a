/** The buttons by which a followed game is told its luck. */

import { byId, make, onSingleTap } from '../dom.js';
import { SIZE, disc, placeName } from './discs.js';

const COVER = 8;

export class Answers {
  /** @type {number[]} */
  #allowed = [];
  #onTell;

  /** @param {(code: number) => void} onTell */
  constructor(onTell) {
    this.#onTell = onTell;
    for (let code = 1; code <= SIZE; code++) {
      const button = byId('answers').appendChild(make('button', '', disc(code)));
      onSingleTap(button, () => this.tell(code));
    }
    onSingleTap(byId('answer-cover'), () => this.tell(COVER));
  }

  /** @param {import('./session.js').Frame} frame */
  offer({ question, state }) {
    const takesCover = question?.places.length === 0 && state.hasLevels;
    this.#allowed = question ? [1, 2, 3, 4, 5, 6, 7, ...(takesCover ? [COVER] : [])] : [];
    byId('answers').hidden = !question;
    byId('answer-cover').hidden = !takesCover;
  }

  /** @param {number} code */
  tell(code) {
    if (this.#allowed.includes(code)) this.#onTell(code);
  }
}

/** @param {import('./session.js').Question} question */
export function wording({ places: [place] }) {
  return place === undefined ? 'Which disc comes next?' : `What was revealed in ${placeName(place)}?`;
}
