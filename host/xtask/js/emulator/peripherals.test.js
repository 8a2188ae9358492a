import assert from 'node:assert/strict';
import { test } from 'node:test';

import { PNG } from 'pngjs';

import { encodePng } from './png.js';
import { Rtt } from './rtt.js';
import { SIDE, St7789 } from './st7789.js';
import { flashUf2, mpegCrc } from './uf2.js';

const SECOND = 1e9;

/** A panel, mounted so that `upright` suits it, after these commands and a red pixel at 1, 0. */
function panelAfter(upright, commands) {
  const panel = new St7789(upright);
  panel.reset(0);
  const draw = [[0x2a, 0, 1, 0, 1], [0x2b, 0, 0, 0, 0], [0x2c, 0xf8, 0x00]];
  [...commands, ...draw].forEach(([command, ...data], index) => {
    panel.receiveCommand(command, (index + 1) * SECOND);
    for (const byte of data) panel.receiveData(byte, (index + 1) * SECOND);
  });
  return panel;
}

const AWAKE = [[0x11], [0x29], [0x3a, 0x55]];

test('a pixel is where and what it should be only under the right settings', () => {
  const upright = panelAfter(0x70, [...AWAKE, [0x21], [0x36, 0x60]]);
  assert.equal(upright.picture()[1], 0xf800);
  assert.equal(upright.lastChange({ x: 1, y: 0, width: 1, height: 1 }), 8 * SECOND);
  assert.equal(upright.lastChange({ x: 2, y: 0, width: 9, height: 9 }), 0);
  assert.equal(panelAfter(0x70, [...AWAKE, [0x21]]).picture()[(SIDE - 2) * SIDE], 0xf800);
  assert.equal(panelAfter(0, AWAKE).picture()[1], 0x07ff);
  assert.equal(panelAfter(0, [...AWAKE, [0x21], [0x36, 0x08]]).picture()[1], 0x001f);
  assert.ok(panelAfter(0, [[0x3a, 0x55]]).picture().every((pixel) => pixel === 0));
});

test('the panel refuses what a real one would garble', () => {
  assert.throws(() => panelAfter(0, [[0x11]]), /16 bits/);
  assert.throws(() => panelAfter(0, [[0xb2, 1]]), /short/);
  assert.throws(() => panelAfter(0, [[0x36, 1, 2]]), /too many/);
  assert.throws(() => [0, 0].reduce((panel, byte) => (panel.receiveData(byte, 0), panel), panelAfter(0, AWAKE)), /more pixels/);
  const panel = new St7789(0);
  assert.throws(() => panel.receiveCommand(0x29, SECOND), /before one/);
  panel.reset(0);
  assert.throws(() => panel.receiveCommand(0x11, 0.1 * SECOND), /too soon/);
});

test('a UF2 is flashed only if the boot ROM would take it', () => {
  assert.equal(mpegCrc(Buffer.from('123456789')), 0x0376e6e7);
  const file = Buffer.alloc(512, 7);
  [0x0a324655, 0x9e5d5157, 0x2000, 0x10000000, 256, 0, 1, 0xe48bff56].forEach((word, i) => file.writeUInt32LE(word, 4 * i));
  file.writeInt32LE(mpegCrc(file.subarray(32, 284)), 284);
  file.writeUInt32LE(0x0ab16f30, 508);
  const flash = new Uint8Array(1024);
  flashUf2(file, flash);
  assert.deepEqual([flash[0], flash[256]], [7, 0]);

  for (const [offset, cause] of [[0, /not a UF2/], [13, /not a page/], [24, /1 of its/], [28, /not for an RP2040/], [40, /checksum/]]) {
    assert.throws(() => flashUf2(Buffer.from(file).fill(0x66, offset, offset + 1), flash), cause);
  }
  for (let length = 0; length < 512; length++) {
    assert.throws(() => flashUf2(file.subarray(0, length), flash), /empty|not a UF2/);
  }
});

test('the log is read across the end of its ring, once', () => {
  const ram = Buffer.alloc(256);
  ram.write('SEGGER RTT\0', 16);
  [0x20000080, 4, 1, 3].forEach((word, i) => ram.writeUInt32LE(word, 16 + 28 + 4 * i));
  ram.set([2, 0, 0, 1], 0x80);
  const rtt = new Rtt(ram);
  assert.deepEqual([rtt.drain(), rtt.drain()], [[1, 2], []]);
});

test('a PNG holds the pixels in RGB order', () => {
  const png = encodePng(Uint16Array.of(0xf800, 0x07e0, 0x001f, 0xffff), 1);
  assert.equal(PNG.sync.read(png).data.toString('hex'), 'ff0000ff00ff00ff0000ffffffffffff');
});
