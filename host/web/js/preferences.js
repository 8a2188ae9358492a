/** Choices that outlast a visit, where the browser lets them. */

/** @param {string} name */
export function recall(name) {
  try {
    return localStorage.getItem(`pocketply-${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
export function keep(name, value) {
  try {
    localStorage.setItem(`pocketply-${name}`, value);
  } catch {
    // Storage is off or full, and the choice lasts for this visit.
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
