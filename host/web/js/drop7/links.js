/** Games as links. The core reads and judges a link's position and moves. */

/**
 * A position, not yet checked.
 * @typedef {{ board?: string, next?: string, rise?: string, level?: string }} Setup
 */

/**
 * All that it takes to replay a game.
 * @typedef {object} Score
 * @property {string} [mode] none for Hardcore
 * @property {number} seed
 * @property {Setup} [start] none for the opening
 * @property {string} moves a column's digit for each
 */

const MAX_CHARACTERS = 20_000;
const PARTS = ['board', 'next', 'rise', 'level'];

/** The text is no link or position. */
export class BadText extends Error {}

export function randomSeed() {
  return crypto.getRandomValues(new Uint32Array(1))[0];
}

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
    if (![...PARTS, 'mode', 'seed', 'moves'].includes(name)) {
      throw new BadText(`${quoted(name)} is none of board, next, rise, level, mode, seed and moves`);
    }
    if (fields.getAll(name).length > 1) throw new BadText(`${name} is given twice`);
  }
  const [seed, moves] = [fields.get('seed'), fields.get('moves') ?? ''];
  if (seed === null && moves) throw new BadText('moves need the seed of their game');
  if (seed !== null && !/^(0x)?[0-9a-f]{1,8}$/i.test(seed)) {
    throw new BadText(`a seed is up to 8 hexadecimal digits, not ${quoted(seed)}`);
  }
  /** @type {Score} */
  const score = { seed: seed === null ? randomSeed() : parseInt(seed, 16), moves };
  const [mode, start] = [fields.get('mode'), [...fields].filter(([name]) => PARTS.includes(name))];
  if (mode !== null) score.mode = mode;
  if (start.length > 0) score.start = Object.fromEntries(start);
  return score;
}

/** @param {Partial<Score>} score */
export function writeAddress({ mode, seed, start, moves }) {
  const fields = { mode: mode === 'hardcore' ? '' : mode, ...start, seed: seed === undefined ? '' : seedText(seed), moves };
  return String(new URLSearchParams(Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value]] : []))));
}

/**
 * The part after the `#`, if the text is a link to this page.
 * @param {string} text
 */
export function addressIn(text) {
  return /^[^\s#]*#([a-z]+=\S*)$/.exec(text.trim())?.[1];
}
