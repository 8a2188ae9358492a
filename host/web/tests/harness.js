/** Chromium, the served page and the command line, as `cargo xtask` provides them. */

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

import { chromium } from 'playwright-core';

/** @typedef {import('playwright-core').Page} Page */

/** No test is timed. This only ends one that would never finish. */
const PATIENCE = 300_000;

/** @param {string} name */
function setting(name) {
  return process.env[name] ?? assert.fail(`${name} is not set; run this through cargo xtask`);
}

export const PAGE = setting('POCKETPLY_PAGE');
export const PROGRAM = setting('POCKETPLY_PROGRAM');

export const browser = await chromium.launch({
  executablePath: setting('POCKETPLY_CHROMIUM'),
  args: ['--disable-gpu', '--disable-quic'],
  timeout: PATIENCE,
});

/**
 * @typedef {object} Visit
 * @property {string} [address] what follows the `#`
 * @property {Record<string, string>} [choices] menus as an earlier visit left them
 * @property {import('playwright-core').BrowserContextOptions} [device]
 * @property {(page: Page) => Promise<unknown>} [prepare] runs before the page loads
 * @property {RegExp} [expected] errors in the console that the test causes
 */

/**
 * Opens the page for one test, which fails if the page logs an error or asks another site for anything.
 * @param {import('node:test').TestContext} test
 * @param {Visit} visit
 */
export async function open(test, { address = '', choices = {}, device, prepare, expected } = {}) {
  const context = await browser.newContext({ viewport: { width: 900, height: 640 }, ...device });
  await context.addInitScript((choices) => {
    if (location.protocol === 'about:' || localStorage.length > 0) return;
    for (const [name, value] of Object.entries(choices)) localStorage.setItem(`pocketply-${name}`, value);
  }, choices);
  context.setDefaultTimeout(PATIENCE);
  /** @type {string[]} */
  const faults = [];
  context.on('weberror', (error) => faults.push(String(error.error().stack)));
  context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  context.on('request', (request) => {
    if (!request.url().startsWith(PAGE) || request.url().split('#')[0].includes('?') || request.method() !== 'GET') {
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
  await page.goto(`${PAGE}#${address}`);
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

/** A board in mid-game, on which every engine has something to think about. */
export const MIDGAME = { board: '0000000000000000170000298200098921098889948888888', next: '3', rise: '3' };
export const MIDGAME_ADDRESS = `${new URLSearchParams(MIDGAME)}&seed=1`;
export const MIDGAME_FLAGS = `--board ${MIDGAME.board} --next ${MIDGAME.next} --rise ${MIDGAME.rise}`;
