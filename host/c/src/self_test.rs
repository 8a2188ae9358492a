//! The parity gates, on the caller's own chip.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use pocketply_core::gate::{self, Report, Scale, Workspace};

use crate::memory::{Arena, room_for};
use crate::status::{Status, given, status};

/// Enough for `pocketply_self_test_size`.
pub const POCKETPLY_SELF_TEST_BYTES: usize = 61440;
const _: () = assert!(pocketply_self_test_size() <= POCKETPLY_SELF_TEST_BYTES);

/// What the self-test found.
#[repr(C)]
pub struct SelfTest {
    /// The cases run.
    pub cases: u32,
    /// Those in which a fast path and its reference differed.
    pub mismatches: u32,
    /// A digest of all that they saw: the one that `pocketply gate --scale self-test` prints.
    pub signature: u64,
}

/// The bytes of memory that the self-test needs.
#[unsafe(no_mangle)]
pub const extern "C" fn pocketply_self_test_size() -> usize {
    room_for::<Workspace>(1)
}

/// Compares every fast path with its plain reference. That takes a Cortex-M0 some seconds.
/// It fills `report` also when there is a mismatch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_self_test(
    memory: *mut c_void,
    size: usize,
    report: Option<&mut MaybeUninit<SelfTest>>,
) -> Status {
    status(|| {
        let report = given(report)?;
        // SAFETY: the caller lends the memory for this call.
        let mut arena = unsafe { Arena::new(memory, size, pocketply_self_test_size()) }?;
        let workspace = arena.value(|| const { Workspace::new() });
        let reports = gate::all().map(|gate| gate.run(Scale::SelfTest, workspace));
        let Report { cases, mismatches, signature, .. } =
            reports.fold(Report::EMPTY, Report::merge);
        report.write(SelfTest { cases, mismatches, signature: signature.0 });
        Ok(if mismatches == 0 { Status::Ok } else { Status::Mismatch })
    })
}
