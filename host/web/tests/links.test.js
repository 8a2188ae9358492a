import assert from 'node:assert/strict';
import { test } from 'node:test';

import { BadText, addressIn, readAddress, writeAddress } from '../js/drop7/links.js';

/** A seeded source of whole numbers below a limit. */
function dice(seed) {
  return (limit) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
}

function randomSetup(roll) {
  const board = Array.from({ length: 49 }, () => roll(10)).join('');
  return { board, next: String(1 + roll(7)), rise: String(1 + roll(5)) };
}

test('a link that could be misread is refused', () => {
  assert.throws(() => readAddress('seed=1&seed=2'), /seed is given twice/);
  assert.throws(() => readAddress('moves=33'), /need the seed/);
});

test('a link reads back as its game', () => {
  const roll = dice(2);
  for (let count = 0; count < 500; count++) {
    const score = { seed: roll(2 ** 32), moves: Array.from({ length: roll(9) }, () => roll(7)).join('') };
    if (roll(2)) score.start = { ...randomSetup(roll), ...(roll(2) && { level: String(1 + roll(26)) }) };
    if (roll(2)) score.mode = ['blitz', 'normal', 'classic'][roll(3)];
    if (roll(4) === 0) delete score.seed;
    assert.deepEqual(readAddress(addressIn(` https://example.org/page/#${writeAddress(score)}\n`)), score);
  }
});

test('any address is read as a game with a seed, or refused', () => {
  const roll = dice(3);
  const pieces = ['board', 'next', 'rise', 'seed', 'moves', '=', '&', '%', '%0A', ' ', '#', '3', '\ud800', 'é'];
  for (let count = 0; count < 5000; count++) {
    const text = Array.from({ length: roll(14) }, () => pieces[roll(pieces.length)]).join('');
    try {
      assert.ok(Number.isInteger(readAddress(text).seed), text);
    } catch (error) {
      if (!(error instanceof BadText)) throw error;
    }
  }
});
