import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { MIDGAME_ADDRESS, MIDGAME_FLAGS, boardAfter, hint, open, outwait, pocketplyJson, until } from './harness.js';

/** @typedef {import('./harness.js').Page} Page */
/** @typedef {{ ended: boolean, finished: boolean, deliver: () => void }} Watched */

/**
 * Lists the page's workers in `workers`. With `holding`, their messages wait until `deliver` is called.
 * @param {Page} page
 * @param {boolean} holding
 */
function watchWorkers(page, holding) {
  return page.addInitScript((holding) => {
    /** @type {Watched[]} */
    const workers = [];
    class WatchedWorker extends Worker {
      ended = false;
      finished = false;
      /** @type {unknown[]} */
      #held = [];

      /** @param {ConstructorParameters<typeof Worker>} parameters */
      constructor(...parameters) {
        super(...parameters);
        workers.push(this);
        this.addEventListener('message', (event) => {
          if (!holding || !event.isTrusted) return;
          event.stopImmediatePropagation();
          this.#held.push(event.data);
          this.finished = 'done' in event.data;
        });
      }

      terminate() {
        this.ended = true;
        super.terminate();
      }

      deliver() {
        for (const data of this.#held.splice(0)) this.dispatchEvent(new MessageEvent('message', { data }));
      }
    }
    Object.assign(window, { workers, Worker: WatchedWorker });
  }, holding);
}

/**
 * Waits until the page's worker with this index has sent all its messages.
 * @param {Page} page
 * @param {number} index
 */
function finishedWorker(page, index) {
  return page.evaluateHandle(async (index) => {
    // The page's policy forbids the `eval` with which Playwright would wait for a function.
    const workers = Reflect.get(window, 'workers');
    while (!workers[index]?.finished) await new Promise((resolve) => setTimeout(resolve, 20));
    return workers[index];
  }, index);
}

/**
 * Whether each of the page's workers has been ended.
 * @param {Page} page
 * @returns {Promise<boolean[]>}
 */
function ended(page) {
  return page.evaluate(() => Reflect.get(window, 'workers').map((/** @type {Watched} */ worker) => worker.ended));
}

/**
 * @param {Page} page
 * @param {string} flags the command line's for the same search
 */
async function assertHint(page, flags) {
  const [{ column, values, depth }] = await pocketplyJson(`drop7 analyze ${flags}`);
  assert.deepEqual(await hint(page), { column, values }, flags);
  assert.equal(await page.locator('#depths tr').count(), depth, 'a row for each depth');
}

describe('searching', () => {
  test('each engine’s hint is the command line’s, to the last bit', async (t) => {
    /** @type {string[]} */
    const models = [];
    const prepare = async (/** @type {Page} */ page) =>
      page.on('request', (request) => models.push(...(/\w+(?=\.model$)/.exec(request.url()) ?? [])));
    const page = await open(t, { address: MIDGAME_ADDRESS, choices: { time: 'Infinity' }, prepare });
    await assertHint(page, `${MIDGAME_FLAGS} --engine learned --preset handheld`);
    assert.deepEqual(models, ['handheld'], 'the large model waits to be asked for');

    for (const [engine, depth, flags] of [
      ['fair', '3', '--engine fair --depth 3'],
      ['exact', '0', '--engine exact --preset desktop'],
      ['large', '0', '--engine learned --preset desktop'],
      ['large', '2', '--engine learned --depth 2'],
    ]) {
      await page.locator('#depth').selectOption(depth);
      await page.locator('#engine').selectOption(engine);
      await assertHint(page, `${MIDGAME_FLAGS} ${flags}`);
    }
    assert.deepEqual(models, ['handheld', 'desktop']);

    await page.locator('#engine').selectOption('learned');
    await page.getByRole('button', { name: 'Share' }).click();
    const command = await page.locator('#share-command').inputValue();
    await page.keyboard.press('Escape');
    await assertHint(page, command.replace('pocketply drop7 analyze ', ''));
  });

  test('a time limit gives the last depth that was completed', async (t) => {
    const page = await open(t, { address: MIDGAME_ADDRESS, choices: { engine: 'fair', depth: '8', time: '30' } });
    await hint(page);
    const depth = await page.locator('#depths tr').count();
    assert.match(await page.locator('#thought').innerText(), new RegExp(`Time ran out in depth ${depth + 1}\\.$`));
    await assertHint(page, `${MIDGAME_FLAGS} --engine fair --depth ${depth}`);
  });

  test('Share’s command gives the hint, also when time cut the search short', async (t) => {
    for (const engine of ['fair', 'large']) {
      const page = await open(t, { address: MIDGAME_ADDRESS, choices: { engine, depth: '8', time: '30' } });
      await hint(page);
      await page.getByRole('button', { name: 'Share' }).click();
      const command = await page.locator('#share-command').inputValue();
      if (engine === 'fair') assert.match(command, /--depth [1-7]$/);
      await assertHint(page, command.replace('pocketply drop7 analyze ', ''));
    }
  });

  test('a late answer never moves or marks a newer board', async (t) => {
    const prepare = (/** @type {Page} */ page) => watchWorkers(page, true);
    const choices = { engine: 'fair', depth: '2', time: 'Infinity', pace: '0' };
    const page = await open(t, { address: MIDGAME_ADDRESS, choices, prepare });
    await finishedWorker(page, 0);
    await page.getByRole('button', { name: 'Auto' }).click();
    const stale = await finishedWorker(page, 1);
    await page.keyboard.press('7');
    const newer = await boardAfter(page, 1);
    const current = await finishedWorker(page, 2);
    assert.deepEqual(await ended(page), [true, true, false]);

    await stale.evaluate((worker) => worker.deliver());
    await outwait(page, 100);
    assert.equal(await page.locator('#moves').innerText(), '1');
    assert.equal(await page.locator('.value.best, #depths tr').count(), 0);

    // An answer that is in time, but whose move is called off during the pause before it.
    await page.locator('#pace').selectOption('1');
    const marked = await current.evaluate(async (worker) => {
      worker.deliver();
      await new Promise((resolve) => setTimeout(resolve));
      const thought = document.getElementById('thought')?.dataset.state;
      document.getElementById('pause')?.click();
      return thought;
    });
    assert.equal(marked, 'done');
    await outwait(page, 700);
    assert.equal(await page.locator('#cells').getAttribute('data-board'), newer);
    assert.match((await page.locator('#drop7-tab').getAttribute('href')) ?? '', /&moves=6$/);

    await page.getByRole('button', { name: 'Resume' }).click();
    await (await finishedWorker(page, 3)).evaluate((worker) => worker.deliver());
    await boardAfter(page, 2);
  });

  test('the page answers input during a search that would take hours', async (t) => {
    const prepare = (/** @type {Page} */ page) => watchWorkers(page, false);
    const page = await open(t, {
      address: MIDGAME_ADDRESS,
      choices: { engine: 'fair', depth: '8', time: 'Infinity' },
      prepare,
    });
    await until(page, '#depths tr:nth-child(3)');
    await page.keyboard.press('ArrowRight');
    await until(page, '.column:nth-child(5):focus');
    assert.equal(await page.locator('#thought').getAttribute('data-state'), 'thinking');
    assert.deepEqual(await ended(page), [false]);

    await page.locator('#depth').selectOption('1');
    await hint(page);
    assert.deepEqual(await ended(page), [true, true]);
    await page.getByRole('button', { name: 'Play', exact: true }).click();
    await page.keyboard.press('4');
    await boardAfter(page, 1);
    await outwait(page, 100);
    assert.deepEqual(await ended(page), [true, true], 'nothing is searched in play mode');
  });

  test('a model that is missing or damaged gets a message, and the other engines go on', async (t) => {
    const prepare = async (/** @type {Page} */ page) => {
      await page.route('**/*handheld.model', (route) => route.fulfill({ status: 404 }), { times: 1 });
      await page.route('**/*desktop.model', (route) => route.fulfill({ body: '<!doctype html>' }));
    };
    const page = await open(t, { address: MIDGAME_ADDRESS, choices: { depth: '1' }, prepare, expected: /404/ });
    await until(page, '#thought:text-is("Cannot load models/drop7-handheld.model (status 404).")');
    await page.locator('#engine').selectOption('large');
    await until(page, '#thought:text-is("Not a pocketply Drop7 model.")');
    await page.locator('#engine').selectOption('learned');
    await hint(page);
  });
});
