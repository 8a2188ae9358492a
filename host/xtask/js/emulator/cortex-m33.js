/** What the firmware needs of a Cortex-M33, and rp2350js lacks or gets wrong. */

/** @param {any} mcu */
export function completeProcessors(mcu) {
  allowUnaligned(mcu);
  mendMisreadInstructions(mcu);
  for (const core of mcu.core) {
    // As words, because a JavaScript number may change the bits of a NaN.
    const floats = new Uint32Array(core.regs.s.buffer);
    addInstructions(core, floats);
    keepAcrossExceptions(core, floats);
  }
}

/**
 * A Cortex-M33 reads and writes at any address, and rp2350js only at aligned ones.
 * @param {any} mcu
 */
function allowUnaligned(mcu) {
  for (const bytes of [2, 4]) {
    const [read, write] = [`readUint${8 * bytes}`, `writeUint${8 * bytes}`];
    const [readAligned, writeAligned] = [mcu[read].bind(mcu), mcu[write].bind(mcu)];
    const places = [0, 1, 2, 3].slice(0, bytes);
    mcu[read] = (/** @type {number} */ address) => address % bytes === 0
      ? readAligned(address)
      : places.reduce((word, at) => word + mcu.readUint8(address + at) * 256 ** at, 0);
    mcu[write] = (/** @type {number} */ address, /** @type {number} */ value) => address % bytes === 0
      ? writeAligned(address, value)
      : places.forEach((at) => mcu.writeUint8(address + at, (value >>> (8 * at)) & 0xff));
  }
}

/**
 * rp2350js misreads LDA and STL, of any size. It never reorders, so it is given LDR and STR for them.
 * Its USAT keeps one bit too many, so it is asked for one fewer.
 * @param {any} mcu
 */
function mendMisreadInstructions(mcu) {
  const read = mcu.readUint16;
  mcu.readUint16 = (/** @type {number} */ address) => {
    const [half, start] = [read(address), mcu.core[mcu.currentCore].currentInstrAddr];
    const first = address === start ? half : address === start + 2 && read(start);
    if (address !== start && (first & 0xffd0) === 0xf380 && !(half & 0x8000)) return half - 1;
    const second = (first & 0xffe0) === 0xe8c0 && read(start + 2);
    if ((second & 0x0fcf) !== 0x0f8f) return half;
    return address === start ? 0xf880 | ((second & 0x30) << 1) | (first & 0x1f) : second & 0xf000;
  };
}

/**
 * @param {any} core
 * @param {Uint32Array} floats
 */
function addInstructions(core, floats) {
  const execute = core.executeInstruction.bind(core);
  core.executeInstruction = () => {
    const { chip, regs } = core;
    const { itState, pc } = regs;
    const first = core.waiting ? 0 : chip.readUint16(pc & ~1);
    const isWide = first >= 0xe800;
    const second = isWide ? chip.readUint16((pc & ~1) + 2) : 0;
    // rp2350js's BLX overwrites the link register before it reads where to go.
    const callLink = () => ([regs.pc, regs.lr] = [regs.lr & ~1, regs.pc | 1]);
    const action = (first === 0x47f0 ? callLink : decodeCarrying(regs, first, second)) ??
      (isWide && (decodeArithmetic(regs, first, second) ?? decodeFloat(core, floats, first, second)));
    if (!action) return execute();
    regs.pc = pc + (isWide ? 4 : 2);
    if (!itState || holds(regs, itState >> 4)) action();
    regs.itState = itState & 7 ? (itState & 0xe0) | ((itState << 1) & 0x1f) : 0;
    core.cycles += 1;
    return 1;
  };
}

/**
 * @param {Record<'N' | 'Z' | 'C' | 'V', boolean>} flags
 * @param {number} condition
 */
function holds({ N, Z, C, V }, condition) {
  return [Z, C, N, V, C && !Z, N === V, !Z && N === V, true][condition >> 1] !== Boolean(condition & 1);
}

/**
 * What ADC or SBC does, if it sets the flags. rp2350js sets them wrongly where the carry overflows an operand.
 * @param {any} regs
 * @param {number} first
 * @param {number} second
 * @returns {(() => void) | null}
 */
function decodeCarrying(regs, first, second) {
  const { r } = regs;
  const carry = (/** @type {number[]} */ [d, n, operand, subtracts]) => () => {
    const [a, b] = [r[n], (subtracts ? ~operand : operand) >>> 0];
    const sum = a + b + Number(regs.C);
    r[d] = sum;
    regs.setNZ(r[d]);
    [regs.C, regs.V] = [sum !== r[d], ((a ^ sum) & (b ^ sum)) < 0];
  };
  if (first >> 6 === 0x105 || first >> 6 === 0x106) {
    return regs.itState ? null : carry([first & 7, first & 7, r[(first >> 3) & 7], first & 0x80]);
  }
  const wide = (/** @type {number} */ operand) => carry([(second >> 8) & 15, first & 15, operand, first & 0x20]);
  if ((first & 0xffd0) === 0xeb50) {
    const [shift, word] = [((second >> 10) & 28) | ((second >> 6) & 3), r[second & 15]];
    return wide([word << shift, word >>> shift, word >> shift][(second >> 4) & 3]);
  }
  if ((first & 0xfbd0) !== 0xf150 || second & 0x8000) return null;
  const [form, byte] = [((first >> 7) & 8) | (second >> 12), second & 0xff];
  const turn = 2 * form + (byte >> 7);
  return wide(form < 4 ? byte * [1, 0x10001, 0x1000100, 0x1010101][form] : (byte | 0x80) << (32 - turn));
}

