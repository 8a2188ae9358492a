import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { describe, test } from 'node:test';

import { MIDGAME_ADDRESS, figure, hint, open, outwait, pocketplyJson, until } from './harness.js';

/** @typedef {import('./harness.js').Page} Page */

/**
 * What the stacker's view shows.
 * @param {Page} page
 */
function sight(page) {
  return page.evaluate(() => {
    const all = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)];
    const letters = (/** @type {string} */ selector) =>
      all(selector)
        .map((item) => item.getAttribute('data-piece'))
        .join('');
    const [stack, active] = ['#field > g:nth-of-type(1)', '#field > g:nth-of-type(3)'];
    const planned = all('.planned .wash').map((wash) =>
      [...(wash.getAttribute('d') ?? '').matchAll(/M(\d+) -?(\d+)/g)].map(([, x, y]) => `${x},${y}`),
    );
    const place = (/** @type {Element} */ tile) =>
      `${Math.floor(Number(tile.getAttribute('x')))},${Math.floor(-Number(tile.getAttribute('y')))}`;
    return {
      queue: letters(`${active} [data-piece]`) + letters('#queue [data-piece]'),
      deduced: letters('#deduced [data-piece]'),
      line: letters('#plan [data-piece]'),
      planned,
      filled: all(`${stack} rect`).map(place),
    };
  });
}

