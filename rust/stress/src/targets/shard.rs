//! A shard file. It is reported in every form, alone and merged with a sound one.

use std::sync::LazyLock;

use cardwright_core::Content;
use cardwright_core::sim::{Settings, Shard, Simulation, Summary};
use serde_json::json;

use crate::package;
use crate::repository::{FILES, TEXTS};

/// For each of a few simulations, a shard to alter and the next one to merge it with.
static PAIRS: LazyLock<Vec<[Shard; 2]>> = LazyLock::new(|| {
    let prepare = |content: &Content, encounter: Option<&str>| {
        let mut settings = Settings::default();
        (settings.encounter, settings.counts_cards) = (encounter.map(str::to_owned), true);
        Simulation::with(content, "run", &settings).unwrap()
    };
    let expedition = Content::open(&*FILES, "tests/fixtures/expedition");
    let faulty = package(json!({
        "cards": { "jab": { "displayName": "=<b>\"Jab\";+\n", "effects": [
            { "type": "DAMAGE", "formulaValue": "9 / (target.resources.health.current - 1)" }] } },
        "entities": { "hero": {}, "rat": { "resources": { "health": 10 } } },
        "encounters": { "cellar": { "enemies": ["rat"] } },
        "runs": { "run": { "playerId": "hero", "startingCards": ["jab"] } },
    }));
    let fight = || prepare(&faulty, Some("cellar"));
    let all = [prepare(&expedition, None), fight(), fight().versus(fight())];
    all.iter()
        .map(|simulation| [0, 3].map(|first| simulation.shard(first, simulation.fights(first..first + 3))))
        .collect()
});

pub(super) fn run(input: &[u8]) -> bool {
    let Ok(shard) = Shard::read("input", input) else { return false };
    check(&shard);
    assert!(shard.clone().merged("twin", shard.clone()).is_err(), "a shard is merged with itself");
    for [_, next] in PAIRS.iter() {
        let [forth, back] = [(&shard, next), (next, &shard)].map(|(a, b)| a.clone().merged("other", b.clone()));
        assert_eq!(forth.is_ok(), back.is_ok(), "the order of shards decides whether they merge");
        forth.iter().chain(&back).for_each(check);
    }
    true
}

fn check(shard: &Shard) {
    let (text, report) = (shard.text(), shard.report());
    assert_eq!(Shard::read("written", text.as_bytes()).map(|own| own.text()), Ok(text), "its own text is refused");
    check_figures(report.summary());
    assert!(!report.to_string().is_empty() && serde_json::to_string(&report).is_ok());
    let html = report.html();
    assert!(!html.contains("<b>\"") && !html.contains("<script"), "text has become markup");
    // Every other part lies within quotes.
    let bare: String = report.csv().split('"').step_by(2).collect();
    let mut widths = bare.lines().map(|row| row.split(',').count());
    let columns = widths.next();
    assert!(widths.all(|width| Some(width) == columns), "text has left its cell");
}

fn check_figures(summary: &Summary) {
    let rates = summary
        .cards
        .iter()
        .flat_map(|card| [card.pick_rate, card.play_rate, card.win_rate_with, card.win_rate_without]);
    let rates = rates.chain(summary.encounters.iter().map(|encounter| encounter.win_rate));
    let shares =
        rates.map(|rate| rate.interval).chain([summary.win_rate_interval]).flat_map(|rate| [rate.low, rate.high]);
    // Rounding may take an end a little past its bound.
    assert!(shares.chain([summary.win_rate]).all(|share| (-1e-9..1.0 + 1e-9).contains(&share)), "a share is no share");
    let differences =
        summary.difference.iter().flat_map(|difference| [difference.win_rate, difference.health, difference.turns]);
    let means = differences.map(|mean| mean.interval).chain([summary.turns_interval, summary.health_interval]);
    assert!(
        means.flatten().all(|interval| interval.low.is_finite() && interval.high.is_finite()),
        "a figure is not finite"
    );
    summary.versus.iter().for_each(|rival| check_figures(rival));
}

pub(super) fn seeds(_: usize) -> Vec<Vec<u8>> {
    let fixture = TEXTS["tests/fixtures/shard/v1.json"].clone();
    PAIRS.iter().map(|[first, _]| first.text()).chain([fixture]).map(String::into_bytes).collect()
}
