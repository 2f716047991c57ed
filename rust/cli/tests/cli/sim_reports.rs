use std::collections::HashMap;
use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

const NAMES: [&str; 3] = ["<script>alert('&')</script>", "=1+1", " @a\";-b"];

/// A rat with 10 health that kills in its first turn. `old` has cards of 3 damage, and `new` of 4.
fn game() -> TempDir {
    let mut files = Vec::new();
    for (dir, damage) in [("old", 3), ("new", 4)] {
        let card =
            |name, damage| json!({ "displayName": name, "effects": [{ "type": "DAMAGE", "flatValue": damage }] });
        let cards = json!({ "a": card(NAMES[0], damage), "b": card(NAMES[1], 0), "c": card(NAMES[2], 0) });
        let run = json!({ "modeId": "standard.composed", "playerId": "hero", "course": [{ "encounterId": "cellar" }],
            "startingCards": [{ "cardId": "a", "count": 3 }, { "cardId": "b", "count": 5 }, "c"] });
        let rat = json!({ "resources": { "health": 10 }, "ai": { "moves": ["bite"] } });
        let all = [
            ("cards", cards),
            ("runs", json!({ "run": run })),
            ("entities", json!({ "hero": {}, "rat": rat })),
            ("actions", json!({ "bite": { "effects": [{ "type": "DAMAGE", "flatValue": 100 }] } })),
            ("encounters", json!({ "cellar": { "displayName": NAMES[0], "enemies": ["rat"] } })),
            ("package", serde_json::from_str(MANIFEST.1).unwrap()),
        ];
        files.extend(all.map(|(kind, value)| (format!("{dir}/{kind}.json"), value.to_string())));
    }
    let lean =
        "[gd_resource type=\"DeckLoadout\"]\r\n[resource]\r\nselection = \"\r\n[deck]\r\na\na\na\nb\n\\\"b\\\"\n\"\n";
    files.push(("lean.tres".into(), lean.into()));
    files.push(("blunt.json".into(), r#"{ "groups": { "deck": { "cards": ["b", "b", "b", "b", "c"] } } }"#.into()));
    folder(&files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>())
}

fn figures(dir: &TempDir, line: &str) -> Value {
    let (status, mut output) = json(dir, line);
    assert_eq!(status, 0, "{output}");
    output.as_object_mut().unwrap().retain(|key, _| key != "threads" && key != "fightsPerSecond");
    output
}

/// These columns of each row of `out.csv`. The reader refuses a row whose length is not the header's.
fn csv_cells<const N: usize>(dir: &TempDir, columns: [&str; N]) -> Vec<[String; N]> {
    let rows =
        csv::Reader::from_path(dir.path().join("out.csv")).unwrap().into_deserialize::<HashMap<String, String>>();
    rows.map(Result::unwrap).map(|row| columns.map(|column| row[column].clone())).collect()
}

#[test]
fn two_revisions_or_loadouts_are_compared_seed_by_seed() {
    let game = game();
    let line = "--encounter cellar --fights 30 --seed 1 --bot greedy --loadout lean.tres";
    // With all three of `a` in the hand, 12 damage always wins and 9 never does.
    for (sides, lead) in
        [("old --versus new", 1.0), ("new --versus-loadout blunt.json", -1.0), ("new --versus new", 0.0)]
    {
        let difference = &figures(&game, &format!("sim {sides} {line}"))["difference"];
        assert_eq!(
            (&difference["winRate"]["value"], &difference["health"]["value"]),
            (&json!(lead), &json!(100.0 * lead))
        );
        let holds_zero =
            difference["winRate"]["low"].as_f64() < Some(0.0) && difference["winRate"]["high"].as_f64() > Some(0.0);
        assert_eq!(holds_zero, lead == 0.0);
    }
    assert_says(&text(&game, &format!("sim old --versus new {line}")).1, &["B less A", "+100.00 points"]);
}

#[test]
fn a_newer_loadout_is_told_from_a_damaged_one() {
    let game = game();
    for (fields, code) in [("format_version = 2\n", "newer_loadout"), ("format_version = 1\n", "damaged_loadout")] {
        fs::write(game.path().join("deck.tres"), format!("[gd_resource]\n[resource]\n{fields}")).unwrap();
        assert_says(&json(&game, "sim new --runs 1 --seed 1 --loadout deck.tres").1.to_string(), &[code]);
    }
}

#[test]
fn a_loadout_is_the_same_deck_however_it_was_saved() {
    let game = game();
    let resource = "[gd_resource]\n[resource]\nformat_version = 1\nselection = \"\n[deck]\na\na\na\nb\nb\n\"\n";
    let by_hand = "[gd_resource]\n[resource]\nselection=\"[deck]\\na\\na\\na\\nb\\nb\"";
    let commented = "// Lean\n{ \"groups\": { \"deck\": { \"cards\": [\"a\", \"a\", \"a\", \"b\", \"b\",] } } }\n";
    let deck = json!({ "groups": { "deck": { "cards": (["a", "a", "a", "b", "b"].map(|id| json!({ "id": id }))) } } });
    for text in [resource, by_hand, commented] {
        let [windows, old_mac] = ["\r\n", "\r"].map(|ending| text.replace('\n', ending));
        let marked = format!("\u{feff}{windows}");
        let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), old_mac.as_bytes(), marked.as_bytes(), &wide] {
            fs::write(game.path().join("deck"), bytes).unwrap();
            let output = figures(&game, "sim new --runs 1 --seed 1 --loadout deck");
            assert_eq!(output["loadout"], deck, "{}", bytes.escape_ascii());
        }
    }
}

