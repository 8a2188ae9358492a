/** An RP2040: rp2040js, with what it gets wrong mended and what it leaves out added. */

import { BasePeripheral, RP2040, Simulator } from 'rp2040js';

import { FlashCache, MISS_CYCLES } from './flash-cache.js';
import { FlashChip } from './flash-chip.js';
import { REGULATOR, Regulator } from './regulator.js';
import { Rom } from './rom.js';
import { Sprinter } from './sprint.js';
import { FLASH_START, RAM_START } from './uf2.js';

/** Where the boot ROM copies the second-stage boot loader. */
const BOOT2 = 0x20041f00;
/** The number in the middle of a flash chip's unique id tells units apart. */
const UNIQUE_ID = 0xe660_0000_0000_002fn;
const HARD_FAULT = 3;
const TIMER_INTERRUPT = 16;
const RING_OSCILLATOR = 0x40060;
/** A prime, so that sampling does not fall into step with a loop. */
const SAMPLE_CYCLES = 2003;
/** Stacking or unstacking an interrupt's frame on a Cortex-M0+, which rp2040js does for free. */
const INTERRUPT_CYCLES = 15;

/** Warnings from rp2040js about registers that start-up uses and that change nothing we model. */
const HARMLESS = [
  /^(SSI|PADS_QSPI_BASE): Unimplemented peripheral/, // The flash interface's set-up.
  /^USB: Unimplemented peripheral (write to .*: 0x0|read from 0x74)$/, // Zeroing, and USB_MUXING.
  /^USB: Unimplemented peripheral .* 0x(7c|80)\b/, // The pull-up, held during the cure for RP2040-E5.
];

export class Chip {
  clock = new Simulator().clock;
  /** Keeps a sleeping chip from skipping past the end of a run. */
  endOfRun = this.clock.createAlarm(() => {});
  mcu = new RP2040(this.clock);
  cache = new FlashCache();
  sprinter = new Sprinter(this.mcu, this.cache);
  /** Leaves every instruction to rp2040js, to check the fast path against it. */
  stepOnly = false;
  /** Cycles spent awake, the wait for flash included. */
  cycles = 0;
  /** Timer interrupts begun. */
  ticks = 0;
  /** @type {Map<number, { address: number, cycles: number, missCycles: number }>} By instruction. */
  samples = new Map();
  nextSample = SAMPLE_CYCLES;

  /** @param {number} noise seeds the ring oscillator's random bit, and numbers the unit */
  constructor(noise) {
    const { mcu } = this;
    mcu.peripherals[RING_OSCILLATOR] = new RingOscillator(mcu, noise);
    mcu.peripherals[REGULATOR] = new Regulator(mcu, (what) => this.fault(what));
    this.flash = new FlashChip(mcu, UNIQUE_ID | (BigInt(noise) << 16n));
    this.rom = new Rom(mcu, this.flash, this.cache);
    mcu.onBreak = () => this.fault('a breakpoint or an undefined instruction');
    /** @type {(part: string, message: string) => void} */
    const complain = (part, message) => {
      const warning = `${part}: ${message}`;
      if (!HARMLESS.some((pattern) => pattern.test(warning))) this.fault(warning);
    };
    mcu.logger = { debug() {}, info() {}, warn: complain, error: complain };
    mendOverflowFlag(mcu);
    this.watchInterrupts();
    this.watchMemory();
  }

  /** Starts as the boot ROM would. */
  boot() {
    const { core, flash, sram } = this.mcu;
    sram.fill(0xa5); // Real RAM does not start at zero.
    sram.set(flash.subarray(0, 256), BOOT2 - RAM_START);
    core.PC = core.SP = BOOT2;
    core.LR = 0;
  }

  /** @param {number} end in nanoseconds since power-up */
  runUntil(end) {
    const { clock, mcu, sprinter } = this;
    const { core } = mcu;
    this.endOfRun.schedule(end - clock.nanos);
    while (clock.nanos < end) {
      if (core.waiting) {
        clock.tick(clock.nanosToNextAlarm);
      } else if (this.stepOnly || core.interruptsUpdated || !this.flash.mapped) {
        this.step();
      } else {
        // Nothing outside the processor can happen before the next alarm.
        const quiet = Math.ceil((clock.nanosToNextAlarm * mcu.clkSys) / 1e9);
        const cycles = sprinter.run(Math.min(Math.max(quiet, 1), this.nextSample - this.cycles) | 0);
        if (cycles > 0) this.spend(cycles, sprinter.lastAddress, sprinter.lastWaiting);
        else this.step();
      }
    }
  }

  /** Has rp2040js run one instruction. */
  step() {
    const { cache, sprinter } = this;
    const { core } = this.mcu;
    const { PC: address, IPSR: handler } = core;
    if (address < FLASH_START) {
      if (!this.rom.call()) this.fault('a call to a routine of the boot ROM that is not emulated');
      this.clock.tick(this.flash.busy);
      this.flash.busy = 0;
      return this.spend(1, core.PC, 0);
    }
    const { misses } = cache;
    const running = core.executeInstruction() + (core.IPSR === handler ? 0 : INTERRUPT_CYCLES);
    const waiting = (cache.misses - misses) * MISS_CYCLES;
    if (core.SP < sprinter.lowestStack) sprinter.lowestStack = core.SP | 0;
    this.spend(running + waiting, address, waiting / (running + waiting));
  }

