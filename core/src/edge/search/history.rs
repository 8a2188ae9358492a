//! How each survivor came about: a tree of links, stored layer after layer.
//!
//! Most branches die within a few cells. When the room runs out they are swept away, so a pass needs
//! about ten links for each survivor, and not one for each of its cells.

use super::Candidate;
use super::stock::Placement;
use crate::budget::{Meter, Stopped};
use crate::checklist::Checklist;
use crate::edge::rules::MAX_CELLS;

/// A survivor's parent, as an index into the layer before, above the 10 bits of its placement.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link(pub(super) u32);

impl Link {
    /// No parent has so high an index.
    const DEAD: u32 = u32::MAX;

    #[inline(always)]
    pub(super) fn new(parent: usize, placement: Placement) -> Self {
        Self((parent as u32) << Placement::BITS | u32::from(placement.0))
    }

    #[inline(always)]
    pub(super) fn parent(self) -> usize {
        (self.0 >> Placement::BITS) as usize
    }

    #[inline(always)]
    pub(super) fn placement(self) -> Placement {
        Placement(self.0 as u16 & ((1 << Placement::BITS) - 1))
    }
}

/// How far a sweep has come.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sweep {
    tasks: Checklist,
    /// The next link to look at.
    from: usize,
}

pub(super) struct History<'a> {
    links: &'a mut [u32],
    /// Where each layer begins, and then where the last ends.
    starts: &'a mut [u32; MAX_CELLS + 1],
    layers: usize,
}

impl<'a> History<'a> {
    /// The first `layers` of those that the two hold.
    pub(super) fn new(
        links: &'a mut [u32],
        starts: &'a mut [u32; MAX_CELLS + 1],
        layers: usize,
    ) -> Self {
        starts[0] = 0;
        Self { links, starts, layers }
    }

    fn start(&self, layer: usize) -> usize {
        self.starts[layer] as usize
    }

    /// Room for the next layer, keeping one link back for each of `later` layers.
    pub(super) fn room(&self, later: usize) -> usize {
        self.links.len() - self.start(self.layers) - later
    }

    /// The next layer, of `len` links, for the caller to write.
    pub(super) fn next_layer(&mut self, len: usize) -> &mut [u32] {
        let start = self.start(self.layers);
        self.starts[self.layers + 1] = (start + len) as u32;
        &mut self.links[start..start + len]
    }

    /// Drops the links that have no descendant in the last layer. `scratch` must be as long as any layer.
    pub(super) fn sweep(
        &mut self,
        Sweep { tasks, from }: &mut Sweep,
        scratch: &mut [Candidate],
        meter: &mut Meter<'_>,
    ) -> Result<(), Stopped> {
        let (tasks, layers) = (tasks.reopen(), self.layers);
        tasks.try_each(layers.saturating_sub(1), |back| {
            let layer = layers - 1 - back;
            meter.rest(1 + (self.start(layer + 1) - self.start(layer)) as u32 / 4)?;
            self.mark(layer, scratch);
            Ok(())
        })?;
        tasks.try_each(layers, |layer| {
            let (mut to, end) = (self.start(layer), self.start(layer + 1));
            meter.rest(1 + (end - *from) as u32 / 16)?;
            for index in *from..end {
                let link = self.links[index];
                self.links[to] = link;
                to += usize::from(link != Link::DEAD);
            }
            (*from, self.starts[layer + 1]) = (end, to as u32);
            Ok(())
        })
    }

    /// Marks the links before `layer` that have no child in it, and gives its own the indices that
    /// their parents will have after the sweep.
    fn mark(&mut self, layer: usize, scratch: &mut [Candidate]) {
        let [first, middle, end] = [layer - 1, layer, layer + 1].map(|layer| self.start(layer));
        let (parents, children) = self.links[first..end].split_at_mut(middle - first);
        let places = &mut scratch[..parents.len()];
        places.fill(Candidate::EMPTY);
        for &child in children.iter().filter(|&&child| child != Link::DEAD) {
            places[Link(child).parent()].0 = 1;
        }
        let mut kept = 0;
        for (parent, Candidate(place)) in parents.iter_mut().zip(&mut *places) {
            *parent = if *place == 0 { Link::DEAD } else { *parent };
            (*place, kept) = (kept, kept + *place);
        }
        for child in children.iter_mut().filter(|child| **child != Link::DEAD) {
            let link = Link(*child);
            *child = Link::new(places[link.parent()].0 as usize, link.placement()).0;
        }
    }

    /// The placements that led to a survivor of the last layer, last first.
    pub(super) fn path(&self, mut index: usize) -> impl Iterator<Item = Placement> {
        (0..self.layers).rev().map(move |layer| {
            let link = Link(self.links[self.start(layer) + index]);
            index = link.parent();
            link.placement()
        })
    }
}
