use crate::support::{assert_says, folder, json, text};

const MANIFEST: &str = r#"{ "packageId": "game", "version": "1.0.0", "dependencies": ["standard"] }"#;
const CARDS: &str = "{\n  \"jab\": { \"cost\": 1, \"effects\": [{ \"damage\": 3 }] } // Cheap\n}\n";

#[test]
fn a_kind_goes_out_to_a_sheet_and_comes_back() {
    let dir = folder(&[("game/package.json", MANIFEST), ("game/cards.json", CARDS)]);
    let read = |file: &str| std::fs::read_to_string(dir.path().join(file)).unwrap();
    assert_eq!(text(&dir, "export game cards out.csv"), (0, "wrote out.csv\n".to_owned()));
    assert_eq!(text(&dir, "import game cards out.csv"), (0, "nothing changed\n".to_owned()));

    std::fs::write(dir.path().join("out.csv"), read("out.csv").replace("jab,1", "jab,2")).unwrap();
    assert_eq!(json(&dir, "import game cards out.csv").1["files"][0], "game/cards.json");
    assert_eq!(read("game/cards.json"), CARDS.replace("1,", "2,"));
}

#[test]
fn a_faulty_sheet_changes_nothing() {
    let sheet = "id,cost,rarity\njab,2,Rarer\n";
    let dir = folder(&[("game/package.json", MANIFEST), ("game/cards.json", CARDS), ("in.csv", sheet)]);
    let (status, output) = text(&dir, "import game cards in.csv");
    assert_says(&output, &["cell C2", "in.csv:2:7", "did you mean `Rare`?", "nothing was imported"]);
    assert_eq!((status, &*std::fs::read_to_string(dir.path().join("game/cards.json")).unwrap()), (1, CARDS));
    assert_says(&text(&dir, "export game cards game/cards.csv").1, &["reads it as content"]);
    assert_says(&text(&dir, "export game cards game/cards.json").1, &["must end in `.csv` or `.tsv`"]);
    assert_eq!(text(&dir, "export game card out.csv").0, 2);
}
