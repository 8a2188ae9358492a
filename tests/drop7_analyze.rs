//! `drop7 analyze`.

use pocketply_core::Budget;
use pocketply_core::drop7::{Disc, Fair, Position, Rise, reference};
use serde_json::{Value, json};

use crate::support::{Folder, run};

const BOARD: &str = "0000000000000000000000001102000710394189398888898";
const FLOATING: &str = "0000000000300000000000000000000000000000008888888";

fn analyze(board: &str, flags: &str) -> Value {
    run(&format!("drop7 analyze --board {board} --next 2 --rise 3 --json {flags}")).json().remove(0)
}

#[test]
fn json_has_the_bits_and_counters_of_the_reference() {
    let position = Position::new(BOARD.parse().unwrap(), Disc::Two, Rise::new(3).unwrap());
    let table = &mut vec![reference::Entry::EMPTY; 1000];
    let known = reference::fair(
        &position,
        Fair::new(2, 7).unwrap(),
        table,
        Budget::unlimited(),
        &mut |_| {},
    );
    let found = analyze(BOARD, "--depth 2 --strata 7");
    assert_eq!(found["values"], json!(known.values));
    assert_eq!(
        (&found["column"], &found["depth"]),
        (&json!(known.column.unwrap().index()), &json!(2))
    );
    let counters = [known.counters.work, known.counters.nodes, known.counters.hits];
    assert_eq!(["work", "nodes", "hits"].map(|key| found[key].as_u64().unwrap()), counters);
}

#[test]
fn seven_rows_are_the_same_board() {
    let rows: Vec<&str> = (0..7).map(|row| &BOARD[7 * row..][..7]).collect();
    let expected = analyze(BOARD, "--depth 1");
    for board in [rows.join("/"), rows.join(" "), format!("'{}'", rows.join("\n"))] {
        assert_eq!(analyze(&board, "--depth 1"), expected);
    }
    let piped = Folder::new()
        .feed("drop7 analyze --board - --next 2 --rise 3 --json --depth 1", rows.join("\r\n"));
    assert_eq!(piped.json(), [expected]);
}

#[test]
fn a_printed_board_can_be_pasted_back() {
    let printed = run(&format!("drop7 analyze --board {BOARD} --next 2 --rise 3 --depth 1")).text();
    let rows: Vec<&str> = printed.lines().skip(2).take(7).collect();
    assert!(rows[6].contains('#') && rows[6].contains('+'), "{printed}");
    assert_eq!(analyze(&format!("'{}'", rows.join("\n")), "--depth 1")["board"], BOARD);
    run("drop7 analyze --board 6.5E+27 --next 2 --rise 3").fails(2, "lost digits");
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let analyze_table = |table: &[u8]| {
        Folder::new().feed("drop7 analyze --positions - --depth 1 --json", table).json()
    };
    let excel = format!(
        "\u{feff}My positions;;;\r\n\r\nRise;Note;BOARD;Next\r\n3;\"a;b\";'{BOARD};2,0\r\n;;;\r\n"
    );
    let utf16: Vec<u8> = excel.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for table in [format!("board\tnext\trise\n{BOARD}\t2\t3").as_bytes(), excel.as_bytes(), &utf16]
    {
        assert_eq!(analyze_table(table), [analyze(BOARD, "--depth 1")]);
    }
}

#[test]
fn a_bad_row_is_named_before_anything_is_searched() {
    for (row, cause) in [
        ("1.102E+24,2,3", "spreadsheet"),
        ("1102000710394190000000000,2,3", "spreadsheet"),
        (&format!("{},2,3", &BOARD[1..]), "this has 48"),
        (&format!("{FLOATING},2,3"), "floating disc in column 3"),
        (&format!("{BOARD},8,3"), "1 to 7"),
        (&format!("{BOARD},2"), "rise is missing"),
    ] {
        let folder = Folder::new();
        folder.write("p.csv", format!("board,next,rise\n{BOARD},2,3\n\n{row}\n"));
        let ran = folder.run("drop7 analyze --positions p.csv --depth 1");
        assert!(ran.stderr.contains("p.csv, line 4: "), "{ran:?}");
        assert_eq!(ran.fails(2, cause), "");
    }
}

