//! Draws the board at each stage of a session.

use pocketply_core::drop7::Session;
use pocketply_core::drop7::rules::{Cell, Chance, Deal, Square, Wave};
use pocketply_core::drop7::session::Stage;

use super::view::{self, BOARD, LANE, PITCH};
use crate::paint::{Area, Font, Scene, mix};
use crate::theme::{GOLD, GOOD, Grouped, INK, SKY};

/// A stage's progress runs from 0 to this.
const WHOLE: i32 = 256;

pub fn draw(scene: &mut Scene, session: &Session) {
    let (game, stage, progress) = (session.game(), session.stage(), i32::from(session.progress()));
    let is_told = *game.luck() == Chance::Told;
    // Things fall with a steady acceleration.
    let short_of = |distance: i32| distance - ((distance * progress * progress) >> 16);
    let draw_struck = |scene: &mut Scene, wave: &Wave, square: Square, place: Area| {
        if is_told && wave.revealed.contains(square) {
            view::draw_unknown(scene, place);
        } else {
            view::draw_at(scene, place, wave.struck.cell(square));
        }
    };
    if stage == Stage::Turn || stage == Stage::Over && !is_told {
        let next = game.next().filter(|_| stage == Stage::Turn).map_or(Cell::Empty, Deal::cell);
        return view::draw_turn(scene, game.board(), session.cursor(), next);
    }
    view::draw_well(scene, None);
    match &stage {
        Stage::Turn | Stage::Deal | Stage::Over => view::draw_board(scene, game.board()),
        Stage::Drop { square, board } => {
            let place = view::place(*square);
            view::draw_board(scene, game.board());
            let height = short_of(place.top - view::waiting(square.column()).top);
            view::draw_at(scene, place.moved(0, -height), board.cell(*square));
        }
        Stage::Flash(wave) | Stage::Pop(wave) => {
            let is_gone = matches!(stage, Stage::Pop(_));
            for square in Square::all() {
                let (place, cell) = (view::place(square), wave.before.cell(square));
                match (wave.popped.contains(square), is_gone) {
                    (true, false) => draw_flash(scene, place, cell, progress),
                    (true, true) => draw_pop(scene, place, cell, progress),
                    (false, false) => view::draw_at(scene, place, cell),
                    (false, true) => draw_struck(scene, wave, square, place),
                }
            }
            draw_chain(scene, wave);
        }
        Stage::Fall(wave) => {
            for square in Square::all().filter(|&at| wave.struck.cell(at) != Cell::Empty) {
                let (from, to) = (view::place(square), view::place(wave.landing(square)));
                draw_struck(scene, wave, square, to.moved(0, -short_of(to.top - from.top)));
            }
            if !is_told {
                draw_chain(scene, wave);
            }
        }
        Stage::Reveal { wave, told } => {
            let mut known = wave.after;
            for (index, square) in wave.revealed.iter().enumerate().skip(*told) {
                known.set(wave.landing(square), Cell::Empty);
                // The adviser draws its offer on the first.
                if index > *told {
                    view::draw_unknown(scene, view::place(wave.landing(square)));
                }
            }
            view::draw_board(scene, &known);
        }
        Stage::Clear { points } => {
            let y = BOARD.top + 70 - (progress >> 4);
            scene.text(Font::Title.pen(GOLD).centred(), BOARD.middle(), y, "CLEAR!");
            let bonus = format_args!("+{}", Grouped((*points).into()));
            scene.text(Font::Large.pen(INK).centred(), BOARD.middle(), y + 34, bonus);
        }
        Stage::Rise { board, points } => {
            let below = (PITCH * (WHOLE - progress) * (WHOLE - progress)) >> 16;
            scene.clipped(BOARD, |scene| {
                for square in Square::all() {
                    view::draw_at(scene, view::place(square).moved(0, below), board.cell(square));
                }
            });
            let bonus = format_args!("Level up  +{}", Grouped((*points).into()));
            scene.label(Font::Body.pen(SKY), LANE, bonus);
        }
    }
}

/// A disc gains a halo.
fn draw_flash(scene: &mut Scene, place: Area, cell: Cell, progress: i32) {
    scene.circle(place.grown(1 + (progress >> 7)), INK);
    view::draw_at(scene, place, cell);
}

/// It turns white and shrinks away.
fn draw_pop(scene: &mut Scene, place: Area, cell: Cell, progress: i32) {
    let Cell::Disc(disc) = cell else { return };
    let colour = mix(INK, view::colours(disc).0, (progress >> 3) as u8);
    scene.circle(place.grown(2 - ((progress * 14) >> 8)), colour);
}

fn draw_chain(scene: &mut Scene, wave: &Wave) {
    let points = Grouped(wave.points.into());
    match wave.number {
        1 => scene.label(Font::Body.pen(GOOD), LANE, format_args!("+{points}")),
        chain => scene.label(Font::Body.pen(GOLD), LANE, format_args!("Chain ×{chain}  +{points}")),
    }
}
