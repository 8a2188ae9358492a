/**
 * The RP2040's flash cache, which rp2040js leaves out: 16 KiB, two ways, 8-byte lines.
 *
 * The flash controller fetches at most 4 bytes at once, so each half of a line is filled on its own
 * (https://github.com/raspberrypi/pico-feedback/issues/307).
 */

/** Half a line takes about this long to fetch from a W25Q flash, which runs at half the system clock. */
export const MISS_CYCLES = 50;

const SETS = (16 * 1024) / 8 / 2;
/** The bits of an entry that say which halves are filled. The line's address is above them. */
const HALVES = 3;

export class FlashCache {
  /** The two entries of each set, the one used last first. */
  entries = new Int32Array(2 * SETS);
  misses = 0;

  /**
   * Reads through the cache. A new line evicts the one of its set that was used longest ago.
   * @param {number} address
   * @returns {boolean} whether it missed
   */
  read(address) {
    const { entries } = this;
    const line = address & ~7;
    const half = address & 4 ? 2 : 1;
    const set = 2 * ((address >> 3) & (SETS - 1));
    let entry = entries[set];
    if ((entry & ~HALVES) !== line) {
      const older = entries[set + 1];
      entries[set + 1] = entry;
      entries[set] = entry = (older & ~HALVES) === line ? older : line;
    }
    if (entry & half) return false;
    entries[set] = entry | half;
    this.misses++;
    return true;
  }

  flush() {
    this.entries.fill(0);
  }
}
