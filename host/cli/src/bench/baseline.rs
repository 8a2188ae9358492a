//! The file that `bench --save` writes.

use std::collections::BTreeMap;
use std::path::Path;

use pocketply_core::Instructions;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::kit::error::{Context, Result, bail};
use crate::kit::files::{Destination, Force};
use crate::kit::input;
use crate::kit::output::quoted;

const FORMAT: &str = "pocketply-bench";
const VERSION: u64 = 1;
const MAX_BYTES: u64 = 1 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Baseline {
    format: String,
    version: Value,
    /// The kind of machine and of build. Rates from two kinds say nothing about the code.
    platform: String,
    pub(super) rows: BTreeMap<String, Row>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Row {
    pub(super) per_second: f64,
    /// The processor's speed meanwhile. See [`Pace`](crate::kit::race::Pace).
    pub(super) clock: f64,
    /// Of its answers.
    pub(super) signature: String,
}

fn platform() -> String {
    let build = if cfg!(debug_assertions) { "debug" } else { "release" };
    let (system, chip) = (std::env::consts::OS, std::env::consts::ARCH);
    format!("{system} {chip} {} {build}", Instructions::Detected.name())
}

impl Baseline {
    pub(super) fn new(rows: BTreeMap<String, Row>) -> Self {
        Self { format: FORMAT.into(), version: VERSION.into(), platform: platform(), rows }
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        let (name, text) = (input::name(path), input::read_text(path, MAX_BYTES)?);
        let found = Self::parse(&text).context(&name)?;
        if found.platform != platform() {
            let (then, now) = (quoted(&found.platform), quoted(&platform()));
            bail!("{name} was saved on {then}, and this is {now}; save a baseline on this machine");
        }
        Ok(found)
    }

    fn parse(text: &str) -> Result<Self, String> {
        let foreign = "not a baseline from `bench --save`";
        let json: Value =
            serde_json::from_str(text).map_err(|cause| format!("{foreign}: {cause}"))?;
        if json["format"] != FORMAT {
            return Err(foreign.into());
        }
        input::check_version(&json["version"], VERSION)?;
        let found: Self =
            serde_path_to_error::deserialize(json).map_err(|cause| cause.to_string())?;
        match found.rows.iter().find(|(_, row)| row.per_second.min(row.clock) <= 0.0) {
            Some((name, _)) => Err(format!("the rate of {} is not above 0", quoted(name))),
            None => Ok(found),
        }
    }

    /// An earlier baseline may be replaced, unless it has rows that this one will `lack`.
    pub(super) fn claim(
        path: &Path,
        force: Force,
        lacks: impl Fn(&str) -> bool,
    ) -> Result<Destination> {
        Destination::claim(path, force, |found| {
            let earlier = Self::parse(&String::from_utf8_lossy(found));
            Ok(earlier.is_ok_and(|earlier| !earlier.rows.keys().any(|name| lacks(name))))
        })
    }

    pub(super) fn text(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }
}

/// A share of the time, from a percentage such as `5%`.
pub(super) fn tolerance(text: &str) -> Result<f64, &'static str> {
    // With no sign, 0.05 might mean either.
    let percent =
        text.trim().strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    let percent = percent.filter(|percent| (0.0..=10_000.0).contains(percent));
    percent.map(|percent| percent / 100.0).ok_or("expected a percentage with its sign, such as 5%")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn a_baseline_is_read_back_and_a_cut_one_is_refused(
            rates in prop::collection::btree_map("\\PC{0,12}", 1e-3..1e12f64, 0..6),
            cut in any::<prop::sample::Index>(),
        ) {
            let row = |per_second| Row { per_second, clock: 1.0, signature: "0".into() };
            let text = Baseline::new(rates.iter().map(|(name, &rate)| (name.clone(), row(rate))).collect()).text();
            let read = Baseline::parse(&text).unwrap().rows;
            prop_assert_eq!(BTreeMap::from_iter(read.into_iter().map(|(name, row)| (name, row.per_second))), rates);
            prop_assert!(Baseline::parse(&text[..text.floor_char_boundary(cut.index(text.len() - 1))]).is_err());
        }
    }
}
