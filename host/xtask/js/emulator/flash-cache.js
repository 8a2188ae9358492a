/** The RP2040's flash cache, which rp2040js leaves out: 16 KiB, two ways, 8-byte lines. */

/** A line takes about 400 ns to fetch from a W25Q flash at half the system clock. */
export const MISS_CYCLES = 50;

const SETS = (16 * 1024) / 8 / 2;

export class FlashCache {
  /** The two lines of each set, the one used last first. */
  lines = new Int32Array(2 * SETS).fill(-1);
  misses = 0;

  /**
   * Reads through the cache. A miss evicts the line of its set that was used longest ago.
   * @param {number} address
   * @returns {boolean} whether it missed
   */
  read(address) {
    const { lines } = this;
    const line = address >> 3;
    const set = 2 * (line & (SETS - 1));
    if (lines[set] === line) return false;
    const missed = lines[set + 1] !== line;
    if (missed) this.misses++;
    lines[set + 1] = lines[set];
    lines[set] = line;
    return missed;
  }
}
