/** The dialog in which a position is drawn or pasted. */

import { Refusal } from '../core.js';
import { byId, make, onClick, say } from '../dom.js';
import { sentence } from '../format.js';
import { SIZE, cellName, disc, locate, paint } from './discs.js';
import { BadText, addressIn, readAddress } from './links.js';

/** @typedef {import('./links.js').Setup} Setup */

/** @type {Record<string, number | undefined>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -SIZE, ArrowDown: SIZE };
/** @type {Record<string, string | undefined>} */
const CODE_KEYS = { '.': '0', Backspace: '0', Delete: '0', '#': '8', '+': '9' };

/**
 * Fills a menu with the numbers from 1.
 * @param {HTMLSelectElement} menu
 * @param {number} most
 * @param {number} chosen
 * @param {(number: number) => string} label
 */
function offer(menu, most, chosen, label) {
  menu.replaceChildren(...Array.from({ length: most }, (_, at) => new Option(label(at + 1), String(at + 1))));
  menu.value = String(chosen);
}

export class Editor {
  #session;
  #board = '';
  #mode = '';
  #brush = '1';
  #discs = Array.from({ length: SIZE * SIZE }, () => disc());
  #cells = this.#discs.map((element) => make('button', 'cell', element));
  #next = byId('edit-next', HTMLSelectElement);
  #rise = byId('edit-rise', HTMLSelectElement);
  #level = byId('edit-level', HTMLSelectElement);
  #text = byId('edit-text', HTMLTextAreaElement);
  dialog = byId('editor', HTMLDialogElement);

  /**
   * @param {import('./session.js').Session} session
   * @param {(mode: string, setup: Setup) => void} onUse
   */
  constructor(session, onUse) {
    this.#session = session;
    byId('brushes').append(...[...'1234567890'].map((code) => this.#brushButton(code)));
    byId('edit-cells').append(...this.#cells);
    for (const [place, cell] of this.#cells.entries()) {
      cell.tabIndex = place === SIZE * (SIZE - 1) ? 0 : -1;
      cell.addEventListener('click', () => this.#put(place, this.#board[place] === this.#brush ? '0' : this.#brush));
      cell.addEventListener('keydown', (event) => this.#press(place, event));
      cell.addEventListener('focus', () => this.#cells.forEach((other) => (other.tabIndex = other === cell ? 0 : -1)));
    }
    for (const menu of [this.#next, this.#rise]) menu.addEventListener('change', () => this.#change({}));
    this.#level.addEventListener('change', () => {
      // A later level may be too short for the rise.
      const { levelMoves } = this.#replay({ rise: '1' });
      this.#change({ rise: String(Math.min(Number(this.#rise.value), levelMoves)) });
    });
    this.#text.addEventListener('input', () => this.#read());
    onClick('edit-clear', () => this.#change({ board: '0'.repeat(SIZE * SIZE) }));
    onClick('edit-opening', () => this.#change({ board: 'startpos' }));
    onClick('edit-use', () => {
      onUse(this.#mode, this.#setup());
      this.dialog.close();
    });
  }

  /**
   * @param {import('./session.js').State} state
   * @param {string} [pasted]
   */
  open(state, pasted) {
    // A game that ended on a blocked rise has no rise left.
    this.#show({ ...state, rise: state.rise || state.levelMoves });
    this.#change({});
    this.dialog.showModal();
    if (pasted === undefined) return;
    this.#text.value = pasted;
    this.#read();
    this.#text.focus();
  }

  #setup() {
    const level = byId('edit-level-field').hidden ? {} : { level: this.#level.value };
    return { board: this.#board, next: this.#next.value, rise: this.#rise.value, ...level };
  }

  /** @param {string} code */
  #brushButton(code) {
    const radio = Object.assign(make('input'), { type: 'radio', name: 'brush', checked: code === this.#brush });
    radio.ariaLabel = cellName(code);
    radio.addEventListener('change', () => (this.#brush = code));
    return Object.assign(make('label', 'cell', radio, disc(code)), { title: cellName(code) });
  }

  /**
   * @param {number} place
   * @param {KeyboardEvent} event
   */
  #press(place, event) {
    if (event.ctrlKey || event.metaKey) return;
    const [step, code] = [ARROWS[event.key], /^\d$/.test(event.key) ? event.key : CODE_KEYS[event.key]];
    if (step) this.#cells[place + step]?.focus();
    else if (code) this.#put(place, code);
    else return;
    event.preventDefault();
  }

  /**
   * @param {number} place
   * @param {string} code
   */
  #put(place, code) {
    this.#change({ board: this.#board.slice(0, place) + code + this.#board.slice(place + 1) });
  }

  /** @param {Setup} parts */
  #replay(parts) {
    return this.#session.replay({ mode: this.#mode, seed: 0, start: { ...this.#setup(), ...parts }, moves: '' });
  }

  /** @param {Setup} parts */
  #change(parts) {
    const state = this.#replay(parts);
    this.#show(state);
    const level = state.hasLevels ? ` level ${state.level}` : '';
    this.#text.value = `${state.picture}\nnext ${state.next} rise ${state.rise} mode ${state.rules}${level}`;
  }

  #read() {
    try {
      const [text, address] = [this.#text.value, addressIn(this.#text.value)];
      const session = this.#session;
      this.#show(address ? session.replay(readAddress(address)) : session.read(text, this.#mode, this.#setup()));
    } catch (error) {
      if (!(error instanceof BadText || error instanceof Refusal)) throw error;
      this.#judge(sentence(error.message), false);
    }
  }

  /** @param {import('./session.js').State} state */
  #show({ board, rules, hasLevels, lastLevel, next, rise, level, levelMoves, floating }) {
    [this.#board, this.#mode] = [board, rules];
    offer(this.#next, hasLevels ? 8 : 7, next, (code) => cellName(String(code)));
    offer(this.#rise, levelMoves, rise || levelMoves, String);
    offer(this.#level, lastLevel, Math.min(level, lastLevel), (it) => (it < lastLevel ? `${it}` : `${it} or later`));
    byId('edit-level-field').hidden = !hasLevels;
    for (const [place, cell] of this.#cells.entries()) {
      const { row, column } = locate(place);
      paint(this.#discs[place], board[place]);
      cell.ariaLabel = `Row ${row + 1}, column ${column}: ${cellName(board[place])}`;
      cell.classList.toggle('floating', place === floating?.place);
    }
    this.#judge(floating ? `${sentence(floating.cause)} Only the exact engine searches such a board.` : '', true);
  }

  /**
   * @param {string} remark
   * @param {boolean} usable
   */
  #judge(remark, usable) {
    say(byId('edit-remark'), remark);
    byId('edit-use', HTMLButtonElement).disabled = !usable;
    this.#text.ariaInvalid = String(!usable);
  }
}
