/**
 * An RP2350: rp2350js with its real boot ROM, and stand-ins for what it leaves out.
 *
 * It has no flash cache and no model of the clocks, so it shows what the image does and never how fast.
 */

import { RPUSBController } from 'rp2040js';
import { BasePeripheral, RP2350 } from 'rp2350js';

import { completeProcessors } from './cortex-m33.js';

const HERTZ = 150e6;
const [POWER_STATES, CRYSTAL, SYSTEM_PLL, USB_PLL] = [0x40018, 0x40048, 0x40050, 0x40058];
const [FLASH_PINS, FLASH_INTERFACE] = [0x40030, 0x400d0];
const [USB, USB_INTERRUPT] = [0x50110, 14];
const [READY, STATUS, PLL_STATUS] = [0x80000000, 4, 0];
/** The exceptions of the timer and of the pins, in which the firmware ticks. */
const TICKS = [16, 37];

export class Rp2350 {
  /** @type {any} Its types are not rp2040js's, though the parts that a board touches are alike. */
  mcu = new RP2350({ coreArch: 'arm' });
  clock = this.mcu.clock;
  endOfRun = this.clock.createAlarm(() => {});
  ticks = 0;

  constructor() {
    const { mcu } = this;
    const quiet = () => {};
    mcu.logger = { debug: quiet, info: quiet, warn: quiet, error: quiet };
    mcu.clkSys = mcu.clkPeri = HERTZ;
    for (const plain of [POWER_STATES, FLASH_PINS]) mcu.peripherals[plain] = new Registers(mcu);
    mcu.peripherals[CRYSTAL] = new Registers(mcu, STATUS);
    for (const pll of [SYSTEM_PLL, USB_PLL]) mcu.peripherals[pll] = new Registers(mcu, PLL_STATUS);
    // The chips have the same USB controller, and rp2040js models more of it.
    const setInterrupt = (/** @type {number} */ _, /** @type {boolean} */ level) => mcu.setInterrupt(USB_INTERRUPT, level);
    mcu.peripherals[USB] = mcu.usbCtrl = new RPUSBController(Object.assign(Object.create(mcu), { setInterrupt }), 'USB');
    addSerialFlash(mcu.peripherals[FLASH_INTERFACE], mcu.flash);
    completeProcessors(mcu);
    const enter = mcu.core0.exceptionEntry.bind(mcu.core0);
    mcu.core0.exceptionEntry = (/** @type {number} */ exception) => {
      this.ticks += Number(TICKS.includes(exception));
      enter(exception);
    };
  }

  boot() {
    this.mcu.reset();
  }

  get isInterrupted() {
    return this.mcu.core0.regs.ipsr !== 0;
  }

  /** @param {number} end in nanoseconds since power-up */
  runUntil(end) {
    const { clock, mcu } = this;
    this.endOfRun.schedule(end - clock.nanos);
    while (clock.nanos < end) {
      const isAsleep = mcu.core0.waiting && mcu.core1.waiting;
      clock.tick(isAsleep ? clock.nanosToNextAlarm : (mcu.stepCores() * 1e9) / HERTZ);
    }
  }
}

/** Registers that only hold what is written. One of them may always say that all is ready. */
class Registers extends BasePeripheral {
  words = new Uint32Array(1024);

  /**
   * @param {any} mcu
   * @param {number} [status]
   */
  constructor(mcu, status) {
    super(mcu, 'stand-in');
    this.status = status;
  }

  /** @param {number} offset */
  readUint32(offset) {
    return (this.words[(offset & 0xfff) >> 2] | (offset === this.status ? READY : 0)) >>> 0;
  }

  /**
   * @param {number} offset
   * @param {number} value
   */
  writeUint32(offset, value) {
    this.words[offset >> 2] = value;
  }
}

/**
 * Lets the boot ROM erase and program, by the commands that it sends through the flash's interface.
 * @param {any} controller
 * @param {Uint8Array} flash
 */
function addSerialFlash(controller, flash) {
  const [CONTROL, TRANSMIT, RECEIVE, PROGRAM, ERASE] = [0, 4, 8, 0x02, 0x20];
  const [SELECTED, NOTHING_RECEIVED, TWO_BYTES, NO_ANSWER] = [1 << 2, 1 << 16, 1 << 18, 1 << 20];
  /** @type {number[]} */
  let sent = [];
  // Every answer is zero, which says that the flash is never busy.
  let answers = 0;
  const [read, write] = [controller.readUint32.bind(controller), controller.writeUint32.bind(controller)];
  controller.readUint32 = (/** @type {number} */ offset) => {
    if (offset === RECEIVE && answers > 0) answers--;
    return offset === CONTROL && answers > 0 ? (read(offset) & ~NOTHING_RECEIVED) >>> 0 : read(offset);
  };
  controller.writeUint32 = (/** @type {number} */ offset, /** @type {number} */ value) => {
    write(offset, value);
    if (offset === TRANSMIT) {
      sent.push(value & 0xff, ...(value & TWO_BYTES ? [(value >> 8) & 0xff] : []));
      answers += Number(!(value & NO_ANSWER));
    }
    if (offset !== CONTROL || value & SELECTED) return;
    const [command, high, middle, low, ...bytes] = sent;
    const address = (high << 16) | (middle << 8) | low;
    if (command === ERASE) flash.fill(0xff, address & ~0xfff, (address | 0xfff) + 1);
    if (command === PROGRAM) bytes.forEach((byte, index) => (flash[address + index] &= byte));
    sent = [];
  };
}
