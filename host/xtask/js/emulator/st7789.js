/** An ST7789 controller behind a 240x240 glass. It throws at what a real one would ignore or garble. */

export const SIDE = 240;
/** The controller's memory is taller than the glass. */
const MEMORY_ROWS = 320;
const MILLISECOND = 1e6;

const SLEEP_IN = 0x10;
const SLEEP_OUT = 0x11;
const NORMAL_MODE = 0x13;
const INVERSION_ON = 0x21;
const DISPLAY_ON = 0x29;
const COLUMNS = 0x2a;
const ROWS = 0x2b;
export const WRITE_MEMORY = 0x2c;
const TEARING_ON = 0x35;
const MADCTL = 0x36;
const PIXEL_FORMAT = 0x3a;
const FRAME_RATE = 0xc6;

/** The number of parameters of each command that is modelled, or that only tunes the glass. */
const PARAMETERS = new Map([
  [SLEEP_IN, 0], [SLEEP_OUT, 0], [NORMAL_MODE, 0], [INVERSION_ON, 0], [DISPLAY_ON, 0], [WRITE_MEMORY, 0],
  [COLUMNS, 4], [ROWS, 4], [MADCTL, 1], [PIXEL_FORMAT, 1], [TEARING_ON, 1], [FRAME_RATE, 1],
  [0xb2, 5], [0xb7, 1], [0xbb, 1], [0xc0, 1], [0xc2, 1], [0xc3, 1], [0xc4, 1],
  [0xd0, 2], [0xe0, 14], [0xe1, 14],
]);

/** @typedef {{ x: number, y: number, width: number, height: number }} Area */

/**
 * Where in memory a pixel goes under a MADCTL value.
 * @param {number} madctl
 * @param {number} x
 * @param {number} y
 * @returns {number}
 */
function memoryIndex(madctl, x, y) {
  const column = madctl & 0x20 ? y : x;
  const row = madctl & 0x20 ? x : y;
  if (column >= SIDE || row >= MEMORY_ROWS) throw new Error(`the panel has no pixel ${x}, ${y}`);
  return (madctl & 0x80 ? MEMORY_ROWS - 1 - row : row) * SIDE + (madctl & 0x40 ? SIDE - 1 - column : column);
}

export class St7789 {
  /** Noise, as after power-up, so that a pixel that was never drawn shows. */
  memory = Uint16Array.from({ length: SIDE * MEMORY_ROWS }, (_, i) => Math.imul(i * i, 0x9e3779b1) >> 16);
  /** When each pixel last changed its colour, in nanoseconds. */
  changedAt = new Float64Array(SIDE * MEMORY_ROWS);
  resetAt = Infinity;
  /** When it last woke or fell asleep. */
  stirredAt = -Infinity;
  isAwake = false;
  /** @type {Map<number, number[]>} The parameters with which each command was last given. */
  settings = new Map();
  command = -1;
  /** @type {number[]} */
  parameters = [];
  cursor = { x: 0, y: 0, left: 0, right: 0, bottom: 0, madctl: 0, highByte: -1 };

  /** @param {number} upright the MADCTL value under which the glass is seen upright */
  constructor(upright) {
    this.upright = upright;
  }

  /** @param {number} now when the reset pin was released */
  reset(now) {
    this.resetAt = now;
    this.stirredAt = -Infinity;
    this.isAwake = false;
    this.settings.clear();
    this.command = -1;
    this.cursor.highByte = -1;
  }

