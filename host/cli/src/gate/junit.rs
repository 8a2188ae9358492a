//! The gates as a JUnit report, which most CI systems can show.

use std::io;
use std::path::Path;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Entry, Finding};
use crate::kit::error::{Context, Result};
use crate::kit::files::{Destination, Force};
use crate::kit::output::printable;

const SUITE: &str = "pocketply gate";

/// An earlier report of ours may be replaced.
pub(super) fn claim(path: &Path, force: Force) -> Result<Destination> {
    let mark = format!("<testsuites name=\"{SUITE}\"");
    Destination::claim(path, force, |found| Ok(String::from_utf8_lossy(found).contains(&mark)))
}

struct Test<'a> {
    name: &'a str,
    seconds: f64,
    ending: Ending,
}

enum Ending {
    Passed,
    Skipped,
    /// In brief, and at length.
    Failed(String, String),
}

/// `signed` is what `--expect` found, if it was given.
pub(super) fn report(
    findings: &[(&Entry, Finding)],
    skipped: &[&str],
    signed: Option<Result>,
) -> Result<Vec<u8>> {
    let ran = findings.iter().map(|(entry, finding @ Finding { tally, took, .. })| {
        let brief = format!("{} of {} cases differ", tally.mismatches, tally.cases);
        let ending = match tally.mismatches {
            0 => Ending::Passed,
            _ => Ending::Failed(brief, finding.mismatch().unwrap_or_default()),
        };
        Test { name: entry.name(), seconds: took.as_secs_f64(), ending }
    });
    let untimed = |name, ending| Test { name, seconds: 0.0, ending };
    let signed = signed.map(|found| match found {
        Ok(()) => untimed("core/signature", Ending::Passed),
        Err(cause) => untimed("core/signature", Ending::Failed(cause.to_string(), String::new())),
    });
    let skipped = skipped.iter().map(|&name| untimed(name, Ending::Skipped));
    write(&Vec::from_iter(ran.chain(signed).chain(skipped))).context("cannot make the JUnit report")
}

fn write(tests: &[Test<'_>]) -> io::Result<Vec<u8>> {
    let count =
        |is: fn(&Ending) -> bool| tests.iter().filter(|it| is(&it.ending)).count().to_string();
    let totals = [
        ("name", SUITE.into()),
        ("tests", tests.len().to_string()),
        ("failures", count(|ending| matches!(ending, Ending::Failed(..)))),
        ("errors", "0".into()),
        ("skipped", count(|ending| matches!(ending, Ending::Skipped))),
        ("time", format!("{:.3}", tests.iter().map(|test| test.seconds).sum::<f64>())),
    ];
    let totals = || totals.iter().map(|(key, value)| (*key, value.as_str()));
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals()).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(totals());
        suite.write_inner_content(|xml| tests.iter().try_for_each(|test| test.write(xml))).map(drop)
    })?;
    Ok([xml.into_inner(), b"\n".into()].concat())
}

impl Test<'_> {
    fn write(&self, xml: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let (name, time) = (printable(self.name), format!("{:.3}", self.seconds));
        let group = name.split('/').next().unwrap_or_default();
        let case = xml.create_element("testcase");
        let case = case.with_attributes([("classname", group), ("name", &name), ("time", &time)]);
        match &self.ending {
            Ending::Passed => case.write_empty(),
            Ending::Skipped => case
                .write_inner_content(|xml| xml.create_element("skipped").write_empty().map(drop)),
            Ending::Failed(brief, details) => case.write_inner_content(|xml| {
                let details = Vec::from_iter(details.lines().map(printable)).join("\n");
                let failure = xml.create_element("failure").with_attribute(("message", &**brief));
                failure.write_text_content(BytesText::new(&details)).map(drop)
            }),
        }
        .map(drop)
    }
}
