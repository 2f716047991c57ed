//! The score game of `content/score`.

use cardwright_core::package::DiskFiles;
use cardwright_core::sim::{Bot, Settings, Simulation, Summary};
use cardwright_core::{Command, Content, Session};

use crate::examples::scenarios::run_and_replay;
use crate::support::repository_path;

fn open() -> Content {
    let content = Content::open(&DiskFiles, &repository_path("content/score"));
    assert_eq!(content.problems(), []);
    content
}

#[test]
fn its_scenarios_pass() {
    for file in ["table", "shapes", "charms"] {
        let reports = run_and_replay(&DiskFiles, &repository_path(&format!("content/score/tests/{file}.json")));
        assert!(reports.len() >= 7 && reports.iter().all(|report| report.passed), "{reports:#?}");
    }
}

#[test]
fn a_round_deals_eight_cards_and_lists_each_play_and_discard() {
    let mut session = Session::start(&open(), "score", 1).unwrap();
    session.submit(&Command::start_encounter("round")).unwrap();
    assert_eq!(session.legal_commands().len(), 2 * (8 + 28 + 56 + 70 + 56));
}

fn rounds(bot: Bot, count: u64) -> Summary {
    let settings: Settings = crate::simulation::bots::settings(Some("round"), bot, 1);
    let summary = Simulation::with(&open(), "score", &settings).unwrap().fights(0..count).summary();
    assert_eq!((summary.unfinished_fights, summary.faulty_fights), (0, 0), "{bot}");
    summary
}

#[test]
fn every_bot_finishes_and_those_that_think_beat_the_random_one() {
    let points = |summary: Summary| summary.objective.unwrap().value;
    let random = points(rounds(Bot::Random, 30));
    assert!(points(rounds(Bot::Greedy, 6)) > 2.0 * random);
    assert!(points(rounds(Bot::Search, 2)) > 2.0 * random);
}
