//! `bench --save` and `--baseline`: rates that hold still on a busy machine.
//!
//! The rows take turns in short rounds, so that a busy spell cannot cover all of one. Each round's rate
//! is taken against the processor's speed at the time, and a row is rated by one of its best rounds.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

use super::baseline::{Baseline, Row};
use super::{Args, rate, round};
use crate::kit::error::{Error, Result, bail};
use crate::kit::files;
use crate::kit::output::{Table, json_line, outln, printable};
use crate::kit::race::Pace;
use crate::kit::run::progress_bar;

pub(super) const ROUNDS: u32 = 16;
/// The rounds in all of a row that goes on seeming slow.
const MOST_ROUNDS: u32 = 4 * ROUNDS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Verdict {
    Ok,
    Slower,
    /// The baseline has no such row.
    New,
}

#[derive(Debug, Serialize)]
struct Finding {
    bench: String,
    unit: String,
    #[serde(flatten)]
    row: Row,
    /// At this run's speed of the processor.
    baseline_per_second: Option<f64>,
    /// The share by which its time has grown.
    slowdown: Option<f64>,
    same_answers: Option<bool>,
    verdict: Verdict,
}

impl Finding {
    /// `rounds` has one at least.
    fn of(rounds: &mut [Pace], baseline: Option<&Baseline>, tolerance: f64) -> Self {
        rounds.sort_by(|a, b| (b.per_second / b.clock).total_cmp(&(a.per_second / a.clock)));
        // The third best, because the very best may owe something to luck.
        let Pace { name, unit, signature, per_second, clock } =
            rounds[2.min(rounds.len() - 1)].clone();
        let before = baseline.and_then(|baseline| baseline.rows.get(&name));
        let baseline_per_second = before.map(|before| before.per_second * clock / before.clock);
        let slowdown = baseline_per_second.map(|before| before / per_second - 1.0);
        Self {
            bench: name,
            unit,
            baseline_per_second,
            same_answers: before.map(|before| before.signature == signature),
            verdict: match slowdown {
                None => Verdict::New,
                Some(slowdown) if slowdown > tolerance => Verdict::Slower,
                Some(_) => Verdict::Ok,
            },
            row: Row { per_second, clock, signature },
            slowdown,
        }
    }
}

impl Args {
    pub(super) fn steadily(&self) -> Result {
        let baseline = self.baseline.as_deref().map(Baseline::read).transpose()?;
        let is_chosen = |name: &str| self.only.as_deref().is_none_or(|only| name.contains(only));
        files::check_names(&[("--save", self.save.as_deref())])?;
        let claim = |path| Baseline::claim(path, self.force, |name| !is_chosen(name));
        let (save, summary) = (self.save.as_deref().map(claim).transpose()?, self.summary.open()?);

        let findings = self.measure(baseline.as_ref())?;
        if let Some(mut file) = save {
            let rows = findings.iter().map(|found| (found.bench.clone(), found.row.clone()));
            file.write(Baseline::new(BTreeMap::from_iter(rows)).text().as_bytes())?;
        }
        let is_gone =
            |name: &&String| is_chosen(name) && findings.iter().all(|it| it.bench != **name);
        let gone = Vec::from_iter(baseline.iter().flat_map(|it| it.rows.keys()).filter(is_gone));
        let slower = findings.iter().filter(|found| found.verdict == Verdict::Slower);
        let (slower, percent) =
            (Vec::from_iter(slower.map(|found| &*found.bench)), 100.0 * self.tolerance);
        let verdict = match slower[..] {
            [] => Ok(()),
            _ => Err(Error::check(format_args!(
                "more than {percent:.1}% slower: {}",
                slower.join(", ")
            ))),
        };
        let notes =
            Vec::from_iter(gone.iter().map(|name| format!("no longer a row: {}", printable(name))));
        let table = table(&findings, baseline.is_some());
        summary.add("Benchmarks", &verdict, &table, &notes)?;
        let printed = if self.json {
            let totals =
                json!({"summary": {"rows": findings.len(), "slower": slower, "gone": gone}});
            findings.iter().try_for_each(json_line).and_then(|()| json_line(&totals))
        } else {
            table.print().and_then(|()| notes.iter().try_for_each(|note| outln!("{note}")))
        };
        verdict.and(printed)
    }

    fn measure(&self, baseline: Option<&Baseline>) -> Result<Vec<Finding>> {
        let bar = progress_bar(ROUNDS.into(), "rounds");
        let mut rows = Vec::from_iter(round::play(None)?.into_iter().map(|pace| vec![pace]));
        let is_known =
            |rounds: &Vec<Pace>| baseline.is_none_or(|it| it.rows.contains_key(&rounds[0].name));
        if rows.is_empty() {
            bail!("--only names no row that is timed");
        } else if !rows.iter().any(is_known) {
            bail!("the baseline has none of these rows, so nothing would be compared");
        }
        let judge = |rows: &mut [Vec<Pace>]| {
            Vec::from_iter(
                rows.iter_mut().map(|rounds| Finding::of(rounds, baseline, self.tolerance)),
            )
        };
        for played in 1..MOST_ROUNDS {
            bar.set_position(played.min(ROUNDS).into());
            let open = judge(&mut rows)
                .into_iter()
                .filter(|it| played < ROUNDS || it.verdict == Verdict::Slower);
            let open = Vec::from_iter(open.map(|found| found.bench));
            if open.is_empty() {
                break;
            }
            for pace in round::play(Some(&open))? {
                let row = rows.iter_mut().find(|rounds| rounds[0].name == pace.name);
                row.into_iter().for_each(|rounds| rounds.push(pace.clone()));
            }
        }
        bar.finish_and_clear();
        Ok(judge(&mut rows))
    }
}

fn table(findings: &[Finding], is_compared: bool) -> Table {
    let headings = ["bench", "counts", ">a second", ">baseline", ">time", "verdict"];
    let columns = if is_compared { headings.len() } else { 3 };
    let mut table = Table::new(&headings[..columns]);
    for found in findings {
        let verdict = match found.verdict {
            Verdict::Ok => "ok",
            Verdict::Slower => "SLOWER",
            Verdict::New => "new",
        };
        let answers = if found.same_answers == Some(false) { ", with other answers" } else { "" };
        let cells = [
            found.bench.clone(),
            found.unit.clone(),
            rate(found.row.per_second),
            found.baseline_per_second.map(rate).unwrap_or_default(),
            found.slowdown.map(|share| format!("{:+.1}%", 100.0 * share)).unwrap_or_default(),
            format!("{verdict}{answers}"),
        ];
        table.row(cells.into_iter().take(columns));
    }
    table
}
