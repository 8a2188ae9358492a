/** An RP2040: rp2040js, with what it leaves out added. */

import { BasePeripheral, RP2040, Simulator } from 'rp2040js';

import { FlashCache } from './flash-cache.js';
import { FlashChip } from './flash-chip.js';
import { Processor } from './processor.js';
import { REGULATOR, Regulator } from './regulator.js';
import { Rom } from './rom.js';
import { SecondCore } from './second-core.js';
import { FLASH_START, RAM_START } from './uf2.js';

/** Where the boot ROM copies the second-stage boot loader. */
const BOOT2 = 0x20041f00;
/** The number in the middle of a flash chip's unique id tells units apart. */
const UNIQUE_ID = 0xe660_0000_0000_002fn;
/** The exceptions of the timer and of the pins, in which the firmware ticks. */
const TICKS = [16, 29];
const RING_OSCILLATOR = 0x40060;
/** `sub sp, #508`, `push {r0}` and a branch back, for a place in flash that no image reaches. */
const [RECURSION, RECURSION_AT] = [[0xb0ff, 0xb401, 0xe7fc], 0xfffff0];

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
  /** Leaves every instruction to rp2040js, to check the fast path against it. */
  stepOnly = false;
  /** Ticks begun. */
  ticks = 0;
  /** @type {Map<number, { address: number, cycles: number, missCycles: number }>} By instruction. */
  samples = new Map();

  /** @param {number} noise seeds the ring oscillator's random bit, and numbers the unit */
  constructor(noise) {
    const { mcu } = this;
    /** The clock keeps this core's time. */
    this.first = new Processor(this, 0, mcu);
    this.first.onException = (exception) => void (this.ticks += Number(TICKS.includes(exception)));
    this.second = new SecondCore(this);
    mcu.peripherals[RING_OSCILLATOR] = new RingOscillator(mcu, noise);
    mcu.peripherals[REGULATOR] = new Regulator(mcu, (what) => this.first.fault(what));
    this.flash = new FlashChip(mcu, UNIQUE_ID | (BigInt(noise) << 16n));
    this.rom = new Rom(mcu, this.flash, this.cache);
    mcu.onBreak = () => this.first.fault('a breakpoint or an undefined instruction');
    /** @type {(part: string, message: string) => void} */
    const complain = (part, message) => {
      const warning = `${part}: ${message}`;
      if (!HARMLESS.some((pattern) => pattern.test(warning))) this.first.fault(warning);
    };
    /** @type {(part: string, message: string) => void} rp2040js does no more with SEV than log it. */
    const info = (_, message) => {
      if (message !== 'SEV') return;
      this.first.signal();
      this.second.signal();
    };
    mcu.logger = { debug() {}, info, warn: complain, error: complain };
  }

  /** Starts as the boot ROM would. */
  boot() {
    const { core, flash, sram } = this.mcu;
    sram.fill(0xa5); // Real RAM does not start at zero.
    sram.set(flash.subarray(0, 256), BOOT2 - RAM_START);
    core.PC = core.SP = BOOT2;
    core.LR = 0;
  }

  /** @returns {boolean} whether the first core is in an interrupt */
  get isInterrupted() {
    return this.mcu.core.IPSR !== 0;
  }

  /** @param {number} end in nanoseconds since power-up */
  runUntil(end) {
    const { clock, first, mcu, second } = this;
    this.endOfRun.schedule(end - clock.nanos);
    while (clock.nanos < end) {
      if (mcu.core.waiting) {
        clock.tick(clock.nanosToNextAlarm);
        continue;
      }
      // Nothing outside the processor can happen before the next alarm.
      const quiet = Math.max(Math.ceil((clock.nanosToNextAlarm * mcu.clkSys) / 1e9), 1);
      const stall = second.takeStall();
      const cycles = stall > 0 ? first.count(stall, mcu.core.PC, 1) : first.advance(quiet);
      clock.tick((cycles * 1e9) / mcu.clkSys);
    }
  }

  /** @returns {boolean} whether the first core has jumped to a routine that we have */
  callRom() {
    const exists = this.rom.call();
    this.clock.tick(this.flash.busy);
    this.flash.busy = 0;
    return exists;
  }

  /**
   * @param {Processor} processor
   * @returns {Processor}
   */
  other(processor) {
    return processor === this.first ? this.second.processor : this.first;
  }

  /**
   * Passes a word through a FIFO.
   * @param {Processor} from
   * @param {number} word
   */
  send(from, word) {
    (from === this.first ? this.second : this.first).receive(word);
  }

  /** @param {number} id of the core that is to call itself for ever */
  recurse(id) {
    const { core } = id === 0 ? this.first : this.second.processor;
    this.mcu.flash16.set(RECURSION, RECURSION_AT / 2);
    core.PC = FLASH_START + RECURSION_AT;
    core.waiting = false;
    this.second.keepRunning();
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
