/**
 * `node main.js BOARD UF2 NOISE`: a handheld that xtask operates.
 *
 * Each line of standard input is a JSON request, `{"do": NAME, ...}`, and gets one line in reply.
 * Times are nanoseconds since power-up. After a reply with `error`, the screen can still be read.
 */

import { createInterface } from 'node:readline';

import { BOARDS } from './boards.js';
import { Chip } from './chip.js';
import { MISS_CYCLES } from './flash-cache.js';
import { Handheld } from './handheld.js';
import { encodePng } from './png.js';
import { Rp2350 } from './rp2350.js';
import { readUf2 } from './uf2.js';

/** @type {Record<string, (handheld: Handheld, request: any) => unknown>} */
const REQUESTS = {
  run: (handheld, { nanoseconds }) => handheld.run(nanoseconds),
  finishTick: (handheld, { later }) => handheld.finishTick(handheld.chip.ticks + later),
  finishPress: (handheld) => handheld.finishTick(handheld.ticksAtButton + 1),
  button: (handheld, { name, down }) => handheld.setButton(name, down),
  send: ({ serial }, { bytes }) => serial.send(bytes),
  reopen: ({ serial }, { dtr }) => serial.reopen(dtr),
  replug: ({ serial }, { dtr }) => serial.replug(dtr),
  echo: ({ serial }) => void (serial.echo = true),
  stopReading: ({ serial }) => void (serial.reading = false),
  identity: ({ serial }) => (serial.ready ? serial.identity : null),
  stepOnly: ({ chip }) => void (rp2040(chip).stepOnly = true),
  fault: ({ chip }) => rp2040(chip).first.raiseHardFault(),
  recurse: ({ chip }, { core }) => rp2040(chip).recurse(core),
  battery: ({ extras }, { millivolts, cable }) => extras?.setBattery(millivolts, cable),
  takeExtras: ({ extras }) => extras?.take() ?? null,
  flash: ({ chip }, { from, to }) => Array.from(chip.mcu.flash.subarray(from, to)),
  setFlash: ({ chip }, { from, bytes }) => chip.mcu.flash.set(bytes, from),
  cutAfter: ({ chip }, { bytes }) => void (rp2040(chip).flash.bytesUntilCut = bytes),
  picture: ({ panel }) => Array.from(panel.picture()),
  brightness: ({ brightness }) => brightness,
  lastChange: ({ panel }, { area }) => Math.ceil(panel.lastChange(area)),
  screenshot: ({ panel, brightness }) => Array.from(encodePng(panel.picture(), brightness)),
  counters: ({ chip }) => {
    const { cache, first, mcu, second } = rp2040(chip);
    const cores = [first, second.processor];
    const [cycles, lowestStacks] = [cores.map((it) => it.cycles), cores.map((it) => it.sprinter.lowestStack)];
    return { hertz: mcu.clkSys, cycles, missCycles: cache.misses * MISS_CYCLES, lowestStacks };
  },
  takeProfile: ({ chip }) => {
    const profile = Array.from(rp2040(chip).samples.values());
    rp2040(chip).samples.clear();
    return profile;
  },
};

/**
 * @param {Chip | Rp2350} chip
 * @returns {Chip}
 */
function rp2040(chip) {
  if (chip instanceof Chip) return chip;
  throw new Error("only the RP2040's emulator counts cycles and makes faults");
}

// rp2040js reports some of what it cannot do in this way.
console.warn = (...words) => {
  throw new Error(words.join(' '));
};

const [board, uf2, noise] = process.argv.slice(2);
const newChip = () => (BOARDS[board].isRp2350 ? new Rp2350() : new Chip(Number(noise)));
/** @type {Handheld | undefined} */
let handheld;
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  let value, error;
  try {
    handheld ??= new Handheld(BOARDS[board], readUf2(uf2), newChip());
    value = REQUESTS[request.do](handheld, request);
  } catch (thrown) {
    error = thrown instanceof Error ? thrown.message : String(thrown);
  }
  const now = Math.ceil(handheld?.chip.clock.nanos ?? 0);
  const log = handheld?.log.splice(0) ?? [];
  const serial = handheld?.serial.received.splice(0) ?? [];
  console.log(JSON.stringify({ now, log, serial, value, error }));
}
