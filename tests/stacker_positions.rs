//! The stacker's commands that take one position, and its theta files and vectors.

use serde_json::{Value, json};

use crate::support::{Folder, run};

/// A T turned into the gap clears two rows.
const SLOT: &str = "####.#####/###...####/####......";
const T_SPIN_DOUBLE: &str = "4,13,14,15:f";

fn analyze(flags: &str) -> Value {
    run(&format!("stacker analyze --preset handheld --json {flags}")).json().remove(0)
}

#[test]
fn moves_lists_one_placement_a_line_in_order() {
    let listed = run("stacker moves --board=- --piece i").text();
    assert!(listed.starts_with("0,1,2,3:n\n0,10,20,30:n\n1,2,3,4:n\n"));
    assert_eq!(listed.lines().count(), 17);
    let with_keys = run(&format!("stacker moves --board={SLOT} --piece T --keys")).text();
    assert!(
        with_keys.lines().any(|line| line.starts_with(T_SPIN_DOUBLE) && line.contains("soft-drop"))
    );
    let blocked = ["#########."; 22].join("/");
    assert_eq!(run(&format!("stacker moves --board={blocked} --piece O")).text(), "");
}

#[test]
fn perft_divides_and_does_not_depend_on_threads() {
    assert_eq!(run("stacker perft --queue IO --threads 1").text(), "153\n");
    let count = |flags: &str| {
        let mut lines =
            run(&format!("stacker perft --board={SLOT} --queue TT --divide --json {flags}")).json();
        let total = lines.pop().unwrap()["nodes"].as_u64().unwrap();
        assert_eq!(lines.iter().map(|line| line["nodes"].as_u64().unwrap()).sum::<u64>(), total);
        total
    };
    assert_eq!(count("--threads 1"), count("--threads 3"));
    assert!(count("--spins") > count(""));
}

#[test]
fn analyze_shows_the_whole_line_and_its_fumen_reads_back() {
    let plan = analyze(&format!("--board={SLOT} --queue OLJ --hold T --bag Z --back-to-back"));
    assert_eq!((&plan["deduced"], &plan["depth"]), (&json!("Z"), &json!(5)));
    let line = plan["line"].as_array().unwrap();
    assert!(line.len() == 5 && line.iter().any(|stage| stage["attack"] == 5), "{plan}");

    let again = analyze(&format!("--fumen {}", plan["fumen"]));
    assert_eq!([&again["board"], &again["queue"], &again["hold"]], [SLOT, "OLJZ", "T"]);
    assert_eq!(analyze(&format!("--board={SLOT} --queue OLJ --bag Z --deduction off"))["depth"], 3);
}

#[test]
fn analyze_ranks_moves_and_scores_the_one_that_is_named() {
    let plan = analyze(&format!("--board={SLOT} --queue TOLJ --moves 3 --move 'T 27 28 29 38'"));
    let ranked = plan["alternatives"].as_array().unwrap();
    let costs = Vec::from_iter(ranked.iter().map(|other| other["cost"].as_f64().unwrap()));
    assert!(costs.len() == 4 && costs[0] == 0.0 && costs.is_sorted(), "{plan}");
    assert_eq!(ranked[0]["placement"], plan["placement"]);
    assert_eq!(
        [&ranked[3]["placement"], &ranked[3]["named"]],
        [&json!("27,28,29,38:n"), &json!(true)]
    );
    assert!(costs[3] > 2.0, "it wastes the T-spin: {costs:?}");
    run("stacker analyze --queue T --move 0,1,2,3").fails(2, "no T can reach and lock at 0,1,2,3");
    run("stacker analyze --queue T --move 0,1,2,11:f").fails(2, "that spin cannot be made there");
}

#[test]
fn analyze_draws_the_line_on_top_of_the_garbage_that_rises() {
    let flags = "--queue OLJSZ --incoming 11 --rules tetrio";
    let plan = analyze(flags);
    for (stage, risen) in plan["line"].as_array().unwrap().iter().zip([0, 8, 11, 11]) {
        let lowest = stage["placement"].as_str().unwrap().split(',').next().unwrap();
        assert!(stage["risen"] == risen && lowest.parse::<u32>().unwrap() >= 10 * risen, "{stage}");
    }
    let page =
        |number| analyze(&format!("--fumen {} --page {number}", plan["fumen"]))["board"].clone();
    assert_eq!(page(2).as_str().unwrap().matches('#').count(), 4 + 8 * 9);
    assert!(
        run(&format!("stacker analyze --preset handheld {flags}")).text().contains("==========")
    );
}

#[test]
fn analyze_reads_a_drawing_and_draws_the_move() {
    let drawing = "\u{feff}|####......|\r\n|###...####|\r\n|####.#####|\r\n+----------+\r\n";
    let shown = Folder::new().feed("stacker analyze --board-file - --queue T", drawing).text();
    for text in ["###TTT####\n####T#####", "T-spin double", T_SPIN_DOUBLE, "v115@"] {
        assert!(shown.contains(text), "{shown}");
    }
}

#[test]
fn a_lost_position_is_no_error() {
    let tower = |rows: usize| format!("--board={} --queue O", vec!["#########."; rows].join("/"));
    assert_eq!(analyze(&tower(22))["placement"], Value::Null);
    assert!(run(&format!("stacker analyze {}", tower(20))).text().contains("every move locks out"));
}

