//! Whole runs of the demo for each bot, the share of one that is spent outside fights, and opening many mods.

use std::time::Instant;

use cardwright_core::Content;
use cardwright_core::package::DiskFiles;
use cardwright_core::sim::{Bot, Settings, Simulation};
use serde_json::{Map, Value, json};

const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../content/demo");
/// An unoptimised build only shows that this works.
const SCALE: u64 = if cfg!(debug_assertions) { 1 } else { 100 };

/// The least of several tries, since each does the same work.
fn milliseconds<T>(tries: usize, work: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        let _kept = work();
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..tries).map(once).fold(f64::MAX, f64::min)
}

/// The milliseconds of one run, and the stops that it enters.
fn time_runs(content: &Content, bot: Bot, count: u64) -> (f64, f64) {
    let mut settings = Settings::default();
    (settings.bot, settings.effort) = (bot, 2);
    let simulation = Simulation::with(content, "causeway", &settings).unwrap();
    let floors = simulation.fights(0..count).summary().floors;
    let entered: u64 = floors.iter().map(|floor| floor.survival.hits + floor.ended).sum();
    (milliseconds(3, || simulation.fights(0..count)) / count as f64, entered as f64 / count as f64)
}

/// Writes a package of these files, and gives its folder.
fn write(top: &tempfile::TempDir, id: &str, mut files: Value) -> String {
    let folder = top.path().join(id);
    std::fs::create_dir(&folder).unwrap();
    files["package"] =
        json!({ "packageId": id, "version": "1.0.0", "dependencies": [{ "packageId": "saltwick", "path": DEMO }] });
    for (kind, definitions) in files.as_object().unwrap() {
        std::fs::write(folder.join(format!("{kind}.json")), definitions.to_string()).unwrap();
    }
    folder.display().to_string()
}

fn runs() {
    let (demo, top) = (Content::open(&DiskFiles, DEMO), tempfile::tempdir().unwrap());
    let random = time_runs(&demo, Bot::Random, 20 * SCALE);
    println!("A run of the random bot: {:.3} ms, for {:.1} stops", random.0, random.1);
    for (bot, count) in [(Bot::Greedy, SCALE), (Bot::Search, SCALE.div_ceil(10))] {
        let (time, stops) = time_runs(&demo, bot, count);
        println!("A run of the {bot} bot: {time:.1} ms, for {stops:.1} stops; {:.0}x the random one", time / random.0);
    }
    // With each fight won as it starts, a run does only what lies between fights, and sets each fight up.
    let won = json!({ "$override": "patch", "enemies": [] });
    let encounters: Map<_, _> = demo.ids("encounters").into_iter().map(|id| (id.to_owned(), won.clone())).collect();
    let walkover = Content::open(&DiskFiles, &write(&top, "walkover", json!({ "encounters": encounters })));
    let (time, stops) = time_runs(&walkover, Bot::Random, 20 * SCALE);
    let share = 100.0 * (time / stops) / (random.0 / random.1);
    println!("Outside fights, for each stop: about {share:.0}% of the random bot's time; target 20%");
}

/// Each mod has 20 cards and 2 relics, and adds to a table of the game's.
fn mods(count: usize) {
    let top = tempfile::tempdir().unwrap();
    let files = |mods: std::ops::Range<usize>| {
        let named = |each: usize, definition: Value| -> Map<_, _> {
            (mods.start * each..mods.end * each).map(|number| (format!("new_{number}"), definition.clone())).collect()
        };
        let card = json!({ "cost": 1, "art": "art/card.png", "tags": ["attack"], "effects": [{ "damage": 6 }, { "apply": "weak" }] });
        let relic = json!({ "triggers": [{ "boundary": "StartEncounter", "effects": [{ "block": 4 }] }] });
        let entries = vec![json!({ "encounterId": "toll" }); mods.len()];
        json!({ "cards": named(20, card), "relics": named(2, relic),
            "encounter-tables": { "deeps": { "$override": "patch", "entries": { "$append": entries } } } })
    };
    let whole = write(&top, "whole", files(0..count));
    let parts: Vec<_> = (0..count).map(|index| write(&top, &format!("mod{index}"), files(index..index + 1))).collect();
    let open_parts = || Content::open_with_mods(&DiskFiles, DEMO, &parts);
    assert_eq!(open_parts().ids("cards"), Content::open(&DiskFiles, &whole).ids("cards"));
    let (one, many) = (milliseconds(9, || Content::open(&DiskFiles, &whole)), milliseconds(9, open_parts));
    println!("{count} mods: {many:.1} ms, against {one:.1} ms as one package: {:.2}x; target 2x", many / one);
    std::fs::write(format!("{}/cards.json", parts[count / 2]), r#"{ "a": { "effects": [{ "apply": "none" }] } }"#)
        .unwrap();
    println!("  with one that does not compile: {:.1}x", milliseconds(3, open_parts) / one);
}

fn main() {
    runs();
    mods(50);
    mods(250);
}
