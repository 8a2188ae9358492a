/**
 * `node main.js BOARD UF2 NOISE`: a handheld that xtask operates.
 *
 * Each line of standard input is a JSON request, `{"do": NAME, ...}`, and gets one line in reply.
 * Times are nanoseconds since power-up. After a reply with `error`, the screen can still be read.
 */

import { createInterface } from 'node:readline';

import { BOARDS } from './boards.js';
import { MISS_CYCLES } from './flash-cache.js';
import { Handheld } from './handheld.js';
import { encodePng } from './png.js';
import { readUf2 } from './uf2.js';

/** @type {Record<string, (handheld: Handheld, request: any) => unknown>} */
const REQUESTS = {
  run: (handheld, { nanoseconds }) => handheld.run(nanoseconds),
  finishTick: (handheld, { later }) => handheld.finishTick(later),
  button: (handheld, { name, down }) => handheld.setButton(name, down),
  send: ({ serial }, { bytes }) => serial.send(bytes),
  reopen: ({ serial }, { dtr }) => serial.reopen(dtr),
  replug: ({ serial }, { dtr }) => serial.replug(dtr),
  echo: ({ serial }) => void (serial.echo = true),
  stopReading: ({ serial }) => void (serial.reading = false),
  identity: ({ serial }) => (serial.ready ? serial.identity : null),
  stepOnly: ({ chip }) => void (chip.stepOnly = true),
  fault: ({ chip }) => chip.raiseHardFault(),
  flash: ({ chip }, { from, to }) => Array.from(chip.mcu.flash.subarray(from, to)),
  setFlash: ({ chip }, { from, bytes }) => chip.mcu.flash.set(bytes, from),
  cutAfter: ({ chip }, { bytes }) => void (chip.flash.bytesUntilCut = bytes),
  picture: ({ panel }) => Array.from(panel.picture()),
  brightness: ({ brightness }) => brightness,
  lastChange: ({ panel }, { area }) => Math.ceil(panel.lastChange(area)),
  screenshot: ({ panel, brightness }) => Array.from(encodePng(panel.picture(), brightness)),
  counters: ({ chip }) => ({
    hertz: chip.mcu.clkSys,
    cycles: chip.cycles,
    missCycles: chip.cache.misses * MISS_CYCLES,
    lowestStack: chip.sprinter.lowestStack,
  }),
  takeProfile: ({ chip }) => {
    const profile = Array.from(chip.samples.values());
    chip.samples.clear();
    return profile;
  },
};

// rp2040js reports some of what it cannot do in this way.
console.warn = (...words) => {
  throw new Error(words.join(' '));
};

const [board, uf2, noise] = process.argv.slice(2);
/** @type {Handheld | undefined} */
let handheld;
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  let value, error;
  try {
    handheld ??= new Handheld(BOARDS[board], readUf2(uf2), Number(noise));
    value = REQUESTS[request.do](handheld, request);
  } catch (thrown) {
    error = thrown instanceof Error ? thrown.message : String(thrown);
  }
  const now = Math.ceil(handheld?.chip.clock.nanos ?? 0);
  const log = handheld?.log.splice(0) ?? [];
  const serial = handheld?.serial.received.splice(0) ?? [];
  console.log(JSON.stringify({ now, log, serial, value, error }));
}
