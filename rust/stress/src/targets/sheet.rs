//! A sheet of cards. Whatever is accepted is edited, exported, and read again.

use cardwright_core::Content;
use cardwright_core::edit::{Direction, Edit, PackageEditor, WrittenValue};
use cardwright_core::json::Step;
use cardwright_core::package::MemoryFiles;

use super::show;

const MANIFEST: &str = r#"{ "packageId": "game", "version": "1", "dependencies": ["standard"] }"#;

fn package(sheet: &[u8]) -> MemoryFiles {
    MemoryFiles::new([("game/package.json", MANIFEST.as_bytes()), ("game/cards.csv", sheet)])
}

/// The sheet that an edit writes, if it writes one.
fn written(edit: &Edit, before: Option<&[u8]>) -> Option<Vec<u8>> {
    edit.outcome(Direction::Forward, |_| Ok(before.map(<[u8]>::to_vec))).unwrap().pop()?
}

pub(super) fn run(input: &[u8]) -> bool {
    let files = package(input);
    let (content, editor) = (Content::open(&files, "game"), PackageEditor::open(&files, "game").unwrap());
    show(content.problems());
    for card in editor.list("cards", "").iter().take(2) {
        let edit = editor.set_value("cards", card.id, &[Step::Field("art")], &WrittenValue::parse("\"a\"").unwrap());
        assert!(edit.is_ok() || !content.is_valid(), "a sound card cannot be edited: {edit:?}");
    }
    if content.is_valid() {
        let exported = written(&editor.export_sheet(&files, "cards", "out.csv").unwrap(), None).unwrap();
        assert_eq!(Content::open(&package(&exported), "game").revision(), content.revision(), "its export differs");
    }
    content.is_valid()
}

pub(super) fn seeds(_: usize) -> Vec<Vec<u8>> {
    let sheet = "id,displayName,cost,tags,values.hit,effects,metadata,metadata.foil,_notes\n\
        jab,\"Jab, twice\",1,\"attack, quick\",2.5,\"[{\"\"damage\"\": \"\"values.hit\"\"}]\",{},TRUE,\"two\nlines\"\n\
        # Later\nduck,\"\"\"+1\"\"\",X,,50%,,,,\n";
    let semicolons = "Cards;;\r\n\r\nid;cost;values.hit\r\njab;1;2,5\r\n;;\r\n";
    let wide = "\u{feff}id\tcost\r\njab\t1".encode_utf16().flat_map(u16::to_le_bytes).collect();
    vec![sheet.into(), semicolons.into(), wide]
}
