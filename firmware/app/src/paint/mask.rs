//! Smooth one-colour pictures, which the build script draws.

/// How much of each pixel is covered, from 0 to [`Self::OPAQUE`], row by row.
pub struct Mask {
    pub width: u8,
    pub height: u8,
    pub coverage: &'static [u8],
}

impl Mask {
    pub const OPAQUE: u8 = 32;
}

include!(concat!(env!("OUT_DIR"), "/shapes.rs"));

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sprite {
    SolidCover,
    CrackedCover,
}

impl Sprite {
    pub(super) fn mask(self) -> &'static Mask {
        match self {
            Self::SolidCover => &SOLID,
            Self::CrackedCover => &CRACKED,
        }
    }
}
