/** The computer at the other end of the USB cable, with the serial port open. */

import { USBCDC } from 'rp2040js';

/** @typedef {import('rp2040js').RP2040} RP2040 */

/** A full-speed bulk packet is on the wire for about this long. */
const PACKET_MICROSECONDS = 50;

export class SerialHost {
  /** @type {number[]} Bytes from the device that nobody has taken yet. */
  received = [];
  /** @type {Buffer} Bytes that the device has not yet made room for. */
  unsent = Buffer.of();
  /** @type {{ endpoint: number, size: number } | null} The room that the device has offered. */
  offer = null;
  connected = false;

  /** @param {RP2040} chip */
  constructor(chip) {
    this.controller = chip.usbCtrl;
    const port = new USBCDC(this.controller);
    port.onSerialData = (bytes) => void this.received.push(...bytes);
    port.onDeviceConnected = () => void (this.connected = true);
    // rp2040js would answer at once with an empty packet. A computer sends none until it has data.
    this.controller.onEndpointRead = (endpoint, size) => {
      if (endpoint === 0) return;
      this.offer = { endpoint, size };
      this.deliver();
    };
  }

  /** @param {number[]} bytes */
  send(bytes) {
    if (!this.connected) throw new Error('the USB serial port has not appeared');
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
}
