/**
 * A fast path for rp2040js's processor, without which a whole game would take too long to test.
 *
 * It runs plain Thumb instructions on rp2040js's own registers and memory, and stops before any
 * that needs more: a peripheral, a special register, an exception, a fault. rp2040js steps that one.
 * Results and cycles equal rp2040js's, which the tests check for every opcode and over a whole run.
 */

import { MISS_CYCLES } from './flash-cache.js';

const FLASH = 0x10000000;
const RAM = 0x20000000;
const RAM_BYTES = 264 * 1024;
const LONGEST_LIST = 4 * 9;
const SP = 13;
const LR = 14;
const PC = 15;

/** Kinds of access, numbered as the register-offset instructions number them. */
const STR = 0;
const STRH = 1;
const STRB = 2;
const LDRSB = 3;
const LDR = 4;
const LDRH = 5;
const LDRB = 6;
const NO_ACCESS = -1;
/** The address bits that must be clear, by kind of access. */
const ALIGNMENT = Int8Array.of(3, 1, 0, 0, 3, 1, 0, 1);

/** How many registers each list of eight names. */
const COUNT = Uint8Array.from({ length: 256 }, (_, list) => list.toString(2).replaceAll('0', '').length);

export class Sprinter {
  lowestStack = RAM + RAM_BYTES;
  /** The last instruction run, and the share of its time that it spent waiting for flash. */
  lastAddress = 0;
  lastWaiting = 0.5;
  /** RAM that it leaves to rp2040js, where the MPU is asked. */
  avoidFrom = 0;
  avoidBytes = 0;

  /**
   * @param {import('rp2040js').RP2040['core']} core
   * @param {import('rp2040js').RP2040} mcu
   * @param {import('./flash-cache.js').FlashCache} cache
   */
  constructor(core, { flash, sram }, cache) {
    this.core = core;
    this.cache = cache;
    this.registers = new Int32Array(core.registers.buffer);
    this.flash8 = flash;
    this.flash16 = new Uint16Array(flash.buffer);
    this.flash32 = new Int32Array(flash.buffer);
    this.ram8 = sram;
    this.ram16 = new Uint16Array(sram.buffer);
    this.ram32 = new Int32Array(sram.buffer);
  }

  /** @param {[number, number][]} ranges each from an address to one past its end */
  avoid(ranges) {
    // A list of registers may begin below a range and end in it.
    this.avoidFrom = (Math.min(RAM + RAM_BYTES, ...ranges.flat()) - LONGEST_LIST) | 0;
    this.avoidBytes = Math.max(this.avoidFrom, ...ranges.flat()) - this.avoidFrom;
  }

  /**
   * @param {number} address
   * @returns {boolean} whether the longest list of registers fits there in RAM
   */
  holdsList(address) {
    const isAvoided = (address - this.avoidFrom) >>> 0 < this.avoidBytes;
    return (address & 3) === 0 && (address - RAM) >>> 0 <= RAM_BYTES - LONGEST_LIST && !isAvoided;
  }

