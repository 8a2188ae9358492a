/** The page of `cargo xtask play`. It sends the buttons, and shows and sounds what comes back. */

/** The keys of each button, in the order of the handheld's. */
const KEYS = [['arrowup'], ['arrowdown'], ['arrowleft'], ['arrowright'], ['a', ' ', 'enter'], ['b', 'z'], ['x', 'c'], ['y', 'escape']];
const SIDE = 240;
/** The pitch in two bytes, the volume and the backlight in percent, and the LED's three colours. */
const HEADER = 7;
/** The backlight at which the screen looks as it was drawn. */
const USUAL_PERCENT = 45;

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));
const screen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
/** Each set of held buttons that the handheld has yet to see, so that no quick tap is lost. */
const unseen = [0];
/** @type {{ oscillator: OscillatorNode, gain: GainNode } | undefined} A browser allows none before a key. */
let speaker;

/** @param {KeyboardEvent} event */
function onKey(event) {
  const button = KEYS.findIndex((keys) => keys.includes(event.key.toLowerCase()));
  const isDown = event.type === 'keydown';
  if (button < 0 || (isDown && (event.ctrlKey || event.metaKey || event.altKey))) return;
  event.preventDefault();
  speaker ??= startSpeaker();
  const held = unseen[unseen.length - 1];
  if (!event.repeat) unseen.push(isDown ? held | (1 << button) : held & ~(1 << button));
}

function startSpeaker() {
  const audio = new AudioContext();
  const [oscillator, gain] = [new OscillatorNode(audio, { type: 'square' }), new GainNode(audio, { gain: 0 })];
  oscillator.connect(gain).connect(audio.destination);
  oscillator.start();
  return { oscillator, gain };
}

/**
 * @param {number} hertz
 * @param {number} percent
 */
function sound(hertz, percent) {
  if (!speaker) return;
  speaker.oscillator.frequency.value = hertz;
  speaker.gain.gain.value = percent / 1000;
}

/** @param {DataView} frame the header, and then the pixels as RGB565 if they have changed */
function show(frame) {
  const [volume, backlight, ...light] = [2, 3, 4, 5, 6].map((at) => frame.getUint8(at));
  sound(frame.getUint16(0, true), volume);
  canvas.style.filter = `brightness(${Math.sqrt(Math.min(1, backlight / USUAL_PERCENT))})`;
  canvas.style.boxShadow = `0 0 32px rgb(${light.join(' ')})`;
  if (frame.byteLength === HEADER) return;
  const image = new ImageData(SIDE, SIDE);
  for (let pixel = 0; pixel < SIDE * SIDE; pixel++) {
    const colour = frame.getUint16(HEADER + 2 * pixel, true);
    image.data[4 * pixel] = (colour >> 11) * (255 / 31);
    image.data[4 * pixel + 1] = ((colour >> 5) & 63) * (255 / 63);
    image.data[4 * pixel + 2] = (colour & 31) * (255 / 31);
    image.data[4 * pixel + 3] = 255;
  }
  screen.putImageData(image, 0, 0);
}

addEventListener('keydown', onKey);
addEventListener('keyup', onKey);
addEventListener('blur', () => unseen.push(0));
// A hidden page asks for no frames, so the game and its note stand still.
document.addEventListener('visibilitychange', () => sound(0, 0));

try {
  for (let picture = ''; ; ) {
    if (unseen.length > 1) unseen.shift();
    const response = await fetch('frame', { headers: { 'X-Buttons': String(unseen[0]), 'X-Picture': picture } });
    if (!response.ok) throw new Error(await response.text());
    picture = response.headers.get('X-Picture') ?? '';
    show(new DataView(await response.arrayBuffer()));
    await new Promise(requestAnimationFrame);
  }
} catch (error) {
  sound(0, 0);
  const status = /** @type {HTMLElement} */ (document.getElementById('status'));
  status.textContent = `The handheld is off (${error}). Run cargo xtask play, and reload.`;
}
