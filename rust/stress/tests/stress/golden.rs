//! After a deliberate change to the rules, the state, the generator or the bot, rewrite the fixture:
//! `CARDWRIGHT_REWRITE_PARITY=1 cargo test -p cardwright-stress --test stress golden`

use cardwright_stress::golden::pinned_runs;
use cardwright_stress::repository::{FILES, path};

#[test]
fn whole_runs_keep_their_parity_hashes() {
    let lines: Vec<_> = pinned_runs(&FILES).into_iter().map(|run| run.line).collect();
    let fixture = path("tests/fixtures/parity/runs.txt");
    if std::env::var_os("CARDWRIGHT_REWRITE_PARITY").is_some() {
        std::fs::write(&fixture, lines.join("\n") + "\n").unwrap();
    }
    let pinned = std::fs::read_to_string(fixture).unwrap();
    assert_eq!(lines, pinned.lines().collect::<Vec<_>>(), "if that is meant, run with CARDWRIGHT_REWRITE_PARITY=1");
}
