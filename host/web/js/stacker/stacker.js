/** The stacker view: the bot plays, a person does, or one faces the other. Each of the three keeps its game. */

import { Refusal } from '../core.js';
import { byId, claim, isGameKey, make, onClick, prefersStillness } from '../dom.js';
import { counted, duration, grouped, sentence } from '../format.js';
import { keep, recall, remembered } from '../preferences.js';
import { randomSeed } from '../seed.js';
import { Task, wait } from '../task.js';
import { Controls } from './controls.js';
import { Diagram } from './diagram.js';
import { Field } from './field.js';
import { Searcher } from './searcher.js';

/** @typedef {import('./searcher.js').Plan} Plan */
/** @typedef {import('./field.js').Sight} Sight */

/**
 * @typedef {object} Lock
 * @property {boolean} bot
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
 * @typedef {object} Frame
 * @property {Sight | null} person
 * @property {Sight | null} bot
 * @property {string} rules
 * @property {number | null} ticket of the search that is wanted
 * @property {boolean} paused
 * @property {boolean} hints
 * @property {boolean} over
 * @property {number | null} level
 * @property {number | null} points
 */

/** Whether a person plays, and whether the bot does. */
const MODES = { watch: [0, 1], alone: [1, 0], versus: [1, 1] };
/** @typedef {keyof typeof MODES} Mode */
const MODE_NAMES = /** @type {Mode[]} */ (Object.keys(MODES));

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

/** @param {Frame} frame */
function ending({ person, bot, points }) {
  if (!person) return ['Game over', `It topped out after ${counted(bot?.pieces ?? 0, 'piece')}.`];
  const totals = `${counted(person.lines, 'line')}, and ${bot ? `${person.attack} of attack` : counted(points ?? 0, 'point')}.`;
  return [bot ? (person.lost ? 'The bot wins' : 'You win') : 'Game over', totals];
}

