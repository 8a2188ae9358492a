/** Numbers and messages as the page writes them. */

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0, signDisplay: 'negative' });

/** @param {number} number such as 12,345 */
export function grouped(number) {
  return WHOLE.format(number).replace('-', '−');
}

/**
 * Such as 12.3k.
 * @param {number} number
 * @param {number} digits
 */
export function short(number, digits = 3) {
  if (Math.abs(number) < 1000) return grouped(number);
  const text = number.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: digits });
  return text.replace('-', '−').replace('K', 'k');
}

/** @param {number} millis */
export function duration(millis) {
  if (millis < 1) return '<1 ms';
  return millis < 1000 ? `${Math.round(millis)} ms` : `${(millis / 1000).toFixed(1)} s`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {string} cause an error's message */
export function sentence(cause) {
  return `${cause.charAt(0).toUpperCase()}${cause.slice(1)}.`;
}
