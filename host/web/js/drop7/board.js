/** The board, the disc in hand and the figures above them. */

import { byId, make, onSingleTap } from '../dom.js';
import { counted, grouped } from '../format.js';
import { SIZE, cellName, counting, disc, paint, stack, untold } from './discs.js';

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
  /** Stands in for the hand where the screen is too low for that. */
  #next = disc();
  #buttons = Array.from({ length: SIZE }, () => make('button', 'column'));
  /** @type {State | undefined} */
  #resting;

  /** @param {Record<'onAim' | 'onDrop', (column: number) => void>} listeners */
  constructor({ onAim, onDrop }) {
    byId('cells').append(...this.discs.map((element) => make('span', 'cell', element)));
    byId('hand').append(this.hand);
    byId('next').append(this.#next);
    byId('ghost').append(this.#ghost);
    byId('columns').append(...this.#buttons);
    for (const [column, button] of this.#buttons.entries()) {
      onSingleTap(button, () => onDrop(column));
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
    for (const element of this.discs) element.classList.remove('asked');
    byId('cells').dataset.board = board;
  }

  /**
   * Clears the way for a move to be shown.
   * @param {number | null} next the disc that follows it, if that is known
   */
  unsettle(next) {
    this.#resting = undefined;
    delete this.#stage.dataset.moves;
    this.#hold(next);
  }

  /** @param {number | '?' | null} code */
  #hold(code) {
    for (const element of [this.hand, this.#next]) paint(element, code ?? 0);
  }

  /**
   * Marks what is being asked for, on a board that is otherwise at rest.
   * @param {import('./session.js').Question} question
   */
  ask({ board, places }) {
    this.#resting = undefined;
    delete this.#stage.dataset.moves;
    this.draw(untold(board, places));
    this.discs[places[0]]?.classList.add('asked');
    this.#hold(places.length > 0 ? 0 : '?');
    for (const button of this.#buttons) button.ariaDisabled = 'true';
  }

  /** @param {State} state */
  rest(state) {
    this.#resting = state;
    this.#stage.dataset.moves = String(state.moves);
    this.draw(state.board);
    this.#hold(state.end ? 0 : state.next);

    byId('level').textContent = grouped(state.level);
    byId('moves').textContent = grouped(state.moves);
    byId('rise').textContent = String(state.rise);
    const pips = Array.from({ length: state.levelMoves }, (_, at) => make('i', at < state.rise ? 'left' : ''));
    byId('pips').classList.toggle('many', pips.length > 5);
    byId('pips').replaceChildren(...pips);
    byId('pips').classList.toggle('last', state.rise === 1);

    for (const [column, button] of this.#buttons.entries()) {
      const cells = stack(state.board, column).map((place) => cellName(state.board[place]));
      button.ariaLabel = `Drop ${cellName(String(state.next ?? 'a disc'))} in column ${counting(column)}, on ${cells.reverse().join(', ') || 'the floor'}`;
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
