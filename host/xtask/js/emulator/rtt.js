/** Reads the firmware's log as a debug probe does: from a ring buffer in RAM (SEGGER RTT). */

import { RAM_START } from './uf2.js';

const ID = 'SEGGER RTT\0';
/** Offsets of the first channel's fields in the control block. */
const [BUFFER, SIZE, WRITTEN, READ] = [28, 32, 36, 40];

export class Rtt {
  block = -1;

  /** @param {Uint8Array} ram */
  constructor(ram) {
    this.ram = Buffer.from(ram.buffer, ram.byteOffset, ram.length);
  }

  /** @returns {number[]} the bytes logged since the last call */
  drain() {
    if (this.block < 0) this.block = this.ram.indexOf(ID);
    if (this.block < 0) return [];
    const [buffer, size, written, read] = [BUFFER, SIZE, WRITTEN, READ].map((field) =>
      this.ram.readUInt32LE(this.block + field),
    );
    // Start-up may have copied the block's name and not yet its fields.
    if (read === written || Math.max(read, written) >= size || size > this.ram.length) return [];
    const bytes = [];
    for (let at = read; at !== written; at = (at + 1) % size) {
      bytes.push(this.ram[buffer - RAM_START + at]);
    }
    this.ram.writeUInt32LE(written, this.block + READ);
    return bytes;
  }
}
