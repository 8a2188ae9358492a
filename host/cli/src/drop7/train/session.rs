//! Games that advance side by side, one move each for every step of the learner.

use pocketply_core::drop7::learned::{Model, ONE, POINTS_PER_UNIT};
use pocketply_core::drop7::search::Learned;
use pocketply_core::drop7::{Board, Column, Disc, Position, Rise, Solver, inspect};
use pocketply_core::random::SplitMix64;
use pocketply_core::{Budget, Instructions};
use rand_core::RngCore;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::adam::Adam;
use super::learner::Learner;
use super::lessons::Lessons;
use crate::kit::error::{Error, Result};

/// The batch that a recipe's rate is meant for.
pub(super) const USUAL_BATCH: u64 = 1_024;
/// A step's luck has room for 256 shards.
pub(super) const MAX_BATCH: u64 = 256 * SHARD as u64;
/// Keeps the first layer's weights from drifting to the ends of their range in a long run.
const DECAY: f32 = 0.1;
/// Sums are made within fixed shards and then over them, so that threads change no bit.
pub(super) const SHARD: usize = 64;

/// What a run depends on, besides its length.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub(super) width: usize,
    pub(super) rate: f32,
    pub(super) seed: u32,
    /// The games in flight, and so the moves of one step.
    pub(super) batch: u64,
    /// The checksum of the model that it started from.
    pub(super) from: Option<u32>,
    /// The checksum of the model whose values it learns, in place of its own search's.
    pub(super) teacher: Option<u32>,
}

/// One point of the learning curve, over the moves since the last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Point {
    pub(super) moves: u64,
    /// `None` if no game ended.
    pub(super) moves_a_game: Option<f64>,
    /// The root mean square of value less target.
    pub(super) error: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Progress {
    pub(super) step: u64,
    pub(super) curve: Vec<Point>,
    /// Since the last point of the curve.
    games_ended: u64,
    squared_error: f64,
}

/// A game between two moves, before its disc is dealt.
pub(super) type Game = (Board, Rise);
const OPENING: Game = (Board::OPENING, Rise::ALL[4]);

pub(super) struct Session {
    pub(super) recipe: Recipe,
    pub(super) steps: u64,
    pub(super) progress: Progress,
    pub(super) games: Vec<Game>,
    pub(super) learner: Learner,
    /// Room for each shard's.
    pub(super) lessons: Vec<Lessons>,
}

impl Session {
    pub(super) fn new(recipe: Recipe, steps: u64, from: Option<Model<'_>>) -> Self {
        let mut learner = Learner::new(recipe.width, &mut SplitMix64::new(recipe.seed.into()));
        if let Some(model) = from {
            learner = learner.adopt(&model);
        }
        let games = vec![OPENING; recipe.batch as usize];
        Self { recipe, steps, progress: Progress::default(), games, learner, lessons: Vec::new() }
    }

    pub(super) fn moves(&self) -> u64 {
        self.progress.step * self.recipe.batch
    }

    pub(super) fn is_finished(&self) -> bool {
        self.progress.step >= self.steps
    }

    /// Plays one move of each game, and moves each board's value towards that of its best column, or
    /// towards the recipe's `teacher`'s.
    pub(super) fn step(&mut self, teacher: Option<Model<'_>>) -> Result<Option<Point>> {
        let player = Learned::new(self.learner.model()?, 1).map_err(Error::input)?;
        // Luck follows from the seed and the step, so a checkpoint needs no generator.
        let key = SplitMix64::new(self.recipe.seed.into()).next_u64() ^ self.progress.step << 8;
        self.lessons.resize_with(self.games.len() / SHARD, || Lessons::new(self.recipe.width));
        let shards = self.games.par_chunks_mut(SHARD).zip(&mut self.lessons).enumerate();
        let ended = shards.map(|(shard, (games, lessons))| {
            let mut luck = SplitMix64::new(SplitMix64::new(key ^ shard as u64).next_u64());
            let mut ended = 0;
            lessons.clear();
            for game in games {
                let (target, after) = play_move(*game, player, &mut luck)?;
                match teacher {
                    Some(teacher) => copy(teacher, *game, &self.learner, lessons, &mut luck)?,
                    None => lessons.study(&self.learner, game, target)?,
                }
                *game = after.unwrap_or(OPENING);
                ended += u64::from(after.is_none());
            }
            Ok(ended)
        });
        self.progress.games_ended += ended.sum::<Result<u64>>()?;
        self.learner.learn(&self.lessons, self.adam());
        self.progress.step += 1;
        self.progress.squared_error +=
            self.lessons.iter().map(|l| l.mean_squared_error() * SHARD as f64).sum::<f64>();
        Ok(self.end_period())
    }

