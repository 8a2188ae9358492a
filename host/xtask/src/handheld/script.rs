//! The scripts of `cargo xtask emulate`.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;

use super::emulator::Button;

/// The longest that one step may wait. An emulated hour of searching takes several real ones.
const LONGEST: Duration = Duration::from_secs(3600);

/// One thing to do to the handheld.
#[derive(Debug, PartialEq)]
pub enum Step {
    Press(Vec<Button>),
    Hold(Button, Duration),
    Wait(Duration),
    Until(String),
    Send(String),
    Shot(String),
    Profile,
}

/// Reads steps, which end at `;` or at the end of a line. A line that starts with `#` is a comment.
pub fn parse(script: &str) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    let script = script.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    for (number, line) in (1..).zip(script.split(['\n', '\r'])) {
        let line = if line.trim_start().starts_with('#') { "" } else { line };
        for text in line.split(';').map(str::trim).filter(|text| !text.is_empty()) {
            steps.push(step(text).with_context(|| format!("line {number}, `{text}`"))?);
        }
    }
    ensure!(!steps.is_empty(), "there are no steps");
    Ok(steps)
}

fn step(text: &str) -> Result<Step> {
    let (verb, rest) = first_word(text);
    let verb = verb.to_lowercase();
    let argument = |what: &str| match rest {
        "" => Err(anyhow!("{verb} needs {what}")),
        _ => Ok(rest),
    };
    Ok(match verb.as_str() {
        "press" => Step::Press(
            argument("a button")?.split_whitespace().map(button).collect::<Result<_>>()?,
        ),
        "hold" => {
            let (name, time) = first_word(argument("a button and a time")?);
            Step::Hold(button(name)?, duration(time)?)
        }
        "wait" => Step::Wait(duration(rest)?),
        "until" => Step::Until(argument("the start of a line")?.to_owned()),
        "send" => Step::Send(rest.to_owned()),
        "shot" => {
            let name = argument("a name")?;
            let plain =
                name.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
            ensure!(plain, "a screenshot's name has only letters, digits, - and _");
            Step::Shot(name.to_owned())
        }
        "profile" if rest.is_empty() => Step::Profile,
        _ => bail!("the steps are press, hold, wait, until, send, shot and profile"),
    })
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim())
}

fn button(name: &str) -> Result<Button> {
    Button::from_str(name, true)
        .map_err(|_| anyhow!("the buttons are up, down, left, right, a, b, x and y, not {name}"))
}

fn duration(text: &str) -> Result<Duration> {
    let seconds = [("ms", 1e-3), ("s", 1.0)].into_iter().find_map(|(unit, scale)| {
        Some(text.to_lowercase().strip_suffix(unit)?.trim().parse::<f64>().ok()? * scale)
    });
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|&time| time <= LONGEST).context("a time reads like 30ms or 2s, up to 3600s")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_script_is_read_however_it_was_saved() {
        let script =
            "\u{feff}# Start; then look\r\n\r\nPress A  down;WAIT 1.5 s;\r\nhold\tleft 250ms\r\n";
        let expected = [
            Step::Press(vec![Button::A, Button::Down]),
            Step::Wait(Duration::from_millis(1500)),
            Step::Hold(Button::Left, Duration::from_millis(250)),
        ];
        assert_eq!(parse(script).unwrap(), expected);
        assert_eq!(parse(&script.replace('\n', "")).unwrap(), expected);
        assert!(parse("# Nothing\n").is_err());
    }

    #[test]
    fn a_bad_step_is_named_with_its_line_and_cause() {
        for (step, cause) in [
            ("press start", "not start"),
            ("press", "needs a button"),
            ("wait 5", "30ms or 2s"),
            ("wait -1s", "30ms or 2s"),
            ("wait 1e9s", "up to 3600s"),
            ("hold a", "30ms or 2s"),
            ("shot ../up", "only letters"),
            ("jump", "the steps are"),
        ] {
            let error = format!("{:#}", parse(&format!("press a\n{step}")).unwrap_err());
            assert!(
                error.starts_with(&format!("line 2, `{step}`")) && error.contains(cause),
                "{error}"
            );
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_is_read_or_refused_by_line(text in "((press|hold|wait|shot|a|nan|1e400|ms|s|\\PC)[ ;\n]?){0,8}") {
            if let Err(error) = parse(&text) {
                let error = error.to_string();
                prop_assert!(error.starts_with("line ") || error == "there are no steps");
            }
        }
    }
}
