//! Mods: how they combine, what leaves one out, and what they cannot reach.

use std::io::Write;

use cardwright_core::package::{DiskFiles, MemoryFiles};
use cardwright_core::{Content, Session};
use serde_json::{Value, json};

use crate::support::repository_path;

fn game() -> Value {
    json!({ "package": { "packageId": "game", "version": "1.0.0", "dependencies": ["standard"] },
        "cards": { "jab": { "cost": 1, "art": "res://jab.png", "tags": ["a", "b"], "values": { "hit": 3, "more": 1 },
            "effects": [{ "damage": "values.hit" }] } },
        "reward-pools": { "loot": { "entries": [{ "cardId": "jab", "weight": 2 }] } },
        "entities": { "hero": {} },
        "runs": { "run": { "playerId": "hero", "startingCards": ["jab"] }, "heir": { "extends": "run" } } })
}

/// Each mod is its files by their names without `.json`. They are in the folders `m0`, `m1` and so on, with those ids.
fn open(mods: &[Value]) -> Content {
    let (mut files, names) = (Vec::new(), (0..mods.len()).map(|index| format!("m{index}")).collect::<Vec<_>>());
    for (folder, package) in names.iter().map(String::as_str).zip(mods).chain([("game", &game())]) {
        files.push((format!("{folder}/package.json"), json!({ "packageId": folder, "version": "1.0.0" }).to_string()));
        let text = |own: &Value| own.as_str().map_or(own.to_string(), str::to_owned);
        files.extend(
            package.as_object().unwrap().iter().map(|(name, own)| (format!("{folder}/{name}.json"), text(own))),
        );
    }
    let content = Content::open_with_mods(&MemoryFiles::new(files), "game", &names);
    assert!(content.is_valid(), "{:?}", content.problems());
    content
}

fn patch(mut fields: Value) -> Value {
    fields["$override"] = json!("patch");
    json!({ "cards": { "jab": fields } })
}

fn needing(id: &str, dependency: &str, mut files: Value) -> Value {
    files["package"] = json!({ "packageId": id, "version": "1.0.0", "dependencies": [dependency] });
    files
}

fn jab(content: &Content) -> &Value {
    content.definition("cards", "jab").unwrap()
}

fn codes(content: &Content) -> Vec<String> {
    content.problems().iter().map(|problem| format!("{} {}", problem.code, problem.file)).collect()
}

fn loaded(content: &Content) -> Vec<bool> {
    content.mods().iter().map(|own| own.is_loaded).collect()
}

#[test]
fn different_fields_both_apply_and_the_later_wins_the_same_one() {
    let both = open(&[
        patch(json!({ "cost": 2, "values": { "hit": 9 } })),
        patch(json!({ "cost": 2, "values": { "more": 4 } })),
    ]);
    assert_eq!((&jab(&both)["values"], codes(&both)), (&json!({ "hit": 9, "more": 4 }), vec![]));
    let mods = [patch(json!({ "cost": 2 })), patch(json!({ "Cost": 0 }))];
    let same = open(&mods);
    assert_eq!((&jab(&same)["cost"], codes(&same)), (&json!(0), vec!["mod_conflict m1/cards.json".into()]));
    assert!(same.problems()[0].message.contains("m0/cards.json:1"));
    let meant = open(&[needing("m0", "m1", mods[0].clone()), mods[1].clone()]);
    assert_eq!((&jab(&meant)["cost"], codes(&meant)), (&json!(2), vec![]));
    let twins = open(&[json!({ "cards": { "new": { "cost": 1 } } }), json!({ "cards": { "new": { "cost": 2 } } })]);
    assert_eq!((&twins.definition("cards", "new").unwrap()["cost"], codes(&twins).len()), (&json!(2), 1));
}

