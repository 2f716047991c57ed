//! Definitions in spreadsheets.

use cardwright_core::Content;
use cardwright_core::edit::is_content_sheet;
use proptest::prelude::*;
use serde_json::json;

use crate::content_support::{open, open_clean};
use crate::edit_support::{Game, path, value};

const JSON: &str = r#"{
  "jab": { "displayName": "Jäb, twice", "cost": 1, "tags": ["attack", "quick"], "values": { "hit": 2.5 },
           "effects": [{ "damage": "values.hit" }], "metadata": { "foil": true } },
  "7": { "displayName": "7", "cost": "X" } }"#;
const CSV: &str = r#"id,displayName,cost,tags,values.hit,effects,metadata.foil
jab,"Jäb, twice",1,"attack, quick",2.5,"[{ ""damage"": ""values.hit"" }]",true
7,7,X,,,,
"#;

fn exported(game: &Game, kind: &str, file: &str) -> Game {
    game.after(|editor| editor.export_sheet(&game.files(), kind, &format!("game/{file}")))
}

fn imported(game: &Game, kind: &str, file: &str) -> Game {
    game.after(|editor| {
        editor.import_sheet(&game.files(), kind, &format!("game/{file}")).map_err(|all| format!("{all:?}"))
    })
}

#[test]
fn a_sheet_means_what_the_json_does_however_it_was_saved() {
    let tabs = "ID\tDisplayName\tcost\ttags\tvalues.hit\teffects\tmetadata.foil\n\
        jab\tJäb, twice\t1.00\tattack;quick\t250%\t[{\"damage\": \"values.hit\"}]\tTRUE\n7\t7\tX";
    let semicolons = "sep=;\r\nOur cards;;\r\n\r\n;_notes;id;displayName;cost;tags;values.hit;effects;metadata.foil;\r\n\
        ;\"two\nlines\";jab;Jäb, twice; 1 ;attack, quick;2,5;\"[{\"\"damage\"\": \"\"values.hit\"\"}]\";TRUE;\r\n\
        ;;;;;\r\n;;# Not yet;Later;2\r\n;;7;7;X\r\n;a remark\r\n";
    let wide = format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let revision = open_clean(&[("cards.json", JSON)]).revision();
    for (file, bytes) in [
        ("cards.csv", CSV.into()),
        ("cards/set one.CSV", format!("\u{feff}{}", CSV.replace('\n', "\r")).into_bytes()),
        ("cards.tsv", tabs.into()),
        ("cards.csv", semicolons.into()),
        ("cards.csv", wide),
    ] {
        assert_eq!(open_clean(&[(file, bytes)]).revision(), revision, "{file}");
    }
}

#[test]
fn a_problem_names_its_cell_and_cause() {
    for (sheet, expected) in [
        ("name,cost\njab,1", "1:1: error[invalid_sheet]: cell A1: the sheet needs a header row with a column `id`"),
        ("id,name\njab,Jab\nkick,Kick", "1:4: error[unknown_field]: cell B1: there is no field `name`"),
        ("id,effects.0.damage\n", "cell B1: `effects` is a list, which goes whole in one column"),
        ("id,cost,Cost\n", "cell C1: `Cost` is also in B1"),
        ("id,cost\n\n,1", "cell A3: this row needs an id"),
        ("id,cost\njab,1\njab,2", "cell A3: `jab` is already defined at game/cards.csv:2:1"),
        ("id,displayName\njab,Jab, twice", "2:9: error[invalid_sheet]: cell C2: `twice` has no header"),
        ("id,displayName\njab,\"Jab\nkick,Kick", "cell B2: a quote opens this cell and does not close it"),
        ("id\tdisplayName\njab\t\"Jab\" twice", "cell B2: a quote opens this cell"),
        ("id,_notes,rarity\na,\"x\ny\",\nb,,Rarer", "4:4: error[unknown_value]: cell C3: "),
        ("id,values.hit\njab,\"1,250\"", "cell B2: `1,250` could be a whole number or a fraction"),
        ("id;values.hit\njab;1.250", "cell B2: `1.250` could be a whole number or a fraction"),
        ("id,cost\njab,2027-01-02", "cell B2: `2027-01-02` is a date"),
        ("id,values.hit\njab,04-Jun", "cell B2: `04-Jun` is a date"),
        ("id;cost\njab;01. Mai", "cell B2: `01. Mai` is a date"),
        ("id,cost\njab,1\n---", "cell A3: `---` seems to be a line drawn under the rows"),
        ("id,Display Name\n", "did you mean `displayName`?"),
        ("id,values.hit\njab,(2)", "cell B2: `(2)` could be a negative number"),
        ("id,cost\njab,1\nTotal,1", "cell A3: `Total` seems to add up the other rows"),
        ("id,description\njab,#NAME?", "cell B2: `#NAME?` is the spreadsheet's own error"),
        ("id,effects\njab,[{damage: 1}]", "cell B2: expected a name in double quotes"),
        (
            "id,cost,effects\njab,1,[{\"apply\": \"waek\"}]",
            "2:7: error[unknown_reference]: cell C2: there is no status `waek`",
        ),
        ("id,metadata,metadata.a\njab,1,2", "cell C2: this cell must be empty, since B2 gives the whole value"),
    ] {
        let problems = Vec::from_iter(open(&[("cards.csv", sheet)]).problems().iter().map(ToString::to_string));
        assert!(problems.len() == 1 && problems[0].contains(expected), "{sheet}: {problems:#?}");
    }
    let problems = open(&[("cards.csv", b"id,displayName\njab,J\xE4b")]).problems().to_vec();
    assert!(
        problems[0].to_string().starts_with("game/cards.csv:2:6: error[invalid_encoding]: cell B2"),
        "{problems:?}"
    );
}

