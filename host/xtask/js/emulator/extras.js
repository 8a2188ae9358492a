/** The PicoSystem's piezo, LED and battery, and the wire that brings the panel's vsync to the chip. */

import { GPIOPinState } from 'rp2040js';

/** @typedef {import('rp2040js').RP2040} RP2040 */

const FUNCTION_PWM = 4;
/** The ADC has 12 bits and a reference of 3.3 V, and is given a third of the battery's voltage. */
const COUNTS_A_MILLIVOLT = 4096 / (3 * 3300);

/**
 * @param {RP2040} mcu
 * @param {number} pin
 * @returns {number} the share of the time that it is high
 */
export function dutyOf({ gpio, pwm }, pin) {
  if (gpio[pin].functionSelect !== FUNCTION_PWM) return Number(gpio[pin].value === GPIOPinState.High);
  const { cc, csr, top } = pwm.channels[(pin >> 1) & 7];
  return csr & 1 ? Math.min(1, ((cc >>> (16 * (pin & 1))) & 0xffff) / (top + 1)) : 0;
}

export class Extras {
  /** @type {[number, number][]} Each note's hertz and its pulse in microseconds. Silence is two zeros. */
  notes = [];
  /** @type {[number, number]} */
  sounding = [0, 0];
  /** @type {number[]} For each frame that was drawn in, the nanoseconds from its vsync to its first pixels. */
  lags = [];
  /** @type {number | null} When the frame began, until it is drawn in. */
  frameAt = null;

  /**
   * @param {RP2040} mcu
   * @param {NonNullable<import('./boards.js').Board['extras']>} pins
   * @param {import('./st7789.js').St7789} panel
   */
  constructor(mcu, pins, panel) {
    this.mcu = mcu;
    this.pins = pins;
    this.setBattery(3900, false);
    const frame = mcu.clock.createAlarm(() => {
      frame.schedule(panel.framePeriod);
      if (!panel.givesVsync) return;
      this.frameAt = mcu.clock.nanos;
      for (const level of [true, false]) this.drive(pins.vsync, level);
    });
    frame.schedule(panel.framePeriod);
  }

  /**
   * @param {number} pin
   * @param {boolean} level
   */
  drive(pin, level) {
    if (this.mcu.gpio[pin].outputEnable) throw new Error(`the firmware drives GPIO ${pin}, which the board does too`);
    this.mcu.gpio[pin].setInputValue(level);
  }

  /**
   * @param {number} millivolts
   * @param {boolean} cable
   */
  setBattery(millivolts, cable) {
    this.mcu.adc.channelValues[0] = Math.round(millivolts * COUNTS_A_MILLIVOLT);
    this.drive(this.pins.cable, cable);
  }

  noteDrawing() {
    if (this.frameAt !== null) this.lags.push(Math.round(this.mcu.clock.nanos - this.frameAt));
    this.frameAt = null;
  }

  listen() {
    const { mcu, pins } = this;
    const duty = dutyOf(mcu, pins.speaker);
    const { div, top } = mcu.pwm.channels[(pins.speaker >> 1) & 7];
    const hertz = duty && Math.round((16 * mcu.clkSys) / div / (top + 1));
    const pulse = duty && Math.round((duty * 1e6) / hertz);
    if (hertz === this.sounding[0] && pulse === this.sounding[1]) return;
    this.notes.push((this.sounding = [hertz, pulse]));
  }

  /** What has been heard and drawn since the last call, and the light as it is now. */
  take() {
    const light = this.pins.light.map((pin) => dutyOf(this.mcu, pin));
    return { notes: this.notes.splice(0), lags: this.lags.splice(0), light };
  }
}
