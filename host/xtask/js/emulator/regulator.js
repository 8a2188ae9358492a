/** The RP2040's voltage regulator, which rp2040js leaves out. It refuses a clock that the voltage cannot bear. */

import { BasePeripheral } from 'rp2040js';

/** Its address, in units of 4 KiB. */
export const REGULATOR = 0x40064;

const STOCK_HERTZ = 133e6;
const SUPPORTED_HERTZ = 200e6;
/** The millivolts at power-up, and those that any more than the stock rate needs. */
const STOCK = 1100;
const RAISED = 1150;
/** In nanoseconds. */
const SETTLING = 1e6;

export class Regulator extends BasePeripheral {
  millivolts = STOCK;
  /** When the voltage reaches `RAISED`. */
  raisedAt = Infinity;

  /**
   * @param {import('rp2040js').RP2040} mcu
   * @param {(what: string) => void} fault
   */
  constructor(mcu, fault) {
    super(mcu, 'VREG');
    this.fault = fault;
    mcu.addClockListener(() => this.check());
  }

  /**
   * @param {number} offset
   * @param {number} value
   */
  writeUint32(offset, value) {
    if (offset !== 0) return super.writeUint32(offset, value);
    const isOn = (value & 3) === 1;
    this.millivolts = isOn ? Math.max(800, 550 + 50 * ((value >> 4) & 15)) : 0;
    const settled = this.rp2040.clock.nanos + SETTLING;
    this.raisedAt = this.millivolts < RAISED ? Infinity : Math.min(this.raisedAt, settled);
    this.check();
  }

  check() {
    const { clkSys, clock } = this.rp2040;
    const isRaised = clock.nanos >= this.raisedAt;
    if (this.millivolts < STOCK || clkSys > (isRaised ? SUPPORTED_HERTZ : STOCK_HERTZ)) {
      const early = this.millivolts >= RAISED && !isRaised ? ' that has not settled' : '';
      this.fault(`a clock of ${clkSys / 1e6} MHz on a supply of ${this.millivolts} mV${early}`);
    }
  }
}
