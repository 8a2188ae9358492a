//! The USB serial port. Its own interrupt serves it, so that drawing never keeps a computer waiting.

mod line;

use core::cell::RefCell;
use core::fmt::Write;

use cortex_m::peripheral::NVIC;
use critical_section::Mutex;
use heapless::String;
use usb_device::bus::UsbBusAllocator;
use usb_device::device::{StringDescriptors, UsbDevice, UsbDeviceBuilder, UsbVidPid};

use self::line::Line;
use crate::chip::hal::pac::{Interrupt, interrupt};
use crate::chip::hal::usb::UsbBus;

/// Raspberry Pi's standard pair for a serial port on this chip. Devices that share it are told
/// apart by their names.
const ID: UsbVidPid = UsbVidPid(0x2e8a, crate::chip::USB_PRODUCT);
const PACKET: usize = 64;

struct Usb {
    device: UsbDevice<'static, UsbBus>,
    line: Line,
}

static USB: Mutex<RefCell<Option<Usb>>> = Mutex::new(RefCell::new(None));

fn with_usb<T: Default>(action: impl FnOnce(&mut Usb) -> T) -> T {
    critical_section::with(|section| USB.borrow_ref_mut(section).as_mut().map(action))
        .unwrap_or_default()
}

/// The port as a stream that never blocks.
pub struct Serial(());

impl Serial {
    /// Offers the port to a computer, with `unit` as its serial number.
    pub fn new(bus: UsbBus, product: &'static str, unit: u64) -> Self {
        let number = cortex_m::singleton!(: String<16> = String::new()).expect("USB starts once");
        write!(number, "{unit:016X}").expect("64 bits have 16 digits");
        let bus = cortex_m::singleton!(: UsbBusAllocator<UsbBus> = UsbBusAllocator::new(bus));
        let bus = bus.expect("USB starts once");
        let line = Line::new(bus);
        let names = StringDescriptors::default().manufacturer("pocketply").product(product);
        let device = UsbDeviceBuilder::new(bus, ID)
            .strings(&[names.serial_number(number)])
            .and_then(|builder| builder.max_packet_size_0(PACKET as u8))
            .expect("the descriptors are valid")
            // As the Pico SDK's devices are, so that a computer which knows the pair sees no change.
            .composite_with_iads()
            .build();
        let usb = Usb { device, line };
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
        with_usb(|usb| usb.line.read(bytes))
    }

    fn write(&mut self, bytes: &[u8]) -> usize {
        with_usb(|usb| usb.line.write(bytes))
    }

    fn take_hang_up(&mut self) -> bool {
        with_usb(|usb| usb.line.take_hang_up())
    }
}

#[interrupt]
fn USBCTRL_IRQ() {
    with_usb(|usb| {
        usb.device.poll(&mut [&mut usb.line]);
        // An unread packet keeps the interrupt raised. The computer waits, and nothing is lost.
        if !usb.line.receive() {
            NVIC::mask(Interrupt::USBCTRL_IRQ);
        }
    });
    crate::ticker::stir();
}
