//! The three ways to play the stacker: alone, by watching the bot, and against it.

use pocketply_core::stacker::session::{Request, Totals, Well};
use pocketply_core::stacker::{Player, Session};

use super::view::{self, Field};
use super::{Pace, controls};
use crate::activity::{Activity, Ending, Tick};
use crate::paint::{Area, Font, Scene};
use crate::saves::Record;
use crate::theme::{self, CAPTION, FIGURE_HEIGHT, GOLD, INK, Short};
use crate::{GameKind, Screen};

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

const KEYS: &[(&str, &str)] = &[("▲", "Drop"), ("A B", "Turn"), ("X", "Hold"), ("Y", "Pause")];
const CENTRED: Field = Field { left: 70, bottom: 217, size: 10 };

/// A game is saved between two pieces once the first time has passed, and else at the second.
const SAVE_AFTER_MS: u32 = 7_000;
const SAVE_BY_MS: u32 = 9_500;

pub struct Game {
    kind: GameKind,
    session: Session,
    asked: Option<Request>,
    pace: Pace,
    /// Whether the person's next piece has yet to begin its fall.
    is_between_pieces: bool,
}

impl Game {
    /// In a match the bot plays at `pace`, and both are dealt the same pieces.
    pub fn new(kind: GameKind, seed: u64, pace: Pace) -> Self {
        let player_unless = |absent| (kind != absent).then(|| Player::new(seed));
        let mut session =
            Session::new(player_unless(GameKind::Watch), player_unless(GameKind::Stacker));
        let pace = if kind == GameKind::Watch { Pace::FIERCE } else { pace };
        session.press(pace.input(), &mut drop);
        Self { kind, session, asked: None, pace, is_between_pieces: true }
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
        controls::update(&mut self.session, &mut self.asked, tick);
        let is_clearing = self.session.person().is_some_and(|well| well.falling().is_none());
        self.is_between_pieces = is_clearing || self.pieces() > before;
        tick.changed = true;
    }

    fn draw(&self, scene: &mut Scene) {
        match (self.session.person(), self.session.bot()) {
            (Some(well), None) => draw_solo(scene, well, self.session.level().unwrap_or(1)),
            (None, Some(bot)) => draw_watch(scene, bot, self.pace),
            (Some(well), Some(bot)) => draw_versus(scene, well, bot, self.pace),
            (None, None) => {}
        }
    }

    fn screen(&self) -> Screen {
        Screen::Game(self.kind)
    }

    fn help(&self) -> &'static [&'static str] {
        match self.kind {
            GameKind::Watch => WATCH_HELP,
            GameKind::Versus => HELP,
            // The last three lines are about garbage.
            _ => &HELP[..HELP.len() - 3],
        }
    }

    fn ending(&self) -> Option<Ending> {
        let player = self.session.wells().next().filter(|_| self.session.is_over())?.player();
        let (won, earned) = (player.top_out().is_none(), !self.plays_itself());
        let title = match self.kind {
            GameKind::Watch => "Topped out",
            GameKind::Versus if won => "You win!",
            GameKind::Versus => "The bot wins",
            _ => "Game over",
        };
        let Totals { pieces, lines, attack, .. } = player.totals();
        let details = [("PIECES", pieces), ("ATTACK", attack)];
        Some(Ending { title, won, unit: "LINES", score: lines, earned, details })
    }

    fn plays_itself(&self) -> bool {
        self.kind == GameKind::Watch
    }

    fn is_begun(&self) -> bool {
        self.pieces() > 0 && !self.session.is_over()
    }

    fn save(&self, to: &mut Record) {
        to.extend([self.pace.index() as u8]);
        to.extend(self.session.save());
    }

    fn restore(&mut self, bytes: &[u8]) -> Option<()> {
        let (&pace, session) = bytes.split_first()?;
        self.pace = *Pace::ALL.get(usize::from(pace))?;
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

/// The layout of a game with one field: the hold and three figures, the field, the previews.
fn draw_alone(scene: &mut Scene, well: &Well, third: (&str, u64)) {
    view::draw_hold(scene, Area::new(5, 16, 57, 46), 10, well);
    view::draw_previews(scene, Area::new(177, 16, 58, 151), 10, well);
    let Totals { lines, attack, .. } = well.player().totals();
    let figures = [third, ("LINES", lines), ("ATTACK", attack)];
    for ((caption, value), top) in figures.into_iter().zip([109, 147, 185]) {
        theme::figure(scene, Area::new(5, top, 57, FIGURE_HEIGHT), caption, Short(value));
    }
}

fn draw_solo(scene: &mut Scene, well: &Well, level: u32) {
    CENTRED.draw(scene, well, well.ghost());
    draw_alone(scene, well, ("LEVEL", level.into()));
    let pieces = Short(well.player().totals().pieces);
    theme::figure(scene, Area::new(177, 185, 58, FIGURE_HEIGHT), "PIECES", pieces);
    theme::footer(scene, KEYS);
}

fn draw_watch(scene: &mut Scene, well: &Well, pace: Pace) {
    CENTRED.draw(scene, well, well.target());
    draw_alone(scene, well, ("PIECES", well.player().totals().pieces));
    let card = Area::new(177, 173, 58, 46);
    let slot = Area { top: card.top + 12, ..card };
    let deduced = well.deduced();
    if deduced.is_some() {
        scene.round(card.grown(2), 7, GOLD);
    }
    theme::card(scene, card, "DEDUCED");
    match deduced {
        Some(piece) => view::draw_piece(scene, slot, 10, piece),
        None => scene.label(Font::Large.pen(theme::EDGE), slot, "?"),
    }
    theme::footer(scene, &[("◀▶", pace.rate()), ("Y", "Pause")]);
}

fn draw_versus(scene: &mut Scene, well: &Well, bot: &Well, pace: Pace) {
    let own = Field { left: 46, ..CENTRED };
    own.draw(scene, well, well.ghost());
    own.draw_incoming(scene, well.incoming());
    view::draw_hold(scene, Area::new(2, 16, 37, 38), 7, well);
    let Totals { lines, attack, .. } = well.player().totals();
    for (caption, value, top) in [("LINES", lines, 147), ("SENT", attack, 185)] {
        theme::figure(scene, Area::new(2, top, 37, FIGURE_HEIGHT), caption, value.min(9_999));
    }
    view::draw_previews(scene, Area::new(151, 16, 33, 96), 6, well);

    let other = Field { left: 187, bottom: 217, size: 5 };
    other.draw(scene, bot, None);
    other.draw_incoming(scene, bot.incoming());
    let card = Area::new(187, 16, 51, 80);
    scene.round(card, 5, theme::CARD);
    scene.text(Font::Body.pen(INK).centred(), card.middle(), 23, "Bot");
    scene.text(Font::Small.pen(GOLD).centred(), card.middle(), 40, pace.name());
    scene.text(CAPTION.centred(), card.middle(), 60, "SENT");
    let sent = Short(bot.player().totals().attack.min(9_999));
    scene.text(Font::Body.pen(INK).centred(), card.middle(), 74, sent);
    theme::footer(scene, KEYS);
}
