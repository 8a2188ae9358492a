//! Where the fields and their figures go in each kind of game.

use core::fmt::Display;

use pocketply_core::stacker::Placement;
use pocketply_core::stacker::session::{Score, Totals, Well};

use super::Rival;
use super::pace::Pace;
use super::view::{self, Field};
use crate::paint::{Area, Font, Scene};
use crate::theme::{self, CAPTION, FIGURE_HEIGHT, GOLD, INK, Short, Time};

const KEYS: &[(&str, &str)] = &[("▲", "Drop"), ("A B", "Turn"), ("X", "Hold"), ("Y", "Pause")];

/// The layout of a game with one field: the hold and three figures, the field, the previews.
fn draw_alone(
    scene: &mut Scene,
    well: &Well,
    hint: Option<Placement>,
    figures: [(&str, &dyn Display); 3],
) {
    view::draw_hold(scene, Area::new(5, 16, 57, 46), 10, well, hint);
    view::draw_previews(scene, Area::new(177, 16, 58, 151), 10, well);
    for ((caption, value), top) in figures.into_iter().zip([109, 147, 185]) {
        theme::figure(scene, Area::new(5, top, 57, FIGURE_HEIGHT), caption, value);
    }
}

/// A marathon has a `level`, and a sprint has a goal.
pub fn draw_solo(scene: &mut Scene, well: &Well, score: Score, level: u32) {
    Field::CENTRED.draw(scene, well, well.ghost());
    Field::CENTRED.draw_hint(scene, well.target());
    let Totals { pieces, lines, .. } = well.player().totals();
    let figures: [(_, &dyn Display); 3] = match score.goal {
        Some(goal) => [
            ("TIME", &Time(score.millis)),
            ("TO GO", &u64::from(goal).saturating_sub(lines)),
            ("LINES", &Short(lines)),
        ],
        None => [("SCORE", &Short(score.points)), ("LEVEL", &level), ("LINES", &Short(lines))],
    };
    draw_alone(scene, well, well.target(), figures);
    theme::figure(scene, Area::new(177, 185, 58, FIGURE_HEIGHT), "PIECES", Short(pieces));
    theme::footer(scene, KEYS);
}

pub fn draw_watch(scene: &mut Scene, well: &Well, pace: Pace) {
    Field::CENTRED.draw(scene, well, well.target());
    let Totals { pieces, lines, attack, .. } = well.player().totals();
    let [pieces, lines, attack] = &[pieces, lines, attack].map(Short);
    draw_alone(scene, well, None, [("PIECES", pieces), ("LINES", lines), ("ATTACK", attack)]);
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

pub fn draw_versus(scene: &mut Scene, well: &Well, bot: &Well, rival: Rival) {
    let own = Field { left: 46, ..Field::CENTRED };
    own.draw(scene, well, well.ghost());
    own.draw_hint(scene, well.target());
    own.draw_incoming(scene, well.incoming());
    view::draw_hold(scene, Area::new(2, 16, 37, 38), 7, well, well.target());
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
    scene.text(Font::Small.pen(GOLD).centred(), card.middle(), 40, rival.name());
    scene.text(CAPTION.centred(), card.middle(), 60, "SENT");
    let sent = Short(bot.player().totals().attack.min(9_999));
    scene.text(Font::Body.pen(INK).centred(), card.middle(), 74, sent);
    theme::footer(scene, KEYS);
}
