/** Finding, making and animating elements. Text goes in as text, never as markup. */

/**
 * The element of `index.html` with this id.
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new TypeError(`the page has no such #${id}`);
  return /** @type {any} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} classes
 * @param {(Node | string)[]} children
 */
export function make(tag, classes = '', ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  element.append(...children);
  return element;
}

/**
 * A row of a table, headed by its first cell.
 * @param {(Node | string)[]} cells
 */
export function row(...cells) {
  const head = make('th', '', cells[0]);
  head.scope = 'row';
  return make('tr', '', head, ...cells.slice(1).map((cell) => make('td', '', cell)));
}

/**
 * @param {string} id
 * @param {() => void} action
 */
export function onClick(id, action) {
  byId(id).addEventListener('click', action);
}

/**
 * Shows a message, or hides its element if there is none.
 * @param {HTMLElement} element
 * @param {string} message
 */
export function say(element, message) {
  element.textContent = message;
  element.hidden = !message;
}

const stillness = matchMedia('(prefers-reduced-motion: reduce)');

/** Whether the visitor has asked for little motion. */
export function prefersStillness() {
  return stillness.matches;
}

/**
 * @param {Element} element
 * @param {Keyframe[] | PropertyIndexedKeyframes} frames
 * @param {number} duration
 * @param {KeyframeAnimationOptions} [options]
 */
export function animate(element, frames, duration, options) {
  if (duration > 0 && !prefersStillness()) element.animate(frames, { duration, ...options });
}

/**
 * Shows `element` in `parent` for a while.
 * @param {Element} parent
 * @param {Element} element
 * @param {Keyframe[]} frames
 * @param {number} duration
 */
export function flash(parent, element, frames, duration) {
  parent.append(element);
  animate(element, frames, duration, { fill: 'forwards' });
  setTimeout(() => element.remove(), duration);
}

/**
 * Announces something over a board, in place of the last announcement.
 * @param {Element} parent
 * @param {string} title
 * @param {string} detail
 * @param {number} duration
 */
export function banner(parent, title, detail, duration) {
  parent.querySelector('.banner')?.remove();
  const frames = [
    { opacity: 0, scale: 0.7 },
    { opacity: 1, scale: 1.05, offset: 0.1 },
    { opacity: 1, scale: 1, offset: 0.18 },
    { opacity: 1, scale: 1, offset: 0.8 },
    { opacity: 0, scale: 1 },
  ];
  flash(parent, make('div', 'banner', make('b', '', title), detail), frames, duration);
}

/**
 * Whether a key press is for the game. The focus keeps only what a keyboard needs to work the page:
 * Enter presses a button, ↑ and ↓ work a menu, and a field takes its text.
 * @param {KeyboardEvent} event
 */
export function isGameKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || isDialogOpen()) return false;
  const within = (/** @type {string} */ controls) => event.target instanceof Element && event.target.closest(controls);
  if (within('input, textarea')) return false;
  return !(event.key === 'Enter' && within('button, a, summary, select'));
}

/**
 * Keeps a key from the browser, and from the control that has the focus. Some menus would act on it regardless.
 * @param {KeyboardEvent} event
 */
export function claim(event) {
  event.preventDefault();
  if (event.target instanceof HTMLElement && !event.target.closest('#columns')) event.target.blur();
}

export function isDialogOpen() {
  return document.querySelector('dialog[open]') !== null;
}

/** A tap this soon after another is the second half of a double tap. */
const DOUBLE_TAP_MILLIS = 350;
let lastTap = -Infinity;

/**
 * As a click's listener, but a double tap acts once. Keys are never held back.
 * @param {HTMLElement} button
 * @param {() => void} action
 */
export function onSingleTap(button, action) {
  button.addEventListener('click', ({ detail, timeStamp }) => {
    if (detail > 0 && timeStamp - lastTap < DOUBLE_TAP_MILLIS) return;
    if (detail > 0) lastTap = timeStamp;
    action();
  });
}

/**
 * Calls `action` with text that is pasted on a view, outside any field.
 * @param {HTMLElement} view
 * @param {(text: string) => void} action
 */
export function onPaste(view, action) {
  addEventListener('paste', (event) => {
    const text = event.clipboardData?.getData('text');
    if (!text || view.hidden || isDialogOpen()) return;
    event.preventDefault();
    action(text);
  });
}