describe('the other views', () => {
  test('the stacker’s bot deduces the seventh piece, and plays the first of its plan', async (t) => {
    const choices = { 'stacker-preset': 'handheld', 'stacker-speed': '20' };
    const prepare = (/** @type {Page} */ page) =>
      page.addInitScript(() => Object.assign(crypto, { getRandomValues: () => Uint32Array.of(7) }));
    const page = await open(t, { address: 'stacker', choices, prepare, device: { reducedMotion: 'reduce' } });
    await until(page, '.planned');
    let before = await sight(page);
    assert.equal([...before.queue, before.deduced].sort().join(''), 'IJLOSTZ');
    for (let pieces = 1; pieces <= 8; pieces++) {
      const cells = [...before.filled, ...before.planned.flat()];
      assert.equal(new Set(cells).size, cells.length, 'planned pieces overlap nothing');
      assert.ok(before.line.length >= 5 && before.line.length === before.planned.length);
      await page.keyboard.press('ArrowRight');
      await until(page, `#stacker-view:has(#pieces:text-is("${pieces}")) .planned`);
      const [after, lines] = [await sight(page), await figure(page, 'lines')];
      assert.equal(after.filled.length, 4 * pieces - 10 * lines);
      if (lines === 0) assert.deepEqual(after.filled.sort(), [...before.filled, ...before.planned[0]].sort());
      if (before.deduced) assert.ok(after.queue.slice(-2).includes(before.deduced));
      before = after;
    }

    for (let sent = 0; sent < 15; sent++) await page.keyboard.press('g');
    assert.equal(await figure(page, 'incoming'), 60);
    await page.getByRole('button', { name: 'Play' }).click();
    await until(page, '#stacker-reason:has-text("topped out")');
    await page.getByRole('button', { name: 'Again' }).click();
    await page.locator('#stacker-over').waitFor({ state: 'hidden' });
  });

  test('the stacker’s bot plays under the rules that are chosen, which are remembered', async (t) => {
    const choices = { 'stacker-preset': 'handheld' };
    const page = await open(t, { address: 'stacker', choices, device: { reducedMotion: 'reduce' } });
    await page.locator('#stacker-rules').selectOption('tetrio');
    await page.reload();
    await until(page, '.planned');
    assert.equal(await page.locator('#stacker-rules').inputValue(), 'tetrio');
    for (let sent = 0; sent < 3; sent++) await page.keyboard.press('g');
    for (let pieces = 1; (await figure(page, 'incoming')) === 12; pieces++) {
      await page.keyboard.press('ArrowRight');
      await until(page, `#stacker-view:has(#pieces:text-is("${pieces}")) .planned`);
    }
    assert.equal(await figure(page, 'incoming'), 4, 'at most eight rows rise at once');
  });

  test('the stacker’s session plays the game that every front end plays', async (t) => {
    const rows = (await readFile(new URL('../../../tests/stacker-game.txt', import.meta.url), 'utf8')).split('\n');
    const fields = (/** @type {string} */ name) =>
      rows.filter((row) => row.startsWith(`${name} `)).map((row) => row.slice(name.length + 1));
    const page = await open(t, { address: 'self-test' });
    const { tiles, pieces, lines, attack } = await page.evaluate(
      async ({ seed, words, modules }) => {
        const [{ Core }, { Assets }] = await Promise.all(modules.map((path) => import(path)));
        const core = await Core.start((await Assets.load()).module);
        core.call({ name: 'stacker_start', numbers: [seed, 1, 0], lines: ['guideline'] });
        for (const word of words) {
          core.call({ name: 'stacker_advance', numbers: [Number(word) || 50] });
          if (!Number(word)) core.call({ name: 'stacker_press', numbers: [0], lines: [word] });
        }
        return core.call({ name: 'stacker_advance', numbers: [0] })[0].person;
      },
      {
        seed: Number(fields('seed')),
        words: fields('keys').join(' ').split(' '),
        modules: ['./js/core.js', './js/assets.js'],
      },
    );
    const board = fields('board')[0].replaceAll('/', '').padEnd(tiles.length, '.');
    assert.equal(tiles.replaceAll(/[A-Z]/g, '#'), board);
    assert.deepEqual([`${pieces} pieces, ${lines} lines, ${attack} attack`], fields('totals'));
  });

  test('the self-test shows the command line’s signature, and times the leaves', async (t) => {
    const page = await open(t, { address: 'self-test' });
    await page.getByRole('button', { name: 'Run the self-test' }).click();
    const reports = await pocketplyJson('gate --scale small --only drop7/rules');
    await until(page, '#run-status:text-is("Done.")');
    assert.match(
      await page.locator('#findings').innerText(),
      /^✓ .* agree in all\.\s+✓ The same signature as the native build\.$/,
    );
    assert.match(await page.locator('#signature').innerText(), /^[0-9a-f]{16}$/);
    assert.equal(await page.locator('#gate-rows tr:has-text("drop7/rules") code').innerText(), reports[0].signature);
    const races = await page.locator('#race-rows tr').allInnerTexts();
    assert.equal(races.length, 4);
    for (const race of races) assert.match(race, /leaf.*\t[\d.]+[kM]?\t[\d.]+[kM]?\t[\d.]+×$/);
  });

  test('a signature that is not the native one is reported', async (t) => {
    const prepare = (/** @type {Page} */ page) =>
      page.route('**/build.json', async (route) => {
        const build = await (await route.fetch()).json();
        await route.fulfill({ json: { ...build, signatures: { 'self-test': '0123456789abcdef' } } });
      });
    const page = await open(t, { address: 'self-test', prepare });
    await page.getByLabel('Scale').selectOption('self-test');
    await page.getByRole('button', { name: 'Run the self-test' }).click();
    await until(page, '#findings :text-is("✗ The native build’s signature is 0123456789abcdef.")');
  });

  test('every view fits a phone, and a game waits while another view is shown', async (t) => {
    const device = { viewport: { width: 360, height: 640 }, colorScheme: /** @type {const} */ ('dark') };
    const page = await open(t, { address: MIDGAME_ADDRESS, device });
    const overflow = () =>
      page.evaluate(() =>
        [document.documentElement, ...document.querySelectorAll('dialog[open]')]
          .map((box) => box.scrollWidth - box.clientWidth)
          .filter(Boolean),
      );
    await hint(page);
    for (const dialog of ['Edit', 'Share']) {
      await page.getByRole('button', { name: dialog }).click();
      assert.deepEqual(await overflow(), [], dialog);
      await page.keyboard.press('Escape');
    }
    await page.getByRole('button', { name: 'Auto' }).click();
    await page.getByRole('link', { name: 'Self-test' }).click();
    await until(page, '#self-test-view');
    const address = await page.locator('#drop7-tab').getAttribute('href');
    await outwait(page, 700);
    assert.deepEqual(await overflow(), []);
    await page.getByRole('link', { name: 'Stacker' }).click();
    await until(page, '.planned');
    assert.deepEqual(await overflow(), []);
    assert.equal(await page.locator('#drop7-tab').getAttribute('href'), address);

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const dark = await background();
    await page.getByRole('button', { name: 'light and dark' }).click();
    assert.notEqual(await background(), dark);
    await page.getByRole('link', { name: 'Drop7' }).click();
    await until(page, `#drop7-tab:not([href="${address}"])`);
  });
});
