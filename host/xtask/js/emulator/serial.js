/** The computer at the other end of the USB cable. It opens the serial port as soon as there is one. */

/** @typedef {import('rp2040js').RP2040} RP2040 */
/** @typedef {{ vendor: number, product: number, name: string, serialNumber: string }} Identity */
/**
 * Yields requests to the control endpoint (type, request, value, index, length), and is given the answers.
 * @template T
 * @typedef {Generator<number[], T, Buffer>} Requests
 */

const PACKET = 64;
/** A full-speed packet is on the wire for about this long. */
const PACKET_MICROSECONDS = 50;
const RESET_NANOSECONDS = 10e6;
const [DEVICE, CONFIGURATION, STRING] = [1, 2, 3];
const ENGLISH = 0x409;
const DTR_AND_RTS = 3;
/** The controller's bits for the state of the wires, and their value on an idle bus. */
const [LINE_STATE, IDLE] = [0xc, 0x4];
/** The words of the controller's memory that offer a packet on an endpoint other than 0. */
const SENDING = Array.from({ length: 15 }, (_, index) => 0x88 + 8 * index);

export class SerialHost {
  /** @type {number[]} Bytes from the device that nobody has taken yet. */
  received = [];
  /** @type {Buffer} Bytes that the device has not yet made room for. */
  unsent = Buffer.of();
  /** @type {{ endpoint: number, size: number } | null} The room that the device has offered. */
  offer = null;
  /** @type {Identity | null} Set once the port has appeared. */
  identity = null;
  /** @type {Requests<void> | null} What the control endpoint is busy with. */
  task = null;
  answer = Buffer.of();
  wanted = 0;
  reading = true;
  /** Sends back what it reads, as a terminal does unless told not to. */
  echo = false;

  /** @param {RP2040} chip */
  constructor({ clock, usbCtrl: controller, usbDPRAMView: memory }) {
    this.controller = controller;
    this.memory = memory;
    this.nextRequest = clock.createAlarm(() => this.request());
    // rp2040js never sets the state of the wires, for which the cure for RP2040-E5 waits.
    this.endOfReset = clock.createAlarm(() => {
      const registers = /** @type {any} */ (controller);
      registers.sieStatus = (registers.sieStatus & ~LINE_STATE) | IDLE;
    });
    controller.onUSBEnabled = () => this.replug(true);
    controller.onResetReceived = () => this.nextRequest.schedule(1e6);
    controller.onEndpointWrite = (endpoint, bytes) => (endpoint ? this.read(bytes) : this.hear(bytes));
    // rp2040js would answer at once with an empty packet. A computer sends none until it has data.
    controller.onEndpointRead = (endpoint, size) => {
      if (endpoint === 0) return;
      this.offer = { endpoint, size };
      this.deliver();
    };
    // It would also take each packet at once. A real one stays in the device until it is asked for.
    this.transfer = controller.DPRAMUpdated.bind(controller);
    controller.DPRAMUpdated = (offset, value) => {
      if (this.reading || !SENDING.includes(offset)) this.transfer(offset, value);
    };
  }

  /** @returns {boolean} whether the port has appeared, and is not being opened or closed */
  get ready() {
    return this.identity !== null && this.task === null;
  }

  /**
   * Resets the bus, as plugging the cable in does, and finds the port afresh.
   * @param {boolean} dtr whether the program that then opens it raises DTR
   */
  replug(dtr) {
    this.leave();
    this.identity = this.offer = null;
    this.task = this.enumerate(dtr);
    this.controller.resetDevice();
    this.endOfReset.schedule(RESET_NANOSECONDS);
  }

  /**
   * Closes the port, and has another program open it.
   * @param {boolean} dtr whether that one raises DTR
   */
  reopen(dtr) {
    if (!this.ready) throw new Error('the USB serial port is not open');
    this.leave();
    this.task = this.open(dtr);
    this.nextRequest.schedule(1e6);
  }

  leave() {
    this.unsent = Buffer.of();
    this.reading = this.echo = false;
  }

  /** @param {number[]} bytes */
  send(bytes) {
    if (!this.ready) throw new Error('the USB serial port is not open');
    this.unsent = Buffer.concat([this.unsent, Buffer.from(bytes)]);
    this.deliver();
  }

  deliver() {
    if (!this.offer || this.unsent.length === 0) return;
    const { endpoint, size } = this.offer;
    this.offer = null;
    this.controller.endpointReadDone(endpoint, this.unsent.subarray(0, size), PACKET_MICROSECONDS);
    this.unsent = this.unsent.subarray(size);
  }

  /** @param {Uint8Array} bytes */
  read(bytes) {
    this.received.push(...bytes);
    if (this.echo) this.send([...bytes].flatMap((byte) => (byte === 10 ? [13, 10] : byte)));
  }

  /**
   * @param {boolean} dtr
   * @returns {Requests<void>}
   */
  *enumerate(dtr) {
    yield [0x00, 5, 1, 0, 0]; // SET_ADDRESS
    const device = yield descriptor(DEVICE);
    const configuration = yield descriptor(CONFIGURATION);
    if (configuration.length !== configuration.readUInt16LE(2)) throw new Error('a USB descriptor is cut short');
    const name = (yield descriptor(STRING, device[15])).toString('utf16le', 2);
    const serialNumber = (yield descriptor(STRING, device[16])).toString('utf16le', 2);
    yield [0x00, 9, configuration[5], 0, 0]; // SET_CONFIGURATION
    this.identity = { vendor: device.readUInt16LE(8), product: device.readUInt16LE(10), name, serialNumber };
    if (dtr) yield setLines(DTR_AND_RTS);
    this.startReading();
  }

  /**
   * @param {boolean} dtr
   * @returns {Requests<void>}
   */
  *open(dtr) {
    yield setLines(0);
    if (dtr) yield setLines(DTR_AND_RTS);
    this.startReading();
  }

  startReading() {
    this.reading = true;
    for (const offset of SENDING) this.transfer(offset, this.memory.getUint32(offset, true));
  }

  /** Sends the task's next request, if it has one. */
  request() {
    const next = this.task?.next(this.answer);
    if (!next || next.done) return void (this.task = null);
    const [type, request, ...words] = next.value;
    this.answer = Buffer.of();
    this.wanted = words[2];
    this.controller.sendSetupPacket(Uint8Array.of(type, request, ...words.flatMap((word) => [word, word >> 8])));
  }

  /** @param {Uint8Array} bytes a packet of a request's answer, or its empty acknowledgement */
  hear(bytes) {
    this.answer = Buffer.concat([this.answer, bytes]);
    if (bytes.length < PACKET || this.answer.length >= this.wanted) this.nextRequest.schedule(1e6);
  }
}

/**
 * @param {number} kind
 * @param {number} index
 * @returns {number[]} a GET_DESCRIPTOR request
 */
function descriptor(kind, index = 0) {
  return [0x80, 6, (kind << 8) | index, kind === STRING ? ENGLISH : 0, 255];
}

/**
 * @param {number} lines
 * @returns {number[]} a SET_CONTROL_LINE_STATE request
 */
function setLines(lines) {
  return [0x21, 0x22, lines, 0, 0];
}
