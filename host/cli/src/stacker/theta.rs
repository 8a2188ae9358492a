//! Theta files: the bot's weights as TOML.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use pocketply_core::stacker::Rules;
use pocketply_core::stacker::search::{Theta, Weight};

use super::rules::RuleArgs;
use super::table_file::{Kind, MAX_BYTES};
use crate::kit::error::Result;
use crate::kit::files::{self, Force};
use crate::kit::input;
use crate::kit::output::quoted;

const KIND: Kind = Kind { command: "theta", section: "weights" };

/// Write the bot's weights as a theta file, each with its meaning and range
///
/// Given a file, it checks that file and fills in the weights that it leaves out.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply stacker theta --out mine.toml
  pocketply stacker theta mine.toml")]
pub(crate) struct Args {
    /// A theta file to start from [default: the shipped weights]
    file: Option<PathBuf>,
    /// Write the theta file here
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    rules: RuleArgs,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let rules = &self.rules.read()?;
        files::write(
            &self.out,
            self.force,
            text(&read(self.file.as_deref(), rules)?, rules).as_bytes(),
        )
    }
}

/// The weights in a file. Those that it leaves out, or all with no file, are the shipped ones for `rules`.
pub(super) fn read(path: Option<&Path>, rules: &Rules) -> Result<Theta> {
    path.map_or(Ok(Theta::under(rules)), |path| {
        parse(&input::name(path), &input::read_text(path, MAX_BYTES)?, rules)
    })
}

/// It leaves out a weight that does nothing under `rules`, unless that was changed.
pub(super) fn text(theta: &Theta, rules: &Rules) -> String {
    let (mut text, shipped) = (KIND.header(), Theta::under(rules));
    for &weight in
        Weight::ALL.iter().filter(|&&it| it.matters_under(rules) || theta[it] != shipped[it])
    {
        let (least, most) = weight.range().into_inner();
        let (name, about, value) = (weight.name(), weight.about(), theta[weight]);
        // Writing to a string cannot fail.
        let _ = writeln!(text, "# {about} From {least} to {most}.\n{name} = {value}");
    }
    text
}

/// A file typed by hand may be as short as `hole = -300`.
pub(super) fn parse(file: &str, text: &str, rules: &Rules) -> Result<Theta> {
    let mut theta = Theta::under(rules);
    for entry in KIND.entries(file, text)? {
        let weight = weight_named(&entry.name).map_err(|cause| entry.error(cause))?;
        let number = entry.value.as_i64().ok_or_else(|| {
            let (least, most) = weight.range().into_inner();
            let (name, found) = (weight.name(), quoted(entry.typed));
            entry.error(format!(
                "{name} is {found}, but must be a whole number from {least} to {most}"
            ))
        })?;
        theta.set(weight, number).map_err(|cause| entry.error(cause))?;
    }
    Ok(theta)
}

pub(super) fn weight_named(name: &str) -> Result<Weight, String> {
    Weight::from_name(name)
        .ok_or_else(|| KIND.unknown("weight", name, Weight::ALL.iter().map(|weight| weight.name())))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(file: &str, text: &str) -> Result<Theta> {
        super::parse(file, text, &Rules::GUIDELINE)
    }

    #[test]
    fn weights_left_out_are_the_shipped_ones() {
        let mut expected = Theta::DEFAULT;
        expected.set(Weight::Hole, -1300).unwrap();
        for text in ["hole = -1300", "[weights]\n'hole' = -1_300 # deep", "weights.hole = -13e2"] {
            assert_eq!(parse("t", text), Ok(expected.clone()), "{text}");
        }
    }

    #[test]
    fn refusals_name_the_line_and_the_weight() {
        for (text, cause) in [
            ("# nothing", "t: empty"),
            (
                "[weights]\nroof = 1\nHoles = 2",
                "line 3: no weight is named `Holes`; did you mean `hole`?",
            ),
            ("\nbeam_peak = 101", "line 2: beam_peak is 101, but must be from 0 to 100"),
            ("hole = 99999999999999999999", "line 1: hole is `99999999999999999999`"),
            ("hole = -1.5", "hole is `-1.5`, but must be a whole number"),
            ("hole = nan", "hole is `nan`"),
            ("hole = \"3\"", "must be a whole number"),
            ("hole = 1\n[weights]\nhole = 2", "line 3: hole is given twice"),
            ("hole = 1\nhole = 2", "line 2: `hole = 2` is not TOML"),
            ("roof = 1\nhole: 2", "line 2: `hole: 2` is not TOML"),
            ("format = \"pocketply-run\"", "not a theta file"),
            ("added = 1\nversion = 2", "line 2: version `2` of the format; this release reads 1"),
            ("[package]\nname = \"x\"", "no weight is named `package`"),
        ] {
            let error = parse("t", text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text:?} gave {error}");
        }
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn what_is_written_reads_back(draws in prop::collection::vec(any::<u16>(), Weight::ALL.len())) {
            let mut theta = Theta::DEFAULT;
            for (&weight, draw) in Weight::ALL.iter().zip(draws) {
                let (least, most) = weight.range().into_inner();
                theta.set(weight, (least + i32::from(draw) % (most - least + 1)).into()).unwrap();
            }
            prop_assert_eq!(parse("t", &text(&theta, &Rules::GUIDELINE)), Ok(theta));
        }

        #[test]
        fn any_text_gives_weights_or_an_error_that_names_the_file(
            text in r#"(hole|version|weights|é| = |-?[0-9]{1,6}|[\[\]{}."'#\n]){0,12}"#,
        ) {
            if let Err(error) = parse("file", &text) {
                prop_assert!(error.to_string().starts_with("file"));
            }
        }
    }
}
