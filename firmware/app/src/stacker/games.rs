//! The ways to play the stacker: a marathon, a sprint, watching the bot, and facing it.

use core::time::Duration;

use pocketply_core::stacker::search::Skill;
use pocketply_core::stacker::session::{Input, Totals};
use pocketply_core::stacker::{Player, Session};

use super::controls::{self, Asked};
use super::pace::Pace;
use super::{Rival, layouts};
use crate::activity::{Activity, Ending, Help, Standing, Tick, Unit};
use crate::paint::Scene;
use crate::saves::{Notes, Record};
use crate::{GameKind, Screen};

/// Above this, a piece has landed before it can be moved.
pub const LAST_FIRST_LEVEL: u8 = 15;
const SPRINT_LINES: u32 = 40;

const HELP: &[&str] = &[
    "Fill rows to clear them. The game",
    "ends when the stack reaches the top.",
    "",
    "◀ ▶\tMove",
    "▼\tSoft drop",
    "▲\tHard drop",
    "A  B\tTurn right, turn left",
    "X\tHold",
    "",
    "Big clears, T-spins and combos send",
    "garbage. A red bar warns of it. Your",
    "own attacks cancel it before it rises.",
];

const WATCH_HELP: &[&str] = &[
    "The bot sees what you see, and the",
    "outline shows where it is going.",
    "",
    "Pieces come in bags of seven. When",
    "six of a bag have been seen, it knows",
    "the last, and plans one piece further.",
    "That piece is shown under DEDUCED.",
    "",
    "◀ ▶\tSlower, faster",
    "Y\tPause",
];

/// A game is saved between two pieces once the first time has passed, and else at the second.
const SAVE_AFTER_MS: u32 = 7_000;
const SAVE_BY_MS: u32 = 9_500;

pub struct Game {
    kind: GameKind,
    session: Session,
    asked: Asked,
    /// The bot of a match.
    rival: Rival,
    /// That of a bot that is watched.
    pace: Pace,
    /// Whether the person's next piece has yet to begin its fall.
    is_between_pieces: bool,
}

impl Game {
    /// `notes` have the rules, the rival and the first level. In a match both are dealt the same pieces.
    pub fn new(kind: GameKind, seed: u64, notes: &Notes) -> Self {
        let (rival, first_level) = (notes.rival, notes.first_level);
        let (person, bot) =
            (kind != GameKind::Watch, matches!(kind, GameKind::Watch | GameKind::Versus));
        let [person, bot] = [person, bot]
            .map(|plays| plays.then(|| Player::under(*notes.settings.stacker_rules(), seed)));
        let (mut session, pace) = (Session::new(person, bot), Pace::FIRST);
        let inputs: &[Input] = match kind {
            GameKind::Watch => &[pace.input()],
            GameKind::Versus => &[rival.pace()],
            GameKind::Sprint => {
                &[Input::Goal(SPRINT_LINES), Input::Gravity(Duration::from_secs(1))]
            }
            _ => &[Input::Level(first_level)],
        };
        inputs.iter().for_each(|&input| session.press(input, &mut drop));
        Self { kind, session, asked: None, rival, pace, is_between_pieces: true }
    }

    /// Those that the person has placed.
    fn pieces(&self) -> u64 {
        self.session.person().map_or(0, |well| well.player().totals().pieces)
    }
}

impl Activity for Game {
    fn update(&mut self, tick: &mut Tick<'_, '_>) {
        if self.plays_itself() && tick.input.across() != 0 {
            self.pace = self.pace.faster(tick.input.across());
            self.session.press(self.pace.input(), &mut drop);
        }
        let before = self.pieces();
        let skill = if self.plays_itself() { Skill::Full } else { self.rival.skill() };
        let seconds = |session: &Session| session.score().map(|it| it.millis as u32 / 1_000);
        let second = seconds(&self.session);
        controls::update(&mut self.session, &mut self.asked, skill, tick);
        tick.redraw |= self.kind == GameKind::Sprint && seconds(&self.session) != second;
        let is_clearing = self.session.person().is_some_and(|well| well.falling().is_none());
        self.is_between_pieces = is_clearing || self.pieces() > before;
        tick.changed = true;
    }

    fn draw(&self, scene: &mut Scene) {
        let (session, score) = (&self.session, self.session.score().unwrap_or_default());
        match (session.person(), session.bot()) {
            (Some(well), None) => {
                layouts::draw_solo(scene, well, score, session.level().unwrap_or(1))
            }
            (None, Some(bot)) => layouts::draw_watch(scene, bot, self.pace),
            (Some(well), Some(bot)) => layouts::draw_versus(scene, well, bot, self.rival),
            (None, None) => {}
        }
    }

    fn screen(&self) -> Screen {
        Screen::Game(self.kind)
    }

    fn help(&self) -> Option<Help> {
        Some(Help::Page(match self.kind {
            GameKind::Watch => WATCH_HELP,
            GameKind::Versus => HELP,
            // The last three lines are about garbage.
            _ => &HELP[..HELP.len() - 3],
        }))
    }

    fn hints(&self) -> Option<bool> {
        self.session.person().map(|_| self.session.gives_hints())
    }

    fn set_hints(&mut self, on: bool) {
        self.session.press(Input::Hints(on), &mut drop);
    }

    fn runs_on(&self) -> bool {
        !self.plays_itself()
    }

    fn ending(&self) -> Option<Ending> {
        let player = self.session.wells().next().filter(|_| self.session.is_over())?.player();
        let (Totals { pieces, lines, attack, .. }, own) = (player.totals(), self.session.score());
        let won = player.top_out().is_none() || self.session.has_met_goal();
        let standing =
            if own.is_none_or(|it| it.helped) { Standing::Helped } else { Standing::Earned };
        let (own, details) = (own.unwrap_or_default(), [("PIECES", pieces), ("ATTACK", attack)]);
        let ending =
            Ending { title: "Game over", won, unit: Unit::Lines, score: lines, standing, details };
        let alone = [("LINES", lines), ("PIECES", pieces)];
        Some(match self.kind {
            GameKind::Watch => Ending { title: "Topped out", ..ending },
            GameKind::Versus => {
                Ending { title: if won { "You win!" } else { "The bot wins" }, ..ending }
            }
            GameKind::Sprint if won => Ending {
                title: "Finished!",
                unit: Unit::Millis,
                score: own.millis,
                details: alone,
                ..ending
            },
            GameKind::Sprint => Ending { standing: Standing::Unfinished, ..ending },
            _ => Ending { unit: Unit::Points, score: own.points, details: alone, ..ending },
        })
    }

    fn plays_itself(&self) -> bool {
        self.kind == GameKind::Watch
    }

    fn is_begun(&self) -> bool {
        self.pieces() > 0 && !self.session.is_over()
    }

    fn save(&self, to: &mut Record) {
        to.extend([self.rival.index() as u8]);
        to.extend(self.session.save());
    }

    fn restore(&mut self, bytes: &[u8]) -> Option<()> {
        let (&rival, session) = bytes.split_first()?;
        self.rival = *Rival::ALL.get(usize::from(rival))?;
        self.session = Session::restore(session).ok()?;
        Some(())
    }

    fn is_still(&self) -> bool {
        self.is_between_pieces
    }

    fn is_save_due(&self, since_save: u32) -> bool {
        since_save >= if self.is_between_pieces { SAVE_AFTER_MS } else { SAVE_BY_MS }
    }
}
