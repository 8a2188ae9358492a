import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
  BadText,
  addressIn,
  positionLine,
  readAddress,
  readSetup,
  writeAddress,
  writeSetup,
} from '../js/drop7/notation.js';

/** A seeded source of whole numbers below a limit. */
function dice(seed) {
  return (limit) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
}

function randomSetup(roll) {
  const board = Array.from({ length: 49 }, () => roll(10)).join('');
  return { board, next: String(1 + roll(7)), rise: String(1 + roll(5)) };
}

test('every spelling is the same position', () => {
  const roll = dice(1);
  const pick = (...choices) => choices[roll(choices.length)];
  for (let count = 0; count < 3000; count++) {
    const setup = randomSetup(roll);
    const { board, next, rise } = setup;
    const cells = pick(board, board.replaceAll('0', '.').replaceAll('8', '#').replaceAll('9', '+'));
    const [inRow, between] = pick(
      ['', ''],
      ['', '/'],
      ['', ' '],
      ['', ','],
      [' ', '\n'],
      [',', '\r\n'],
      ['\t', '\r'],
      ['', '|'],
    );
    const rows = cells
      .match(/.{7}/g)
      .map((row) => [...row].join(inRow))
      .join(between);
    const text = pick(
      writeSetup(setup),
      `position board ${rows} next ${next} rise ${rise}`,
      `Rise: ${rise}, Next: ${next}\n${rows}`,
      `${rows}\n  0 1 2 3 4 5 6   next ${next}, rise ${rise}`,
      `pocketply drop7 analyze --next ${next} --rise=${rise} \\\n  --board '${rows}' --depth 3`,
      JSON.stringify({ board, next: Number(next), rise: Number(rise), values: [1.5, null] }),
      [board, next, rise].join(pick(',', ';', '\t', ' ')),
    );
    assert.deepEqual(readSetup(pick('', '\ufeff', '\n ') + text + pick('', '\r\n')), setup, text);
  }
});

test('a board alone leaves the rest as it is', () => {
  assert.deepEqual(readSetup('StartPos'), { board: 'startpos' });
  assert.equal(positionLine({ board: 'startpos', next: '3', rise: '5' }), 'position startpos next 3 rise 5');
});

test('text that could be misread is refused', () => {
  assert.throws(
    () => readSetup('0000000/000000/00000000/0000000/0000000/0000000/8888888'),
    /row 2 from the top has 6 cells/,
  );
  assert.throws(() => readSetup('startpos next 1 next 2'), /next is given twice/);
  assert.throws(() => readAddress('seed=1&seed=2'), /seed is given twice/);
  assert.throws(() => readAddress('moves=33'), /need the seed/);
  assert.equal(positionLine(readAddress('board=startpos&next=3+rise+2').start), 'position startpos next 3␣rise␣2');
});

test('a link reads back as its game', () => {
  const roll = dice(2);
  for (let count = 0; count < 500; count++) {
    const score = { seed: roll(2 ** 32), moves: Array.from({ length: roll(9) }, () => roll(7)).join('') };
    if (roll(2)) score.start = randomSetup(roll);
    assert.deepEqual(readAddress(addressIn(` https://example.org/page/#${writeAddress(score)}\n`)), score);
  }
});

test('any text is read or refused, and stays on one line of D7P', () => {
  const roll = dice(3);
  const pieces = [
    'board',
    'next',
    'rise',
    'seed',
    '--',
    '=',
    '&',
    '%',
    '%0A',
    '\n',
    ' ',
    '{',
    '}',
    '#',
    '8888888',
    '3',
    '/',
    '\ud800',
    'é',
  ];
  for (let count = 0; count < 5000; count++) {
    const text = Array.from({ length: roll(14) }, () => pieces[roll(pieces.length)]).join('');
    for (const read of [readSetup, (address) => readAddress(address).start ?? {}]) {
      try {
        assert.ok(positionLine(read(text)).split(/\s+/).length <= 7, text);
      } catch (error) {
        if (!(error instanceof BadText)) throw error;
      }
    }
  }
});
