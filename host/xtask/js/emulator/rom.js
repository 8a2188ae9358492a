/**
 * Stands in for the boot ROM's flash routines. The real ROM may not be shipped with an emulator.
 *
 * A program finds a routine by giving its two-letter tag to a function whose address is in the header.
 */

import { RAM_START } from './uf2.js';

/** The header's 16-bit pointers, by their addresses. */
const [TABLE_POINTER, LOOK_UP_POINTER] = [0x14, 0x18];
const LOOK_UP = 0x100;
/** Routines lie a word apart from here. */
const FIRST_ROUTINE = 0x200;
const THUMB = 1;

export class Rom {
  /**
   * @param {import('rp2040js').RP2040} mcu
   * @param {import('./flash-chip.js').FlashChip} flash
   * @param {import('./flash-cache.js').FlashCache} cache
   */
  constructor(mcu, flash, cache) {
    this.core = mcu.core;
    mcu.bootrom[TABLE_POINTER / 4] = FIRST_ROUTINE;
    mcu.bootrom[LOOK_UP_POINTER / 4] = LOOK_UP | THUMB;
    const { registers } = mcu.core;
    /** @type {Record<string, () => void>} */
    this.routines = {
      IF: () => flash.select(),
      EX: () => flash.unmap(),
      RE: () => flash.erase(registers[0], registers[1]),
      RP: () => {
        const from = registers[1] - RAM_START;
        if (from < 0) flash.warn('given bytes that are not in RAM');
        flash.program(registers[0], mcu.sram.subarray(from, from + registers[2]));
      },
      FC: () => (cache.flush(), flash.select()),
    };
  }

  /**
   * @param {number} address
   * @returns {boolean} whether there is something to read there
   */
  holds(address) {
    return (address & ~1) === TABLE_POINTER || (address & ~1) === LOOK_UP_POINTER;
  }

  /**
   * Does the work of the routine that the processor has jumped to, and returns from it.
   * @returns {boolean} false if we have no such routine
   */
  call() {
    const { core, routines } = this;
    if (core.PC === LOOK_UP) {
      const tag = String.fromCharCode(core.registers[1] & 0xff, core.registers[1] >> 8);
      const index = Object.keys(routines).indexOf(tag);
      if (index < 0) return false;
      core.registers[0] = FIRST_ROUTINE + 4 * index + THUMB;
    } else {
      const routine = Object.values(routines)[(core.PC - FIRST_ROUTINE) / 4];
      if (!routine) return false;
      routine();
    }
    core.PC = core.LR & ~THUMB;
    return true;
  }
}
