/** The rules, a tip for each of the first moves of a visitor's first game. */

import { byId, make, onClick } from '../dom.js';
import { grouped } from '../format.js';
import { keep, recall } from '../preferences.js';
import { disc } from './discs.js';

/** @type {{ discs: string, tip: (state: import('./session.js').State) => string }[]} */
const TIPS = [
  { discs: '635', tip: () => 'Tap a column. A disc pops when its unbroken row or column has as many discs as its number, like this 3.' },
  { discs: '8846', tip: () => 'Grey covers count in a row or a column too, so this 4 pops.' },
  { discs: '895', tip: () => 'A pop beside a cover cracks it. A second pop shows its number.' },
  { discs: '888', tip: ({ rise }) => `A row of covers rises in ${rise}. The aim is to last: the game ends when discs pass the top.` },
  { discs: '', tip: (it) => `Bonuses: ${grouped(it.riseBonus)} for each rise, and ${grouped(it.clearBonus)} for an empty board. Chains of pops score more with each wave.` },
];

export class Coach {
  /** How many tips have been seen. */
  #seen = Number(recall('tips')) || 0;
  /** @type {import('./session.js').State | undefined} */
  #state;

  constructor() {
    onClick('coach-skip', () => this.#turnTo(TIPS.length));
    onClick('coach-again', () => {
      this.#turnTo(0);
      scrollTo(0, 0);
    });
  }

  /** @param {import('./session.js').State} [state] none while the visitor is not the one who plays */
  show(state) {
    this.#state = state;
    const lesson = state && !state.end && TIPS[this.#seen];
    byId('coach').hidden = !lesson;
    if (!lesson) return;
    byId('coach-discs').replaceChildren(...[...lesson.discs].map((code) => make('span', 'cell', disc(code))));
    byId('coach-count').textContent = `Tip ${this.#seen + 1} of ${TIPS.length}`;
    byId('coach-tip').textContent = lesson.tip(state);
  }

  /** A move has been made. */
  turn() {
    if (!byId('coach').hidden) this.#turnTo(this.#seen + 1);
  }

  /** @param {number} seen */
  #turnTo(seen) {
    keep('tips', String((this.#seen = seen)));
    this.show(this.#state);
  }
}
