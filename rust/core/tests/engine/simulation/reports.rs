use std::sync::mpsc::channel;

use cardwright_core::sim::{Bot, Job, Simulation, Tally};
use serde_json::json;

use crate::run_support::*;
use crate::simulation::bots::{settings, summary};
use crate::support::duel;

#[test]
fn tallies_merge_exactly_in_any_order_and_through_text() {
    let content = variant("expedition", |_| ());
    let [ours, theirs] = [Bot::Greedy, Bot::Search].map(|bot| {
        let mut settings = settings(None, bot, 1);
        settings.counts_cards = true;
        Simulation::with(&content, "run", &settings).unwrap()
    });
    let simulation = ours.versus(theirs);
    let carried = |tally: Tally| serde_json::from_str::<Tally>(&serde_json::to_string(&tally).unwrap()).unwrap();
    let parts = [2..4, 0..1, 1..2].map(|numbers| carried(simulation.fights(numbers)));
    assert_eq!(parts.into_iter().fold(Tally::default(), Tally::merged), simulation.fights(0..4));
}

fn duels() -> Simulation {
    Simulation::new(&duel(), "duel", "duel", Bot::Random, 1).unwrap()
}

#[test]
fn a_job_plays_each_number_once_on_any_number_of_threads() {
    for (numbers, threads) in [(7..108, 0), (7..108, 1), (7..108, 3), (u64::MAX - 2..u64::MAX, 8)] {
        let (report, reports) = channel();
        let job = Job::start(duels(), numbers.clone(), threads, move |played| report.send(played).unwrap()).unwrap();
        job.wait();
        assert_eq!((job.is_done(), job.progress()), (true, 1.0));
        assert_eq!(reports.try_iter().sum::<u64>(), numbers.end - numbers.start);
        assert_eq!(job.tally(), (duels().fights(numbers), true));
    }
}

#[test]
fn a_job_without_threads_is_put_down_within_a_fight_and_ends_the_same() {
    let searches = || Simulation::new(&duel(), "duel", "duel", Bot::Search, 1).unwrap();
    let (job, mut steps) = (Job::start(searches(), 0..1, 0, drop).unwrap(), 0);
    while !job.is_done() {
        job.run_while(|| false);
        steps += 1;
    }
    // A decision has 60 playouts at the usual effort, and a duel several turns.
    assert!(steps > 120, "{steps}");
    assert_eq!(job.tally(), (searches().fights(0..1), true));
}

#[test]
fn a_cancelled_job_keeps_what_it_played_and_gives_no_shard() {
    let (report, reports) = channel();
    let job = Job::start(duels(), 0..u64::MAX, 1, move |played| report.send(played).unwrap()).unwrap();
    let first_batch = reports.recv().unwrap();
    job.cancel();
    job.wait();
    let played = first_batch + reports.try_iter().sum::<u64>();
    assert_eq!(job.tally(), (duels().fights(0..played), false));
    assert!(job.is_done() && job.shard().is_none());
}

#[test]
#[should_panic = "planted"]
fn a_panic_on_a_worker_reaches_the_caller() {
    let job = Job::start(duels(), 0..100, 2, |_| panic!("planted")).unwrap();
    job.wait();
    job.tally();
}

#[test]
fn counting_cards_changes_no_fight() {
    let (content, mut settings) = (variant("expedition", |_| ()), settings(Some("pack"), Bot::Random, 1));
    let plain = summary(&content, &settings, 100);
    settings.counts_cards = true;
    let mut counted = summary(&content, &settings, 100);
    assert_eq!((plain.cards.len(), std::mem::take(&mut counted.cards).len()), (0, 16));
    assert_eq!(plain, counted);
}

