//! Games that advance side by side, one move each for every step of the learner.

use pocketply_core::Instructions;
use pocketply_core::drop7::inspect::LearnedLeaf;
use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::search::Learned;
use pocketply_core::drop7::{Board, Disc, Position};
use pocketply_core::random::SplitMix64;
use rand_core::RngCore;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::games::{Dealer, Game};
use super::learner::Learner;
use super::lessons::Lessons;
use super::recipe::Recipe;
use super::sharing;
use crate::kit::adam::Adam;
use crate::kit::error::{Error, Result};

/// The batch that a recipe's rate is meant for.
pub(super) const USUAL_BATCH: u64 = 1_024;
/// A step's luck has room for 256 shards.
pub(super) const MAX_BATCH: u64 = 256 * SHARD as u64;
/// Keeps the first layer's weights from drifting to the ends of their range in a long run.
const DECAY: f32 = 0.1;
/// Sums are made within fixed shards and then over them, so that threads change no bit.
pub(super) const SHARD: usize = 64;
/// This many games of a shard are whole. The others visit unusual boards.
const WHOLE_GAMES: usize = 56;
/// A visit lasts this many moves on average.
const VISIT: u32 = 8;

/// One point of the learning curve, over the moves since the last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Point {
    pub(super) moves: u64,
    /// Of the whole games of the first mode. `None` if none ended.
    pub(super) moves_a_game: Option<f64>,
    #[serde(default)]
    pub(super) points_a_game: Option<f64>,
    /// The root mean square of output less target.
    pub(super) error: f64,
}

/// What the whole games of the first mode have done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Tally {
    ended: u64,
    game_moves: u64,
    game_points: u64,
}

impl Tally {
    fn plus(self, other: Self) -> Self {
        Self {
            ended: self.ended + other.ended,
            game_moves: self.game_moves + other.game_moves,
            game_points: self.game_points + other.game_points,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Progress {
    pub(super) step: u64,
    pub(super) curve: Vec<Point>,
    /// Since the last point of the curve.
    #[serde(flatten)]
    tally: Tally,
    squared_error: f64,
}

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
    pub(super) fn new(recipe: Recipe, steps: u64, from: Option<Model<'_>>) -> Result<Self> {
        let mut dealer = Dealer(SplitMix64::new(recipe.seed.into()));
        let mut learner = Learner::new(recipe.shape(), from, &mut dealer.0);
        if let Some(rows) = recipe.rows {
            let usage = sharing::usage(learner.model()?, &recipe.modes(), &mut dealer)?;
            learner = learner.shared(rows, &usage);
        }
        let modes = recipe.modes().into_iter().cycle().take(SHARD).cycle();
        let start = |mode| (Board::OPENING, dealer.any_rise(mode));
        let games = modes.take(recipe.batch as usize).map(start).collect();
        let progress = Progress::default();
        Ok(Self { recipe, steps, progress, games, learner, lessons: Vec::new() })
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
        let learner = &self.learner;
        let player = Learned::new(learner.model()?, 1).map_err(Error::input)?;
        // Luck follows from the seed and the step, so a checkpoint needs no generator.
        let key = SplitMix64::new(self.recipe.seed.into()).next_u64() ^ self.progress.step << 8;
        self.lessons.resize_with(self.games.len() / SHARD, || Lessons::new(self.recipe.width));
        let first_mode = self.games[0].1.mode();
        let shards = self.games.par_chunks_mut(SHARD).zip(&mut self.lessons).enumerate();
        let tallies = shards.map(|(shard, (games, lessons))| {
            let dealer =
                &mut Dealer(SplitMix64::new(SplitMix64::new(key ^ shard as u64).next_u64()));
            let mut tally = Tally::default();
            let mut teacher = teacher.map(|model| LearnedLeaf::new(&model, Instructions::Detected));
            lessons.clear();
            for at in 0..games.len() {
                let (game, mode) = (games[at], games[at].1.mode());
                let played = dealer.play_best(game, player)?;
                match &mut teacher {
                    Some(teacher) => copy(teacher, game, learner, lessons, dealer)?,
                    None => lessons.study(learner, &game, played.expected)?,
                }
                games[at] = match played.after {
                    Some(after) if at < WHOLE_GAMES || dealer.below(VISIT) > 0 => after,
                    None if at < WHOLE_GAMES => dealer.opening(mode),
                    _ => {
                        let nearby = games.iter().find(|game| game.1.mode() == mode);
                        dealer.unusual(mode, *nearby.unwrap_or(&game))
                    }
                };
                if at < WHOLE_GAMES && mode == first_mode {
                    let (ended, game_points) =
                        (played.after.is_none().into(), played.points.into());
                    tally = tally.plus(Tally { ended, game_moves: 1, game_points });
                }
            }
            Ok(tally)
        });
        let tally = tallies.try_reduce(Tally::default, |a, b| Ok::<_, Error>(a.plus(b)))?;
        self.progress.tally = self.progress.tally.plus(tally);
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
        let Progress { step, curve, tally, squared_error } = &mut self.progress;
        let moves = played - curve.last().map_or(0, |point| point.moves);
        if moves < (*step / 32 * self.recipe.batch).max(1 << 18) && *step < self.steps {
            return None;
        }
        let Tally { ended, game_moves, game_points } = std::mem::take(tally);
        let [moves_a_game, points_a_game] =
            [game_moves, game_points].map(|total| (ended > 0).then(|| total as f64 / ended as f64));
        let error = (std::mem::take(squared_error) / moves as f64).sqrt();
        curve.push(Point { moves: played, moves_a_game, points_a_game, error });
        curve.last().copied()
    }
}

/// Studies the teacher's value of a board, and of some that are a random move away. Those cost no
/// search, and are the kind that a search's leaves are.
fn copy(
    teacher: &mut LearnedLeaf<'_>,
    game: Game,
    learner: &Learner,
    lessons: &mut Lessons,
    dealer: &mut Dealer,
) -> Result {
    for game @ (board, rise) in (0..3).filter_map(|_| dealer.careless(game)).chain([game]) {
        lessons.study(learner, &game, teacher.value(&Position::new(board, Disc::One, rise)))?;
    }
    Ok(())
}
