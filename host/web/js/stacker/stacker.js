/** The stacker view: the bot plays, and shows its plan before each move. */

import { banner, byId, isGameKey, make, onClick, prefersStillness } from '../dom.js';
import { counted, duration, grouped, sentence } from '../format.js';
import { Job } from '../job.js';
import { remembered } from '../preferences.js';
import { Task, wait } from '../task.js';
import { Field } from './field.js';

/** @typedef {import('./field.js').Sight} Sight */

/**
 * @typedef {object} Lock
 * @property {string} piece
 * @property {'mini' | 'full' | null} spin
 * @property {number} lines
 * @property {boolean} backToBack
 * @property {number} combo
 * @property {boolean} perfect
 * @property {number} attack
 * @property {number} surge
 */

/**
 * @typedef {object} Plan
 * @property {import('./field.js').Planned[]} line
 * @property {number} nodes
 * @property {number} millis
 * @property {number[]} answer
 */

const GARBAGE_ROWS = 4;
const FRAME_MILLIS = 16;
/** A longer gap between frames means that the page was asleep, and is not game time. */
const LONGEST_FRAME_MILLIS = 250;

/** @param {Pick<Lock, 'piece' | 'lines' | 'spin'>} clear */
function clearName({ piece, lines, spin }) {
  const size = ['', 'single', 'double', 'triple', 'quad'][lines];
  const name = [spin === 'mini' && 'mini', spin && `${piece}-spin`, size].filter(Boolean).join(' ');
  return name.charAt(0).toUpperCase() + name.slice(1);
}

export class Stacker {
  #core;
  #module;
  #field;
  #frames = new Task();
  #searches = new Task();
  #preset = remembered(byId('stacker-preset', HTMLSelectElement));
  #rules = remembered(byId('stacker-rules', HTMLSelectElement));
  #speed = remembered(byId('stacker-speed', HTMLSelectElement));
  #started = false;
  #playing = !prefersStillness();
  /**
   * For the piece on the screen, and then for the next.
   * @type {Plan[]}
   */
  #plans = [];
  #drawn = '';
  /** @type {(saved: number[]) => void} starts a search of a saved session, unless one is under way */
  #ask = () => {};

  /**
   * @param {import('../core.js').Core} core
   * @param {import('../assets.js').Assets} assets
   */
  constructor(core, assets) {
    this.#core = core;
    this.#module = assets.module;
    this.#field = new Field(core);
    for (const [name, action] of Object.entries(this.#actions)) onClick(`stacker-${name}`, action);
    onClick('stacker-again', this.#actions.new);
    this.#rules.addEventListener('change', this.#actions.new);
    this.#speed.addEventListener('change', () => this.#setPace());
  }

  #actions = {
    pause: () => this.#setPlaying(!this.#playing),
    step: () => {
      this.#setPlaying(false);
      this.#input('one-move');
    },
    garbage: () => this.#input('garbage', GARBAGE_ROWS),
    new: () => {
      [this.#started, this.#plans] = [true, []];
      byId('stacker-over').hidden = true;
      const numbers = [...crypto.getRandomValues(new Uint32Array(1)), 0, 1];
      this.#core.call({ name: 'stacker_start', numbers, lines: [this.#rules.value] });
      this.#searches.start(
        (signal) => this.#search(signal),
        (error) => this.#end(sentence(error.message)),
      );
      this.#setPace();
      this.#setPlaying(this.#playing);
    },
  };

  enter() {
    if (!this.#started) this.#actions.new();
    this.#frames.start(async (signal) => {
      for (let last = Math.floor(performance.now()); ; ) {
        await wait(FRAME_MILLIS, signal);
        const passed = Math.floor(performance.now()) - last;
        last += passed;
        this.#update({ name: 'stacker_advance', numbers: [Math.min(passed, LONGEST_FRAME_MILLIS)] });
      }
    });
  }

  leave() {
    this.#frames.cancel();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { pause, step, garbage } = this.#actions;
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = { p: pause, ' ': pause, arrowright: step, g: garbage, n: this.#actions.new };
    const action = keys[event.key.toLowerCase()];
    if (!action || !isGameKey(event)) return;
    event.preventDefault();
    if (!event.repeat) action();
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    this.#playing = playing;
    byId('stacker-pause').textContent = playing ? 'Pause' : 'Play';
    this.#input('pause', Number(!playing));
  }

  #setPace() {
    this.#input('pace', 1000 / Number(this.#speed.value));
  }

  /** @param {string} name */
  #input(name, value = 0) {
    this.#update({ name: 'stacker_press', numbers: [value], lines: [name] });
  }

  /** @param {AbortSignal} signal */
  async #search(signal) {
    const job = new Job(this.#module, signal);
    for (;;) {
      const saved = await new Promise((resolve) => (this.#ask = resolve));
      /** @type {Plan} */
      const plan = await job.run({ name: 'stacker_decide', lines: [this.#preset.value, saved.join()] });
      this.#plans.push(plan);
      this.#update({ name: 'stacker_answer', numbers: plan.answer });
    }
  }

  /**
   * Changes the session, and draws it if it looks different.
   * @param {import('../core.js').Call} call
   */
  #update(call) {
    const messages = this.#core.call(call);
    /** @type {{ bot: Sight, asking: number[] | null, over: boolean }} */
    const { bot, asking, over } = messages.pop();
    for (const lock of messages) this.#showLock(lock);
    if (asking) this.#ask(asking);
    const plan = bot.active ? this.#plans.at(0) : undefined;
    const picture = JSON.stringify([bot, plan]);
    if (picture === this.#drawn) return;
    this.#drawn = picture;
    this.#field.draw(bot);
    this.#field.drawPlan(plan?.line ?? []);
    if (plan) this.#listPlan(plan);
    if (over) this.#end(`It topped out after ${counted(bot.pieces, 'piece')}.`);
  }

  /** @param {Plan} plan */
  #listPlan({ line, nodes, millis }) {
    const items = line.map(({ piece, lines, spin }) =>
      make('li', '', this.#field.icon(piece), make('span', '', clearName({ piece, lines, spin }))),
    );
    byId('plan').replaceChildren(...items);
    byId('plan-cost').textContent = `${grouped(nodes)} placements weighed in ${duration(millis)}`;
  }

  /** @param {Lock} lock */
  #showLock({ piece, lines, spin, backToBack, combo, perfect, attack, surge }) {
    this.#plans.shift();
    if (attack === 0) return;
    const extras = [backToBack && 'back to back', combo > 0 && `combo ${combo}`, surge > 0 && 'surge', `sends ${attack}`];
    const name = perfect ? 'All clear' : clearName({ piece, lines, spin });
    banner(byId('field-effects'), name, extras.filter(Boolean).join(' · '), 1300);
  }

  /** @param {string} reason */
  #end(reason) {
    this.#searches.cancel();
    byId('stacker-reason').textContent = reason;
    byId('stacker-over').hidden = false;
  }
}
