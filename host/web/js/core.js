/** The wasm module of `src/`, for a page, a worker or Node. */

/**
 * @typedef {`drop7_${'game' | 'moves' | 'paste' | 'start' | 'press' | 'advance' | 'answer' | 'search'}`
 *   | `stacker_${'shapes' | 'start' | 'paste' | 'restore' | 'save' | 'press' | 'advance' | 'decide' | 'answer'}`
 *   | `tbp_${'rules' | 'start' | 'stop' | 'play' | 'deal' | 'raise' | 'expect' | 'suggest'}`
 *   | 'list_gates' | 'run_gates' | 'bench_leaves'} Export
 */

/**
 * A call of an export. Its Rust documentation says what it takes and sends.
 * @typedef {object} Call
 * @property {Export} name
 * @property {number[]} [numbers] its arguments
 * @property {string[]} [lines] its request
 * @property {ArrayBuffer} [model] a model file to load first
 */

/** The core refused what it was given. The message is the core's own. */
export class Refusal extends Error {}

export class Core {
  /** @type {WebAssembly.Exports} */
  #exports = {};
  /**
   * The items of each value that is being built, outermost first.
   * @type {unknown[][]}
   */
  #unfinished = [];
  /** @type {(message: any) => void} */
  #receive = () => {};

  /** @param {WebAssembly.Module} module */
  static async start(module) {
    const core = new Core();
    core.#exports = (await WebAssembly.instantiate(module, { host: core.#host() })).exports;
    return core;
  }

  /**
   * Runs an export to its end.
   * @param {Call} call
   * @param {(message: any) => void} [onMessage] given each message as it is sent
   * @returns {any[]} all the messages
   * @throws {Refusal}
   */
  call({ name, numbers = [], lines = [], model }, onMessage) {
    if (model) this.#write('reserve_model', new Uint8Array(model));
    this.#write('reserve_request', new TextEncoder().encode(lines.join('\n')));
    return this.#run(name, numbers, onMessage).messages;
  }

  /**
   * @param {string} name
   * @param {number[]} numbers
   * @param {(message: any) => void} [onMessage]
   */
  #run(name, numbers, onMessage) {
    /** @type {any[]} */
    const messages = [];
    this.#receive = (message) => {
      messages.push(message);
      if (!('refusal' in message)) onMessage?.(message);
    };
    const result = /** @type {Function} */ (this.#exports[name])(...numbers);
    // Thrown only now, because unwinding through wasm would leave its storage borrowed.
    const refusal = messages.at(-1)?.refusal;
    if (refusal !== undefined) throw new Refusal(refusal);
    return { result, messages };
  }

  /**
   * @param {string} reserve
   * @param {Uint8Array} bytes
   */
  #write(reserve, bytes) {
    this.#bytes(this.#run(reserve, [bytes.length]).result, bytes.length).set(bytes);
  }

  /**
   * @param {number} start
   * @param {number} length
   */
  #bytes(start, length) {
    return new Uint8Array(/** @type {WebAssembly.Memory} */ (this.#exports.memory).buffer, start, length);
  }

  /** What `src/host.rs` imports. */
  #host() {
    const decoder = new TextDecoder();
    const put = (/** @type {unknown} */ value) => {
      const items = this.#unfinished.at(-1);
      if (items) items.push(value);
      else this.#receive(value);
    };
    const end = () => this.#unfinished.pop() ?? [];
    return {
      now: () => performance.now(),
      begin: () => this.#unfinished.push([]),
      end_list: () => put(end()),
      end_text: () => put(end().join('')),
      end_record: () => {
        const items = end();
        put(Object.fromEntries(items.flatMap((name, at) => (at % 2 ? [] : [[name, items[at + 1]]]))));
      },
      put_null: () => put(null),
      put_flag: (/** @type {number} */ flag) => put(flag !== 0),
      put_number: put,
      put_text: (/** @type {number} */ start, /** @type {number} */ length) =>
        put(decoder.decode(this.#bytes(start, length))),
    };
  }
}
