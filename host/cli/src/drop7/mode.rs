//! Modes in flags and in files.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use pocketply_core::drop7::Mode;
use serde::{Deserialize, Deserializer, Serializer, de};

pub(super) fn parser() -> impl TypedValueParser<Value = Mode> {
    let help = |mode| match mode {
        Mode::Blitz => "Opens with a few discs, and rises every five moves",
        Mode::Normal => "Rises after 30 moves, then 29 and so on down to 5, and deals covers too",
        Mode::Classic => "drop7-bench's Normal: fewer covers, and levels down to one move",
        _ => "drop7-bench's Blitz: opens with a row of covers",
    };
    PossibleValuesParser::new(
        Mode::ALL.map(|mode| PossibleValue::new(mode.name()).help(help(mode))),
    )
    .try_map(|name| named(&name))
}

pub(super) fn named(name: &str) -> Result<Mode, &'static str> {
    Mode::named(name.trim()).ok_or("the mode must be blitz, normal, hardcore or classic")
}

/// Its name with a capital.
pub(super) fn title(mode: Mode) -> String {
    let (first, rest) = mode.name().split_at(1);
    first.to_uppercase() + rest
}

/// For `#[serde(with = "mode")]`.
pub(super) fn serialize<S: Serializer>(mode: &Mode, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(mode.name())
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Mode, D::Error> {
    named(&String::deserialize(from)?).map_err(de::Error::custom)
}

/// Files of Hardcore name no mode.
pub(super) fn is_hardcore(mode: &Mode) -> bool {
    *mode == Mode::Hardcore
}
