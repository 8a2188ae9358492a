import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Chip } from './chip.js';

const [FLASH, RAM] = [0x10000000, 0x20000000];
const [CONTROL, ENABLE, DATA, SELECT] = [0x18000000, 0x18000008, 0x18000060, 0x4001800c];
const [LOW, HIGH] = [0x200, 0x300];

/** Finds a routine of the boot ROM and calls it, as a program does. */
function callRom(chip, tag, ...values) {
  const { core } = chip.mcu;
  const call = (address) => {
    Object.assign(core, { PC: address & ~1, LR: RAM + 1 });
    chip.first.step();
    assert.equal(core.PC, RAM);
  };
  core.registers.set([core.readUint16(0x14), Buffer.from(tag).readUInt16LE()]);
  call(core.readUint16(0x18));
  const routine = core.registers[0];
  core.registers.set(values);
  call(routine);
}

test('the flash gives its id only to a command, and is no memory until it is set up again', () => {
  const chip = new Chip(0x1234);
  const { core } = chip.mcu;
  assert.throws(() => core.writeUint32(SELECT, LOW), /while it is mapped/);
  callRom(chip, 'EX');
  core.writeUint32(SELECT, LOW);
  assert.throws(() => core.writeUint32(DATA, 0xc7), /unknown command c7/);
  const answer = Buffer.alloc(13, 0x4b).map((byte) => (core.writeUint32(DATA, byte), core.readUint32(DATA)));
  assert.equal(answer.toString('hex'), 'ffffffffffe66000001234002f');

  const setUp = () => (core.writeUint32(CONTROL, 0x300), core.writeUint32(ENABLE, 1));
  core.writeUint32(SELECT, HIGH);
  setUp();
  core.PC = FLASH;
  assert.throws(() => chip.runUntil(1000), /during a command/);
  callRom(chip, 'FC');
  setUp();
  assert.equal(core.readUint32(FLASH), chip.mcu.readUint32(FLASH));
});

test('programming clears bits, an erase takes its time, and a cut stops either', () => {
  const chip = new Chip(0);
  const { flash, sram } = chip.mcu;
  assert.throws(() => callRom(chip, 'RE', 4096, 4096), /while it is mapped/);
  callRom(chip, 'EX');
  assert.throws(() => callRom(chip, 'RE', 256, 4096), /whole units/);
  assert.throws(() => callRom(chip, 'RP', 4096, FLASH, 256), /not in RAM/);
  for (const byte of [0x3c, 0x0f]) {
    sram.fill(byte);
    callRom(chip, 'RP', 4096, RAM, 256);
  }
  assert.deepEqual([flash[4095], flash[4096], flash[4351], flash[4352]], [0xff, 0x0c, 0x0c, 0xff]);

  const before = chip.clock.nanos;
  chip.flash.bytesUntilCut = 10;
  callRom(chip, 'RE', 4096, 4096);
  assert.deepEqual([flash[4105], flash[4106]], [0xff, 0x0c]);
  assert.ok(chip.clock.nanos - before >= 45e6);
});

test('any other routine of the boot ROM ends the run', () => {
  assert.throws(() => callRom(new Chip(0), 'UB'), /not emulated/);
});