#[test]
fn a_shard_that_contradicts_itself_is_refused() {
    let game = game();
    let sim = "sim new --runs 10 --seed 1 --cards --versus old";
    figures(&game, &format!("{sim} --shard a"));
    figures(&game, &format!("{sim} --shard b --first 10"));
    let sound: Value = serde_json::from_slice(&fs::read(game.path().join("b")).unwrap()).unwrap();
    for (pointer, value, reason) in [
        ("/ranges", json!([[10, 15], [10, 15]]), "overlap"),
        ("/ranges", json!([[20, 10]]), "out of order"),
        ("/ranges", json!([[10, u64::MAX]]), "do not match its count"),
        ("/subject/rival", json!(null), "another simulation"),
        ("/tally/wins", json!(u64::MAX), "more results"),
        ("/tally/bins", json!([]), "histogram"),
        ("/tally/bins", json!([u64::MAX, 11]), "histogram"),
        ("/tally/faulty", json!(1), "list of faults"),
        ("/tally/details/items/0/with", json!([3, 2]), "more wins than tries"),
        ("/tally/rivalry/gained", json!(11), "two sides"),
        ("/tally/rivalry/tally/bins", json!([]), "histogram"),
        ("/tally/details/encounters", json!([]), "counts other things"),
        ("/tally/rivalry/tally/binWidth", json!(1000), "counts other things"),
    ] {
        let mut shard = sound.clone();
        *shard.pointer_mut(pointer).unwrap() = value;
        fs::write(game.path().join("altered"), shard.to_string()).unwrap();
        let (status, output) = text(&game, "merge a altered --html out.html");
        assert_eq!(status, 1, "{pointer}");
        assert_says(&output, &["altered", reason]);
    }
    assert!(!game.path().join("out.html").exists());
}

#[test]
fn a_shard_or_loadout_of_any_size_is_refused() {
    let game = game();
    fs::File::create(game.path().join("huge")).unwrap().set_len(4 << 30).unwrap();
    for (line, limit) in [("merge huge", "16 MiB"), ("sim new --runs 1 --seed 1 --loadout huge", "1 MiB")] {
        let error = &json(&game, line).1["error"];
        assert_eq!(error["code"], "file_too_large");
        assert_eq!(error["message"], format!("huge is larger than the limit of {limit}"));
    }
}

#[test]
fn shards_merge_to_exactly_what_one_call_gives_on_any_number_of_threads() {
    let game = game();
    let sim = |rest: &str| figures(&game, &format!("sim new --seed 5 --cards --versus-bot search --effort 1 {rest}"));
    let whole = sim("--runs 60 --threads 3 --html whole.html");
    sim("--runs 25 --threads 1 --shard a");
    sim("--runs 5 --first 25 --shard b");
    sim("--runs 30 --first 30 --shard c");
    assert_eq!(figures(&game, "merge c a --shard ac")["ranges"], json!([[0, 25], [30, 60]]));
    assert_eq!(figures(&game, "merge b ac --html merged.html"), whole);
    assert!(whole["versus"]["wins"].as_u64() > Some(0));
    assert_eq!(fs::read(game.path().join("merged.html")).unwrap(), fs::read(game.path().join("whole.html")).unwrap());

    figures(&game, "sim new --seed 6 --cards --versus-bot search --effort 1 --runs 1 --first 99 --shard other");
    let shard = fs::read_to_string(game.path().join("a")).unwrap();
    fs::write(game.path().join("cut"), &shard[..shard.len() / 2]).unwrap();
    fs::write(game.path().join("later"), shard.replace("\"version\":2", "\"version\":3")).unwrap();
    for (line, reason) in [
        ("merge a ac", "number 0, which an earlier shard has too"),
        ("merge a other", "another `seed`"),
        ("merge cut", "cut is no whole shard"),
        ("merge later", "has version 3"),
        ("merge a missing", "missing cannot be read"),
    ] {
        let (status, output) = text(&game, line);
        assert_eq!(status, 1);
        assert_says(&output, &[reason]);
    }
}

#[test]
fn a_shard_of_each_version_still_opens() {
    for version in [1, 2] {
        let (status, output) = json(repository(), &format!("merge tests/fixtures/shard/v{version}.json"));
        assert_eq!((status, &output["runs"], &output["ranges"]), (0, &json!(10), &json!([[5, 15]])));
    }
}

