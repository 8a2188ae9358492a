import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { PAGE, boardAfter, open, until } from './harness.js';

const choices = { pace: '0', depth: '1' };

describe('no game is lost', () => {
  test('by Back, by a reload in another view, or by one after Undo or New', async (t) => {
    const page = await open(t, { address: 'seed=3e9c0007', choices });
    await boardAfter(page, 0);
    await page.getByRole('button', { name: 'Play', exact: true }).click();
    for (const key of '37') await page.keyboard.press(key);
    await page.waitForURL(/moves=26$/);
    await page.getByRole('link', { name: 'Self-test' }).click();
    await page.reload();
    await page.getByRole('link', { name: 'Drop7' }).click();
    await boardAfter(page, 2);
    for (const key of '66') await page.keyboard.press(key);
    const played = await boardAfter(page, 4);
    for (const view of ['#self-test-view', '#drop7-view']) {
      await page.evaluate(() => history.back());
      await until(page, view);
    }
    assert.equal(await boardAfter(page, 4), played);

    for (const [key, undoing, moves] of [['u', 'r', '3'], ['n', 'u', '0']]) {
      await page.keyboard.press(key);
      await page.reload();
      await boardAfter(page, Number(moves));
      await page.keyboard.press(undoing);
      assert.equal(await boardAfter(page, 4), played);
    }
    await until(page, '#mode-play[aria-pressed="true"]');
  });

  test('by a new visit, a link or a second tab', async (t) => {
    const page = await open(t, { address: 'seed=3e9c0007&moves=2655', choices });
    const played = await boardAfter(page, 4);
    const second = await page.context().newPage();
    await second.goto(PAGE);
    assert.equal(await boardAfter(second, 4), played);
    await second.goto(`${PAGE}#seed=0000beef&moves=123`);
    const linked = await boardAfter(second, 3);
    await second.close();

    await page.keyboard.press('1');
    await boardAfter(page, 5);
    const third = await page.context().newPage();
    await third.goto(PAGE);
    await boardAfter(third, 5);
    await third.locator('#earlier').selectOption({ index: 1 });
    assert.equal(await boardAfter(third, 3), linked);
  });

  test('a seed that may have been cut is remarked on, and damaged storage is passed over', async (t) => {
    const games = JSON.stringify({ game: 'seed=1&moves=9', earlier: [7, 'seed=00000002&moves=33', '%'], undone: 'no' });
    const damaged = { 'drop7-games': games, keys: '[', draft: 'null', 'stacker-watch-game': '1,2' };
    const page = await open(t, { choices: { ...choices, ...damaged, 'stacker-preset': 'novice' } });
    await boardAfter(page, 2);
    await page.evaluate(() => (location.hash = 'mode=blitz&seed=3e9c'));
    await until(page, '#notice:has-text("has 4 of its 8 digits")');
    await page.getByRole('link', { name: 'Stacker' }).click();
    await until(page, '.planned');
  });
});
