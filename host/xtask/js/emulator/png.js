/** Writes screenshots. */

import { crc32, deflateSync } from 'node:zlib';

/**
 * @param {Uint16Array} pixels a square of RGB565, row by row
 * @param {number} brightness from 0 to 1
 * @returns {Buffer}
 */
export function encodePng(pixels, brightness) {
  const side = Math.sqrt(pixels.length);
  // The backlight scales light, and a PNG's values are gamma-encoded.
  const white = 255 * brightness ** (1 / 2.2);
  /** @type {number[]} */
  const rows = [];
  pixels.forEach((pixel, index) => {
    if (index % side === 0) rows.push(0); // This row has no filter.
    const channels = [(pixel >> 11) / 31, ((pixel >> 5) & 63) / 63, (pixel & 31) / 31];
    rows.push(...channels.map((channel) => Math.round(channel * white)));
  });
  const eightBitRgb = Buffer.of(8, 2, 0, 0, 0);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', Buffer.concat([word(side), word(side), eightBitRgb])),
    chunk('IDAT', deflateSync(Buffer.from(rows), { level: 9 })),
    chunk('IEND', Buffer.of()),
  ]);
}

/**
 * @param {string} type
 * @param {Buffer} data
 * @returns {Buffer}
 */
function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([word(data.length), body, word(crc32(body))]);
}

/**
 * @param {number} value
 * @returns {Buffer}
 */
function word(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
