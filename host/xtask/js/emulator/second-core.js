/**
 * The RP2040's second core, which rp2040js leaves out.
 *
 * While it is awake it catches up with the first after each slice of time. The two share the flash
 * cache, and wait for each other when both miss in one slice.
 */

import { MISS_CYCLES } from './flash-cache.js';
import { Processor } from './processor.js';

/** In nanoseconds. */
const SLICE = 2000;
const POWER_STATES = 0x40010;
const [FORCE_OFF, THIS_CORE] = [4, 1 << 16];
/** The boot ROM echoes these, and then the vector table, the stack and the entry point. */
const GREETING = [0, 0, 1];

export class SecondCore {
  /** @type {number[] | null} What the boot ROM has heard, until it starts the program. */
  launch = [];
  isScheduled = false;
  /** The cycles that it may still run. Negative if it has run ahead. */
  owed = 0;
  /** The cycles that the first core has yet to wait for the flash. */
  stall = 0;
  missesAtSlice = 0;

  /** @param {import('./chip.js').Chip} chip */
  constructor(chip) {
    const { clock, mcu } = chip;
    this.chip = chip;
    // rp2040js does not export these classes.
    const core = new (/** @type {any} */ (mcu.core.constructor))(mcu);
    const ppb = new (/** @type {any} */ (mcu.ppb.constructor))(Object.create(mcu, { core: { value: core } }), 'PPB');
    this.processor = new Processor(chip, 1, { core, ppb });
    this.slice = clock.createAlarm(() => this.catchUp());

    const power = mcu.peripherals[POWER_STATES];
    const write = power.writeUint32.bind(power);
    power.writeUint32 = (offset, value) => {
      if (offset === FORCE_OFF && value & THIS_CORE) this.launch = [];
      write(offset, value);
    };
  }

  /** @param {number} word from the first core */
  receive(word) {
    const { launch, processor } = this;
    if (!launch) {
      processor.receive(word);
      return this.keepRunning();
    }
    this.chip.first.receive(word);
    if (word === (GREETING[launch.length] ?? word)) launch.push(word);
    else launch.length = 0;
    if (launch.length < GREETING.length + 3) return;
    const [VTOR, SP, entry] = launch.slice(GREETING.length);
    Object.assign(processor.core, { VTOR, SP, PC: entry & ~1 });
    this.launch = null;
    this.keepRunning();
  }

  signal() {
    this.processor.signal();
    this.keepRunning();
  }

  keepRunning() {
    if (this.isScheduled || this.launch || this.processor.core.waiting) return;
    this.isScheduled = true;
    this.missesAtSlice = this.chip.cache.misses;
    this.slice.schedule(SLICE);
  }

  catchUp() {
    const { processor } = this;
    const { cache, mcu } = this.chip;
    const cycles = Math.round((SLICE * mcu.clkSys) / 1e9);
    const before = cache.misses;
    this.owed += cycles;
    while (this.owed > 0 && !processor.core.waiting && !this.launch) this.owed -= processor.advance(this.owed);

    // Each miss finds the flash busy as often as the other core kept it so.
    const [theirs, ours] = [before - this.missesAtSlice, cache.misses - before].map((misses) => misses * MISS_CYCLES);
    const delay = Math.min(theirs, ours, Math.round((theirs * ours) / cycles));
    this.stall += delay;
    this.owed = Math.min(this.owed, 0) - processor.count(delay, processor.core.PC, 1);
    this.isScheduled = false;
    this.keepRunning();
  }

  /** @returns {number} */
  takeStall() {
    const { stall } = this;
    this.stall = 0;
    return stall;
  }
}
