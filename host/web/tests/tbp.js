import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { describe, test } from 'node:test';

import { PROGRAM, open } from './harness.js';
import { host } from './host.js';

/** @param {string} cells */
const row = (cells) => [...cells].map((cell) => (cell === '.' ? null : cell));
const START = { type: 'start', hold: null, queue: [...'TIOLJS'], combo: 0, back_to_back: false, board: [row('GGGG.GGGGG')] };

/**
 * Posts all the messages at once from a page that has nothing else, and gives the first answers.
 * @param {import('node:test').TestContext} t
 * @param {unknown[]} messages
 * @param {number} count
 * @returns {Promise<any[]>}
 */
async function answersTo(t, messages, count) {
  const { site, changed } = await host(t);
  changed.set('index.html', '<!doctype html><link rel="icon" href="icon.svg"><title>Bare</title>');
  const page = await open(t, { site });
  const talk = (/** @type {[unknown[], number]} */ [messages, count]) =>
    new Promise((resolve, reject) => {
      const [bot, answers] = [new Worker('tbp.js'), /** @type {unknown[]} */ ([])];
      bot.onerror = reject;
      bot.onmessage = ({ data }) => answers.push(data) === count && resolve(answers);
      for (const message of messages) bot.postMessage(message);
    });
  return page.evaluate(talk, /** @type {[unknown[], number]} */ ([messages, count]));
}

describe('the bot as a worker', () => {
  test('it gives the command line’s answers', async (t) => {
    const move = { location: { type: 'T', orientation: 'north', x: 1, y: 1 }, spin: 'none' };
    const randomizer = { type: 'seven_bag', bag_state: ['Z'] };
    const messages = [
      ...[{ type: 'rules' }, START, { type: 'suggest' }],
      ...[{ type: 'play', move }, { type: 'new_piece', piece: 'Z' }, { type: 'garbage', rows: [row('G.GGGGGGGG')] }],
      ...[{ type: 'incoming', rows: 3 }, { type: 'suggest' }, { type: 'stop' }],
      ...[{ type: 'rules', rule_set: 'tetrio' }, { ...START, combo: 2, back_to_back: true, randomizer }, { type: 'suggest' }],
    ];
    const input = messages.map((message) => `${JSON.stringify(message)}\n`).join('');
    const printed = execFileSync(PROGRAM, ['stacker', 'tbp'], { input, encoding: 'utf8' }).trim().split('\n');
    const essence = (/** @type {any} */ { move_info, ...rest }) => ({ ...rest, nodes: move_info?.nodes, keys: move_info?.keys });
    assert.equal(printed.length, 6);
    assert.deepEqual((await answersTo(t, messages, 6)).map(essence), printed.map((line) => essence(JSON.parse(line))));
  });

  test('it skips what it cannot use, and always answers', async (t) => {
    const suggest = { type: 'suggest' };
    const starts = [{ queue: ['X'] }, { queue: 'TI' }, { board: [[null]] }, { board: [Array(10).fill(0)] }, { combo: 0.5 }];
    const messages = [
      ...[null, 'text', suggest, { type: 'rules', rule_set: 'mine' }],
      ...starts.flatMap((fault) => [START, { ...START, ...fault }, suggest]),
      ...[START, { type: 'play' }, { type: 'garbage', rows: [row('GGGGGGGGGG')] }, { type: 'incoming', rows: -1 }, suggest],
    ];
    const answers = await answersTo(t, messages, 9);
    assert.deepEqual(answers.map(({ type, moves }) => moves?.length ?? type), ['info', 0, 'error', 0, 0, 0, 0, 0, 8]);
  });
});
