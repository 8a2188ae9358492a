/** Work that runs off the page's thread. */

/**
 * @typedef {object} Running
 * @property {(message: unknown) => void} onMessage
 * @property {() => void} resolve
 * @property {(cause: unknown) => void} reject
 */

/** A worker with a core of its own. Once its signal aborts, it is ended and never heard again. */
export class Job {
  #module;
  #signal;
  #worker;
  /** @type {Running | undefined} */
  #running;

  /**
   * @param {WebAssembly.Module} module
   * @param {AbortSignal} signal
   */
  constructor(module, signal) {
    signal.throwIfAborted();
    this.#module = module;
    this.#signal = signal;
    this.#worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
    this.#worker.addEventListener('message', ({ data }) => {
      if ('message' in data) this.#running?.onMessage(data.message);
      else if ('error' in data) this.#running?.reject(new Error(data.error));
      else this.#running?.resolve();
    });
    this.#worker.addEventListener('error', (event) => {
      this.#running?.reject(new Error(event.message || 'cannot load js/worker.js'));
    });
    signal.addEventListener('abort', () => this.end());
  }

  /**
   * Runs one call. The one before must have finished.
   * @param {import('./core.js').Call} call
   * @param {(message: any) => void} [onMessage]
   * @returns {Promise<any>} its last message
   */
  run(call, onMessage) {
    return new Promise((resolve, reject) => {
      this.#signal.throwIfAborted();
      /** @type {unknown} */
      let last;
      const note = (/** @type {unknown} */ message) => {
        last = message;
        onMessage?.(message);
      };
      this.#running = { onMessage: note, resolve: () => resolve(last), reject };
      this.#worker.postMessage({ module: this.#module, call });
    });
  }

  end() {
    this.#worker.terminate();
    this.#running?.reject(new DOMException('The job was ended', 'AbortError'));
    this.#running = undefined;
  }
}
