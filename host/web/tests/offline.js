import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, test } from 'node:test';

import { SITE, boardAfter, hint, open, until } from './harness.js';
import { host } from './host.js';

const choices = { pace: '0', depth: '1' };
const read = (/** @type {string} */ path) => readFile(join(SITE, path), 'utf8');
const digest = (/** @type {string} */ text) => createHash('sha256').update(text).digest('base64');

describe('offline', () => {
  test('after one visit, everything but the large models works with the host gone', async (t) => {
    const { site, stop } = await host(t);
    const expected = /ERR_FAILED|drop7-desktop|service-worker|fetching the script/;
    const page = await open(t, { site, address: 'seed=3e9c0007', choices, expected });
    await until(page, '#offline');
    const manifest = await page.evaluate(async () => (await fetch('manifest.json')).json());
    stop();
    await page.keyboard.press('3');
    await boardAfter(page, 1);
    await hint(page);

    await page.goto(new URL(manifest.start_url, site).href);
    await boardAfter(page, 1);
    await page.locator('#rules').selectOption('normal');
    await hint(page);
    await page.locator('#engine').selectOption('large');
    await until(page, '#thought:has-text("Cannot load models/drop7-desktop-normal.model")');
    await page.getByRole('link', { name: 'Stacker' }).click();
    await page.locator('#stacker-rules').selectOption('jstris');
    await until(page, '#bot-arena .pieces:text-is("1")');
    for (const { src } of manifest.icons) assert.ok(await page.evaluate(async (src) => (await fetch(src)).ok, src));
  });

  test('an update waits until it is whole and wanted, and keeps the game', async (t) => {
    const { site, changed } = await host(t);
    const page = await open(t, { site, address: 'seed=3e9c0007&moves=26', choices, expected: /integrity|fetch/i });
    await until(page, '#offline');
    const before = await read('index.html');
    const after = before.replace('</footer>', '<i id="newer">New.</i></footer>');
    const install = () =>
      page.evaluate(async () => {
        const registration = await navigator.serviceWorker.ready;
        await registration.update();
        const worker = registration.installing ?? registration.waiting;
        while (worker?.state === 'installing') await new Promise((resolve) => setTimeout(resolve, 20));
        return worker?.state === 'installed';
      });

    changed.set('service-worker.js', (await read('service-worker.js')).replace(digest(before), digest(after)));
    assert.equal(await install(), false, 'the upload is not finished');
    changed.set('index.html', after);
    assert.equal(await install(), true);
    await page.reload();
    await until(page, '#update');
    assert.equal(await page.locator('#newer').count(), 0);
    await page.getByRole('button', { name: 'Update' }).click();
    await until(page, '#newer');
    await boardAfter(page, 2);
    await hint(page);
    const kept = await page.evaluate(async () => {
      const cache = await caches.open((await caches.keys())[0]);
      return (await cache.keys()).filter(({ url }) => url.includes('index.html')).length;
    });
    assert.equal(kept, 1, 'the old version is gone');
  });
});
