//! A network's weights, read in place from the bytes of its file.

use core::fmt;

use super::LearnedKernel;
use super::network::{BLOCK, HIDDEN, Memory};
use super::shape::{Horizon, Modes, Shape, head_bytes};
use super::sums::{Block, OFFSET};
use crate::drop7::rules::{Board, Mode, Rise};
use crate::simd::{Instructions, with_widest};

const MAGIC: &[u8; 22] = b"pocketply-drop7-model\n";
const VERSION: u16 = 2;
const CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);

/// The weights of a network.
///
/// A model file is a header of 64 bytes, and then the weights. Numbers are little-endian.
///
/// | Bytes | Content |
/// |---|---|
/// | 22 | `pocketply-drop7-model` and a line feed |
/// | 2, 2, 2 | the version, 2; the width W; the number of [selectable rows](Shape::selectable_rows) |
/// | 4 | the CRC-32 of the weights |
/// | 1 | the modes: 1 for Hardcore and Blitz, plus 2 for Normal, plus 4 for Classic |
/// | 1 | the [`Horizon`] as a power of two, or 31 if it is endless |
/// | 2 | the number of [shared](Shape::shared) rows, or 0 |
/// | 24 | zeros |
/// | 4 | the CRC-32 of the header so far |
/// | stored rows × W | the first layer, row by row: 0 to 127, for −64 to 63 |
/// | W × 32 × 2 | the second, by pair of inputs, then unit, then input: `i16`; times an input, in units of 2⁻²² |
/// | 32 × 4 | its biases: `i32` in units of 2⁻²² |
/// | 32 × 2 | the output's weights: `i16` in units of 2⁻¹¹ |
/// | 4 | its bias: `i32` in units of 2⁻²² |
/// | selectable rows × 2 | only if rows are shared: the stored row that each stands for |
///
/// Version 1 has zeros after the first CRC-32. It is a model of Hardcore and Blitz with a horizon of 256.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Model<'a> {
    pub(crate) shape: Shape,
    /// Masks a row's number. Only the gates' small models, whose rows repeat, mask anything off.
    pub(crate) row_mask: u16,
    pub(crate) weights: &'a [u8],
    /// Empty, or a [copy](Self::copied_to) of the head and then of the first rows.
    pub(crate) copy: &'a [u8],
}

/// The parts of [`Model::weights`].
pub(crate) struct Layers<'a> {
    pub(crate) shape: Shape,
    /// The blocks of a row.
    pub(crate) blocks: usize,
    row_mask: u16,
    /// Empty unless rows are shared.
    map: &'a [[u8; 2]],
    pub(crate) first: &'a [Block],
    /// A copy of the start of `first`, in faster memory.
    busiest: &'a [Block],
    pub(crate) head: Head<'a>,
}

impl<'a> Layers<'a> {
    /// Whether each row is stored under its own number.
    #[inline(always)]
    pub(crate) fn is_direct(&self) -> bool {
        self.map.is_empty() && self.row_mask == u16::MAX
    }

    /// Where a selected row is stored.
    #[inline(always)]
    pub(crate) fn stored(&self, row: u16) -> u16 {
        let row = row & self.row_mask;
        self.map.get(usize::from(row)).map_or(row, |&bytes| u16::from_le_bytes(bytes))
    }

    #[inline(always)]
    pub(crate) fn block(&self, row: u16, block: usize) -> &'a Block {
        let at = usize::from(self.stored(row)) * self.blocks + block;
        self.busiest.get(at).unwrap_or_else(|| &self.first[at])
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

impl<'a> Model<'a> {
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
        let version @ 1..=VERSION = field(header, 22) else {
            return Err(ModelError::Version(field(header, 22)));
        };
        let shape = Self::trusted(file).shape;
        if !matches!((shape.modes, shape.horizon), (Modes(1..=7), Horizon(4..=10 | 31))) {
            return Err(ModelError::Damaged);
        }
        let model = Self::from_weights(shape, weights)?;
        let mut expected = model.header();
        if version == 1 {
            expected[22] = 1;
            expected[32..].fill(0);
        }
        if expected == *header { Ok(model) } else { Err(ModelError::Damaged) }
    }

    /// Takes a file's header at its word.
    pub(super) const fn trusted(file: &'a [u8]) -> Self {
        let (header, weights) = file.split_at(Self::HEADER_BYTES);
        let (modes, horizon, shared) = match field(header, 22) {
            1 => (Modes::of(Mode::Hardcore), Horizon::VERSION_1, 0),
            _ => (Modes(header[32]), Horizon(header[33]), field(header, 34)),
        };
        let shared = if shared > 0 { Some(shared) } else { None };
        let shape = Shape { width: field(header, 24) as usize, modes, shared, horizon };
        Self { shape, row_mask: u16::MAX, weights, copy: &[] }
    }

    /// Takes the weights of a file without its header, as a trainer has them.
    ///
    /// # Errors
    /// If no network has this width, the length does not fit the shape, or a number is out of range.
    pub fn from_weights(shape: Shape, weights: &'a [u8]) -> Result<Self, ModelError> {
        let expected = shape.weight_bytes()?;
        if weights.len() != expected {
            return Err(ModelError::Length { expected, found: weights.len() });
        }
        let model = Self { shape, row_mask: u16::MAX, weights, copy: &[] };
        let Layers { first, map, .. } = model.layers();
        let bits = first.as_flattened().iter().fold(0, |bits, weight| bits | weight);
        let is_stored = |&row| usize::from(u16::from_le_bytes(row)) < shape.stored_rows();
        (bits < 2 * OFFSET && map.iter().all(is_stored)).then_some(model).ok_or(ModelError::Weight)
    }

