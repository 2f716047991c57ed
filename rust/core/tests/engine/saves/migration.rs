use cardwright_core::ErrorCode::*;
use cardwright_core::{Command, Content, Session, StartOptions};
use serde_json::{Value, json};

use crate::run_support::*;

fn after_a_fight() -> Session {
    let mut session = known_hand(&RUN);
    submit_all(&mut session, [act("pickpocket"), Command::EndTurn, strike(1), strike(2)]);
    session
}

/// Renames an id wherever it is written.
fn rename(all: &mut Value, old: &str, new: &str) {
    *all = serde_json::from_str(&all.to_string().replace(&format!("\"{old}\""), &format!("\"{new}\""))).unwrap();
}

fn rebinding(edit: impl FnOnce(&mut Value)) -> Content {
    variant("decks", |all| {
        policy(all)["revisionMigration"] = "RebindCompatible".into();
        edit(all);
    })
}

#[track_caller]
fn assert_stays(session: &mut Session, content: &Content, accept_losses: bool, reason: &str) {
    let before = session.save_text();
    let error = session.migrate(content, accept_losses).unwrap_err();
    assert!(error.code == CannotMigrate && error.message.contains(reason), "{error}");
    assert_eq!(session.save_text(), before);
}

#[test]
fn a_run_keeps_its_own_revision_until_it_is_moved() {
    let patched = variant("run", |all| all["cards"]["strike"]["effects"][0]["flatValue"] = 9.into());
    let mut kept = Session::restore_sharing(&after_a_fight().save_text(), Some(&patched)).unwrap();
    let mut moved = kept.clone();
    assert_eq!(moved.migrate(&patched, false), Ok(Default::default()));
    assert_eq!(moved.undo(true).unwrap_err().code, NothingToUndo);
    for (session, left) in [(&mut kept, 6.0), (&mut moved, 3.0)] {
        submit_all(session, [Command::start_encounter("rat"), strike(1)]);
        assert_eq!(resource(session, "rat", "health"), left);
        assert_eq!(["health", "gold"].map(|id| resource(session, "hero", id)), [56.0, 25.0]);
    }
    assert_eq!(Session::replay(&moved.save_text()).unwrap(), Ok(2));
    assert_eq!(moved.journal()[..6], kept.journal()[..6], "history is not rewritten");
}

#[test]
fn what_was_gained_for_the_next_fight_is_carried() {
    let training = |all: &mut Value| {
        all["actions"]["train"] = json!({ "actionType": "RUN", "effects": [
            { "type": "APPLY_STATUS", "statusId": "strength", "statusStacks": 2 },
            { "type": "MODIFY_RESOURCE", "targetResource": "energy", "resourceField": "Maximum", "flatValue": 1 }] });
    };
    let patched = variant("run", |all| {
        training(all);
        all["cards"]["strike"]["effects"][0]["flatValue"] = 9.into();
    });
    let mut session = start(&variant("run", training));
    submit_all(&mut session, [act("train")]);
    assert_eq!(session.migrate(&patched, false), Ok(Default::default()));
    submit_all(&mut session, [Command::start_encounter("rat")]);
    assert_eq!((resource(&session, "hero", "energy"), session.actors()[0].statuses[0].stacks), (4.0, 2));
}

#[test]
fn a_dry_run_lists_losses_and_a_move_needs_them_accepted() {
    let content = variant("run", |all| rename(all, "venom", "toxin"));
    let mut session = after_a_fight();
    let plan = session.plan_migration(&content).unwrap();
    assert_eq!(plan.losses, ["cards: `venom` no longer exists"]);
    assert_stays(&mut session, &content, false, "venom");
    assert_eq!(session.migrate(&content, true), Ok(plan));
    assert_eq!(instances(&session, "collection"), [1, 2, 3, 4, 5, 7, 8]);
}

#[test]
fn an_excluded_card_that_is_gone_is_no_loss() {
    let mut options = StartOptions::default();
    options.excluded_cards = vec!["hex".into()];
    let session = Session::start_with(&RUN, "run", 1, &options).unwrap();
    assert_eq!(session.plan_migration(&variant("run", |all| rename(all, "hex", "jinx"))), Ok(Default::default()));
}

