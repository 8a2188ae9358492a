import assert from 'node:assert/strict';
import { test } from 'node:test';

import { RP2040 } from 'rp2040js';

import { Chip } from './chip.js';
import { FlashCache, MISS_CYCLES } from './flash-cache.js';

const FLASH = 0x10000000;
const RAM = 0x20000000;
const EDGES = [0, 1, 2, 31, 32, 33, 255, 0x7ffffffe, 0x7fffffff, 0x80000000, 0x80000001, 0xfffffffe, 0xffffffff];

/** The ADCS and SBCS cases in which a core's result or flags differ from the architecture's. */
function wrongCarries(mcu) {
  const wrong = [];
  for (const [opcode, invert] of [[0x4148, 0], [0x4188, -1]]) {
    for (const [a, b, carry] of EDGES.flatMap((a) => EDGES.flatMap((b) => [[a, b, 0], [a, b, 1]]))) {
      mcu.writeUint16(RAM, opcode);
      Object.assign(mcu.core, { PC: RAM, C: carry === 1 }).registers.set([a, b]);
      mcu.core.executeInstruction();
      const unsigned = a + ((b ^ invert) >>> 0) + carry;
      const signed = (a | 0) + (b ^ invert) + carry;
      const { registers, C, V } = mcu.core;
      if (registers[0] !== unsigned >>> 0 || C !== unsigned > 0xffffffff || V !== (signed !== (signed | 0))) {
        wrong.push([opcode, a, b, carry]);
      }
    }
  }
  return wrong;
}

test('ADCS and SBCS are wrong in rp2040js, and right once mended', () => {
  assert.notDeepEqual(wrongCarries(new RP2040()), []);
  assert.deepEqual(wrongCarries(new Chip(0).mcu), []);
});

test('a handler starts with an even PC', () => {
  const chip = new Chip(0);
  Object.assign(chip.mcu.core, { VTOR: RAM, SP: RAM + 0x1000 });
  chip.mcu.writeUint32(RAM + 12, RAM + 0x101);
  chip.first.raiseHardFault();
  assert.equal(chip.mcu.core.PC, RAM + 0x100);
});

test('what would fault on the real chip ends the run', () => {
  const [LOAD, STORE, UNDEFINED] = [0x6800, 0x6000, 0xde00];
  for (const [opcode, address, cause] of [
    [LOAD, 0x10, /boot ROM/],
    [LOAD, RAM + 2, /unaligned read/],
    [LOAD, RAM + 0x42000, /invalid memory address/],
    [STORE, RAM + 1, /unaligned write/],
    [STORE, FLASH, /read-only/],
    [UNDEFINED, 0, /undefined instruction/],
  ]) {
    const chip = new Chip(0);
    chip.mcu.writeUint16(RAM, opcode);
    Object.assign(chip.mcu.core, { PC: RAM }).registers[0] = address;
    assert.throws(() => chip.runUntil(8), cause);
  }
});

test('the cache holds 16 KiB, in two ways', () => {
  const sweep = (cache, bytes) => {
    const before = cache.misses;
    for (let offset = 0; offset < bytes; offset += 2) cache.read(FLASH + offset);
    return cache.misses - before;
  };
  const cache = new FlashCache();
  assert.deepEqual([sweep(cache, 16384), sweep(cache, 16384)], [4096, 0]);
  // One more line shares a set with two others, and the three then evict each other in turn.
  assert.deepEqual([sweep(cache, 16392), sweep(cache, 16392)], [2, 6]);
});

test('a miss fills half a line, and the halves come and go together', () => {
  const cache = new FlashCache();
  const missed = (...offsets) => offsets.map((offset) => Number(cache.read(FLASH + offset)));
  assert.deepEqual(missed(4, 7, 0, 3, 4), [1, 0, 1, 0, 0]);
  // Both halves took one way, so another line fits in the set.
  assert.deepEqual(missed(8192, 0, 4, 8192), [1, 0, 0, 0]);
  // A line that takes the place of a full one inherits neither half.
  assert.deepEqual(missed(16384, 16388, 8192, 4, 0), [1, 1, 0, 1, 1]);
});

test('code in flash pays for each new word, and code in RAM does not', () => {
  for (const [start, cycles] of [[FLASH, 8 + 4 * MISS_CYCLES], [RAM, 8]]) {
    const chip = new Chip(0);
    for (let offset = 0; offset < 16; offset += 4) chip.mcu.writeUint32(start + offset, 0x20002000);
    chip.mcu.core.PC = start;
    chip.runUntil(8 * cycles);
    assert.deepEqual([chip.mcu.core.PC, chip.first.cycles], [start + 16, cycles]);
  }
});

test('the fast path equals rp2040js for every opcode that it takes', () => {
  let state = 1;
  const random = () => ((state ^= state << 13), (state ^= state >>> 17), (state ^= state << 5)) >>> 0;
  const WINDOW = 2048;
  const operands = [
    () => random(),
    () => EDGES[random() % EDGES.length],
    () => random() % 64,
    () => (random() & 1 ? RAM : FLASH) + 256 + (random() % 256),
    () => (random() & 1 ? RAM : FLASH) + 256 + 4 * (random() % 64),
  ];
  const chips = [new Chip(0), new Chip(0)];
  const [fast, plain] = chips;
  const noise = Uint8Array.from({ length: WINDOW }, random);
  const view = ({ cache, mcu: { core, sram } }) =>
    [...core.registers, core.APSR, cache.misses, Buffer.compare(sram.subarray(0, WINDOW), plain.mcu.sram.subarray(0, WINDOW))].join();

  const taken = new Set();
  for (let trial = 0; trial < 6 * 65536; trial++) {
    const opcode = trial & 0xffff;
    const registers = Array.from({ length: 16 }, () => operands[random() % operands.length]());
    registers[13] = RAM + 512 + 4 * (random() % 64);
    registers[15] = (random() & 1 ? RAM : FLASH) + 2 * (random() % 64);
    const [flags, following] = [random(), random() | 0xd000];
    for (const { mcu } of chips) {
      for (const memory of [mcu.sram, mcu.flash]) memory.set(noise);
      const code = new DataView((registers[15] < RAM ? mcu.flash : mcu.sram).buffer);
      code.setUint32(registers[15] & 0xff, opcode | (following << 16), true);
      Object.assign(mcu.core, { APSR: flags }).registers.set(registers);
    }
    const before = plain.first.cycles;
    const cycles = fast.first.sprinter.run(1);
    if (cycles > 0) {
      taken.add(opcode);
      plain.first.step();
    }
    // An instruction that it leaves must be left untouched.
    assert.equal(`${view(fast)} ${cycles}`, `${view(plain)} ${plain.first.cycles - before}`, `opcode ${opcode.toString(16)}`);
  }
  assert.ok(taken.size > 45_000, `only ${taken.size} opcodes were compared`);
});
