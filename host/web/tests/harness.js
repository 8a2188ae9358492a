/** A browser, the served page and the command line, as `cargo xtask` provides them. */

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

import { chromium, firefox } from 'playwright-core';

/** @typedef {import('playwright-core').Page} Page */

/** No test is timed. This only ends one that would never finish. */
const PATIENCE = Number(process.env.POCKETPLY_PATIENCE ?? 300_000);

/** @param {string} name */
function setting(name) {
  return process.env[name] ?? assert.fail(`${name} is not set; run this through cargo xtask`);
}

export const PAGE = setting('POCKETPLY_PAGE');
export const PROGRAM = setting('POCKETPLY_PROGRAM');

export const SITE = setting('POCKETPLY_SITE');
export const IS_FIREFOX = setting('POCKETPLY_BROWSER') === 'firefox';

const firefoxUserPrefs = {
  // As on a phone, so that they take no room.
  'ui.useOverlayScrollbars': 1,
  // An unpacked copy has its fonts beside it.
  'security.sandbox.content.read_path_whitelist': process.env.FONTCONFIG_FILE?.replace(/fonts\.conf$/, '') ?? '',
};

// This channel drives an ordinary Firefox, over WebDriver BiDi. Playwright 1.66 needs a command that Firefox 157 lacks.
export const browser = await (IS_FIREFOX
  ? firefox.launch({ executablePath: setting('POCKETPLY_FIREFOX'), channel: 'moz-firefox', firefoxUserPrefs, timeout: PATIENCE })
  : chromium.launch({ executablePath: setting('POCKETPLY_CHROMIUM'), args: ['--disable-gpu', '--disable-quic'], timeout: PATIENCE }));

/** A small phone. Firefox is given only its size. */
export const PHONE = { viewport: { width: 360, height: 640 }, ...(!IS_FIREFOX && { hasTouch: true, isMobile: true }) };

/**
 * @typedef {object} Visit
 * @property {string} [address] what follows the `#`
 * @property {Record<string, string>} [choices] menus as an earlier visit left them
 * @property {import('playwright-core').BrowserContextOptions} [device]
 * @property {(page: Page) => Promise<unknown>} [prepare] runs before the page loads
 * @property {string} [site] where it is served, if the test does that. Only then may it install its service worker.
 * @property {RegExp} [expected] errors in the console that the test causes
 */

/**
 * Opens the page for one test, which fails if the page logs an error or asks another site for anything.
 * @param {import('node:test').TestContext} test
 * @param {Visit} visit
 */
export async function open(test, { address = '', choices = {}, device, prepare, site = PAGE, expected } = {}) {
  const context = await browser.newContext({ viewport: { width: 900, height: 640 }, ...device });
  // A service worker would hide the requests that tests count or spoil.
  const hide = () => Reflect.deleteProperty(Navigator.prototype, 'serviceWorker');
  if (site === PAGE) await context.addInitScript(hide);
  await context.addInitScript((choices) => {
    if (location.protocol !== 'http:' || localStorage.length > 0) return;
    for (const [name, value] of Object.entries(choices)) localStorage.setItem(`pocketply-${name}`, value);
  }, choices);
  context.setDefaultTimeout(PATIENCE);
  /** @type {string[]} */
  const faults = [];
  context.on('weberror', (error) => faults.push(String(error.error().stack)));
  context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  context.on('request', (request) => {
    if (!request.url().startsWith(site) || request.url().split('#')[0].includes('?') || request.method() !== 'GET') {
      faults.push(`${request.method()} ${request.url()}`);
    }
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(
      faults.filter((fault) => !expected?.test(fault)),
      [],
    );
  });
  const page = await context.newPage();
  await prepare?.(page);
  await page.goto(`${site}#${address}`);
  return page;
}

/**
 * Runs the command line.
 * @param {string} words its arguments
 * @returns {Promise<string>}
 */
export async function pocketply(words) {
  return (await promisify(execFile)(PROGRAM, words.split(' '))).stdout;
}

/**
 * Runs the command line for its objects.
 * @param {string} words
 * @returns {Promise<any[]>}
 */
export async function pocketplyJson(words) {
  return (await pocketply(`${words} --json`))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/**
 * Waits until something matches a selector.
 * @param {Page} page
 * @param {string} selector
 */
export function until(page, selector) {
  return page.locator(selector).first().waitFor();
}

/**
 * Waits until the Drop7 board is at rest after so many moves, and reads it.
 * @param {Page} page
 * @param {number} moves
 */
export async function boardAfter(page, moves) {
  await until(page, `#stage[data-moves="${moves}"]`);
  return page.locator('#cells .disc').evaluateAll((discs) => discs.map((disc) => disc.dataset.code).join(''));
}

/**
 * Waits until the search is done, and reads its answer.
 * @param {Page} page
 */
export async function hint(page) {
  await until(page, '#thought[data-state="done"]');
  return page.locator('.value').evaluateAll((columns) => ({
    column: columns.findIndex((column) => column.classList.contains('best')),
    values: columns.map((column) => JSON.parse(column.dataset.value ?? '')),
  }));
}

/**
 * @param {Page} page
 * @param {string} id of an element that shows a whole number
 */
export async function figure(page, id) {
  return Number((await page.locator(`#${id}`).innerText()).replaceAll(',', ''));
}

/**
 * Returns once every timer that the page has set for less than `millis` has fired, however slow the machine.
 * @param {Page} page
 * @param {number} millis
 */
export function outwait(page, millis) {
  return page.evaluate((millis) => new Promise((resolve) => setTimeout(resolve, millis)), millis);
}

/**
 * Presses a button with the pointer, too late after the last to be a double tap.
 * @param {import('playwright-core').Locator} button
 */
export async function tap(button) {
  await outwait(button.page(), 360);
  await button.click();
}

/**
 * Pastes text on the page.
 * @param {Page} page
 * @param {string} text
 */
export function paste(page, text) {
  return page.evaluate((text) => {
    // Firefox empties the clipboard of an event that a script has made.
    const clipboardData = { getData: () => text };
    document.body.dispatchEvent(Object.assign(new Event('paste', { bubbles: true }), { clipboardData }));
  }, text);
}

/**
 * A board from its lowest rows.
 * @param {string[]} rows
 */
export const board = (...rows) => rows.join('').padStart(49, '0');

/** A board in mid-game, on which every engine has something to think about. */
export const MIDGAME = { board: '0000000000000000170000298200098921098889948888888', next: '3', rise: '3' };
export const MIDGAME_ADDRESS = `${new URLSearchParams(MIDGAME)}&seed=00000001`;
export const MIDGAME_FLAGS = `--board ${MIDGAME.board} --next ${MIDGAME.next} --rise ${MIDGAME.rise}`;
