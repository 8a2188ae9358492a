/** Work that takes time, and that newer work replaces. */

/** Runs one thing at a time: starting another aborts the one before. */
export class Task {
  #controller = new AbortController();

  /**
   * @param {(signal: AbortSignal) => Promise<void>} work
   * @param {(error: Error) => void} [onError] never called once the work is aborted
   */
  start(work, onError = reportError) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    work(signal).catch((error) => signal.aborted || onError(error));
  }

  cancel() {
    this.#controller.abort();
  }
}

/**
 * Waits, or throws as soon as `signal` aborts.
 * @param {number} millis
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export function wait(millis, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal.reason);
    };
    const timer = setTimeout(() => {
      signal.removeEventListener('abort', abort);
      resolve();
    }, millis);
    signal.addEventListener('abort', abort);
  });
}
