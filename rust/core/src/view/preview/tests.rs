//! Merging outcomes changes no figure. `GENERATED_GAMES` sets how many games are tried.

use cardwright_stress::{Dice, Generator};
use serde_json::{Value, json};

use super::Preview;
use crate::package::MemoryFiles;
use crate::{Command, Content, Session};

/// What chance does to cards and intents, and each way in which a rule can then depend on that.
const PARTS: &str = include_str!("parts.json");

/// A small game in which every card has one effect of chance, and then one that may depend on it.
fn game_of_parts(dice: &mut Dice) -> Value {
    let parts: Value = serde_json::from_str(PARTS).unwrap();
    let any = |list: &str, dice: &mut Dice| dice.any(parts[list].as_array().unwrap()).unwrap().clone();
    let mut game = parts["definitions"].clone();
    let mut deck = Vec::new();
    for id in ["a", "b", "c", "d", "e"] {
        let mut effects = vec![any("chances", dice)];
        effects.extend(dice.one_in(3).then(|| any("moves", dice)));
        effects.push(any("readers", dice));
        let triggers: Vec<Value> = dice.one_in(3).then(|| any("cardTriggers", dice)).into_iter().collect();
        let tags = [dice.pick(&["red", "blue"]), dice.pick(&["plain", "plain", "retain", "ethereal"])];
        game["cards"][id] = json!({ "cost": dice.below(2), "tags": tags, "effects": effects, "components": triggers,
            "decomposeRewards": { "energy": dice.below(3) },
            "upgrade": { "patches": [{ "type": "tags", "add": ["keen"] }] } });
        deck.extend(vec![id; 1 + usize::from(dice.one_in(3))]);
    }
    deck.rotate_left(dice.below(3));
    let triggers: Vec<Value> = dice.one_in(2).then(|| any("statusTriggers", dice)).into_iter().collect();
    game["status-effects"]["watch"] = json!({ "triggers": triggers });
    game["runs"]["run"]["startingCards"] = json!(deck);
    game["encounters"]["fight"]["firstSide"] = json!(dice.pick(&["player", "enemy"]));
    game
}

fn open(mut definitions: Value) -> Content {
    definitions["package"] = json!({ "packageId": "game", "version": "1.0.0", "dependencies": ["standard"] });
    let files =
        definitions.as_object().unwrap().iter().map(|(kind, all)| (format!("game/{kind}.json"), all.to_string()));
    let content = Content::open(&MemoryFiles::new(files), "game");
    assert!(content.is_valid(), "{:#?}", content.problems());
    content
}

/// Every figure with its name.
fn figures(preview: &Preview) -> Vec<(String, f64)> {
    let mut figures = vec![
        ("asks".to_owned(), f64::from(preview.asks)),
        ("failure".to_owned(), preview.failure_chance),
        ("victory".to_owned(), preview.victory_chance),
        ("defeat".to_owned(), preview.defeat_chance),
    ];
    for (actor, outlook) in &preview.actors {
        figures.push((format!("{actor} defeat"), outlook.defeat_chance));
        for (id, spread) in outlook.resources.iter().chain(&outlook.statuses) {
            let parts = [("minimum", spread.minimum.get()), ("maximum", spread.maximum.get()), ("mean", spread.mean)];
            figures.extend(parts.map(|(part, value)| (format!("{actor} {id} {part}"), value)));
        }
    }
    figures
}

/// Returns whether merging spared any path.
fn compare(session: &Session, command: &Command) -> bool {
    let (merged, whole) = (session.preview(command), session.preview_without_merging(command));
    if !(merged.exact && whole.exact) {
        return false;
    }
    let (ours, theirs) = (figures(&merged), figures(&whole));
    assert_eq!(ours.len(), theirs.len(), "{command:?}: {ours:?} against {theirs:?}");
    for ((name, ours), (expected_name, expected)) in ours.into_iter().zip(theirs) {
        let is_equal = name == expected_name && (ours - expected).abs() <= 1e-9 * expected.abs().max(1.0);
        assert!(is_equal, "{command:?}: {name} is {ours}, but {expected_name} is {expected}");
    }
    assert_eq!((merged.certain, &merged.events), (whole.certain, &whole.events), "{command:?}");
    merged.paths < whole.paths
}

/// Returns how often merging spared a path.
fn compare_along(game: Value, seed: u64) -> u32 {
    let (content, mut dice, mut spared) = (open(game), Dice::new(seed), 0);
    let mut session = Session::start(&content, "run", seed).unwrap();
    for _ in 0..10 {
        let mut commands = session.legal_commands();
        if commands.is_empty() {
            commands.extend(content.ids("encounters").first().map(|id| Command::start_encounter(*id)));
        }
        let Some(command) = dice.any(&commands) else { break };
        spared += u32::from(compare(&session, command));
        _ = session.submit_silently(command);
    }
    spared
}

fn compare_in_games(usual_count: u64, game: fn(u64) -> Value) {
    let count = std::env::var("GENERATED_GAMES").map_or(usual_count, |count| count.parse().unwrap());
    let spared = (0..count).map(|seed| {
        let spared = std::panic::catch_unwind(|| compare_along(game(seed), seed));
        spared.unwrap_or_else(|_| panic!("in game {seed}: {}", game(seed)))
    });
    assert!(spared.sum::<u32>() > 0);
}

#[test]
fn merging_changes_no_figure_in_games_made_to_depend_on_chance() {
    compare_in_games(200, |seed| game_of_parts(&mut Dice::new(seed)));
}

#[test]
fn merging_changes_no_figure_in_generated_campaigns() {
    compare_in_games(10, |seed| Generator::new(seed).campaign());
}
