//! One storage for every game's gates.

use super::{drop7, edge, stacker};

/// The storage that gates lend to their searches. It holds nothing from one case to the next.
pub struct Workspace {
    pub(super) drop7: drop7::Storage,
    shared: Shared,
}

/// Two games' gates take turns in one place, because the handheld has no RAM for both.
#[expect(clippy::large_enum_variant, reason = "there is no heap")]
#[repr(u8)] // So that the first has a tag of 0.
enum Shared {
    Stacker(stacker::Storage),
    Edge(edge::Storage),
}

impl Shared {
    // Constants are copied straight into place, where a constructor would go through the stack.
    const STACKER: Self = Self::Stacker(stacker::Storage::EMPTY);
    const EDGE: Self = Self::Edge(edge::Storage::EMPTY);
}

impl Workspace {
    /// All zero bytes, so that a `static` one takes no flash.
    #[expect(
        clippy::new_without_default,
        reason = "`Default` would invite building it on the stack"
    )]
    pub const fn new() -> Self {
        Self { drop7: drop7::Storage::EMPTY, shared: Shared::STACKER }
    }

    #[inline(never)]
    pub(super) fn stacker(&mut self) -> &mut stacker::Storage {
        if !matches!(self.shared, Shared::Stacker(_)) {
            self.shared = Shared::STACKER;
        }
        let Shared::Stacker(storage) = &mut self.shared else { unreachable!() };
        storage
    }

    #[inline(never)]
    pub(super) fn edge(&mut self) -> &mut edge::Storage {
        if !matches!(self.shared, Shared::Edge(_)) {
            self.shared = Shared::EDGE;
        }
        let Shared::Edge(storage) = &mut self.shared else { unreachable!() };
        storage
    }
}
