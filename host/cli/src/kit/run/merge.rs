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
        let Contents { header, records, interim, samples, .. } = contents;
        let header = header.ok_or("empty, not a run file").context(&names)?;
        let settings = header.settings()?;

        let out =
            self.out.as_ref().map(|path| Saved::read(path, &header, self.force)).transpose()?;

        // Games that name no player can be compared with named ones only through this build.
        let (mut named, mut strangers) = (None, Vec::new());
        for (samples, records) in
            out.iter().map(|it| (&it.samples, &it.records)).chain([(&samples, &records)])
        {
            named = named.or(samples.named.map(|index| (index, &records[&index])));
            strangers.extend(samples.strangers().map(|index| (index, &records[&index])));
        }
        let repeat = |games: &[(u64, &R)]| -> Result<bool> {
            let indices = Vec::from_iter(games.iter().map(|game| game.0));
            let replay = |(): &mut (), &index: &u64| replay(&settings, index);
            let again = map_in_parallel(self.threads, &indices, || Ok(()), replay)?;
            Ok(games.iter().zip(again).all(|(saved, again)| again.as_ref() == Some(saved.1)))
        };
        if let Some(named) = named.filter(|_| !strangers.is_empty()) {
            if !repeat(&[named])? {
                note!("not every file says who played, so they are taken to be of one build");
            } else if !repeat(&strangers)? {
                bail!("{names}: the player has changed, since only some of the games go as saved");
            }
        }
        out.map_or(Ok(()), |out| out.absorb(&header, &records, &interim))?;
        let planned = header.games;
        let ending = match (0..planned).find(|index| !records.contains_key(index)) {
            Some(first) => Err(Error::check(format_args!(
                "the files hold {} of the run's {planned} games; the first missing has index {first}",
                records.len()
            ))),
            None => Ok(()),
        };
        Ok((settings, Outcome { records, interim, planned, ending }))
    }
}
