/** `cargo xtask web --measure FILE`: the page's searches against the command line's, in CPU time. */

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';

import { PAGE, PROGRAM, browser } from './harness.js';

/** Each side's quickest round counts. The first of wasm's also pays for Chromium's optimiser. */
const ROUNDS = 3;
const SEARCHES = [
  { name: 'Fair, depth 3, 7 strata', engine: 'fair', preset: 'desktop', depth: 3, strata: 7, repeats: 4 },
  { name: 'Fair, depth 4, 7 strata', engine: 'fair', preset: 'desktop', depth: 4, strata: 7, repeats: 1 },
  { name: 'Exact, `desktop` preset', engine: 'exact', preset: 'desktop', depth: 0, strata: 0, repeats: 1 },
  { name: 'Learned, handheld model, depth 3', engine: 'learned', preset: 'handheld', depth: 3, strata: 0, repeats: 2 },
];

/** @typedef {(typeof SEARCHES)[number]} Search */
/** @typedef {{ board: string, next: number, rise: number, values: (number | null)[] }} Answer */

/** @param {Search} search */
function native({ engine, preset, depth, strata, repeats }) {
  const flags = Object.entries({ positions: process.argv[2], engine, preset, depth, strata }).filter(
    ([, value]) => value,
  );
  const command = [PROGRAM, 'drop7', 'analyze', '--json', ...flags.map(([flag, value]) => `--${flag}=${value}`)];
  // The shell's `times` ends with the user and system time of its children.
  const script = `${'"$@" && '.repeat(repeats)}times`;
  const lines = execFileSync('sh', ['-c', script, 'sh', ...command], { encoding: 'utf8', maxBuffer: Infinity })
    .trim()
    .split('\n');
  const times = [...(lines.at(-1) ?? '').matchAll(/(\d+)m([\d.]+)s/g)];
  /** @type {Answer[]} */
  const answers = lines.slice(0, -2).map((line) => JSON.parse(line));
  return {
    answers,
    seconds: times.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0),
  };
}

const page = await browser.newPage();
const session = await browser.newBrowserCDPSession();
await page.goto(`${PAGE}#self-test`);
const loaded = await page.evaluateHandle(async (folder) => {
  const [{ Assets }, { Core }] = await Promise.all([import(`${folder}js/assets.js`), import(`${folder}js/core.js`)]);
  const assets = await Assets.load();
  return { core: await Core.start(assets.module), model: await assets.model('handheld') };
}, PAGE);

async function rendererSeconds() {
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  return processInfo.reduce((sum, { type, cpuTime }) => sum + (type === 'renderer' ? cpuTime : 0), 0);
}

/**
 * @param {Search} search
 * @param {Answer[]} positions
 */
async function wasm(search, positions) {
  const start = await rendererSeconds();
  const values = await loaded.evaluate(
    ({ core, model }, { search: { engine, preset, depth, strata }, positions }) =>
      positions.map(({ board, next, rise }) => {
        const lines = [engine, preset, `position board ${board} next ${next} rise ${rise}`];
        const call = {
          name: 'drop7_search',
          numbers: [depth, strata, Infinity],
          lines,
          model: engine === 'learned' && model,
        };
        return core.call(call).at(-1).values;
      }),
    { search, positions },
  );
  return { values, seconds: (await rendererSeconds()) - start };
}

try {
  console.log(`\nCPU time of a decision, with Chromium ${browser.version()}\n`);
  console.log('| Search | Native | Wasm | Ratio |\n|---|---:|---:|---:|');
  for (const search of SEARCHES) {
    const best = [Infinity, Infinity];
    for (let round = 0; round < ROUNDS; round++) {
      const ours = native(search);
      const theirs = await wasm(search, ours.answers);
      assert.deepEqual(
        theirs.values,
        ours.answers.map(({ values }) => values),
        'wasm and native values differ',
      );
      [ours, theirs].forEach(
        ({ seconds }, side) => (best[side] = Math.min(best[side], (1000 * seconds) / ours.answers.length)),
      );
    }
    console.log(
      `| ${search.name} | ${best[0].toFixed(1)} ms | ${best[1].toFixed(1)} ms | ${(best[1] / best[0]).toFixed(1)} |`,
    );
  }
} catch (error) {
  // The command line has said what is wrong with the table.
  if (Reflect.get(Object(error), 'status') !== 2) throw error;
  process.exitCode = 2;
} finally {
  await browser.close();
}
