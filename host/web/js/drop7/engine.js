/** The engine's settings, and a search with them. */

import { byId } from '../dom.js';
import { Job } from '../job.js';
import { remembered } from '../preferences.js';
import { setupOf } from './session.js';

/** @typedef {import('./session.js').State} State */

/**
 * @typedef {object} Decision
 * @property {'depth' | 'result'} kind
 * @property {number | null} column
 * @property {number} depth
 * @property {boolean} complete
 * @property {(number | null)[]} values
 * @property {number} work
 * @property {number} millis
 */

/** @type {Record<string, { engine: string, preset: 'handheld' | 'desktop', about: string }>} */
const CHOICES = {
  learned: {
    engine: 'learned',
    preset: 'handheld',
    about: 'The handheld’s network judges each board. Values are points to come.',
  },
  large: {
    engine: 'learned',
    preset: 'desktop',
    about: 'The desktop’s network, and the strongest. Values are points to come.',
  },
  fair: { engine: 'fair', preset: 'desktop', about: 'For Blitz and Hardcore. Samples chance evenly, and judges boards by a formula.' },
  exact: {
    engine: 'exact',
    preset: 'desktop',
    about: 'For Blitz and Hardcore. Weighs every outcome, however unlikely, so its time varies widely.',
  },
};

const NORMAL_MODELS = /** @type {const} */ ({ handheld: 'tiny-normal', desktop: 'desktop-normal' });

/**
 * @param {State} state
 * @param {'handheld' | 'desktop'} preset
 */
export function modelFor(state, preset) {
  return state.hasLevels ? NORMAL_MODELS[preset] : preset;
}

/**
 * A position as the command line takes it, which the core reads too.
 * @param {State} state
 */
export function flagsOf(state) {
  const parts = { ...setupOf(state), ...(state.rules !== 'hardcore' && { mode: state.rules }) };
  return Object.entries(parts)
    .map(([name, value]) => `--${name} ${value}`)
    .join(' ');
}

export class Engine {
  #assets;
  /** The command of the latest search, and the depth that its values come from unless it ran to its end. */
  #latest = { command: '', depth: 0 };
  #menus = ['engine', 'depth', 'time'].map((id) => remembered(byId(id, HTMLSelectElement)));

  /**
   * @param {import('../assets.js').Assets} assets
   * @param {() => void} onChange
   */
  constructor(assets, onChange) {
    this.#assets = assets;
    byId('large').append(` (loads ${(assets.build.models.desktop.bytes / 1e6).toFixed(1)} MB)`);
    const describe = () => (byId('engine-about').textContent = this.#settings().about);
    for (const menu of this.#menus) menu.addEventListener('change', onChange);
    this.#menus[0].addEventListener('change', describe);
    describe();
  }

  /** A depth of 0 is the preset's. */
  #settings() {
    const [choice, depth, millis] = this.#menus.map((menu) => menu.value);
    return { ...CHOICES[choice], depth: Number(depth), millis: Number(millis) };
  }

  /** The time limit. */
  get millis() {
    return this.#settings().millis;
  }

  /**
   * Searches in a worker that belongs to this position alone.
   * @param {State} state
   * @param {AbortSignal} signal
   * @param {{ onStatus: (status: string) => void, onDepth: (decision: Decision) => void }} listeners
   * @returns {Promise<Decision>}
   */
  async search(state, signal, { onStatus, onDepth }) {
    const { engine, preset, depth, millis } = this.#settings();
    onStatus('Loading the model…');
    const model = engine === 'learned' ? await this.#assets.model(modelFor(state, preset)) : undefined;
    const job = new Job(this.#assets.module, signal);
    onStatus('Thinking…');
    const lines = [engine, preset, flagsOf(state)];
    const latest = (this.#latest = { command: this.#wholeCommand(state), depth: 0 });
    const onMessage = (/** @type {Decision} */ decision) => {
      const isWhole = decision.kind === 'result' && decision.millis < millis;
      latest.depth = isWhole ? 0 : Math.max(1, decision.depth);
      if (decision.kind === 'depth') onDepth(decision);
    };
    try {
      return await job.run({ name: 'drop7_search', numbers: [depth, 0, millis], lines, model }, onMessage);
    } finally {
      job.end();
    }
  }

  /**
   * The command that gives the values that are shown. It names their depth if the search has not got further.
   * @param {State} state
   */
  command(state) {
    const { command, depth } = this.#latest;
    return this.#wholeCommand(state, command === this.#wholeCommand(state) ? depth : 0);
  }

  /** @param {State} state */
  #wholeCommand(state, reached = 0) {
    const { engine, preset, depth } = this.#settings();
    const flags = `--engine ${engine} --preset ${preset}${reached || depth ? ` --depth ${reached || depth}` : ''}`;
    return `pocketply drop7 analyze ${flagsOf(state)} ${flags}`;
  }
}
