/** Games as links. The core reads and judges a link's position and moves. */

import { randomSeed } from '../seed.js';

/**
 * A position, not yet checked.
 * @typedef {{ board?: string, next?: string, rise?: string, level?: string, score?: string, played?: string }} Setup
 */

/**
 * All that it takes to replay a game.
 * @typedef {object} Score
 * @property {string} [mode] none for Hardcore
 * @property {number} [seed] none for a game that is followed, whose luck is told
 * @property {Setup} [start] none for the opening
 * @property {string} moves a column's digit for each; or, if it is followed, a letter, and then a digit for each answer
 */

const MAX_CHARACTERS = 20_000;
const PARTS = ['board', 'next', 'rise', 'level', 'score', 'played'];
const NAMES = [...PARTS, 'mode', 'seed', 'moves', 'follow'];

/** The text is no link or position. */
export class BadText extends Error {}

/** @param {number} seed */
export function seedText(seed) {
  return seed.toString(16).padStart(8, '0');
}

/** @param {string} text */
function quoted(text) {
  return `"${text.length > 40 ? `${text.slice(0, 40)}…` : text}"`;
}

/** @param {string} text */
export function checkLength(text) {
  if (text.length > MAX_CHARACTERS) throw new BadText(`it has more than ${MAX_CHARACTERS} characters`);
}

/**
 * Reads what follows a link's `#`. With no seed, the luck is new.
 * @param {string} address
 * @returns {Score}
 */
export function readAddress(address) {
  checkLength(address);
  const fields = new URLSearchParams(address);
  for (const name of fields.keys()) {
    if (!NAMES.includes(name)) throw new BadText(`${quoted(name)} is none of ${NAMES.join(', ')}`);
    if (fields.getAll(name).length > 1) throw new BadText(`${name} is given twice`);
  }
  const [seed, moves] = [fields.get('seed'), fields.get('moves') ?? ''];
  const taps = fields.get('follow');
  if (taps !== null && (seed !== null || moves)) throw new BadText('a game that is followed has no seed and no moves');
  if (seed === null && moves) throw new BadText('moves need the seed of their game');
  if (seed !== null && !/^(0x)?[0-9a-f]{1,8}$/i.test(seed)) {
    throw new BadText(`a seed is up to 8 hexadecimal digits, not ${quoted(seed)}`);
  }
  /** @type {Score} */
  const score = taps === null ? { seed: seed === null ? randomSeed() : parseInt(seed, 16), moves } : { moves: taps };
  const [mode, start] = [fields.get('mode'), [...fields].filter(([name]) => PARTS.includes(name))];
  if (mode !== null) score.mode = mode;
  if (start.length > 0) score.start = Object.fromEntries(start);
  return score;
}

/** @param {Partial<Score>} score with neither a seed nor moves, only its position */
export function writeAddress({ mode, seed, start, moves }) {
  const fields = Object.entries({ mode: mode === 'hardcore' ? '' : mode, ...start });
  if (seed !== undefined) fields.push(['seed', seedText(seed)], ['moves', moves]);
  const given = fields.flatMap(([name, value]) => (value ? [[name, value]] : []));
  return String(new URLSearchParams(seed === undefined && moves !== undefined ? [...given, ['follow', moves]] : given));
}

/**
 * A warning if the address ends within its seed. The page writes all eight digits, but people may type fewer.
 * @param {string} address
 */
export function doubtAbout(address) {
  const digits = /(?:^|&)seed=(?:0x)?([0-9a-f]{1,7})$/i.exec(address)?.[1].length;
  return digits ? `This link’s seed has ${digits} of its 8 digits. If it was cut short, this is another game.` : '';
}

/** @param {Score} score */
export function isFollowed(score) {
  return score.seed === undefined;
}

/**
 * How a move is written in a game.
 * @param {Score} score
 * @param {number} column
 */
export function moveText(score, column) {
  return isFollowed(score) ? 'abcdefg'[column] : String(column);
}

/** @param {Score} score */
export function countMoves(score) {
  return (isFollowed(score) ? score.moves.replace(/\d/g, '') : score.moves).length;
}

/**
 * The part after the `#`, if the text is a link to this page.
 * @param {string} text
 */
export function addressIn(text) {
  return /^[^\s#]*#([a-z]+=\S*)$/.exec(text.trim())?.[1];
}
