//! A network's weights, read in place from the bytes of its file.

use core::fmt;

use super::LearnedKernel;
use super::network::{BLOCK, HIDDEN, MAX_BLOCKS, Network};
use super::sums::{Block, OFFSET};
use super::tables::ROWS;
use crate::drop7::rules::{Board, FloatingDisc, Rise};
use crate::simd::{Instructions, with_simd};

const MAGIC: &[u8; 22] = b"pocketply-drop7-model\n";
const VERSION: u16 = 1;

/// The weights of a network.
///
/// A model file is a header of 64 bytes, and then the weights. Numbers are little-endian.
///
/// | Bytes | Content |
/// |---|---|
/// | 22 | `pocketply-drop7-model` and a line feed |
/// | 2, 2, 2 | the version, 1; the width W; the number of rows, [`Self::ROWS`] |
/// | 4 | the CRC-32 of the weights |
/// | 32 | zeros |
/// | rows × W | the first layer, row by row: 0 to 127, for −64 to 63 |
/// | W × 32 × 2 | the second, by pair of inputs, then unit, then input: `i16`; times an input, in units of 2⁻²² |
/// | 32 × 4 | its biases: `i32` in units of 2⁻²² |
/// | 32 × 2 | the output's weights: `i16` in units of 2⁻¹¹ |
/// | 4 | its bias: `i32` in units of 2⁻²² |
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Model<'a> {
    pub(crate) width: usize,
    /// Masks a row's number. Only the gates' small model, whose rows repeat, masks anything off.
    pub(crate) row_mask: u16,
    pub(crate) weights: &'a [u8],
}

/// The parts of [`Model::weights`].
pub(crate) struct Layers<'a> {
    /// The blocks of a row.
    pub(crate) blocks: usize,
    pub(crate) row_mask: u16,
    pub(crate) first: &'a [Block],
    pub(crate) head: Head<'a>,
}

impl<'a> Layers<'a> {
    #[inline(always)]
    pub(crate) fn block(&self, row: u16, block: usize) -> &'a Block {
        &self.first[usize::from(row & self.row_mask) * self.blocks + block]
    }
}

/// Everything after the first layer.
pub(crate) struct Head<'a> {
    /// For each block, each pair of its inputs, and each half of the units.
    pub(crate) second: &'a [[[Block; 2]; BLOCK / 2]],
    pub(crate) biases: &'a [[u8; 4]],
    pub(crate) output: &'a [[u8; 2]],
    pub(crate) output_bias: i32,
}

/// Rows then start on cache lines.
#[repr(align(64))]
pub(crate) struct Aligned<T: ?Sized>(pub(crate) T);

impl Model<'static> {
    /// The model of under 1 MiB that ships. A program that never calls this does not contain it.
    pub const fn handheld() -> Self {
        static FILE: &Aligned<[u8]> =
            &Aligned(*include_bytes!("../../../models/drop7-handheld.model"));
        Self::shipped(&FILE.0)
    }

    /// The stronger model that ships, of under 4 MiB. The same holds for it.
    pub const fn desktop() -> Self {
        static FILE: &Aligned<[u8]> =
            &Aligned(*include_bytes!("../../../models/drop7-desktop.model"));
        Self::shipped(&FILE.0)
    }

    /// A test checks these files, which would take a microcontroller a noticeable time.
    const fn shipped(file: &'static [u8]) -> Self {
        let width = u16::from_le_bytes([file[24], file[25]]) as usize;
        Self { width, row_mask: u16::MAX, weights: file.split_at(Self::HEADER_BYTES).1 }
    }
}

impl<'a> Model<'a> {
    /// The rows of the first layer.
    pub const ROWS: usize = ROWS;
    /// The units of the second layer.
    pub const HIDDEN: usize = HIDDEN;
    /// The length of a file's header.
    pub const HEADER_BYTES: usize = 64;

    /// Reads a model file. The search is fastest if it starts at a multiple of 64 bytes.
    ///
    /// # Errors
    /// If it is not one, is of a later version, or is damaged.
    pub fn parse(file: &'a [u8]) -> Result<Self, ModelError> {
        if !file.starts_with(MAGIC) {
            return Err(ModelError::NotAModel);
        }
        let (header, weights) = file.split_first_chunk::<64>().ok_or(ModelError::Damaged)?;
        let field = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        if field(22) != VERSION {
            return Err(ModelError::Version(field(22)));
        }
        let model = Self::from_weights(field(24).into(), weights)?;
        if model.header() == *header { Ok(model) } else { Err(ModelError::Damaged) }
    }

