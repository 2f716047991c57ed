//! Copies 1 to 5 are `card` and 6 is `other`. `primary` holds two `card`; `secondary` holds one card, by module.

use cardwright_core::ErrorCode::*;
use cardwright_core::{Command, Session, StartOptions};
use serde_json::{Value, json};

use crate::run_support::*;

fn apply(primary: &[u32], module: &str, secondary: u32) -> Value {
    let card = |instance: &u32| json!({ "id": if *instance == 6 { "other" } else { "card" }, "instance": instance });
    json!({ "type": "apply_loadout", "loadout": { "groups": {
        "primary": { "cards": primary.iter().map(card).collect::<Vec<_>>() },
        "secondary": { "module": module, "cards": [card(&secondary)] } } } })
}

fn fight() -> Command {
    Command::start_encounter("fight")
}

fn assert_only_the_deck_changed(session: &Session) {
    assert_eq!(instances(session, "collection"), [1, 2, 3, 4, 5, 6]);
    assert_eq!(payload(&session.save_text())["state"]["streams"]["drawn"], json!([0, 0, 0, 0, 0, 0]));
}

#[test]
fn each_starting_id_claims_the_oldest_unused_copy() {
    let session = start(&DECKS);
    assert_eq!(groups(&session), [vec![1, 2], vec![3]]);
    assert_only_the_deck_changed(&session);
    assert_eq!(start(&DECKS).state_hash(), session.state_hash());
}

#[test]
fn a_shortage_is_an_error_instead_of_creating_cards() {
    let content = edited("decks", |all| all["runs"]["run"]["startingCards"] = json!(["card"]));
    assert_eq!((content.is_valid(), content.problems()[0].code), (false, "start_fails"));
}

#[test]
fn the_selection_is_validated_and_made_before_start_up_flows() {
    let content = variant("decks", |all| {
        let flow = &mut all["card-zone-systems"]["decks"]["flows"][0];
        (flow["triggers"], flow["allowedInvocations"]) =
            (json!(["run.started"]), json!(["Boundary", "GameplayCommand"]));
    });
    let start = |mut apply: Value| {
        let options: StartOptions = serde_json::from_value(json!({ "loadout": apply["loadout"].take() })).unwrap();
        Session::start_with(&content, "run", 1, &options)
    };
    assert_eq!(instances(&start(apply(&[1, 4], "different", 6)).unwrap(), "bench"), [1, 4, 6]);
    assert_eq!(start(apply(&[1], "different", 6)).unwrap_err().code, InvalidDeck);
}

#[test]
fn only_a_valid_loadout_commits() {
    let mut session = start(&DECKS);
    let mut extra = apply(&[1, 2], "alternate", 3);
    extra["loadout"]["groups"]["extra"] = json!({});
    let wrong = [&[1][..], &[1, 1], &[1, 99], &[1, 2, 4], &[1, 6]].map(|primary| apply(primary, "alternate", 3));
    for written in wrong.into_iter().chain([apply(&[1, 2], "alternate", 1), apply(&[1, 2], "different", 3), extra]) {
        assert_refused(&mut session, &command(written), InvalidDeck);
    }
    submit_all(&mut session, [command(apply(&[4, 1], "different", 6))]);
    assert_eq!(groups(&session), [vec![1, 4], vec![6]]);
    assert_only_the_deck_changed(&session);
}

#[test]
fn a_swap_takes_a_selected_card_out_and_a_fitting_reserve_card_in() {
    let mut session = start(&DECKS);
    for (out, into) in [(1, 3), (1, 6), (1, 2), (1, 1), (4, 5), (3, 4), (1, 99)] {
        assert_refused(&mut session, &Command::swap_card("primary", out, into), InvalidDeck);
    }
    let change = session.preview(&Command::swap_card("primary", 1, 4)).deck.unwrap();
    assert_eq!(change.before, *session.deck().unwrap().loadout());
    submit_all(&mut session, [Command::swap_card("primary", 1, 4)]);
    assert_eq!((groups(&session), &change.after), (vec![vec![2, 4], vec![3]], session.deck().unwrap().loadout()));
    assert_only_the_deck_changed(&session);
}

#[test]
fn an_edit_is_a_swap_or_a_module_and_never_both() {
    let edit = json!({ "type": "edit_deck", "group": "secondary", "module": "different",
        "replaced_card": 3, "replacement_card": 6 });
    assert_refused(&mut start(&DECKS), &command(edit), InvalidCommand);
}

#[test]
fn a_module_takes_unused_copies_and_choosing_it_again_keeps_changes() {
    let mut session = start(&DECKS);
    let choose = |module| Command::choose_module("secondary", module);
    submit_all(&mut session, [Command::swap_card("secondary", 3, 5), choose("alternate")]);
    assert_eq!(groups(&session)[1], [5]);
    submit_all(&mut session, [choose("different")]);
    assert_eq!(groups(&session)[1], [6]);
    submit_all(&mut session, [choose("alternate"), destroy(6)]);
    assert_eq!(groups(&session)[1], [3]);
    assert_refused(&mut session, &choose("different"), InvalidDeck);
    assert_refused(&mut session, &Command::choose_module("primary", "alternate"), InvalidDeck);
}

