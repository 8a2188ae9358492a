//! The parity gates.

use pocketply_core::gate::{self, Report, Scale, Workspace};

use crate::global::Global;
use crate::reply::{Text, Value, answer, record};
use crate::request;

static WORKSPACE: Global<Workspace> = Global::new(Workspace::new());

/// Runs every gate at the scale that the request names. Sends a report on each, then their sum.
#[unsafe(no_mangle)]
pub extern "C" fn run_gates() {
    answer(|| {
        let scale =
            request::lines(|[name]| request::named("scale", Scale::ALL, Scale::name, name))?;
        let mut total = Report::EMPTY;
        for gate in gate::all() {
            let report = gate.run(scale, &mut WORKSPACE.borrow_mut());
            send(Some(gate.name()), &report);
            total = total.merge(report);
        }
        send(None, &total);
        Ok(())
    });
}

/// Sends each gate's name, and what it compares.
#[unsafe(no_mangle)]
pub extern "C" fn list_gates() {
    gate::all().for_each(|gate| record! { name: gate.name(), about: gate.about() }.put());
}

fn send(gate: Option<&str>, report: &Report) {
    record! {
        gate: gate,
        cases: report.cases,
        mismatches: report.mismatches,
        signature: Text(report.signature),
    }
    .put();
}
