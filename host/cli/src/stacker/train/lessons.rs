//! Playing for lessons.
//!
//! A board's target is what comes of a search from it, with fresh pieces and garbage. Boards come in
//! pairs from one depth of one search, and both meet the same luck. A search only ever compares such
//! siblings, and their difference is much less noisy than either.

use std::cell::RefCell;

use pocketply_core::Budget;
use pocketply_core::random::SplitMix64;
use pocketply_core::stacker::learned::Prospect;
use pocketply_core::stacker::rules::{Lock, PieceSet};
use pocketply_core::stacker::search::Appraisal;
use pocketply_core::stacker::{
    Bot, FixedStorage, LearnedBot, Network, Placement, Player, Rules, Settings,
};
use rand_core::RngCore;

use super::barrage::Barrage;
use super::below;

const DISCOUNT: f32 = Network::PATIENCE as f32 / (Network::PATIENCE + 1) as f32;
/// A line is played under this many different runs of garbage.
const TRIALS: usize = 4;
/// A player whom garbage has pushed this high would think again.
const ALARM: u32 = 14;
/// It is bursts that end games, so the rows of one combo that come in this range count for a little more.
const BURST: std::ops::RangeInclusive<u32> = 6..=26;
const BURST_PREMIUM: f32 = 0.3;
/// A new game begins after this many pieces, so that openings are studied too.
const GAME_PIECES: u64 = 400;

/// A board, and the attack and peril that came of it, in a forecast's units.
pub(super) type Sample = (Prospect, [f32; 2]);
pub(super) type Lesson = [Sample; 2];

const DEATH: [f32; 2] = [0.0, Network::DOOM as f32];

/// What all tables share for a round.
pub(super) struct School<'a> {
    pub(super) rules: Rules,
    pub(super) network: Network<'a>,
    pub(super) barrage: &'a Barrage,
    pub(super) nodes: u64,
}

#[derive(Default)]
pub(super) struct Tally {
    pub(super) pieces: u64,
    pub(super) attack: u64,
    pub(super) deaths: u64,
}

/// One game after another. Each search is followed for a few pieces, and so is one of its other lines.
pub(super) struct Table {
    luck: SplitMix64,
    games: Option<(Game, Option<Game>)>,
    memory: Box<FixedStorage<512>>,
    pub(super) tally: Tally,
}

/// A line that the network looked at.
struct Line {
    placements: [Option<Placement>; Settings::MAX_DEPTH],
    prospect: Prospect,
    earned: i32,
    is_blocked: bool,
    status: i32,
}

/// A search's lines by their length less one, best first.
type Lines = Vec<Vec<Line>>;

#[derive(Clone)]
struct Game {
    player: Player,
    /// Its place in the barrage.
    turn: usize,
    sees_garbage: bool,
    /// What is left of what the last search knew: its pieces, and the bag after them.
    known: usize,
    bag: PieceSet,
    /// Rows that have risen since that search.
    risen: u32,
    /// The attack of the combo that is running.
    burst: u32,
}

impl Table {
    pub(super) fn new(seed: u64) -> Self {
        let memory = Box::new(FixedStorage::new());
        Self { luck: SplitMix64::new(seed), games: None, memory, tally: Tally::default() }
    }

    /// At least `count` lessons.
    pub(super) fn gather(&mut self, school: &School<'_>, count: usize) -> Vec<Lesson> {
        let mut lessons = Vec::new();
        while lessons.len() < count {
            let games = self.games.take();
            let (mut game, sibling) =
                games.unwrap_or_else(|| (Game::new(school, &mut self.luck), None));
            let (sample, lines) = self.study(school, &mut game, &mut lessons);
            let other = sibling.map(|mut sibling| self.study(school, &mut sibling, &mut lessons).0);
            lessons.push([sample, other.unwrap_or(sample)]);

            let (before, mut sibling) = (game.player.totals(), game.clone());
            let lives = self.pick(&lines).is_some_and(|(depth, other)| {
                let sibling_lives =
                    sibling.follow(school, &other.placements).is_some_and(|_| sibling.lives());
                let best = &lines[lines.len() - 1][0].placements[..depth];
                let lives = game.follow(school, best).is_some() && game.lives();
                let goes_on = lives && game.player.totals().pieces < GAME_PIECES;
                self.games = goes_on.then(|| (game.clone(), sibling_lives.then_some(sibling)));
                lives
            });
            self.tally.pieces += game.player.totals().pieces - before.pieces;
            self.tally.attack += game.player.totals().attack - before.attack;
            self.tally.deaths += u64::from(!lives);
        }
        lessons
    }