  /**
   * @param {number} cycles
   * @param {number} address of the last instruction in them
   * @param {number} waiting the share of its time that it spent waiting for flash
   */
  spend(cycles, address, waiting) {
    this.cycles += cycles;
    for (; this.cycles >= this.nextSample; this.nextSample += SAMPLE_CYCLES) {
      const sample = this.samples.get(address) ?? { address, cycles: 0, missCycles: 0 };
      sample.cycles += SAMPLE_CYCLES;
      sample.missCycles += Math.round(waiting * SAMPLE_CYCLES);
      this.samples.set(address, sample);
    }
    this.clock.tick((cycles * 1e9) / this.mcu.clkSys);
  }

  /** Does what a wild pointer would on the real chip. rp2040js never faults by itself. */
  raiseHardFault() {
    this.mcu.core.waiting = false;
    this.mcu.core.exceptionEntry(HARD_FAULT);
  }

  watchInterrupts() {
    const { core } = this.mcu;
    const enter = core.exceptionEntry.bind(core);
    core.exceptionEntry = (exception) => {
      enter(exception);
      // rp2040js leaves the vector's Thumb bit in the PC, and then reads a jump table askew.
      core.PC &= ~1;
      if (exception === TIMER_INTERRUPT) this.ticks++;
    };
  }

  /** Sends reads of flash through the cache, and refuses what would fault on the real chip. */
  watchMemory() {
    const { cache, mcu } = this;
    const { core } = mcu;
    /** @type {(address: number, alignment: number) => number} */
    const read = (address, alignment) => {
      if (address & alignment) this.fault(`an unaligned read of ${hex(address)}`);
      if (address >>> 26 === FLASH_START >>> 26) {
        if (!this.flash.mapped) this.fault(`a read of flash at ${hex(address)} during a command`);
        cache.read(address);
      } else if (address >>> 0 < FLASH_START && !this.rom.holds(address)) {
        this.fault(`a read of the boot ROM at ${hex(address)}`);
      }
      return address >>> 0;
    };
    /** @type {(address: number, alignment: number) => number} */
    const write = (address, alignment) => {
      if (address & alignment) this.fault(`an unaligned write to ${hex(address)}`);
      if (address >>> 0 < 0x18000000) this.fault(`a write to read-only ${hex(address)}`);
      return address >>> 0;
    };
    core.readUint8 = (address) => mcu.readUint8(read(address, 0));
    core.readUint16 = (address) => mcu.readUint16(read(address, 1));
    core.readUint32 = (address) => mcu.readUint32(read(address, 3));
    core.writeUint8 = (address, value) => mcu.writeUint8(write(address, 0), value);
    core.writeUint16 = (address, value) => mcu.writeUint16(write(address, 1), value);
    core.writeUint32 = (address, value) => mcu.writeUint32(write(address, 3), value);
  }

  /**
   * @param {string} what
   * @returns {never}
   */
  fault(what) {
    throw new Error(`the chip met ${what}, near ${hex(this.mcu.core.PC)}`);
  }
}

/**
 * rp2040js adds the carry to an operand of ADCS and SBCS first, and so sets V wrongly when that
 * takes 0x7fffffff to 0x80000000. Unmended, `0 < i64::MAX` is false.
 * @param {RP2040} mcu
 */
export function mendOverflowFlag(mcu) {
  // The two methods are private to rp2040js.
  const core = /** @type {any} */ (mcu.core);
  /** @type {[string, number, number][]} */
  const instructions = [['addUpdateFlags', 0x105, 1], ['substractUpdateFlags', 0x106, -1]];
  for (const [method, opcode, sign] of instructions) {
    const original = core[method].bind(core);
    core[method] = (/** @type {number} */ left, /** @type {number} */ right) => {
      const carried =
        right === 0x80000000 && core.C === sign > 0 && mcu.readUint16(core.PC - 2) >> 6 === opcode;
      const result = original(left, right);
      if (carried) core.V = (left | 0) + sign * 0x80000000 !== (result | 0);
      return result;
    };
  }
}

/** The ring oscillator, for its random bit: the only thing that differs between two power-ups. */
class RingOscillator extends BasePeripheral {
  /**
   * @param {RP2040} mcu
   * @param {number} noise
   */
  constructor(mcu, noise) {
    super(mcu, 'ROSC');
    this.state = noise;
  }

  /** @param {number} offset */
  readUint32(offset) {
    const RANDOM_BIT = 0x1c;
    if (offset !== RANDOM_BIT) return super.readUint32(offset);
    this.state = (Math.imul(this.state, 1664525) + 1013904223) | 0;
    return this.state >>> 31;
  }
}

/**
 * @param {number} address
 * @returns {string}
 */
function hex(address) {
  return `0x${(address >>> 0).toString(16).padStart(8, '0')}`;
}