#[test]
fn other_tables_are_left_alone_and_a_near_name_draws_a_warning() {
    let game = Game::new(&[
        ("texts.csv", "id,en\na,b"),
        ("card.csv", "id,cost"),
        ("relics.csv", "oops"),
        ("_out/mine.csv", "id,cost,values.hit\njab,1,2"),
    ]);
    let problems =
        Vec::from_iter(game.content().problems().iter().map(|problem| (problem.code, problem.suggestion.clone())));
    assert_eq!(problems, [("unread_file", Some("cards.csv".to_owned())), ("invalid_sheet", None)]);
    let is_ours = |file| is_content_sheet(&game.files(), &format!("game/{file}"));
    assert_eq!(["texts.csv", "relics.csv", "_out/mine.csv"].map(is_ours), [false, true, true]);
}

#[test]
fn every_kind_of_a_real_game_comes_back_without_a_difference_and_plays_from_sheets() {
    for (folder, ending) in [("content/demo", "csv"), ("content/score", "tsv")] {
        let game = Game::copy_of(folder);
        let mut sheets = Game::new(&[("package.json", &game.0["package.json"])]);
        for kind in Content::kinds() {
            let out = format!("_out.{ending}");
            let with_sheet = exported(&game, kind, &out);
            assert!(imported(&with_sheet, kind, &out) == with_sheet, "{folder} {kind}");
            sheets.0.insert(format!("{kind}.{ending}"), with_sheet.0[&out].clone());
        }
        assert_eq!(sheets.content().problems(), []);
        assert_eq!(sheets.content().revision(), game.content().revision());
    }
}

#[test]
fn an_export_is_plain_where_it_can_be_and_in_quotes_where_a_spreadsheet_would_meddle() {
    let cards = r#"{ "=1": { "displayName": "+1 Might", "cost": 1, "tags": ["a", "b"], "values": { "hit": -2, "odds": "1/2" } },
        "plain": { "displayName": "Plain; @home", "description": "Deal 2.", "tags": [] } }"#;
    let game = exported(&Game::new(&[("cards.json", cards)]), "cards", "_out.csv");
    let expected = [
        "\u{feff}id,displayName,cost,tags,values.hit,values.odds,description",
        r#""""=1""","""+1 Might""",1,"a, b",-2,"""1/2""","#,
        r#"plain,"""Plain\u003b @home""",,[],,,Deal 2."#,
        "",
    ];
    assert_eq!(game.text("_out.csv"), expected.join("\r\n"));
    let refusal = game.editor().export_sheet(&game.files(), "relics", "game/cards/more.csv").unwrap_err();
    assert!(refusal.contains("reads it as content"), "{refusal}");
}

#[test]
fn an_import_changes_only_what_its_cells_say() {
    let cards = "{\n  // Cheap\n  \"jab\": { \"cost\": 1, \"values\": { \"hit\": 3, \"n\": 2 }, \"tags\": [\"a\"] },\n  \"kick\": { \"cost\": 2 }\n}";
    let game = Game::new(&[("cards.json", cards), ("_in.csv", "id,values.hit,tags,cost\njab,4,,1\nnew,,b,0")]);
    let expected = "{\n  // Cheap\n  \"jab\": { \"cost\": 1, \"values\": { \"hit\": 4, \"n\": 2 } },\n  \"kick\": { \"cost\": 2 },\n  \
        \"new\": { \"tags\": [\"b\"], \"cost\": 0 }\n}";
    assert_eq!(imported(&game, "cards", "_in.csv").text("cards.json"), expected);

    let game = Game::new(&[("cards.json", cards), ("_in.csv", "id,cost,rarity\njab,5,\nkick,,Rarer\njab,,")]);
    let problems = game.editor().import_sheet(&game.files(), "cards", "game/_in.csv").unwrap_err();
    assert_eq!(Vec::from_iter(problems.iter().map(|problem| &problem.message[..7])), ["cell C3", "cell A4"]);
}