#[test]
fn a_theta_file_is_written_read_and_obeyed() {
    let folder = Folder::new();
    folder.run("stacker theta --out all.toml").text();
    assert!(folder.read("all.toml").starts_with("format = \"pocketply-theta\"\nversion = 1\n"));
    assert_eq!(folder.run("stacker theta all.toml").text(), folder.read("all.toml"));

    folder.write("shy.toml", "spin_2 = -20000\n");
    let placement = |theta| {
        let line = format!("stacker analyze --board={SLOT} --queue T --json --theta {theta}");
        folder.run(&line).json()[0]["placement"].clone()
    };
    assert!(placement("all.toml") == T_SPIN_DOUBLE && placement("shy.toml") != T_SPIN_DOUBLE);

    folder.write("bad.toml", "[weights]\nhole = -1\nhoel = 3\n");
    for command in ["tbp --theta", "duel", "solo", "play --theta", "experiments --theta", "theta"] {
        let shown = folder
            .run(&format!("stacker {command} bad.toml"))
            .fails(2, "bad.toml, line 3: no weight is named `hoel`");
        assert_eq!(shown, "");
    }
}

#[test]
fn an_impossible_setting_is_named() {
    for (line, cause) in [
        ("moves --board=#### --piece T", "row 1 from the bottom has 4 cells"),
        ("moves --board=- --piece X", "one of I, O, T"),
        ("moves --board=v115@9gF8 --piece T", "cut short"),
        ("perft --queue IIIIIIIIIIIII", "at most 12"),
        ("perft --queue ''", "no piece"),
        ("analyze --board=-", "--queue"),
        ("analyze --queue TIQ", "'Q' is not one of the pieces"),
        ("analyze --queue T --bag SS", "each piece once"),
        ("tbp --time 30", "a unit"),
        ("tbp --nodes 0", "--nodes"),
        ("tbp --memory 10", "needs at least"),
        ("tbp --theta -", "carries the protocol"),
        ("solo --refine worst-blend:3", "from 0 to 1"),
        ("duel default --games 0", "--games"),
        ("duel default --seed soon", "--seed"),
        ("duel 'default --depth 99'", "from 1 to 16"),
        ("duel default --out run --plot ./run", "named twice"),
        ("duel --merge run --nodes 5", "cannot be used with"),
        ("solo --merge run --pieces 5", "cannot be used with"),
        ("experiments --merge run --games 5", "cannot be used with"),
        ("play --pace 0", "from 0.1 to 50"),
    ] {
        assert_eq!(run(&format!("stacker {line}")).fails(2, cause), "", "{line}");
    }
}

#[test]
fn a_wrong_vector_fails_with_its_line() {
    let folder = Folder::new();
    let squares = run("stacker moves --board=- --piece O").text().replace('\n', " ");
    let table = |rows: &str| format!("piece\tboard\tcount\tplacements\nO\t-\t9\t{squares}\n{rows}");
    let gate = |name| folder.run(&format!("gate --vectors . --only vectors/stacker/{name}"));
    folder.write("placements.tsv", table(""));
    gate("placements").text();
    for wrong in [squares.replacen(":n", ":m", 1), squares[12..].into()] {
        folder.write("placements.tsv", table(&format!("O\t-\t9\t{wrong}")));
        assert!(gate("placements").fails(1, "1 of 2").contains("placements.tsv, line 3"));
    }
    gate("perft").fails(2, "cannot read");
    folder.write("perft.tsv", "board\tqueue\tspins\tnodes\n-\tIO\tno\t154\n");
    assert!(gate("perft").fails(1, "1 of 1").contains("is 153, not 154"));
}

#[test]
fn a_line_is_cut_where_rows_from_above_the_look_ahead_come_down() {
    let board = "##########/##########/#######.##/##########/.#######.#/#######.##/##########/\
        ##########/##########/##########/########.#/######.###/#########./#####.###./#.########/\
        ##########/#####.#..#/########.#/#.......##/#.......##/#.......##/#.......##/#........#/\
        #.......##";
    let plan = analyze(&format!(
        "--board={board} --queue OILSJZZZSSLISS --nodes 3000 --width 1 --refine skip-dead:100"
    ));
    assert_eq!(plan["line"][0]["placement"], plan["placement"]);
    assert!(plan["line"].as_array().unwrap().len() < plan["depth"].as_u64().unwrap() as usize);
}

#[test]
fn the_last_page_of_a_plan_loads_when_its_piece_comes_from_hold() {
    let fumen = "v115@vhFRQYZAFLDmClcJSAVDEHBEooRBUoAVBJHUPCzAAAATtBKpBGsBvfBFqB";
    assert!(analyze(&format!("--board {fumen} --page 6"))["placement"].is_string());
}

#[test]
fn fumens_are_read_as_people_share_them() {
    for text in [
        "v115@HhB8HeC8CeH8AeE8KeAgH",
        "v110@TeB3nbC3ibH3gbE3pbA4G",
        "See [my opener](https://example.org/?v115@HhB8HeC8CeH8AeE8JeAgH) for more",
        "<https://example.org/?v115@HhB8HeC8CeH8AeE8JeAgH>",
    ] {
        let plan = analyze(&format!("--board '{text}' --queue T"));
        assert_eq!(plan["board"], "####.#####/###...####/##........", "{text}");
    }
    let chained = "v115@vhBTJYuAFLDmClcJSAVDEHBEooRBPoAVBl8ESAysmS?ATGEHBiSEHBEooRBUoAVBzXBAAVwB";
    let plan = analyze(&format!("--board {chained} --page 2"));
    assert_eq!([&plan["hold"], &plan["queue"]], ["L", "TSZ"]);
}
