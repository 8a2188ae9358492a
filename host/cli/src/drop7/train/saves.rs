//! The files that training keeps up to date: its checkpoint, its model and its plot.

use aligned_vec::{AVec, ConstAlign};
use pocketply_core::drop7::learned::Model;

use super::recipe::Recipe;
use super::session::{Point, Session};
use super::{Args, checkpoint};
use crate::kit::error::{Context, Result};
use crate::kit::files::{self, Destination};
use crate::kit::input;
use crate::kit::output::{grouped, note};
use crate::kit::plot::{Curve, Panel, Plot};

pub(super) struct Saves {
    checkpoint: Destination,
    model: Destination,
    plot: Plot,
    /// Of the model in its file.
    checksum: Option<u32>,
}

impl Saves {
    /// Also gives the session to resume, if there is one.
    pub(super) fn claim(
        args: &Args,
        recipe: &Recipe,
        steps: u64,
    ) -> Result<(Self, Option<Session>)> {
        let Args { out, plot, force, .. } = args;
        let path = args.checkpoint.clone().unwrap_or(out.with_added_extension("checkpoint"));
        files::check_names(&[
            ("--out", Some(out)),
            ("--checkpoint", Some(&path)),
            ("--plot", plot.as_deref()),
        ])?;

        let mut saved = None;
        let checkpoint = Destination::claim(&path, *force, |found| {
            match checkpoint::decode(found, recipe, args.horizon.is_some(), steps) {
                Ok(decoded) => saved = Some(decoded),
                Err(_) if force.force => {}
                Err(cause) => return Err(files::in_the_way(cause)).context(input::name(&path)),
            }
            Ok(saved.is_some())
        })?;
        let mut checksum = None;
        let model = Destination::claim(out, *force, |found| {
            let Some((session, earlier)) = &saved else { return Ok(false) };
            let found = AVec::<u8, ConstAlign<64>>::from_slice(64, found);
            let ours = [Some(session.learner.model()?.checksum()), *earlier];
            checksum = Model::parse(&found).ok().map(|model| model.checksum());
            Ok(checksum.is_some() && ours.contains(&checksum))
        })?;
        let plot = Plot::claim(plot.as_deref(), *force, ("drop7-train", recipe), steps)?;

        let saved = saved.map(|(session, _)| session);
        saved.iter().for_each(|it| note!("resuming after {} moves", grouped(it.moves())));
        Ok((Self { checkpoint, model, plot, checksum }, saved))
    }

    pub(super) fn save(&mut self, session: &Session) -> Result {
        self.checkpoint.write(&checkpoint::encode(session, self.checksum)?)?;
        self.model.write(&session.learner.model_file()?)?;
        self.checksum = Some(session.learner.model()?.checksum());
        let panel = |title: &str, y_label, y: fn(&Point) -> Option<f64>| {
            let curve = session.progress.curve.iter();
            let points = curve.filter_map(|point| Some((point.moves as f64, y(point)?))).collect();
            let curves = vec![Curve { label: "self-play at depth 1".into(), points, band: vec![] }];
            Panel { title: title.into(), x_label: "moves trained", y_label, curves, baseline: None }
        };
        self.plot.draw(session.progress.step, || {
            vec![
                panel("Score of a game", "points", |point| point.points_a_game),
                panel("Length of a game", "moves", |point| point.moves_a_game),
                panel("Root mean square of the error", "thousandths", |point| {
                    Some(1e3 * point.error)
                }),
            ]
        })
    }
}
