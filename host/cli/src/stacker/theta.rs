//! Theta files: the bot's weights as TOML.

use std::fmt::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use pocketply_core::stacker::search::{Theta, Weight};
use toml::de::{DeTable, DeValue};

use crate::kit::error::{Error, Result, bail};
use crate::kit::files::{self, Force};
use crate::kit::input;
use crate::kit::output::{printable, quoted};

const FORMAT: &str = "pocketply-theta";
const VERSION: i64 = 1;
const MAX_BYTES: u64 = 1 << 20;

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
}

impl Args {
    pub(super) fn run(self) -> Result {
        files::write(&self.out, self.force, text(&read(self.file.as_deref())?).as_bytes())
    }
}

/// The weights in a file, or with none the shipped ones.
pub(super) fn read(path: Option<&Path>) -> Result<Theta> {
    path.map_or(Ok(Theta::DEFAULT), |path| {
        parse(&input::name(path), &input::read_text(path, MAX_BYTES)?)
    })
}

pub(super) fn text(theta: &Theta) -> String {
    let mut text = format!("format = \"{FORMAT}\"\nversion = {VERSION}\n\n[weights]\n");
    for &weight in Weight::ALL {
        let (least, most) = weight.range().into_inner();
        let (name, about, value) = (weight.name(), weight.about(), theta[weight]);
        // Writing to a string cannot fail.
        let _ = writeln!(text, "# {about} From {least} to {most}.\n{name} = {value}");
    }
    text
}

/// A file typed by hand may be as short as `hole = -300`.
pub(super) fn parse(file: &str, text: &str) -> Result<Theta> {
    let refuse = |span: Range<usize>, cause: String| {
        let line = text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        Error::at_line(file, line + 1, cause)
    };
    let table = DeTable::parse(text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let start = text.get(..span.start).and_then(|before| before.rfind('\n'));
        let line = text[start.map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
        refuse(span, format!("{} is not TOML: {}", quoted(line), printable(error.message())))
    })?;
    let table = table.get_ref();
    if table.is_empty() {
        bail!("{file}: empty; `pocketply stacker theta` writes a file to start from");
    }
    if let Some(format) = table.get("format")
        && format.get_ref().as_str() != Some(FORMAT)
    {
        let cause = format!("not a theta file: its format is not \"{FORMAT}\"");
        return Err(refuse(format.span(), cause));
    }
    if let Some(version) = table.get("version")
        && whole_number(version.get_ref()) != Some(VERSION)
        && version.get_ref().as_str().and_then(|text| text.parse().ok()) != Some(VERSION as f64)
    {
        let found = quoted(&text[version.span()]);
        let cause = format!("version {found} of the format; this release reads {VERSION}");
        return Err(refuse(version.span(), cause));
    }

    let mut entries = Vec::new();
    for (name, value) in table {
        match (&**name.get_ref(), value.get_ref()) {
            ("format" | "version", _) => {}
            ("weights", DeValue::Table(weights)) => entries.extend(weights),
            _ => entries.push((name, value)),
        }
    }
    entries.sort_by_key(|(name, _)| name.span().start);
    let (mut theta, mut given) = (Theta::DEFAULT, Vec::new());
    for (name, value) in entries {
        let refuse = |cause| refuse(name.span(), cause);
        let weight = weight_named(name.get_ref()).map_err(refuse)?;
        if given.contains(&weight) {
            return Err(refuse(format!("{} is given twice", weight.name())));
        }
        given.push(weight);
        let number = whole_number(value.get_ref()).ok_or_else(|| {
            let (least, most) = weight.range().into_inner();
            let (name, found) = (weight.name(), quoted(&text[value.span()]));
            refuse(format!("{name} is {found}, but must be a whole number from {least} to {most}"))
        })?;
        theta.set(weight, number).map_err(|cause| refuse(cause.to_string()))?;
    }
    Ok(theta)
}

/// Scripts write `-100.0` for a whole number, so that counts as one.
fn whole_number(value: &DeValue<'_>) -> Option<i64> {
    match value {
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix()).ok(),
        DeValue::Float(number) => {
            let number: f64 = number.as_str().parse().ok()?;
            (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i64)
        }
        _ => None,
    }
}

pub(super) fn weight_named(name: &str) -> Result<Weight, String> {
    Weight::from_name(name).ok_or_else(|| {
        let typed: String = name.to_lowercase().chars().take(64).collect();
        let distances =
            Weight::ALL.iter().map(|w| (strsim::levenshtein(&typed, w.name()), w.name()));
        let advice = match distances.min() {
            Some((..=2, nearest)) => format!("did you mean `{nearest}`?"),
            _ => "`pocketply stacker theta` lists them".into(),
        };
        format!("no weight is named {}; {advice}", quoted(name))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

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
            prop_assert_eq!(parse("t", &text(&theta)), Ok(theta));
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
