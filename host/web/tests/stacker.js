import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { describe, test } from 'node:test';

import { PHONE, open, outwait, paste, pocketplyJson, until } from './harness.js';

/** @typedef {import('./harness.js').Page} Page */

/**
 * Gives every game one seed, and asks for little motion, so that the bot waits.
 * @param {Page} page
 */
function prepare(page) {
  return page.addInitScript(() => {
    const match = matchMedia;
    Object.assign(crypto, { getRandomValues: () => Uint32Array.of(7) });
    Object.assign(window, { matchMedia: (/** @type {string} */ query) => match(/motion/.test(query) ? 'all' : query) });
  });
}

/**
 * @param {import('node:test').TestContext} t
 * @param {Record<string, string>} choices
 */
function watch(t, choices) {
  return open(t, { address: 'stacker', choices, prepare });
}

/**
 * @param {Page} page
 * @param {'person' | 'bot'} side
 * @param {string} figure
 */
async function count(page, side, figure) {
  return Number(await page.locator(`#${side}-arena .${figure}`).textContent());
}

/**
 * @param {Page} page
 * @param {number} pieces
 */
async function personsStack(page, pieces) {
  await until(page, `#person-arena .pieces:text-is("${pieces}")`);
  return page.locator('#person-arena .stacked rect').evaluateAll((all) => all.map((it) => Math.floor(Number(it.getAttribute('x')))));
}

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
    const [stack, active] = ['#bot-arena .stacked', '#bot-arena .active'];
    const planned = all('#bot-arena .planned .wash').map((wash) =>
      [...(wash.getAttribute('d') ?? '').matchAll(/M(\d+) -?(\d+)/g)].map(([, x, y]) => `${x},${y}`),
    );
    const place = (/** @type {Element} */ tile) =>
      `${Math.floor(Number(tile.getAttribute('x')))},${Math.floor(-Number(tile.getAttribute('y')))}`;
    return {
      queue: letters(`${active} [data-piece]`) + letters('#bot-arena .queue [data-piece]'),
      deduced: letters('#bot-arena .deduced [data-piece]'),
      line: letters('#plan [data-piece]'),
      planned,
      filled: all(`${stack} rect`).map(place),
    };
  });
}

