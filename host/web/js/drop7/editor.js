/** The dialog in which a position is typed in or pasted. */

import { Refusal } from '../core.js';
import { byId, make, onClick, say } from '../dom.js';
import { counted, sentence } from '../format.js';
import { keep, recallRecord } from '../preferences.js';
import { randomSeed } from '../seed.js';
import { SIZE, cellName, placeName } from './discs.js';
import { Grid } from './grid.js';
import { BadText, addressIn, countMoves, doubtAbout, readAddress } from './links.js';
import { progressOf, setupOf } from './session.js';

/** @typedef {import('./links.js').Setup} Setup */
/** @typedef {import('./links.js').Score} Score */
/** @typedef {import('./session.js').State} State */

const EMPTY = '0'.repeat(SIZE * SIZE);

/**
 * Fills a menu with the numbers from 1.
 * @param {HTMLSelectElement} menu
 * @param {number} most
 * @param {number} chosen
 * @param {(number: number) => string} label
 */
function offer(menu, most, chosen, label) {
  menu.replaceChildren(...Array.from({ length: most }, (_, at) => make('option', '', label(at + 1))));
  for (const option of menu.options) option.value = String(option.index + 1);
  menu.value = String(chosen);
}

export class Editor {
  #session;
  #grid = new Grid((board) => this.#change({ board }));
  #rules = byId('edit-rules', HTMLSelectElement);
  #next = byId('edit-next', HTMLSelectElement);
  #rise = byId('edit-rise', HTMLSelectElement);
  #level = byId('edit-level', HTMLSelectElement);
  #score = byId('edit-score', HTMLInputElement);
  #text = byId('edit-text', HTMLTextAreaElement);
  dialog = byId('editor', HTMLDialogElement);
  /** What it was opened on, which names the draft. */
  #origin = '';
  #restart = () => {};
  #follows = false;
  #played = 0;
  /**
   * The game of a link in the text, with all its moves.
   * @type {Score | undefined}
   */
  #linked;

