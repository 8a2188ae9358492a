//! `bench --save` and `--baseline`: rates that hold still on a busy machine.
//!
//! Other programs can only slow a turn down, so a row's best turn is close to its true cost. The rows
//! take turns in short rounds, so that a busy spell cannot cover all of one. A row that seems slower
//! than its baseline gets more rounds before it fails.

use std::collections::BTreeMap;

use pocketply_core::gate::Benchmark;
use serde::Serialize;
use serde_json::json;

use super::baseline::{Baseline, Row};
use super::{Args, rate};
use crate::kit::error::{Error, Result, bail};
use crate::kit::files;
use crate::kit::output::{Table, json_line, outln, printable};
use crate::kit::race::{Bench, Pace};

const ROUNDS: u32 = 16;
/// The rounds in all of a row that goes on seeming slow.
const MOST_ROUNDS: u32 = 6 * ROUNDS;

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
    bench: &'static str,
    unit: &'static str,
    #[serde(flatten)]
    row: Row,
    baseline_per_second: Option<f64>,
    /// The share by which its time has grown.
    slowdown: Option<f64>,
    same_answers: Option<bool>,
    verdict: Verdict,
}

impl Finding {
    fn of(pace: &Pace, baseline: Option<&Baseline>, tolerance: f64) -> Self {
        // The very best round may owe something to where its memory happened to lie.
        let best = pace.seconds.iter().take(2).next_back().copied().unwrap_or(f64::INFINITY);
        let per_second = pace.turn.items() as f64 / best;
        let row = Row { per_second, signature: pace.turn.signature().to_string() };
        let before = baseline.and_then(|baseline| baseline.rows.get(pace.race.name));
        let slowdown = before.map(|before| before.per_second / per_second - 1.0);
        Self {
            bench: pace.race.name,
            unit: pace.race.unit,
            baseline_per_second: before.map(|before| before.per_second),
            same_answers: before.map(|before| before.signature == row.signature),
            verdict: match slowdown {
                None => Verdict::New,
                Some(slowdown) if slowdown > tolerance => Verdict::Slower,
                Some(_) => Verdict::Ok,
            },
            row,
            slowdown,
        }
    }
}

impl Args {
    pub(super) fn steadily(&self, own: &[Benchmark]) -> Result {
        let baseline = self.baseline.as_deref().map(Baseline::read).transpose()?;
        let is_chosen = |name: &str| self.only.as_deref().is_none_or(|only| name.contains(only));
        files::check_names(&[("--save", self.save.as_deref())])?;
        let claim = |path| Baseline::claim(path, self.force, |name| !is_chosen(name));
        let (save, summary) = (self.save.as_deref().map(claim).transpose()?, self.summary.open()?);

        let findings = self.measure(own, baseline.as_ref())?;
        if let Some(mut file) = save {
            let rows = findings.iter().map(|found| (found.bench.into(), found.row.clone()));
            file.write(Baseline::new(BTreeMap::from_iter(rows)).text().as_bytes())?;
        }
        let is_gone =
            |name: &&String| is_chosen(name) && findings.iter().all(|it| it.bench != *name);
        let gone = Vec::from_iter(baseline.iter().flat_map(|it| it.rows.keys()).filter(is_gone));
        let slower = findings.iter().filter(|found| found.verdict == Verdict::Slower);
        let (slower, percent) =
            (Vec::from_iter(slower.map(|found| found.bench)), 100.0 * self.tolerance);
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

    fn measure(&self, own: &[Benchmark], baseline: Option<&Baseline>) -> Result<Vec<Finding>> {
        let mut bench = Bench::new(self.time / ROUNDS, self.only.clone());
        bench.paces = Some(Vec::new());
        let mut findings = Vec::new();
        for round in 1..=MOST_ROUNDS {
            self.every_row(&mut bench, own)?;
            let paces = bench.paces.iter().flatten();
            findings =
                Vec::from_iter(paces.map(|pace| Finding::of(pace, baseline, self.tolerance)));
            if findings.is_empty() {
                bail!("--only names no row that is timed");
            }
            if baseline.is_some() && findings.iter().all(|found| found.verdict == Verdict::New) {
                bail!("the baseline has none of these rows, so nothing would be compared");
            }
            if round >= ROUNDS {
                let fine = findings.iter().filter(|found| found.verdict != Verdict::Slower);
                bench.settled = fine.map(|found| found.bench).collect();
                if bench.settled.len() == findings.len() {
                    break;
                }
            }
        }
        Ok(findings)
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
            found.bench.into(),
            found.unit.into(),
            rate(found.row.per_second),
            found.baseline_per_second.map(rate).unwrap_or_default(),
            found.slowdown.map(|share| format!("{:+.1}%", 100.0 * share)).unwrap_or_default(),
            format!("{verdict}{answers}"),
        ];
        table.row(cells.into_iter().take(columns));
    }
    table
}
