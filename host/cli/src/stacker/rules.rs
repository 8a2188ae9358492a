//! Rule sets by name, as TOML files, and as JSON in the files and messages that record them.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use pocketply_core::stacker::rules::{Drops, Form, Rule, Rules};
use serde_json::{Map, Value};

use super::table_file::{Kind, MAX_BYTES};
use crate::kit::error::{Result, bail};
use crate::kit::files::{self, Force};
use crate::kit::input;
use crate::kit::output::quoted;

const KIND: Kind = Kind { command: "rules", section: "rules" };
/// The entry that names the rule set which the others change.
const BASE: &str = "base";
const NAMES: &str = "guideline, tetrio or jstris";

/// Write a rule set as a file to change, each rule with its meaning
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply stacker rules --rules tetrio --out room.toml
  pocketply stacker play --rules room.toml")]
pub(crate) struct Args {
    /// Write the rule file here
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    rules: RuleArgs,
}

impl Args {
    pub(super) fn run(self) -> Result {
        files::write(&self.out, self.force, text(&self.rules.read()?).as_bytes())
    }
}

/// The flags that choose the rules.
#[derive(Clone, Debug, Default, clap::Args)]
pub(super) struct RuleArgs {
    /// guideline, tetrio, jstris, or a file such as `stacker rules` writes [default: guideline]
    #[arg(long, value_name = "NAME|FILE")]
    pub(super) rules: Option<PathBuf>,
    /// Never use the hold
    #[arg(long)]
    no_hold: bool,
    /// How the bot's pieces may come down
    #[arg(long, value_enum, value_name = "HOW")]
    drops: Option<DropsName>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum DropsName {
    /// A row at a time
    Any,
    /// A soft drop goes to the floor
    Floor,
    /// Hard drops only
    Hard,
}

impl RuleArgs {
    pub(super) fn read(&self) -> Result<Rules> {
        self.read_or(Rules::GUIDELINE)
    }

    /// With `usual` in place of a rule set that is not given.
    pub(super) fn read_or(&self, usual: Rules) -> Result<Rules> {
        Ok(self.limit(self.rules.as_deref().map_or(Ok(usual), read)?))
    }

    /// `rules` with the limits on the hold and drops.
    pub(super) fn limit(&self, mut rules: Rules) -> Rules {
        rules.hold &= !self.no_hold;
        let drops = self.drops.map(|name| [Drops::Any, Drops::Floor, Drops::Hard][name as usize]);
        rules.drops = drops.unwrap_or(rules.drops);
        rules
    }
}

fn read(path: &Path) -> Result<Rules> {
    if let Some(rules) = path.to_str().and_then(named) {
        return Ok(rules);
    }
    if !input::is_standard_stream(path) && !path.exists() {
        bail!("--rules {}: no such file; the named rules are {NAMES}", input::name(path));
    }
    parse(&input::name(path), &input::read_text(path, MAX_BYTES)?)
}

/// People write the game's name with its full stop.
fn named(name: &str) -> Option<Rules> {
    Rules::named(if name.eq_ignore_ascii_case("tetr.io") { "tetrio" } else { name })
}

/// Such as `tetrio with no hold`.
pub(super) fn describe(rules: &Rules) -> String {
    let drops = match rules.drops {
        Drops::Floor => Some("drops to the floor only"),
        Drops::Hard => Some("hard drops only"),
        _ => None,
    };
    let limits = Vec::from_iter((!rules.hold).then_some("no hold").into_iter().chain(drops));
    let name = rules.name().unwrap_or("custom rules");
    if limits.is_empty() { name.into() } else { format!("{name} with {}", limits.join(" and ")) }
}

fn value(rule: &Rule, rules: &Rules) -> Value {
    let values = rule.get(rules);
    match rule.form {
        Form::Switch => (values[0] != 0).into(),
        Form::Choice(names) => names[usize::from(values[0])].into(),
        Form::Number(..) => values[0].into(),
        Form::List { len: ..=4, .. } => values[..].into(),
        Form::List { .. } => {
            let repeats = values.chunk_by(u8::eq).last().map_or(1, <[u8]>::len);
            values[..=values.len() - repeats].into()
        }
    }
}

fn expected(form: Form) -> String {
    match form {
        Form::Switch => "true or false".into(),
        Form::Choice(names) => format!("one of \"{}\"", names.join("\", \"")),
        Form::Number(least, most) => format!("a whole number from {least} to {most}"),
        Form::List { len, most } => format!("a list of 1 to {len} whole numbers from 0 to {most}"),
    }
}

/// `typed` is the value as its source wrote it.
fn set(rules: &mut Rules, name: &str, value: &Value, typed: &str) -> Result<(), String> {
    let Some(rule) = Rule::ALL.iter().find(|rule| rule.name == name) else {
        return Err(KIND.unknown(
            "rule",
            name,
            Rule::ALL.iter().map(|rule| rule.name).chain([BASE]),
        ));
    };
    let number = |value: &Value| u8::try_from(value.as_u64()?).ok();
    let values: Option<Vec<u8>> = match (rule.form, value) {
        (Form::Switch, &Value::Bool(switch)) => Some(vec![switch.into()]),
        (Form::Choice(names), Value::String(text)) => {
            names.iter().position(|name| name.eq_ignore_ascii_case(text)).map(|at| vec![at as u8])
        }
        (Form::Number(..), _) => number(value).map(|number| vec![number]),
        (Form::List { .. }, Value::Array(items)) => items.iter().map(number).collect(),
        _ => None,
    };
    (values.filter(|values| rule.set(rules, values)).map(drop))
        .ok_or_else(|| format!("{name} is {}, but must be {}", quoted(typed), expected(rule.form)))
}

fn base(value: &Value) -> Result<Rules, String> {
    let typed = value.as_str().map_or_else(|| value.to_string(), String::from);
    named(&typed)
        .ok_or_else(|| format!("no rule set is named {}; expected {NAMES}", quoted(&typed)))
}

fn text(rules: &Rules) -> String {
    let mut text = KIND.header();
    for rule in Rule::ALL {
        let (about, value) = (rule.about, value(rule, rules).to_string().replace(',', ", "));
        // Writing to a string cannot fail.
        let _ = write!(text, "\n# {about}\n");
        if rule.form != Form::Switch {
            let _ = writeln!(text, "# It is {}.", expected(rule.form));
        }
        let _ = writeln!(text, "{} = {value}", rule.name);
    }
    text
}

/// A file typed by hand may be as short as `rises_in_combo = true`.
fn parse(file: &str, text: &str) -> Result<Rules> {
    let entries = KIND.entries(file, text)?;
    let (bases, changes): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.name == BASE);
    let base = bases.first().map(|entry| base(&entry.value).map_err(|cause| entry.error(cause)));
    let mut rules = base.transpose()?.unwrap_or_default();
    for entry in changes {
        set(&mut rules, &entry.name, &entry.value, entry.typed)
            .map_err(|cause| entry.error(cause))?;
    }
    Ok(rules)
}