  /**
   * @param {import('./session.js').Session} session
   * @param {(score: Score) => void} onUse
   */
  constructor(session, onUse) {
    this.#session = session;
    for (const menu of [this.#next, this.#rise]) menu.addEventListener('change', () => this.#change({}));
    for (const menu of [this.#rules, this.#level]) menu.addEventListener('change', () => this.#fitToRules());
    this.#text.addEventListener('input', () => this.#read());
    this.#score.addEventListener('input', () => this.#change({}));
    onClick('edit-clear', () => this.#begin(EMPTY));
    onClick('edit-opening', () => this.#begin('startpos'));
    onClick('edit-revert', () => this.#restart());
    onClick('edit-use', () => {
      if (!this.#score.reportValidity()) return;
      keep('draft', '');
      onUse(this.#linked ?? this.#game());
      this.dialog.close();
    });
  }

  /**
   * Edits that were made to this position before, and not used, are still there.
   * @param {State} state
   * @param {{ follows: boolean, isBlank?: boolean, pasted?: string }} purpose
   */
  open(state, { follows, isBlank = false, pasted }) {
    // A game that ended on a blocked rise has no rise left, and one that is followed may have no next disc.
    const shown = { ...state, next: state.next ?? 1, rise: state.rise || state.levelMoves };
    const draft = recallRecord('draft');
    this.#origin = isBlank ? 'blank' : JSON.stringify(setupOf(shown));
    this.#follows = follows;
    this.#restart = () => {
      this.#show(shown);
      this.#setProgress(state);
      if (isBlank) this.#begin(EMPTY, { rise: '1', level: '1' });
      else this.#change({});
    };
    this.#restart();
    byId('editor-title').textContent = isBlank ? 'Copy your game' : 'Edit the position';
    byId('edit-use').textContent = follows ? 'Follow this game' : 'Use this position';
    this.#grid.rewind();
    if (draft.origin === this.#origin) {
      this.#setProgress({ score: Number(draft.score) || 0, moves: Number(draft.played) || 0 });
      this.#type(String(draft.text));
    }
    this.dialog.showModal();
    this.#grid.focus();
    if (pasted === undefined) return;
    this.#setProgress({ score: 0, moves: 0 });
    this.#type(pasted);
  }

  /** @returns {Score} */
  #game() {
    const start = { ...this.#setup(), ...progressOf({ score: Number(this.#score.value), moves: this.#played }) };
    return { mode: this.#rules.value, ...(!this.#follows && { seed: randomSeed() }), start, moves: '' };
  }

  #setup() {
    const level = byId('edit-level-field').hidden ? {} : { level: this.#level.value };
    return { board: this.#grid.board, next: this.#next.value, rise: this.#rise.value, ...level };
  }

  /** @param {{ score: number, moves: number }} progress */
  #setProgress({ score, moves }) {
    [this.#score.value, this.#played] = [String(score), moves];
  }

  /**
   * @param {string} board
   * @param {Setup} [parts]
   */
  #begin(board, parts) {
    this.#setProgress({ score: 0, moves: 0 });
    this.#change({ board, ...parts, ...(parts && { rise: String(this.#replay(parts).levelMoves) }) });
    this.#grid.rewind();
  }

  /** Other rules may deal no covers, and a later level may be too short for the rise. */
  #fitToRules() {
    const { levelMoves, hasLevels } = this.#replay({ next: '1', rise: '1' });
    const next = hasLevels ? this.#next.value : String(Math.min(Number(this.#next.value), SIZE));
    this.#change({ next, rise: String(Math.min(Number(this.#rise.value), levelMoves)) });
  }

  /** @param {Setup} parts */
  #replay(parts) {
    return this.#session.replay({ mode: this.#rules.value, seed: 0, start: { ...this.#setup(), ...parts }, moves: '' });
  }

  /** @param {Setup} parts */
  #change(parts) {
    const state = this.#replay(parts);
    const level = state.hasLevels ? ` level ${state.level}` : '';
    this.#text.value = `${state.picture}\nnext ${state.next} rise ${state.rise} mode ${state.rules}${level}`;
    this.#linked = undefined;
    this.#show(state);
  }

  /** @param {string} text */
  #type(text) {
    this.#text.value = text;
    this.#read();
  }

  #read() {
    try {
      const [text, address] = [this.#text.value, addressIn(this.#text.value)];
      const score = address ? readAddress(address) : undefined;
      const state = score ? this.#session.replay(score) : this.#session.read(text, this.#rules.value, this.#setup());
      // A link to a mere position can still be followed.
      this.#linked = score?.moves || !this.#follows ? score : undefined;
      if (score) this.#setProgress(state);
      const moves = score?.moves ? `This link is a game of ${counted(countMoves(score), 'move')}, which are all kept.` : '';
      this.#show(state, moves || doubtAbout(address ?? ''));
    } catch (error) {
      if (!(error instanceof BadText || error instanceof Refusal)) throw error;
      this.#judge(sentence(error.message), false);
    }
  }

  /** @param {State} state */
  #show({ board, rules, hasLevels, lastLevel, next, rise, level, levelMoves, floating, ready }, note = '') {
    this.#rules.value = rules;
    offer(this.#next, hasLevels ? 8 : 7, next ?? 1, (code) => cellName(String(code)).replace('solid ', ''));
    offer(this.#rise, levelMoves, rise || levelMoves, String);
    offer(this.#level, lastLevel, Math.min(level, lastLevel), (it) => (it < lastLevel ? `${it}` : `${it} or later`));
    byId('edit-level-field').hidden = !hasLevels;
    this.#grid.draw(board, floating ? [floating.place] : ready);
    const [first] = ready;
    const fault = floating
      ? `The disc in ${placeName(floating.place)} floats. Only the exact engine searches such a board.`
      : first !== undefined && `The ${board[first]} in ${placeName(first)} is ready to pop, so no game rests like this.`;
    this.#judge(note || fault || '', true);
  }

  /**
   * @param {string} remark
   * @param {boolean} usable
   */
  #judge(remark, usable) {
    say(byId('edit-remark'), remark);
    byId('edit-use', HTMLButtonElement).disabled = !usable;
    this.#text.ariaInvalid = String(!usable);
    // A change anywhere else would write over text that is still being typed.
    for (const part of this.dialog.querySelectorAll('.writes-text')) part.toggleAttribute('inert', !usable);
    const draft = { origin: this.#origin, text: this.#text.value, score: this.#score.value, played: this.#played };
    if (this.dialog.open) keep('draft', JSON.stringify(draft));
  }
}
