//! The second core. It sleeps until a search lends it work, and waits in RAM while flash is written.

#![expect(unsafe_code, reason = "a borrowed job crosses to another core")]

use core::arch::asm;
use core::ptr::null_mut;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Release};

use cortex_m::peripheral::NVIC;

use crate::chip::hal::multicore::{Multicore, StackAllocation};
use crate::chip::hal::{pac, sio};
use crate::{chip, places};

type Job<'a> = &'a mut (dyn FnMut() + Send);

/// The first core sets it, and the second clears it when it has done.
static JOB: AtomicPtr<Job<'static>> = AtomicPtr::new(null_mut());

/// The right to lend work to the second core.
pub struct SecondCore(());

impl SecondCore {
    /// Starts it, and guards both cores' stacks.
    pub fn start(power: &mut pac::PSM, processor: &mut pac::PPB, fifo: &mut sio::SioFifo) -> Self {
        let (bottom, top) = (&raw mut places::__second_stack, &raw mut places::_stack_end);
        // SAFETY: the linker keeps this range for that stack alone.
        let stack = unsafe { StackAllocation::from_raw_parts(bottom, top) };
        let mut cores = Multicore::new(power, processor, fifo);
        cores.cores()[1].spawn(stack, serve).expect("the second core answers");
        chip::guard_first_stack();
        Self(())
    }
}

impl pocketply_app::SecondCore for SecondCore {
    fn join(&mut self, here: &mut dyn FnMut(), mut there: Job<'_>) {
        JOB.store((&raw mut there).cast(), Release);
        cortex_m::asm::sev();
        here();
        while !JOB.load(Acquire).is_null() {
            cortex_m::asm::wfe();
        }
    }
}

fn serve() {
    chip::guard_second_stack();
    // SAFETY: its handler shares nothing, and this core has no critical sections.
    unsafe { NVIC::unmask(chip::FIFO) };
    loop {
        // SAFETY: `join` keeps the job alive and leaves it alone until it is cleared.
        match unsafe { JOB.load(Acquire).as_mut() } {
            None => cortex_m::asm::wfe(),
            Some(job) => {
                job();
                JOB.store(null_mut(), Release);
                cortex_m::asm::sev();
            }
        }
    }
}

/// Runs `action` while the second core, which must have started, keeps away from flash.
pub fn parked(action: impl FnOnce()) {
    send_word();
    take_word();
    action();
    send_word();
}

/// The second core's side of [`parked`]. All that it calls is inlined, which the emulator checks.
#[unsafe(link_section = ".data.park")]
#[inline(never)]
pub fn park() {
    // SAFETY: any write only clears the FIFO's error flags, which would raise this interrupt too.
    fifos().fifo_st().write(|flags| unsafe { flags.bits(0xff) });
    while fifos().fifo_st().read().vld().bit_is_set() {
        take_word();
        send_word();
        take_word();
    }
}

#[inline(always)]
fn fifos() -> &'static pac::sio::RegisterBlock {
    // SAFETY: each core sees its own ends of the FIFOs here, and after start-up only we use them.
    unsafe { &*pac::SIO::PTR }
}

/// There is always room, as no more than two words are ever on their way.
#[inline(always)]
fn send_word() {
    // SAFETY: any word will do, and SEV only wakes the other core.
    unsafe {
        fifos().fifo_wr().write(|word| word.bits(0));
        asm!("sev");
    }
}

#[inline(always)]
fn take_word() {
    while fifos().fifo_st().read().vld().bit_is_clear() {
        // SAFETY: it only sleeps.
        unsafe { asm!("wfe") };
    }
    fifos().fifo_rd().read();
}

/// Holds the second core in reset, for good.
pub fn stop() {
    // SAFETY: it holds no lock, and nobody waits for it any more.
    unsafe { &*pac::PSM::PTR }.frce_off().modify(|_, forced| forced.proc1().set_bit());
}
