use std::collections::{BTreeMap, BTreeSet};

use cardwright_core::sim::Bot;
use cardwright_core::{Content, Session};
use cardwright_stress::{Dice, Generator, History, package, play_advised, play_checked};
use serde_json::{Value, json};

/// `CARDWRIGHT_GAMES` asks for more games than the `usual` few.
pub(crate) fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("CARDWRIGHT_GAMES").map_or(usual, |games| games.parse().unwrap())
}

#[test]
fn generated_campaigns_compile() {
    let mut refusals = BTreeMap::new();
    for seed in 0..40 {
        let content = package(Generator::new(seed).campaign());
        let errors = content.problems().iter().filter(|problem| problem.is_error());
        refusals.extend(errors.map(|error| (error.message.clone(), format!("game {seed}, {}", error.path))));
    }
    assert!(refusals.is_empty(), "{refusals:#?}");
}

#[test]
fn generated_campaigns_play_soundly() {
    let mut seen = BTreeSet::new();
    for seed in seeds(12) {
        let content = package(Generator::new(seed).campaign());
        let play =
            || play_checked(Session::start(&content, "run", seed).unwrap(), History::Played, 50, &mut Dice::new(seed));
        let events =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(play)).unwrap_or_else(|_| panic!("in game {seed}"));
        seen.extend(events.iter().map(|event| json!(event)["type"].as_str().unwrap().to_owned()));
    }
    let wanted = "encounter_ended choice_requested card_changed card_created actor_joined offer_claimed rule_fault";
    let missing: Vec<_> = wanted.split_whitespace().filter(|kind| !seen.contains(*kind)).collect();
    assert!(missing.is_empty(), "the games never had {missing:?}");
}

#[test]
fn no_bot_is_ever_stuck_in_a_generated_campaign() {
    let mut completed = 0;
    for seed in seeds(8) {
        let session = Session::start(&package(Generator::new(seed).campaign()), "run", seed).unwrap();
        for (bot, length) in [(Bot::Random, 120), (Bot::Greedy, 40), (Bot::Search, 12)] {
            let play = std::panic::AssertUnwindSafe(|| play_advised(session.clone(), bot, length));
            completed += u32::from(std::panic::catch_unwind(play).unwrap_or_else(|_| panic!("in game {seed}")));
        }
    }
    assert!(completed > 0, "no game came to its end");
}

#[test]
fn the_generator_uses_every_type_of_effect() {
    let games = (0..40).flat_map(|seed| [Generator::new(seed).campaign(), Generator::new(seed).board_match()]);
    let games: String = games.map(|game| game.to_string()).collect();
    let schema = Content::schema("cards").unwrap();
    let options = schema["$defs"]["EffectType"]["oneOf"].as_array().unwrap();
    let types =
        options.iter().flat_map(|option| option["enum"].as_array().into_iter().flatten().chain(option.get("const")));
    let unused: Vec<&Value> = types.filter(|name| !games.contains(&format!("\"type\":{name}"))).collect();
    assert!(options.len() > 10 && unused.is_empty(), "add {unused:?} to `rust/stress/src/generate`");
}
