import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Chip } from './chip.js';
import { MISS_CYCLES } from './flash-cache.js';

const [FLASH, RAM] = [0x10000000, 0x20000000];
const [MOVS, STORE, WFE, SEV, HALT] = [0x2000, 0x6000, 0xbf20, 0xbf40, 0xe7fe];

/** A chip whose cores start at these addresses. */
function started(first, second) {
  const chip = new Chip(0);
  chip.mcu.core.PC = first;
  for (const word of [0, 7, 0, 0, 1, RAM, RAM + 0x1000, second + 1]) {
    assert.notEqual(chip.second.launch, null);
    chip.second.receive(word);
    assert.equal(chip.first.inbox.pop(), word);
  }
  return chip;
}

function put(chip, address, opcodes) {
  opcodes.forEach((opcode, index) => chip.mcu.writeUint16(address + 2 * index, opcode));
}

test('the second core sleeps until the first signals', () => {
  const chip = started(RAM + 0x100, RAM + 0x400);
  put(chip, RAM + 0x100, [HALT, SEV, HALT]);
  put(chip, RAM + 0x400, [WFE, MOVS + 9, HALT]);
  const { registers } = chip.second.processor.core;
  chip.runUntil(20_000);
  assert.equal(registers[0], 0);
  chip.mcu.core.PC += 2;
  chip.runUntil(40_000);
  assert.equal(registers[0], 9);
});

test('two cores that miss all the time get about one flash between them', () => {
  const fetched = (second) => {
    const chip = started(FLASH, second);
    chip.mcu.flash16.fill(MOVS, 0, 0x20000);
    put(chip, RAM, [HALT]);
    chip.runUntil(1e6);
    return chip.cache.misses / ((chip.mcu.clkSys * 1e-3) / MISS_CYCLES);
  };
  for (const share of [fetched(RAM), fetched(FLASH + 0x10000)]) assert.ok(share > 0.9 && share < 1.1, `${share}`);
});

test("a core's MPU faults it on a forbidden region, and leaves the other core alone", () => {
  for (const [offset, faults] of [[-4, false], [0, true], [0x1ffc, true], [0x2000, false]]) {
    const chip = started(RAM + 0x100, RAM + 0x100);
    put(chip, RAM + 0x100, [STORE, HALT]);
    chip.mcu.writeUint32(RAM + 12, RAM + 0x103);
    const cores = [chip.first.core, chip.second.processor.core];
    for (const core of cores) core.registers[0] = RAM + 0x4000 + offset;
    for (const [register, value] of [[0x9c, RAM + 0x4011], [0xa0, (12 << 1) | 1], [0x94, 5]]) {
      cores[1].writeUint32(0xe000ed00 + register, value);
    }
    chip.runUntil(10_000);
    assert.deepEqual(cores.map((core) => core.IPSR), [0, faults ? 3 : 0]);
  }
});
