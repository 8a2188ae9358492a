import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Chip } from './chip.js';

const VOLTAGE = 0x40064000;
const [MILLIVOLTS_1050, MILLIVOLTS_1100, MILLIVOLTS_1150] = [0xa1, 0xb1, 0xc1];

/** A chip that is given a voltage, waits, and then runs from its PLL at 1,200 MHz over `divisors`. */
function started(voltage, nanoseconds, [first, second]) {
  const { clock, mcu } = new Chip(1);
  mcu.writeUint32(VOLTAGE, voltage);
  clock.tick(nanoseconds);
  const pll = [[0x40028000, 1], [0x40028008, 100], [0x4002800c, (first << 16) | (second << 12)], [0x40028004, 4]];
  for (const [address, value] of [...pll, [0x4000803c, 1]]) mcu.writeUint32(address, value);
  return mcu;
}

test('200 MHz needs a raised voltage that has settled, and stays raised', () => {
  assert.equal(started(MILLIVOLTS_1100, 0, [5, 2]).clkSys, 120e6);
  assert.throws(() => started(MILLIVOLTS_1100, 2e6, [6, 1]), /200 MHz on a supply of 1100 mV/);
  assert.throws(() => started(MILLIVOLTS_1150, 0.9e6, [6, 1]), /not settled/);
  const mcu = started(MILLIVOLTS_1150, 1e6, [6, 1]);
  assert.equal(mcu.clkSys, 200e6);
  assert.throws(() => mcu.writeUint32(VOLTAGE, MILLIVOLTS_1100), /1100 mV/);
});

test('an overclock and a low voltage are faults', () => {
  assert.throws(() => started(MILLIVOLTS_1150, 2e6, [5, 1]), /240 MHz/);
  assert.throws(() => started(MILLIVOLTS_1050, 0, [5, 2]), /1050 mV/);
});
