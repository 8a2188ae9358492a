//! Rectangles by their edges, which makes clipping four comparisons.

use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;

/// The pixels from (`left`, `top`) up to but not including (`right`, `bottom`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Area {
    pub const SCREEN: Self = Self::new(0, 0, super::SIDE as i32, super::SIDE as i32);

    pub const fn new(left: i32, top: i32, width: i32, height: i32) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub const fn width(self) -> i32 {
        self.right - self.left
    }

    pub const fn height(self) -> i32 {
        self.bottom - self.top
    }

    /// The x of its middle.
    pub const fn middle(self) -> i32 {
        (self.left + self.right) >> 1
    }

    /// Larger by `margin` on every side.
    pub const fn grown(self, margin: i32) -> Self {
        let (left, top) = (self.left - margin, self.top - margin);
        Self { left, top, right: self.right + margin, bottom: self.bottom + margin }
    }

    pub const fn moved(self, x: i32, y: i32) -> Self {
        Self::new(self.left + x, self.top + y, self.width(), self.height())
    }

    /// The pixels in both, if there are any.
    #[inline(always)]
    pub fn within(self, other: Self) -> Option<Self> {
        let (top, bottom) = (self.top.max(other.top), self.bottom.min(other.bottom));
        if top >= bottom {
            return None;
        }
        let (left, right) = (self.left.max(other.left), self.right.min(other.right));
        (left < right).then_some(Self { left, top, right, bottom })
    }
}

impl From<Area> for Rectangle {
    fn from(area: Area) -> Self {
        let size = Size::new(area.width() as u32, area.height() as u32);
        Self::new(Point::new(area.left, area.top), size)
    }
}
