//! One depth of the beam, expanded by two cores.
//!
//! They take turns to list a parent's children, which keeps the order and the counts that one core
//! has, and they score at the same time. A selection does not depend on the order of its offers.

use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

use super::expand::Children;
use super::survivor::Layer;
use super::{Candidate, Survivor};
use crate::budget::{Meter, Stopped};
use crate::cores::{SecondCore, Side, Turns};
use crate::simd::Instructions;
use crate::top_k::TopK;

/// The second core, and room for the children that it scores.
#[derive(Debug)]
pub(super) struct Partner<'a> {
    pub(super) core: &'a mut (dyn SecondCore + 'static),
    pub(super) candidates: &'a mut [Candidate],
}

/// What there is to expand.
pub(super) struct Parents<'a> {
    pub(super) layer: &'a Layer<'a>,
    /// Best first.
    pub(super) survivors: &'a [Survivor],
    /// No parent is begun after this much work.
    pub(super) allowance: u64,
    /// Nor is one that would take the work past this.
    pub(super) limit: u64,
}

#[derive(Default)]
struct Pile {
    turns: Turns,
    taken: AtomicUsize,
    /// The widest beam has under 2²⁷ children.
    work: AtomicU32,
    is_closed: AtomicBool,
}

impl Pile {
    /// Scores parents until none is left or `goes_on` says no.
    #[inline(never)]
    fn work_through(
        &self,
        side: Side,
        (instructions, parents): (Instructions, &Parents<'_>),
        children: &mut Children,
        top: &mut TopK<'_, Candidate>,
        goes_on: &mut dyn FnMut() -> bool,
    ) {
        let take = |children: &mut Children| {
            let (index, work) = (self.taken.load(Relaxed), self.work.load(Relaxed));
            let is_open = !self.is_closed.load(Relaxed) && u64::from(work) < parents.allowance;
            let parent = parents.survivors.get(index).filter(|_| is_open)?;
            let pieces = parents.layer.pieces(parent.state.spare);
            let work = work + children.list_for(instructions, parents.layer, parent, pieces) as u32;
            (u64::from(work) <= parents.limit).then(|| {
                self.taken.store(index + 1, Relaxed);
                self.work.store(work, Relaxed);
                index
            })
        };
        while goes_on()
            && let Some(index) = self.turns.alone(side, || take(children))
        {
            children.score(instructions, parents.layer, &parents.survivors[index], index, top);
        }
        self.is_closed.store(true, Relaxed);
    }
}

impl Partner<'_> {
    /// Returns whether they reached every parent.
    #[inline(never)]
    pub(super) fn expand(
        &mut self,
        instructions: Instructions,
        parents: &Parents<'_>,
        children: &mut Children,
        top: &mut TopK<'_, Candidate>,
        meter: &mut Meter<'_>,
    ) -> Result<bool, Stopped> {
        let (pile, job, mut polled) = (Pile::default(), (instructions, parents), Ok(()));
        let mut theirs = TopK::new(self.candidates, top.k());
        let goes_on = &mut || {
            polled = meter.poll();
            polled.is_ok()
        };
        self.core.join(
            &mut || pile.work_through(Side::Here, job, children, top, goes_on),
            &mut || {
                let children = &mut Children::new();
                pile.work_through(Side::There, job, children, &mut theirs, &mut || true);
            },
        );
        meter.add(pile.work.load(Relaxed).into());
        polled?;
        top.absorb(&theirs);
        Ok(pile.taken.load(Relaxed) == parents.survivors.len())
    }
}
