//! The self-test, by which an owner confirms what no emulator can: the panel, the buttons, and that
//! the chip computes the desktop's bits.

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use pocketply_core::gate::{self, Scale, Signature};

use crate::activity::{Activity, Tick};
use crate::device::buttons::Input;
use crate::link::{Finding, Job, Tested};
use crate::paint::{Area, Font, Scene, mix};
use crate::theme::{self, BAD, CAPTION, GOLD, GOOD, Grouped, INK, WELL};
use crate::{Button, Event, Screen};

/// What the same gates gave on the computer that built this, when it did.
const DESKTOP: Signature = include!(concat!(env!("OUT_DIR"), "/signature.rs"));

pub enum SelfTest {
    Card {
        input: Input,
        /// The set of buttons that have been pressed here.
        tried: u8,
    },
    Gates(Option<Tested>),
}

impl SelfTest {
    pub fn new() -> Self {
        Self::Card { input: Input::default(), tried: 0 }
    }
}

impl Activity for SelfTest {
    fn update(&mut self, tick: &mut Tick<'_, '_>) {
        let now = tick.input;
        tick.leave = now.pressed(Button::B);
        match self {
            Self::Card { .. } if now.pressed(Button::A) => *self = Self::Gates(None),
            Self::Card { input, tried } => {
                *input = now;
                let pressed = Button::ALL.into_iter().filter(|&button| now.pressed(button));
                *tried = pressed.fold(*tried, |set, button| set | button.bit());
            }
            Self::Gates(Some(Tested { leaves_a_second: Some(_), .. })) => {
                if now.pressed(Button::A) {
                    *self = Self::Gates(None);
                }
            }
            Self::Gates(latest) => {
                let Some((Finding::Tested(tested), _)) = tick.ask(|| Job::SelfTest) else { return };
                *latest = Some(tested);
                if let Tested { report, leaves_a_second: Some(leaves_a_second), .. } = tested {
                    let (signature, mismatches) = (report.signature, report.mismatches);
                    let desktop = DESKTOP;
                    (tick.log)(Event::SelfTested {
                        signature,
                        desktop,
                        mismatches,
                        leaves_a_second,
                    });
                }
            }
        }
    }

    fn draw(&self, scene: &mut Scene) {
        match self {
            Self::Card { input, tried } => draw_card(scene, *input, *tried),
            Self::Gates(tested) => draw_gates(scene, tested.as_ref()),
        }
    }

    fn screen(&self) -> Screen {
        if matches!(self, Self::Card { .. }) { Screen::TestCard } else { Screen::Gates }
    }
}

/// Named colours show a swapped or inverted channel, the ramps a stuck bit, the words a mirrored
/// picture, and the border an offset.
fn draw_card(scene: &mut Scene, input: Input, tried: u8) {
    let (black, white) = (Rgb565::BLACK, Rgb565::WHITE);
    scene.fill(Area::SCREEN, black);
    scene.text(Font::Body.pen(white).centred(), 120, 9, "▲ This way up ▲");
    let bars = [
        (Rgb565::RED, "RED", white),
        (Rgb565::GREEN, "GREEN", black),
        (Rgb565::BLUE, "BLUE", white),
        (white, "WHITE", black),
    ];
    for ((colour, name, ink), x) in bars.into_iter().zip((8..).step_by(56)) {
        let bar = Area::new(x, 28, 56, 44);
        scene.fill(bar, colour);
        scene.label(Font::Small.pen(ink), bar, name);
    }
    for ((colour, ..), y) in bars.into_iter().zip((76..).step_by(11)) {
        for step in 0..16 {
            let shade = mix(black, colour, 2 * step + 2);
            scene.fill(Area::new(8 + 14 * i32::from(step), y, 14, 10), shade);
        }
    }
    scene.text(CAPTION.centred(), 120, 127, "A white line runs round the edge.");

    let pad = [("▲", 0, -1), ("▼", 0, 1), ("◀", -1, 0), ("▶", 1, 0)];
    let face = [("A", 1, 0), ("B", 0, 1), ("X", 0, -1), ("Y", -1, 0)];
    for (button, (name, x, y)) in Button::ALL.into_iter().zip(pad.into_iter().chain(face)) {
        let centre = if button.bit() < Button::A.bit() { 50 } else { 190 };
        let place = Area::new(centre + 23 * x - 12, 167 + 23 * y, 24, 24);
        let (colour, ink) = match (input.held(button), tried & button.bit() != 0) {
            (true, _) => (GOLD, WELL),
            (_, true) => (GOOD, WELL),
            _ => (theme::EDGE, INK),
        };
        scene.circle(place, colour);
        scene.label(Font::Body.pen(ink), place, name);
    }
    scene.text(CAPTION.centred(), 120, 168, "Try the");
    scene.text(CAPTION.centred(), 120, 181, "buttons");
    theme::footer(scene, &[("A", "Run the gates"), ("B", "Back")]);
    scene.outline(Area::SCREEN, 1, white);
}

