/** Games and positions as links and as pasted text. This only respells: the core does the judging. */

/**
 * A position, not yet checked.
 * @typedef {{ board?: string, next?: string, rise?: string }} Setup
 */

/**
 * All that it takes to replay a game.
 * @typedef {object} Score
 * @property {number} seed
 * @property {Setup} [start] none for the opening
 * @property {string} moves a column's digit for each
 */

export const MAX_CHARACTERS = 20_000;
const PARTS = /** @type {const} */ (['board', 'next', 'rise']);
const BETWEEN_ROWS = [/[\r\n]/, '/', ';', '|', ',', /[ \t]/];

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
function checkLength(text) {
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
    if (![...PARTS, 'seed', 'moves'].includes(name)) {
      throw new BadText(`${quoted(name)} is none of board, next, rise, seed and moves`);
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
  if (PARTS.some((part) => fields.has(part))) {
    const [board, next, rise] = PARTS.map((part) => fields.get(part) ?? undefined);
    score.start = { board: board && respell(board), next, rise };
  }
  return score;
}

/** @param {Partial<Score>} score */
export function writeAddress({ seed, start, moves }) {
  const fields = { ...start, seed: seed === undefined ? '' : seedText(seed), moves };
  return String(new URLSearchParams(Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value]] : []))));
}

/**
 * The part after the `#`, if the text is a link to this page.
 * @param {string} text
 */
export function addressIn(text) {
  return /^[^\s#]*#([a-z]+=\S*)$/.exec(text.trim())?.[1];
}

/**
 * Reads a position as the command line prints or takes it, or as D7P has it. `next` and `rise` may
 * be left out.
 * @param {string} pasted
 * @returns {Setup}
 */
export function readSetup(pasted) {
  checkLength(pasted);
  let text = pasted
    .normalize('NFKC')
    .replaceAll('\\n', '\n')
    .replace(/\\\r?\n|["'“”‘’]/g, ' ')
    .trim();
  const tableRow = /^(\S{49,55}|startpos)[\s,;]+(\d)[\s,;]+(\d)$/.exec(text);
  if (tableRow && respell(tableRow[1]).length >= 49) text = `${tableRow[1]} next ${tableRow[2]} rise ${tableRow[3]}`;

  /** @type {Setup} */
  const setup = {};
  // Anything may follow a named board in a command or in JSON.
  const named = /(?:--board[\s=]+([^]*?)(?=\s--|$))|(?:^\{.*?\bboard\s*:([^,}]*))/.exec(text);
  text = text.replace(/^[ \t]*0 1 2 3 4 5 6 {3}(?=next \d, rise)/m, '');
  text = text.replace(/(?:--)?\b(next|rise)\b[\s:=]*([^\s,;}]*)/gi, (_, word, value) => {
    const name = /** @type {'next' | 'rise'} */ (word.toLowerCase());
    if (name in setup) throw new BadText(`${name} is given twice`);
    setup[name] = value;
    return '';
  });
  const board = named ? (named[1] ?? named[2]) : text.replace(/\b(position|board)\b[\s:=]*/gi, '');
  return { board: respell(board), ...setup };
}

/**
 * A board's cells as digits, with nothing between them.
 * @param {string} text
 */
function respell(text) {
  const cells = (/** @type {string} */ part) => part.replace(/[\s/|,;[\]]/g, '');
  if (cells(text).toLowerCase() === 'startpos') return 'startpos';
  // Rows of unequal length can still add up to 49 cells, and would be misread.
  for (const separator of BETWEEN_ROWS) {
    const rows = text.split(separator).map(cells).filter(Boolean);
    const wrong = rows.findIndex((row) => row.length !== 7);
    if (rows.length === 7 && wrong >= 0) {
      throw new BadText(`row ${wrong + 1} from the top has ${rows[wrong].length} cells, not 7`);
    }
  }
  return cells(text).replaceAll('.', '0').replaceAll('#', '8').replaceAll('+', '9');
}

/**
 * Seven rows, then the next disc and the rise.
 * @param {Required<Setup>} setup
 */
export function writeSetup({ board, next, rise }) {
  return `${board.replaceAll('0', '.').replace(/.{7}/g, '$&\n')}next ${next} rise ${rise}`;
}

/**
 * The D7P line that sets up a position.
 * @param {Setup} setup
 */
export function positionLine(setup) {
  // A value stays one token, so that it cannot pass for another part.
  const parts = PARTS.flatMap((part) => (setup[part] ? [`${part} ${setup[part].replace(/[\s\x85]/g, '␣')}`] : []));
  return `position ${parts.join(' ')}`.replace(/^position board startpos(?= |$)/, 'position startpos');
}
