/** Discs as elements and as words. */

import { make } from '../dom.js';

export const SIZE = 7;

/** @param {string | number} [code] a digit of a board, or `?` for a number that is still to be told */
export function disc(code = 0) {
  const element = make('span', 'disc');
  paint(element, code);
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {string | number} code
 */
export function paint(element, code) {
  element.dataset.code = String(code);
  element.textContent = /[1-7?]/.test(String(code)) ? String(code) : '';
}

/** @param {string} code */
export function cellName(code) {
  return { 0: 'empty', 8: 'solid cover', 9: 'cracked cover' }[code] ?? code;
}

/**
 * The places of a column's occupied cells, from the floor up.
 * @param {string} board
 * @param {number} column
 */
export function stack(board, column) {
  return Array.from({ length: SIZE }, (_, up) => SIZE * (SIZE - 1 - up) + column).filter((at) => board[at] !== '0');
}

/** @param {number} place */
export function locate(place) {
  return { row: Math.floor(place / SIZE), column: place % SIZE };
}

/**
 * A board with `?` in some places.
 * @param {string} board
 * @param {number[]} places
 */
export function untold(board, places) {
  return [...board].map((code, place) => (places.includes(place) ? '?' : code)).join('');
}

/**
 * A column as people count it, from 1. The core and links count from 0.
 * @param {number} column
 */
export function counting(column) {
  return String(column + 1);
}

/**
 * A place in words.
 * @param {number} place
 */
export function placeName(place) {
  const { row, column } = locate(place);
  return `column ${counting(column)}, row ${SIZE - row}`;
}
