import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { MIDGAME, PHONE, boardAfter, open, until } from './harness.js';

/**
 * Names what is out of sight among `needed`, any control that is too small, and any overflow to the side.
 * @param {import('./harness.js').Page} page
 * @param {string} needed
 */
function faults(page, needed) {
  return page.evaluate((needed) => {
    scrollTo(0, 0);
    const all = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
    const named = (/** @type {string} */ fault) => (/** @type {Element} */ it) => `${fault}: ${it.id || it.outerHTML.slice(0, 60)}`;
    const isOut = (/** @type {DOMRect} */ box) => box.top < 0 || box.left < 0 || box.bottom > innerHeight || box.right > innerWidth;
    const isSmall = (/** @type {DOMRect} */ box) => Math.min(box.width, box.height) < 43.99;
    return [
      ...(all(needed).length > 0 ? [] : [`none of ${needed}`]),
      ...all(needed).filter((it) => isOut(it.getBoundingClientRect())).map(named('out of sight')),
      ...all('button, select, input, summary, nav a').filter((it) => isSmall(it.getBoundingClientRect())).map(named('small')),
      ...all('html, dialog').filter((it) => it.scrollWidth > it.clientWidth).map(named('too wide')),
    ];
  }, needed);
}

describe('a phone', () => {
  for (const [way, viewport] of Object.entries({ upright: PHONE.viewport, sideways: { width: 640, height: 360 } })) {
    test(`${way}, each board and its controls fit one screen, and are large enough to tap`, async (t) => {
      const address = `mode=normal&${new URLSearchParams(MIDGAME)}&score=1234567&follow=`;
      const choices = { depth: '1', 'stacker-preset': 'novice' };
      const page = await open(t, { address, choices, device: { ...PHONE, viewport } });
      const drop7 = 'nav, .figures-row > *, .well, .controls button';
      await boardAfter(page, 0);
      assert.deepEqual(await faults(page, drop7), []);
      for (const [button, needed] of [['Edit', '#edit-cells, #keypad, #editor select, #edit-use'], ['Share', '#sharing']]) {
        await page.getByRole('button', { name: button }).click();
        assert.deepEqual(await faults(page, needed), [], button);
        await page.keyboard.press('Escape');
      }
      await page.keyboard.press('7');
      await until(page, '#answers');
      assert.deepEqual(await faults(page, drop7), []);

      await page.getByRole('link', { name: 'Stacker' }).click();
      for (const mode of ['Watch', 'Alone', 'Versus']) {
        await page.getByRole('button', { name: mode }).click();
        assert.deepEqual(await faults(page, 'nav, .wells, .wing > *, .controls button'), [], mode);
      }
      await page.getByRole('link', { name: 'Self-test' }).click();
      assert.deepEqual(await faults(page, '#run'), []);
    });
  }
});
