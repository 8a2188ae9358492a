/** After a game: the moves that cost most, by the handheld's search. */

import { byId, make } from '../dom.js';
import { counted, grouped, sentence } from '../format.js';
import { Job } from '../job.js';
import { Task } from '../task.js';
import { counting } from './discs.js';
import { flagsOf, modelFor } from './engine.js';
import { writeAddress } from './links.js';

/** @typedef {{ state: import('./session.js').State, column: number }} Move */
/** @typedef {{ index: number, number: number, column: number, best: number, cost: number }} Verdict */

const LISTED = 3;

export class Review {
  #session;
  #assets;
  #onChoose;
  #task = new Task();
  /** The game that is shown, or being searched. */
  #address = '';

  /**
   * @param {import('./session.js').Session} session
   * @param {import('../assets.js').Assets} assets
   * @param {(moves: number) => void} onChoose given the number of moves before the chosen one
   */
  constructor(session, assets, onChoose) {
    this.#session = session;
    this.#assets = assets;
    this.#onChoose = onChoose;
  }

  /** @param {import('./links.js').Score} score a game that has ended */
  show(score) {
    if (this.#address === writeAddress(score)) return;
    this.#address = writeAddress(score);
    byId('mistakes').replaceChildren();
    this.#task.start(
      async (signal) => this.#list(await this.#judge(this.#session.moves(score), signal)),
      (error) => {
        this.#address = '';
        byId('review').textContent = `There is no review. ${sentence(error.message)}`;
      },
    );
  }

  /**
   * @param {Move[]} moves
   * @param {AbortSignal} signal
   */
  async #judge(moves, signal) {
    const job = new Job(this.#assets.module, signal);
    /** @type {Verdict[]} */
    const verdicts = [];
    try {
      for (const [index, { state, column }] of moves.entries()) {
        byId('review').textContent = `Reviewing move ${index + 1} of ${moves.length}…`;
        const model = index === 0 ? await this.#assets.model(modelFor(state, 'handheld')) : undefined;
        const lines = ['learned', 'handheld', flagsOf(state)];
        const { column: best, values } = await job.run({ name: 'drop7_search', numbers: [0, 0, Infinity], lines, model });
        verdicts.push({ index, number: state.moves + 1, column, best, cost: values[best] - values[column] });
      }
    } finally {
      job.end();
    }
    return verdicts;
  }

  /** @param {Verdict[]} verdicts */
  #list(verdicts) {
    const mistakes = verdicts.filter(({ cost }) => cost >= 1).sort((a, b) => b.cost - a.cost);
    const summary = `The best column in ${verdicts.length - mistakes.length} of ${counted(verdicts.length, 'move')}.`;
    byId('review').textContent = verdicts.length === 0 ? '' : summary + (mistakes.length > 0 ? ' These cost most:' : '');
    for (const { index, number, column, best, cost } of mistakes.slice(0, LISTED)) {
      const advice = ` column ${counting(best)}, not ${counting(column)} `;
      const button = make('button', '', make('b', '', `Move ${number}`), advice, make('b', '', grouped(-cost)));
      button.addEventListener('click', () => this.#onChoose(index));
      byId('mistakes').append(button);
    }
  }
}
