//! Many searches as a long run: so many of them, or as many as a night has time for.

use std::time::Instant;

use serde_json::{Value, json};

use super::Args;
use super::leader::Leader;
use super::night::Night;
use super::record::{Histogram, Record};
use crate::edge::boards::{CORPUS, SUMMARY};
use crate::edge::search::{Effort, Found, Search, Watch, ceiling};
use crate::edge::start::Start;
use crate::kit::error::{Result, bail};
use crate::kit::output::{json_line, note, outln};
use crate::kit::run::{Outcome, Plan, RunArgs, Stop, Threads};
use crate::kit::stats::Estimate;

const KIND: &str = "edge-corpus";
/// A merge of nights lists this many boards.
const BEST_BOARDS: usize = 10;

/// The first of the best.
fn best<'a>(records: impl Iterator<Item = &'a Record>) -> Option<&'a Record> {
    records.min_by_key(|record| std::cmp::Reverse(record.score))
}

impl Args {
    pub(super) fn many(
        &self,
        start: &Start,
        search: &Search<'_>,
        threads: usize,
        mut settings: Value,
    ) -> Result {
        let (began, mut search) = (Instant::now(), *search);
        let night = Night::of(search.effort).filter(|_| self.runs.is_none());
        if night.is_some() {
            Night::mark(&mut settings);
            search.target = search.target.min(ceiling(&start.puzzle));
        } else if self.runs.is_none() && self.run.shard.is_some() {
            bail!("--shard needs --time or --runs");
        }
        let args =
            RunArgs { threads: Threads::exactly(threads), unit: Some("runs"), ..self.run.clone() };
        let mut run = args.open(&Plan {
            kind: KIND,
            settings: &settings,
            games: self.runs.unwrap_or(1),
            players: &|| Ok([("the search".into(), search.identify()?)].into()),
            repeats_exactly: matches!(search.effort, Effort::Passes(_)),
        })?;
        let saved_best = best(run.all_saved()).cloned();
        let mut is_done = saved_best.as_ref().is_some_and(|best| best.score >= search.target);
        let mut spent = None;
        if let Some(night) = night {
            let round = night.plan(&mut run, threads, is_done);
            search.effort = Effort::Time(round, night.clock);
            spent = Some(round.as_secs_f64() / threads as f64);
            is_done |= round.is_zero();
            if args.out.is_none() {
                note!("with --out FILE, this run would be saved as it goes and could be resumed");
            }
            // A better board may be hours away, and a log has no progress bar to show this one.
            saved_best.as_ref().inspect(|best| note!("best so far: {}, from before", best.score));
        }

        let (leader, interim) =
            (Leader::new(saved_best, self.is_long(), args.out.is_some()), run.interim());
        let play = |(): &mut (), index, stop: &Stop| {
            let seed = self.seed + index;
            if is_done {
                stop.request();
                stop.check()?;
            }
            let better = &|found: &Found, passes| {
                leader.offer(Record::new(start, seed, found, passes), interim.bar(), |it| {
                    interim.save(it)
                })?;
                if found.score >= search.target {
                    stop.request();
                }
                Ok(())
            };
            let (found, passes) = search.run(
                seed,
                1,
                Watch { cancelled: &|| stop.requested(), better, bar: None },
            )?;
            Ok(Record { spent, ..Record::new(start, seed, &found, passes) })
        };
        let mut is_first = true;
        let show = |_, record: &Record| match self.runs {
            Some(_) => self.print_run(start, record, std::mem::take(&mut is_first)),
            None => Ok(()),
        };
        let outcome = run.play(|| Ok(()), play, show)?;
        // A search that was cut short is no part of the histogram, but its board may be the best there is.
        let leader = leader.into_best();
        let Some(best) = best(outcome.records.values().chain(&leader)) else {
            return outcome.status();
        };
        if self.runs.is_some() {
            self.print_summary(start, &outcome, best)?;
            return outcome.status();
        }
        self.end_night(start, best, began, &Histogram::of(outcome.records.values()))
    }

    pub(super) fn merge(&self, start: &Start) -> Result {
        if self.start.is_given() {
            bail!("--merge takes the clues from its files; leave out --clues and --from");
        }
        let (settings, outcome) = self.run.merge::<Value, Record>(KIND, |_, _| Ok(None))?;
        start.check_pieces(&settings)?;
        let (is_night, mut shown) =
            (Night::is_marked(&settings), Vec::from_iter(outcome.records.values()));
        let Some(best) = best(outcome.records.values().chain(&outcome.interim)) else {
            bail!("the run files hold no board yet");
        };
        if is_night && !self.json {
            shown.sort_by_key(|record| std::cmp::Reverse(record.score));
            shown.truncate(BEST_BOARDS);
        }
        for (place, record) in shown.into_iter().enumerate() {
            self.print_run(start, record, place == 0)?;
        }
        self.print_summary(start, &outcome, best)?;
        // Each machine makes as many rounds as it has cores for, so none is missing.
        if is_night { Ok(()) } else { outcome.status() }
    }

    fn print_run(&self, start: &Start, record: &Record, is_first: bool) -> Result {
        record.verified(&start.pieces)?;
        if self.json {
            return json_line(record);
        }
        if is_first {
            outln!("# {CORPUS}, version 1: score, clues, seed and board")?;
        }
        outln!("{} {} {} {}", record.score, record.clues, record.seed, record.url)
    }

    fn print_summary(&self, start: &Start, outcome: &Outcome<Record>, best: &Record) -> Result {
        let (records, (_, standing)) = (outcome.records.values(), best.verified(&start.pieces)?);
        let scores = Estimate::of(records.clone().map(|record| record.score.into()));
        let (runs, histogram) = (records.len(), Histogram::of(records));
        if self.json {
            return json_line(
                &json!({"summary": {"runs": runs, "score": scores, "histogram": histogram.0, "best": best}}),
            );
        }
        let spread =
            scores.map_or(String::new(), |it| format!("; median {}, least {}", it.median, it.min));
        histogram.print()?;
        outln!("{SUMMARY} {runs} runs: {standing}{spread}\n{}", best.url)
    }
}
