/** Searches for the stacker's session, in a worker that lasts for one game. */

import { Job } from '../job.js';
import { Task } from '../task.js';

/**
 * @typedef {object} Plan
 * @property {import('./field.js').Planned[]} line
 * @property {number} nodes
 * @property {number} millis
 * @property {number} ticket twice the pieces placed, and one more for the bot
 * @property {number[]} answer
 */

/** @typedef {{ saved: number[], strength: string }} Question */

export class Searcher {
  #assets;
  #task = new Task();
  /** @type {((question: Question) => void) | undefined} */
  #ask;

  /** @param {import('../assets.js').Assets} assets */
  constructor(assets) {
    this.#assets = assets;
  }

  /**
   * Drops any search of the game before.
   * @param {(plan: Plan) => void} onPlan
   * @param {(error: Error) => void} onError
   */
  start(onPlan, onError) {
    this.#task.start(async (signal) => {
      const job = new Job(this.#assets.module, signal);
      let hasNetwork = false;
      for (;;) {
        /** @type {Question} */
        const { saved, strength } = await new Promise((resolve) => (this.#ask = resolve));
        const model = strength === 'desktop' && !hasNetwork ? await this.#assets.model('stacker') : undefined;
        if (model) hasNetwork = true;
        onPlan(await job.run({ name: 'stacker_decide', lines: [strength, saved.join()], model }));
      }
    }, onError);
  }

  /** @param {() => Question} question it is put unless a search is under way */
  offer(question) {
    const ask = this.#ask;
    this.#ask = undefined;
    ask?.(question());
  }
}
