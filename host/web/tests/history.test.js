import assert from 'node:assert/strict';
import { test } from 'node:test';

import { History } from '../js/drop7/history.js';

test('whatever is done, only a single move that was taken back is ever lost', () => {
  let state = 5;
  const roll = (limit) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
  for (let round = 0; round < 300; round++) {
    const history = new History({ seed: 0, moves: '' });
    for (let step = 1; step < 40; step++) {
      const all = () => [history.score, ...history.earlier, ...history.undone];
      const before = all().filter(({ moves }) => moves);
      const choice = roll(10);
      if (choice < 5) history.add(String(roll(2)));
      else if (choice < 8) history.undo();
      else history.replace([{ seed: step, moves: '' }, history.earlier[0], history.later][roll(3)] ?? { seed: step, moves: '' });
      for (const { seed, moves } of before) {
        assert.ok(all().some((kept) => kept.seed === seed && kept.moves.startsWith(moves.slice(0, -1))), `${round} ${step}`);
      }
    }
  }
});
