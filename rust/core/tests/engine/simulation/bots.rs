use cardwright_core::sim::{Bot, Settings, Simulation, Summary};
use cardwright_core::{Command, Content, Session};
use serde_json::{Value, json};

use crate::run_support::*;
use crate::support::duel;

pub(crate) fn settings(encounter: Option<&str>, bot: Bot, effort: u32) -> Settings {
    let mut settings = Settings::default();
    (settings.encounter, settings.bot, settings.effort) = (encounter.map(str::to_owned), bot, effort);
    settings
}

pub(crate) fn summary(content: &Content, settings: &Settings, count: u64) -> Summary {
    Simulation::with(content, "run", settings).unwrap().fights(0..count).summary()
}

fn advice(session: &Session) -> Option<Command> {
    session.suggest(Bot::Search, 10, 0).unwrap()
}

#[test]
fn search_beats_greedy_which_beats_random() {
    let expedition = variant("expedition", |_| ());
    for (content, run, encounter, count) in [(&duel(), "duel", Some("duel"), 60), (&expedition, "run", None, 16)] {
        for pair in [[Bot::Random, Bot::Greedy], [Bot::Greedy, Bot::Search]] {
            let [weaker, stronger] =
                pair.map(|bot| Simulation::with(content, run, &settings(encounter, bot, 3)).unwrap());
            let both = weaker.versus(stronger).fights(0..count).summary();
            let (difference, rival) = (both.difference.unwrap(), both.versus.unwrap());
            // Weak bots win no run, and differ in how far they get.
            let has_more = difference.health.interval.unwrap().low > 0.0 || rival.fights > both.fights + count;
            assert!(has_more && difference.win_rate.value >= 0.0, "{pair:?} in {run}: {difference:?}");
            assert_eq!((rival.faulty_fights, rival.unfinished_fights), (0, 0));
        }
    }
}

/// The same to the player, with other future rolls and the draw pile reversed below its top `seen` cards.
fn twin(session: &Session, seen: usize) -> Session {
    let save = tampered(&session.save_text(), |payload| {
        payload["state"]["streams"]["seed"] = json!(987_654);
        let piles = payload["state"]["piles"].as_array_mut().unwrap();
        for pile in piles.iter_mut().filter(|pile| pile["zone"] == "draw") {
            pile["cards"].as_array_mut().unwrap()[seen..].reverse();
        }
    });
    Session::restore_sharing(&save, Some(session.content())).unwrap()
}

#[test]
fn no_advice_depends_on_hidden_order_or_future_rolls() {
    let content = variant("expedition", |all| {
        let cards = ["sift", "peek", "gamble", "cut", "parry", "flurry", "wall"];
        all["runs"]["run"]["startingCards"] = cards.map(|id| json!({ "cardId": id, "count": 3 })).into();
    });
    let (mut session, mut compared, mut in_choices, mut other_futures) = (start(&content), 0, 0, 0);
    while let Some(command) = session.suggest(Bot::Search, 1, 0).unwrap().filter(|_| compared < 80) {
        let is_asked = session.pending_choice().is_some();
        // A waiting command may have shown the top three cards. One that reshuffled has used up real rolls.
        if !is_asked
            || session.zone("draw", None).unwrap().count > 3 && !session.zone("discard", None).unwrap().cards.is_empty()
        {
            let mut other = twin(&session, if is_asked { 3 } else { 0 });
            assert_eq!(instances(&other, "hand"), instances(&session, "hand"));
            for bot in [Bot::Greedy, Bot::Search] {
                assert_eq!(other.suggest(bot, 1, 0), session.suggest(bot, 1, 0), "{bot} after {compared}");
            }
            let mut real = session.clone();
            let have_ended =
                [&mut real, &mut other].map(|session| session.submit(&Command::EndTurn).is_ok()) == [true; 2];
            other_futures += u32::from(have_ended && instances(&real, "hand") != instances(&other, "hand"));
            (compared, in_choices) = (compared + 1, in_choices + u32::from(is_asked));
        }
        session.submit(&command).unwrap();
    }
    assert!(compared == 80 && in_choices >= 3 && other_futures > 25, "{compared}, {in_choices}, {other_futures}");
}

/// A hero who dies at the enemy's first turn, with these cards.
fn last_stand(cards: Value, deck: Value) -> Content {
    variant("expedition", |all| {
        all["cards"].as_object_mut().unwrap().extend(cards.as_object().unwrap().clone());
        all["runs"]["run"] = json!({ "playerId": "hero", "startingCards": deck });
        all["entities"]["hero"]["resources"]["health"] = json!(1);
        all["entities"]["wolf"]["ai"] = json!({ "moves": ["bite"] });
    })
}

