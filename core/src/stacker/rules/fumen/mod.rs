//! Reading fumen strings, in which players share diagrams. Versions 115 and 110 are read.
//!
//! ```
//! use pocketply_core::stacker::rules::fumen::{Fumen, unescaped};
//!
//! let link = String::from_iter(unescaped("https://example.org/?v115%409gF8DeF8DeF8DeF8NeAgH"));
//! assert_eq!(Fumen::find(&link)?.position(1)?.board.roof(), 4);
//! # Ok::<(), pocketply_core::stacker::rules::fumen::Error>(())
//! ```

mod pages;
mod quiz;
mod text;

use core::fmt;

pub use self::pages::Pages;
pub use self::text::{Fumen, unescaped};
use super::Position;

/// The rows of a page of version 115. One more, which can rise into it, lies under the floor.
pub const ROWS: usize = 23;

impl Fumen<'_> {
    /// The position on a `page`, counted from 1.
    ///
    /// A quiz comment (`#Q=[hold](active)previews`) gives the queue and hold. Without one, the page's
    /// own piece is the queue.
    ///
    /// # Errors
    /// If there is no such page, or the string is damaged up to there.
    pub fn position(&self, page: usize) -> Result<Position, Error> {
        let mut pages = self.pages();
        for read in 0..page {
            if !pages.turn()? {
                return Err(Error::NoPage { page, last: read, next: self.next });
            }
        }
        Ok(pages.position())
    }
}

/// Why some text gives no page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// It has no fumen string.
    Missing,
    /// It has one of this version.
    Version(u8),
    /// It has two that differ.
    Two,
    /// The string ends within a page, perhaps at this character.
    CutShort(Option<char>),
    /// Its digits make no page.
    Damaged,
    /// The string ends too soon.
    NoPage {
        /// The page that was wanted.
        page: usize,
        /// The last that there is.
        last: usize,
        /// The character that ends the string, unless a space or the text's end does.
        next: Option<char>,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.write_str(
                "no fumen string, which starts `v115@`; for a shortened link, give the address that it leads to",
            ),
            Self::Version(found) => write!(f, "a fumen of version {found}; versions 115 and 110 are read"),
            Self::Two => f.write_str("two different fumen strings; give one"),
            Self::CutShort(_) => f.write_str("the fumen string is cut short"),
            Self::Damaged => f.write_str("the fumen string is damaged"),
            Self::NoPage { page, last, .. } => {
                write!(f, "there is no page {page}; the fumen ends with page {last}")
            }
        }?;
        match self {
            Self::CutShort(Some(next)) | Self::NoPage { next: Some(next), .. } => {
                write!(f, ", at {next:?}")
            }
            _ => Ok(()),
        }
    }
}

impl core::error::Error for Error {}
