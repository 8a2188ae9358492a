/** The luck of a new game, for Drop7 and the stacker alike. */

export function randomSeed() {
  return crypto.getRandomValues(new Uint32Array(1))[0];
}
