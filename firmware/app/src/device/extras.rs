//! The parts that only some boards have.

/// A speaker, a battery and a coloured light. `()` has none of them.
pub trait Extras {
    /// Sounds `tone` until the next call, or falls silent.
    fn sound(&mut self, _tone: Option<Tone>) {}

    /// It is read once a second.
    fn battery(&mut self) -> Option<Battery> {
        None
    }

    /// Sets the light's red, green and blue.
    fn light(&mut self, _colour: [u8; 3]) {}
}

impl Extras for () {}

/// A steady note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tone {
    /// Its pitch, from 262 to 4,186.
    pub hertz: u16,
    /// Its volume, from 1 to 100.
    pub percent: u8,
}

/// A reading of one lithium cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Battery {
    /// Its voltage.
    pub millivolts: u16,
    /// Whether a cable gives power.
    pub is_plugged_in: bool,
}
