//! A run that is not over has a legal command that succeeds.

use cardwright_core::sim::Bot;
use cardwright_core::{Command, Content, ErrorCode, Outcome};
use serde_json::{Value, json};

use crate::run_support::*;
use crate::simulation::bots::{settings, summary};

const BOTS: [Bot; 3] = [Bot::Random, Bot::Greedy, Bot::Search];

fn broken() -> Value {
    json!({ "type": "DAMAGE", "target": "SELF", "formulaValue": "1 / (round - round)" })
}

fn run_action(effects: Value) -> Value {
    json!({ "actionType": "RUN", "effects": effects })
}

/// Whether the course is complete, once the bot has nothing left to advise.
#[track_caller]
fn plays_out(content: &Content, bot: Bot) -> bool {
    let mut session = start(content);
    for _ in 0..200 {
        let Some(command) = session.suggest(bot, 1, 0).unwrap() else {
            let is_complete = session.course().unwrap().is_complete;
            assert!(is_complete || session.run_view().is_over, "{bot} is stuck");
            assert!(reloaded(&session).verify_journal().is_ok());
            return is_complete;
        };
        submit_all(&mut session, [command]);
    }
    panic!("{bot} goes round in circles");
}

/// A mode that fails a command for any rule, with a relic whose trigger at this boundary always fails.
fn strict_game(boundary: &str) -> Value {
    json!({ "modes": { "strict": { "extends": "standard", "onRuleError": "FailCommand" } },
        "relics": { "jinx": { "triggers": [{ "boundary": boundary, "effects": [broken()] }] } },
        "run": { "modeId": "strict", "startingRelics": ["jinx"], "course": [{ "encounterId": "cellar" }] } })
}

#[test]
fn a_stop_whose_actions_fail_as_they_run_can_be_passed() {
    let question = json!({ "type": "CHOOSE", "choice": { "kind": "Number", "maximum": 2 } });
    for (effects, code) in [(json!([broken()]), "formula_failed"), (json!([question, broken()]), "action_unavailable")]
    {
        let content = small_game(json!({ "actions": { "train": run_action(effects) },
            "run": { "course": [{ "actionId": "train" }, { "encounterId": "cellar", "then": ["train"] }] } }));
        let session = start(&content);
        let options = session.course().unwrap().options;
        assert_eq!((options[0].refusal.as_ref().unwrap().code.as_str(), options[1].kind), (code, "pass"));
        assert_eq!(session.legal_commands(), [advance(1)]);
        for bot in BOTS {
            let simulated = summary(&content, &settings(None, bot, 1), 3);
            assert_eq!((plays_out(&content, bot), simulated.wins, simulated.faulty_fights), (true, 3, 3), "{bot}");
        }
    }
}

#[test]
fn there_is_no_pass_while_an_option_succeeds() {
    let content = small_game(json!({ "actions": { "train": run_action(json!([broken()])) },
        "run": { "course": [{ "options": [{ "actionId": "train" }, { "encounterId": "cellar" }] }] } }));
    let mut session = start(&content);
    assert_eq!(session.course().unwrap().options.len(), 2);
    assert_refused(&mut session, &advance(2), ErrorCode::OffCourse);
    for bot in BOTS {
        assert_eq!(session.suggest(bot, 1, 0).unwrap(), Some(advance(1)));
        assert_eq!(summary(&content, &settings(None, bot, 1), 8).wins, 8, "{bot}");
    }
}

#[test]
fn a_fight_that_cannot_start_can_be_passed() {
    let content = small_game(strict_game("StartEncounter"));
    assert_refused(&mut start(&content), &advance(0), ErrorCode::FormulaFailed);
    assert_eq!(start(&content).legal_commands(), [advance(1)]);
    assert!(BOTS.into_iter().all(|bot| plays_out(&content, bot)));
}

