import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';

import { PHONE, board, boardAfter, figure, hint, open, pocketplyJson, tap, until } from './harness.js';

describe('playing Drop7', () => {
  test('a click drops the disc, and its chain is shown wave by wave', async (t) => {
    const page = await open(t, { address: `board=${board('0001200')}&next=3&rise=5&seed=1` });
    await boardAfter(page, 0);
    const watching = await page.evaluateHandle(() => {
      const cells = /** @type {HTMLElement} */ (document.getElementById('cells'));
      const seen = { boards: new Set(), banners: new Set(), animated: false };
      new MutationObserver(() => {
        seen.boards.add(cells.dataset.board);
        seen.banners.add(document.querySelector('.banner b')?.textContent ?? '');
        seen.animated ||= cells.getAnimations({ subtree: true }).length > 0;
      }).observe(document.body, { subtree: true, attributes: true, childList: true });
      return seen;
    });
    await page.getByRole('button', { name: 'Drop 3 in column 3' }).click();

    // The 3 pops in its row of three and the 1 in its column. The 2 is then alone, and stays.
    assert.equal(await boardAfter(page, 1), board('0000200'));
    assert.equal(await figure(page, 'score'), 14);
    const seen = await watching.evaluate(({ boards, animated }) => ({ boards: [...boards], animated }));
    assert.deepEqual(seen.boards.slice(-2), [board('0031200'), board('0000200')]);
    assert.ok(seen.animated);
    assert.match(await page.locator('#narration').innerText(), /^1 wave\. Score 14\. Next disc \d, rise in 4\.$/);

    // The 2 makes a column of two and pops. The 1 waits for that, because its row is two long.
    await page.evaluate((board) => (location.hash = `board=${board}&next=2&rise=5&seed=1`), board('0001300'));
    await boardAfter(page, 0);
    await tap(page.getByRole('button', { name: 'in column 4' }));
    assert.equal(await boardAfter(page, 1), board('0000300'));
    assert.equal(await figure(page, 'score'), 7 + 39);
    assert.ok(await watching.evaluate(({ banners }) => banners.has('Chain ×2')));
  });

  test('keys play, even during an animation, and undo and redo retrace the game', async (t) => {
    const page = await open(t, { address: 'seed=3e9c0007' });
    const opening = await boardAfter(page, 0);
    for (const key of ['ArrowLeft', 'Space', '7', 'ArrowDown', '0', 'ArrowLeft', 'Enter', 'Space']) await page.keyboard.press(key);
    const played = await boardAfter(page, 4);
    await page.waitForURL(/#seed=3e9c0007&moves=2655$/);

    for (const key of 'uuuuu') await page.keyboard.press(key);
    assert.equal(await boardAfter(page, 0), opening);
    for (const key of 'rrrr') await page.keyboard.press(key);
    assert.equal(await boardAfter(page, 4), played);

    await page.keyboard.press('n');
    await boardAfter(page, 0);
    await page.getByRole('button', { name: 'Undo' }).click();
    assert.equal(await boardAfter(page, 4), played, 'undo brings back a game that was replaced');
    await page.waitForURL(/moves=2655$/);
    await page.reload();
    assert.equal(await boardAfter(page, 4), played);
  });

  test('the shared inputs give the shared game', async (t) => {
    const text = readFileSync(new URL('../../../tests/drop7-game.txt', import.meta.url), 'utf8');
    const { seed, inputs, columns, score } = Object.fromEntries(text.split('\n').map((line) => line.split(' ')));
    const page = await open(t, { address: `seed=${seed}`, choices: { engine: 'fair', depth: '1' } });
    await boardAfter(page, 0);
    const keys = ['ArrowLeft', 'ArrowRight', 'Space', 'h'];
    for (const input of inputs) await page.keyboard.press(keys['<>v?'.indexOf(input)]);
    await until(page, '#over');
    assert.equal(await figure(page, 'final-score'), Number(score));
    await page.waitForURL(new RegExp(`&moves=${columns}$`));
  });

  test('it opens on Blitz, and the menu starts a game of other rules', async (t) => {
    const page = await open(t, { choices: { depth: '1' } });
    const blitz = await boardAfter(page, 0);
    assert.match(blitz.replaceAll('0', ''), /^[1-7]{10}$/);
    await page.locator('#rules').selectOption('normal');
    await page.waitForURL(/#mode=normal&seed=/);
    assert.equal(await boardAfter(page, 0), board('8888888'));
    assert.equal(await page.locator('#pips > *').count(), 30);

    await page.getByRole('button', { name: 'Undo' }).click();
    await page.waitForURL(/#mode=blitz&seed=/);
    assert.deepEqual([await boardAfter(page, 0), await page.locator('#rules').inputValue()], [blitz, 'blitz']);
  });

  test('a tap plays on a phone, a double tap plays once, and a full column takes no disc', async (t) => {
    const tower = '8000000'.repeat(7);
    const page = await open(t, { address: `board=${tower}&next=5&rise=5`, device: PHONE, choices: { pace: '0' } });
    await boardAfter(page, 0);
    await page.keyboard.press('1');
    await until(page, '#narration:text-is("Column 1 is full.")');
    // Both clicks are made at once, so that a slow machine cannot part them.
    await page.getByRole('button', { name: 'in column 7' }).evaluate((button) => {
      for (const click of [1, 2].map((detail) => new MouseEvent('click', { detail }))) button.dispatchEvent(click);
    });
    assert.equal(await boardAfter(page, 1), `${tower.slice(0, -1)}5`);
    await tap(page.getByRole('button', { name: 'in column 5' }));
    await boardAfter(page, 2);
  });

  test('keys do what the help says, whatever was clicked last', async (t) => {
    const page = await open(t, { choices: { pace: '0', depth: '1' } });
    await page.getByRole('button', { name: 'New' }).click();
    const seed = await page.locator('#seed').textContent();
    await page.keyboard.press('Space');
    await boardAfter(page, 1);
    for (const [moves, key] of [[2, '2'], [3, 'Space'], [2, 'u']]) {
      await page.locator('#depth').focus();
      await page.keyboard.press(String(key));
      await boardAfter(page, Number(moves));
    }
    await page.locator('#rules').focus();
    await page.keyboard.press('ArrowRight');
    await until(page, '.column:focus');
    const shown = [page.locator('#seed').textContent(), ...['#depth', '#rules'].map((it) => page.locator(it).inputValue())];
    assert.deepEqual(await Promise.all(shown), [seed, '1', 'blitz']);
  });

  test('a first game teaches the rules, once', async (t) => {
    const page = await open(t, { choices: { pace: '0', mode: 'play' } });
    let tips = '';
    for (let moves = 0; moves < 5; moves++) {
      await boardAfter(page, moves);
      tips += await page.locator('#coach-tip').innerText();
      await page.keyboard.press(String(1 + moves));
    }
    assert.match(tips, /covers count in a row.*The aim is to last.*17,000 for each rise, and 70,000 for an empty/);
    await page.reload();
    await boardAfter(page, 5);
    assert.ok(await page.locator('#coach').isHidden());
  });

  test('a game ends with its review, which leads to its costliest move', async (t) => {
    const page = await open(t, { address: 'seed=3e9c0007', choices: { pace: '0', time: 'Infinity' } });
    await boardAfter(page, 0);
    for (let moves = 0; await page.locator('#over').isHidden(); moves++) await page.keyboard.press('1112223'[moves % 7]);
    await until(page, '#mistakes button:nth-child(3)');
    const advice = await page.locator('#mistakes button').first().textContent();
    const [move, best, played, cost] = (advice?.replace(/(?<=\d),(?=\d)/g, '').match(/\d+/g) ?? []).map(Number);
    await page.locator('#mistakes button').first().click();
    await boardAfter(page, move - 1);
    const { column, values } = await hint(page);
    assert.deepEqual([column + 1, Math.round(values[column] - values[played - 1])], [best, cost]);

    await page.keyboard.press('b');
    await page.locator('#earlier').selectOption({ index: 1 });
    await until(page, '#over');
  });

  test('a whole auto game is the command line’s', async (t) => {
    const choices = { engine: 'fair', depth: '1', time: 'Infinity', pace: '0' };
    const page = await open(t, { address: 'seed=3e9c0007', choices });
    await page.getByRole('button', { name: 'Auto' }).click();
    const [game] = await pocketplyJson('drop7 cohort --games 1 --first-seed 3e9c0007 --engine fair --depth 1');
    await until(page, '#over');
    assert.deepEqual([await figure(page, 'final-score'), await figure(page, 'moves')], [game.score, game.moves]);

    await page.getByRole('button', { name: 'Undo' }).click();
    await boardAfter(page, game.moves - 1);
    await until(page, '#pause:text-is("Resume")');
  });
});