#[test]
fn search_wins_no_more_often_than_the_best_blind_choice() {
    let kill = |chance: f64| json!([{ "type": "DAMAGE", "flatValue": 99, "chance": chance }]);
    let draw = json!([{ "type": "CARD_ZONE_FLOW", "target": "SELF", "cardZoneFlowId": "draw" }]);
    let cards = json!({
        "dig": { "cost": 3, "tags": ["innate"], "effects": draw },
        "flip": { "cost": 3, "tags": ["innate"], "effects": kill(0.5) },
        "filler": { "cost": 9, "tags": ["innate"] },
        "winner": { "cost": 0, "effects": kill(1.0) },
        "dud": { "cost": 9 },
    });
    let content = last_stand(cards, json!(["dig", "flip", "filler", "filler", "filler", "winner", "dud"]));
    // Either play wins half the time. Whoever saw the top card or the roll would win three times in four.
    let win_rate = summary(&content, &settings(Some("wolf"), Bot::Search, 3), 400).win_rate;
    assert!((win_rate - 0.5).abs() < 0.09, "{win_rate}");
}

#[test]
fn search_finds_a_kill_that_takes_three_cards_in_order_and_a_choice() {
    let options = json!([
        { "label": "Heal", "effects": [{ "type": "HEAL", "target": "SELF", "flatValue": 1 }] },
        { "label": "Grow", "effects": [{ "type": "APPLY_STATUS", "target": "SELF", "statusId": "strength", "statusStacks": 9 }] },
    ]);
    let stance = json!({ "cost": 2, "effects": [{ "type": "CHOOSE", "target": "SELF", "choice": { "kind": "Option", "options": options } }] });
    // 8 + (3 + 9) * 1.5 * 3 is 62; nothing less than all four cards in order reaches it.
    let content = variant("expedition", |all| {
        all["cards"]["stance"] = stance;
        all["runs"]["run"] =
            json!({ "playerId": "hero", "startingCards": ["flurry", "crack", "stance", "surge", "cut"] });
        all["entities"]["hero"]["resources"]["health"] = json!(1);
        all["entities"]["wolf"] = json!({ "resources": { "health": 62 }, "ai": { "moves": ["bite"] } });
    });
    assert_eq!(summary(&content, &settings(Some("wolf"), Bot::Search, 10), 5).wins, 5);
}

#[test]
fn bots_that_think_leave_a_harmful_card_unplayed() {
    let hurt = json!([{ "type": "APPLY_STATUS", "target": "SELF", "statusId": "poison", "statusStacks": 9 }]);
    let [harmful, inert] = [hurt, json!([])].map(|effects| {
        variant("expedition", |all| {
            all["cards"]["pebble"] = json!({ "cost": 0, "effects": effects });
            all["runs"]["run"]["startingCards"] = json!(["pebble", "pebble", "cut", "cut", "parry"]);
        })
    });
    for bot in [Bot::Greedy, Bot::Search] {
        let health = |content| summary(content, &settings(Some("wolf"), bot, 3), 10).mean_health;
        // Each play of it would cost at least 9.
        assert!(health(&harmful) > health(&inert).max(40.0) - 2.0, "{bot}");
    }
}

fn prepared(course: Value, edit: impl FnOnce(&mut Value)) -> Session {
    start(&variant("expedition", |all| {
        all["runs"]["run"]["course"] = course;
        all["cards"]["gamble"]["effects"][0] = json!({ "type": "DAMAGE", "flatValue": 30 });
        edit(all);
    }))
}

#[test]
fn search_takes_the_strong_reward_and_passes_over_the_useless_one() {
    for (pool, wanted) in [(json!(["pebble", "gamble"]), Some("gamble")), (json!(["pebble"]), None)] {
        let entries: Vec<_> = pool.as_array().unwrap().iter().map(|id| json!({ "cardId": id })).collect();
        let course = json!([{ "actionId": "loot" }, { "encounterId": "bear" }]);
        let mut session = prepared(course, |all| all["reward-pools"]["loot"] = json!({ "entries": entries }));
        submit_all(&mut session, [Command::Advance { option: 0 }]);
        let taken = match advice(&session) {
            Some(Command::Claim { item, .. }) => Some(session.offers()[0].items[item as usize].id.clone()),
            _ => None,
        };
        assert_eq!(taken.as_deref(), wanted);
    }
}

#[test]
fn search_rests_when_wounded_and_otherwise_removes_its_worst_card() {
    let at_camp = |health: u32| {
        let camp = json!({ "options": [{ "actionId": "rest" }, { "actionId": "purge" }] });
        prepared(json!([camp, { "encounterId": "bear" }]), |all| {
            all["entities"]["hero"]["resources"]["health"] = json!({ "current": health, "max": 70 });
            all["runs"]["run"]["startingCards"] = json!(["gamble", "pebble", "parry", "parry", "parry", "cut"]);
        })
    };
    assert_eq!(advice(&at_camp(15)), Some(Command::Advance { option: 0 }));
    let mut session = at_camp(70);
    assert_eq!(advice(&session), Some(Command::Advance { option: 1 }));
    submit_all(&mut session, [Command::Advance { option: 1 }]);
    assert_eq!(advice(&session), Some(Command::Pick { pick: 2 }));
}

