//! `gate` and `bench`.

use pocketply_core::gate::{self, Report, Scale, Workspace};
use serde_json::Value;

use crate::support::{Folder, run, summary};

/// What firmware would print.
fn self_test_signature() -> String {
    let run = || {
        let mut workspace = Box::new(Workspace::new());
        let reports = gate::all().map(|gate| gate.run(Scale::SelfTest, &mut workspace));
        reports.fold(Report::EMPTY, Report::merge).signature.to_string()
    };
    std::thread::Builder::new().stack_size(16 << 20).spawn(run).unwrap().join().unwrap()
}

#[test]
fn every_gate_has_cases_and_the_signature_is_the_cores() {
    let signature = self_test_signature();
    let lines =
        run(&format!("gate --scale self-test --threads 3 --json --expect {signature}")).json();
    let gates = &lines[..lines.len() - 1];
    assert!(gates.iter().all(|gate| gate["cases"].as_u64() > Some(0) && gate["mismatches"] == 0));
    for name in gate::all().map(|gate| gate.name()).chain(["host/threads", "host/allocations"]) {
        assert!(gates.iter().any(|gate| gate["gate"] == name), "{name}");
    }
    assert_eq!(summary(&lines)["signature"], signature);
    run("gate --scale self-test --only drop7/rules --expect 0000000000000000")
        .fails(1, "signature is");
}

#[test]
fn single_cases_add_up_to_their_gate() {
    let gate =
        |flags: String| run(&format!("gate --scale self-test --only drop7/rules --json {flags}"));
    let signature =
        |line: &Value| u64::from_str_radix(line["signature"].as_str().unwrap(), 16).unwrap();
    let whole = gate(String::new()).json().remove(0);
    let cases = whole["cases"].as_u64().unwrap();
    let parts = (0..cases).map(|case| signature(&gate(format!("--case {case}")).json()[0]));
    assert_eq!(parts.fold(0, u64::wrapping_add), signature(&whole));
    gate(format!("--case {cases}")).fails(2, "cases at this scale");
}

#[test]
fn a_mismatch_comes_with_a_command_that_reproduces_it() {
    let folder = Folder::new();
    let only_column_6 = format!("8888880{}", "8".repeat(42));
    folder.write(
        "my data/drop7/vectors/bench-roots.tsv",
        format!("board next rise column_d3s7\n{only_column_6} 1 5 0"),
    );
    folder.write("my data/drop7/vectors/fair-leaf.tsv", "");
    let report = folder
        .run("gate --vectors 'my data' --only vectors/drop7/bench-roots")
        .fails(1, "1 of 1 cases");
    assert!(report.contains(r#"line 2: the fast column_d3s7 is "6", not "0""#), "{report}");
    let command =
        report.lines().find_map(|line| line.strip_prefix("  to reproduce: pocketply ")).unwrap();
    assert_eq!(folder.run(command).fails(1, "differ"), report);
    folder.run("gate --vectors 'my data' --only vectors/drop7/games").fails(2, "cannot read");
}

fn check_bench(only: &str) {
    let lines = run(&format!("bench --only {only} --time 1ms --json")).json();
    assert!(lines.len() > 2);
    for row in &lines[..lines.len() - 1] {
        match row["share"].as_f64() {
            Some(share) => assert!(0.0 < share && share < 1.0, "{row}"),
            None => {
                assert!(row["per_second"].as_f64() > Some(0.0) && row["allocations"] == 0, "{row}")
            }
        }
    }
    assert_eq!(summary(&lines)["signature"], self_test_signature());
}

#[test]
fn leaves_are_timed_and_allocate_nothing() {
    check_bench("drop7/fair-leaf");
}

#[test]
#[ignore = "takes half a minute"]
fn every_bench_agrees_with_its_reference() {
    check_bench("/");
}

#[test]
fn a_junit_report_and_a_summary_show_a_mismatch_as_text() {
    let folder = Folder::new();
    let only_column_6 = format!("8888880{}", "8".repeat(42));
    let table = format!("board next rise column_d3s7\n{only_column_6} 1 5 0");
    folder.write("<a>&/drop7/vectors/bench-roots.tsv", table);
    folder.write("<a>&/drop7/vectors/fair-leaf.tsv", "");
    let gate =
        |flags: &str| folder.run(&format!("gate --junit gates.xml --summary job.md {flags}"));

    gate("--scale self-test --only drop7/rules").text();
    assert!(folder.read("gates.xml").contains(r#"tests="1" failures="0""#));
    gate("--scale self-test --only drop7/rules --expect 0000000000000000").fails(1, "signature is");
    assert!(folder.read("gates.xml").contains(r#"tests="2" failures="1""#));
    gate("--vectors '<a>&' --only vectors/drop7/bench-roots").fails(1, "1 of 1 cases");
    let report = folder.read("gates.xml");
    assert!(report.contains(r#"<failure message="1 of 1 cases differ">"#), "{report}");
    assert!(report.contains("&lt;a&gt;&amp;") && !report.contains("<a>"), "{report}");

    let summary = folder.read("job.md");
    let verdicts = summary.lines().filter_map(|line| line.strip_prefix("### ")?.split(": ").nth(1));
    assert_eq!(Vec::from_iter(verdicts), ["passed", "FAILED", "FAILED"]);
    assert!(
        summary.lines().all(|line| line.starts_with("    ") || !line.contains('<')),
        "{summary}"
    );

    folder.write("theirs.xml", "<testsuites/>");
    folder.run("gate --junit theirs.xml").fails(2, "--force");
    folder.run("gate --summary theirs.xml").fails(2, "not Markdown");
}

#[test]
fn a_baseline_fails_only_a_row_that_is_slower() {
    let folder = Folder::new();
    let bench = |flags: &str| folder.run(&format!("bench --only edge/plain --time 1us {flags}"));
    bench("--save base.json").text();
    let saved: Value = serde_json::from_str(&folder.read("base.json")).unwrap();
    let against = |change: &dyn Fn(&mut Value), flags| {
        let mut baseline = saved.clone();
        change(&mut baseline);
        folder.write("other.json", format!("\u{feff}{baseline:#}").replace('\n', "\r\n"));
        bench(&format!("--baseline other.json {flags}"))
    };
    let rate =
        |rate: f64| move |it: &mut Value| it["rows"]["edge/plain-beam"]["per_second"] = rate.into();

    assert_eq!(against(&rate(1.0), "--json").json()[0]["verdict"], "ok");
    assert!(against(&rate(1e15), "").fails(1, "5.0% slower: edge/plain-beam").contains("SLOWER"));
    against(&rate(0.0), "").fails(2, "not above 0");
    against(&|_| {}, "--tolerance 0.05").fails(2, "such as 5%");
    against(&|it| it["platform"] = "abacus".into(), "").fails(2, "save a baseline on this machine");
    against(&|it| it["rows"] = serde_json::json!({}), "").fails(2, "nothing would be compared");
    bench("--baseline base.json --save base.json").fails(2, "named twice");
    folder.run("bench --only drop7/move --save base.json").fails(2, "--force");
}
