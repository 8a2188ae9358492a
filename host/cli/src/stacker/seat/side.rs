//! What one player did in a game, and what that adds up to over many.

use pocketply_core::stacker::session::TopOut;
use pocketply_core::stacker::{Placement, Player};
use serde::{Deserialize, Serialize};

use super::{Choice, Entrant, Forfeit};
use crate::kit::output::{grouped, printable};

/// Use this far above the limit is pointed out.
const TOLERANCE: f64 = 1.1;

/// How a game was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Loss {
    LockOut,
    GarbageOut,
    BlockOut,
    IllegalMove,
    NoMove,
    Time,
}

impl Loss {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::LockOut => "lock out",
            Self::GarbageOut => "garbage out",
            Self::BlockOut => "block out",
            Self::IllegalMove => "illegal move",
            Self::NoMove => "no move",
            Self::Time => "time",
        }
    }
}

/// CPU seconds. They differ from run to run, so they make no difference between two results.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Seconds(f64);

impl PartialEq for Seconds {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// One player's part in one game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Side {
    pub(crate) pieces: u64,
    pub(crate) lines: u64,
    /// Before cancelling.
    pub(crate) attack: u64,
    pub(crate) loss: Option<Loss>,
    /// What the referee objected to, if that is how the game was lost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) forfeit: Option<String>,
    /// Moves asked for.
    searches: u64,
    nodes: u64,
    refused: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cpu_seconds: Option<Seconds>,
}

impl Side {
    pub(super) fn book(&mut self, choice: Choice) -> Option<Placement> {
        self.searches += 1;
        self.nodes = self.nodes.saturating_add(choice.nodes);
        self.refused += choice.refused;
        self.cpu_seconds.get_or_insert_default().0 += choice.cpu.as_secs_f64();
        let forfeit =
            |Forfeit { loss, cause }| (self.loss, self.forfeit) = (Some(loss), Some(cause));
        choice.placement.map_err(forfeit).ok()
    }

    /// Takes the final counts from `player`.
    pub(crate) fn close(&mut self, player: &Player) {
        let totals = player.totals();
        (self.pieces, self.lines, self.attack) = (totals.pieces, totals.lines, totals.attack);
        self.loss = self.loss.or(player.top_out().map(|top_out| match top_out {
            TopOut::LockOut => Loss::LockOut,
            TopOut::GarbageOut => Loss::GarbageOut,
            _ => Loss::BlockOut,
        }));
    }

    /// As it is printed: without its time if all else repeats exactly, so that the output does too.
    pub(crate) fn shown(&self, repeats_exactly: bool) -> Self {
        Self { cpu_seconds: self.cpu_seconds.filter(|_| !repeats_exactly), ..self.clone() }
    }
}

/// One seat's figures over a run. A ratio is `None` if there is nothing to divide by.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Usage {
    pub(crate) attack_per_piece: Option<f64>,
    pub(crate) nodes_per_move: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cpu_seconds_per_move: Option<f64>,
    pub(crate) forfeits: usize,
    /// Illegal moves among its suggestions.
    pub(crate) refused: u64,
    #[serde(skip)]
    first_forfeit: Option<(u64, String)>,
}

impl Usage {
    /// `sides` come with the index of their game.
    pub(crate) fn of<'a>(sides: impl Iterator<Item = (u64, &'a Side)> + Clone) -> Self {
        let sum = |part: fn(&Side) -> f64| sides.clone().map(|(_, side)| part(side)).sum::<f64>();
        let ratio = |part: f64, whole: f64| (whole > 0.0).then(|| part / whole);
        let searches = sum(|side| side.searches as f64);
        let forfeits =
            sides.clone().filter_map(|(index, side)| Some((index, side.forfeit.clone()?)));
        Self {
            attack_per_piece: ratio(sum(|side| side.attack as f64), sum(|side| side.pieces as f64)),
            nodes_per_move: ratio(sum(|side| side.nodes as f64), searches),
            cpu_seconds_per_move: ratio(
                sum(|side| side.cpu_seconds.unwrap_or_default().0),
                searches,
            ),
            forfeits: forfeits.clone().count(),
            refused: sum(|side| side.refused as f64) as u64,
            first_forfeit: forfeits.clone().next(),
        }
    }

    /// See [`Side::shown`].
    pub(crate) fn shown(self, repeats_exactly: bool) -> Self {
        Self {
            cpu_seconds_per_move: self.cpu_seconds_per_move.filter(|_| !repeats_exactly),
            ..self
        }
    }

    /// Such as `29,871 nodes and 30.02 ms of CPU`.
    pub(crate) fn cost(&self) -> String {
        let nodes = self.nodes_per_move.map(|nodes| format!("{} nodes", grouped(nodes.round())));
        let time =
            self.cpu_seconds_per_move.map(|seconds| format!("{:.2} ms of CPU", seconds * 1e3));
        nodes.into_iter().chain(time).collect::<Vec<_>>().join(" and ")
    }

    /// How `who` forfeited, if it did.
    pub(crate) fn complaint(&self, who: &str) -> Option<String> {
        let (index, cause) = self.first_forfeit.as_ref()?;
        Some(format!(
            "{who} forfeited {} of its games; in game {index}, {}",
            self.forfeits,
            printable(cause)
        ))
    }

    /// What makes the figures of `entrant`, called `who`, unfit to report as they stand.
    pub(crate) fn warnings(&self, who: &str, entrant: &Entrant) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Entrant::Program { limit, .. } = entrant {
            let share = |used: Option<f64>, limit: Option<f64>| Some(used? / limit?);
            let shares = [
                share(self.nodes_per_move, limit.nodes.map(|nodes| nodes as f64)),
                share(self.cpu_seconds_per_move, limit.time.map(|time| time.as_secs_f64())),
            ];
            // Whichever limit runs out first ends a move.
            let most = shares.into_iter().flatten().reduce(f64::max);
            if most.is_some_and(|share| share > TOLERANCE) {
                warnings.push(format!(
                    "{who} used more than its {limit} a move; give its command that limit"
                ));
            }
            // Its command may set a lower limit, or it may sleep between spells of thought.
            if most.is_some_and(|share| share < 0.5) {
                warnings.push(format!("{who} used under half of its {limit} a move"));
            }
        }
        if self.refused > 0 {
            warnings
                .push(format!("{who} suggested illegal moves: {} in all", grouped(self.refused)));
        }
        warnings
    }
}
