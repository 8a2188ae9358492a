//! Finding a fumen string in a link, a message or a file.

use super::ROWS;

const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// A fumen string, after its version.
pub(super) struct Found {
    /// The rows of a page, which is all that the versions differ in.
    pub(super) rows: usize,
    pub(super) digits: Vec<u32>,
    /// How many of the last digits may be a word on a line of its own.
    pub(super) doubtful: usize,
    /// The character that ends the string, unless a space or the text's end does.
    pub(super) next: Option<char>,
}

/// The one fumen string of `text`. It may come twice, as in a link that shows its address.
pub(super) fn find(text: &str) -> Result<Found, String> {
    // Pages put invisible marks into long words, so that they can break.
    let text = unescape(text).replace(['\u{ad}', '\u{200b}', '\u{2060}', '\u{feff}'], "");
    let (mut first, mut other_version) = (None::<Found>, None);
    for (at, _) in text.match_indices('@') {
        let rows = match text.get(at.saturating_sub(3)..at) {
            Some("115") => ROWS,
            Some("110") => 21,
            version => {
                other_version = other_version.or(version.filter(|it| it.parse::<u8>().is_ok()));
                continue;
            }
        };
        let found = digits(&text[at + 1..], rows);
        let sure = |it: &Found| it.digits.len() - it.doubtful;
        match &first {
            None => first = Some(found),
            Some(first) if first.digits[..sure(first)] == found.digits[..sure(&found)] => {}
            Some(_) => return Err("two different fumen strings; give one".into()),
        }
    }
    first.ok_or_else(|| match other_version {
        Some(version) => format!("a fumen of version {version}; versions 115 and 110 are read"),
        None => "no fumen string, which starts `v115@`; for a shortened link, give the address that it leads to".into(),
    })
}

/// Long strings are broken by question marks, spaces and line ends, and other words may follow.
fn digits(mut rest: &str, rows: usize) -> Found {
    let mut found = Found { rows, digits: Vec::new(), doubtful: 0, next: None };
    loop {
        let (gap, from) = rest.split_at(rest.len() - rest.trim_start().len());
        let len = from.find(|c| c != '?' && !DIGITS.contains(c)).unwrap_or(from.len());
        let (part, after) = from.split_at(len);
        if part.is_empty() {
            found.next = rest.chars().next().filter(|_| gap.is_empty());
            return found;
        }
        let is_doubtful = !gap.is_empty() && !found.digits.is_empty() && is_word(part);
        let ends_line = after.chars().take_while(|&c| c != '\n').all(|c| !c.is_alphanumeric());
        let starts_link = !gap.is_empty() && (after.starts_with('@') || after.starts_with("://"));
        if starts_link || (is_doubtful && !(gap.contains('\n') && ends_line)) {
            return found;
        }
        let before = found.digits.len();
        found.digits.extend(part.chars().filter_map(|c| Some(DIGITS.find(c)? as u32)));
        found.doubtful = if is_doubtful { found.doubtful + found.digits.len() - before } else { 0 };
        rest = after;
    }
}

/// Such as `opener`, `Thanks`, `TSD` or `12`. The digits of a fumen mix all three kinds.
fn is_word(part: &str) -> bool {
    let bytes = part.trim_end_matches('?').as_bytes();
    bytes.iter().skip(1).all(u8::is_ascii_lowercase)
        || bytes.iter().all(u8::is_ascii_uppercase)
        || bytes.iter().all(u8::is_ascii_digit)
}

/// Undoes `%41`, as links and comments use it.
pub(super) fn unescape(text: &str) -> String {
    let mut parts = text.split('%');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_at_checked(2).map(|(code, rest)| (u8::from_str_radix(code, 16), rest)) {
            Some((Ok(byte), rest)) => {
                plain.extend([char::from(byte)].into_iter().chain(rest.chars()))
            }
            _ => plain.extend(["%", part]),
        }
    }
    plain
}
