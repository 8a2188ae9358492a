/** `node wasm-gates.js MODULE SCALE`: prints a line for each gate, as `firmware/gates` does. */

import { readFileSync } from 'node:fs';

import { load, runGates } from '../../web/js/gates.js';

const [module, scale] = process.argv.slice(2);
const core = await load(readFileSync(module));
for (const { name, cases, mismatches, signature } of runGates(core, scale)) {
  console.log(`gate ${name} cases ${cases} mismatches ${mismatches} signature ${signature}`);
}