    /// A depth, and one of its lines. The last depth and the better lines matter most.
    fn pick<'a>(&mut self, lines: &'a Lines) -> Option<(usize, &'a Line)> {
        let deepest = lines.len().checked_sub(1)?;
        let depth = if below(&mut self.luck, 4) == 0 {
            deepest
        } else {
            below(&mut self.luck, lines.len())
        };
        let ranks = [(); 2].map(|()| 1 + below(&mut self.luck, lines[depth].len()));
        Some((depth + 1, lines[depth].get(ranks[0].min(ranks[1])).unwrap_or(&lines[depth][0])))
    }

    /// Searches `game`, and says what its board was worth. It also adds a lesson on what garbage does to
    /// two of the search's lines, which the search itself cannot foresee.
    fn study(
        &mut self,
        school: &School<'_>,
        game: &mut Game,
        lessons: &mut Vec<Lesson>,
    ) -> (Sample, Lines) {
        let prospect = game.prospect(school);
        let lines = game.search(school, &mut self.memory);
        let Some((depth, other)) = self.pick(&lines) else { return ((prospect, DEATH), lines) };
        let pair = [&lines[depth - 1][0], other];
        if pair.iter().all(|line| line.prospect.is_planned() && !line.is_blocked) {
            let later = (0..depth).fold(1.0, |later, _| later * DISCOUNT);
            let par = Network::PAR as f32 * (1.0 - later) / (1.0 - DISCOUNT);
            lessons.push(pair.map(|line| {
                let [attack, peril] = game.try_out(school, &line.placements);
                let planned = line.earned as f32 * later / DISCOUNT - par;
                (line.prospect, [(attack - planned) / later, peril / later])
            }));
        }
        ((prospect, game.try_out(school, &lines[lines.len() - 1][0].placements)), lines)
    }
}

impl Game {
    fn new(school: &School<'_>, luck: &mut SplitMix64) -> Self {
        Self {
            player: Player::under(school.rules, luck.next_u64()),
            turn: below(luck, 1 << 24),
            sees_garbage: below(luck, 2) == 0,
            known: 1 + Player::PREVIEWS,
            bag: PieceSet::EMPTY,
            risen: 0,
            burst: 0,
        }
    }

    fn lives(&self) -> bool {
        self.player.top_out().is_none()
    }

    fn bot(&self, school: &School<'_>) -> Bot {
        let mut bot = Bot::under(&school.rules);
        (bot.settings.sees_garbage, bot.settings.whole_line) = (self.sees_garbage, true);
        bot
    }

    fn prospect(&self, school: &School<'_>) -> Prospect {
        self.bot(school).prospect(self.player.position(), self.known, self.bag, self.risen)
    }

    fn incoming_seen(&self) -> u32 {
        self.player.position().incoming * u32::from(self.sees_garbage)
    }

    /// Takes this turn's garbage, and says whether there was any.
    fn receive(&mut self, school: &School<'_>) -> bool {
        let packets = school.barrage.at(self.turn);
        packets.iter().for_each(|rows| self.player.receive(rows));
        self.turn += 1;
        packets.rows() > 0
    }

