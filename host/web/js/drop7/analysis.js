/** What the search has found: a value under each column, and a row for each depth. */

import { byId, make, row } from '../dom.js';
import { duration, grouped, short } from '../format.js';
import { SIZE, counting } from './discs.js';

/** @typedef {import('./engine.js').Decision} Decision */

/**
 * The height of each bar: 1 for the best, and half for a typical gap to it. On a linear scale one
 * column that loses the game would make all the others look alike.
 * @param {(number | null)[]} gaps
 */
function heights(gaps) {
  const behind = gaps.flatMap((gap) => (gap ? [gap] : [])).sort((a, b) => a - b);
  const typical = Math.max(1, behind[behind.length >> 1] ?? 1);
  return gaps.map((gap) => (gap === null ? 0 : typical / (typical + gap)));
}

export class Analysis {
  #columns = Array.from({ length: SIZE }, (_, column) => {
    const [bar, gap, value] = [make('span', 'bar'), make('b'), make('small')];
    const figures = make('span', 'figures', gap, ' ', value);
    figures.id = `value-${column}`;
    return { element: make('div', 'value', make('kbd', '', counting(column)), bar, figures), gap, value };
  });

  constructor() {
    byId('values').append(...this.#columns.map(({ element }) => element));
  }

  /**
   * Forgets all findings.
   * @param {'idle' | 'asking' | 'thinking' | 'failed'} state
   * @param {string} status
   */
  reset(state, status) {
    byId('depths').replaceChildren();
    this.#draw(null, Array(SIZE).fill(null));
    this.tell(state, status);
  }

  /**
   * @param {'idle' | 'asking' | 'thinking' | 'done' | 'failed'} state
   * @param {string} status
   */
  tell(state, status) {
    byId('thought').dataset.state = state;
    byId('thought').textContent = status;
  }

  /** @param {Decision} decision */
  addDepth({ column, depth, values, work, millis }) {
    if (column === null) return;
    byId('depths').append(row(String(depth), counting(column), grouped(values[column] ?? 0), short(work), duration(millis)));
    this.#draw(column, values);
    this.tell('thinking', `Column ${counting(column)} so far. Thinking…`);
  }

  /**
   * @param {Decision} result
   * @param {number} limit the time that it had
   */
  finish({ column, depth, complete, values, millis }, limit) {
    this.#draw(column, values);
    const reach = depth > 0 ? `at depth ${depth}` : 'as a guess';
    const stop = complete ? '' : ` ${millis >= limit ? 'Time' : 'The preset’s work'} ran out in depth ${depth + 1}.`;
    this.tell('done', `Column ${counting(column ?? 0)} is best ${reach}.${stop}`);
  }

  /**
   * @param {number | null} best
   * @param {(number | null)[]} values
   */
  #draw(best, values) {
    const top = (best === null ? null : values[best]) ?? 0;
    const gaps = values.map((value) => (value === null ? null : top - value));
    for (const [column, height] of heights(gaps).entries()) {
      const [{ element, gap, value }, behind, worth] = [this.#columns[column], gaps[column], values[column]];
      element.classList.toggle('best', column === best);
      element.style.setProperty('--height', String(height));
      element.dataset.value = String(worth);
      gap.textContent = column === best ? 'best' : behind === null ? '' : behind < 0.5 ? 'equal' : short(-behind, 2);
      value.textContent = worth === null ? '' : short(worth);
    }
  }
}
