//! The list of all gates, which stands above the games.

mod workspace;

pub use workspace::Workspace;

use crate::drop7::proof::gates as drop7;
use crate::edge::proof::gates as edge;
use crate::gate::{Check, Report, Scale};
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
}

impl Gate {
    fn heading(self) -> (&'static str, &'static str, [u32; 3]) {
        match self.0 {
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
        }
    }
}

impl core::fmt::Debug for Gate {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(self.name())
    }
}