export class Stacker {
  #core;
  #fields;
  #searcher;
  #controls = new Controls(
    (action, isDown) => this.#key(action, isDown),
    () => this.#input('repeat', ...this.#controls.repeat),
  );
  #diagram = new Diagram(
    () => this.#pause(true),
    (pasted) => this.#paste(pasted),
  );
  #leaving = byId('leaving', HTMLDialogElement);
  #frames = new Task();
  #strength = remembered(byId('stacker-preset', HTMLSelectElement));
  #rules = remembered(byId('stacker-rules', HTMLSelectElement));
  #speed = remembered(byId('stacker-speed', HTMLSelectElement));
  #mode = MODE_NAMES.find((mode) => mode === recall('stacker-mode')) ?? 'watch';
  /** @type {Frame | undefined} */
  #frame;
  /**
   * The bot's latest, by their tickets.
   * @type {Map<number, Plan>}
   */
  #plans = new Map();
  /** @type {Plan | undefined} */
  #listed;
  #failure = '';
  #kept = '';

  /**
   * @param {import('../core.js').Core} core
   * @param {import('../assets.js').Assets} assets
   */
  constructor(core, assets) {
    this.#core = core;
    this.#searcher = new Searcher(assets);
    this.#fields = { person: new Field(core, 'person-arena'), bot: new Field(core, 'bot-arena') };
    for (const [name, action] of Object.entries(this.#actions)) onClick(`stacker-${name}`, action);
    for (const mode of MODE_NAMES) onClick(`stacker-${mode}`, () => mode === this.#mode || this.#changeTo(mode));
    this.#rules.addEventListener('change', this.#actions.new);
    this.#speed.addEventListener('change', () => this.#setPace());
    // A person's game must not run on unseen, nor with a key that was let go elsewhere.
    addEventListener('blur', () => this.#frame?.person && this.#pause(true));
    document.addEventListener('visibilitychange', () => this.#frame && this.#setAside());
  }

  #actions = {
    pause: () => this.#pause(!this.#frame?.paused),
    step: () => this.#input('one-move'),
    garbage: () => this.#input('garbage', GARBAGE_ROWS),
    hints: () => this.#input('hints', Number(!this.#frame?.hints)),
    keys: () => {
      this.#pause(true);
      this.#controls.dialog.showModal();
    },
    new: () => {
      const rules = this.#rules.value;
      if (!this.#frame?.person?.pieces || this.#frame.over) return this.#start(rules);
      this.#pause(true);
      this.#rules.value = this.#frame.rules;
      this.#leaving.returnValue = '';
      this.#leaving.onclose = () => this.#leaving.returnValue && this.#start(rules);
      this.#leaving.showModal();
    },
    again: () => {
      if (this.#failure) this.#resume();
      else if (this.#frame?.over) this.#start(this.#rules.value);
      this.#pause(false);
    },
  };

  enter() {
    if (!this.#frame) this.#resume();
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
    this.#setAside();
    for (const dialog of [this.#controls.dialog, this.#diagram.dialog, this.#leaving]) dialog.close();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (!isGameKey(event) || (this.#frame?.person && this.#controls.press(event))) return;
    const { pause, step, garbage, hints } = this.#actions;
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = {
      ...{ p: pause, escape: pause, n: this.#actions.new },
      ...(this.#frame?.person ? { h: hints } : { ' ': pause, arrowright: step, g: garbage }),
    };
    const action = keys[event.key.toLowerCase()];
    if (!action) return;
    claim(event);
    if (!event.repeat) action();
  }

  /**
   * @param {string} action
   * @param {boolean} isDown
   */
  #key(action, isDown) {
    if (!this.#frame?.person) return;
    // The press that ends a pause does nothing else, or it could drop a piece unseen.
    if (isDown && this.#frame.paused) this.#pause(false);
    else this.#input(action, isDown ? 1 : 2);
  }

  /** @param {boolean} paused */
  #pause(paused) {
    if (paused) this.#controls.release();
    this.#input('pause', Number(paused));
    this.#save();
  }

  /** Saves the game. A person's waits for them, and the bot's goes on as it was. */
  #setAside() {
    this.#pause(this.#mode !== 'watch' || Boolean(this.#frame?.paused));
  }

  #setPace() {
    this.#input('pace', 1000 / Number(this.#speed.value));
  }

  /** @param {Mode} mode */
  #changeTo(mode) {
    this.#setAside();
    keep('stacker-mode', (this.#mode = mode));
    this.#resume();
  }

  /** Goes on with this mode's game, or else starts one. */
  #resume() {
    try {
      this.#begin({ name: 'stacker_restore', lines: [recall(`stacker-${this.#mode}-game`) ?? ''] });
      this.#setAside();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#start(this.#rules.value);
    }
  }

  /** @param {string} rules */
  #start(rules) {
    const waits = this.#mode !== 'watch' || (this.#frame?.person === null ? this.#frame.paused : prefersStillness());
    this.#begin({ name: 'stacker_start', numbers: [randomSeed(), ...MODES[this.#mode]], lines: [rules] });
    this.#pause(waits);
  }

  /** @param {import('./diagram.js').Pasted} pasted */
  #paste({ text, page, queue }) {
    this.#begin({ name: 'stacker_paste', numbers: [randomSeed(), page], lines: [this.#rules.value, queue, text] });
    keep('stacker-mode', (this.#mode = 'watch'));
    this.#pause(true);
  }

  /** @param {import('../core.js').Call} call one that changes to another session, unless it is refused */
  #begin(call) {
    const [{ rules }] = this.#core.call(call);
    [this.#rules.value, this.#failure] = [rules, ''];
    this.#plans.clear();
    const onPlan = (/** @type {Plan} */ plan) => {
      this.#plans.set(plan.ticket, plan).delete(plan.ticket - 4);
      this.#update({ name: 'stacker_answer', numbers: [plan.ticket, ...plan.answer] });
    };
    this.#searcher.start(onPlan, (error) => {
      this.#failure = sentence(error.message);
      this.#pause(true);
    });
    this.#setPace();
    this.#input('repeat', ...this.#controls.repeat);
  }

  /** @returns {number[]} */
  #saved() {
    return this.#core.call({ name: 'stacker_save' })[0].saved;
  }

  #save() {
    const saved = this.#saved().join();
    // A game that has stood still here must not replace what another tab has made of it.
    if (saved !== this.#kept) keep(`stacker-${this.#mode}-game`, (this.#kept = saved));
  }

  /**
   * @param {string} name
   * @param {number[]} numbers
   */
  #input(name, ...numbers) {
    this.#update({ name: 'stacker_press', numbers, lines: [name] });
  }

  /**
   * Changes the session, and draws it.
   * @param {import('../core.js').Call} call
   */
  #update(call) {
    const locks = this.#core.call(call);
    /** @type {Frame} */
    const frame = (this.#frame = locks.pop());
    const { person, bot, ticket } = frame;
    for (const lock of locks) this.#showLock(lock);
    if (locks.length > 0) this.#save();
    // A person's hint is always the best that there is.
    const strength = ticket !== null && ticket % 2 === 0 ? 'desktop' : this.#strength.value;
    if (ticket !== null) this.#searcher.offer(() => ({ saved: this.#saved(), strength }));

    const plan = bot?.active && !person ? this.#plans.get(2 * bot.pieces + 1) : undefined;
    this.#fields.person.draw(person, person?.target ? [person.target] : []);
    this.#fields.bot.draw(bot && { ...bot, ghost: null }, plan?.line ?? (bot?.target && !person ? [bot.target] : []));
    if (plan && plan !== this.#listed) this.#listPlan((this.#listed = plan));
    this.#drawControls(frame);
  }

  /** @param {Frame} frame */
  #drawControls(frame) {
    const { person, paused, hints, over, level, points } = frame;
    const waiting = person?.pieces ? ['Paused', ''] : ['Ready?', 'Any of your keys starts the game.'];
    const [title, reason] = this.#failure ? ['The bot has stopped', this.#failure] : over ? ending(frame) : waiting;
    const texts = {
      pause: paused ? 'Play' : 'Pause',
      again: over || this.#failure ? 'Again' : 'Go',
      score: level === null ? '' : `Level ${level} · ${grouped(points ?? 0)}`,
      ...{ title, reason },
    };
    for (const [name, text] of Object.entries(texts)) {
      // Text that is written again would be read out again.
      if (byId(`stacker-${name}`).textContent !== text) byId(`stacker-${name}`).textContent = text;
    }
    byId('stacker-over').hidden = !(over || this.#failure || (person && paused));
    byId('stacker-hints').ariaPressed = String(hints);
    byId('stacker-view').dataset.mode = this.#mode;
    for (const mode of MODE_NAMES) byId(`stacker-${mode}`).ariaPressed = String(mode === this.#mode);
  }

  /** @param {Plan} plan */
  #listPlan({ line, nodes, millis }) {
    const items = line.map(({ piece, lines, spin }) =>
      make('li', '', this.#fields.bot.icon(piece), make('span', '', clearName({ piece, lines, spin }))),
    );
    byId('plan').replaceChildren(...items);
    byId('plan-cost').textContent = `${grouped(nodes)} nodes in ${duration(millis)}`;
  }

  /** @param {Lock} lock */
  #showLock({ bot, piece, lines, spin, backToBack, combo, perfect, attack, surge }) {
    if (attack === 0) return;
    const extras = [backToBack && 'back to back', combo > 0 && `combo ${combo}`, surge > 0 && 'surge', `sends ${attack}`];
    const name = perfect ? 'All clear' : clearName({ piece, lines, spin });
    this.#fields[bot ? 'bot' : 'person'].announce(name, extras.filter(Boolean).join(' · '));
  }
}