#[test]
fn text_from_content_stays_text_in_html_and_csv() {
    let game = game();
    figures(&game, "sim new --runs 20 --seed 1 --versus old --csv out.csv --html out.html");
    let names = [NAMES[0], "'=1+1", "' @a\";'-b"].map(|name| ["card", name]);
    assert_eq!(csv_cells(&game, ["kind", "name"])[2..5], names);
    let html = fs::read_to_string(game.path().join("out.html")).unwrap();
    assert_says(&html, &["&#60;script&#62;alert(&#39;&#38;&#39;)", "<svg"]);
    assert!(!["<script", "src=", "href=", "url(", "@import"].iter().any(|part| html.contains(part)));
}

#[test]
fn what_cannot_work_is_refused_before_anything_is_played() {
    let game = game();
    for (rest, expected, reason) in [
        ("--runs 99999999999 --html nowhere/out.html", 1, "nowhere/out.html cannot be written"),
        ("--runs 1 --html out --csv out", 2, "a file of their own"),
        ("--runs 1 --loadout new/cards.json", 1, "new/cards.json is no loadout"),
        ("--runs 1 --versus nowhere", 1, "nowhere"),
        ("--runs 1 --modifier hard=2", 1, "`hard`"),
        ("--runs 2 --first 18446744073709551615", 2, "past 2^64"),
        ("--runs 1 --encounter cellar", 2, "cannot be used with"),
        ("--fights 1", 2, "--encounter"),
    ] {
        let (status, output) = text(&game, &format!("sim new --seed 1 {rest}"));
        assert_eq!(status, expected, "{output}");
        assert_says(&output, &[reason]);
    }
    assert_says(&text(repository(), "sim content/duel --runs 1 --seed 1").1, &["has no `course`"]);
}

#[test]
fn a_side_that_never_finishes_gains_no_health_and_is_marked_in_the_csv() {
    let game = game();
    fs::write(game.path().join("old/actions.json"), r#"{ "bite": {} }"#).unwrap();
    let line = "sim new --versus old --loadout blunt.json --encounter cellar --fights 5 --seed 1 --max-rounds 4";
    assert_eq!(figures(&game, &format!("{line} --csv out.csv"))["difference"]["health"]["value"], 0.0);
    let rows = csv_cells(&game, ["side", "kind", "turns", "unfinished", "faulty"]);
    let totals: Vec<_> = rows.into_iter().filter(|row| row[1] == "total").collect();
    assert_eq!(totals, [["A", "total", "1", "0", "0"], ["B", "total", "4", "5", "0"]]);
}

#[test]
fn one_fight_gives_no_interval_of_a_mean_and_no_verdict() {
    let game = game();
    let line = "sim old --versus new --encounter cellar --fights 1 --seed 1 --bot greedy --loadout lean.tres";
    let output = figures(&game, &format!("{line} --html out.html --csv out.csv"));
    assert_eq!(output["difference"]["health"], json!({ "value": 100.0 }));
    assert!(output["healthInterval"].is_null() && output["turnsInterval"].is_null(), "{output}");
    let [csv, html] = ["out.csv", "out.html"].map(|name| fs::read_to_string(game.path().join(name)).unwrap());
    assert_says(&csv, &["B-A,difference,cellar,,1,1,,,0,,,100,,,"]);
    assert!(html.contains("Too few to tell") && !html.contains("A clear difference"));
    assert_says(&text(&game, line).1, &["Final health  +100.00, from too few to tell"]);
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let game = game();
    let sim = "sim new --runs 1 --seed 1";
    figures(&game, &format!("{sim} --shard a"));
    figures(&game, &format!("{sim} --shard b --first 1"));
    fs::hard_link(game.path().join("a"), game.path().join("link")).unwrap();
    let read = || {
        ["a", "b", "lean.tres", "new/cards.json", "old/cards.json", "fresh"]
            .map(|name| fs::read(game.path().join(name)).ok())
    };
    let before = read();
    for (line, reason) in [
        (format!("{sim} --shard fresh --html ./fresh"), "a file of their own"),
        (format!("{sim} --shard a --csv link"), "a file of their own"),
        (format!("{sim} --loadout lean.tres --csv new/../lean.tres"), "would replace lean.tres"),
        (format!("{sim} --versus-loadout lean.tres --csv fresh --html lean.tres"), "would replace lean.tres"),
        (format!("{sim} --shard new/cards.json"), "would replace new/cards.json"),
        (format!("{sim} --versus old --shard old/cards.json"), "would replace old/cards.json"),
        ("merge a b --html link".into(), "would replace a"),
        ("merge a b --shard b".into(), "would replace b"),
    ] {
        let (status, output) = text(&game, &line);
        assert_eq!(status, 2, "{line}");
        assert_says(&output, &[reason]);
        assert!(read() == before, "{line}");
    }
    figures(&game, &format!("{sim} --shard a"));
}
