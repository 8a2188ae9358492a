//! Finding a fumen string in a link, a message or a file.

use super::{Error, ROWS};

const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// A fumen string, after its version.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Fumen<'a> {
    /// The rows of a page, which is all that the versions differ in.
    pub(super) rows: usize,
    /// Its digits, among breaks.
    pub(super) text: &'a str,
    /// How many of the last digits may be a word on a line of its own.
    pub(super) doubtful: usize,
    /// The character that ends the string, unless a space or the text's end does.
    pub(super) next: Option<char>,
}

pub(super) fn digit(found: char) -> Option<u32> {
    DIGITS.find(found).map(|digit| digit as u32)
}

pub(super) fn count_digits(text: &str) -> usize {
    text.chars().filter_map(digit).count()
}

impl<'a> Fumen<'a> {
    /// The one fumen string of `text`, which has been [`unescaped`]. It may come twice, as in a link
    /// that shows its address.
    ///
    /// # Errors
    /// If there is none that can be read, or there are two.
    pub fn find(text: &'a str) -> Result<Self, Error> {
        let (mut first, mut other_version) = (None::<Self>, None);
        for (at, _) in text.match_indices('@') {
            let rows = match text.get(at.saturating_sub(3)..at) {
                Some("115") => ROWS,
                Some("110") => 21,
                version => {
                    other_version = other_version.or(version.and_then(|it| it.parse().ok()));
                    continue;
                }
            };
            let found = Self::starting(&text[at + 1..], rows);
            if first.is_some_and(|first| !first.sure_digits().eq(found.sure_digits())) {
                return Err(Error::Two);
            }
            first = first.or(Some(found));
        }
        first.ok_or(other_version.map_or(Error::Missing, Error::Version))
    }

    fn sure_digits(self) -> impl Iterator<Item = u32> {
        self.text.chars().filter_map(digit).take(count_digits(self.text) - self.doubtful)
    }

    /// Long strings are broken by question marks, spaces and line ends, and other words may follow.
    fn starting(text: &'a str, rows: usize) -> Self {
        let (mut found, mut has_digits) = (Self { rows, text: "", doubtful: 0, next: None }, false);
        loop {
            let rest = &text[found.text.len()..];
            let (gap, from) = rest.split_at(rest.len() - rest.trim_start().len());
            let len = from.find(|c| c != '?' && digit(c).is_none()).unwrap_or(from.len());
            let (part, after) = from.split_at(len);
            if part.is_empty() {
                found.next = rest.chars().next().filter(|_| gap.is_empty());
                return found;
            }
            let is_doubtful = !gap.is_empty() && has_digits && is_word(part);
            let ends_line = after.chars().take_while(|&c| c != '\n').all(|c| !c.is_alphanumeric());
            let starts_link =
                !gap.is_empty() && (after.starts_with('@') || after.starts_with("://"));
            if starts_link || (is_doubtful && !(gap.contains('\n') && ends_line)) {
                return found;
            }
            let digits = count_digits(part);
            found.doubtful = if is_doubtful { found.doubtful + digits } else { 0 };
            (found.text, has_digits) =
                (&text[..text.len() - after.len()], has_digits || digits > 0);
        }
    }
}

/// Such as `opener`, `Thanks`, `TSD` or `12`. The digits of a fumen mix all three kinds.
fn is_word(part: &str) -> bool {
    let bytes = part.trim_end_matches('?').as_bytes();
    bytes.iter().skip(1).all(u8::is_ascii_lowercase)
        || bytes.iter().all(u8::is_ascii_uppercase)
        || bytes.iter().all(u8::is_ascii_digit)
}

/// Undoes `%41`, as links and comments use it, and drops the invisible marks that pages put into long
/// words so that they can break. No text grows by it.
pub fn unescaped(text: &str) -> impl Iterator<Item = char> {
    let parts = text.split('%').enumerate().flat_map(|(place, part)| {
        match part.split_at_checked(2).map(|(code, rest)| (u8::from_str_radix(code, 16), rest)) {
            _ if place == 0 => None.into_iter().chain(part.chars()),
            Some((Ok(byte), rest)) => Some(char::from(byte)).into_iter().chain(rest.chars()),
            _ => Some('%').into_iter().chain(part.chars()),
        }
    });
    parts.filter(|found| !['\u{ad}', '\u{200b}', '\u{2060}', '\u{feff}'].contains(found))
}
