import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import {
  IS_FIREFOX,
  MIDGAME,
  MIDGAME_ADDRESS,
  MIDGAME_FLAGS,
  PAGE,
  board,
  boardAfter,
  figure,
  hint,
  open,
  paste,
  pocketply,
  pocketplyJson,
  until,
} from './harness.js';

const OPENING = '8888888'.padStart(49, '0');
const MARKUP = '<b id="mine">x</b>';

describe('positions', () => {
  test('a bad link gets a message, which stays text', async (t) => {
    const page = await open(t, { address: encodeURIComponent(MARKUP), choices: { depth: '1' } });
    await until(page, '#notice');
    assert.ok((await page.getByRole('alert').innerText()).includes(MARKUP));
    const opening = await boardAfter(page, 0);

    for (const [address, message] of [
      [`board=${OPENING}&next=${encodeURIComponent(MARKUP)}&rise=5`, '1 to 7 in hardcore, not <b␣id="mine">x</b>'],
      ['board=startpos&next=3%0A2', 'position needs rise and its value'],
      ['board=123&next=1&rise=1', 'a board has 49 digits, and this has 3'],
      [`board=${OPENING}&next=1`, 'position needs rise and its value'],
      [`board=${OPENING}&next=1&rise=6`, 'rise must be 1 to 5 in hardcore, not 6'],
      ['mode=sequence&seed=1', 'mode must be blitz, normal, hardcore or classic, not sequence'],
      [`mode=normal&board=${OPENING}&next=8&rise=30&level=2`, '1 to 29 in level 2 of normal, not 30'],
      ['seed=xyz', 'a seed is up to 8 hexadecimal digits, not "xyz"'],
      ['seed=1&moves=337', 'move 3 is "7", not a column from 0 to 6'],
      [`board=${'8000000'.repeat(7)}&next=5&rise=5&seed=1&moves=10`, 'at move 2, column 0 is full'],
      [`seed=1&moves=${'3'.repeat(30_000)}`, 'it has more than 20000 characters'],
      ['%E0%A4%A', 'is none of board, next, rise, level, score, played, mode, seed, moves, follow'],
      [`board=${OPENING}&next=1&rise=5&follow=a9`, 'tap 2 is "9", which does not fit the game'],
      [`board=${OPENING}&next=1&rise=5&score=-1`, 'score must be a whole number'],
    ]) {
      await page.evaluate((address) => (location.hash = address), address);
      await page.getByRole('alert').filter({ hasText: message }).waitFor();
      assert.equal(await page.locator('#mine').count(), 0);
      assert.equal(await boardAfter(page, 0), opening);
    }
    await page.keyboard.press('3');
    await page.locator('#notice').waitFor({ state: 'hidden' });
  });

  test('a position is drawn by pointer and keys, and shared by link', async (t) => {
    const device = IS_FIREFOX ? {} : { permissions: ['clipboard-read', 'clipboard-write'] };
    const page = await open(t, { address: 'seed=1', choices: { engine: 'fair', depth: '1' }, device });
    await page.getByRole('button', { name: 'Edit' }).click();
    await page.getByRole('button', { name: 'column 1, row 2' }).click();
    await page.getByRole('button', { name: 'cracked cover', exact: true }).click();
    for (const key of ['ArrowRight', '6']) await page.keyboard.press(key);
    await until(page, '#edit-remark:has-text("The disc in column 2, row 3 floats")');
    await page.locator('#edit-next').selectOption('7');
    await page.locator('#edit-rise').selectOption('2');
    await page.getByRole('button', { name: 'Use this position' }).click();
    const drawn = '060000090000008888888'.padStart(49, '0');
    assert.equal(await boardAfter(page, 0), drawn);
    await until(page, '#thought[data-state="failed"]:has-text("Choose the exact engine")');
    await page.locator('#engine').selectOption('exact');
    const answer = await hint(page);

    await page.getByRole('button', { name: 'Share' }).click();
    await page.getByRole('button', { name: 'Copy the position’s link' }).click();
    await until(page, '#share-status:has-text("Copied")');
    const link = await (IS_FIREFOX ? page.locator('#share-position').inputValue() : page.evaluate(() => navigator.clipboard.readText()));
    assert.equal(link, `${PAGE}#board=${drawn}&next=7&rise=2`);
    await page.goto('about:blank');
    await page.goto(link);
    assert.equal(await boardAfter(page, 0), drawn);
    assert.deepEqual(await hint(page), answer);
  });

  test('a position of Normal has a level and a cover to drop, and gets the command line’s hint', async (t) => {
    const choices = { time: 'Infinity' };
    const page = await open(t, { address: `mode=normal&${MIDGAME_ADDRESS}`, choices });
    await page.getByRole('button', { name: 'Edit' }).click();
    await page.locator('#edit-next').selectOption('8');
    await page.locator('#edit-rise').selectOption('30');
    await page.locator('#edit-level').selectOption('9');
    await page.getByRole('button', { name: 'Use this position' }).click();
    await page.waitForURL(/#mode=normal&board=\d+&next=8&rise=22&level=9&/);
    const flags = `--mode normal --board ${MIDGAME.board} --next 8 --rise 22 --level 9 --preset handheld`;
    const [{ column, values }] = await pocketplyJson(`drop7 analyze ${flags}`);
    assert.deepEqual(await hint(page), { column, values });
  });

  test('what the command line prints can be pasted, and bad text is refused', async (t) => {
    const page = await open(t, { address: 'seed=1', choices: { depth: '1' } });
    await boardAfter(page, 0);
    const printed = await pocketply(`drop7 analyze ${MIDGAME_FLAGS} --depth 1`);
    await paste(page, printed.replaceAll('\n', '\r\n'));
    const use = page.getByRole('button', { name: 'Use this position' });
    await use.click();
    assert.equal(await boardAfter(page, 0), MIDGAME.board);
    await page.waitForURL(/&next=3&rise=3&/);

    await page.getByRole('button', { name: 'Edit' }).click();
    await page.getByLabel('paste a position').fill('startpos next <b>3</b>');
    await until(page, '#edit-remark');
    assert.equal(await page.locator('#edit-remark').innerText(), 'Next must be 1 to 7 in hardcore, not <b>3</b>.');
    assert.ok(await use.isDisabled());
    assert.equal(await page.locator('#edit-remark *').count(), 0);
    await page.getByLabel('paste a position').fill(`${PAGE}#${MIDGAME_ADDRESS}&moves=6`);
    await use.click();
    await boardAfter(page, 1);
    await page.waitForURL(/&rise=3&seed=00000001&moves=6$/);
  });

  test('the editor keeps the score and unused edits, and says when a disc is ready to pop', async (t) => {
    const page = await open(t, { address: 'seed=3e9c0007&moves=26553', choices: { mode: 'play' } });
    const [before, score] = [await boardAfter(page, 5), await figure(page, 'score')];
    await page.keyboard.press('e');
    await page.getByLabel('paste a position').fill('half a thou');
    await page.keyboard.press('Escape');
    await page.reload();
    await page.getByRole('button', { name: 'Edit' }).click();
    assert.equal(await page.getByLabel('paste a position').inputValue(), 'half a thou');
    await page.getByLabel('paste a position').fill(board('0038800'));
    await until(page, '#edit-remark:has-text("The 3 in column 3, row 1 is ready to pop")');
    await page.getByRole('button', { name: 'Start over' }).click();
    await page.getByRole('button', { name: 'Use this position' }).click();
    await page.waitForURL(/board=/);
    assert.ok(score > 0);
    assert.deepEqual([await boardAfter(page, 5), await figure(page, 'score')], [before, score]);
  });
});
