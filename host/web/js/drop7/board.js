/** The board, the disc in hand and the figures above them. */

import { byId, make } from '../dom.js';
import { counted, grouped } from '../format.js';
import { SIZE, cellName, disc, paint, stack } from './discs.js';

/** @typedef {import('./session.js').State} State */

const ENDS = { 'blocked-rise': 'A full column blocked the rise.', 'full-board': 'Every column is full.' };

export class Board {
  /** One for each place. */
  discs = Array.from({ length: SIZE * SIZE }, () => disc());
  hand = disc();
  effects = byId('effects');
  /** The column that the hand is drawn over. */
  #aim = 0;
  #stage = byId('stage');
  #ghost = disc();
  #buttons = Array.from({ length: SIZE }, () => make('button', 'column'));
  /** @type {State | undefined} */
  #resting;

  /** @param {Record<'onAim' | 'onDrop', (column: number) => void>} listeners */
  constructor({ onAim, onDrop }) {
    byId('cells').append(...this.discs.map((element) => make('span', 'cell', element)));
    byId('hand').append(this.hand);
    byId('ghost').append(this.#ghost);
    byId('columns').append(...this.#buttons);
    for (const [column, button] of this.#buttons.entries()) {
      button.addEventListener('click', () => onDrop(column));
      for (const type of ['pointermove', 'focus']) {
        button.addEventListener(type, () => column === this.#aim || onAim(column));
      }
    }
  }

  /** @param {number} column */
  aimAt(column) {
    this.#aim = column;
    this.#stage.style.setProperty('--aim', String(this.#aim));
    this.#buttons.forEach((button, at) => (button.tabIndex = at === this.#aim ? 0 : -1));
    // Enter presses whichever column has the focus, so that must be this one.
    if (this.#buttons.some((button) => button === document.activeElement)) this.focus();

    const landing = this.#resting?.landings[this.#aim] ?? null;
    paint(this.#ghost, landing === null ? 0 : (this.#resting?.next ?? 0));
    this.#stage.style.setProperty('--landing', String(Math.floor((landing ?? 0) / SIZE)));
  }

  focus() {
    this.#buttons[this.#aim].focus({ preventScroll: true });
  }

  /**
   * Draws cells, and ends their animations.
   * @param {string} board
   */
  draw(board) {
    for (const animation of byId('cells').getAnimations({ subtree: true })) animation.cancel();
    this.discs.forEach((element, place) => element.dataset.code === board[place] || paint(element, board[place]));
    byId('cells').dataset.board = board;
  }

  /**
   * Clears the way for a move to be shown.
   * @param {State} after
   */
  unsettle(after) {
    this.#resting = undefined;
    delete this.#stage.dataset.moves;
    paint(this.hand, after.end ? 0 : after.next);
  }

  /** @param {State} state */
  rest(state) {
    this.#resting = state;
    this.#stage.dataset.moves = String(state.moves);
    this.draw(state.board);
    paint(this.hand, state.end ? 0 : state.next);

    byId('level').textContent = grouped(state.level);
    byId('moves').textContent = grouped(state.moves);
    byId('rise').textContent = String(state.rise);
    const pips = Array.from({ length: state.levelMoves }, (_, at) => make('i', at < state.rise ? 'left' : ''));
    byId('pips').classList.toggle('many', pips.length > 5);
    byId('pips').replaceChildren(...pips);
    byId('pips').classList.toggle('last', state.rise === 1);

    for (const [column, button] of this.#buttons.entries()) {
      const cells = stack(state.board, column).map((place) => cellName(state.board[place]));
      button.ariaLabel = `Drop ${cellName(String(state.next))} in column ${column}, on ${cells.reverse().join(', ') || 'the floor'}`;
      button.ariaDisabled = String(state.landings[column] === null);
      button.setAttribute('aria-describedby', `value-${column}`);
    }

    byId('over').hidden = !state.end;
    byId('final-score').textContent = grouped(state.score);
    byId('final-detail').textContent = state.end ? `${counted(state.moves, 'move')}. ${ENDS[state.end]}` : '';
  }
}

/**
 * What a screen reader is told after a change.
 * @param {State} state
 * @param {import('./session.js').Event[]} events those of the last move
 */
export function narrate(state, events) {
  const waves = events.filter((event) => event.kind === 'wave').length;
  const news = [
    waves > 0 && `${counted(waves, 'wave')}.`,
    events.some((event) => event.kind === 'rose') && 'The board rose.',
    `Score ${grouped(state.score)}.`,
    state.end ? `Game over. ${ENDS[state.end]}` : `Next disc ${cellName(String(state.next))}, rise in ${state.rise}.`,
  ];
  return news.filter(Boolean).join(' ');
}