/// A name, or else an object of the rules that are not the guideline's.
pub(super) fn to_json(rules: &Rules) -> Value {
    if let Some((name, _)) = Rules::NAMED.into_iter().find(|(_, named)| *named == rules) {
        return name.into();
    }
    let changed = Rule::ALL.iter().filter(|rule| rule.get(rules) != rule.get(&Rules::GUIDELINE));
    Map::from_iter(changed.map(|rule| (rule.name.into(), value(rule, rules)))).into()
}

/// A name, or an object with the entries of a rule file.
pub(super) fn from_json(json: &Value) -> Result<Rules, String> {
    let Value::Object(entries) = input::with_whole_numbers(json.clone()) else { return base(json) };
    let mut rules = entries.get(BASE).map_or(Ok(Rules::GUIDELINE), base)?;
    for (name, value) in entries.iter().filter(|(name, _)| *name != BASE) {
        set(&mut rules, name, value, &value.to_string())?;
    }
    Ok(rules)
}

/// For `#[serde(with)]`.
pub(super) mod as_json {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Rules, Value};

    pub(crate) fn serialize<S: Serializer>(rules: &Rules, to: S) -> Result<S::Ok, S::Error> {
        super::to_json(rules).serialize(to)
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Rules, D::Error> {
        super::from_json(&Value::deserialize(from)?).map_err(D::Error::custom)
    }

    pub(crate) fn is_usual(rules: &Rules) -> bool {
        *rules == Rules::GUIDELINE
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_file_changes_its_base_wherever_that_stands() {
        let mut expected = Rules::JSTRIS;
        (expected.garbage_cap, expected.combo_attack) =
            (4, std::array::from_fn(|at| at.min(2) as u8));
        let text = "garbage_cap = 4.0\ncombo_attack = [0, 1, 2]\nbase = 'Jstris'";
        assert_eq!(parse("r", text), Ok(expected));
    }

    #[test]
    fn refusals_name_the_line_and_the_rule() {
        for (text, cause) in [
            ("", "r: empty"),
            (
                "hold = false\nkick = 'srs'",
                "line 2: no rule is named `kick`; did you mean `kicks`?",
            ),
            ("kicks = 'ars'", "must be one of \"srs\", \"srs+\""),
            ("hold = 1", "hold is `1`, but must be true or false"),
            ("spawn_row = 18", "from 19 to 21"),
            ("plain_attack = [0, 1, 2, 4, 5]", "a list of 1 to 4"),
            ("plain_attack = []", "a list of 1 to 4"),
            ("base = 'puyo'", "no rule set is named `puyo`"),
            ("format = 'pocketply-theta'", "not a rules file"),
        ] {
            let error = parse("r", text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text:?} gave {error}");
        }
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn what_is_written_reads_back(
            base in 0..3usize,
            changes in prop::collection::vec((prop::sample::select(Rule::ALL), prop::collection::vec(0..4u8, 1..3)), 0..40),
        ) {
            let mut rules = *Rules::NAMED[base].1;
            changes.iter().for_each(|(rule, values)| _ = rule.set(&mut rules, values));
            prop_assert_eq!(parse("r", &text(&rules)), Ok(rules));
            prop_assert_eq!(from_json(&to_json(&rules)), Ok(rules));
        }

        #[test]
        fn any_text_gives_rules_or_an_error_that_names_the_file(
            text in r#"(hold|base|rules|combo_attack|true|é| = |-?[0-9]{1,4}|[\[\]{}.,"'#\n]){0,12}"#,
        ) {
            if let Err(error) = parse("file", &text) {
                prop_assert!(error.to_string().starts_with("file"));
            }
        }
    }
}
