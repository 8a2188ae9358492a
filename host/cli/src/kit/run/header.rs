//! A run file's header: which run its games belong to, and who played them.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::MAX_GAMES;
use crate::kit::error::{Context, Result, bail};
use crate::kit::files::RUN_FORMAT;
use crate::kit::input;
use crate::kit::output::quoted;

const VERSION: u64 = 1;

/// A fingerprint of each thing that plays, under its name in messages: of an engine's answers to a
/// few fixed questions, or of a program's file. Settings cannot show that one of these has changed.
pub(crate) type Players = BTreeMap<String, String>;

pub(crate) fn fingerprint(bytes: impl AsRef<[u8]>) -> String {
    format!("{:.16x}", Sha256::digest(bytes))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Header {
    format: String,
    version: u64,
    pub(super) kind: String,
    pub(super) games: u64,
    settings: Value,
    /// Empty in a file that does not say.
    #[serde(default, skip_serializing_if = "Players::is_empty")]
    pub(super) players: Players,
    /// How many earlier headers named no players, and had their games checked against these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) adopts: Option<usize>,
}

impl Header {
    pub(super) fn new(kind: &str, settings: &impl Serialize, games: u64) -> Result<Self> {
        if games > MAX_GAMES {
            bail!("a run has at most {MAX_GAMES} games");
        }
        Ok(Self {
            format: RUN_FORMAT.into(),
            version: VERSION,
            kind: kind.into(),
            games,
            settings: serde_json::to_value(settings).context("cannot record the settings")?,
            players: Players::new(),
            adopts: None,
        })
    }

    pub(super) fn settings<S: DeserializeOwned>(&self) -> Result<S> {
        S::deserialize(&self.settings).context("the run's settings cannot be read")
    }

    /// Whether `text`, which is not whole JSON, is what a full disk leaves of a header.
    pub(super) fn is_torn(text: &[u8]) -> bool {
        let opening = format!(r#"{{"format":"{RUN_FORMAT}","version":{VERSION},"#);
        text.iter().zip(opening.as_bytes()).all(|(found, wanted)| found == wanted)
    }

    pub(super) fn parse(mut line: Value, kind: &str) -> Result<Self, String> {
        if line["format"] != RUN_FORMAT {
            return Err(format!(
                "not a run file, such as --out writes: its format is not `{RUN_FORMAT}`"
            ));
        }
        input::check_version(&line["version"], VERSION)?;
        line["version"] = VERSION.into();
        let header: Self = serde_json::from_value(line).map_err(|cause| cause.to_string())?;
        if header.kind != kind {
            return Err(format!("a {} run, not a `{kind}` run", quoted(&header.kind)));
        }
        if header.games > MAX_GAMES {
            return Err(format!("a run has at most {MAX_GAMES} games"));
        }
        Ok(header)
    }

    /// Fails unless the games under `self` may be pooled with those under `wanted`.
    pub(super) fn check_against(&self, wanted: &Self) -> Result<(), String> {
        if let Some(difference) = difference("settings", &self.settings, &wanted.settings) {
            return Err(format!(
                "this file is of another run, or its settings changed: {difference}"
            ));
        }
        // Only Linux shows what a program starts, so one side may name less.
        let is_changed =
            |(name, ours): &(_, &String)| wanted.players.get(*name).is_some_and(|it| it != *ours);
        match self.players.iter().find(is_changed) {
            Some((name, _)) => Err(format!("{name} has changed, so these games cannot be pooled")),
            None => Ok(()),
        }
    }
}

/// Names the first setting that differs.
fn difference(name: &str, found: &Value, wanted: &Value) -> Option<String> {
    match (found, wanted) {
        (Value::Object(ours), Value::Object(theirs)) => {
            // Other settings follow from the rules, so those are the likeliest cause.
            let keys = ours.keys().chain(theirs.keys()).map(String::as_str);
            ["rules"].into_iter().chain(keys).find_map(|key| {
                difference(&format!("{name}.{}", key.escape_default()), &found[key], &wanted[key])
            })
        }
        // 1.0 is read as 1.
        _ if wanted.is_f64() && found.as_f64() == wanted.as_f64() => None,
        _ => (found != wanted).then(|| format!("{name} is {found} here, not {wanted}")),
    }
}
