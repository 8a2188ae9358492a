/** A whole handheld: the chip, wired to a panel, buttons, a USB cable and a debug probe. */

import { GPIOPinState } from 'rp2040js';

import { Extras, dutyOf } from './extras.js';
import { Rtt } from './rtt.js';
import { SerialHost } from './serial.js';
import { St7789, WRITE_MEMORY } from './st7789.js';
import { flashUf2 } from './uf2.js';

const FUNCTION_SPI = 1;
const PANEL_MAX_HERTZ = 62.5e6;
/** In mode 0 the SPI controller rests for this many clocks between words, and in mode 3 for none. */
const WORD_GAP = 1.5;
/** How often the log and the serial port are looked at, in nanoseconds. */
const GLANCE = 250e3;
/** Long enough for a strip of 240x16 to be sent after the interrupt that drew it has ended. */
const LAST_TRANSFER = 1.6e6;

export class Handheld {
  /** @type {Set<string>} */
  pressed = new Set();
  /** @type {number[]} Log bytes that nobody has taken yet. */
  log = [];
  /** The ticks that had begun when a button last changed. */
  ticksAtButton = 0;

  /**
   * @param {import('./boards.js').Board} board
   * @param {Buffer} uf2
   * @param {import('./chip.js').Chip | import('./rp2350.js').Rp2350} chip
   */
  constructor(board, uf2, chip) {
    this.board = board;
    this.chip = chip;
    /** @type {import('rp2040js').RP2040} */
    const mcu = this.chip.mcu;
    flashUf2(uf2, mcu.flash.subarray(0, board.flashBytes), board.isRp2350);
    this.panel = new St7789(board.upright);
    this.serial = new SerialHost(mcu);
    this.rtt = new Rtt(mcu.sram);
    this.extras = board.extras && new Extras(mcu, board.extras, this.panel);
    this.wirePanel();
    for (const [name, pin] of Object.entries(board.buttons)) {
      mcu.gpio[pin].addListener(() => this.driveButton(name));
    }
    this.chip.boot();
  }

  /**
   * Runs for a while, or until the firmware logs or sends something.
   * @param {number} nanoseconds
   */
  run(nanoseconds) {
    const { clock } = this.chip;
    const end = clock.nanos + nanoseconds;
    while (clock.nanos < end && this.log.length + this.serial.received.length === 0) {
      this.glance(Math.min(end, clock.nanos + GLANCE));
    }
  }

  /**
   * Runs until a tick has ended and its pixels have been sent.
   * @param {number} tick counted from 1
   */
  finishTick(tick) {
    const { chip } = this;
    const limit = chip.clock.nanos + 1e9;
    const unfinished = () => chip.ticks < tick || (chip.ticks === tick && chip.isInterrupted);
    while (unfinished()) {
      if (chip.clock.nanos > limit) throw new Error('no tick has ended for a second');
      this.glance(chip.clock.nanos + GLANCE);
    }
    this.glance(chip.clock.nanos + LAST_TRANSFER);
  }

  /** @param {number} end when to stop and read the log, which is also read after a fault */
  glance(end) {
    try {
      this.chip.runUntil(end);
      this.extras?.listen();
    } finally {
      this.log.push(...this.rtt.drain());
    }
  }

  /**
   * @param {string} name
   * @param {boolean} down
   */
  setButton(name, down) {
    this.ticksAtButton = this.chip.ticks;
    if (down) this.pressed.add(name);
    else this.pressed.delete(name);
    this.driveButton(name);
  }

  /**
   * A button shorts its pin to ground. Released, the pin is high only if the chip pulls it up.
   * @param {string} name
   */
  driveButton(name) {
    const pin = this.chip.mcu.gpio[this.board.buttons[name]];
    if (pin.outputEnable) throw new Error(`the firmware drives the pin of button ${name}`);
    pin.setInputValue(pin.value === GPIOPinState.InputPullUp && !this.pressed.has(name));
  }

  /** @returns {number} from 0 (off) to 1 */
  get brightness() {
    return dutyOf(this.chip.mcu, this.board.panel.backlight);
  }

  wirePanel() {
    /** @type {Pick<import('./chip.js').Chip, 'clock' | 'mcu'>} */
    const { clock, mcu } = this.chip;
    const { panel } = this;
    const pins = this.board.panel;
    const spi = mcu.spi[this.board.spi];
    mcu.gpio[pins.reset].addListener((state, before) => {
      if (state === GPIOPinState.High && before === GPIOPinState.Low) panel.reset(clock.nanos);
    });

    let word = 0;
    // The panel looks at its select and command pins when a word ends, not when it is queued.
    const receive = () => {
      if (mcu.gpio[pins.select].value !== GPIOPinState.Low) {
        throw new Error('the panel was not selected for the whole of a word');
      }
      const isData = mcu.gpio[pins.command].value === GPIOPinState.High;
      for (let shift = spi.dataBits - 8; shift >= 0; shift -= 8) {
        if (isData) panel.receiveData((word >> shift) & 0xff, clock.nanos);
        else panel.receiveCommand((word >> shift) & 0xff, clock.nanos);
      }
      if (panel.command === WRITE_MEMORY) this.extras?.noteDrawing();
    };
    const wordEnds = clock.createAlarm(() => {
      if (mcu.gpio[pins.reset].value !== GPIOPinState.Low) receive();
      spi.completeTransmit(0);
    });
    spi.onTransmit = (value) => {
      const wired = mcu.gpio[pins.clock].functionSelect === FUNCTION_SPI &&
        mcu.gpio[pins.data].functionSelect === FUNCTION_SPI;
      const hertz = spi.clockFrequency;
      // rp2040js swaps the numbers of modes 2 and 3.
      const mode = (spi.readUint32(0) >> 6) & 3;
      const readsOnRise = mode === 0 || mode === 3;
      if (!wired || !spi.enabled || !readsOnRise || spi.dataBits % 8 || hertz > PANEL_MAX_HERTZ) {
        throw new Error("the SPI controller's pins, mode, word size or speed do not suit the panel");
      }
      word = value;
      wordEnds.schedule(((spi.dataBits + (mode === 0 ? WORD_GAP : 0)) * 1e9) / hertz);
    };
  }
}
