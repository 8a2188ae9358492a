/** `node wasm-gates.js MODULE SCALE`: prints a line for each gate, as `firmware/gates` does. */

import { readFileSync } from 'node:fs';

import { Core } from '../../web/js/core.js';

const [module, scale] = process.argv.slice(2);
const core = await Core.start(await WebAssembly.compile(readFileSync(module)));
core.call({ name: 'run_gates', lines: [scale] }, ({ gate, cases, mismatches, signature }) => {
  if (gate) console.log(`gate ${gate} cases ${cases} mismatches ${mismatches} signature ${signature}`);
});
