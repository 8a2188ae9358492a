//! The bytes on their way through the serial port, which belong to one program on the computer.

use heapless::Deque;
use usb_device::class_prelude::*;
use usb_device::control::RequestType;
use usbd_serial::SerialPort;

use super::PACKET;
use crate::chip::UsbMemory;
use crate::chip::hal::usb::UsbBus;

const SET_CONTROL_LINE_STATE: u8 = 0x22;
/// The bit of that request which a program raises on opening the port, and drops on closing it.
const DTR: u16 = 1;

pub struct Line {
    port: SerialPort<'static, UsbBus>,
    inbox: Deque<u8, { 4 * PACKET }>,
    /// Set until the app has heard of it. Nothing passes meanwhile, as the app may be in mid-line.
    hung_up: bool,
}

impl Line {
    pub fn new(bus: &'static UsbBusAllocator<UsbBus>) -> Self {
        Self { port: SerialPort::new(bus), inbox: Deque::new(), hung_up: false }
    }

    /// Moves what the computer has sent to the inbox. Returns false if there may be more.
    pub fn receive(&mut self) -> bool {
        let mut packet = [0; PACKET];
        while self.inbox.capacity() - self.inbox.len() >= PACKET {
            match self.port.read(&mut packet) {
                Ok(length @ 1..) => self.inbox.extend(&packet[..length]),
                _ => return true,
            }
        }
        false
    }

    /// Drops every byte on its way in or out.
    fn hang_up(&mut self) {
        self.port.reset();
        // The controller may hold one more packet in each direction.
        let _ = self.port.read(&mut [0; PACKET]);
        empty_unsent_packets();
        self.inbox.clear();
        self.hung_up = true;
    }
}

impl pocketply_app::Serial for Line {
    fn read(&mut self, bytes: &mut [u8]) -> usize {
        if self.hung_up {
            return 0;
        }
        self.receive();
        bytes.iter_mut().map_while(|byte| self.inbox.pop_front().map(|new| *byte = new)).count()
    }

    fn write(&mut self, bytes: &[u8]) -> usize {
        if self.hung_up { 0 } else { self.port.write(bytes).unwrap_or(0) }
    }

    fn take_hang_up(&mut self) -> bool {
        core::mem::take(&mut self.hung_up)
    }
}

impl UsbClass<UsbBus> for Line {
    fn reset(&mut self) {
        self.hang_up();
    }

    /// Hangs up before the request is acknowledged, so that no byte of the next program is dropped.
    fn control_out(&mut self, transfer: ControlOut<UsbBus>) {
        let request = transfer.request();
        // A rise of DTR counts too, because the program before may not have used it.
        if (request.request_type, request.request) == (RequestType::Class, SET_CONTROL_LINE_STATE)
            && (request.value & DTR != 0) != self.port.dtr()
        {
            self.hang_up();
        }
        self.port.control_out(transfer);
    }

    fn control_in(&mut self, transfer: ControlIn<UsbBus>) {
        self.port.control_in(transfer);
    }

    fn get_configuration_descriptors(&self, to: &mut DescriptorWriter) -> usb_device::Result<()> {
        self.port.get_configuration_descriptors(to)
    }

    fn endpoint_in_complete(&mut self, endpoint: EndpointAddress) {
        self.port.endpoint_in_complete(endpoint);
    }
}

/// A packet that the controller already holds would wait for the next program that reads.
///
/// It is emptied and not withdrawn, which keeps the packets' alternating numbers in step. If it
/// leaves just now, the empty one repeats its number, and the computer ignores that.
#[expect(unsafe_code, reason = "the HAL cannot take back a packet")]
fn empty_unsent_packets() {
    // SAFETY: the HAL uses these registers only under a critical section, and we are in one.
    let memory = unsafe { &*UsbMemory::PTR };
    // The even ones send, and the first pair is the control endpoint's.
    for buffer in memory.ep_buffer_control_iter().step_by(2).skip(1) {
        let held = buffer.read();
        if held.available_0().bit_is_set() {
            // SAFETY: only the length changes, and zero is within any buffer.
            buffer.write(|control| unsafe { control.bits(held.bits()).length_0().bits(0) });
        }
    }
}
