/** The parity gates of the wasm module, for a browser or Node. */

/**
 * What `src/lib.rs` exports.
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(scale: number) => bigint} scale_name
 * @property {(gate: number) => bigint} gate_name
 * @property {(gate: number, scale: number) => void} run_gate
 * @property {() => number} report_cases
 * @property {() => number} report_mismatches
 * @property {() => bigint} report_signature
 */

/** @typedef {{ name: string, cases: number, mismatches: number, signature: string }} Report */

/**
 * @param {BufferSource} bytes the `.wasm` file
 * @returns {Promise<Exports>}
 */
export async function load(bytes) {
  const { instance } = await WebAssembly.instantiate(bytes);
  return /** @type {Exports} */ (instance.exports);
}

/**
 * Runs the gates one by one.
 * @param {Exports} core
 * @param {string} scale `self-test`, `small` or `full`
 * @returns {Generator<Report>}
 */
export function* runGates(core, scale) {
  const scales = names(core, core.scale_name);
  if (!scales.includes(scale)) {
    throw new RangeError(`no scale is called "${scale}"; there are ${scales.join(', ')}`);
  }
  for (const [gate, name] of names(core, core.gate_name).entries()) {
    core.run_gate(gate, scales.indexOf(scale));
    yield {
      name,
      cases: core.report_cases(),
      mismatches: core.report_mismatches(),
      signature: BigInt.asUintN(64, core.report_signature()).toString(16).padStart(16, '0'),
    };
  }
}

/**
 * Reads a list of names, each given as its length above its address.
 * @param {Exports} core
 * @param {(index: number) => bigint} nameAt
 * @returns {string[]}
 */
function names(core, nameAt) {
  const list = [];
  for (let text = nameAt(0); text !== 0n; text = nameAt(list.length)) {
    const bytes = new Uint8Array(core.memory.buffer, Number(text & 0xffffffffn), Number(text >> 32n));
    list.push(new TextDecoder().decode(bytes));
  }
  return list;
}