/**
 * What SMLAD, UMLAL or a wide ADR does. rp2350js lacks the first, rounds the second and misaligns the third.
 * @param {any} regs
 * @param {number} first
 * @param {number} second
 * @returns {(() => void) | null}
 */
function decodeArithmetic(regs, first, second) {
  const { r } = regs;
  const [n, a, d, m] = [first & 15, second >> 12, (second >> 8) & 15, second & 15];
  if ((first & 0xfff0) === 0xfb20 && !(second & 0xf0)) {
    const low = (/** @type {number} */ word) => (word << 16) >> 16;
    return () => (r[d] = r[a] + low(r[n]) * low(r[m]) + (r[n] >> 16) * (r[m] >> 16));
  }
  if ((first & 0xfff0) === 0xfbe0 && !(second & 0xf0)) {
    return () => {
      const sum = BigInt(r[n]) * BigInt(r[m]) + (BigInt(r[d]) << 32n) + BigInt(r[a]);
      [r[a], r[d]] = [Number(sum & 0xffffffffn), Number(sum >> 32n)];
    };
  }
  if (![0xf20f, 0xf2af].includes(first & 0xfbff) || second & 0x8000) return null;
  const offset = ((first << 1) & 0x800) | (a << 8) | (second & 0xff);
  return () => (r[d] = (regs.pc & ~3) + (first & 0x80 ? -offset : offset));
}

/**
 * What VMLA, VMINNM, VMAXNM or a move of doubles does. The chip has no arithmetic on doubles, but passes them in registers.
 * @param {any} core
 * @param {Uint32Array} floats
 * @param {number} first
 * @param {number} second
 * @returns {(() => void) | null}
 */
function decodeFloat(core, floats, first, second) {
  const { chip, regs } = core;
  const { r } = regs;
  const [n, t, m, isLoad] = [first & 15, second >> 12, second & 15, first & 0x10];
  // With the unit off, rp2350js faults as the chip would.
  if (!(core.ppb().cpacr & (1 << 20))) return null;
  const { s } = regs;
  const [d, a, b] = [2 * t + ((first >> 6) & 1), 2 * n + ((second >> 7) & 1), 2 * m + ((second >> 5) & 1)];
  if ((first & 0xffbf) === 0xeeb0 && (second & 0x0fd0) === 0x0a40) return () => (floats[d] = floats[b]);
  if ((first & 0xffb0) === 0xee00 && (second & 0x0f50) === 0x0a00) return () => (s[d] += Math.fround(s[a] * s[b]));
  if ((first & 0xffb0) === 0xfe80 && (second & 0x0f10) === 0x0a00) {
    const [x, y] = [Number.isNaN(s[a]) ? s[b] : s[a], Number.isNaN(s[b]) ? s[a] : s[b]];
    return () => (s[d] = second & 0x40 ? Math.min(x, y) : Math.max(x, y));
  }
  if ((first & 0xfe00) !== 0xec00 || (second & 0x0f00) !== 0x0b00) return null;
  if ((first & 0xffe0) === 0xec40) {
    return isLoad ? () => ([r[t], r[n]] = floats.subarray(2 * m)) : () => floats.set([r[t], r[n]], 2 * m);
  }
  return () => {
    const [isBefore, isUp, writesBack] = [first & 0x100, first & 0x80, first & 0x20];
    const base = n === 15 ? regs.pc & ~3 : r[n];
    const moved = base + (isUp ? 4 : -4) * (second & 0xff);
    for (let word = 0; word < (isBefore && !writesBack ? 2 : second & 0xff); word++) {
      const address = (isBefore ? moved : base) + 4 * word;
      if (isLoad) floats[2 * t + word] = chip.readUint32(address);
      else chip.writeUint32(address, floats[2 * t + word]);
    }
    if (writesBack) r[n] = moved;
  };
}

/**
 * The chip stacks the first sixteen floats when an exception comes.
 * @param {any} core
 * @param {Uint32Array} floats
 */
function keepAcrossExceptions(core, floats) {
  /** @type {Uint32Array[]} */
  const stacked = [];
  const [enter, leave] = [core.exceptionEntry.bind(core), core.exceptionReturn.bind(core)];
  core.exceptionEntry = (/** @type {number} */ exception) => {
    stacked.push(floats.slice(0, 16));
    return enter(exception);
  };
  core.exceptionReturn = (/** @type {number} */ code) => {
    const result = leave(code);
    floats.set(stacked.pop() ?? []);
    return result;
  };
}