#[test]
fn a_pass_skips_a_failing_flow_of_the_last_stops_end() {
    let step = json!({ "stepId": "take", "operation": "Move", "sourceZoneId": "draw", "targetZoneId": "hand" });
    let flow =
        json!({ "flowId": "toll", "triggers": ["node.ended"], "allowedInvocations": ["Boundary"], "steps": [step] });
    let content = small_game(json!({ "card-zone-systems": { "own": { "extends": "standard", "flows": [flow] } },
        "modes": { "own": { "extends": "standard", "cardZoneSystemId": "own", "onRuleError": "FailCommand" } },
        "run": { "modeId": "own", "course": [{ "displayName": "Road" }, { "displayName": "Gate" }] } }));
    assert!(BOTS.into_iter().all(|bot| plays_out(&content, bot)));
}

#[test]
fn a_fight_in_which_nothing_succeeds_can_be_conceded_or_retried() {
    let mut game = strict_game("EndActivation");
    game["relics"]["jinx"]["triggers"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "boundary": "EndEncounter", "effects": [broken()] }));
    let content = small_game(game);
    let mut session = start(&content);
    submit_all(&mut session, [advance(0)]);
    assert_refused(&mut session, &strike(1), ErrorCode::FormulaFailed);
    assert_refused(&mut session, &Command::EndTurn, ErrorCode::FormulaFailed);
    assert_eq!(session.legal_commands(), [Command::CONCEDE]);
    submit_all(&mut session.clone(), [Command::Retry]);
    submit_all(&mut session, [Command::CONCEDE]);
    assert_eq!(session.encounter().unwrap().outcome, Some(Outcome::Defeat));
    assert!(BOTS.into_iter().all(|bot| !plays_out(&content, bot)));
}

#[test]
fn an_offer_whose_claims_all_fail_can_be_dismissed() {
    let offer = json!({ "type": "OFFER", "offer": { "offerId": "stall", "poolId": "wares" } });
    let mut session = start(&small_game(json!({ "reward-pools": { "wares": { "entries": [{ "actionId": "dud" }] } },
        "actions": { "visit": run_action(json!([offer])), "dud": { "effects": [broken()] } } })));
    submit_all(&mut session, [act("visit")]);
    assert_eq!(session.legal_commands(), [Command::Dismiss { offer: "stall".into() }]);
}

/// A deck of exactly three, one of which is removed at the first stop.
fn purging_game(owned: usize, window: &str) -> Content {
    let group = json!({ "groupId": "main", "minimum": 3, "maximum": 3, "allowDuplicateDefinitions": true,
        "cardIds": ["jab"], "startingCardIds": ["jab", "jab", "jab"] });
    small_game(json!({ "modes": { "built": { "extends": "standard.composed", "deckCompositionPolicyId": "kit" } },
        "deck-composition-policies": { "kit": { "editWindows": [window], "groups": [group], "revisionMigration": "RebindCompatible" } },
        "actions": { "purge": run_action(json!([{ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": "remove" }])) },
        "run": { "modeId": "built", "startingCards": vec!["jab"; owned],
            "course": [{ "actionId": "purge" }, { "encounterId": "cellar" }] } }))
}

#[test]
fn a_deck_that_cannot_be_filled_fights_as_it_is() {
    let content = purging_game(3, "OutsideCombat");
    let mut session = start(&content);
    submit_all(&mut session, [advance(0), Command::Pick { pick: 1 }]);
    assert_eq!((session.deck().unwrap().problems(), session.legal_commands()), (vec![], vec![advance(0)]));
    assert_eq!(session.migrate(&content, false), Ok(Default::default()));
    submit_all(&mut session, [advance(0)]);
    assert_eq!(instances(&session, "hand"), [2, 3]);
}

#[test]
fn the_repair_of_a_short_deck_is_a_legal_command() {
    for (window, steps) in [("OutsideCombat", 1), ("Preparation", 2)] {
        let content = purging_game(5, window);
        let mut session = start(&content);
        submit_all(&mut session, [advance(0), Command::Pick { pick: 1 }]);
        assert_refused(&mut session, &advance(0), ErrorCode::InvalidDeck);
        assert_refused(&mut session, &advance(1), ErrorCode::OffCourse);
        for _ in 0..steps {
            let legal = session.legal_commands();
            assert_eq!(legal.len(), 1);
            submit_all(&mut session, legal);
        }
        assert_eq!((groups(&session), session.legal_commands()), (vec![vec![2, 3, 4]], vec![advance(0)]));
        assert!(BOTS.into_iter().all(|bot| plays_out(&content, bot)));
    }
}
