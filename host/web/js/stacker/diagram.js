/** The dialog in which a fumen is pasted. */

import { Refusal } from '../core.js';
import { byId, onClick, onPaste, say } from '../dom.js';
import { sentence } from '../format.js';

/** @typedef {{ text: string, page: number, queue: string }} Pasted */

export class Diagram {
  dialog = byId('diagram', HTMLDialogElement);
  #text = byId('diagram-text', HTMLTextAreaElement);
  #page = byId('diagram-page', HTMLInputElement);
  #queue = byId('diagram-queue', HTMLInputElement);
  #onShow;

  /**
   * @param {() => void} onOpen
   * @param {(pasted: Pasted) => void} onShow throws a `Refusal` if it gives no position
   */
  constructor(onOpen, onShow) {
    this.#onShow = onShow;
    const open = () => {
      onOpen();
      say(byId('diagram-remark'), '');
      this.dialog.showModal();
    };
    onClick('stacker-fumen', open);
    onClick('diagram-show', () => this.#show());
    onPaste(byId('stacker-view'), (text) => {
      [this.#text.value, this.#page.value, this.#queue.value] = [text, '1', ''];
      open();
      this.#show();
    });
  }

  #show() {
    if (!this.#page.reportValidity()) return;
    try {
      this.#onShow({ text: this.#text.value, page: Number(this.#page.value), queue: this.#queue.value.trim() });
      this.dialog.close();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(byId('diagram-remark'), sentence(error.message));
    }
  }
}
