//! Scripted rounds: Hardcore games whose luck is all written down.

use std::path::Path;

use pocketply_core::drop7::Disc;
use pocketply_core::drop7::rules::{Deal, Script};
use pocketply_core::random::Mulberry32;
use rand_core::RngCore;
use serde_json::{Value, json};

use super::members::{self, Members};
use crate::kit::error::{Context, Result};
use crate::kit::input;

const FORMAT: &str = "drop7-scripted-round-v1";
pub(super) const GAUNTLET_ROUNDS: u32 = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Round {
    pub(super) id: String,
    name: String,
    generator_seed: String,
    pub(super) max_moves: u32,
    deals: Vec<Deal>,
    latent_rows: Vec<[Disc; 7]>,
}

impl Round {
    /// Round `number` of the standard suite, counted from 1.
    pub(super) fn gauntlet(number: u32) -> Self {
        const MOVES: u32 = 2000;
        const ROWS: usize = 420;
        let seed = 0x5eed_0000 + number;
        let mut stream = Mulberry32::new(seed);
        let mut draw = || Disc::from_word(stream.next_u32());
        Self {
            id: format!("gauntlet-{number:02}"),
            name: format!("Gauntlet {number:02}"),
            generator_seed: format!("{seed:#010x}"),
            max_moves: MOVES,
            deals: (0..MOVES).map(|_| Deal::Disc(draw())).collect(),
            latent_rows: (0..ROWS).map(|_| std::array::from_fn(|_| draw())).collect(),
        }
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        Self::parse(&members::read_text(path)?).context(input::name(path))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let round = Members::parse(text, FORMAT)?;
        let is_id = |id: &&str| {
            let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
            !id.is_empty() && !id.starts_with('-') && id.bytes().all(is_allowed)
        };
        let id = round.get("id", "lower-case letters, digits and inner hyphens", |id| {
            id.as_str().filter(is_id)
        })?;
        let name =
            round.get("name", "some text", |name| name.as_str().filter(|name| !name.is_empty()))?;
        let generator_seed = round.get("generatorSeedHex", "text", Value::as_str)?;
        let max_moves: u32 = round.get("maximumMoves", "a whole number, at least 1", |moves| {
            members::whole(moves).filter(|&moves| moves > 0)
        })?;
        let deals = round.list("discs", "1 to 7", |disc| members::disc(disc).map(Deal::Disc))?;
        let latent_rows = round.latent_rows("latentRows")?;
        let lists = [
            ("discs", deals.len(), max_moves),
            ("latentRows", latent_rows.len(), max_moves.div_ceil(5) + 1),
        ];
        for (list, found, needed) in lists {
            if found < needed as usize {
                return Err(format!(
                    "`{list}` has {found} entries, and {max_moves} moves need {needed}"
                ));
            }
        }
        let [id, name, generator_seed] = [id, name, generator_seed].map(String::from);
        Ok(Self { id, name, generator_seed, max_moves, deals, latent_rows })
    }

    pub(super) fn luck(&self) -> Script<'_> {
        Script::new(&self.deals, &self.latent_rows)
    }

    /// The file, without its final newline.
    pub(super) fn to_json(&self) -> Value {
        json!({
            "format": FORMAT,
            "id": self.id,
            "name": self.name,
            "generatorSeedHex": self.generator_seed,
            "maximumMoves": self.max_moves,
            "discs": Value::from_iter(self.deals.iter().map(|deal| deal.cell().code())),
            "latentRows": members::rows_json(&self.latent_rows),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_bad_member_is_named() {
        for (member, value, cause) in [
            ("format", json!("drop7-scripted-round-v2"), "its format is `drop7-scripted-round-v2`"),
            ("id", json!("-x"), "`id` is"),
            ("maximumMoves", json!(0), "`maximumMoves` is `0`"),
            ("maximumMoves", json!(2001), "`discs` has 2000 entries"),
            ("discs", json!([1, 2.0, 8]), "`discs[2]` is `8`"),
            ("latentRows", json!([[1, 2, 3]]), "`latentRows[0]`"),
            ("latentRows", json!([]), "2000 moves need 401"),
        ] {
            let mut round = Round::gauntlet(1).to_json();
            round[member] = value;
            let error = Round::parse(&round.to_string()).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 16, ..crate::property_tests() })]

        #[test]
        fn a_round_reads_back_and_a_cut_one_does_not(number in 1..99u32, cut in 0..10_000usize) {
            let round = Round::gauntlet(number);
            let text = round.to_json().to_string();
            prop_assert_eq!(Round::parse(&text), Ok(round));
            prop_assert!(Round::parse(&text[..cut]).is_err());
        }
    }
}
