//! Whole runs and every scenario, boiled down to hashes that every platform must agree on.

use std::fmt::Write;

use cardwright_core::package::MemoryFiles;
use cardwright_core::sim::Bot;
use cardwright_core::{Command, Content, Session, scenario};
use serde_json::json;

use crate::repository::Texts;
use crate::{Dice, Generator, decide, package};

const EXPEDITION: &str = "tests/fixtures/expedition";
/// Each with a run `run`. Their hashes are pinned, so they are fixtures and not the game's own content.
const PACKAGES: [&str; 3] = [EXPEDITION, "tests/fixtures/run", "tests/fixtures/decks"];
const GENERATED_GAMES: u64 = 6;
/// Both retry the fights that they lose.
#[derive(Clone, Copy, PartialEq)]
enum Player {
    /// Tries everything, nonsense included, for 200 commands or to the end of the course.
    Erratic,
    /// The search bot, which must reach the end of the course.
    Able,
}

impl Player {
    fn most_commands(self) -> u32 {
        if self == Self::Able { 2000 } else { 200 }
    }

    fn decide(self, session: &Session, dice: &mut Dice) -> Command {
        match self {
            Self::Erratic => decide(session, dice),
            Self::Able if session.run_view().is_over => Command::Retry,
            Self::Able => session.suggest(Bot::Search, 1, dice.below(1 << 16) as u64).unwrap().unwrap(),
        }
    }
}

/// One run of the bot.
pub struct Played {
    /// The content, the seed, the number of commands and the last state hash.
    pub line: String,
    /// Of every state hash, event and trace on the way, and of the last save.
    pub digest: String,
}

fn play(name: &str, content: &Content, run: &str, seed: u64, player: Player) -> Played {
    let (mut session, mut dice) = (Session::start(content, run, seed).unwrap(), Dice::new(seed));
    let (mut digest, mut commands) = (blake3::Hasher::new(), 0);
    let is_complete = |session: &Session| session.course().is_some_and(|course| course.is_complete);
    while commands < player.most_commands() && !is_complete(&session) {
        let command = player.decide(&session, &mut dice);
        let preview = (commands == 12).then(|| session.preview(&command));
        let outcome = session.submit_traced(&command);
        digest.update(json!([command, preview, outcome, session.state_hash()]).to_string().as_bytes());
        commands += 1;
    }
    assert!(player == Player::Erratic || is_complete(&session), "{name} is not played to its end");
    let save = session.save_text();
    assert_eq!(Session::restore(&save).unwrap().state_hash(), session.state_hash());
    let end = if is_complete(&session) { " to the end" } else { "" };
    let line = format!("{name}, seed {seed}, {commands} commands{end}: {}", session.state_hash());
    Played { line, digest: digest.update(save.as_bytes()).finalize().to_string() }
}

/// The runs whose lines are in `tests/fixtures/parity/runs.txt`.
pub fn pinned_runs(files: &MemoryFiles) -> Vec<Played> {
    let written = |folder, player| play(folder, &Content::open(files, folder), "run", u64::MAX, player);
    let generated = |seed| play("generated", &package(Generator::new(seed).campaign()), "run", seed, Player::Erratic);
    let erratic = PACKAGES.into_iter().map(|folder| written(folder, Player::Erratic));
    erratic.chain([written(EXPEDITION, Player::Able)]).chain((0..GENERATED_GAMES).map(generated)).collect()
}

/// The pinned lines, and after a blank line what is only compared between platforms.
pub fn report(texts: &Texts) -> String {
    let (files, mut report) = (MemoryFiles::new(texts), String::new());
    let pinned = pinned_runs(&files);
    pinned.iter().for_each(|run| _ = writeln!(report, "{}", run.line));
    report.push('\n');
    pinned.iter().for_each(|run| _ = writeln!(report, "{}, by way of {}", run.line, run.digest));
    for folder in
        texts.keys().filter_map(|path| path.strip_suffix("/package.json")).filter(|own| own.starts_with("content/"))
    {
        let content = Content::open(&files, folder);
        for run in content.ids("runs") {
            let has_course = Session::start(&content, run, 1).unwrap().course().is_some();
            for player in [Player::Erratic].into_iter().chain(has_course.then_some(Player::Able)) {
                let Played { line, digest } = play(&format!("{folder} {run}"), &content, run, 1, player);
                _ = writeln!(report, "{line}, by way of {digest}");
            }
        }
    }
    let scenarios = scenario::run_all(&files, "tests/scenarios").into_iter();
    for scenario::Report { file, name, passed, state_hash, .. } in
        scenarios.filter(|report| report.state_hash.is_some())
    {
        _ = writeln!(report, "{file}, {name:?}, passed {passed}: {}", state_hash.unwrap_or_default());
    }
    report
}
