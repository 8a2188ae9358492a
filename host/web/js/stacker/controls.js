/** A person's keys and touch buttons, and the dialog that changes the keys. */

import { byId, claim, make, onClick } from '../dom.js';
import { keep, recallRecord, remembered } from '../preferences.js';

/** By the core's names: what each is called, and its usual key. */
const ACTIONS = {
  left: ['Left', 'ArrowLeft'],
  right: ['Right', 'ArrowRight'],
  down: ['Soft drop', 'ArrowDown'],
  drop: ['Hard drop', 'Space'],
  clockwise: ['Turn right', 'ArrowUp'],
  anticlockwise: ['Turn left', 'KeyZ'],
  'half-turn': ['Half turn', 'KeyA'],
  hold: ['Hold', 'KeyC'],
};
/** These stay with the browser, so that a keyboard can always leave. */
const RESERVED = /^(Escape|Tab|Enter|F\d+|(Control|Alt|Meta)(Left|Right))?$/;

/** @typedef {keyof typeof ACTIONS} Action */

const NAMES = /** @type {Action[]} */ (Object.keys(ACTIONS));

/** @param {string} code a key's place on the keyboard */
function keyName(code) {
  /** @type {Record<string, string | undefined>} */
  const arrows = { ArrowLeft: '←', ArrowRight: '→', ArrowUp: '↑', ArrowDown: '↓' };
  return arrows[code] ?? code.replace(/^(Key|Digit)/, '').replace(/(?<=[a-z])(?=[A-Z\d])/g, ' ');
}

export class Controls {
  dialog = byId('bindings', HTMLDialogElement);
  #repeat = ['repeat-delay', 'repeat-period'].map((id) => remembered(byId(id, HTMLSelectElement)));
  #keys = new Map(NAMES.map((action) => [action, ACTIONS[action][1]]));
  /** @type {Action | undefined} */
  #changing;
  #onKey;

  /**
   * @param {(action: string, isDown: boolean) => void} onKey
   * @param {() => void} onRepeat
   */
  constructor(onKey, onRepeat) {
    this.#onKey = onKey;
    for (const [action, code] of Object.entries(recallRecord('keys'))) {
      const known = NAMES.find((name) => name === action);
      if (known && typeof code === 'string' && !RESERVED.test(code)) this.#bind(known, code);
    }
    this.#list();
    for (const menu of this.#repeat) menu.addEventListener('change', onRepeat);
    this.dialog.addEventListener('keydown', (event) => this.#listen(event));
    this.dialog.addEventListener('close', () => this.#list());
    onClick('keys-usual', () => {
      for (const action of NAMES) this.#bind(action, ACTIONS[action][1]);
      this.#save();
    });
    addEventListener('keyup', ({ code }) => NAMES.forEach((it) => this.#keys.get(it) === code && onKey(it, false)));
    for (const button of byId('pad').querySelectorAll('button')) this.#wire(button);
  }

  /** The milliseconds until a held key repeats, and then between repeats. */
  get repeat() {
    return this.#repeat.map((menu) => Number(menu.value));
  }

  /**
   * Acts on a key, and says whether it was one of the person's.
   * @param {KeyboardEvent} event
   */
  press(event) {
    const action = NAMES.find((name) => this.#keys.get(name) === event.code);
    if (action) claim(event);
    // The session does its own repeating.
    if (action && !event.repeat) this.#onKey(action, true);
    return action !== undefined;
  }

  /** For when the page will not hear of keys going up. */
  release() {
    for (const action of NAMES) this.#onKey(action, false);
  }

  /** @param {HTMLButtonElement} button */
  #wire(button) {
    const action = button.dataset.action ?? '';
    button.addEventListener('pointerdown', () => this.#onKey(action, true));
    for (const type of ['pointerup', 'pointercancel', 'pointerleave']) {
      button.addEventListener(type, () => this.#onKey(action, false));
    }
    // A keyboard or a screen reader clicks with no pointer.
    button.addEventListener('click', ({ detail }) => detail > 0 || [true, false].forEach((it) => this.#onKey(action, it)));
    button.addEventListener('contextmenu', (event) => event.preventDefault());
  }

  /**
   * An action that had the key gets this one's old key, so that each always has one.
   * @param {Action} action
   * @param {string} code
   */
  #bind(action, code) {
    const holder = NAMES.find((name) => this.#keys.get(name) === code);
    if (holder) this.#keys.set(holder, this.#keys.get(action) ?? '');
    this.#keys.set(action, code);
  }

  /** @param {KeyboardEvent} event */
  #listen(event) {
    if (!this.#changing || RESERVED.test(event.code)) return;
    event.preventDefault();
    this.#bind(this.#changing, event.code);
    this.#save();
  }

  #save() {
    keep('keys', JSON.stringify(Object.fromEntries(this.#keys)));
    this.#list();
    byId('keys-usual').focus();
  }

  #list() {
    this.#changing = undefined;
    const key = (/** @type {Action} */ action) => make('kbd', '', keyName(this.#keys.get(action) ?? ''));
    const buttons = NAMES.map((action) => {
      const button = make('button', '', `${ACTIONS[action][0]} `, key(action));
      button.addEventListener('click', () => {
        this.#changing = action;
        button.lastChild?.replaceWith(make('kbd', '', 'press a key'));
      });
      button.addEventListener('blur', () => {
        button.lastChild?.replaceWith(key(action));
        if (this.#changing === action) this.#changing = undefined;
      });
      return button;
    });
    byId('binding-list').replaceChildren(...buttons);
    byId('person-keys').replaceChildren(...NAMES.flatMap((it) => [make('dt', '', key(it)), make('dd', '', ACTIONS[it][0])]));
  }
}