  /**
   * Runs until `budget` cycles are spent, or up to an instruction that it leaves to rp2040js.
   *
   * This is one long function because state held in local variables is what makes it fast.
   * @param {number} budget
   * @returns {number} the cycles spent
   */
  run(budget) {
    const { avoidBytes, avoidFrom, cache, core, flash8, flash16, flash32, ram8, ram16, ram32, registers: r } = this;
    // N is the sign of `n`, and Z is whether `z` is zero.
    let n = core.N ? -1 : 0, z = core.Z ? 0 : 1, c = core.C ? 1 : 0, v = core.V ? 1 : 0;
    let pc = r[PC], spent = 0, last = pc, cycles = 1, waited = 0;

    running: while (spent < budget) {
      const inRam = (pc - RAM) >>> 0 < RAM_BYTES - 2;
      if (!inRam && pc >> 24 !== FLASH >> 24) break;
      const op = inRam ? ram16[(pc - RAM) >> 1] : flash16[(pc - FLASH) >> 1];
      const low = op & 7, middle = (op >> 3) & 7, high = (op >> 8) & 7, five = (op >> 6) & 31;
      let next = pc + 2, extra = 0, flashRead = 0;
      // An instruction may leave a sum, `left + right + carry`, or a memory access to be done below.
      let left = 0, right = 0, carry = -1, access = NO_ACCESS, address = 0, target = low;

      switch (op >> 11) {
        case 0: // LSLS
          if (five) c = (r[middle] >>> (32 - five)) & 1;
          n = z = r[low] = r[middle] << five;
          break;
        case 1: // LSRS, where 0 means 32
          c = (r[middle] >>> (five - 1)) & 1;
          n = z = r[low] = five ? (r[middle] >>> five) | 0 : 0;
          break;
        case 2: // ASRS, likewise
          c = (r[middle] >>> (five - 1)) & 1;
          n = z = r[low] = r[middle] >> (five || 31);
          break;
        case 3: // ADDS or SUBS, of a register or three bits
          left = r[middle];
          carry = (op >> 9) & 1;
          right = (op & 0x400 ? five & 7 : r[five & 7]) ^ -carry;
          break;
        case 4: n = z = r[high] = op & 255; break; // MOVS
        case 5: left = r[high]; right = ~(op & 255); carry = 1; target = -1; break; // CMP
        case 6: left = r[high]; right = op & 255; carry = 0; target = high; break; // ADDS
        case 7: left = r[high]; right = ~(op & 255); carry = 1; target = high; break; // SUBS
        case 8:
          if (five < 16) {
            left = r[low];
            right = r[middle];
            const shift = right & 255;
            switch (five) {
              case 0: n = z = r[low] = left & right; break; // ANDS
              case 1: n = z = r[low] = left ^ right; break; // EORS
              case 2: // LSLS. Carries follow rp2040js even where it is wrong; compilers never use those.
                if (shift) c = (left >>> (32 - shift)) & 1;
                n = z = r[low] = shift < 32 ? left << shift : 0;
                break;
              case 3: // LSRS
                c = shift <= 32 ? (left >>> (shift - 1)) & 1 : 0;
                n = z = r[low] = shift < 32 ? (left >>> shift) | 0 : 0;
                break;
              case 4: // ASRS
                c = (left >>> (Math.min(shift, 32) - 1)) & 1;
                n = z = r[low] = left >> Math.min(shift, 31);
                break;
              case 5: carry = c; break; // ADCS
              case 6: right = ~right; carry = c; break; // SBCS
              case 7: n = z = r[low] = (left >>> shift) | (left << -shift); c = n >>> 31; break; // RORS
              case 8: n = z = left & right; break; // TST
              case 9: left = 0; right = ~right; carry = 1; break; // RSBS
              case 10: right = ~right; carry = 1; target = -1; break; // CMP
              case 11: carry = 0; target = -1; break; // CMN
              case 12: n = z = r[low] = left | right; break; // ORRS
              case 13: n = z = r[low] = Math.imul(left, right); break; // MULS
              case 14: n = z = r[low] = left & ~right; break; // BICS
              default: n = z = r[low] = ~right; // MVNS
            }
          } else {
            const from = (op >> 3) & 15, to = ((op >> 4) & 8) | low, kind = high & 3;
            if (from === PC) break running;
            if (kind === 3) { // BX or BLX. A negative address returns from an exception.
              if (low || from === LR && op & 0x80 || r[from] < 0) break running;
              next = r[from] & ~1;
              extra = 1;
              if (op & 0x80) r[LR] = pc + 3;
            } else if (to === SP || to === PC) {
              break running;
            } else if (kind === 1) { // CMP
              left = r[to]; right = ~r[from]; carry = 1; target = -1;
            } else { // MOV or ADD
              r[to] = kind === 2 ? r[from] : (r[to] + r[from]) | 0;
            }
          }
          break;
        case 9: access = LDR; target = high; address = ((pc + 4) & ~3) + (op & 255) * 4; break;
        case 10: case 11: access = (op >> 9) & 7; address = (r[middle] + r[five & 7]) | 0; break;
        case 12: access = STR; address = (r[middle] + five * 4) | 0; break;
        case 13: access = LDR; address = (r[middle] + five * 4) | 0; break;
        case 14: access = STRB; address = (r[middle] + five) | 0; break;
        case 15: access = LDRB; address = (r[middle] + five) | 0; break;
        case 16: access = STRH; address = (r[middle] + five * 2) | 0; break;
        case 17: access = LDRH; address = (r[middle] + five * 2) | 0; break;
        case 18: access = STR; target = high; address = (r[SP] + (op & 255) * 4) | 0; break;
        case 19: access = LDR; target = high; address = (r[SP] + (op & 255) * 4) | 0; break;
        case 20: r[high] = ((pc + 4) & ~3) + (op & 255) * 4; break; // ADR
        case 21: r[high] = r[SP] + (op & 255) * 4; break; // ADD from SP
        case 22:
          if (high === 0) { // ADD or SUB on SP
            r[SP] += (op & 127) * (op & 128 ? -4 : 4);
          } else if (high === 2) { // SXTH, SXTB, UXTH or UXTB
            const unused = op & 0x40 ? 24 : 16;
            r[low] = op & 0x80 ? r[middle] & (-1 >>> unused) : (r[middle] << unused) >> unused;
          } else if (high >> 1 === 2) { // PUSH
            extra = COUNT[op & 255];
            address = (r[SP] - 4 * (extra + (high & 1))) | 0;
            if (!this.holdsList(address)) break running;
            const end = this.storeList(op, address);
            if (high & 1) ram32[end] = r[LR];
            r[SP] = address;
          } else {
            break running;
          }
          if (r[SP] < this.lowestStack) this.lowestStack = r[SP];
          break;
        case 23: // POP
          if (high >> 1 !== 2 || !this.holdsList(r[SP])) break running;
          extra = COUNT[op & 255];
          address = r[SP] + 4 * extra;
          if (high & 1) {
            next = ram32[(address - RAM) >> 2] & ~1;
            if (next < 0) break running;
            address += 4;
            extra += 2;
          }
          this.loadList(op, r[SP]);
          r[SP] = address;
          break;
        case 24: case 25: // STM or LDM
          address = r[high];
          if (!this.holdsList(address)) break running;
          extra = COUNT[op & 255];
          if (op & 0x800) this.loadList(op, address);
          else this.storeList(op, address);
          if (!((op >> high) & 1)) r[high] = address + 4 * extra;
          break;
        case 26: case 27: // B on a condition. The odd conditions are the opposites of the even.
          switch ((op >> 9) & 7) {
            case 0: extra = z === 0 ? 1 : 0; break;
            case 1: extra = c; break;
            case 2: extra = n >>> 31; break;
            case 3: extra = v; break;
            case 4: extra = z === 0 ? 0 : c; break;
            case 5: extra = (n >>> 31) ^ v ^ 1; break;
            case 6: extra = z === 0 ? 0 : (n >>> 31) ^ v ^ 1; break;
            default: break running;
          }
          extra ^= high & 1;
          if (extra) next = pc + 4 + ((op << 24) >> 23);
          break;
        case 28: next = pc + 4 + ((op << 21) >> 20); extra = 1; break; // B
        case 30: { // BL, within 4 MiB
          const rest = inRam ? ram16[(next - RAM) >> 1] : flash16[(next - FLASH) >> 1];
          if (rest >> 11 !== 31) break running;
          if (!inRam) flashRead = next;
          r[LR] = pc + 5;
          next = pc + 4 + ((op << 21) >> 9) + (rest & 0x7ff) * 2;
          extra = 2;
          break;
        }
        default: break running;
      }

      if (carry >= 0) {
        const sum = (left + right + carry) | 0;
        c = ((left & right) | ((left | right) & ~sum)) >>> 31;
        v = ((left ^ sum) & (right ^ sum)) >>> 31;
        n = z = sum;
        if (target >= 0) r[target] = sum;
      } else if (access !== NO_ACCESS) {
        if (address & ALIGNMENT[access] || (address - avoidFrom) >>> 0 < avoidBytes) break;
        extra = 1;
        const at = address & 0xffffff;
        const fromRam = address >> 24 === RAM >> 24 && at < RAM_BYTES;
        if (!fromRam) {
          if (address >> 24 !== FLASH >> 24 || access < LDRSB) break;
          flashRead = address;
        }
        switch (access) {
          case LDR: r[target] = fromRam ? ram32[at >> 2] : flash32[at >> 2]; break;
          case STR: ram32[at >> 2] = r[target]; break;
          case LDRB: r[target] = fromRam ? ram8[at] : flash8[at]; break;
          case STRB: ram8[at] = r[target]; break;
          case LDRH: r[target] = fromRam ? ram16[at >> 1] : flash16[at >> 1]; break;
          case STRH: ram16[at >> 1] = r[target]; break;
          case LDRSB: r[target] = ((fromRam ? ram8[at] : flash8[at]) << 24) >> 24; break;
          default: r[target] = ((fromRam ? ram16[at >> 1] : flash16[at >> 1]) << 16) >> 16; // LDRSH
        }
      }

      waited = 0;
      if (!inRam && cache.read(pc)) waited += MISS_CYCLES;
      if (flashRead && cache.read(flashRead)) waited += MISS_CYCLES;
      cycles = 1 + extra + waited;
      spent += cycles;
      last = pc;
      pc = next;
    }

    r[PC] = pc;
    core.N = n < 0;
    core.Z = z === 0;
    core.C = c === 1;
    core.V = v === 1;
    this.lastAddress = last;
    this.lastWaiting = waited / cycles;
    return spent;
  }

  /**
   * @param {number} list the low registers to store, a bit each
   * @param {number} address
   * @returns {number} the index in `ram32` after the last one stored
   */
  storeList(list, address) {
    let word = (address - RAM) >> 2;
    for (let register = 0; register < 8; register++) {
      if ((list >> register) & 1) this.ram32[word++] = this.registers[register];
    }
    return word;
  }

  /**
   * @param {number} list the low registers to load, a bit each
   * @param {number} address
   */
  loadList(list, address) {
    let word = (address - RAM) >> 2;
    for (let register = 0; register < 8; register++) {
      if ((list >> register) & 1) this.registers[register] = this.ram32[word++];
    }
  }
}
