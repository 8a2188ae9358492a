//! The models that ship. A program contains only those that it can ask for.

use super::Model;
use crate::simd::Aligned;

/// A test checks these files, which would take a microcontroller a noticeable time.
macro_rules! shipped {
    ($name:literal) => {{
        static FILE: &Aligned<[u8]> =
            &Aligned(*include_bytes!(concat!("../../../models/drop7-", $name, ".model")));
        Model::trusted(&FILE.0)
    }};
}

impl Model<'static> {
    /// For Hardcore and Blitz, on a chip with 256 KiB of flash.
    pub const fn tiny() -> Self {
        shipped!("tiny")
    }

    /// For Normal and Classic, on such a chip or on the handheld.
    pub const fn tiny_normal() -> Self {
        shipped!("tiny-normal")
    }

    /// For Hardcore and Blitz, in under 1 MiB.
    pub const fn handheld() -> Self {
        shipped!("handheld")
    }

    /// The strongest for Hardcore and Blitz.
    pub const fn desktop() -> Self {
        shipped!("desktop")
    }

    /// The strongest for Normal and Classic.
    pub const fn desktop_normal() -> Self {
        shipped!("desktop-normal")
    }
}