describe('the stacker', () => {
  test('the bot deduces the seventh piece, and plays the first of its plan', async (t) => {
    const choices = { 'stacker-preset': 'handheld', 'stacker-speed': '20' };
    const page = await watch(t, choices);
    await until(page, '.planned:nth-child(2)');
    let before = await sight(page);
    assert.equal([...before.queue, before.deduced].sort().join(''), 'IJLOSTZ');
    for (let pieces = 1; pieces <= 8; pieces++) {
      const cells = [...before.filled, ...before.planned.flat()];
      assert.equal(new Set(cells).size, cells.length, 'planned pieces overlap nothing');
      assert.ok(before.line.length >= 5 && before.line.length === before.planned.length);
      await page.keyboard.press('ArrowRight');
      await until(page, `#bot-arena:has(.pieces:text-is("${pieces}")) .planned:nth-child(2)`);
      const [after, lines] = [await sight(page), await count(page, 'bot', 'lines')];
      assert.equal(after.filled.length, 4 * pieces - 10 * lines);
      if (lines === 0) assert.deepEqual(after.filled.sort(), [...before.filled, ...before.planned[0]].sort());
      if (before.deduced) assert.ok(after.queue.slice(-2).includes(before.deduced));
      before = after;
    }

    for (let sent = 0; sent < 15; sent++) await page.keyboard.press('g');
    assert.equal(await count(page, 'bot', 'incoming'), 60);
    await page.getByRole('button', { name: 'Play', exact: true }).click();
    await until(page, '#stacker-reason:has-text("topped out")');
    await page.getByRole('button', { name: 'Again' }).click();
    await page.locator('#stacker-over').waitFor({ state: 'hidden' });
  });

  test('the bot plays under the rules that are chosen, which are remembered', async (t) => {
    const choices = { 'stacker-preset': 'handheld' };
    const page = await watch(t, choices);
    await page.locator('#stacker-rules').selectOption('tetrio');
    await page.reload();
    await until(page, '.planned');
    assert.equal(await page.locator('#stacker-rules').inputValue(), 'tetrio');
    for (let sent = 0; sent < 3; sent++) await page.keyboard.press('g');
    for (let pieces = 1; (await count(page, 'bot', 'incoming')) === 12; pieces++) {
      await page.keyboard.press('ArrowRight');
      await until(page, `#bot-arena:has(.pieces:text-is("${pieces}")) .planned:nth-child(2)`);
    }
    assert.equal(await count(page, 'bot', 'incoming'), 4, 'at most eight rows rise at once');
  });

  test('the session plays the game that every front end plays', async (t) => {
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

  test('presses of Step do not queue up', async (t) => {
    const page = await watch(t, { 'stacker-preset': 'handheld', 'stacker-speed': '5' });
    await until(page, '.planned');
    await page.locator('#stacker-step').evaluate((/** @type {HTMLElement} */ step) => [1, 2, 3, 4].forEach(() => step.click()));
    await until(page, '#bot-arena .pieces:text-is("1")');
    await outwait(page, 700);
    assert.equal(await count(page, 'bot', 'pieces'), 1);
  });

  test('a person plays with keys of their choice, and the game outlasts a reload and another mode', async (t) => {
    const page = await watch(t, { 'stacker-preset': 'novice' });
    await page.getByRole('button', { name: 'Alone' }).click();
    await page.getByRole('button', { name: 'Keys' }).click();
    await page.getByRole('button', { name: 'Hard drop' }).click();
    await page.keyboard.press('n');
    await page.keyboard.press('Escape');
    await page.reload();
    await page.getByRole('button', { name: 'Go', exact: true }).click();
    await page.keyboard.down('ArrowLeft');
    await page.locator('#person-arena .active rect[x="0.04"]').first().waitFor({ state: 'attached' });
    await page.keyboard.up('ArrowLeft');
    for (const key of ['Space', 'n']) await page.keyboard.press(key);
    const stack = await personsStack(page, 1);
    assert.ok(stack.includes(0));
    await page.keyboard.press('h');
    await until(page, '#person-arena .planned');

    await page.getByRole('button', { name: 'Watch' }).click();
    await page.getByRole('button', { name: 'Alone' }).click();
    await page.reload();
    await until(page, '#stacker-title:text-is("Paused")');
    await page.locator('#stacker-rules').selectOption('tetrio');
    await page.getByRole('button', { name: 'Keep it' }).click();
    assert.deepEqual([await personsStack(page, 1), await page.locator('#stacker-rules').inputValue()], [stack, 'guideline']);
    await page.getByRole('button', { name: 'New', exact: true }).click();
    await page.getByRole('button', { name: 'New game' }).click();
    assert.deepEqual(await personsStack(page, 0), []);
  });

  test('a person faces the bot by touch, and takes its garbage', async (t) => {
    const choices = { 'stacker-mode': 'versus', 'stacker-preset': 'handheld', 'stacker-speed': '20' };
    const page = await open(t, { address: 'stacker', choices, prepare, device: PHONE });
    await page.getByRole('button', { name: 'Go', exact: true }).click();
    await page.getByRole('button', { name: 'Hold', exact: true }).click();
    await until(page, '#person-arena .hold .icon');
    await until(page, '#person-arena .incoming:not(:text-is("0"))');
    while (await page.locator('#stacker-over').isHidden()) await page.getByRole('button', { name: 'Drop', exact: true }).click();
    assert.equal(await page.locator('#stacker-title').innerText(), 'The bot wins');
    assert.equal(await page.locator('#person-arena .stacked [data-piece="#"]').count(), 1);
  });

  test('a pasted fumen shows the command line’s line, and a bad one a message', async (t) => {
    const fumen = 'v115@9gF8DeF8DeF8DeF8NeAgH';
    const page = await watch(t, {});
    await until(page, '.planned');
    await paste(page, `<b id="mine">${fumen}</b>`);
    await until(page, '#diagram-remark:has-text("has no piece and no quiz")');
    await page.getByLabel('Queue').fill('ILJOTS');
    await page.getByRole('button', { name: 'Show the line' }).click();
    const [answer] = await pocketplyJson(`stacker analyze --board ${fumen} --queue ILJOTS`);
    await until(page, '#bot-arena:has([data-piece="#"]) .planned:nth-child(2)');
    const { filled, line, queue } = await sight(page);
    assert.deepEqual([filled.length, queue], [24, 'ILJOTS']);
    assert.equal(line, answer.line.map((/** @type {{ piece: string }} */ stage) => stage.piece).join(''));
    assert.match(await page.locator('#plan-cost').innerText(), new RegExp(`^${answer.nodes.toLocaleString('en')} nodes`));

    await paste(page, 'v115@9gF8DeF8');
    await until(page, '#diagram-remark:text-is("The fumen string is cut short.")');
  });
});
