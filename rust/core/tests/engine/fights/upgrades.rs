//! What scenario files cannot tell of upgrades. In the package `journey`, cards 1 to 3 are lances.

use cardwright_core::ErrorCode::*;
use cardwright_core::{Command, Content, Session};
use serde_json::{Value, json};

use crate::run_support::*;

fn journey() -> Content {
    variant("journey", |_| ())
}

fn upgraded(content: &Content, commands: impl IntoIterator<Item = Command>) -> Session {
    let mut session = start(content);
    submit_all(&mut session, commands);
    session
}

fn up(upgrade: &str) -> Command {
    Command::upgrade_card(1, upgrade)
}

fn upgrades(session: &Session, card: u32) -> Vec<String> {
    session.card(card, None).unwrap().upgrades.iter().map(|upgrade| upgrade.id.to_string()).collect()
}

fn without(upgrade: &str) -> Content {
    variant("journey", |all| drop(all["card-upgrades"].as_object_mut().unwrap().remove(upgrade)))
}

#[test]
fn upgrading_one_of_three_equal_cards_changes_no_other_card_definition_or_session() {
    let content = journey();
    let (other, mut session) = (start(&content), start(&content));
    let shown = || (content.revision(), content.describe_card("lance"), other.save_text(), other.card(2, None));
    let before = shown();
    submit_all(&mut session, [Command::upgrade_card(2, "lance+")]);
    let texts = [1, 2, 3].map(|card| session.card(card, None).unwrap().description.text);
    assert_eq!(texts, ["Deal 9 damage.", "Deal 12 damage.", "Deal 9 damage."]);
    assert_eq!(shown(), before);
}

#[test]
fn a_hash_does_not_depend_on_which_variants_were_compiled_first() {
    let used = journey();
    upgraded(&used, [up("flurry"), up("ember")]);
    let [one, other] = [used, journey()].map(|content| upgraded(&content, [up("ember"), up("lance+")]));
    assert_eq!((one.state_hash(), one.save_text()), (other.state_hash(), other.save_text()));
}

#[test]
fn a_copy_keeps_its_upgrade_into_the_deck_and_out_of_it() {
    let content = variant("decks", |all| all["cards"]["card"]["upgrade"] = json!({}));
    let edits = [Command::swap_card("primary", 2, 4), Command::choose_module("secondary", "different")];
    let mut session = upgraded(&content, [Command::upgrade_card(4, "card+")].into_iter().chain(edits));
    assert_eq!(groups(&session), [vec![1, 4], vec![6]]);
    assert_eq!([1, 4].map(|card| upgrades(&session, card)), [vec![], vec!["card+"]]);
    submit_all(&mut session, [Command::swap_card("primary", 4, 5)]);
    assert_eq!(upgrades(&reloaded(&session), 4), ["card+"]);
}

#[test]
fn a_ledger_holds_1024_entries_removals_included() {
    let mut session = start(&journey());
    for entry in (1..=1024).step_by(2) {
        for command in [up("flurry"), Command::remove_transformation(1, entry, None)] {
            session.submit_silently(&command).unwrap();
        }
    }
    let mut session = reloaded(&session);
    assert_refused(&mut session, &up("flurry"), InvalidTransformation);
    submit_all(&mut session, [Command::upgrade_card(2, "flurry")]);
}

#[test]
fn rules_members_and_expansions_have_their_limits() {
    let refusal = |members: usize, rules: usize| {
        let content = edited("journey", |all| {
            let rule = |id| json!({ "ruleId": format!("r{id}"), "bundleId": "many", "scope": "AfterSequence" });
            let (member, rules): (_, Value) =
                (json!({ "type": "effect", "effect": { "type": "CUE" } }), (0..rules).map(rule).collect());
            all["card-component-bundles"]["many"] = json!({ "components": vec![member; members] });
            all["card-upgrades"]["many"] = json!({ "cardDefinitionIds": ["lance"], "compositionRules": rules });
        });
        content.problems().first().map(|problem| problem.message.clone())
    };
    assert_eq!([refusal(64, 4), refusal(8, 32)], [None, None]);
    for (members, rules, limit) in [(65, 1, "at most 64"), (1, 33, "at most 32"), (9, 29, "at most 256")] {
        assert!(refusal(members, rules).unwrap().contains(limit), "{limit}");
    }
}

