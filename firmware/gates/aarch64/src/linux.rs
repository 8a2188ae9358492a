//! All that the program needs of Linux: its argument, output and exit.

use core::arch::{asm, naked_asm};
use core::ffi::{CStr, c_char};
use core::fmt::{self, Write};

const WRITE: usize = 64;
const EXIT: usize = 93;

/// Linux starts with the count of arguments on the stack, and then their addresses.
#[unsafe(naked)]
#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    naked_asm!("ldr x0, [sp, 16]", "b {}", sym start)
}

extern "C" fn start(argument: *const c_char) -> ! {
    assert!(!argument.is_null(), "give a scale, or `costs`");
    // SAFETY: an argument is a C string that lasts as long as the program.
    crate::main(unsafe { CStr::from_ptr(argument) }.to_str().unwrap_or_default());
    exit(0)
}

fn exit(status: usize) -> ! {
    // SAFETY: the call takes only a number, and does not return.
    unsafe { asm!("svc 0", in("x8") EXIT, in("x0") status, options(noreturn)) }
}

/// A file that is open for writing.
pub struct File(usize);

pub const STDOUT: File = File(1);
pub const STDERR: File = File(2);

impl File {
    pub fn print(mut self, text: fmt::Arguments<'_>) {
        if self.write_fmt(text).is_err() {
            exit(1);
        }
    }
}

impl Write for File {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let written: usize;
        let (start, length) = (text.as_ptr(), text.len());
        // SAFETY: the call only reads `text`.
        unsafe {
            asm!(
                "svc 0",
                in("x8") WRITE, inout("x0") self.0 => written, in("x1") start, in("x2") length,
            );
        }
        if written == length { Ok(()) } else { Err(fmt::Error) }
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    STDOUT.print(format_args!("{info}\n"));
    exit(101)
}
