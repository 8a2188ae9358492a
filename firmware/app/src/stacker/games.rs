//! The three ways to play the stacker: alone, by watching the bot, and against it.

use pocketply_core::stacker::Totals;

use super::Pace;
use super::autopilot::Autopilot;
use super::hands::Hands;
use super::view::{self, Field};
use super::well::Well;
use crate::activity::{Activity, Ending, Tick};
use crate::buttons::Repeat;
use crate::paint::{Area, Font, Scene};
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

/// The layout of a game with one field: the hold and three figures, the field, the previews.
fn draw_alone(scene: &mut Scene, well: &Well, third: (&str, u64)) {
    view::draw_hold(scene, Area::new(5, 16, 57, 46), 10, well);
    view::draw_previews(scene, Area::new(177, 16, 58, 151), 10, well);
    let Totals { lines, attack, .. } = well.player.totals();
    let figures = [third, ("LINES", lines), ("ATTACK", attack)];
    for ((caption, value), top) in figures.into_iter().zip([109, 147, 185]) {
        theme::figure(scene, Area::new(5, top, 57, FIGURE_HEIGHT), caption, Short(value));
    }
}

fn ending(well: &Well, title: &'static str, won: bool, earned: bool) -> Ending {
    let Totals { pieces, lines, attack, .. } = well.player.totals();
    let details = [("PIECES", pieces), ("ATTACK", attack)];
    Ending { title, won, unit: "LINES", score: lines, earned, details }
}

pub struct Solo(Hands);

impl Solo {
    pub fn new(seed: u64) -> Self {
        Self(Hands::new(seed))
    }
}

impl Activity for Solo {
    fn update(&mut self, tick: &mut Tick<'_, '_>) {
        self.0.update(tick);
    }

    fn draw(&self, scene: &mut Scene) {
        let well = &self.0.well;
        CENTRED.draw(scene, well, well.ghost());
        draw_alone(scene, well, ("LEVEL", self.0.level().into()));
        let pieces = Short(well.player.totals().pieces);
        theme::figure(scene, Area::new(177, 185, 58, FIGURE_HEIGHT), "PIECES", pieces);
        theme::footer(scene, KEYS);
    }

    fn screen(&self) -> Screen {
        Screen::Game(GameKind::Stacker)
    }

    fn help(&self) -> &'static [&'static str] {
        // The last three lines are about garbage.
        &HELP[..HELP.len() - 3]
    }

    fn ending(&self) -> Option<Ending> {
        self.0.well.is_lost().then(|| ending(&self.0.well, "Game over", false, true))
    }

    fn repeat(&self) -> Repeat {
        Repeat::PIECE
    }
}

pub struct Watch(Autopilot);

impl Watch {
    pub fn new(seed: u64) -> Self {
        Self(Autopilot::new(seed, Pace::FIERCE))
    }
}

impl Activity for Watch {
    fn update(&mut self, tick: &mut Tick<'_, '_>) {
        self.0.pace = self.0.pace.faster(tick.input.across());
        self.0.update(tick);
    }

    fn draw(&self, scene: &mut Scene) {
        let bot = &self.0;
        CENTRED.draw(scene, &bot.well, bot.target());
        draw_alone(scene, &bot.well, ("PIECES", bot.well.player.totals().pieces));
        let card = Area::new(177, 173, 58, 46);
        let slot = Area { top: card.top + 12, ..card };
        // While rows clear the previews are one behind, and this would not be the next after them.
        let deduced = bot.deduced.filter(|_| bot.well.clearing.is_none());
        if deduced.is_some() {
            scene.round(card.grown(2), 7, GOLD);
        }
        theme::card(scene, card, "DEDUCED");
        match deduced {
            Some(piece) => view::draw_piece(scene, slot, 10, piece),
            None => scene.label(Font::Large.pen(theme::EDGE), slot, "?"),
        }
        theme::footer(scene, &[("◀▶", bot.pace.rate()), ("Y", "Pause")]);
    }

    fn screen(&self) -> Screen {
        Screen::Game(GameKind::Watch)
    }

    fn help(&self) -> &'static [&'static str] {
        WATCH_HELP
    }

    fn ending(&self) -> Option<Ending> {
        self.0.is_lost().then(|| ending(&self.0.well, "Topped out", false, false))
    }

    fn plays_itself(&self) -> bool {
        true
    }
}

pub struct Versus {
    person: Hands,
    bot: Autopilot,
}

impl Versus {
    /// Both are dealt the same pieces.
    pub fn new(seed: u64, pace: Pace) -> Self {
        Self { person: Hands::new(seed), bot: Autopilot::new(seed, pace) }
    }
}

impl Activity for Versus {
    fn update(&mut self, tick: &mut Tick<'_, '_>) {
        self.bot.receive(self.person.update(tick));
        let sent = self.bot.update(tick);
        self.person.well.player.receive(sent);
    }

    fn draw(&self, scene: &mut Scene) {
        let (well, bot) = (&self.person.well, &self.bot);
        let own = Field { left: 46, ..CENTRED };
        own.draw(scene, well, well.ghost());
        own.draw_incoming(scene, well.player.position().incoming);
        view::draw_hold(scene, Area::new(2, 16, 37, 38), 7, well);
        let Totals { lines, attack, .. } = well.player.totals();
        for (caption, value, top) in [("LINES", lines, 147), ("SENT", attack, 185)] {
            theme::figure(scene, Area::new(2, top, 37, FIGURE_HEIGHT), caption, value.min(9_999));
        }
        view::draw_previews(scene, Area::new(151, 16, 33, 96), 6, well);

        let other = Field { left: 187, bottom: 217, size: 5 };
        other.draw(scene, &bot.well, None);
        other.draw_incoming(scene, bot.incoming());
        let card = Area::new(187, 16, 51, 80);
        scene.round(card, 5, theme::CARD);
        scene.text(Font::Body.pen(INK).centred(), card.middle(), 23, "Bot");
        scene.text(Font::Small.pen(GOLD).centred(), card.middle(), 40, bot.pace.name());
        scene.text(CAPTION.centred(), card.middle(), 60, "SENT");
        let sent = Short(bot.well.player.totals().attack.min(9_999));
        scene.text(Font::Body.pen(INK).centred(), card.middle(), 74, sent);
        theme::footer(scene, KEYS);
    }

    fn screen(&self) -> Screen {
        Screen::Game(GameKind::Versus)
    }

    fn help(&self) -> &'static [&'static str] {
        HELP
    }

    fn ending(&self) -> Option<Ending> {
        let (title, won) = match (self.person.well.is_lost(), self.bot.is_lost()) {
            (false, false) => return None,
            (false, true) => ("You win!", true),
            (true, false) => ("The bot wins", false),
            (true, true) => ("A tie", false),
        };
        Some(ending(&self.person.well, title, won, true))
    }

    fn repeat(&self) -> Repeat {
        Repeat::PIECE
    }
}
