//! What makes it a device, whatever is being played: buttons, sound, the battery, rest and settings.

pub mod battery;
pub mod buttons;
pub mod extras;
pub mod idle;
pub mod settings;
pub mod sound;
