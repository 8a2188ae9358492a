/** The dialog that gives links to a position and a game. */

import { byId, onClick } from '../dom.js';
import { writeAddress } from './links.js';
import { setupOf } from './session.js';

const KINDS = /** @type {const} */ (['position', 'game', 'command']);

export class Share {
  dialog = byId('sharing', HTMLDialogElement);

  constructor() {
    for (const kind of KINDS) onClick(`copy-${kind}`, () => copy(kind));
  }

  /**
   * @param {import('./links.js').Score} score
   * @param {import('./session.js').State} state
   * @param {import('./engine.js').Engine} engine
   */
  open(score, state, engine) {
    const link = (/** @type {Partial<typeof score>} */ what) =>
      String(new URL(`#${writeAddress(what)}`, location.href));
    const position = link({ mode: state.rules, start: setupOf(state) });
    const texts = { position, game: link(score), command: engine.command(state) };
    for (const kind of KINDS) {
      byId(`share-${kind}`, HTMLInputElement).value = texts[kind];
      // A finished game has no position to go on from, nor has one that waits for its next disc.
      byId(`share-${kind}-row`).hidden = kind !== 'game' && (state.end !== null || state.next === null);
    }
    byId('share-status').textContent = '';
    this.dialog.showModal();
  }
}

/** @param {string} kind */
async function copy(kind) {
  const field = byId(`share-${kind}`, HTMLInputElement);
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    byId('share-status').textContent = `✓ Copied the ${kind}.`;
  } catch {
    byId('share-status').textContent = 'The browser did not allow that. The text is selected for you to copy.';
  }
}
