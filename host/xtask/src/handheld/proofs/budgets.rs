//! Holds the handheld's speeds to committed limits. Emulated cycles repeat, so these can be tight.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use crate::project;

const FILE: &str = "firmware/pico/budgets.tsv";
const HEADER: &str = "\
# `cargo xtask handheld` fails if the emulated handheld is slower than this on any board.
# Times are in milliseconds. `cargo xtask handheld --save-budgets` writes this file.
";
/// Any change moves code about in the flash cache, which costs or saves a little.
const MARGIN: f64 = 0.03;
/// The firmware looks at its buttons this often, so a delay can change by as much by chance.
const TICK_MS: f64 = pocketply_app::TICK_MICROS as f64 / 1e3;

/// A measurement that has a budget.
#[derive(Clone, Copy)]
pub enum Speed {
    Milliseconds(f64),
    PerSecond(f64),
}

/// Measurements by name. A name may come once for each board.
pub type Speeds<'a> = [(&'a str, Speed)];

/// Fails if a speed is past its budget or has none. If `speeds` are of every proof, it also fails
/// for a budget that nothing was measured against.
pub fn check(speeds: &Speeds, every_proof: bool) -> Result<()> {
    let text = String::from_utf8(project::read(&project::path(FILE))?)?;
    let faults = faults(&text, speeds, every_proof).context(FILE)?;
    ensure!(
        faults.is_empty(),
        "the handheld is not within {FILE}:\n  {}\nIf hot code has moved, see \
         firmware/pico/hot.txt. If the change is meant, run `cargo xtask handheld --save-budgets`",
        faults.join("\n  ")
    );
    Ok(())
}

/// Makes these speeds, with a margin, the budgets.
pub fn save(speeds: &Speeds) -> Result<()> {
    project::write(&project::path(FILE), written(speeds))
}

fn written(speeds: &Speeds) -> String {
    let mut budgets = BTreeMap::new();
    for &(what, speed) in speeds {
        let (limit, looser): (f64, fn(f64, f64) -> f64) = match speed {
            Speed::Milliseconds(time) => ((time + TICK_MS.max(time * MARGIN)).ceil(), f64::max),
            Speed::PerSecond(rate) => ((rate * (1.0 - MARGIN) * 100.0).floor() / 100.0, f64::min),
        };
        budgets.entry(what).and_modify(|other| *other = looser(*other, limit)).or_insert(limit);
    }
    budgets
        .iter()
        .fold(HEADER.to_owned(), |text, (what, limit)| text + &format!("{what}\t{limit}\n"))
}

fn faults(text: &str, speeds: &Speeds, every_proof: bool) -> Result<Vec<String>> {
    let mut budgets = BTreeMap::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (what, limit) = line.split_once('\t').unwrap_or((line, ""));
        let limit = limit.parse::<f64>().ok().filter(|limit| limit.is_finite());
        let limit = limit.with_context(|| format!("{line:?} is not a name, a tab and a number"))?;
        ensure!(budgets.insert(what, limit).is_none(), "{what:?} has two budgets");
    }
    let slow = speeds.iter().filter_map(|&(what, speed)| match (speed, budgets.get(what)) {
        (_, None) => Some(format!("{what}: there is no budget")),
        (Speed::Milliseconds(time), Some(&most)) => {
            (time > most).then(|| format!("{what}: {time:.1} ms, and the budget is {most}"))
        }
        (Speed::PerSecond(rate), Some(&least)) => {
            (rate < least).then(|| format!("{what}: {rate:.2}, and the budget is {least}"))
        }
    });
    let unused =
        budgets.keys().filter(|&&what| every_proof && speeds.iter().all(|it| it.0 != what));
    Ok(slow.chain(unused.map(|what| format!("{what}: nothing measures it"))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn speeds(time: f64, rate: f64) -> [(&'static str, Speed); 2] {
        [("move", Speed::Milliseconds(time)), ("pace", Speed::PerSecond(rate))]
    }

    #[test]
    fn a_slowdown_fails_once_it_is_past_the_margin() {
        let budgets = written(&[speeds(1000.0, 50.0), speeds(900.0, 60.0)].concat());
        let found = |time, rate| faults(&budgets, &speeds(time, rate), true).unwrap();
        assert!(found(1030.0, 48.5).is_empty() && found(1.0, 500.0).is_empty());
        assert_eq!(found(1031.0, 50.0), ["move: 1031.0 ms, and the budget is 1030"]);
        assert_eq!(found(1000.0, 48.4), ["pace: 48.40, and the budget is 48.5"]);
    }

    #[test]
    fn a_renamed_figure_does_not_escape_its_budget() {
        let found = |every| faults("move\t5\r\nspeed\t1\r\n", &speeds(1.0, 1.0), every).unwrap();
        assert_eq!(found(true), ["pace: there is no budget", "speed: nothing measures it"]);
        assert_eq!(found(false), ["pace: there is no budget"]);
    }

    #[test]
    fn a_budget_that_limits_nothing_is_refused() {
        for text in ["move 5", "move\tNaN", "move\tinf", "move\t5\nmove\t9"] {
            assert!(faults(text, &[], false).is_err(), "{text:?}");
        }
    }
}
