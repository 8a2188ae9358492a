/** The flash chip when it is given commands, and not read as memory. rp2040js has only a stub. */

import { BasePeripheral } from 'rp2040js';

/** @typedef {import('rp2040js').RP2040} RP2040 */

const CONTROLLER = 0x18000;
const PINS = 0x40018;
/** Registers of the controller, and of the select pin. */
const [CONTROL, ENABLE, STATUS, DATA, SELECT_CONTROL] = [0x00, 0x08, 0x28, 0x60, 0x0c];
const HAS_RECEIVED = 8;
/** The bits of `CONTROL` that are set while flash is mapped into memory. */
const MEMORY_READS = 3 << 8;
/** What overrides the select pin. */
const [NOTHING, LOW] = [0, 2];
const READ_UNIQUE_ID = 0x4b;
const [PAGE, SECTOR] = [256, 4096];
/** Their usual times, in nanoseconds. */
const [PAGE_TIME, SECTOR_TIME] = [0.7e6, 45e6];

export class FlashChip extends BasePeripheral {
  /** Whether the processor can read it as memory. */
  mapped = true;
  override = NOTHING;
  /** @type {number[] | null} The bytes that a command under way has yet to give. */
  answer = null;
  /** @type {number[]} */
  received = [];
  /** Once this many more bytes have changed, no more do: as far as flash can tell, the power is cut. */
  bytesUntilCut = Infinity;
  /** The nanoseconds that the processor has yet to wait for it. */
  busy = 0;

  /**
   * Stands between the processor and rp2040js's stub, which is enough for a boot loader.
   * @param {RP2040} mcu
   * @param {bigint} uniqueId
   */
  constructor(mcu, uniqueId) {
    super(mcu, 'flash');
    this.uniqueId = Buffer.alloc(8);
    this.uniqueId.writeBigUInt64BE(uniqueId);
    this.stub = mcu.peripherals[CONTROLLER];
    mcu.peripherals[CONTROLLER] = this;
    const pins = mcu.peripherals[PINS];
    pins.writeUint32 = (offset, value) => {
      if (offset !== SELECT_CONTROL) this.warn('only its select pin can be set');
      this.select((value >> 8) & 3);
    };
  }

  /** Ends reading as memory, until a boot loader sets the controller up again. */
  unmap() {
    this.mapped = false;
    this.stub.writeUint32(CONTROL, 0);
  }

  /**
   * @param {number} offset
   * @param {number} length
   */
  erase(offset, length) {
    this.change(offset, length, SECTOR, () => 0xff);
    this.busy += (length / SECTOR) * SECTOR_TIME;
  }

  /**
   * Programming only clears bits.
   * @param {number} offset
   * @param {Uint8Array} bytes
   */
  program(offset, bytes) {
    this.change(offset, bytes.length, PAGE, (old, index) => old & bytes[index]);
    this.busy += (bytes.length / PAGE) * PAGE_TIME;
  }

  /**
   * @param {number} offset
   * @param {number} length
   * @param {number} unit
   * @param {(old: number, index: number) => number} changed
   */
  change(offset, length, unit, changed) {
    const { flash } = this.rp2040;
    if (this.mapped) this.warn('changed while it is mapped');
    if (offset % unit || length % unit || length === 0) this.warn(`not changed in whole units of ${unit}`);
    for (let index = 0; index < length && this.bytesUntilCut > 0; index++) {
      const old = flash[offset + index];
      flash[offset + index] = changed(old, index);
      if (flash[offset + index] !== old) this.bytesUntilCut--;
    }
  }

  /** @param {number} override */
  select(override = NOTHING) {
    if (override !== NOTHING && this.mapped) this.warn('selected while it is mapped');
    if (override !== LOW) this.answer = null;
    this.override = override;
  }

  /** @param {number} offset */
  readUint32(offset) {
    const value = this.stub.readUint32(offset);
    if (this.override !== LOW) return value;
    if (offset === STATUS) return this.received.length > 0 ? value : value & ~HAS_RECEIVED;
    return offset === DATA ? (this.received.shift() ?? 0) : value;
  }

  /**
   * @param {number} offset
   * @param {number} value
   */
  writeUint32(offset, value) {
    if (offset === DATA && this.override === LOW) return this.exchange(value);
    this.stub.writeUint32(offset, value);
    if (offset === ENABLE && value && this.override === NOTHING) {
      this.mapped ||= (this.stub.readUint32(CONTROL) & MEMORY_READS) === MEMORY_READS;
    }
  }

  /** @param {number} byte */
  exchange(byte) {
    if (!this.answer && byte !== READ_UNIQUE_ID) this.warn(`unknown command ${byte.toString(16)}`);
    // It is silent during the command and four more bytes.
    this.answer ??= [...Buffer.alloc(5, 0xff), ...this.uniqueId];
    this.received.push(this.answer.shift() ?? 0xff);
  }
}