#[test]
fn options_show_each_result_or_refusal_and_change_nothing() {
    let session = upgraded(&journey(), [up("lance+")]);
    let (before, options) = (session.state_hash(), session.upgrade_options(1).unwrap());
    let option = |id| options.iter().find(|option| &*option.upgrade.id == id).unwrap();
    assert_eq!(option("flurry").card.as_ref().unwrap().description.text, "Deal 12 damage over 3 hits.");
    assert!(option("lance+").refusal.as_ref().unwrap().message.contains("at most 1 time"));
    assert_eq!((options.len(), session.state_hash()), (4, before));
}

#[test]
fn undo_and_replay_follow_the_ledger() {
    let mut session = upgraded(&journey(), [up("flurry"), Command::remove_transformation(1, 1, Some("ember".into()))]);
    assert_eq!(Session::replay(&session.save_text()).unwrap(), Ok(2));
    session.undo(false).unwrap();
    assert_eq!(upgrades(&session, 1), ["flurry"]);
}

#[test]
fn a_migrated_card_is_rebuilt_from_the_new_definitions_under_their_new_ids() {
    let content = variant("journey", |all| {
        let renamed = all.to_string().replace("\"lance\"", "\"pike\"").replace("\"flurry\"", "\"storm\"");
        *all = serde_json::from_str(&renamed).unwrap();
        all["cards"]["pike"]["upgrade"]["patches"][0]["value"] = 6.into();
        all["redirects"] = json!({ "cards": { "lance": "pike" }, "card-upgrades": { "flurry": "storm" } });
    });
    let mut session = upgraded(&journey(), [up("lance+"), up("flurry")]);
    session.migrate(&content, false).unwrap();
    assert_eq!(upgrades(&session, 1), ["pike+", "storm"]);
    assert_eq!(reloaded(&session).card(1, None).unwrap().description.text, "Deal 15 damage over 3 hits.");
}

#[test]
fn an_upgrade_that_is_gone_or_no_longer_fits_is_a_loss_and_the_others_stay() {
    let unfit = variant("journey", |all| all["card-upgrades"]["flurry"]["slotId"] = "affinity".into());
    for content in [without("flurry"), unfit] {
        let mut session = upgraded(&journey(), [up("ember"), up("flurry"), up("lance+")]);
        assert_eq!(session.migrate(&content, false).unwrap_err().code, CannotMigrate);
        assert_eq!(session.migrate(&content, true).unwrap().losses.len(), 1);
        assert_eq!(upgrades(&reloaded(&session), 1), ["ember", "lance+"]);
    }
}

#[test]
fn what_was_replaced_is_neither_missed_nor_brought_back_by_a_migration() {
    let session = upgraded(&journey(), [up("flurry"), Command::remove_transformation(1, 1, Some("cascade".into()))]);
    for (gone, losses, left) in [("flurry", 0, vec!["cascade"]), ("cascade", 1, vec![])] {
        let mut session = session.clone();
        assert_eq!(session.migrate(&without(gone), true).unwrap().losses.len(), losses);
        assert_eq!(upgrades(&reloaded(&session), 1), left);
    }
}

#[test]
fn a_migration_empties_a_compartment_that_is_gone_and_none_is_left_overfull() {
    let place = |cards: &[u32]| {
        let allocations: Value = cards.iter().map(|card| json!({ "card": card, "compartment": "sheath" })).collect();
        command(json!({ "type": "apply_deck_compartments", "allocations": allocations }))
    };
    let with = |pointer: &str, value: Value| variant("journey", |all| *all.pointer_mut(pointer).unwrap() = value);
    let roomy = with("/deck-compartment-profiles/belt/compartments/0/capacity", 2.into());
    let session = upgraded(&roomy, [place(&[1, 2])]);
    for (content, placed) in [(roomy, 2), (journey(), 1), (with("/entities/hero/components", json!([])), 0)] {
        let mut session = session.clone();
        assert_eq!(session.migrate(&content, true).unwrap().losses.is_empty(), placed == 2);
        assert_eq!((1..=3).filter(|card| session.card(*card, None).unwrap().compartment.is_some()).count(), placed);
    }
}