#[test]
fn a_preparation_window_is_open_only_in_a_preparation_step() {
    let mut session = start(&variant("decks", |all| policy(all)["editWindows"] = json!(["Preparation"])));
    let ([open, close], swap) =
        ([true, false].map(|open| Command::SetPreparation { open }), Command::swap_card("primary", 2, 5));
    assert_refused(&mut session, &swap, EditWindowClosed);
    submit_all(&mut session, [open.clone(), Command::swap_card("primary", 1, 4), close]);
    assert_eq!(session.check_deck_window().unwrap_err().code, EditWindowClosed);
    submit_all(&mut session, [open.clone(), fight()]);
    assert_refused(&mut session, &swap, InEncounter);
    assert_refused(&mut session, &open, InEncounter);
    submit_all(&mut session, [Command::Retry]);
    assert_refused(&mut session, &swap, EditWindowClosed);
}

#[test]
fn an_encounter_keeps_its_capture_while_the_deck_is_reconciled() {
    let mut session = start(&DECKS);
    submit_all(&mut session, [Command::swap_card("primary", 2, 5), fight()]);
    assert_eq!((instances(&session, "hand"), instances(&session, "collection")), (vec![1, 3, 5], vec![2, 4, 6]));
    submit_all(&mut session, [destroy(1)]);
    assert_eq!(
        json!(reloaded(&session).encounter().unwrap().deck_composition),
        json!({ "actor_id": "hero", "policy_id": "policy", "content_revision": DECKS.revision(),
            "source_sequence": 1, "source_step": 1, "groups": { "primary": [1, 5], "secondary": [3] },
            "modules": { "secondary": "alternate" }, "active_card_ids": [1, 5, 3] })
    );
    assert_eq!(groups(&session), [[5], [3]]);
}

#[test]
fn a_deck_below_its_quota_must_be_repaired_before_the_next_encounter() {
    let mut session = start(&DECKS);
    submit_all(&mut session, [destroy(2)]);
    assert_eq!(groups(&session), [[1], [3]]);
    assert_refused(&mut session, &fight(), InvalidDeck);
    let mut draft = session.deck().unwrap();
    draft.add("primary", &"card".into()).unwrap();
    submit_all(&mut session, [Command::ApplyLoadout { loadout: draft.loadout().clone() }, fight()]);
    assert_eq!(instances(&session, "hand"), [1, 3, 4]);
}

#[test]
fn moving_a_set_draws_no_random_number() {
    let mut session = start(&DECKS);
    submit_all(&mut session, [command(json!({ "type": "run_flow", "flow": "active" }))]);
    assert_eq!(instances(&session, "bench"), [1, 2, 3]);
    assert_eq!(payload(&session.save_text())["state"]["streams"]["drawn"], json!([0, 0, 0, 0, 0, 0]));
}

#[test]
fn a_client_cannot_name_a_set() {
    assert!(
        Command::from_json(&json!({ "type": "run_flow", "flow": "destroy", "instanceSetId": "deck.active" })).is_err()
    );
}

#[test]
fn a_mode_without_a_policy_fights_with_every_card() {
    let mut session = start(&variant("decks", |all| all["runs"]["run"]["modeId"] = "standard".into()));
    assert_eq!(session.deck().unwrap_err().code, NoDeckPolicy);
    assert_refused(&mut session, &Command::swap_card("primary", 1, 4), NoDeckPolicy);
    submit_all(&mut session, [fight()]);
    assert_eq!((instances(&session, "collection"), session.encounter().unwrap().deck_composition), (vec![], None));
}

