//! A network as a file.

use core::fmt;

use super::Network;

const MAGIC: &[u8; 26] = b"pocketply-stacker-network\n";
const VERSION: u16 = 1;
const CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
const HEADER_BYTES: usize = 64;
/// Where the header has the price of a top-out.
const PRICE: usize = 28;

impl<'a> Network<'a> {
    /// The length of a file.
    pub const FILE_BYTES: usize = HEADER_BYTES + 2 * (Self::ROWS * Self::WIDTH + Self::HEAD);

    /// Reads a file. The search is fastest if it starts at a multiple of 64 bytes.
    ///
    /// | Bytes | Content, little-endian |
    /// |---|---|
    /// | 26 | `pocketply-stacker-network` and a line feed |
    /// | 2 | the version, 1 |
    /// | 1 | the [price of a top-out](Self::death_price) |
    /// | 31 | zeros |
    /// | 4 | the [checksum](Self::checksum) |
    /// | the rest | the weights |
    ///
    /// # Errors
    /// If it is not one, is of a later version, or is damaged.
    pub fn parse(file: &'a [u8]) -> Result<Self, NetworkError> {
        let rest = file.strip_prefix(MAGIC).ok_or(NetworkError::NotANetwork)?;
        match rest.first_chunk().copied().map(u16::from_le_bytes) {
            Some(version) if version != VERSION => return Err(NetworkError::Version(version)),
            _ if file.len() != Self::FILE_BYTES => return Err(NetworkError::Length(file.len())),
            _ => {}
        }
        let network = Self::trusted(file);
        file.starts_with(&network.header()).then_some(network).ok_or(NetworkError::Damaged)
    }

    /// Takes a file at its word.
    pub(super) const fn trusted(file: &'a [u8]) -> Self {
        let weights = file.split_at(HEADER_BYTES).1.as_chunks().0;
        Self { weights, row_mask: usize::MAX, death_price: file[PRICE] }
    }

    /// Fills `file` with the network that has these `weights`, in the order of [`Self::weights`].
    ///
    /// # Errors
    /// If `file` does not have [`Self::FILE_BYTES`].
    pub fn write(
        file: &'a mut [u8],
        weights: impl IntoIterator<Item = i16>,
        death_price: u8,
    ) -> Result<Self, NetworkError> {
        if file.len() != Self::FILE_BYTES {
            return Err(NetworkError::Length(file.len()));
        }
        for (bytes, weight) in file[HEADER_BYTES..].as_chunks_mut().0.iter_mut().zip(weights) {
            *bytes = weight.to_le_bytes();
        }
        let header = Network::trusted(file).with_death_price(death_price).header();
        file[..HEADER_BYTES].copy_from_slice(&header);
        Ok(Self::trusted(file))
    }

    /// The CRC-32 of the price and the weights, which names the network. It reads them all.
    pub fn checksum(&self) -> u32 {
        let mut digest = CRC.digest();
        digest.update(&[self.death_price]);
        digest.update(self.weights.as_flattened());
        digest.finalize()
    }

    fn header(&self) -> [u8; HEADER_BYTES] {
        let mut header = [0; HEADER_BYTES];
        header[..MAGIC.len()].copy_from_slice(MAGIC);
        header[MAGIC.len()..PRICE].copy_from_slice(&VERSION.to_le_bytes());
        header[PRICE] = self.death_price;
        header[HEADER_BYTES - 4..].copy_from_slice(&self.checksum().to_le_bytes());
        header
    }
}

/// Why some bytes are not a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum NetworkError {
    /// They do not start as a network's file does.
    NotANetwork,
    /// The format has a version that this release does not know.
    Version(u16),
    /// There are this many, which is too few or too many.
    Length(usize),
    /// The header does not match the weights.
    Damaged,
}

impl fmt::Display for NetworkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotANetwork => f.write_str("not a network of pocketply's stacker"),
            Self::Version(found) => {
                write!(f, "a network of version {found}, and this release reads {VERSION}")
            }
            Self::Length(found) => {
                write!(f, "a damaged network: it has {found} bytes, not {}", Network::FILE_BYTES)
            }
            Self::Damaged => f.write_str("a damaged network: its checksum does not match"),
        }
    }
}

impl core::error::Error for NetworkError {}
