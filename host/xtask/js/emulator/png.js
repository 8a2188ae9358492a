/** Writes screenshots. */

import { PNG } from 'pngjs';

const RGB = 2;
/** The backlight's duty at which a picture has its true colours: the firmware's default. */
const USUAL = 0.45;

/**
 * @param {Uint16Array} pixels a square of RGB565, row by row
 * @param {number} brightness from 0 to 1
 * @returns {Buffer}
 */
export function encodePng(pixels, brightness) {
  const side = Math.sqrt(pixels.length);
  // The backlight scales light, and a PNG's values are gamma-encoded.
  const white = 255 * Math.min(1, brightness / USUAL) ** (1 / 2.2);
  const png = new PNG({ width: side, height: side });
  pixels.forEach((pixel, index) => {
    const channels = [(pixel >> 11) / 31, ((pixel >> 5) & 63) / 63, (pixel & 31) / 31];
    png.data.set([...channels.map((channel) => Math.round(channel * white)), 255], 4 * index);
  });
  // Flat colours pack best with no filter and zlib's plain strategy.
  return PNG.sync.write(png, { colorType: RGB, filterType: 0, deflateStrategy: 0 });
}
