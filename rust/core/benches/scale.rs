//! How time and memory grow from the usual size to ten times that, in each direction that a game can grow.

use std::time::Instant;

use allocation_counter::measure;
use cardwright_core::package::MemoryFiles;
use cardwright_core::sim::{Settings, Simulation};
use cardwright_core::{Command, Content, Session};
use serde_json::{Map, Value, json};

const ROUNDS: usize = 9;
const TIMED_COMMANDS: usize = 200;
const MEASURES: [&str; 9] = ["open", "command", "listing", "simulate", "undo", "save", "restore", "content", "session"];

#[derive(Clone, Copy)]
struct Size {
    defined: usize,
    owned: usize,
    enemies: usize,
    /// On every actor, each with an influence on every hit.
    statuses: usize,
    journal: usize,
}

const USUAL: Size = Size { defined: 200, owned: 30, enemies: 3, statuses: 3, journal: 500 };

/// A fight that never ends.
fn package(size: Size) -> MemoryFiles {
    let table = |prefix: &str, count, entry: &dyn Fn(usize) -> Value| {
        Value::from((0..count).map(|index| (format!("{prefix}{index}"), entry(index))).collect::<Map<_, _>>())
    };
    let cards = table("card", size.defined, &|index| {
        let target = if index % 3 == 0 { "ALL_ENEMIES" } else { "TARGET" };
        json!({ "cost": 1, "tags": ["attack"], "effects": [{ "type": "DAMAGE", "target": target, "flatValue": 1 + index % 7 }] })
    });
    let influence = json!({ "channel": "effect_amount", "bucket": "add", "value": 0.125, "requiredTags": ["attack"] });
    let statuses = table("status", size.statuses, &|_| json!({ "influences": [influence] }));
    let apply =
        |(index, target)| json!({ "type": "APPLY_STATUS", "target": target, "statusId": format!("status{index}") });
    let afflictions: Vec<_> =
        (0..size.statuses).flat_map(|index| [(index, "SELF"), (index, "TARGET")]).map(apply).collect();
    let actions = json!({
        "afflict": { "effects": afflictions },
        "bite": { "tags": ["attack"], "effects": [{ "type": "DAMAGE", "flatValue": 1 }] },
    });
    let lasting = json!({ "health": 10_000_000 });
    let ai = json!({ "opening": ["afflict"], "moves": ["bite"] });
    let owned: Vec<_> = (0..size.owned).map(|index| format!("card{}", index % USUAL.owned)).collect();
    let files = [
        ("package", json!({ "packageId": "game", "version": "1.0.0", "dependencies": ["standard"] })),
        ("cards", cards),
        ("status-effects", statuses),
        ("actions", actions),
        ("entities", json!({ "hero": { "resources": lasting }, "wolf": { "resources": lasting, "ai": ai } })),
        ("encounters", json!({ "fight": { "enemies": vec!["wolf"; size.enemies] } })),
        ("runs", json!({ "run": { "playerId": "hero", "startingCards": owned } })),
    ];
    MemoryFiles::new(files.map(|(kind, file)| (format!("game/{kind}.json"), file.to_string())))
}

fn timed<T>(seconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *seconds += start.elapsed().as_secs_f64();
    result
}

/// Returns the seconds spent on commands and on listing them.
fn play(session: &mut Session, commands: usize) -> [f64; 2] {
    let [mut playing, mut listing] = [0.0; 2];
    for _ in 0..commands {
        let legal = timed(&mut listing, || session.legal_commands());
        timed(&mut playing, || session.submit(&legal[0])).unwrap();
    }
    [playing, listing]
}

/// What `make` returns, and the bytes that this holds.
fn weighed<T>(make: impl FnOnce() -> T) -> (T, f64) {
    let mut made = None;
    let bytes = measure(|| made = Some(make())).bytes_current;
    (made.unwrap(), bytes as f64)
}

/// The seconds that a command of the random bot takes.
fn simulate(content: &Content) -> f64 {
    let (mut settings, mut seconds) = (Settings::default(), 0.0);
    (settings.encounter, settings.max_rounds) = (Some("fight".to_owned()), 20);
    let simulation = Simulation::with(content, "run", &settings).unwrap();
    let commands = timed(&mut seconds, || simulation.fights(0..20)).summary().mean_commands;
    seconds / commands
}

/// Each of [`MEASURES`]: times, and then two sizes.
fn round(size: Size) -> [f64; 9] {
    let (files, [mut open, mut undo, mut save, mut restore]) = (package(size), [0.0; 4]);
    let (content, content_bytes) = weighed(|| timed(&mut open, || Content::open(&files, "game")));
    let (mut session, session_bytes) = weighed(|| {
        let mut session = Session::start(&content, "run", 1).unwrap();
        session.submit(&Command::start_encounter("fight")).unwrap();
        play(&mut session, size.journal);
        session
    });
    let text = timed(&mut save, || session.save_text());
    timed(&mut restore, || Session::restore_sharing(&text, Some(&content))).unwrap();
    let [command, listing] = play(&mut session, TIMED_COMMANDS);
    timed(&mut undo, || (0..64).try_for_each(|_| session.undo(true).map(drop))).unwrap();
    [open, command, listing, simulate(&content), undo, save, restore, content_bytes, session_bytes]
}

fn main() {
    let row =
        |title: &str, cells: [String; 9]| println!("{title:<26}{}", cells.map(|cell| format!("{cell:>9}")).concat());
    row("ten times the", MEASURES.map(str::to_owned));
    for (title, size) in [
        ("cards defined (2,000)", Size { defined: 10 * USUAL.defined, ..USUAL }),
        ("cards owned (300)", Size { owned: 10 * USUAL.owned, ..USUAL }),
        ("enemies (30)", Size { enemies: 10 * USUAL.enemies, ..USUAL }),
        ("statuses on each (30)", Size { statuses: 10 * USUAL.statuses, ..USUAL }),
        ("journal entries (5,000)", Size { journal: 10 * USUAL.journal, ..USUAL }),
    ] {
        let rounds: Vec<_> = (0..ROUNDS).map(|_| (round(USUAL), round(size))).collect();
        let median = |measure: usize| {
            let mut ratios: Vec<_> = rounds.iter().map(|(usual, large)| large[measure] / usual[measure]).collect();
            ratios.sort_by(f64::total_cmp);
            format!("{:.1}x", ratios[ROUNDS / 2])
        };
        row(title, std::array::from_fn(median));
    }
}
