use serde_json::{Value, json};

use crate::support::*;

const DUEL: &str = "sim content/duel --encounter duel";

/// A rat with 10 health, and runs whose one card deals `damage`.
fn game(runs: &[&str], damage: &str) -> tempfile::TempDir {
    let run = json!({ "playerId": "hero", "startingCards": ["jab"] });
    let runs = Value::Object(runs.iter().map(|id| (id.to_string(), run.clone())).collect());
    folder(&[
        MANIFEST,
        ("cards.json", &json!({ "jab": { "effects": [{ "type": "DAMAGE", "formulaValue": damage }] } }).to_string()),
        ("entities.json", r#"{ "hero": {}, "rat": { "resources": { "health": 10 } } }"#),
        ("encounters.json", r#"{ "cellar": { "enemies": ["rat"] } }"#),
        ("runs.json", &runs.to_string()),
    ])
}

fn results(dir: impl AsRef<std::path::Path>, line: &str) -> Value {
    let (_, mut output) = json(dir, line);
    let fields = output.as_object_mut().unwrap();
    assert!(fields.remove("fightsPerSecond").unwrap().as_f64().unwrap() > 0.0);
    fields.remove("threads");
    output
}

#[test]
fn the_duel_gives_the_reference_answers() {
    let output = results(repository(), &format!("{DUEL} --fights 2500 --seed 1"));
    assert_eq!((&output["ok"], &output["fights"]), (&json!(true), &json!(2500)));
    // Four standard errors.
    for (key, expected, margin) in [
        ("winRate", 0.781, 0.034),
        ("meanTurns", 6.926, 0.12),
        ("meanHealth", 33.65, 2.0),
        ("meanCommands", 18.64, 0.4),
    ] {
        assert!((output[key].as_f64().unwrap() - expected).abs() < margin, "{key} in {output}");
    }
}

#[test]
fn the_seed_decides_the_results_and_the_thread_count_does_not() {
    let with = |options| results(repository(), &format!("{DUEL} --fights 211 {options}"));
    let one = with("--seed 18446744073709551615 --threads 1");
    assert_eq!((&one["seed"], &one["fights"]), (&json!("18446744073709551615"), &json!(211)));
    assert_eq!(one, with("--seed 18446744073709551615 --threads 3"));
    assert_eq!(one, with("--seed 18446744073709551615 --bot random"));
    assert_ne!(one["meanHealth"], with("--seed 2")["meanHealth"]);
}

#[test]
fn the_run_may_be_left_out_only_where_it_is_clear() {
    let sim =
        |runs, options| json(game(runs, "10"), &format!("sim . --encounter cellar --fights 3 --seed 1 {options}"));
    assert_eq!(sim(&["easy"], "").1["run"], "easy");
    assert_eq!(sim(&["a", "cellar"], "").1["run"], "cellar");
    assert_eq!(sim(&["a", "cellar"], "--run a").1["run"], "a");
    let (status, output) = sim(&["easy", "hard"], "");
    assert_eq!((status, &output["error"]["message"]), (2, &json!("choose a run with --run: easy, hard")));
    assert_eq!(sim(&[], "").0, 1);
}

#[test]
fn an_unknown_id_gets_a_suggestion() {
    for ids in ["--encounter deul", "--encounter duel --run deul"] {
        let (status, output) = text(repository(), &format!("sim content/duel {ids} --fights 1 --seed 1"));
        assert_eq!(status, 1);
        assert_says(&output, &["`deul`", "did you mean `duel`?"]);
    }
}

#[test]
fn content_with_errors_is_refused_with_its_problems() {
    let (status, output) = json(game(&["run"], "1 +"), "sim . --encounter cellar --fights 1 --seed 1");
    assert_eq!((status, &output["error"]["code"]), (1, &json!("invalid_content")));
    assert_eq!(output["error"]["problems"][0]["path"], "$.jab.effects[0].formulaValue");
}

#[test]
fn faulty_fights_are_counted_and_their_seeds_printed() {
    let game = game(&["run"], "1 / (target.resources.health.current - 10)");
    let line = "sim . --encounter cellar --fights 50 --seed 1";
    let output = results(&game, &format!("{line} --threads 1"));
    assert_eq!(
        (&output["faultyFights"], &output["faults"][0]["error"]["code"]),
        (&json!(50), &json!("formula_failed"))
    );
    assert_eq!(output, results(&game, &format!("{line} --threads 4")));
    let (status, printed) = text(&game, line);
    assert_eq!(status, 1);
    assert_says(&printed, &["failed in 50 fights", output["faults"][0]["seed"].as_str().unwrap(), "and 30 more"]);
}

#[test]
fn worth_measures_the_named_cards_or_all_of_them() {
    let out = folder(&[]);
    let line = format!("sim {}/content/duel --encounter duel --fights 300 --seed 1", repository().display());
    let (_, all) = json(&out, &format!("{line} --worth --csv a.csv --html a.html"));
    let (_, two) = json(&out, &format!("{line} --worth smash,guard --threads 1"));
    assert_eq!([&all, &two].map(|found| found["worth"].as_array().unwrap().len()), [3, 2]);
    assert_eq!((&all["worth"][0]["id"], &all["worth"][0]), (&"smash".into(), &two["worth"][0]));
    assert_says(
        &std::fs::read_to_string(out.path().join("a.csv")).unwrap(),
        &[",cost\r\n", "A,worth,smash,Smash,300,"],
    );
    assert_says(&std::fs::read_to_string(out.path().join("a.html")).unwrap(), &["What each card is worth"]);
    assert_says(&text(&out, &format!("{line} --worth")).1, &["With one more", "Win rate, in points"]);
    assert_says(&text(&out, &format!("{line} --worth smsh")).1, &["did you mean `smash`"]);
}
