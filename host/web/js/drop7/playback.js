/** Animates each stage of a move, in the time that the session gives it. */

import { animate, banner, flash, make, prefersStillness } from '../dom.js';
import { grouped } from '../format.js';
import { locate } from './discs.js';

const GRAVITY = 'cubic-bezier(0.45, 0, 0.9, 0.55)';
const SPARKS = 7;

export class Playback {
  #board;
  #slowness;

  /**
   * @param {import('./board.js').Board} board
   * @param {number} slowness what the times of sparks and banners, which outlast a stage, are multiplied by
   */
  constructor(board, slowness) {
    this.#board = board;
    this.#slowness = slowness;
  }

  /**
   * @param {import('./session.js').Stage} stage
   * @param {number} millis
   */
  play({ kind, board, points, chain, popped, cracked, revealed, falls }, millis) {
    const { discs, hand } = this.#board;
    /** @type {(places: Iterable<number>, frames: Keyframe[] | PropertyIndexedKeyframes, options?: object) => void} */
    const move = (places, frames, options) => {
      for (const place of places) animate(discs[place], frames, millis, options);
    };
    // A burst takes the colour of its disc, so it comes before the board without it.
    if (kind === 'pop') for (const place of popped) this.#burst(place, points / popped.length);
    this.#board.draw(board);
    for (const [place, rows] of falls) {
      const frames = [
        { translate: `0 calc(${-rows} * var(--cell))`, easing: GRAVITY },
        { translate: '0 0', offset: 0.7, easing: 'ease-out' },
        { translate: '0 -9%', offset: 0.85, easing: 'ease-in' },
        { translate: '0 0' },
      ];
      move([place], frames);
    }
    if (kind === 'drop') {
      this.#animate(hand, { scale: [0, 0, 1] }, 320);
    } else if (kind === 'flash') {
      move(popped, { scale: [1, 0.88, 1.16], filter: ['none', 'none', 'brightness(1.45)'] }, { fill: 'forwards' });
    } else if (kind === 'pop') {
      if (chain > 1) this.#banner(`Chain ×${chain}`, points);
      move(cracked, { rotate: ['-25deg', '15deg', '0deg'], scale: [0.8, 1] });
      move(revealed, { scale: ['0 1', '1.15 1.1', '1'] });
    } else if (kind === 'rise') {
      move(discs.keys(), { translate: ['0 var(--cell)', '0 0'] }, { easing: 'cubic-bezier(0.3, 0, 0.3, 1.3)' });
      this.#banner('Level up', points);
    } else if (kind === 'clear') {
      this.#banner('Board cleared', points);
    }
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

  /**
   * @param {string} title
   * @param {number} points
   */
  #banner(title, points) {
    banner(this.#board.effects, title, `+${grouped(points)}`, 1100 * this.#slowness);
  }

  /** @type {typeof animate} */
  #animate(element, frames, millis, options) {
    animate(element, frames, millis * this.#slowness, options);
  }
}
