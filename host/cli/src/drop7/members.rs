//! Reading the members of drop7-bench's JSON files, with errors that name the member.

use std::path::Path;

use pocketply_core::drop7::Disc;
use serde_json::Value;

use crate::kit::error::Result;
use crate::kit::input;
use crate::kit::output::quoted;

const MAX_BYTES: u64 = 16 << 20;

pub(super) fn read_text(path: &Path) -> Result<String> {
    input::read_text(path, MAX_BYTES)
}

/// A JSON object of a known format.
pub(super) struct Members(Value);

impl Members {
    pub(super) fn parse(text: &str, format: &str) -> Result<Self, String> {
        let members =
            Self(serde_json::from_str(text).map_err(|cause| format!("not JSON: {cause}"))?);
        match members.0["format"].as_str() {
            Some(found) if found == format => Ok(members),
            Some(found) => Err(format!("its format is {}, not `{format}`", quoted(found))),
            None => Err(format!("expected an object whose `format` is `{format}`")),
        }
    }

    /// The member `name`, if `read` accepts it. `wanted` says what `read` accepts.
    pub(super) fn get<'a, T>(
        &'a self,
        name: &str,
        wanted: &str,
        read: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<T, String> {
        let value = self.0.get(name).ok_or_else(|| format!("`{name}` is missing"))?;
        read(value).ok_or_else(|| {
            format!("`{name}` is {}; it must be {wanted}", quoted(&value.to_string()))
        })
    }

    /// The array `name`, if `read` accepts all its items.
    pub(super) fn list<T>(
        &self,
        name: &str,
        wanted: &str,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Result<Vec<T>, String> {
        let item = |(index, value): (usize, &Value)| {
            read(value).ok_or_else(|| {
                format!("`{name}[{index}]` is {}; it must be {wanted}", quoted(&value.to_string()))
            })
        };
        self.get(name, "an array", Value::as_array)?.iter().enumerate().map(item).collect()
    }

    /// Rows of the numbers under covers.
    pub(super) fn latent_rows(&self, name: &str) -> Result<Vec<[Disc; 7]>, String> {
        self.list(name, "seven numbers from 1 to 7", |row| {
            row.as_array()?.iter().map(disc).collect::<Option<Vec<_>>>()?.try_into().ok()
        })
    }
}

/// JSON does not tell `3` from `3.0`.
pub(super) fn whole<T: TryFrom<u64>>(value: &Value) -> Option<T> {
    let number = value.as_f64().filter(|number| number.fract() == 0.0 && *number >= 0.0)?;
    T::try_from(number as u64).ok()
}

pub(super) fn disc(value: &Value) -> Option<Disc> {
    whole(value).and_then(Disc::new)
}

pub(super) fn rows_json(rows: &[[Disc; 7]]) -> Value {
    rows.iter().map(|row| row.map(Disc::number).to_vec()).collect()
}
