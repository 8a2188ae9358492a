//! The frame round a saved session: a tag, a version, the session's own bytes and a CRC-32.
//!
//! Users keep these bytes, so a layout never changes. A new one takes a new version, and the old
//! ones stay readable.

use core::fmt;

use crc::{CRC_32_ISO_HDLC, Crc, NoTable};

/// A save is short, so it is not worth a table's flash.
const CRC: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&CRC_32_ISO_HDLC);

/// Why some bytes are not a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum RestoreError {
    /// They are no saved session of this game.
    Foreign,
    /// A later release saved them, in this version of the layout.
    Version(u8),
    /// They were cut short or changed.
    Damaged,
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Foreign => f.write_str("not a saved game of this kind"),
            Self::Version(version) => {
                write!(f, "a game saved by a later release, in version {version}")
            }
            Self::Damaged => f.write_str("a damaged saved game"),
        }
    }
}

impl core::error::Error for RestoreError {}

/// Builds a save of at most `N` bytes, nine of which are the frame's.
pub(crate) struct Writer<const N: usize>(heapless::Vec<u8, N>);

impl<const N: usize> Writer<N> {
    pub(crate) fn new(tag: [u8; 4], version: u8) -> Self {
        let mut writer = Self(heapless::Vec::new());
        writer.put(tag).put([version]);
        writer
    }

    /// Numbers go in as `to_le_bytes()`.
    pub(crate) fn put(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        let fits = self.0.extend_from_slice(bytes.as_ref());
        debug_assert!(fits.is_ok(), "each session derives its N from its layout");
        self
    }

    pub(crate) fn finish(mut self) -> heapless::Vec<u8, N> {
        self.put(CRC.checksum(&self.0).to_le_bytes());
        self.0
    }
}

/// A choice is saved as its place in a list.
pub(crate) fn one_of<T: Copy, const N: usize>(choices: [T; N], place: u8) -> Option<T> {
    choices.get(usize::from(place)).copied()
}

/// The session's own bytes that are still unread.
pub(crate) struct Reader<'a> {
    unread: &'a [u8],
    pub(crate) version: u8,
}

impl<'a> Reader<'a> {
    /// Checks the frame, and has `read` make a session of all that is inside, given its version. It must
    /// refuse values that no game can have, since a checksum does not vouch for whoever wrote it.
    pub(crate) fn restore<T>(
        bytes: &'a [u8],
        tag: [u8; 4],
        latest: u8,
        read: impl FnOnce(&mut Self, u8) -> Option<T>,
    ) -> Result<T, RestoreError> {
        if !bytes.starts_with(&tag) {
            return Err(RestoreError::Foreign);
        }
        let intact = bytes
            .split_last_chunk()
            .filter(|(body, sum)| CRC.checksum(body).to_le_bytes() == **sum);
        let (&found, rest) = intact
            .and_then(|(body, _)| body.get(tag.len()..)?.split_first())
            .ok_or(RestoreError::Damaged)?;
        if !(1..=latest).contains(&found) {
            return Err(RestoreError::Version(found));
        }
        let mut reader = Self { unread: rest, version: found };
        read(&mut reader, found).filter(|_| reader.unread.is_empty()).ok_or(RestoreError::Damaged)
    }

    pub(crate) fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (bytes, rest) = self.unread.split_first_chunk()?;
        self.unread = rest;
        Some(*bytes)
    }

    pub(crate) fn byte(&mut self) -> Option<u8> {
        self.take().map(u8::from_le_bytes)
    }
}