#[test]
fn lists_are_added_to_and_taken_from() {
    let entries = |change: Value| json!({ "cards": { "new": {} }, "reward-pools": { "loot": { "$override": "patch", "entries": change } } });
    let content = open(&[
        patch(json!({ "tags": { "$append": ["c"] } })),
        patch(json!({ "tags": { "$append": "d", "$remove": ["a"] } })),
        entries(json!({ "$remove": [{ "cardId": "jab" }], "$append": [{ "cardId": "new" }] })),
    ]);
    assert_eq!((&jab(&content)["tags"], codes(&content)), (&json!(["b", "c", "d"]), vec![]));
    assert_eq!(content.definition("reward-pools", "loot").unwrap()["entries"], json!([{ "cardId": "new" }]));
    let replaced = open(&[patch(json!({ "tags": { "$append": ["c"] } })), patch(json!({ "tags": ["z"] }))]);
    assert_eq!(codes(&replaced), ["mod_conflict m1/cards.json"]);
    let wrong = open(&[patch(json!({ "effects": { "$append": [{ "apply": "nothing" }] } }))]);
    assert_eq!(codes(&wrong), ["mod_left_out m0", "unknown_reference m0/cards.json"]);
}

#[test]
fn a_broken_mod_is_left_out_whole_and_the_others_stay() {
    let good = |index: usize| json!({ "cards": { format!("card{index}"): {} } });
    for (broken, code) in [
        (json!({ "cards": "{ \"a\": " }), "invalid_json"),
        (json!({ "package": "{}" }), "missing_field"),
        (json!({ "package": { "packageId": "m0", "version": "1" } }), "duplicate_package"),
        (json!({ "cards": { "jab": {} } }), "duplicate_id"),
        (json!({ "cards": { "a": { "effects": [{ "dmage": 1 }] } } }), "unknown_field"),
        // The error then lies in the game's own file.
        (patch(json!({ "values": { "hit": null } })), "invalid_formula"),
        (needing("m1", "absent", json!({})), "missing_package"),
        (needing("m1", "../../elsewhere", json!({})), "missing_package"),
        (
            json!({ "runs": { "heir": { "$override": "patch", "startingCards": { "$append": ["jab"] } } } }),
            "nothing_to_override",
        ),
        (json!({ "translations/pt": { "Jab": 3 } }), "wrong_type"),
    ] {
        let content = open(&[good(0), broken, good(2), good(3)]);
        assert_eq!((loaded(&content), content.mods()[1].errors[0].code), (vec![true, false, true, true], code));
        assert_eq!(content.revision(), open(&[good(0), good(2), good(3)]).revision());
    }
    let unknown = json!({ "cards": { "a": { "effects": [{ "apply": "nothing" }] } } });
    let content = open(&[unknown.clone(), needing("m1", "m0", good(1)), good(2), unknown]);
    assert_eq!(loaded(&content), [false, false, true, false]);
}

#[test]
fn a_mod_names_its_own_pictures_and_what_the_game_names() {
    for (art, expected) in [("art\\a.PNG", "mod://m0/art/a.PNG"), ("res://jab.png", "res://jab.png")] {
        assert_eq!(jab(&open(&[patch(json!({ "art": art }))]))["art"], expected);
    }
    let arts =
        ["../m1/a.png", "/etc/a.png", "C:/a.png", "a.tres", "a.svg", "res://other.png", "user://a.png", "uid://abc"];
    let others = [json!({ "metadata": { "scene": [" USER://a.tscn"] } }), json!({ "metadata": { "art": "a.gd" } })];
    for fields in arts.map(|art| json!({ "art": art })).into_iter().chain(others) {
        assert_eq!(open(&[patch(fields.clone())]).mods()[0].errors[0].code, "forbidden_path", "{fields}");
    }
}