    /// Takes the weights of a file without its header, as a trainer has them.
    ///
    /// # Errors
    /// If no network has this width, the length does not fit it, or a weight is out of range.
    pub fn from_weights(width: usize, weights: &'a [u8]) -> Result<Self, ModelError> {
        let expected = Self::weight_bytes(width)?;
        if weights.len() != expected {
            return Err(ModelError::Length { expected, found: weights.len() });
        }
        let bits = weights[..ROWS * width].iter().fold(0, |bits, weight| bits | weight);
        (bits < 2 * OFFSET)
            .then_some(Self { width, row_mask: u16::MAX, weights })
            .ok_or(ModelError::Weight)
    }

    /// The length of the weights of a network.
    ///
    /// # Errors
    /// Unless `width` is 64, 128, 192 or 256.
    pub const fn weight_bytes(width: usize) -> Result<usize, ModelError> {
        match width / BLOCK {
            1..=MAX_BLOCKS if width.is_multiple_of(BLOCK) => Ok(ROWS * width + head_bytes(width)),
            _ => Err(ModelError::Width(width)),
        }
    }

    /// The sums of the first layer.
    pub const fn width(&self) -> usize {
        self.width
    }

    /// What follows the header in a file.
    pub const fn weights(&self) -> &'a [u8] {
        self.weights
    }

    /// What goes before the weights in a file.
    pub fn header(&self) -> [u8; 64] {
        let mut header = [0; 64];
        header[..22].copy_from_slice(MAGIC);
        for (at, field) in [(22, VERSION), (24, self.width as u16), (26, ROWS as u16)] {
            header[at..at + 2].copy_from_slice(&field.to_le_bytes());
        }
        header[28..32].copy_from_slice(&self.checksum().to_le_bytes());
        header
    }

    /// The CRC-32 of the weights, which names the model. It reads them all.
    pub fn checksum(&self) -> u32 {
        crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(self.weights)
    }

    /// The board's value, from 0 to [`ONE`](crate::drop7::learned::ONE).
    ///
    /// # Errors
    /// If the board has a gap.
    pub fn value(&self, board: &Board, rise: Rise) -> Result<u32, FloatingDisc> {
        board.check_grounded()?;
        let mut network = Network::new(self);
        Ok(with_simd!(Instructions::Detected, |kernel| {
            kernel.learned_value(&mut network, board, rise.moves())
        }))
    }

    pub(crate) fn layers(&self) -> Layers<'a> {
        let (first, head) = self.weights.split_at(self.weights.len() - head_bytes(self.width));
        let (second, rest) = head.split_at(2 * self.width * HIDDEN);
        let (biases, rest) = rest.split_at(4 * HIDDEN);
        let (output, output_bias) = rest.split_at(2 * HIDDEN);
        let head = Head {
            second: second.as_chunks().0.as_chunks().0.as_chunks().0,
            biases: biases.as_chunks().0,
            output: output.as_chunks().0,
            output_bias: output_bias.first_chunk().map_or(0, |bytes| i32::from_le_bytes(*bytes)),
        };
        Layers {
            blocks: self.width / BLOCK,
            row_mask: self.row_mask,
            first: first.as_chunks().0,
            head,
        }
    }
}

/// The length of everything after the first layer.
pub(crate) const fn head_bytes(width: usize) -> usize {
    2 * width * HIDDEN + 4 * HIDDEN + 2 * HIDDEN + 4
}

impl fmt::Debug for Model<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("width", &self.width).finish_non_exhaustive()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Model<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Model {{ width: {}, .. }}", self.width);
    }
}

/// Why some bytes are not a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ModelError {
    /// They do not start as a model file does.
    NotAModel,
    /// The format has a version that this release does not know.
    Version(u16),
    /// No network has this width.
    Width(usize),
    /// The weights are too short or too long for their width.
    Length {
        /// The bytes that the width needs.
        expected: usize,
        /// The bytes that there are.
        found: usize,
    },
    /// A weight of the first layer is above 127.
    Weight,
    /// The header does not match the weights.
    Damaged,
}

impl fmt::Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAModel => f.write_str("not a pocketply Drop7 model"),
            Self::Version(found) => {
                write!(f, "a model of version {found}, and this release reads version {VERSION}")
            }
            Self::Width(width) => write!(f, "a model's width is 64, 128, 192 or 256, not {width}"),
            Self::Length { expected, found } => {
                write!(f, "a damaged model: it has {found} bytes of weights, not {expected}")
            }
            Self::Weight => f.write_str("a damaged model: a weight is out of range"),
            Self::Damaged => f.write_str("a damaged model: its header and checksum do not match"),
        }
    }
}

impl core::error::Error for ModelError {}
