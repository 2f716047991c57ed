//! The cache of card variants stays bounded, and its generations change nothing that a game can see.

use allocation_counter::measure;
use cardwright_core::sim::{Bot, Settings, Simulation};
use cardwright_core::{Command, Content, Session};
use serde_json::{Map, Value, json};

use crate::arena::{content, fight, play};

/// Three generations of about 4 MiB: the content's first one, a full one that is still in use, and the newest.
const BOUND: u64 = 16 << 20;

/// `test` gives `blade` one of eight upgrades at random. Every order of upgrades is another variant, and each variant
/// has 100 effects, which makes it more than 50 kB.
fn smithy() -> Value {
    let rune = |value| json!({ "maxApplications": 999, "patches": [{ "type": "effect_numeric", "value": value }] });
    let runes: Map<_, _> = (1..=8).map(|value| (format!("rune{value}"), rune(value))).collect();
    let option = |id| {
        let upgrade = json!({ "type": "UPGRADE_CARD", "upgradeId": id, "cards": { "definitionIds": ["blade"] } });
        json!({ "label": id, "effects": [upgrade] })
    };
    let choice = json!({ "kind": "Option", "random": true, "options": runes.keys().map(option).collect::<Vec<_>>() });
    json!({
        "card-upgrades": runes,
        "cards": {
            "blade": { "cost": 9, "effects": vec![json!({ "flatValue": 1 }); 100] },
            "test": { "effects": [{ "type": "CHOOSE", "choice": choice }] } } })
}

fn preview_and_play(session: &mut Session) {
    let command = play(session);
    assert!(session.preview(&command).error.is_none());
    session.submit(&command).unwrap();
    session.submit(&Command::EndTurn).unwrap();
}

#[test]
fn a_long_session_of_previews_keeps_little_memory() {
    let mut session = fight(&content(smithy()), 1);
    // That is 800 variants, or more than 40 MB.
    let peak = measure(|| (0..100).for_each(|_| preview_and_play(&mut session))).bytes_max;
    assert!(peak < BOUND, "{peak} bytes");
}

#[test]
fn many_short_sessions_keep_little_memory() {
    let content = content(smithy());
    let play_one = |seed| {
        let mut session = fight(&content, seed);
        (0..5).for_each(|_| preview_and_play(&mut session));
    };
    let peak = measure(|| (0..30).for_each(play_one)).bytes_max;
    assert!(peak < BOUND, "{peak} bytes");
}

fn simulation(content: &Content, bot: Bot, max_rounds: u32) -> Simulation {
    let mut settings = Settings::default();
    (settings.encounter, settings.bot, settings.max_rounds) = (Some("fight".to_owned()), bot, max_rounds);
    Simulation::with(content, "run", &settings).unwrap()
}

#[test]
fn a_simulation_keeps_little_memory() {
    let simulation = simulation(&content(smithy()), Bot::Random, 20);
    let memory = measure(|| drop(simulation.fights(0..100)));
    assert!(memory.bytes_total > 3 * BOUND && memory.bytes_max < BOUND, "{memory:?}");
}

#[test]
fn a_warm_fight_that_upgrades_cards_allocates_nothing() {
    let sharpen = json!({ "type": "UPGRADE_CARD", "cards": { "definitionIds": ["jab"] } });
    let cheapen = json!({ "type": "MODIFY_CARD", "lifetime": "Turn", "cards": { "definitionIds": ["jab"] },
        "cardChange": { "cost": { "operation": "Set", "value": 0 } } });
    let upgrade = json!({ "patches": [{ "type": "effect_numeric", "value": 2 }] });
    let content = content(json!({ "cards": {
        "jab": { "cost": 1, "effects": [{ "flatValue": 3 }], "upgrade": upgrade },
        "hone": { "effects": [sharpen, cheapen] } } }));
    let simulation = simulation(&content, Bot::Random, 200);
    let count = |fights| measure(|| drop(simulation.fights(0..fights))).count_total;
    let (cold, warming, all) = (count(300), count(300), count(400));
    assert!(cold > warming, "the first fights must compile variants");
    assert_eq!(all, warming);
}

/// The smithy, with cards whose variants lie in each place that a state has for them: in a pile, among the cards that
/// the fight was entered with, and in a channel.
fn smithy_with_channel() -> Value {
    let mut definitions = smithy();
    let sharpen = json!({ "type": "UPGRADE_CARD", "upgradeId": "rune1", "lifetime": "Run",
        "cards": { "definitionIds": ["jab", "ritual"] } });
    definitions["cards"]["jab"] = json!({ "effects": [{ "flatValue": 1 }] });
    definitions["cards"]["ritual"] = json!({ "channel": { "turns": 1 }, "effects": [{ "flatValue": 2 }] });
    definitions["cards"]["test"] = json!({ "effects": [sharpen] });
    definitions["entities"]["foe"] = json!({ "resources": { "health": 900 } });
    definitions["relics"]["whetstone"] = json!({ "triggers": [{ "on": "Gained", "effects": [sharpen] }] });
    definitions["runs"]["run"]["startingRelics"] = json!(["whetstone"]);
    definitions
}

/// Adds more than a generation of variants, so that whatever is next added has another number.
fn flood(content: &Content) {
    for first in 1..=8 {
        for count in 1..=12 {
            let upgrades = [vec![format!("rune{first}")], vec!["rune1".to_owned(); count]].concat();
            content.describe_upgraded_card("blade", &upgrades.iter().map(String::as_str).collect::<Vec<_>>()).unwrap();
        }
    }
}

#[test]
fn a_session_plays_the_same_across_generations() {
    let [calm, flooded] = [(); 2].map(|()| content(smithy_with_channel()));
    let (mut expected, mut session) = (fight(&calm, 1), fight(&flooded, 1));
    let hand = |session: &Session| session.zone("hand", None).unwrap().cards;
    let submit = |session: &mut Session, step: &str| match step {
        "end" => session.submit(&Command::EndTurn),
        "undo" => session.undo(true),
        // With no flood between these two, the new fight has the cards as the old one's entry kept them.
        "retry" => session.submit(&Command::Retry).and_then(|_| session.submit(&Command::start_encounter("fight"))),
        card => {
            let instance = hand(session).iter().find(|held| &*held.id == card).unwrap().instance;
            session.submit(&Command::play(instance, (card != "test").then_some("foe")))
        }
    };
    for step in ["test", "ritual", "end", "undo", "end", "jab", "retry", "jab"] {
        flood(&flooded);
        assert_eq!(session.preview(&Command::EndTurn), expected.preview(&Command::EndTurn), "before {step}");
        assert_eq!(submit(&mut session, step).unwrap(), submit(&mut expected, step).unwrap(), "{step}");
        assert_eq!((hand(&session), session.state_hash()), (hand(&expected), expected.state_hash()), "{step}");
    }
    assert_eq!(session.verify_journal().unwrap(), expected.verify_journal().unwrap());
}

#[test]
fn a_simulation_gives_the_same_across_generations() {
    let [calm, flooded] = [(); 2].map(|()| content(smithy_with_channel()));
    for bot in [Bot::Random, Bot::Greedy] {
        let (expected, simulation) = (simulation(&calm, bot, 3), simulation(&flooded, bot, 3));
        flood(&flooded);
        assert_eq!(simulation.fights(0..5), expected.fights(0..5), "{bot}");
    }
}
