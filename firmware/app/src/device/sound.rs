//! The tunes, and the colours that the light shows with them.

use super::extras::Tone;

/// A later one in this list is not cut short by an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sound {
    Click,
    Land,
    Rise,
    /// The first link is 1, and each later one is higher.
    Chain(u8),
    AllClear,
    Lose,
    Win,
    LowBattery,
}

/// Semitones above middle C, and milliseconds.
type Note = (u8, u8);

/// The highest octave that is used, from C.
const HERTZ: [u16; 13] =
    [2_093, 2_217, 2_349, 2_489, 2_637, 2_794, 2_960, 3_136, 3_322, 3_520, 3_729, 3_951, 4_186];
/// A chain climbs a major scale.
const SCALE: [u8; 15] = [0, 2, 4, 5, 7, 9, 11, 12, 14, 16, 17, 19, 21, 23, 24];

impl Sound {
    fn note(self, index: usize) -> Option<Note> {
        let tune: &[Note] = match self {
            Self::Click => &[(31, 10)],
            Self::Land => &[(7, 25)],
            Self::Rise => &[(0, 60), (3, 60), (7, 80)],
            Self::Chain(link) => {
                let step = SCALE[usize::from(link.max(1) - 1).min(SCALE.len() - 1)];
                &[(19 + step, 40), (24 + step, 90)]
            }
            Self::AllClear => &[(24, 70), (28, 70), (31, 70), (36, 70), (40, 70), (43, 200)],
            Self::Lose => &[(19, 150), (15, 150), (12, 150), (7, 250)],
            Self::Win => &[(24, 110), (28, 110), (31, 110), (36, 250)],
            Self::LowBattery => &[(33, 120), (21, 120), (33, 120), (21, 120)],
        };
        tune.get(index).copied()
    }

    fn light(self) -> Option<[u8; 3]> {
        match self {
            Self::Click | Self::Land | Self::Chain(..=1) => None,
            Self::Rise => Some([0, 30, 120]),
            Self::Chain(link) => Some([link.saturating_mul(40), link.saturating_mul(24), 0]),
            Self::AllClear | Self::Win => Some([0, 200, 60]),
            Self::Lose | Self::LowBattery => Some([200, 0, 0]),
        }
    }
}

/// The tune that is being played: which, its note, and that note's age.
#[derive(Default)]
pub struct Speaker(Option<(Sound, usize, u32)>);

impl Speaker {
    pub fn update(&mut self, fresh: Option<Sound>, elapsed: u32) {
        self.0 = self.0.and_then(|(sound, index, age)| match sound.note(index)? {
            (_, millis) if age + elapsed < millis.into() => Some((sound, index, age + elapsed)),
            _ => sound.note(index + 1).map(|_| (sound, index + 1, 0)),
        });
        if let Some(fresh) = fresh.filter(|&it| self.0.is_none_or(|(playing, ..)| it >= playing)) {
            self.0 = Some((fresh, 0, 0));
        }
    }

    pub fn tone(&self, percent: u8) -> Option<Tone> {
        let (sound, index, _) = self.0.filter(|_| percent > 0)?;
        let (semitones, _) = sound.note(index)?;
        let octave = (semitones / 12).min(3);
        Some(Tone { hertz: HERTZ[usize::from(semitones - 12 * octave)] >> (3 - octave), percent })
    }

    pub fn light(&self) -> Option<[u8; 3]> {
        self.0?.0.light()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_link_of_a_chain_is_higher_up_to_the_top_of_the_scale() {
        let pitch = |link| Speaker(Some((Sound::Chain(link), 1, 0))).tone(50).unwrap().hertz;
        assert!((1..=15).map(pitch).is_sorted_by(|low, high| low < high));
        assert_eq!([1, 8, 15, 255].map(pitch), [1_046, 2_093, 4_186, 4_186]);
    }
}