#[test]
fn a_save_names_its_mods_and_goes_on_without_them() {
    let with = open(&[
        json!({ "cards": { "new": {} }, "runs": { "run": { "$override": "patch", "startingCards": { "$append": ["new"] } } } }),
    ]);
    let (session, without) = (Session::start(&with, "run", 1).unwrap(), open(&[]));
    let mut restored = Session::restore_sharing(&session.save_text(), Some(&without)).unwrap();
    assert_eq!(
        (json!(restored.mods()), restored.state_hash()),
        (json!([{ "id": "m0", "version": "1.0.0" }]), session.state_hash())
    );
    assert!(restored.migrate(&without, true).unwrap().losses[0].contains("new"));
    assert_eq!(restored.mods(), []);
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

const MANIFEST: &[u8] = br#"{ "packageId": "mine", "version": "1" }"#;
const CARDS: &[u8] = br#"{ "new": { "art": "art/a.png" } }"#;

fn open_zip(zip: &[u8]) -> (Content, MemoryFiles) {
    let manifest = game()["package"].to_string();
    let files = MemoryFiles::new([("game/package.json", manifest.as_bytes()), ("mine.ZIP", zip)]);
    (Content::open_with_mods(&files, "game", &["mine.ZIP"]), files)
}

#[test]
fn a_zip_is_read_however_it_was_made() {
    let picture = std::fs::read(repository_path("content/mods/smugglers/art/cutlass.png")).unwrap();
    for (folder, slash) in [("", "/"), ("mine/", "/"), ("mine\\", "\\"), ("./", "/")] {
        let names = ["package.json", "cards.json", "art/a.png", "translations/pt-BR.json"]
            .map(|name| format!("{folder}{}", name.replace('/', slash)));
        let junk = ("__MACOSX/mine/._cards.json", &b"\0"[..]);
        let (content, files) = open_zip(&zipped(&[
            junk,
            (&names[0], MANIFEST),
            (&names[1], CARDS),
            (&names[2], &picture),
            (&names[3], br#"{ "a": "b" }"#),
        ]));
        assert_eq!((codes(&content), &*content.mods()[0].translations["pt_BR"]["a"]), (vec![], "b"), "{folder}");
        assert_eq!(content.mod_picture(&files, "mod://mine/art/a.png").unwrap().unwrap().bytes, picture);
    }
}

#[test]
fn a_zip_or_a_picture_past_the_limits_is_refused() {
    let whole = zipped(&[("package.json", MANIFEST), ("cards.json", &vec![b' '; 17 << 20])]);
    assert_eq!(open_zip(&whole).0.mods()[0].errors[0].code, "file_too_large");
    assert_eq!(open_zip(&whole[..whole.len() / 2]).0.mods()[0].errors[0].code, "missing_package");
    let mut wide = std::fs::read(repository_path("content/mods/smugglers/art/cutlass.png")).unwrap();
    wide[16..20].copy_from_slice(&4097u32.to_be_bytes());
    for (picture, cause) in [(&wide[..], "4097 by 192"), (b"[gd_resource type=\"Texture2D\"]", "not a PNG")] {
        let (content, files) =
            open_zip(&zipped(&[("package.json", MANIFEST), ("cards.json", CARDS), ("art/a.png", picture)]));
        assert!(content.check_mod_pictures(&files)[0].message.contains(cause));
    }
}

#[test]
#[cfg(unix)]
fn no_link_or_path_leads_out_of_its_folder() {
    let top = tempfile::tempdir().unwrap();
    let (folder, outside) = (top.path().join("mine"), top.path().join("mine too"));
    [&folder, &outside].into_iter().for_each(|path| std::fs::create_dir(path).unwrap());
    std::fs::write(folder.join("package.json"), MANIFEST).unwrap();
    std::fs::write(outside.join("cards.json"), CARDS).unwrap();
    std::fs::copy(repository_path("content/mods/smugglers/art/cutlass.png"), outside.join("a.png")).unwrap();
    std::os::unix::fs::symlink(outside.join("a.png"), folder.join("a.png")).unwrap();
    let open = || Content::open_with_mods(&DiskFiles, &repository_path("content/duel"), &[folder.to_str().unwrap()]);
    for path in ["a.png", "../mine too/a.png", outside.join("a.png").to_str().unwrap()] {
        assert!(open().mod_picture(&DiskFiles, &format!("mod://mine/{path}")).unwrap().is_err(), "{path}");
    }
    for (name, target) in [("cards.json", outside.join("cards.json")), ("cards", outside.clone())] {
        std::os::unix::fs::symlink(target, folder.join(name)).unwrap();
        assert!(open().mods()[0].errors[0].message.contains("outside the mod"), "{name}");
        std::fs::remove_file(folder.join(name)).unwrap();
    }
}