#[test]
fn redirects_carry_renamed_ids() {
    let content = variant("run", |all| {
        rename(all, "strike", "slash");
        rename(all, "gold", "coins");
        all["runs"] = json!({ "trip": all["runs"]["run"] });
        all["redirects"] =
            json!({ "cards": { "strike": "slash" }, "resources": { "gold": "coins" }, "runs": { "run": "trip" } });
    });
    let mut session = after_a_fight();
    assert_eq!(
        session.migrate(&content, false).unwrap().renames,
        ["cards: `strike` is now `slash`", "resources: `gold` is now `coins`", "runs: `run` is now `trip`"]
    );
    let session = Session::restore(&session.save_text()).unwrap();
    assert_eq!((groups(&session), resource(&session, "hero", "coins")), (vec![vec![1, 2, 3, 4, 5]], 25.0));
    assert_eq!(&*session.card(1, None).unwrap().id, "slash");
    for wrong in [json!({ "cards": { "old": "nowhere" } }), json!({ "crads": {} })] {
        assert!(!edited("run", |all| all["redirects"] = wrong).is_valid());
    }
}

#[test]
fn redirects_chain_and_stop_at_the_first_id_that_exists() {
    let redirected = |cards: Value| {
        edited("run", |all| {
            rename(all, "strike", "cleave");
            rename(all, "gold", "coins");
            all["redirects"] = json!({ "cards": cards, "resources": { "gold": "cash", "cash": "coins" } });
        })
    };
    let content = redirected(json!({ "strike": "slash", "slash": "cleave", "cleave": "hex", "sift": "hex" }));
    let codes: Vec<_> = content.problems().iter().map(|problem| (problem.code, problem.is_error())).collect();
    assert_eq!(codes, [("unused_redirect", false); 2]);
    let mut session = after_a_fight();
    assert_eq!(
        session.migrate(&content, false).unwrap().renames,
        ["cards: `strike` is now `cleave`", "resources: `gold` is now `coins`"]
    );
    assert_eq!([1, 4].map(|card| session.card(card, None).unwrap().id.to_string()), ["cleave", "sift"]);
    for nowhere in [json!({ "strike": "slash", "slash": "strike" }), json!({ "strike": "slash", "slash": "gone" })] {
        let codes: Vec<_> = redirected(nowhere).problems().iter().map(|problem| problem.code).collect();
        assert_eq!(codes, ["unknown_reference"]);
    }
}

#[test]
fn a_deck_moves_only_between_encounters_and_if_its_policy_says_so() {
    let (mut session, opted_in) = (start(&DECKS), rebinding(|_| ()));
    assert_stays(&mut session, &variant("decks", |all| all["cards"]["new"] = json!({})), true, "RebindCompatible");
    submit_all(&mut session, [Command::swap_card("primary", 1, 5), Command::start_encounter("fight")]);
    assert_stays(&mut session, &opted_in, true, "pending");
    submit_all(&mut session, [Command::CONCEDE]);
    assert_stays(&mut session, &opted_in, true, "defeated");
    submit_all(&mut session, [Command::Retry]);
    session.migrate(&opted_in, false).unwrap();
    assert_eq!((groups(&session), session.content().revision()), (vec![vec![2, 5], vec![3]], opted_in.revision()));
}

#[test]
fn the_policy_must_stay_bound_and_the_whole_selection_valid() {
    let (mut session, plain) = (start(&DECKS), rebinding(|all| all["runs"]["run"]["modeId"] = "standard".into()));
    assert_stays(&mut session, &plain, true, "takes a new run");
    assert_stays(&mut start(&plain), &rebinding(|_| ()), true, "takes a new run");
    assert_stays(&mut session, &rebinding(|all| rename(all, "policy", "another")), true, "no longer uses");
    for old in ["card", "alternate", "primary"] {
        assert_stays(&mut session, &rebinding(|all| rename(all, old, "renamed")), true, "the deck is not valid");
    }
}

