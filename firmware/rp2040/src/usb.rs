//! The USB serial port. Its own interrupt serves it, so that drawing never keeps a computer waiting.

use core::cell::RefCell;

use cortex_m::peripheral::NVIC;
use critical_section::Mutex;
use heapless::Deque;
use rp2040_hal::pac::{Interrupt, interrupt};
use rp2040_hal::usb::UsbBus;
use usb_device::bus::UsbBusAllocator;
use usb_device::device::{StringDescriptors, UsbDevice, UsbDeviceBuilder, UsbVidPid};
use usbd_serial::{SerialPort, USB_CLASS_CDC};

/// The pair that V-USB's author shares for serial ports, which are told apart by their names.
const ID: UsbVidPid = UsbVidPid(0x16c0, 0x27dd);
const PACKET: usize = 64;

struct Usb {
    device: UsbDevice<'static, UsbBus>,
    port: SerialPort<'static, UsbBus>,
    inbox: Deque<u8, { 4 * PACKET }>,
}

static USB: Mutex<RefCell<Option<Usb>>> = Mutex::new(RefCell::new(None));

fn with_usb(action: impl FnOnce(&mut Usb) -> usize) -> usize {
    critical_section::with(|section| USB.borrow_ref_mut(section).as_mut().map_or(0, action))
}

/// The port as a stream that never blocks.
pub struct Serial(());

impl Serial {
    /// Offers the port to a computer.
    pub fn new(bus: UsbBus, product: &'static str) -> Self {
        let bus = cortex_m::singleton!(: UsbBusAllocator<UsbBus> = UsbBusAllocator::new(bus));
        let bus = bus.expect("USB starts once");
        let port = SerialPort::new(bus);
        let names = StringDescriptors::default().manufacturer("pocketply").product(product);
        let device = UsbDeviceBuilder::new(bus, ID)
            .strings(&[names.serial_number("pocketply")])
            .and_then(|builder| builder.max_packet_size_0(PACKET as u8))
            .expect("the descriptors are valid")
            .device_class(USB_CLASS_CDC)
            .build();
        let usb = Usb { device, port, inbox: Deque::new() };
        critical_section::with(|section| USB.replace(section, Some(usb)));
        Self::listen();
        Self(())
    }

    /// Turns on the interrupt, which turns itself off whenever the inbox is full. Call it often.
    #[expect(unsafe_code, reason = "an interrupt is unmasked")]
    pub fn listen() {
        // SAFETY: the handler shares only `USB`, and that under a critical section.
        unsafe { NVIC::unmask(Interrupt::USBCTRL_IRQ) }
    }
}

impl pocketply_app::Serial for Serial {
    fn read(&mut self, bytes: &mut [u8]) -> usize {
        with_usb(|usb| {
            usb.receive();
            bytes.iter_mut().map_while(|byte| usb.inbox.pop_front().map(|new| *byte = new)).count()
        })
    }

    fn write(&mut self, bytes: &[u8]) -> usize {
        with_usb(|usb| usb.port.write(bytes).unwrap_or(0))
    }
}

impl Usb {
    /// Moves what the computer has sent to the inbox. Returns false if there may be more.
    fn receive(&mut self) -> bool {
        let mut packet = [0; PACKET];
        while self.inbox.capacity() - self.inbox.len() >= PACKET {
            match self.port.read(&mut packet) {
                Ok(length @ 1..) => self.inbox.extend(&packet[..length]),
                _ => return true,
            }
        }
        false
    }
}

#[interrupt]
fn USBCTRL_IRQ() {
    with_usb(|usb| {
        usb.device.poll(&mut [&mut usb.port]);
        // An unread packet keeps the interrupt raised. The computer waits, and nothing is lost.
        if !usb.receive() {
            NVIC::mask(Interrupt::USBCTRL_IRQ);
        }
        0
    });
}