#[test]
fn the_figures_of_a_game_that_one_pick_decides_are_as_worked_out() {
    // The offer is a card that wins or one that does nothing. The wolf kills in the first round.
    let content = variant("expedition", |all| {
        all["runs"]["run"] = json!({ "playerId": "hero", "startingCards": [],
            "course": [{ "actionId": "loot" }, { "encounterId": "wolf" }] });
        all["reward-pools"]["loot"] = json!({ "entries": [{ "cardId": "gamble" }, { "cardId": "pebble" }] });
        all["cards"]["gamble"]["effects"][0] = json!({ "type": "DAMAGE", "flatValue": 40 });
        all["entities"]["hero"]["resources"]["health"] = json!(10);
        all["entities"]["wolf"]["ai"] = json!({ "moves": ["bite"] });
    });
    let mut settings = settings(None, Bot::Greedy, 1);
    settings.counts_cards = true;
    let summary = summary(&content, &settings, 100);
    let (wins, card) = (summary.wins, |id: &str| summary.cards.iter().find(|card| &*card.id == id).unwrap());
    assert!((30..70).contains(&wins), "{wins}");
    assert_eq!((summary.runs, summary.fights, summary.mean_health), (Some(100), 100, wins as f64 / 10.0));
    let figures = |id| {
        let counted = card(id);
        let [with, without] = [counted.win_rate_with, counted.win_rate_without];
        [counted.pick_rate, counted.play_rate, with, without, counted.win_rate_if_picked, counted.win_rate_if_passed]
            .map(|rate| (rate.hits, rate.of))
    };
    let (won, lost) = ((wins, wins), (0, 100 - wins));
    assert_eq!(figures("gamble"), [(wins, 100), won, won, lost, won, lost]);
    assert_eq!(figures("pebble"), [(100 - wins, 100), (100 - wins, 100 - wins), lost, won, lost, won]);
    assert_eq!((card("gamble").played, card("cut").remark), (wins, Some("never seen")));
    let wolf = &summary.encounters[0];
    assert_eq!((wolf.win_rate.hits, wolf.mean_turns, wolf.mean_health_lost), (wins, 1.0, (100 - wins) as f64 / 10.0));
    let filled = summary.health_histogram.iter().filter(|bin| bin.count > 0).map(|bin| (bin.up_to, bin.count));
    assert_eq!(filled.collect::<Vec<_>>(), [(0, 100 - wins), (10, wins)]);
}

#[test]
fn an_endless_fight_or_combo_is_given_up() {
    let content = variant("expedition", |all| {
        all["runs"]["run"]["course"] = json!([{ "encounterId": "wolf" }]);
        all["entities"]["wolf"] = json!({ "resources": { "health": 40 } });
        all["entities"]["hero"]["abilities"] = json!(["hum"]);
        all["actions"]["hum"] = json!({});
        all["runs"]["run"]["startingCards"] = json!([]);
    });
    for (encounter, bot) in [(Some("wolf"), Bot::Random), (None, Bot::Random), (None, Bot::Greedy), (None, Bot::Search)]
    {
        let mut settings = settings(encounter, bot, 1);
        settings.max_rounds = 3;
        let summary = summary(&content, &settings, 2);
        assert_eq!((summary.unfinished_fights, summary.wins, summary.mean_turns), (2, 0, 3.0), "{bot}");
        assert_eq!((summary.mean_health, summary.health_histogram[0].count), (0.0, 2), "{bot}");
        let fought: Vec<_> =
            summary.encounters.iter().map(|encounter| (encounter.mean_turns, encounter.mean_health_lost)).collect();
        assert_eq!(fought, if encounter.is_some() { vec![] } else { vec![(3.0, 70.0)] }, "{bot}");
    }
}

/// The rat waits until the random bot has all but surely played its three jabs, and then bites once and flees.
#[test]
fn a_history_that_is_first_read_late_has_been_counted_from_the_start() {
    let cards = json!({ "jab": { "tags": ["attack", "exhaust"] },
        "unused": { "effects": [{ "block": "history.cards_drawn.encounter" }] } });
    let bite = json!({ "damage": "10 * run.history.cards_exhausted.encounter + run.history.cards_played.attack.run" });
    let files = [
        ("cards.json", cards),
        ("actions.json", json!({ "wait": {}, "bite": { "effects": [bite, { "flee": true }] } })),
        (
            "entities.json",
            json!({ "hero": { "resources": { "health": 100 } },
            "rat": { "resources": { "health": 1 }, "ai": { "opening": vec!["wait"; 40], "moves": ["bite"] } } }),
        ),
        ("encounters.json", json!({ "den": { "enemies": ["rat"] } })),
        ("runs.json", json!({ "run": { "playerId": "hero", "startingCards": ["jab", "jab", "jab"] } })),
    ];
    for threads in [1, 3] {
        let content = crate::content_support::open(&files.each_ref().map(|(name, json)| (*name, json.to_string())));
        let job = Job::start(Simulation::new(&content, "run", "den", Bot::Random, 1).unwrap(), 0..12, threads, drop);
        let job = job.unwrap();
        job.wait();
        assert_eq!(job.tally().0.summary().mean_health, 100.0 - 10.0 * 3.0 - 3.0);
    }
}