/// `bless` stores a heat of 40 in a modifier, which deals that as each fight starts.
fn blessed(edit: impl FnOnce(&mut Value)) -> Content {
    let amount = |extra: Value| {
        let mut amount = json!({ "parameter": "Amount", "channel": "fire", "unitId": "points" });
        extra.as_object().unwrap().iter().for_each(|(field, value)| amount[field] = value.clone());
        amount
    };
    let burn = json!({ "type": "DAMAGE", "target": "ALL_ENEMIES",
        "parameters": [amount(json!({ "inputQuantityId": "payload.heat", "stageIds": ["impact"] }))] });
    let mut all = json!({
        "modes": { "fire": { "extends": "standard", "calculationPipelineIds": ["fire"] } },
        "calculation-pipelines": { "fire": { "channel": "fire", "unitId": "points",
            "stages": [{ "stageId": "origin", "scope": "Actor" }, { "stageId": "impact", "scope": "Target" }],
            "buckets": [{ "bucketId": "add", "stageId": "origin", "order": 1 }, { "bucketId": "taken", "stageId": "impact", "order": 2 }] } },
        "modifiers": { "aura": { "durationBoundary": "Run", "triggers": [{ "boundary": "StartEncounter", "effects": [burn] }],
            "payloadParameters": [{ "parameterId": "heat",
                "numeric": amount(json!({ "flatValue": 3, "pipelineId": "fire", "stageIds": ["origin"] })) }] } },
        "actions": { "bless": { "actionType": "RUN", "effects": [{ "type": "APPLY_MODIFIER", "modifierId": "aura",
            "payloadBindings": [{ "parameterId": "heat", "flatValue": 40 }] }] } },
        "entities": { "rat": {} },
        "run": { "modeId": "fire" } });
    edit(&mut all);
    small_game(all)
}

#[test]
fn a_payload_is_kept_unless_it_has_come_to_mean_something_else() {
    let renamed = |all: &mut Value| {
        rename(all, "aura", "halo");
        all["redirects"] = json!({ "modifiers": { "aura": "halo" } });
    };
    let dynamic = |all: &mut Value| all["modifiers"]["aura"]["payloadParameters"][0]["evaluation"] = "Dynamic".into();
    for (old, new, losses, left) in [
        (blessed(|_| ()), blessed(renamed), 0, 60.0),
        (blessed(dynamic), blessed(dynamic), 0, 60.0),
        (blessed(|_| ()), blessed(|all| rename(all, "points", "sparks")), 1, 97.0),
        (blessed(|_| ()), blessed(|all| rename(all, "origin", "source")), 1, 97.0),
    ] {
        let mut session = start(&old);
        submit_all(&mut session, [act("bless")]);
        assert_eq!(session.migrate(&new, true).unwrap().losses.len(), losses);
        let mut session = reloaded(&session);
        submit_all(&mut session, [Command::start_encounter("cellar")]);
        assert_eq!(resource(&session, "rat", "health"), left);
    }
}

#[test]
fn a_pool_that_no_longer_lasts_or_that_gives_way_to_another_is_a_loss() {
    let game = |resources: Value, redirects: Value| {
        let pools: serde_json::Map<_, _> =
            resources.as_object().unwrap().keys().map(|id| (id.clone(), json!(9))).collect();
        small_game(
            json!({ "resources": resources, "redirects": redirects, "entities": { "hero": { "resources": pools } } }),
        )
    };
    let lasting = json!({ "persistent": true });
    let session = start(&game(json!({ "gems": lasting, "gold": lasting, "rage": {} }), json!({})));
    let losses = |resources, redirects| session.plan_migration(&game(resources, redirects)).unwrap().losses;
    assert_eq!(
        losses(json!({ "gems": lasting, "gold": {} }), json!({})),
        ["resources: `gold` no longer lasts between encounters"]
    );
    assert_eq!(
        losses(json!({ "gold": lasting }), json!({ "resources": { "gems": "gold" } })),
        ["resources: `gems` gives way to `gold`, which the player has too"]
    );
}
