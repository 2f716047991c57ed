use cardwright_core::package::{DiskFiles, MemoryFiles};
use cardwright_core::{Content, scenario};

use crate::{assert_refused, lines, many};

const MANIFEST: &str = r#"{ "packageId": "game", "version": "1.0.0", "dependencies": ["standard"] }"#;

fn package(files: &[(&str, String)]) -> MemoryFiles {
    let files = files.iter().map(|(name, text)| (format!("game/{name}.json"), text.as_str()));
    files.chain([("game/package.json".to_owned(), MANIFEST)]).collect()
}

#[track_caller]
fn assert_package_refused(what: &str, cause: &str, files: &[(&str, String)]) {
    let files = package(files);
    assert_refused(what, cause, || lines(Content::open(&files, "game").problems().iter().filter(|own| own.is_error())));
}

fn card(fields: &str) -> [(&'static str, String); 1] {
    [("cards", format!(r#"{{ "card": {{ {fields} }} }}"#))]
}

fn object(count: usize, member: &str) -> String {
    format!("{{{}}}", many(count, member))
}

#[test]
fn a_file_of_any_size_on_disk() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("package.json"), MANIFEST).unwrap();
    std::fs::File::create(folder.path().join("cards.json")).unwrap().set_len(4 << 30).unwrap();
    let open = || lines(Content::open(&DiskFiles, folder.path().to_str().unwrap()).problems());
    assert_refused("a 4 GiB file", "limit of 16 MiB", open);
}

#[test]
fn files_that_pass_a_limit_only_together() {
    let names = ["cards/a", "cards/b", "cards/c", "cards/d"];
    let padded = names.map(|name| (name, format!("{{}}{}", " ".repeat(12 << 20))));
    assert_package_refused("48 MiB in four files", "limit of 32 MiB", &padded);
    let full = names.map(|name| (name, format!(r#"{{ "{name}": {{ "metadata": [{}] }} }}"#, "0,".repeat(400_000))));
    assert_package_refused("1,600,000 values in four files", "limit of 1000000 values", &full);
}

#[test]
fn nesting() {
    assert_package_refused("a million brackets", "limit of 84", &[("cards", "[".repeat(1_000_000))]);
}

#[test]
fn long_lists_and_maps() {
    let effects = format!(r#""effects": [{}]"#, many(16_385, r#"{ "type": "CUE" }"#));
    assert_package_refused("16,385 effects", "at most 16384 entries", &card(&effects));
    let prices = format!(r#""basePrices": {}"#, object(16_385, r##""r#": 1"##));
    assert_package_refused("16,385 prices", "at most 16384 entries", &card(&prices));
}

#[test]
fn many_definitions() {
    assert_package_refused("32,769 formulas", "at most 32768", &[("formulas", object(32_769, r##""f#": "1""##))]);
    assert_package_refused("257 resources", "at most 256", &[("resources", object(254, r##""r#": {}"##))]);
    // `standard` has two.
    let modes = |count| [("modes", object(count, r##""m#": { "extends": "standard" }"##))];
    assert_package_refused("65 modes", "at most 64", &modes(63));
    assert_eq!(Content::open(&package(&modes(62)), "game").problems(), []);
}

#[test]
fn long_deep_and_multiplying_formulas() {
    let cost = |formula: String| card(&format!(r#""cost": "{formula}""#));
    assert_package_refused("a 1 MB formula", "at most 4096 bytes", &cost("1+".repeat(500_000) + "1"));
    assert_package_refused("4,000 brackets", "at most 64 levels", &cost("(".repeat(4000)));
    let tenfold = (0..8).map(|level| format!(r#""f{level}": "{}0""#, format!("f{} + ", level + 1).repeat(10)));
    let tenfold = format!(r#"{{ {}, "f8": "1" }}"#, tenfold.collect::<Vec<_>>().join(","));
    assert_package_refused("a formula of 10^8 parts", "256 uses", &[("formulas", tenfold)]);
    let (wide, wider) = (format!("{}1", "1+".repeat(20)), format!("{}wide", "wide+".repeat(90)));
    let formulas = ("formulas", format!(r#"{{ "wide": "{wide}", "wider": "{wider}" }}"#));
    let cards = ("cards", object(3000, r##""c#": { "cost": "wider" }"##));
    assert_package_refused("3,000 uses of a large formula", "at most 1000000 parts", &[formulas, cards]);
}

#[test]
fn a_fault_in_every_card() {
    let typos = object(5000, r##""c#": { "cots": 1 }"##);
    assert_package_refused("5,000 misspelt fields", "only the first 1000", &[("cards", typos)]);
    let strays = object(5000, r##""c#": { "effects": [{ "type": "APPLY_STATUS", "statusId": "gone#" }] }"##);
    assert_package_refused("5,000 unknown ids", "only the first 1000", &[("cards", strays)]);
}

#[test]
fn large_scenarios() {
    for (what, cause, text) in [
        ("1,001 cases", "at most 1000 entries", format!(r#"{{ "cases": [{}] }}"#, many(1001, "{}"))),
        ("16,385 steps", "at most 16384 entries", format!(r#"{{ "steps": [{}] }}"#, many(16_385, "{}"))),
        ("257 actors", "at most 256 entries", format!(r#"{{ "actors": {} }}"#, object(257, r##""a#": {}"##))),
    ] {
        let files = MemoryFiles::new([("test.json", text)]);
        assert_refused(what, cause, || lines(&scenario::run(&files, "test.json")[0].problems));
    }
}

#[cfg(unix)]
#[test]
fn a_folder_of_scenarios_whose_links_loop() {
    let folder = tempfile::tempdir().unwrap();
    (0..10).for_each(|index| std::os::unix::fs::symlink(".", folder.path().join(index.to_string())).unwrap());
    let run = || lines(&scenario::run_all(&DiskFiles, folder.path().to_str().unwrap())[0].problems);
    assert_refused("ten links to their own folder", "does a link form a loop?", run);
}

#[test]
fn named_formulas_that_are_each_as_deep_as_allowed_fit_a_small_stack() {
    let level = |level| format!(r#""f{level}": "{}f{}{}""#, "abs(".repeat(62), level + 1, ")".repeat(62));
    let formulas = format!(r#"{{ {}, "f7": "1" }}"#, (0..7).map(level).collect::<Vec<_>>().join(","));
    let body = || assert_package_refused("434 levels of formulas", "at most 64 levels", &[("formulas", formulas)]);
    std::thread::Builder::new().stack_size(1 << 20).spawn(body).unwrap().join().unwrap();
}