/// A deck of exactly five cards, with the strong `gamble` (6) in the reserve.
fn with_reserve(course: Value) -> Session {
    prepared(course, |all| {
        let group = json!({ "groupId": "deck", "minimum": 5, "maximum": 5, "allowDuplicateDefinitions": true,
            "catalog": {}, "addsGainedCards": true });
        all["deck-composition-policies"] = json!({ "five": { "groups": [group], "editWindows": ["OutsideCombat"] } });
        all["modes"] = json!({ "five": { "extends": "standard.composed", "deckCompositionPolicyId": "five" } });
        all["runs"]["run"]["modeId"] = json!("five");
        all["runs"]["run"]["startingCards"] = json!(["cut", "cut", "parry", "parry", "pebble", "gamble"]);
    })
}

#[test]
fn search_keeps_its_loadout_for_the_first_fight_and_then_swaps_in_a_better_card() {
    let mut session = with_reserve(json!([{ "encounterId": "rats" }, { "encounterId": "bear" }]));
    let mut decks = Vec::new();
    while let Some(command) = advice(&session) {
        decks.extend(matches!(command, Command::Advance { .. }).then(|| groups(&session)[0].contains(&6)));
        submit_all(&mut session, [command]);
    }
    assert_eq!(decks, [false, true]);
}

#[test]
fn any_bot_refills_a_deck_that_has_fallen_short() {
    let mut session = with_reserve(json!([{ "actionId": "purge" }, { "encounterId": "rats" }]));
    submit_all(&mut session, [Command::Advance { option: 0 }, Command::Pick { pick: 1 }]);
    let repair = session.suggest(Bot::Random, 1, 0).unwrap().unwrap();
    submit_all(&mut session, [repair, Command::Advance { option: 0 }]);
    assert_eq!(instances(&session, "hand"), [2, 3, 4, 5, 6]);
}

#[test]
fn search_still_takes_the_turn_after_a_card_that_ends_one() {
    // Nothing here is hidden or random, so only the new turn tells the bot to plan again.
    let content = variant("expedition", |all| {
        let blow = json!([{ "type": "DAMAGE", "flatValue": 10 }, { "type": "END_TURN", "target": "SELF" }]);
        all["actions"]["lunge"] = json!({ "effects": blow });
        all["entities"]["hero"]["abilities"] = json!(["lunge"]);
        all["runs"]["run"] = json!({ "playerId": "hero" });
        all["entities"]["wolf"]["ai"] = json!({ "moves": ["nip"] });
    });
    let summary = summary(&content, &settings(Some("wolf"), Bot::Search, 3), 1);
    assert_eq!((summary.wins, summary.mean_turns, summary.mean_commands), (1, 4.0, 4.0));
}

#[test]
fn search_drops_a_play_along_with_the_one_that_paid_for_it() {
    let content = variant("expedition", |all| {
        let price = json!({ "type": "DAMAGE", "target": "SELF", "flatValue": 15 });
        all["cards"]["surge"]["effects"].as_array_mut().unwrap().push(price);
        all["cards"]["pebble"]["cost"] = json!(4);
        all["runs"]["run"]["startingCards"] = json!(["surge", "pebble"]);
    });
    let mut session = start(&content);
    submit_all(&mut session, [Command::start_encounter("wolf")]);
    assert_eq!(advice(&session), Some(Command::EndTurn));
}

#[test]
fn search_stops_planning_a_turn_that_has_no_end() {
    let content = variant("expedition", |all| {
        let draw = json!({ "type": "CARD_ZONE_FLOW", "target": "SELF", "cardZoneFlowId": "draw" });
        all["cards"]["pebble"] = json!({ "cost": 0, "effects": [draw] });
        all["runs"]["run"] = json!({ "playerId": "hero", "startingCards": [{ "cardId": "pebble", "count": 10 }] });
        all["entities"]["wolf"] = json!({ "resources": { "health": 40 } });
    });
    // Allocations stand for work, and are the same on any machine.
    let work = |bot, max_rounds| {
        let mut settings = settings(Some("wolf"), bot, 2);
        settings.max_rounds = max_rounds;
        allocation_counter::measure(|| assert_eq!(summary(&content, &settings, 1).unfinished_fights, 1)).count_total
    };
    let [greedy, search] = [Bot::Greedy, Bot::Search].map(|bot| work(bot, 3) - work(bot, 1));
    assert!(search < 2 * greedy, "two more rounds take {search} allocations, against {greedy}");
}