#[test]
fn each_row_of_a_table_gets_the_search_of_its_own_mode() {
    let folder = Folder::new();
    folder.write("n.model", include_bytes!("../core/models/drop7-tiny-normal.model"));
    let analyze = "drop7 analyze --preset tiny --positions -";
    let normal = format!("board,next,rise,mode\n{BOARD},2,3,normal\n");
    let own = format!("{analyze} --model n.model");
    assert_eq!(folder.feed(&own, &normal).text(), folder.feed(analyze, &normal).text());

    let mixed = format!("{normal}{BOARD},2,3,blitz\n");
    let text = folder.feed(analyze, &mixed).text();
    assert!(text.contains("margin 400,") && text.contains("margin 5,000,"), "{text}");
    folder.feed(&own, &mixed).fails(2, "line 3: this model was not trained for blitz");
}

#[test]
fn a_position_of_normal_reads_the_same_from_flags_a_table_and_d7p() {
    let (folder, analyze) = (Folder::new(), "drop7 analyze --depth 2 --json");
    let flags = format!("--mode normal --board {BOARD} --next 8 --rise 12");
    let [early, late] =
        [1, 19].map(|level| run(&format!("{analyze} {flags} --level {level}")).json());
    assert_ne!(early[0]["values"], late[0]["values"]);

    let table = format!("level,board,next,rise\n19,{BOARD},#,12");
    assert_eq!(folder.feed(&format!("{analyze} --positions - --mode normal"), table).json(), late);
    let table = format!("Mode,board,next,rise\nNormal,{BOARD},cover,12");
    assert_eq!(folder.feed(&format!("{analyze} --positions -"), table).json(), early);

    let line = format!("position board {BOARD} next 8 rise 12 level 19");
    let best = format!("bestmove {}\n", late[0]["column"]);
    assert_eq!(
        folder.feed("drop7 d7p --depth 2 --mode normal", format!("{line}\ngo")).text(),
        best
    );
    assert_eq!(folder.feed("drop7 d7p --depth 2", format!("{line} mode normal\ngo")).text(), best);

    run(&format!("{analyze} {flags} --level 20")).fails(2, "1 to 11 in level 20 of normal");
    run(&format!("{analyze} {flags} --engine fair")).fails(2, "learned search");
}

#[test]
fn the_exact_search_takes_floating_discs() {
    let found = analyze(FLOATING, "--engine exact --depth 1");
    assert!(found["column"].is_u64() && found["expected_points"][0].is_f64(), "{found}");
}

#[test]
fn full_columns_are_null_and_no_error() {
    for engine in ["fair", "exact"] {
        let flags = format!("--engine {engine} --depth 2");
        let found = analyze(&"8".repeat(49), &flags);
        assert_eq!((&found["column"], &found["values"]), (&Value::Null, &json!(vec![(); 7])));
        let found = analyze(&format!("8888880{}", "8".repeat(42)), &flags);
        assert!(
            found["column"] == 6 && found["values"][5].is_null() && found["values"][6].is_f64()
        );
    }
}

#[test]
fn any_limit_gives_a_column() {
    for flags in [
        "--max-work 1",
        "--depth 8 --time 1us",
        "--engine fair --time 1us",
        "--engine exact --time 20ms",
        "--depth 8 --max-work 500",
    ] {
        let found = analyze(BOARD, flags);
        assert!(found["column"].is_u64() && found["complete"] == false, "{flags}: {found}");
    }
}

#[test]
fn people_get_bars_for_each_depth() {
    let text = run(&format!("drop7 analyze --board {BOARD} --next 2 --rise 3 --depth 2")).text();
    let column = &analyze(BOARD, "--depth 2")["column"];
    assert_eq!(text.matches("█ best").count(), 2, "{text}");
    assert!(
        text.contains("\ndepth 1,") && text.contains(&format!("best column {column} (depth 2)")),
        "{text}"
    );
}

#[test]
fn the_probe_table_lists_the_cores_probes() {
    let table = include_str!("../seeds/drop7-probes.tsv");
    let rows = Folder::new().feed("drop7 analyze --positions - --depth 1 --json", table).json();
    let listed = rows.iter().map(|row| json!([row["board"], row["next"], row["rise"]]));
    let probes = pocketply_core::drop7::inspect::probes()
        .map(|probe| json!([probe.board().to_string(), probe.next().code(), probe.rise()]));
    assert_eq!(Vec::from_iter(listed), Vec::from_iter(probes));
}
