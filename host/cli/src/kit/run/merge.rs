//! `--merge`: the games of several files of one run.

use serde::de::DeserializeOwned;

use super::contents::Contents;
use super::file::Saved;
use super::{Outcome, Record, RunArgs, map_in_parallel};
use crate::kit::error::{Context, Error, Result, bail};
use crate::kit::files::Role;
use crate::kit::input;
use crate::kit::output::note;

impl RunArgs {
    /// Reads the files of `--merge`, which must be of one run, and adds their games to `--out`. A
    /// game that is in two of them counts once.
    ///
    /// `replay` plays a game again from the run's settings, if it would repeat exactly.
    pub(crate) fn merge<S: DeserializeOwned + Sync, R: Record>(
        &self,
        kind: &'static str,
        replay: impl Fn(&S, u64) -> Result<Option<R>> + Sync,
    ) -> Result<(S, Outcome<R>)> {
        let mut contents = Contents::<R>::new(kind, None);
        for path in &self.merge {
            contents.read(&input::name(path), input::open(path, Role::Games)?)?;
        }
        let names = Vec::from_iter(self.merge.iter().map(|path| input::name(path))).join(", ");
        let Contents { header, records, first_named, first_unnamed, .. } = contents;
        let header = header.ok_or("empty, not a run file").context(&names)?;
        let settings = header.settings()?;

        // Files that do not say who played can only be compared through this build's own games.
        if self.merge.len() > 1 && first_unnamed.len() + usize::from(first_named.is_some()) > 1 {
            let firsts = first_named.into_iter().chain(first_unnamed).take(Self::REPLAYS);
            let firsts = Vec::from_iter(firsts);
            let replay = |(): &mut (), &index: &u64| replay(&settings, index);
            let games = map_in_parallel(self.threads, &firsts, || Ok(()), replay)?;
            let is_same = |(index, game): (_, &Option<R>)| game.as_ref() == records.get(index);
            let repeats = Vec::from_iter(firsts.iter().zip(&games).map(is_same));
            if !repeats.contains(&true) {
                note!("not every file says who played, so they are taken to be of one build");
            } else if repeats.contains(&false) {
                bail!(
                    "{names}: the player changed between these files, since only some of their games repeat"
                );
            }
        }
        if let Some(path) = &self.out {
            Saved::read(path, &header, self.force)?.absorb(&header, &records)?;
        }
        let planned = header.games;
        let ending = match (0..planned).find(|index| !records.contains_key(index)) {
            Some(first) => Err(Error::check(format_args!(
                "the files hold {} of the run's {planned} games; the first missing has index {first}",
                records.len()
            ))),
            None => Ok(()),
        };
        Ok((settings, Outcome { records, planned, ending }))
    }
}
