/**
 * How each board is wired, from its maker's sources.
 *
 * The firmware has its own copy of these numbers, so a slip in either shows as a dead button or a
 * dark screen.
 */

/**
 * @typedef {object} Board
 * @property {number} spi which SPI controller drives the panel
 * @property {Record<'clock' | 'data' | 'select' | 'command' | 'reset' | 'backlight', number>} panel
 * @property {number} upright the panel's MADCTL value under which the player sees it upright
 * @property {Record<string, number>} buttons
 * @property {number} flashBytes
 * @property {boolean} [isRp2350]
 * @property {{ speaker: number, light: number[], cable: number, vsync: number }} [extras]
 */

/** @type {Record<string, Board>} */
export const BOARDS = {
  picosystem: {
    spi: 0,
    panel: { clock: 6, data: 7, select: 5, command: 9, reset: 4, backlight: 12 },
    upright: 0x04,
    buttons: { up: 23, down: 20, left: 22, right: 21, a: 18, b: 19, x: 17, y: 16 },
    flashBytes: 16 << 20,
    extras: { speaker: 11, light: [14, 13, 15], cable: 2, vsync: 8 },
  },
  'pico-lcd': {
    spi: 1,
    panel: { clock: 10, data: 11, select: 9, command: 8, reset: 12, backlight: 13 },
    upright: 0x70,
    buttons: { up: 2, down: 18, left: 16, right: 20, a: 15, b: 17, x: 19, y: 21 },
    flashBytes: 2 << 20,
  },
};
BOARDS['pico2-lcd'] = { ...BOARDS['pico-lcd'], flashBytes: 4 << 20, isRp2350: true };