#[test]
fn a_wrong_policy_module_or_set_is_refused_at_publication() {
    let (policy, step) = ("/deck-composition-policies/policy", "/card-zone-systems/decks/flows/0/steps/0");
    let (primary, secondary) = (&*format!("{policy}/groups/0"), &*format!("{policy}/groups/1"));
    let empty = |id| json!({ "groupId": format!("g{id}"), "minimum": 0, "maximum": 1, "allowDuplicateDefinitions": true, "cardIds": [] });
    for (place, fields, expected) in [
        (policy, json!({ "heroCount": 1 }), "heroCount"),
        (policy, json!({ "editWindows": [] }), "at least one edit window"),
        (policy, json!({ "editWindows": ["Combat"] }), "Combat"),
        (policy, json!({ "editWindows": ["Preparation", "Preparation"] }), "twice"),
        (policy, json!({ "groups": [] }), "at least one group"),
        (policy, json!({ "groups": (0..33).map(empty).collect::<Vec<_>>() }), "at most 32"),
        (primary, json!({ "minimum": null }), "minimum"),
        (primary, json!({ "maximum": null }), "maximum"),
        (primary, json!({ "allowDuplicateDefinitions": null }), "allowDuplicateDefinitions"),
        (primary, json!({ "minimum": 3 }), "above `maximum`"),
        (primary, json!({ "maximum": 512 }), "total 513"),
        (primary, json!({ "groupId": " " }), "not all blank"),
        (primary, json!({ "groupId": "g".repeat(129) }), "128"),
        (primary, json!({ "groupId": "secondary" }), "secondary"),
        (primary, json!({ "cardIds": ["card", "card"] }), "twice"),
        (primary, json!({ "cardIds": ["card", "crad"] }), "crad"),
        (primary, json!({ "startingCardIds": ["card", "other"] }), "not in the catalog"),
        (primary, json!({ "startingCardIds": ["card"] }), "has 1 cards"),
        (primary, json!({ "allowDuplicateDefinitions": false }), "repeats a card"),
        (primary, json!({ "startingModuleId": "alternate" }), "startingModuleId"),
        (secondary, json!({ "cardIds": ["card"] }), "exactly one of"),
        (secondary, json!({ "startingCardIds": ["card"] }), "startingCardIds"),
        (secondary, json!({ "moduleIds": ["different"] }), "among `moduleIds`"),
        ("/deck-modules/different", json!({ "startingCardIds": ["other", "other"] }), "has 2 cards"),
        ("/deck-modules/different", json!({ "startingCardIds": ["card"] }), "not in the catalog"),
        ("/deck-modules/different", json!({ "startingCardIds": [] }), "needs a starting card"),
        (step, json!({ "selection": { "strategy": "All", "instanceSetId": "deck.group.none" } }), "deck.group.none"),
        (step, json!({ "operation": "Shuffle", "targetZoneId": null }), "cannot filter cards, by set"),
        ("/modes/decks", json!({ "extends": "standard", "deckCompositionPolicyId": null }), "needs a mode with"),
    ] {
        let content = edited("decks", |all| {
            let object = all.pointer_mut(place).unwrap().as_object_mut().unwrap();
            object.extend(fields.as_object().unwrap().clone());
            object.retain(|_, value| !value.is_null());
        });
        let mut errors = content.problems().iter().filter(|problem| problem.is_error());
        assert!(errors.any(|error| error.message.contains(expected)), "{fields}: {:#?}", content.problems());
    }
}

/// The deck that fights, once a run with these cards has gained two of the locked `hex`.
fn cursed(starting: Value, edit: impl FnOnce(&mut Value)) -> Vec<Vec<u32>> {
    let mut group = json!({ "groupId": "main", "minimum": 1, "maximum": 3, "allowDuplicateDefinitions": true, "catalog": {},
        "addsGainedCards": true, "lockedTags": ["curse"] });
    edit(&mut group);
    let gain = json!({ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": "gain", "cardDefinitionId": "hex" });
    let content = small_game(
        json!({ "modes": { "built": { "extends": "standard.composed", "deckCompositionPolicyId": "kit" } },
        "deck-composition-policies": { "kit": { "editWindows": ["OutsideCombat"], "revisionMigration": "RebindCompatible", "groups": [group] } },
        "cards": { "hex": { "tags": ["curse"] } },
        "actions": { "shrine": { "actionType": "RUN", "effects": [gain] } },
        "run": { "modeId": "built", "startingCards": starting } }),
    );
    let mut session = start(&content);
    submit_all(&mut session, [act("shrine"), act("shrine")]);
    assert_eq!(
        (session.deck().unwrap().problems(), session.migrate(&content, false)),
        (vec![], Ok(Default::default()))
    );
    submit_all(&mut session, [Command::start_encounter("cellar")]);
    assert_eq!(groups(&session), [instances(&session, "hand")]);
    groups(&session)
}

#[test]
fn a_locked_card_joins_a_group_that_has_no_room_for_it() {
    let jabs = || json!(["jab", "jab", "jab"]);
    assert_eq!(cursed(jabs(), |_| ()), [[1, 4, 5]], "the newest others make room");
    assert_eq!(cursed(jabs(), |group| group["maximum"] = 1.into()), [[4, 5]], "curses alone pass the maximum");
    assert_eq!(cursed(jabs(), |group| group["allowDuplicateDefinitions"] = false.into()), [[1, 4, 5]]);
    assert_eq!(cursed(json!(["jab", "jab", "jab", "hex"]), |_| ()), [[4, 5, 6]], "a starting curse has its place too");
    let closed =
        |group: &mut Value| (group["addsGainedCards"], group["startingCardIds"]) = (false.into(), json!(["jab"]));
    assert_eq!(cursed(jabs(), closed), [[1, 4, 5]]);
}
