//! Bots pursue the content's objective, and reports show it.

use cardwright_core::Content;
use cardwright_core::sim::{Bot, Simulation, Tally};
use serde_json::{Value, json};

use crate::arena::content;

/// One round, with the energy for one card: `rob` gives 7 loot and costs 5 health, and `beg` gives 2 loot.
fn heist(of_run: Value, of_encounter: Value) -> Content {
    let loot =
        |amount| json!({ "type": "MODIFY_RESOURCE", "targetResource": "loot", "flatValue": amount, "target": "SELF" });
    let wound = json!({ "type": "DAMAGE", "flatValue": 5, "target": "SELF" });
    content(json!({
        "resources": { "loot": { "defaultCurrent": 0 } },
        "cards": { "rob": { "cost": 3, "effects": [loot(7), wound] }, "beg": { "cost": 3, "effects": [loot(2)] } },
        "encounters": { "fight": { "enemies": [], "objective": of_encounter,
            "endings": [{ "condition": "round > 1", "outcome": "Victory" }] } },
        "runs": { "run": { "resources": { "loot": 0 }, "objective": of_run } } }))
}

const LOOT: &str = "owner.resources.loot.current";

fn simulation(content: &Content, bot: Bot) -> Simulation {
    Simulation::new(content, "run", "fight", bot, 1).unwrap()
}

#[test]
fn bots_pursue_the_objective_instead_of_health() {
    for bot in [Bot::Greedy, Bot::Search] {
        let outcome = |of_run, of_encounter| {
            let summary = simulation(&heist(of_run, of_encounter), bot).fights(0..5).summary();
            (summary.mean_health, summary.objective.map(|mean| mean.value))
        };
        assert_eq!(outcome(Value::Null, Value::Null), (100.0, None), "{bot}");
        assert_eq!(outcome(json!(LOOT), Value::Null), (95.0, Some(7.0)), "{bot}");
        assert_eq!(
            outcome(json!(LOOT), json!(format!("{LOOT} + 2 * hero.resources.health.current"))),
            (100.0, Some(202.0))
        );
    }
}

#[test]
fn reports_comparisons_and_shards_carry_it() {
    let [ours, theirs] = [LOOT.into(), format!("{LOOT} * 3")].map(|objective| heist(json!(objective), Value::Null));
    let simulation = simulation(&ours, Bot::Greedy).versus(simulation(&theirs, Bot::Greedy));
    let carried = |tally: Tally| serde_json::from_str::<Tally>(&serde_json::to_string(&tally).unwrap()).unwrap();
    let tally = carried(simulation.fights(0..2)).merged(carried(simulation.fights(2..5)));
    assert_eq!(tally.summary().difference.unwrap().objective.unwrap().value, 14.0);
    let report = simulation.shard(0, tally).report();
    assert!(report.to_string().contains("Objective     21.00"), "{report}");
    assert!(report.html().contains("Objective<b>7.0</b>"));
    assert!(report.csv().lines().any(|row| row.starts_with("B-A") && row.ends_with(",14,14,14")), "{}", report.csv());
}

#[test]
fn an_objective_that_fails_is_a_fault() {
    let summary = simulation(&heist(json!("1 / (round - round)"), Value::Null), Bot::Greedy).fights(0..1).summary();
    assert_eq!(summary.faults[0].error.place.as_deref(), Some("objective"));
}
