import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { MIDGAME_ADDRESS, hint, open, outwait, pocketplyJson, until } from './harness.js';

/** @typedef {import('./harness.js').Page} Page */

describe('the self-test and the frame', () => {
  test('the self-test shows the command line’s signature, and times the leaves', async (t) => {
    const page = await open(t, { address: 'self-test' });
    await page.getByRole('button', { name: 'Run the self-test' }).click();
    await page.getByRole('link', { name: 'Drop7' }).click();
    await page.getByRole('link', { name: 'Self-test' }).click();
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

  test('a game waits while another view is shown, and the theme can be changed', async (t) => {
    const page = await open(t, { address: MIDGAME_ADDRESS });
    await hint(page);
    await page.getByRole('button', { name: 'Auto' }).click();
    await page.getByRole('link', { name: 'Self-test' }).click();
    await until(page, '#self-test-view');
    const address = await page.locator('#drop7-tab').getAttribute('href');
    await outwait(page, 700);
    await page.getByRole('link', { name: 'Stacker' }).click();
    await until(page, '.planned');
    assert.equal(await page.locator('#drop7-tab').getAttribute('href'), address);

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const before = await background();
    await page.getByRole('button', { name: 'light and dark' }).click();
    assert.notEqual(await background(), before);
    await page.getByRole('link', { name: 'Drop7' }).click();
    await until(page, `#drop7-tab:not([href="${address}"])`);
  });
});
