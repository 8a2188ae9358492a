/** Does what the boot ROM does with a UF2 file, and refuses what it would. */

import { readFileSync, statSync } from 'node:fs';

export const FLASH_START = 0x10000000;
export const RAM_START = 0x20000000;
const BLOCK = 512;
const PAGE = 256;
const MAGIC = [[0, 0x0a324655], [4, 0x9e5d5157], [508, 0x0ab16f30]];
const HAS_FAMILY = 0x2000;
const [RP2040_FAMILY, RP2350_ARM_FAMILY] = [0xe48bff56, 0xe48bff59];

/**
 * @param {string} path
 * @returns {Buffer}
 */
export function readUf2(path) {
  const file = statSync(path);
  if (!file.isFile()) throw new Error('this is not a file');
  if (file.size > 32 << 20) throw new Error('a UF2 for the largest flash has 32 MiB, and this has more');
  return readFileSync(path);
}

/**
 * @param {Buffer} file
 * @param {Uint8Array} flash as large as the board's
 * @param {boolean} isRp2350
 */
export function flashUf2(file, flash, isRp2350 = false) {
  const blocks = Math.ceil(file.length / BLOCK);
  if (blocks === 0) throw new Error('the file is empty');
  for (let index = 0; index < blocks; index++) {
    const block = file.subarray(index * BLOCK, (index + 1) * BLOCK);
    const word = (/** @type {number} */ offset) => block.readUInt32LE(offset);
    if (block.length < BLOCK || MAGIC.some(([offset, magic]) => word(offset) !== magic)) {
      throw new Error(index === 0 ? 'this is not a UF2 file' : `UF2 block ${index} is damaged`);
    }
    if (!(word(8) & HAS_FAMILY) || word(28) !== (isRp2350 ? RP2350_ARM_FAMILY : RP2040_FAMILY)) {
      throw new Error(`the UF2 is not for an ${isRp2350 ? 'RP2350' : 'RP2040'}`);
    }
    if (word(24) !== blocks) throw new Error(`the UF2 has ${blocks} of its ${word(24)} blocks`);
    const offset = word(12) - FLASH_START;
    if (word(16) !== PAGE || offset % PAGE !== 0 || offset < 0 || offset >= flash.length) {
      throw new Error(`UF2 block ${index} is not a page of this board's flash`);
    }
    flash.set(block.subarray(32, 32 + PAGE), offset);
  }
  if (isRp2350) return;
  if (mpegCrc(flash.subarray(0, PAGE - 4)) !== Buffer.from(flash.subarray(PAGE - 4, PAGE)).readInt32LE()) {
    throw new Error("the image's second-stage boot loader has a wrong checksum");
  }
}

/**
 * CRC-32/MPEG-2.
 * @param {Uint8Array} bytes
 * @returns {number}
 */
export function mpegCrc(bytes) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte << 24;
    for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc < 0 ? 0x04c11db7 : 0);
  }
  return crc;
}