    /// The same model, with as many of its busiest weights as fit copied to `room`. That changes no
    /// value, and speeds up a chip that waits for its flash. At width 64, under 1,100 words are of
    /// no use.
    ///
    /// The second layer goes first, and then rows from the first on. [Shared](Shape::shared) rows are
    /// stored in order of use.
    #[must_use]
    pub fn copied_to(self, room: &'a mut [u32]) -> Self {
        let (first, rest) = self.weights.split_at(size_of_val(self.layers().first));
        let head = &rest[..head_bytes(self.shape.width)];
        let room: &mut [u8] = bytemuck::cast_slice_mut(room);
        let Some(spare) = room.len().checked_sub(head.len()) else { return self };
        let rows = &first[..spare.min(first.len())];
        let copy = &mut room[..head.len() + rows.len()];
        copy[..head.len()].copy_from_slice(head);
        copy[head.len()..].copy_from_slice(rows);
        Self { copy, ..self }
    }

    /// What kind of network it is.
    pub const fn shape(&self) -> Shape {
        self.shape
    }

    /// Whether it was trained for `mode`.
    pub const fn knows(&self, mode: Mode) -> bool {
        self.shape.modes.contains(mode)
    }

    /// What follows the header in a file.
    pub const fn weights(&self) -> &'a [u8] {
        self.weights
    }

    /// The stored row that each selectable row stands for.
    pub fn stored_rows(&self) -> impl Iterator<Item = u16> + use<'a> {
        let layers = self.layers();
        (0..self.shape.selectable_rows() as u16).map(move |row| layers.stored(row))
    }

    /// What goes before the weights in a file.
    pub fn header(&self) -> [u8; 64] {
        let Shape { width, modes, shared, horizon } = self.shape;
        let mut header = [0; 64];
        header[..22].copy_from_slice(MAGIC);
        let rows = self.shape.selectable_rows() as u16;
        for (at, field) in
            [(22, VERSION), (24, width as u16), (26, rows), (34, shared.unwrap_or(0))]
        {
            header[at..at + 2].copy_from_slice(&field.to_le_bytes());
        }
        header[28..32].copy_from_slice(&self.checksum().to_le_bytes());
        [header[32], header[33]] = [modes.0, horizon.0];
        let sum = CRC.checksum(&header[..60]);
        header[60..].copy_from_slice(&sum.to_le_bytes());
        header
    }

    /// The CRC-32 of the weights, which names the model. It reads them all.
    pub fn checksum(&self) -> u32 {
        CRC.checksum(self.weights)
    }

    /// The points that it expects from a board on, before the next disc is known. It has no opinion
    /// of a board with a gap, or of a mode that it does not [know](Self::knows).
    pub fn value(&self, board: &Board, rise: Rise) -> Option<u32> {
        board.check_grounded().ok().filter(|()| self.knows(rise.mode))?;
        let (layers, memory) = (&self.layers(), &mut Memory::new());
        Some(with_widest!(Instructions::Detected, |kernel| {
            kernel.learned_value(layers, memory, board, rise)
        }))
    }

    pub(crate) fn layers(&self) -> Layers<'a> {
        let Self { shape, row_mask, weights, copy } = *self;
        let stored = shape.stored_rows().min(usize::from(row_mask) + 1);
        let (first, rest) = weights.split_at(stored * shape.width);
        let (head, map) = rest.split_at(head_bytes(shape.width));
        let (head, busiest) = copy.split_at_checked(head.len()).unwrap_or((head, &[]));
        let (second, rest) = head.split_at(2 * shape.width * HIDDEN);
        let (biases, rest) = rest.split_at(4 * HIDDEN);
        let (output, output_bias) = rest.split_at(2 * HIDDEN);
        let head = Head {
            second: second.as_chunks().0.as_chunks().0.as_chunks().0,
            biases: biases.as_chunks().0,
            output: output.as_chunks().0,
            output_bias: output_bias.first_chunk().map_or(0, |bytes| i32::from_le_bytes(*bytes)),
        };
        let (blocks, map, first) = (shape.width / BLOCK, map.as_chunks().0, first.as_chunks().0);
        Layers { shape, blocks, row_mask, map, first, busiest: busiest.as_chunks().0, head }
    }
}

const fn field(header: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([header[at], header[at + 1]])
}

impl fmt::Debug for Model<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("shape", &self.shape).finish_non_exhaustive()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Model<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Model {{ shape: {}, .. }}", self.shape);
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
    /// The weights are too short or too long for their shape.
    Length {
        /// The bytes that the shape needs.
        expected: usize,
        /// The bytes that there are.
        found: usize,
    },
    /// A weight of the first layer is above 127, or a shared row is not among those stored.
    Weight,
    /// The header does not match the weights.
    Damaged,
}

impl fmt::Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAModel => f.write_str("not a pocketply Drop7 model"),
            Self::Version(found) => {
                write!(f, "a model of version {found}, and this release reads up to {VERSION}")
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
