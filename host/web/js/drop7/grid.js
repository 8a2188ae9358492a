/** The editor's board and its keypad. A board is typed a column at a time, from the floor up. */

import { byId, make } from '../dom.js';
import { SIZE, cellName, disc, locate, paint, placeName } from './discs.js';

const FLOOR = SIZE * (SIZE - 1);
/** @type {Record<string, number | undefined>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -SIZE, ArrowDown: SIZE };
/** @type {Record<string, string | undefined>} */
const CODE_KEYS = { '.': '0', Delete: '0', '#': '8', '+': '9' };

export class Grid {
  board = '0'.repeat(SIZE * SIZE);
  #cursor = FLOOR;
  #discs = Array.from({ length: SIZE * SIZE }, () => disc());
  #cells = this.#discs.map((element) => make('button', 'cell', element));
  #onChange;

  /** @param {(board: string) => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    byId('edit-cells').append(...this.#cells);
    for (const [place, cell] of this.#cells.entries()) cell.addEventListener('click', () => this.#moveTo(place));
    const keys = [...'123456789'].map((code) => {
      const key = Object.assign(make('button', '', disc(code)), { ariaLabel: cellName(code) });
      key.addEventListener('click', () => this.#type(code));
      return key;
    });
    byId('keypad').prepend(...keys);
    byId('edit-erase').addEventListener('click', () => this.#erase());
    byId('edit-column').addEventListener('click', () => this.#nextColumn());
    for (const id of ['edit-cells', 'keypad']) byId(id).addEventListener('keydown', (event) => this.#press(event));
  }

  /**
   * @param {string} board
   * @param {number[]} doubtful places to mark
   */
  draw(board, doubtful) {
    this.board = board;
    for (const [place, cell] of this.#cells.entries()) {
      paint(this.#discs[place], board[place]);
      cell.ariaLabel = `${placeName(place)}: ${cellName(board[place])}`;
      cell.classList.toggle('doubtful', doubtful.includes(place));
    }
  }

  /** Puts the cursor on the first column's floor. */
  rewind() {
    this.#moveTo(FLOOR);
  }

  focus() {
    this.#cells[this.#cursor].focus({ preventScroll: true });
  }

  /** @param {number} place */
  #moveTo(place) {
    if (!this.#cells[place]) return;
    const hasFocus = this.#cells.some((cell) => cell === document.activeElement);
    this.#cursor = place;
    for (const [at, cell] of this.#cells.entries()) {
      [cell.tabIndex, cell.ariaCurrent] = at === place ? [0, 'true'] : [-1, null];
    }
    if (hasFocus) this.focus();
  }

  /** @param {string} code */
  #put(code) {
    this.#onChange(this.board.slice(0, this.#cursor) + code + this.board.slice(this.#cursor + 1));
  }

  /** @param {string} code */
  #type(code) {
    this.#put(code);
    this.#moveTo(this.#cursor - SIZE);
  }

  /** Empties the cursor's cell, or if that is empty the one under it. */
  #erase() {
    if (this.board[this.#cursor] === '0') this.#moveTo(this.#cursor + SIZE);
    this.#put('0');
  }

  #nextColumn() {
    this.#moveTo(FLOOR + ((locate(this.#cursor).column + 1) % SIZE));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey) return;
    const [step, code] = [ARROWS[event.key], /^\d$/.test(event.key) ? event.key : CODE_KEYS[event.key]];
    if (step) this.#moveTo(this.#cursor + step);
    else if (code) this.#type(code);
    else if (event.key === 'Backspace') this.#erase();
    else if (event.key === ' ') this.#nextColumn();
    else return;
    event.preventDefault();
    this.focus();
  }
}