    fn search(&mut self, school: &School<'_>, memory: &mut FixedStorage<512>) -> Lines {
        self.receive(school);
        let (mut bot, mut position) = (self.bot(school), self.player.position().clone());
        position.incoming = self.incoming_seen();
        bot.bag.anchor(&position, self.player.bag_remaining());
        let lines = RefCell::new(Lines::new());
        let watch =
            |&Appraisal { line, prospect, earned, is_blocked, status, .. }: &Appraisal<'_>| {
                let (mut lines, placements) =
                    (lines.borrow_mut(), std::array::from_fn(|at| line.get(at).copied()));
                lines.resize_with(line.len(), Vec::new);
                lines[line.len() - 1].push(Line {
                    placements,
                    prospect: *prospect,
                    earned,
                    is_blocked,
                    status,
                });
            };
        let (bot, budget) = (LearnedBot::new(&bot, school.network), Budget::work(school.nodes));
        let plan = bot.decide_watching(&position, memory.storage(), budget, &watch);
        (self.known, self.bag, self.risen) =
            (plan.horizon as usize, self.player.bag_remaining(), 0);
        let mut lines = lines.into_inner();
        lines.iter_mut().for_each(|depth| depth.sort_by_key(|line| std::cmp::Reverse(line.status)));
        lines
    }

    /// What a placement is worth, in rows.
    fn reward(&mut self, lock: &Lock) -> f32 {
        let burst = if lock.lines > 0 { self.burst + lock.attack } else { 0 };
        let [before, after] = [std::mem::replace(&mut self.burst, burst), burst]
            .map(|rows| rows.clamp(*BURST.start(), *BURST.end()));
        lock.attack as f32 + BURST_PREMIUM * after.saturating_sub(before) as f32
    }

    /// Plays a line on top of the garbage that comes, until that is alarming. Gives the discounted attack
    /// beyond par, and the discount of what follows; `None` if not even the first move is legal.
    fn follow(&mut self, school: &School<'_>, line: &[Option<Placement>]) -> Option<(f32, f32)> {
        let (expected, mut is_surprised, mut played) = (self.incoming_seen(), false, None);
        for planned in line.iter().flatten() {
            let (attack, discount) = played.unwrap_or((0.0, 1.0));
            let (piece, facing, y) =
                (planned.piece(), planned.facing(), planned.y() + self.risen as i32);
            let placement = Placement::new(piece, facing, planned.x(), y, planned.spin());
            let Some(placement) = placement.filter(|&it| self.player.check(it).is_ok()) else {
                break;
            };
            is_surprised |= played.is_some() && self.receive(school);
            let turn = self.player.play(placement).ok()?;
            let beyond_par = Network::ROW as f32 * self.reward(&turn.lock) - Network::PAR as f32;
            played = Some((attack + discount * beyond_par, discount * DISCOUNT));
            (self.known, self.risen) = (self.known.saturating_sub(1), self.risen + turn.risen);

            let notices = self.risen > expected || is_surprised && self.sees_garbage;
            let height = self.player.position().board.roof() as u32 + self.incoming_seen();
            if !self.lives() || notices && height >= ALARM {
                break;
            }
        }
        played
    }

    /// The mean of what comes of a line, with the network's forecast for the rest.
    fn try_out(&self, school: &School<'_>, line: &[Option<Placement>]) -> [f32; 2] {
        let mut mean = [0.0; 2];
        for trial in 0..TRIALS {
            let mut game = Self { turn: self.turn + 7_919 * trial, ..self.clone() };
            let played = game.follow(school, line);
            let rest = played.filter(|_| game.lives()).map_or(DEATH, |_| {
                let forecast = school.network.forecast(&game.prospect(school));
                [forecast.attack as f32, forecast.peril.clamp(0, Network::DOOM) as f32]
            });
            let (attack, discount) = played.unwrap_or((0.0, 1.0));
            mean[0] += (attack + discount * rest[0]) / TRIALS as f32;
            mean[1] += discount * rest[1] / TRIALS as f32;
        }
        mean
    }
}
