//! TOML files of named values, as theta files and rule files are.

use std::fmt::Display;
use std::ops::Range;

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use crate::kit::error::{Error, Result, bail};
use crate::kit::input;
use crate::kit::output::{printable, quoted};

pub(super) const MAX_BYTES: u64 = 1 << 20;
const VERSION: u64 = 1;

/// One kind of such file.
pub(super) struct Kind {
    /// The command that writes one, which also names its format.
    pub(super) command: &'static str,
    /// The table that its values are in.
    pub(super) section: &'static str,
}

/// One value of a file.
pub(super) struct Entry<'a> {
    pub(super) name: String,
    /// `null` for what no rule or weight could be.
    pub(super) value: Value,
    /// The value as it was typed.
    pub(super) typed: &'a str,
    file: &'a str,
    line: usize,
}

impl Entry<'_> {
    pub(super) fn error(&self, cause: impl Display) -> Error {
        Error::at_line(self.file, self.line, cause)
    }
}

impl Kind {
    pub(super) fn header(&self) -> String {
        let Self { command, section } = self;
        format!("format = \"pocketply-{command}\"\nversion = {VERSION}\n\n[{section}]\n")
    }

    /// The values of `text` in its order. A file typed by hand may leave out the header.
    pub(super) fn entries<'a>(&self, file: &'a str, text: &'a str) -> Result<Vec<Entry<'a>>> {
        let Self { command, section } = *self;
        let ends = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset));
        let line = |span: Range<usize>| 1 + ends.partition_point(|&end| end < span.start);
        let table = DeTable::parse(text).map_err(|error| {
            let number = line(error.span().unwrap_or_default());
            let typed = quoted(text.lines().nth(number - 1).unwrap_or_default());
            Error::at_line(
                file,
                number,
                format!("{typed} is not TOML: {}", printable(error.message())),
            )
        })?;
        let pairs = table.get_ref().iter().flat_map(|(name, value)| match value.get_ref() {
            DeValue::Table(inner) if name.get_ref() == section => Vec::from_iter(inner),
            _ => vec![(name, value)],
        });
        let mut entries = Vec::from_iter(pairs.map(|(name, value)| Entry {
            name: name.get_ref().to_string(),
            value: input::with_whole_numbers(as_json(value.get_ref())),
            typed: &text[value.span()],
            file,
            line: line(name.span()),
        }));
        if table.get_ref().is_empty() {
            bail!("{file}: empty; `pocketply stacker {command}` writes a file to start from");
        }
        entries.sort_by_key(|entry| entry.line);

        let (header, entries): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| matches!(&*entry.name, "format" | "version"));
        let format = format!("pocketply-{command}");
        if let Some(other) = header.iter().find(|it| it.name == "format" && it.value != format) {
            return Err(
                other.error(format!("not a {command} file: its format is not \"{format}\""))
            );
        }
        let is_other = |it: &&Entry<'_>| {
            it.name == "version" && input::check_version(&it.value, VERSION).is_err()
        };
        if let Some(other) = header.iter().find(is_other) {
            let found = quoted(other.typed);
            return Err(
                other.error(format!("version {found} of the format; this release reads {VERSION}"))
            );
        }
        let mut given = std::collections::BTreeSet::new();
        match entries.iter().find(|entry| !given.insert(&entry.name)) {
            Some(twice) => Err(twice.error(format!("{} is given twice", printable(&twice.name)))),
            None => Ok(entries),
        }
    }

    /// Why `name` is none of `names`, each of which names a `thing`.
    pub(super) fn unknown(
        &self,
        thing: &str,
        name: &str,
        names: impl Iterator<Item = &'static str>,
    ) -> String {
        let typed: String = name.to_lowercase().chars().take(64).collect();
        let advice = match names.map(|known| (strsim::levenshtein(&typed, known), known)).min() {
            Some((..=2, nearest)) => format!("did you mean `{nearest}`?"),
            _ => format!("`pocketply stacker {}` lists them", self.command),
        };
        format!("no {thing} is named {}; {advice}", quoted(name))
    }
}

fn as_json(value: &DeValue<'_>) -> Value {
    match value {
        DeValue::Integer(number) => {
            i64::from_str_radix(number.as_str(), number.radix()).ok().into()
        }
        DeValue::Float(number) => number.as_str().parse::<f64>().ok().into(),
        DeValue::Boolean(switch) => (*switch).into(),
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Array(items) => items.iter().map(|item| as_json(item.get_ref())).collect(),
        _ => Value::Null,
    }
}