    /// The next step. Until half-way it does not depend on the length of the run.
    fn adam(&self) -> Adam {
        let fading = (2.0 - 2.0 * self.progress.step as f64 / self.steps as f64).min(1.0);
        let slowing = (1.0 + self.moves() as f64 / f64::from(1 << 23)).sqrt();
        // So that a move teaches as much, and is forgotten as soon, in a batch of any size.
        let scale = (self.recipe.batch as f32 / USUAL_BATCH as f32).sqrt();
        let rate = self.recipe.rate * (fading / slowing) as f32;
        Adam::new(self.progress.step + 1, scale * rate, scale * DECAY)
    }

    /// Points come every 2¹⁸ moves at first, and then about 25 to each doubling.
    fn end_period(&mut self) -> Option<Point> {
        let played = self.moves();
        let Progress { step, curve, games_ended, squared_error } = &mut self.progress;
        let moves = played - curve.last().map_or(0, |point| point.moves);
        if moves < (*step / 32 * self.recipe.batch).max(1 << 18) && *step < self.steps {
            return None;
        }
        let moves_a_game = (*games_ended > 0).then(|| moves as f64 / *games_ended as f64);
        let error = (*squared_error / moves as f64).sqrt();
        (*games_ended, *squared_error) = (0, 0.0);
        curve.push(Point { moves: played, moves_a_game, error });
        curve.last().copied()
    }
}

/// Deals a disc and plays its best column. Gives that column's value, and the game if it goes on.
fn play_move(
    (board, rise): Game,
    player: Learned<'_>,
    luck: &mut SplitMix64,
) -> Result<(f32, Option<Game>)> {
    let position = Position::new(board, Disc::from_word(luck.next_u32()), rise);
    let decision = Solver::new(&mut [], &mut [])
        .learned(&position, player, Budget::unlimited(), &mut |_| {})
        .map_err(Error::input)?;
    let Some(column) = decision.column else { return Ok((0.0, None)) };
    let value = decision.values[column.index()].unwrap_or(0.0) / POINTS_PER_UNIT / f64::from(ONE);
    Ok((value as f32, after(&position, column, luck)))
}

/// The game after a move, if that is legal and does not lose.
fn after(position: &Position, column: Column, luck: &mut SplitMix64) -> Option<Game> {
    let mut draw = || Disc::from_word(luck.next_u32());
    let (_, after) = inspect::play(position, column, &mut draw, Instructions::Detected)?;
    Some((*after.board(), Rise::new(after.rise())?)).filter(|_| !after.is_over())
}

/// Studies the teacher's value of a board, and of a few that are a random move away. Those cost no
/// search, and are the kind that a search's leaves are.
fn copy(
    teacher: Model<'_>,
    game @ (board, rise): Game,
    learner: &Learner,
    lessons: &mut Lessons,
    luck: &mut SplitMix64,
) -> Result {
    let nearby = (0..3).filter_map(|_| {
        let position = Position::new(board, Disc::from_word(luck.next_u32()), rise);
        after(&position, Column::ALL[luck.next_u32() as usize % 7], luck)
    });
    for game @ (board, rise) in nearby.chain([game]) {
        let value = teacher.value(&board, rise).map_err(Error::input)?;
        lessons.study(learner, &game, value as f32 / ONE as f32)?;
    }
    Ok(())
}