#[test]
fn an_import_breaks_nothing_and_letter_case_makes_no_second_copy() {
    let cards = r#"{ "jab": { "cost": 1, "values": { "hit": 3 } }, "kick": { "cost": "oops" } }"#;
    let game = Game::new(&[("cards.json", cards), ("_in.csv", "ID,VALUES.HIT,cost\njab,9,1\nkick,,oops")]);
    assert_eq!(imported(&game, "cards", "_in.csv").text("cards.json"), cards.replace('3', "9"));

    for (sheet, expected) in [
        ("id,cost\nJab,2", "cell A2: `Jab` differs from `jab` only in letter case"),
        ("id,cost\npoke,2", "cell A2: `poke` has been renamed `jab`"),
        ("id,displayName,cost\njab,Jab,n/a", "cell C2: "),
        ("id,effects\njab,\nnew,[{\"apply\": \"waek\"}]", "cell B3: there is no status `waek`"),
    ] {
        let game = Game::new(&[
            ("cards.json", cards),
            ("redirects.json", r#"{ "cards": { "poke": "jab" } }"#),
            ("_in.csv", sheet),
        ]);
        let problems = game.editor().import_sheet(&game.files(), "cards", "game/_in.csv").unwrap_err();
        assert!(problems.iter().all(|problem| problem.message.starts_with(expected)), "{problems:?}");
    }
}

#[test]
fn an_edit_in_a_sheet_changes_only_its_cells() {
    let sheet = "Cards;;\r\nid;_notes;cost;values.hit\r\njab;\"keep\";1,0;2\r\nkick;;#REF!\r\n;the end\r\n";
    let game = Game::new(&[("cards.csv", sheet)]);
    let set = |id: &str, place: &str, json: &str| {
        game.after(|editor| editor.set_value("cards", id, &path(place), &value(json)))
    };
    for (after, expected) in [
        (set("jab", "values.hit", "2.5"), sheet.replace(";2\r", ";2,5\r")),
        (set("kick", "values.hit", "1"), sheet.replace("#REF!", "#REF!;1")),
        (set("jab", "values.n", "3"), sheet.replace("hit\r", "hit;values.n\r").replace(";2\r", ";2;3\r")),
        (game.after(|editor| editor.remove_value("cards", "jab", &path("cost"))), sheet.replace("1,0", "")),
        (game.after(|editor| editor.rename("cards", "jab", "poke")), sheet.replace("jab", "poke")),
        (game.after(|editor| editor.delete("cards", "kick")), sheet.replace("kick;;#REF!\r\n", "")),
        (game.after(|editor| editor.duplicate("cards", "jab", "poke")), format!("{sheet}poke;;1;2\r\n")),
    ] {
        assert_eq!(after.text("cards.csv"), expected);
    }
}

proptest! {
    #[test]
    fn any_text_survives_and_no_cell_starts_a_formula(
        texts in prop::collection::vec(r##"([-+=@'"#,;.\[{ \t\n\r_ae0-2é]|true|null|id){0,5}"##, 5),
        ending in "csv|tsv",
    ) {
        let id = if texts[0].trim().is_empty() { "card" } else { &texts[0] };
        let card = json!({ "description": texts[1], "cost": texts[2], "tags": texts[2..4], "metadata": { &texts[3]: texts[4] } });
        let out = format!("_out.{ending}");
        let game = exported(&Game::new(&[("cards.json", json!({ id: card }).to_string())]), "cards", &out);
        let as_content = Game::new(&[(&format!("cards.{ending}"), &game.0[&out])]).editor();
        prop_assert_eq!(json!(as_content.read("cards", id).unwrap().value), card);
        let mut reader = csv::ReaderBuilder::new();
        reader.has_headers(false).delimiter(if ending == "csv" { b',' } else { b'\t' });
        for row in reader.from_reader(&*game.0[&out]).into_records().map(Result::unwrap) {
            prop_assert!(!row.iter().any(|cell| cell.trim_start().starts_with(['=', '+', '-', '@'])), "{:?}", row);
        }
    }
}
