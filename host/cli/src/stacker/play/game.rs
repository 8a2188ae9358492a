//! A game in real time: who plays, what the keys mean, and who has won.

use std::ops::RangeInclusive;
use std::time::Duration;

use pocketply_core::stacker::{Key, Step};
use ratatui::crossterm::event::KeyCode;

use super::person::{self, Person};
use super::pilot::Pilot;
use super::thinker::Thinker;
use super::well::Well;
use crate::stacker::deal::Deal;

/// In pieces a second. A frame places at most one.
pub(super) const PACES: RangeInclusive<f64> = 0.1..=50.0;
/// Where `+` and `-` stop.
const PACE_STEPS: [f64; 17] =
    [0.1, 0.2, 0.35, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0, 6.0, 10.0, 15.0, 25.0, 50.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Mode {
    /// You play alone
    #[value(alias = "play")]
    Solo,
    /// The bot plays alone
    #[value(alias = "auto")]
    Watch,
    /// You face the bot
    #[value(alias = "vs")]
    Versus,
}

#[derive(Debug)]
pub(super) struct Rules {
    pub(super) deal: Deal,
    /// `None` for the guideline's.
    pub(super) gravity: Option<Duration>,
    pub(super) lock_delay: Duration,
}

pub(super) struct Game {
    pub(super) rules: Rules,
    pub(super) mode: Mode,
    pub(super) pace: f64,
    pub(super) paused: bool,
    pub(super) yours: Well,
    pub(super) bots: Well,
    /// Games begun before this one. Each has its own seed pair.
    round: u64,
    person: Person,
    pilot: Pilot,
}

impl Game {
    /// One thinker gives hints and the other plays.
    pub(super) fn new(
        rules: Rules,
        mode: Mode,
        pace: f64,
        [adviser, opponent]: [Thinker; 2],
    ) -> Self {
        let (yours, bots) = (Well::new("you", adviser), Well::new("bot", opponent));
        let (person, pilot) = Default::default();
        let mut game =
            Self { rules, mode, pace, paused: false, yours, bots, round: 0, person, pilot };
        game.start();
        game
    }

    fn start(&mut self) {
        let (_, [first, second]) = self.rules.deal.game(self.round);
        let bots = if self.mode == Mode::Versus { second } else { first.clone() };
        self.yours.start(first, self.yours.is_advised() && self.mode != Mode::Watch);
        self.bots.start(bots, self.mode != Mode::Solo);
        (self.person, self.pilot, self.paused) = Default::default();
    }

    /// Those in play, from left to right.
    pub(super) fn wells(&self) -> impl Iterator<Item = &Well> {
        let yours = (self.mode != Mode::Watch).then_some(&self.yours);
        yours.into_iter().chain((self.mode != Mode::Solo).then_some(&self.bots))
    }

    pub(super) fn is_over(&self) -> bool {
        self.wells().any(|well| well.player.top_out().is_some())
    }

    /// Only a person who plays alone under the guideline's gravity has levels.
    pub(super) fn level(&self) -> Option<u64> {
        (self.mode == Mode::Solo && self.rules.gravity.is_none())
            .then(|| person::level(self.yours.player.totals().lines))
    }

    pub(super) fn advance(&mut self, passed: Duration) {
        self.yours.listen();
        self.bots.listen();
        if self.mode != Mode::Watch && self.is_running() {
            let gravity =
                self.rules.gravity.unwrap_or(person::gravity_at(self.level().unwrap_or(1)));
            self.person.advance(&mut self.yours, passed, gravity, &self.rules);
        }
        if self.mode != Mode::Solo && self.is_running() {
            self.pilot.advance(&mut self.bots, passed, self.pace);
        }
        self.deliver_attacks();
    }

    fn is_running(&self) -> bool {
        !self.paused && !self.is_over()
    }

    fn deliver_attacks(&mut self) {
        let [yours, bots] =
            [&mut self.yours, &mut self.bots].map(|well| std::mem::take(&mut well.outgoing));
        if self.mode == Mode::Versus {
            yours.into_iter().for_each(|rows| self.bots.player.receive(rows));
            bots.into_iter().for_each(|rows| self.yours.player.receive(rows));
        }
    }

    pub(super) fn press(&mut self, code: KeyCode) {
        let key = match code {
            KeyCode::Left => Key::Step(Step::Left),
            KeyCode::Right => Key::Step(Step::Right),
            KeyCode::Down => Key::Step(Step::Down),
            KeyCode::Up | KeyCode::Char('x') => Key::Step(Step::Clockwise),
            KeyCode::Char('z' | 'y') => Key::Step(Step::Anticlockwise),
            KeyCode::Char(' ') => Key::HardDrop,
            KeyCode::Char('c') => Key::Hold,
            KeyCode::Char(letter) => return self.command(letter),
            _ => return,
        };
        if self.mode != Mode::Watch && self.is_running() {
            self.person.press(&mut self.yours, key);
            self.deliver_attacks();
        }
    }

    fn command(&mut self, letter: char) {
        let mut paces = PACE_STEPS.into_iter();
        match letter {
            'p' => self.paused = !self.paused,
            'h' if self.mode != Mode::Watch => self.yours.set_advised(!self.yours.is_advised()),
            '+' | '=' => self.pace = paces.find(|&pace| pace > self.pace).unwrap_or(self.pace),
            '-' | '_' => self.pace = paces.rfind(|&pace| pace < self.pace).unwrap_or(self.pace),
            'r' | 'm' => {
                self.mode = match (letter, self.mode) {
                    ('r', same) => same,
                    (_, Mode::Solo) => Mode::Watch,
                    (_, Mode::Watch) => Mode::Versus,
                    (_, Mode::Versus) => Mode::Solo,
                };
                self.round += 1;
                self.start();
            }
            _ => {}
        }
    }
}
