/** `node browser.js URL PNG`: plays the page of `cargo xtask play` with a keyboard, and photographs it. */

import assert from 'node:assert/strict';

import { chromium } from 'playwright-core';

const [url, screenshot] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: process.env.POCKETPLY_CHROMIUM, args: ['--disable-gpu'] });
const page = await browser.newPage({ viewport: { width: 800, height: 700 } });
page.setDefaultTimeout(120_000);
page.on('pageerror', (error) => assert.fail(error));

/**
 * Waits until a pixel of the screen is the theme's gold, or is not.
 * @param {number} x
 * @param {number} y
 * @param {boolean} isGold
 */
function until(x, y, isGold) {
  return page.waitForFunction(({ x, y, isGold }) => {
    const [red, green, blue] = document.querySelector('canvas')?.getContext('2d')?.getImageData(x, y, 1, 1).data ?? [];
    return (red > 240 && green > 180 && blue < 80) === isGold;
  }, { x, y, isGold });
}

/** @param {string[]} keys */
async function press(...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    // The buttons settle in the handheld's time, which passes with its frames.
    for (let frame = 0; frame < 12; frame++) await page.waitForResponse('**/frame');
  }
}

await page.goto(url);
await until(190, 50, true);
await press('ArrowDown');
await until(190, 70, true);
// Normal, past its lessons, one drop, and the pause that saves it.
await press('Space', 'x', 'ArrowLeft', 'a', 'Escape');
await until(170, 78, true);
await page.reload();
await until(170, 78, true);
await page.screenshot({ path: screenshot });
assert.equal((await fetch(new URL('frame', url))).status, 404);
await browser.close();