/// There is no signature until all gates have run.
fn verdict(signature: Option<Signature>, mismatches: u32) -> (Rgb565, &'static str) {
    match (signature, mismatches) {
        (Some(DESKTOP), 0) => (GOOD, "PASS"),
        (Some(_), _) => (BAD, "FAIL"),
        (None, _) => (GOLD, "Running"),
    }
}

fn draw_gates(scene: &mut Scene, tested: Option<&Tested>) {
    theme::header(scene, "Self-test");
    let total: u32 = gate::all().map(|gate| gate.cases(Scale::SelfTest)).sum();
    let (cases, mismatches) = tested.map_or((0, 0), |it| (it.report.cases, it.report.mismatches));
    let finished = tested.and_then(|it| Some((it.report.signature, it.leaves_a_second?)));
    let (colour, verdict) = verdict(finished.map(|(signature, _)| signature), mismatches);
    scene.text(Font::Large.pen(colour).right(), 230, 10, verdict);

    let note = Font::Small.pen(INK);
    theme::progress(scene, Area::new(10, 58, 220, 8), cases, total, colour);
    scene.text(CAPTION.right(), 230, 43, format_args!("{cases} of {total}"));
    let gate = tested.map_or("", |it| it.gate);
    match (finished, mismatches) {
        (Some(_), 0) => scene.text(note, 10, 43, format_args!("{} gates", gate::all().count())),
        (None, 0) if cases == total => scene.text(note, 10, 43, "Timing the leaf"),
        _ => scene.text(note, 10, 43, gate),
    };

    let card = Area::new(10, 76, 220, 84);
    scene.round(card, 6, theme::CARD);
    scene.text(CAPTION, 20, 85, "SIGNATURE ON THIS CHIP");
    match finished {
        Some((signature, _)) => scene.text(Font::Body.pen(colour), 20, 99, signature),
        None => scene.text(Font::Body.pen(theme::EDGE), 20, 99, "..."),
    };
    scene.text(CAPTION, 20, 124, "SIGNATURE ON THE DESKTOP");
    scene.text(Font::Body.pen(INK), 20, 138, DESKTOP);

    theme::figure(scene, Area::new(10, 168, 100, 38), "MISMATCHES", mismatches);
    let speed = Area::new(116, 168, 114, 38);
    match finished {
        Some((_, leaves)) => theme::figure(scene, speed, "LEAVES A SECOND", Grouped(leaves.into())),
        None => theme::card(scene, speed, "LEAVES A SECOND"),
    }
    let keys = [("A", "Run again"), ("B", "Back")];
    theme::footer(scene, &keys[usize::from(finished.is_none())..]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_needs_the_desktops_signature_and_no_mismatch() {
        let cases = [(DESKTOP, 0), (DESKTOP, 1), (Signature(DESKTOP.0 ^ 1), 0)];
        let verdicts = cases.map(|(signature, mismatches)| verdict(Some(signature), mismatches).1);
        assert_eq!(verdicts, ["PASS", "FAIL", "FAIL"]);
    }
}
