import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { MIDGAME, MIDGAME_FLAGS, PHONE, board, boardAfter, figure, hint, open, pocketplyJson, tap, until } from './harness.js';

/** @typedef {import('./harness.js').Page} Page */

/** @param {Page} page */
async function question(page) {
  await until(page, '#answers');
  return page.locator('#thought').innerText();
}

describe('following a game', () => {
  test('a board from the middle of a game is copied in a tap for each disc and column', async (t) => {
    const page = await open(t, { device: PHONE, choices: { time: 'Infinity' } });
    await page.getByRole('button', { name: 'Follow' }).click();
    const keypad = page.locator('#keypad button');
    for (let column = 0; column < 7; column++) {
      const codes = [6, 5, 4, 3, 2, 1, 0].map((row) => Number(MIDGAME.board[7 * row + column]));
      for (const code of codes.filter(Boolean)) await keypad.nth(code - 1).click();
      await page.getByRole('button', { name: 'Next column' }).click();
    }
    await page.locator('#edit-next').selectOption(MIDGAME.next);
    await page.locator('#edit-rise').selectOption(MIDGAME.rise);
    await page.getByRole('button', { name: 'Follow this game' }).click();
    assert.equal(await boardAfter(page, 0), MIDGAME.board);
    const [{ column, values }] = await pocketplyJson(`drop7 analyze ${MIDGAME_FLAGS} --mode blitz --preset handheld`);
    assert.deepEqual(await hint(page), { column, values });
  });

  test('it asks for each reveal and the next disc, and any answer can be undone', async (t) => {
    const page = await open(t, { address: `mode=blitz&board=${board('0090900')}&next=3&rise=5&follow=`, choices: { depth: '1' } });
    const answer = (/** @type {number} */ number) => tap(page.locator('#answers button').nth(number - 1));
    await hint(page);
    await tap(page.getByRole('button', { name: 'in column 4' }));
    assert.equal(await question(page), 'What was revealed in column 3, row 1?');
    assert.equal(await page.locator('#cells').getAttribute('data-board'), board('00?0?00'));
    await answer(6);
    await page.reload();
    assert.equal(await question(page), 'What was revealed in column 5, row 1?');
    await page.keyboard.press('u');
    await until(page, '#thought:has-text("column 3")');
    await answer(5);
    // A 1 alone in its column pops, so the answer decides the rest of the move.
    await page.keyboard.press('1');
    await until(page, '#thought:text-is("Which disc comes next?")');
    assert.ok(await page.locator('#answer-cover').isHidden());
    await answer(7);
    assert.deepEqual([await boardAfter(page, 1), await figure(page, 'score')], [board('0050000'), 7 + 39]);
    await hint(page);

    await tap(page.getByRole('button', { name: 'Drop 7 in column 1' }));
    await answer(4);
    await page.waitForURL(/&follow=d517a4$/);
    for (const key of 'uuuur') await page.keyboard.press(key);
    assert.equal(await question(page), 'Which disc comes next?');
  });

  test('Normal deals covers, a correction keeps the score, and the page’s own game waits', async (t) => {
    const page = await open(t, { address: 'seed=3e9c0007&moves=26', choices: { depth: '1', pace: '0' } });
    const own = await boardAfter(page, 2);
    await page.evaluate((board) => (location.hash = `mode=normal&board=${board}&next=1&rise=30&follow=`), board(''));
    await boardAfter(page, 0);
    await page.keyboard.press('4');
    await tap(page.getByRole('button', { name: 'A cover' }));
    await until(page, '#hand [data-code="8"]');
    await page.keyboard.press('e');
    await page.keyboard.press('6');
    await page.getByRole('button', { name: 'Follow this game' }).click();
    await page.waitForURL(/&next=8&rise=29&level=1&score=70007&played=1&follow=$/);

    await page.getByRole('button', { name: 'Evaluate' }).click();
    assert.equal(await boardAfter(page, 2), own);
    await page.getByRole('button', { name: 'Follow', exact: true }).click();
    assert.deepEqual([await boardAfter(page, 1), await figure(page, 'score')], [board('6000000'), 70_007]);
  });
});
