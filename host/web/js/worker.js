/** The far side of `job.js`: runs calls, and passes on each message as the core sends it. */

import { Core } from './core.js';

/** @type {Promise<Core> | undefined} */
let core;

addEventListener('message', async ({ data: { module, call } }) => {
  try {
    core ??= Core.start(module);
    (await core).call(call, (message) => postMessage({ message }));
    postMessage({ done: true });
  } catch (error) {
    postMessage({ error: /** @type {Error} */ (error).message });
  }
});
