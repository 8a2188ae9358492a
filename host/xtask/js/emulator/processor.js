/** One Cortex-M0+: rp2040js's, with what it gets wrong mended, our fast path, an MPU and its FIFO ends. */

import { MISS_CYCLES } from './flash-cache.js';
import { Mpu } from './mpu.js';
import { Sprinter } from './sprint.js';
import { FLASH_START } from './uf2.js';

/** @typedef {import('rp2040js').RP2040} RP2040 */

const HARD_FAULT = 3;
const [SIO, PRIVATE_BUS] = [0xd0000000, 0xe000e000];
const [CORE_ID, FIFO_STATUS, FIFO_WRITE, FIFO_READ] = [0x00, 0x50, 0x54, 0x58].map((offset) => SIO + offset);
const FIFO_WORDS = 8;
/** That of the first core. The second's is the next. */
const FIFO_INTERRUPT = 15;
/** A prime, so that sampling does not fall into step with a loop. */
const SAMPLE_CYCLES = 2003;
/** Stacking or unstacking an interrupt's frame on a Cortex-M0+, which rp2040js does for free. */
const INTERRUPT_CYCLES = 15;
/** Thrown to abandon an instruction. */
const FORBIDDEN = new Error('the MPU forbids this access');

export class Processor {
  mpu = new Mpu();
  /** @type {number[]} The words that the other core has sent. */
  inbox = [];
  /** Cycles spent awake, the wait for flash included. */
  cycles = 0;
  nextSample = SAMPLE_CYCLES;
  /** @type {(exception: number) => void} */
  onException = () => {};

  /**
   * @param {import('./chip.js').Chip} chip
   * @param {number} id
   * @param {Pick<RP2040, 'core' | 'ppb'>} parts
   */
  constructor(chip, id, { core, ppb }) {
    this.chip = chip;
    this.id = id;
    this.core = core;
    this.ppb = ppb;
    this.sprinter = new Sprinter(core, chip.mcu, chip.cache);
    mendOverflowFlag(core, chip.mcu);
    const enter = core.exceptionEntry.bind(core);
    core.exceptionEntry = (exception) => {
      enter(exception);
      // rp2040js leaves the vector's Thumb bit in the PC, and then reads a jump table askew.
      core.PC &= ~1;
      this.onException(exception);
    };
    // Asleep, rp2040js would take an interrupt that is masked, or whose handler is the one sleeping.
    const check = core.checkForInterrupts.bind(core);
    core.checkForInterrupts = () => {
      const { waiting } = core;
      core.waiting = false;
      const isTaken = check();
      core.waiting = waiting && !isTaken;
      return isTaken;
    };
    this.watchMemory();
  }

  /**
   * Runs at least one instruction, and stops once `budget` cycles are spent.
   * @param {number} budget
   * @returns {number} the cycles spent
   */
  advance(budget) {
    const { chip, core, sprinter } = this;
    if (chip.stepOnly || core.interruptsUpdated || !chip.flash.mapped) return this.step();
    const cycles = sprinter.run(Math.min(budget, this.nextSample - this.cycles) | 0);
    return cycles > 0 ? this.count(cycles, sprinter.lastAddress, sprinter.lastWaiting) : this.step();
  }

  /** @returns {number} the cycles of one instruction, which rp2040js runs */
  step() {
    const { chip, core, sprinter } = this;
    const { PC: address, IPSR: handler } = core;
    if (address < FLASH_START) {
      if (this.id !== 0 || !chip.callRom()) this.fault('a call to a routine of the boot ROM that is not emulated');
      return this.count(1, core.PC, 0);
    }
    const { misses } = chip.cache;
    let running = 0;
    try {
      running = core.executeInstruction();
    } catch (thrown) {
      if (thrown !== FORBIDDEN) throw thrown;
      core.PC = address;
      this.raiseHardFault();
    }
    if (core.IPSR !== handler) running += INTERRUPT_CYCLES;
    const waiting = (chip.cache.misses - misses) * MISS_CYCLES;
    if (core.SP < sprinter.lowestStack) sprinter.lowestStack = core.SP | 0;
    return this.count(running + waiting, address, waiting / (running + waiting));
  }

  /**
   * @param {number} cycles
   * @param {number} address of the last instruction in them
   * @param {number} waiting the share of its time that it spent waiting for flash
   * @returns {number} `cycles`
   */
  count(cycles, address, waiting) {
    const { samples } = this.chip;
    this.cycles += cycles;
    for (; this.cycles >= this.nextSample; this.nextSample += SAMPLE_CYCLES) {
      const sample = samples.get(address) ?? { address, cycles: 0, missCycles: 0 };
      sample.cycles += SAMPLE_CYCLES;
      sample.missCycles += Math.round(waiting * SAMPLE_CYCLES);
      samples.set(address, sample);
    }
    return cycles;
  }

