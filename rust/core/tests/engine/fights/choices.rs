//! What a game sees of a command that stops to ask.

use cardwright_core::{Command, Session};
use serde_json::{Value, json};

use crate::arena::{card, content, fight, play};
use crate::run_support::{small_game, start};

fn flow(id: &str, count: u32) -> Value {
    json!({ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": id, "cardCount": count })
}

fn hit(amount: u32) -> Value {
    json!({ "type": "DAMAGE", "flatValue": amount })
}

fn options(effects: [Value; 2]) -> Value {
    let [left, right] = effects;
    json!({ "type": "CHOOSE", "choice": { "kind": "Option",
        "options": [{ "label": "left", "effects": [left] }, { "label": "right", "effects": [right] }] } })
}

fn failing() -> Value {
    json!({ "type": "DAMAGE", "target": "SELF", "formulaValue": "1 / source.resources.block.current" })
}

/// `test` and four others are in the hand; `x`, `y` and `z`, which cost 0, 1 and 2, lie in the draw pile.
fn table(effects: Value, seed: u64) -> Session {
    let held = json!({ "tags": ["innate"] });
    let cards = json!({ "a": held, "b": held, "c": held, "d": held, "test": { "tags": ["innate"], "effects": effects },
        "x": { "cost": 0 }, "y": { "cost": 1 }, "z": { "cost": 2 } });
    fight(&content(json!({ "cards": cards })), seed)
}

fn types(session: &mut Session, command: &Command) -> Vec<String> {
    session.submit(command).unwrap().iter().map(|event| json!(event)["type"].as_str().unwrap().to_owned()).collect()
}

fn health(session: &Session) -> f64 {
    session.actor("foe").unwrap().resources["health"].current.get()
}

#[test]
fn each_event_is_delivered_once_and_views_show_the_paused_state() {
    let mut session = table(json!([hit(1), flow("discard", 2), hit(2)]), 1);
    let command = play(&session);
    let mut all = types(&mut session, &command);
    assert_eq!((all.last().unwrap().as_str(), health(&session)), ("choice_requested", 9.0));
    assert_eq!(types(&mut session, &Command::Pick { pick: 1 }), ["choice_requested"]);
    all.extend(types(&mut session, &Command::Choose { picks: vec![2] }));
    let count = |wanted: &str| all.iter().filter(|id| *id == wanted).count();
    assert_eq!(
        (count("card_played"), count("resource_changed"), count("card_moved"), health(&session)),
        (1, 2, 3, 7.0)
    );
}

#[test]
fn a_bot_picks_one_at_a_time_and_then_confirms() {
    let mut session = table(json!([flow("discard", 2)]), 1);
    session.submit(&play(&session)).unwrap();
    let picks = |picks: &[u32]| picks.iter().map(|&pick| Command::Pick { pick }).collect::<Vec<_>>();
    for expected in [picks(&[1, 2, 3, 4]), picks(&[2, 3, 4]), vec![Command::Confirm]] {
        assert_eq!(session.legal_commands(), expected);
        session.submit(&expected[0]).unwrap();
    }
    assert_eq!((session.pending_choice(), session.zone("discard", None).unwrap().count), (None, 3));
}

#[test]
fn cancelling_restores_the_state_and_says_so() {
    let mut session = table(json!([hit(1), flow("discard", 1)]), 1);
    let before = session.state_hash();
    session.submit(&play(&session)).unwrap();
    assert_ne!(session.state_hash(), before);
    assert_eq!(types(&mut session, &Command::Cancel), ["state_reset"]);
    assert_eq!((session.state_hash(), health(&session)), (before, 10.0));
}

#[test]
fn a_wrong_answer_is_refused_as_its_check_says_and_blames_no_rule() {
    let mut session = table(json!([flow("discard", 1)]), 1);
    session.submit(&play(&session)).unwrap();
    let wrong = Command::Pick { pick: 999 };
    let error = session.submit(&wrong).unwrap_err();
    assert_eq!((error.code.as_str(), &error.place), ("invalid_choice", &None));
    assert_eq!(session.check(&wrong), Err(error));
}

#[test]
fn a_choice_that_no_answer_can_finish_lists_cancelling_while_nothing_is_revealed() {
    for (right, is_dead_end) in [(failing(), true), (flow("draw", 1), false)] {
        let mut session = table(json!([options([failing(), right])]), 1);
        session.submit(&play(&session)).unwrap();
        assert_eq!(session.submit(&Command::Pick { pick: 0 }).unwrap_err().code.as_str(), "formula_failed");
        assert_eq!(session.legal_commands() == [Command::Cancel], is_dead_end);
    }
}

#[test]
fn after_a_draw_nothing_is_cancelled_and_a_card_that_no_answer_can_finish_is_spent() {
    for (right, is_dead_end) in [(failing(), true), (flow("draw", 1), false)] {
        let mut session = table(json!([hit(1), flow("draw", 1), options([failing(), right])]), 1);
        session.submit(&play(&session)).unwrap();
        assert!(!session.pending_choice().unwrap().can_cancel && !session.legal_commands().contains(&Command::Cancel));
        assert_eq!(session.submit(&Command::Cancel).unwrap_err().code.as_str(), "already_revealed");
        let failing = Command::Pick { pick: 0 };
        if is_dead_end {
            assert_eq!(types(&mut session, &failing), ["state_reset", "card_played", "action_denied", "card_moved"]);
            assert_eq!((health(&session), session.zone("hand", None).unwrap().count), (10.0, 4));
            assert_eq!(session.verify_journal(), Ok(3));
        } else {
            assert_eq!(session.submit(&failing).unwrap_err().code.as_str(), "formula_failed");
        }
    }
}

#[test]
fn a_choice_of_hundreds_of_cards_is_no_dead_end() {
    let cards = json!({ "test": { "tags": ["innate"] }, "dud": {} });
    let pick = json!({ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": "to-discard", "cards": { "zoneIds": ["draw"], "pick": "Choice", "count": 260 } });
    for (effect, can_cancel) in [(flow("scry", 256), false), (pick, true)] {
        let mut cards = cards.clone();
        cards["test"]["effects"] = json!([effect]);
        let mut session = start(&small_game(
            json!({ "cards": cards, "run": { "startingCards": ["test", { "cardId": "dud", "count": 270 }] } }),
        ));
        session.submit(&Command::start_encounter("cellar")).unwrap();
        session.submit(&play(&session)).unwrap();
        assert!(!session.legal_commands().contains(&Command::Cancel));
        assert_eq!(session.check(&Command::Cancel).is_ok(), can_cancel);
    }
}

#[test]
fn a_preview_in_mid_choice_is_the_same_whatever_is_hidden() {
    let gamble = json!({ "type": "DAMAGE", "flatValue": 4, "chance": 0.5 });
    let previews = (0..12).map(|seed| {
        let mut session = table(json!([hit(1), options([flow("draw", 1), gamble.clone()])]), seed);
        session.submit(&play(&session)).unwrap();
        let before = session.state_hash();
        let previews = [0, 1].map(|pick| session.preview(&Command::Pick { pick }));
        assert_eq!(session.state_hash(), before);
        previews
    });
    let previews: Vec<_> = previews.collect();
    assert!(previews.iter().all(|preview| *preview == previews[0]));
    let [draw, gamble] = &previews[0];
    assert_eq!((draw.certain, draw.paths, gamble.actors["foe"].resources["health"].mean), (false, 1, 7.0));
}

#[test]
fn a_preview_knows_the_cards_that_a_scry_has_shown() {
    let mut session = table(json!([flow("scry", 2), flow("draw", 1)]), 1);
    session.submit(&play(&session)).unwrap();
    let preview = session.preview(&Command::Confirm);
    assert!(preview.certain);
    assert_eq!(preview.events, session.submit(&Command::Confirm).unwrap());
}

#[test]
fn a_choice_from_a_hidden_order_does_not_give_it_away() {
    let tutor = json!({ "flowId": "tutor", "allowedInvocations": ["Effect"], "steps": [{ "stepId": "pick",
        "operation": "Move", "sourceZoneId": "draw", "targetZoneId": "hand", "selection": { "strategy": "Choice" } }] });
    let mut definitions = json!({ "modes": { "standard": { "$override": "patch", "cardZoneSystemId": "own" } },
        "card-zone-systems": { "own": { "extends": "standard", "flows": [tutor] } },
        "cards": { "test": { "tags": ["innate"], "effects": [flow("tutor", 1)] } } });
    (0..12).for_each(|card| definitions["cards"][format!("c{card}")] = json!({}));
    let mut session = fight(&content(definitions), 1);
    session.submit(&play(&session)).unwrap();
    let choice = session.pending_choice().unwrap();
    assert!(choice.candidates.len() == 8 && choice.candidates.is_sorted() && choice.can_cancel);
}

/// A roll, 2,048 hits and then `rest`, played up to its first question.
fn after_a_long_start(rest: &[Value]) -> Session {
    let mut effects = vec![json!({ "type": "DAMAGE", "flatValue": 0, "repeat": 256, "chance": 0.5 }); 8];
    effects.extend_from_slice(rest);
    let mut session = fight(&content(card(effects.into())), 1);
    session.submit_silently(&play(&session)).unwrap();
    session
}

fn questions(count: u32) -> Value {
    json!({ "type": "CHOOSE", "choice": { "kind": "Number", "maximum": 1 }, "repeat": count })
}

#[test]
fn many_questions_are_no_dead_end_and_do_not_make_the_search_for_one_longer() {
    let [few, many] = [50, 250].map(|count| {
        let mut session = after_a_long_start(&[questions(count)]);
        let search = allocation_counter::measure(|| assert!(!session.legal_commands().contains(&Command::Cancel)));
        assert!(session.submit(&Command::Cancel).is_err());
        search.count_total
    });
    assert_eq!(few, many);
}

#[test]
fn a_long_command_whose_answers_all_fail_ends_with_its_card_spent() {
    let broken = json!({ "type": "DAMAGE", "formulaValue": "1 / (round - round)" });
    let mut session = after_a_long_start(&[questions(10), broken]);
    (0..10).for_each(|_| session.submit_silently(&Command::Pick { pick: 0 }).unwrap());
    assert_eq!((session.pending_choice(), session.zone("discard", None).unwrap().count), (None, 1));
}

#[test]
fn a_number_can_be_chosen_from_a_high_range() {
    let mut session =
        table(json!([{ "type": "CHOOSE", "choice": { "kind": "Number", "minimum": 2000, "maximum": 2002 } }]), 1);
    session.submit(&play(&session)).unwrap();
    assert_eq!(session.pending_choice().unwrap().candidates, [2000, 2001, 2002]);
}

#[test]
fn cards_that_a_skipped_trigger_has_shown_keep_a_later_choice_from_being_cancelled() {
    let at_turn_end = |effects: Value| json!({ "boundary": "EndActivation", "effects": effects });
    let triggers = [at_turn_end(json!([flow("scry", 1), failing()])), at_turn_end(json!([questions(1)]))];
    let mut session = start(&small_game(json!({ "relics": { "lens": { "triggers": triggers } },
        "run": { "startingRelics": ["lens"], "startingCards": [{ "cardId": "jab", "count": 8 }] } })));
    for command in [Command::start_encounter("cellar"), Command::EndTurn, Command::Confirm] {
        session.submit(&command).unwrap();
    }
    let choice = session.pending_choice().unwrap();
    assert_eq!((choice.kind, choice.can_cancel), ("number", false));
}
