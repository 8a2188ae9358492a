/** Choices and games that outlast a visit, where the browser lets them. */

/** @typedef {'localStorage' | 'sessionStorage'} Store the second belongs to one tab */

/**
 * @param {string} name
 * @param {Store} store
 */
export function recall(name, store = 'localStorage') {
  try {
    return window[store].getItem(`pocketply-${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} value
 * @param {Store} store
 */
export function keep(name, value, store = 'localStorage') {
  try {
    window[store].setItem(`pocketply-${name}`, value);
  } catch {
    // Storage is off or full, and the choice lasts for this visit.
  }
}

/**
 * What was kept as JSON. It is an empty object if that is missing or damaged.
 * @param {string} name
 * @param {Store} [store]
 * @returns {Record<string, unknown>}
 */
export function recallRecord(name, store) {
  try {
    return Object(JSON.parse(recall(name, store) ?? ''));
  } catch {
    return {};
  }
}

/**
 * Gives a menu its last choice, and keeps later ones.
 * @param {HTMLSelectElement} menu
 */
export function remembered(menu) {
  const last = recall(menu.id);
  for (const option of menu.options) if (option.value === last) menu.value = last;
  menu.addEventListener('change', () => keep(menu.id, menu.value));
  return menu;
}