  /** The handler runs with no MPU. */
  raiseHardFault() {
    this.setMpu(new Mpu());
    this.core.waiting = false;
    this.core.exceptionEntry(HARD_FAULT);
  }

  /** @param {Mpu} mpu */
  setMpu(mpu) {
    this.mpu = mpu;
    this.sprinter.avoid(mpu.forbidden);
  }

  /** What SEV does to each core. */
  signal() {
    this.core.eventRegistered ||= !this.core.waiting;
    this.core.waiting = false;
  }

  /** @param {number} word from the other core */
  receive(word) {
    if (this.inbox.push(word) > FIFO_WORDS) this.fault('a write to a full FIFO');
    this.core.setInterrupt(FIFO_INTERRUPT + this.id, true);
  }

  /**
   * Registers of which each core has its own.
   * @param {number} address
   * @returns {number | undefined}
   */
  readOwn(address) {
    if (address >>> 12 === PRIVATE_BUS >>> 12) return this.mpu.read(address) ?? this.ppb.readUint32(address & 0xfff);
    if (address === CORE_ID) return this.id;
    if (address === FIFO_STATUS) {
      return Number(this.inbox.length > 0) | (Number(this.chip.other(this).inbox.length < FIFO_WORDS) << 1);
    }
    if (address !== FIFO_READ) return undefined;
    const word = this.inbox.shift() ?? this.fault('a read of an empty FIFO');
    this.core.setInterrupt(FIFO_INTERRUPT + this.id, this.inbox.length > 0);
    return word;
  }

  /**
   * @param {number} address
   * @param {number} value
   * @returns {boolean} whether that is such a register
   */
  writeOwn(address, value) {
    if (address === FIFO_WRITE) this.chip.send(this, value);
    else if (address >>> 12 !== PRIVATE_BUS >>> 12) return address === FIFO_STATUS;
    else if (this.mpu.write(address, value)) this.setMpu(this.mpu);
    else this.ppb.writeUint32(address & 0xfff, value);
    return true;
  }

  /** Sends reads of flash through the cache, and refuses what would fault on the real chip. */
  watchMemory() {
    const { chip, core } = this;
    const { mcu } = chip;
    /** @type {(address: number, alignment: number) => number} */
    const read = (address, alignment) => {
      if (address & alignment) this.fault(`an unaligned read of ${hex(address)}`);
      if (this.mpu.forbids(address)) throw FORBIDDEN;
      if (address >>> 26 === FLASH_START >>> 26) {
        if (!chip.flash.mapped) this.fault(`a read of flash at ${hex(address)} during a command`);
        chip.cache.read(address);
      } else if (address >>> 0 < FLASH_START && !chip.rom.holds(address)) {
        this.fault(`a read of the boot ROM at ${hex(address)}`);
      }
      return address >>> 0;
    };
    /** @type {(address: number, alignment: number) => number} */
    const write = (address, alignment) => {
      if (address & alignment) this.fault(`an unaligned write to ${hex(address)}`);
      if (this.mpu.forbids(address)) throw FORBIDDEN;
      if (address >>> 0 < 0x18000000) this.fault(`a write to read-only ${hex(address)}`);
      return address >>> 0;
    };
    core.readUint8 = (address) => mcu.readUint8(read(address, 0));
    core.readUint16 = (address) => mcu.readUint16(read(address, 1));
    core.readUint32 = (address) => this.readOwn(read(address, 3)) ?? mcu.readUint32(address >>> 0);
    core.writeUint8 = (address, value) => mcu.writeUint8(write(address, 0), value);
    core.writeUint16 = (address, value) => mcu.writeUint16(write(address, 1), value);
    core.writeUint32 = (address, value) => {
      if (!this.writeOwn(write(address, 3), value)) mcu.writeUint32(address >>> 0, value);
    };
  }

  /**
   * @param {string} what
   * @returns {never}
   */
  fault(what) {
    throw new Error(`core ${this.id} met ${what}, near ${hex(this.core.PC)}`);
  }
}

/**
 * rp2040js adds the carry to an operand of ADCS and SBCS first, and so sets V wrongly when that
 * takes 0x7fffffff to 0x80000000. Unmended, `0 < i64::MAX` is false.
 * @param {any} core whose two methods are private to rp2040js
 * @param {RP2040} mcu
 */
function mendOverflowFlag(core, mcu) {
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

/**
 * @param {number} address
 * @returns {string}
 */
function hex(address) {
  return `0x${(address >>> 0).toString(16).padStart(8, '0')}`;
}
