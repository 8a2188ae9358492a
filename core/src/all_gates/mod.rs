//! The list of all gates, which stands above the games.

mod workspace;

pub use workspace::Workspace;

use crate::drop7::proof::gates as drop7;
use crate::edge::proof::gates as edge;
use crate::gate::{Case, Check, Report, Scale};
use crate::stacker::proof::gates as stacker;

/// Every gate, in a fixed order.
pub fn all() -> impl Iterator<Item = Gate> + Clone {
    let drop7 = drop7::GATES.iter().map(Game::Drop7);
    let stacker = stacker::GATES.iter().map(Game::Stacker);
    drop7.chain(stacker).chain(edge::GATES.iter().map(Game::Edge)).map(Gate)
}

/// One comparison of a fast path with its reference.
#[derive(Clone, Copy)]
pub struct Gate(Game);

#[derive(Clone, Copy)]
enum Game {
    Drop7(&'static Check<drop7::Storage>),
    Stacker(&'static Check<stacker::Storage>),
    Edge(&'static Check<edge::Storage>),
    Own(Heading, fn(&mut Case)),
}

/// A gate's name, what it is about, and its cases at each scale.
type Heading = (&'static str, &'static str, [u32; 3]);

/// A Drop7 position from real play, in any mode, for a gate of your own.
pub fn drop7_position(case: &mut Case) -> crate::drop7::rules::Position {
    let position = drop7::positions::mid_game(case);
    drop7::positions::in_any_mode(case, position)
}

/// A stacker position with five previews, often tall or with a slot for a spin, for a gate of your own.
pub fn stacker_position(case: &mut Case) -> crate::stacker::rules::Position {
    stacker::positions::position(case, 6)
}

impl Gate {
    /// A gate of your own, with this many `cases` at each [`Scale`], smallest first. `check` runs one.
    ///
    /// ```
    /// use pocketply_core::gate::{self, Gate, Report, Scale, Workspace};
    ///
    /// const ONES: Gate = Gate::new("mine/ones", "a count of bits", [10, 100, 10_000], |case| {
    ///     let word = case.below(u32::MAX);
    ///     let plain = (0..32).filter(|bit| word >> bit & 1 == 1).count();
    ///     case.compare("the count", word.count_ones().into(), plain as u64);
    /// });
    ///
    /// let mut workspace = Box::new(Workspace::new());
    /// let reports = gate::all().chain([ONES]).map(|gate| gate.run(Scale::SelfTest, &mut workspace));
    /// assert_eq!(reports.fold(Report::EMPTY, Report::merge).mismatches, 0);
    /// ```
    pub const fn new(
        name: &'static str,
        about: &'static str,
        cases: [u32; 3],
        check: fn(&mut Case),
    ) -> Self {
        Self(Game::Own((name, about, cases), check))
    }

    fn heading(self) -> Heading {
        match self.0 {
            Game::Own(heading, _) => heading,
            Game::Drop7(&Check { name, about, cases, .. })
            | Game::Stacker(&Check { name, about, cases, .. })
            | Game::Edge(&Check { name, about, cases, .. }) => (name, about, cases),
        }
    }

    /// A name such as `drop7/fair-leaf`.
    pub fn name(&self) -> &'static str {
        self.heading().0
    }

    /// What it compares, in a few words.
    pub fn about(&self) -> &'static str {
        self.heading().1
    }

    /// The number of cases at `scale`.
    pub fn cases(&self, scale: Scale) -> u32 {
        scale.pick(self.heading().2)
    }

    /// Runs every case.
    pub fn run(&self, scale: Scale, workspace: &mut Workspace) -> Report {
        (0..self.cases(scale)).fold(Report::EMPTY, |report, index| {
            report.merge(self.run_case(scale, index, workspace))
        })
    }

    /// Runs one case. Its result depends on the gate, `scale` and `index` alone.
    pub fn run_case(&self, scale: Scale, index: u32, workspace: &mut Workspace) -> Report {
        match self.0 {
            Game::Drop7(check) => check.run_case(scale, index, &mut workspace.drop7),
            Game::Stacker(check) => check.run_case(scale, index, workspace.stacker()),
            Game::Edge(check) => check.run_case(scale, index, workspace.edge()),
            Game::Own((name, ..), check) => {
                let mut case = Case::new(name, scale, index);
                check(&mut case);
                case.report()
            }
        }
    }
}

impl core::fmt::Debug for Gate {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(self.name())
    }
}
