/** Shows a move, event by event. */

import { animate, banner, flash, make, prefersStillness } from '../dom.js';
import { grouped } from '../format.js';
import { wait } from '../task.js';
import { SIZE, locate, stack } from './discs.js';

const GRAVITY = 'cubic-bezier(0.45, 0, 0.9, 0.55)';
const SPARKS = 7;

export class Playback {
  #board;
  #slowness;
  #signal;
  #score = 0;

  /**
   * @param {import('./board.js').Board} board
   * @param {number} slowness what every duration is multiplied by
   * @param {AbortSignal} signal
   */
  constructor(board, slowness, signal) {
    this.#board = board;
    this.#slowness = slowness;
    this.#signal = signal;
  }

  /**
   * @param {import('./game.js').Event[]} events
   * @param {import('./game.js').State} after
   */
  async play(events, after) {
    this.#score = events.reduce((score, event) => score - ('points' in event ? event.points : 0), after.score);
    this.#add(0);
    this.#board.unsettle(after);
    this.#animate(this.#board.hand, { scale: [0, 0, 1] }, 320);
    for (const event of events) {
      if (event.kind === 'landed') await this.#land(event.place, event.board);
      else if (event.kind === 'wave') await this.#wave(event);
      else if (event.kind === 'rose') await this.#rise(event.board, event.points);
      else await this.#bonus('Board cleared', event.points, 700);
    }
  }

  /**
   * @param {number} place
   * @param {string} board
   */
  #land(place, board) {
    this.#board.draw(board);
    return this.#wait(this.#fall(place, locate(place).row + 1));
  }

  /** @param {import('./game.js').Wave} wave */
  async #wave({ number, points, popped, cracked, revealed, struck, after }) {
    const { discs } = this.#board;
    const swell = { scale: [1, 0.88, 1.16], filter: ['none', 'none', 'brightness(1.45)'] };
    for (const place of popped) this.#animate(discs[place], swell, 220, { fill: 'forwards' });
    await this.#wait(220);

    for (const place of popped) this.#burst(place, points / popped.length);
    this.#board.draw(struck);
    this.#add(points);
    if (number > 1) this.#banner(`Chain ×${number}`, `+${grouped(points)}`);
    for (const place of cracked)
      this.#animate(discs[place], { rotate: ['-25deg', '15deg', '0deg'], scale: [0.8, 1] }, 240);
    for (const place of revealed) this.#animate(discs[place], { scale: ['0 1', '1.15 1.1', '1'] }, 240);
    await this.#wait(260);

    this.#board.draw(after);
    let longest = 0;
    for (let column = 0; column < SIZE; column++) {
      const from = stack(struck, column);
      for (const [index, place] of stack(after, column).entries()) {
        const rows = (place - from[index]) / SIZE;
        if (rows > 0) longest = Math.max(longest, this.#fall(place, rows));
      }
    }
    await this.#wait(longest);
  }

  /**
   * @param {string} board
   * @param {number} points
   */
  #rise(board, points) {
    this.#board.draw(board);
    for (const element of this.#board.discs) {
      this.#animate(element, { translate: ['0 var(--cell)', '0 0'] }, 380, {
        easing: 'cubic-bezier(0.3, 0, 0.3, 1.3)',
      });
    }
    return this.#bonus('Level up', points, 460);
  }

  /**
   * @param {string} title
   * @param {number} points
   * @param {number} millis
   */
  #bonus(title, points, millis) {
    this.#add(points);
    this.#banner(title, `+${grouped(points)}`);
    return this.#wait(millis);
  }

  /**
   * Lets a disc fall to where it has been drawn.
   * @param {number} place
   * @param {number} rows
   * @returns {number} how long that takes
   */
  #fall(place, rows) {
    const millis = 110 + 95 * Math.sqrt(rows);
    const frames = [
      { translate: `0 calc(${-rows} * var(--cell))`, easing: GRAVITY },
      { translate: '0 0', offset: 0.7, easing: 'ease-out' },
      { translate: '0 -9%', offset: 0.85, easing: 'ease-in' },
      { translate: '0 0' },
    ];
    this.#animate(this.#board.discs[place], frames, millis);
    return millis;
  }

  /**
   * @param {number} place
   * @param {number} points
   */
  #burst(place, points) {
    const burst = make('span', 'burst');
    const { row, column } = locate(place);
    burst.dataset.code = this.#board.discs[place].dataset.code;
    burst.style.translate = `${column * 100}% ${row * 100}%`;
    for (let count = 0; count < SPARKS && !prefersStillness(); count++) {
      const [spark, turn] = [make('i'), `rotate(${(count + place / 3) / SPARKS}turn)`];
      const transform = [`${turn} translateX(80%)`, `${turn} translateX(480%) scale(0)`];
      this.#animate(burst.appendChild(spark), { transform }, 520, { easing: 'ease-out', fill: 'forwards' });
    }
    const label = burst.appendChild(make('b', '', `+${grouped(points)}`));
    this.#animate(label, { translate: ['0 0', '0 -70%'] }, 800, { easing: 'ease-out', fill: 'forwards' });
    flash(
      this.#board.effects,
      burst,
      [{ opacity: 1 }, { opacity: 1, offset: 0.6 }, { opacity: 0 }],
      800 * this.#slowness,
    );
  }

  /** @param {number} points */
  #add(points) {
    this.#board.drawScore((this.#score += points));
  }

  /**
   * @param {string} title
   * @param {string} detail
   */
  #banner(title, detail) {
    banner(this.#board.effects, title, detail, 1100 * this.#slowness);
  }

  /** @type {typeof animate} */
  #animate(element, frames, millis, options) {
    animate(element, frames, millis * this.#slowness, options);
  }

  /** @param {number} millis */
  #wait(millis) {
    return wait(millis * this.#slowness, this.#signal);
  }
}
