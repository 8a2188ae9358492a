/** A core's memory protection unit, as far as regions that allow no access. rp2040js has none. */

const [CONTROL, BASE, ATTRIBUTES] = [0xe000ed94, 0xe000ed9c, 0xe000eda0];
const SELECTS_REGION = 1 << 4;
const PERMISSIONS = 7 << 24;

export class Mpu {
  control = 0;
  regions = Array.from({ length: 8 }, () => ({ base: 0, attributes: 0 }));
  selected = 0;
  /** @type {[number, number][]} Each from an address to one past its end. */
  forbidden = [];

  /**
   * @param {number} address
   * @returns {number | undefined}
   */
  read(address) {
    return address === CONTROL ? this.control : undefined;
  }

  /**
   * @param {number} address
   * @param {number} value
   * @returns {boolean} whether that is one of its registers
   */
  write(address, value) {
    if (address === BASE && value & SELECTS_REGION) this.selected = value & 7;
    if (address === BASE) this.regions[this.selected].base = (value & ~0xff) >>> 0;
    else if (address === ATTRIBUTES) this.regions[this.selected].attributes = value;
    else if (address === CONTROL) this.control = value;
    else return false;

    const closed = this.regions.filter(({ attributes }) => this.control & attributes & 1 && !(attributes & PERMISSIONS));
    this.forbidden = closed.flatMap(({ base, attributes }) => {
      const eighth = 2 ** (((attributes >> 1) & 31) - 2);
      const start = base - (base % (8 * eighth));
      const parts = [0, 1, 2, 3, 4, 5, 6, 7].filter((part) => !((attributes >> (8 + part)) & 1));
      return parts.map((part) => /** @type {[number, number]} */ ([start + part * eighth, start + (part + 1) * eighth]));
    });
    return true;
  }

  /**
   * @param {number} address
   * @returns {boolean}
   */
  forbids(address) {
    return address >>> 28 === 2 && this.forbidden.some(([from, to]) => address >= from && address < to);
  }
}
