//! Turns a firmware's defmt stream into text.
//!
//! This reads the kinds of argument that our firmware logs and refuses the others. The complete
//! decoder, `defmt-decoder`, would add a minute to a cold build.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use defmt_parser::{DisplayHint, Fragment, Parameter, ParserMode, Type};
use object::{Object, ObjectSection, ObjectSymbol};
use serde::Deserialize;

/// Decodes one program's log.
pub struct Decoder {
    /// Format strings by the index that stands for them on the wire.
    formats: HashMap<u16, String>,
    /// The start of a frame whose end has not arrived.
    partial: Vec<u8>,
}

impl Decoder {
    /// Reads the format strings, which defmt keeps as the names of symbols in `.defmt`.
    pub fn from_elf(elf: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Interned {
            data: String,
        }

        let elf = object::File::parse(elf).context("not an ELF file")?;
        let section = elf.section_by_name(".defmt").context("the program has no defmt table")?;
        let formats = elf
            .symbols()
            .filter(|symbol| symbol.section_index() == Some(section.index()))
            .filter_map(|symbol| {
                let interned: Interned = serde_json::from_str(symbol.name().ok()?).ok()?;
                Some((symbol.address() as u16, interned.data))
            });
        Ok(Self { formats: formats.collect(), partial: Vec::new() })
    }

    /// Takes the next bytes of the stream, and returns the messages that they complete.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<Vec<String>> {
        let mut messages = Vec::new();
        for &byte in bytes {
            if byte != 0 {
                self.partial.push(byte);
            } else if !self.partial.is_empty() {
                let frame = rzcobs::decode(&std::mem::take(&mut self.partial));
                let frame = frame.ok().context("a defmt frame is damaged")?;
                messages.push(Frame { formats: &self.formats, rest: &frame }.message()?);
            }
        }
        Ok(messages)
    }
}

/// The unread part of one message.
struct Frame<'a> {
    formats: &'a HashMap<u16, String>,
    rest: &'a [u8],
}

impl<'a> Frame<'a> {
    fn message(mut self) -> Result<String> {
        let format = self.interned()?;
        let text = self.fill(format)?;
        // The framing pads with zeros. Anything else means that we have misread an argument.
        ensure!(self.rest.iter().all(|&byte| byte == 0), "unread defmt data after {text:?}");
        Ok(text)
    }

    fn fill(&mut self, format: &str) -> Result<String> {
        let mut text = String::new();
        let mut arguments = 0..;
        for fragment in defmt_parser::parse(format, ParserMode::ForwardsCompatible)? {
            match fragment {
                Fragment::Literal(literal) => text += &literal,
                Fragment::Parameter(parameter) => {
                    let in_order = arguments.next() == Some(parameter.index);
                    ensure!(in_order, "{format:?} takes its arguments out of order");
                    text += &self.argument(&parameter)?;
                }
            }
        }
        Ok(text)
    }

    fn argument(&mut self, parameter: &Parameter) -> Result<String> {
        let unsigned = |number: u64| match parameter.hint {
            Some(DisplayHint::Hexadecimal { zero_pad, .. }) => format!("{number:0zero_pad$x}"),
            _ => number.to_string(),
        };
        Ok(match parameter.ty {
            Type::Bool => (self.number(1)? != 0).to_string(),
            Type::Char => char::try_from(self.number(4)? as u32)?.to_string(),
            Type::U8 => unsigned(self.number(1)?),
            Type::U16 => unsigned(self.number(2)?),
            Type::U32 | Type::Usize => unsigned(self.number(4)?),
            Type::U64 => unsigned(self.number(8)?),
            Type::I8 => (self.number(1)? as i8).to_string(),
            Type::I16 => (self.number(2)? as i16).to_string(),
            Type::I32 | Type::Isize => (self.number(4)? as i32).to_string(),
            Type::I64 => (self.number(8)? as i64).to_string(),
            Type::IStr => self.interned()?.to_owned(),
            Type::Str => {
                let length = self.number(4)?;
                String::from_utf8_lossy(self.take(length as usize)?).into_owned()
            }
            Type::Debug | Type::Display => {
                let length = self.rest.iter().take_while(|&&byte| byte != 0xff).count();
                String::from_utf8_lossy(&self.take(length + 1)?[..length]).into_owned()
            }
            Type::Format => {
                let format = self.interned()?;
                // An enum lists its variants, and a byte then chooses one.
                let variant = if format.contains('|') { self.number(1)? } else { 0 };
                self.fill(format.split('|').nth(variant as usize).context("no such variant")?)?
            }
            Type::FormatSequence => {
                let mut text = String::new();
                while !self.rest.starts_with(&[0, 0]) {
                    let format = self.interned()?;
                    text += &self.fill(format)?;
                }
                self.take(2)?;
                text
            }
            ref other => bail!("cannot decode a defmt argument of type {other:?}"),
        })
    }

    fn interned(&mut self) -> Result<&'a str> {
        let index = self.number(2)? as u16;
        Ok(self.formats.get(&index).context("the log is not from this program")?)
    }

    fn number(&mut self, bytes: usize) -> Result<u64> {
        Ok(self.take(bytes)?.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    fn take(&mut self, bytes: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..bytes).context("a defmt frame ends early")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn decoder() -> Decoder {
        let formats = ["{=str} {=u32:04x} {=i8} {}", "None|Some({=u16})", "{=f32}"];
        Decoder { formats: (1..).zip(formats.map(String::from)).collect(), partial: Vec::new() }
    }

    fn framed(frame: &[u8]) -> Vec<u8> {
        [&[0], &rzcobs::encode(frame)[..], &[0]].concat()
    }

    const MESSAGE: &[u8] = b"\x01\0\x02\0\0\0hi\xab\0\0\0\xfe\x02\0\x01\x2c\x01";

    #[test]
    fn a_message_may_arrive_in_any_two_pieces() {
        let stream = framed(MESSAGE);
        for cut in 0..stream.len() {
            let mut decoder = decoder();
            assert!(decoder.feed(&stream[..cut]).unwrap().is_empty());
            assert_eq!(decoder.feed(&stream[cut..]).unwrap(), ["hi 00ab -2 Some(300)"]);
        }
    }

    #[test]
    fn what_cannot_be_read_is_an_error() {
        let error = |frame: &[u8]| decoder().feed(&framed(frame)).unwrap_err().to_string();
        assert!(error(b"\x09\0").contains("not from this program"));
        assert!(error(b"\x03\0\0\0\0\0").contains("F32"));
        assert!(error(b"\x01\0\xff\0\0\0").contains("ends early"));
        assert!(error(&[MESSAGE, b"x"].concat()).contains("unread"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_message_after_any_damage_is_read(damage: Vec<u8>) {
            let mut decoder = decoder();
            let _ = decoder.feed(&damage);
            let _ = decoder.feed(&[0]);
            prop_assert_eq!(decoder.feed(&framed(MESSAGE)).unwrap().len(), 1);
        }
    }
}
