//! Debounce and auto-repeat.

/// One of the eight buttons, in the order of [`Parts::buttons`](crate::Parts::buttons).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named as on the case")]
pub enum Button {
    Up,
    Down,
    Left,
    Right,
    A,
    B,
    X,
    Y,
}

impl Button {
    /// Every button, in order.
    pub const ALL: [Self; 8] =
        [Self::Up, Self::Down, Self::Left, Self::Right, Self::A, Self::B, Self::X, Self::Y];

    pub(crate) const fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// A change counts at once, and the contact is then ignored for this long while it bounces.
const SETTLE_MS: u32 = 20;

/// A held direction moves a cursor again after the delay, and then once a period, in milliseconds.
#[derive(Clone, Copy)]
pub struct Repeat {
    pub delay: u32,
    pub period: u32,
}

/// What the buttons did in one tick. Each field is a set of [`Button::bit`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    pressed: u8,
    repeated: u8,
    held: u8,
    released: u8,
}

impl Input {
    /// It went down.
    pub fn pressed(self, button: Button) -> bool {
        self.pressed & button.bit() != 0
    }

    pub fn held(self, button: Button) -> bool {
        self.held & button.bit() != 0
    }

    pub fn any_pressed(self) -> bool {
        self.pressed != 0
    }

    /// Whether a button went down, came up or repeated.
    pub fn is_active(self) -> bool {
        self.pressed | self.repeated | self.released != 0
    }

    /// -1, 0 or 1 for a press or repeat of left or right.
    pub fn across(self) -> i32 {
        self.axis(Button::Left, Button::Right)
    }

    /// -1, 0 or 1 for a press or repeat of up or down.
    pub fn along(self) -> i32 {
        self.axis(Button::Up, Button::Down)
    }

    /// As it is meant by someone who holds the handheld upside down.
    pub fn turned(self) -> Self {
        let turn = |set: u8| set & 0xf0 | (set & 0b0101) << 1 | (set & 0b1010) >> 1;
        let [pressed, repeated, held, released] =
            [self.pressed, self.repeated, self.held, self.released].map(turn);
        Self { pressed, repeated, held, released }
    }

    fn axis(self, back: Button, forward: Button) -> i32 {
        let fired = |button: Button| i32::from((self.pressed | self.repeated) & button.bit() != 0);
        fired(forward) - fired(back)
    }
}

/// `index` moved by `step`, round a ring of `len`.
pub fn wrap(index: usize, step: i32, len: usize) -> usize {
    match index.checked_add_signed(step as isize) {
        None => len - 1,
        Some(next) if next >= len => 0,
        Some(next) => next,
    }
}

#[derive(Default)]
pub struct Debouncer {
    held: u8,
    /// Held buttons that count for nothing until they are let go.
    muted: u8,
    /// Milliseconds until each contact counts again.
    settling: [u32; 8],
    /// For each axis, the direction that was pressed last and the time until it repeats.
    repeats: [Option<(Button, u32)>; 2],
}

impl Debouncer {
    /// Whether these contacts hold a press that has not been seen yet, and is no bounce.
    pub fn would_press(&self, contacts: u8) -> bool {
        let fresh = contacts & !self.held;
        let counts = |(button, settling): (Button, u32)| fresh & button.bit() != 0 && settling == 0;
        fresh != 0 && Button::ALL.into_iter().zip(self.settling).any(counts)
    }

    /// Makes as if the buttons that are down were not, until they are pressed again.
    pub fn mute(&mut self) -> Input {
        self.muted = self.held;
        Input::default()
    }

    /// `contacts` is the set of buttons whose pins read as pressed.
    pub fn update(&mut self, contacts: u8, elapsed: u32, repeat: Repeat) -> Input {
        let mut changed = 0;
        for (button, settling) in Button::ALL.into_iter().zip(&mut self.settling) {
            *settling = settling.saturating_sub(elapsed);
            if *settling == 0 && (contacts ^ self.held) & button.bit() != 0 {
                *settling = SETTLE_MS;
                changed |= button.bit();
            }
        }
        self.held ^= changed;
        let (pressed, released) = (changed & self.held, changed & !self.held);
        self.muted &= self.held;
        let mut input = Input { pressed, released, held: self.held & !self.muted, repeated: 0 };

        let axes = [[Button::Up, Button::Down], [Button::Left, Button::Right]];
        for (axis, timer) in axes.into_iter().zip(&mut self.repeats) {
            let fresh = axis.into_iter().find(|&button| input.pressed(button));
            *timer = match (fresh, *timer) {
                (None, Some((button, left))) if input.held(button) && left > elapsed => {
                    Some((button, left - elapsed))
                }
                (None, Some((button, _))) if input.held(button) => {
                    input.repeated |= button.bit();
                    Some((button, repeat.period))
                }
                // When the later of two is let go, the earlier takes over.
                _ => fresh
                    .or(axis.into_iter().find(|&button| input.held(button)))
                    .map(|button| (button, repeat.delay)),
            };
        }
        input
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    /// The times at which left (negative) or right fires, with the contacts read every 5 ms.
    fn fired(contacts: impl Fn(i32) -> u8) -> Vec<i32> {
        let mut buttons = Debouncer::default();
        let times = (5..600).step_by(5);
        let fired = times.map(|ms| {
            ms * buttons.update(contacts(ms), 5, Repeat { delay: 300, period: 100 }).across()
        });
        fired.filter(|&ms| ms != 0).collect()
    }

    #[test]
    fn a_bouncing_contact_is_one_press_that_counts_at_once() {
        let closed = |ms| matches!(ms, 10 | 20 | 30..100 | 105 | 115);
        assert_eq!(fired(|ms| u8::from(closed(ms)) * Button::Right.bit()), [10]);
    }

    #[test]
    fn a_held_direction_repeats_and_the_later_of_two_wins() {
        assert_eq!(fired(|_| Button::Right.bit()), [5, 305, 405, 505]);
        let both = |ms| Button::Right.bit() | (u8::from(ms >= 100) * Button::Left.bit());
        assert_eq!(fired(both), [5, -100, -400, -500]);
    }
}