  /**
   * @param {number} byte
   * @param {number} now
   */
  receiveCommand(byte, now) {
    const name = `panel command ${byte.toString(16)}`;
    if (!PARAMETERS.has(byte)) throw new Error(`${name} is not modelled`);
    if (this.parameters.length < (PARAMETERS.get(this.command) ?? 0) || this.cursor.highByte >= 0) {
      throw new Error(`${name} cuts the one before it short`);
    }
    if (now < this.resetAt + (byte === SLEEP_OUT ? 120 : 5) * MILLISECOND) {
      throw new Error(`${name} comes too soon after a reset, or before one`);
    }
    const stirs = byte === SLEEP_IN || byte === SLEEP_OUT;
    if (now < this.stirredAt + (stirs ? 120 : 5) * MILLISECOND) {
      throw new Error(`${name} comes too soon after waking or falling asleep`);
    }
    this.command = byte;
    this.parameters = [];
    this.settings.set(byte, this.parameters);
    if (stirs) [this.stirredAt, this.isAwake] = [now, byte === SLEEP_OUT];
    if (byte === WRITE_MEMORY) this.startWriting();
  }

  startWriting() {
    if (((this.settings.get(PIXEL_FORMAT)?.[0] ?? 0) & 7) !== 5) {
      throw new Error('the panel is not set to 16 bits a pixel');
    }
    const [[left, right], [top, bottom]] = [COLUMNS, ROWS].map((command) => {
      const bytes = this.settings.get(command);
      if (!bytes) throw new Error('the panel has no window to write in');
      return [(bytes[0] << 8) | bytes[1], (bytes[2] << 8) | bytes[3]];
    });
    this.cursor = { x: left, y: top, left, right, bottom, madctl: this.madctl, highByte: -1 };
  }

  /** @returns {number} nanoseconds: 344 lines with the porches, on a clock of 10 MHz */
  get framePeriod() {
    return 344 * (250 + 16 * ((this.settings.get(FRAME_RATE)?.[0] ?? 0x0f) & 31)) * 100;
  }

  get givesVsync() {
    return this.isAwake && this.settings.has(TEARING_ON);
  }

  get madctl() {
    return this.settings.get(MADCTL)?.[0] ?? 0;
  }

  /**
   * @param {number} byte
   * @param {number} now
   */
  receiveData(byte, now) {
    const { cursor } = this;
    if (this.command !== WRITE_MEMORY) {
      if (this.parameters.push(byte) > (PARAMETERS.get(this.command) ?? 0)) {
        throw new Error(`panel command ${this.command.toString(16)} got too many parameters`);
      }
    } else if (cursor.highByte < 0) {
      cursor.highByte = byte;
    } else {
      if (cursor.y > cursor.bottom) throw new Error('the panel got more pixels than its window holds');
      const index = memoryIndex(cursor.madctl, cursor.x, cursor.y);
      const pixel = (cursor.highByte << 8) | byte;
      if (this.memory[index] !== pixel) this.changedAt[index] = now;
      this.memory[index] = pixel;
      cursor.highByte = -1;
      if (cursor.x++ === cursor.right) {
        cursor.x = cursor.left;
        cursor.y++;
      }
    }
  }

  /** @returns {Uint16Array} what the player sees, as RGB565 row by row */
  picture() {
    const picture = new Uint16Array(SIDE * SIDE);
    if (!this.isAwake || !this.settings.has(DISPLAY_ON)) return picture;
    // This glass shows true colours only with the controller's inversion on.
    const inversion = this.settings.has(INVERSION_ON) ? 0 : 0xffff;
    const blueFirst = this.madctl & 0x08;
    return picture.map((_, index) => {
      const pixel = this.memory[memoryIndex(this.upright, index % SIDE, Math.floor(index / SIDE))];
      return (blueFirst ? (pixel >> 11) | (pixel & 0x07e0) | (pixel << 11) : pixel) ^ inversion;
    });
  }

  /**
   * @param {Area} area
   * @returns {number} when a pixel in it last changed its colour
   */
  lastChange({ x, y, width, height }) {
    let last = 0;
    for (let row = y; row < y + height; row++) {
      for (let column = x; column < x + width; column++) {
        last = Math.max(last, this.changedAt[memoryIndex(this.upright, column, row)]);
      }
    }
    return last;
  }
}
