/** The stacker view: the bot plays, and shows its plan before each move. */

import { animate, banner, byId, isGameKey, make, onClick, prefersStillness } from '../dom.js';
import { counted, duration, grouped, sentence } from '../format.js';
import { Job } from '../job.js';
import { remembered } from '../preferences.js';
import { Task, wait } from '../task.js';
import { Field } from './field.js';

/** @typedef {import('./field.js').Sight} Sight */
/** @typedef {import('./field.js').Cells} Cells */

/**
 * @typedef {object} Lock
 * @property {string} piece
 * @property {Cells} cells
 * @property {'mini' | 'full' | null} spin
 * @property {number[]} rows those cleared
 * @property {boolean} backToBack
 * @property {number} combo
 * @property {boolean} perfect
 * @property {number} attack
 */

/**
 * @typedef {object} Move
 * @property {Sight} before
 * @property {import('./field.js').Planned[]} line
 * @property {number} nodes
 * @property {number} millis
 * @property {Sight | null} held what is seen after the hold, if the move uses it
 * @property {Cells[]} route
 * @property {Lock} lock
 * @property {Sight} after
 * @property {boolean} lost
 */

const GARBAGE_ROWS = 4;

/**
 * @param {number} lines
 * @param {'mini' | 'full' | null} spin
 */
function clearName(lines, spin) {
  const size = ['', 'single', 'double', 'triple', 'quad'][lines];
  const name = [spin === 'mini' && 'mini', spin && 'T-spin', size].filter(Boolean).join(' ');
  return name.charAt(0).toUpperCase() + name.slice(1);
}

export class Stacker {
  #module;
  #field;
  #game = new Task();
  #preset = remembered(byId('stacker-preset', HTMLSelectElement));
  #speed = remembered(byId('stacker-speed', HTMLSelectElement));
  #started = false;
  #shown = false;
  #playing = !prefersStillness();
  /** Moves asked for while paused. */
  #steps = 0;
  /** Rows of garbage that the bot has been told of, and rows that it will learn of with its next piece. */
  #garbage = { known: 0, unseen: 0 };
  #wake = () => {};

  /**
   * @param {import('../core.js').Core} core
   * @param {import('../assets.js').Assets} assets
   */
  constructor(core, assets) {
    this.#module = assets.module;
    this.#field = new Field(core);
    for (const [name, action] of Object.entries(this.#actions)) onClick(`stacker-${name}`, action);
    onClick('stacker-again', this.#actions.new);
  }

  #actions = {
    pause: () => this.#setPlaying(!this.#playing),
    step: () => {
      this.#steps++;
      this.#setPlaying(false);
    },
    garbage: () => {
      this.#garbage.unseen += GARBAGE_ROWS;
      this.#drawGarbage();
    },
    new: () =>
      this.#game.start(
        (signal) => this.#play(signal),
        (error) => this.#end(sentence(error.message)),
      ),
  };

  enter() {
    this.#shown = true;
    this.#setPlaying(this.#playing);
    if (!this.#started) this.#actions.new();
  }

  leave() {
    this.#shown = false;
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
    this.#wake();
  }

  /** @param {AbortSignal} signal */
  async #play(signal) {
    [this.#started, this.#steps, this.#garbage] = [true, 0, { known: 0, unseen: 0 }];
    byId('stacker-over').hidden = true;
    const job = new Job(this.#module, signal);
    await job.run({ name: 'stacker_start', numbers: [...crypto.getRandomValues(new Uint32Array(1))] });
    for (;;) {
      const [start, told] = [performance.now(), this.#garbage.unseen];
      /** @type {Move} */
      const move = await job.run({ name: 'stacker_move', numbers: [told], lines: [this.#preset.value] });
      this.#garbage = { known: move.before.incoming, unseen: this.#garbage.unseen - told };
      this.#showPlan(move);
      await wait(this.#period() * 0.45 - (performance.now() - start), signal);
      while (!this.#shown || !(this.#playing || this.#steps > 0)) {
        await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
        signal.throwIfAborted();
      }
      this.#steps = Math.max(0, this.#steps - 1);
      await this.#showMove(move, signal);
      if (move.lost) {
        job.end();
        return this.#end(`It topped out after ${counted(move.after.pieces, 'piece')}.`);
      }
    }
  }

  /** The time for one piece. */
  #period() {
    return 1000 / Number(this.#speed.value);
  }

  /** @param {Move} move */
  #showPlan({ before, line, nodes, millis }) {
    this.#field.draw(before);
    this.#field.drawPlan(line);
    this.#drawGarbage();
    const items = line.map(({ piece, lines, spin }) =>
      make('li', '', this.#field.icon(piece), make('span', '', clearName(lines, spin))),
    );
    byId('plan').replaceChildren(...items);
    byId('plan-cost').textContent = `${grouped(nodes)} placements weighed in ${duration(millis)}`;
  }

  /**
   * @param {Move} move
   * @param {AbortSignal} signal
   */
  async #showMove({ held, route, lock, after }, signal) {
    const period = this.#period();
    if (held) this.#field.draw(held);
    // A timer cannot keep up with every step of a fast piece, so some are left out.
    const frames = Math.min(route.length, Math.floor((period * 0.4) / 16));
    for (let frame = 1; frame <= frames; frame++) {
      this.#field.drawPiece(lock.piece, route[Math.ceil((frame * route.length) / frames) - 1]);
      await wait((period * 0.4) / frames, signal);
    }
    this.#field.drawPiece(lock.piece, lock.cells);
    if (lock.rows.length > 0) {
      animate(this.#field.drawCleared(lock.rows), { opacity: [0, 1, 0.6] }, period * 0.4);
      const name = lock.perfect ? 'All clear' : clearName(lock.rows.length, lock.spin);
      const extras = [
        lock.backToBack && 'back to back',
        lock.combo > 0 && `combo ${lock.combo}`,
        `sends ${lock.attack}`,
      ];
      if (lock.attack > 0) banner(byId('field-effects'), name, extras.filter(Boolean).join(' · '), 1300);
    }
    await wait(period * (lock.rows.length > 0 ? 0.4 : 0.1), signal);
    this.#field.draw(after);
    this.#field.drawPlan([]);
    this.#garbage.known = after.incoming;
    this.#drawGarbage();
  }

  #drawGarbage() {
    const rows = this.#garbage.known + this.#garbage.unseen;
    byId('incoming').textContent = grouped(rows);
    byId('garbage-meter').style.setProperty('--rows', String(rows));
  }

  /** @param {string} reason */
  #end(reason) {
    byId('stacker-reason').textContent = reason;
    byId('stacker-over').hidden = false;
  }
}
