use cardwright_core::deck::{Collection, DeckDraft, Loadout, LoadoutCard};
use cardwright_core::{Command, ErrorCode, Session, StartOptions};
use proptest::prelude::*;
use serde_json::json;

use crate::run_support::*;

#[test]
fn a_draft_says_why_a_card_cannot_go_somewhere() {
    let mut draft = DECKS.deck("run").unwrap();
    for (group, card, code) in [
        ("primary", "card", "too_many"),
        ("primary", "other", "not_in_catalog"),
        ("primary", "gone", "unknown_card"),
        ("secondary", "card", "duplicate_card"),
        ("third", "card", "unknown_group"),
    ] {
        assert_eq!(draft.check_add(group, &card.into()).unwrap_err().code, code);
    }
    assert_eq!(draft.remove("primary", &"other".into()).unwrap_err().code, "not_in_group");
    draft.remove("primary", &"card".into()).unwrap();
    assert_eq!(draft.problems()[0].message, "primary needs at least 2 cards, and has 1");
    assert_eq!(draft.view().reserve.len(), 4);
    draft.add("primary", &"card".into()).unwrap();
    assert_eq!((draft.problems(), draft.loadout()), (vec![], DECKS.deck("run").unwrap().loadout()));
}

#[test]
fn a_draft_keeps_and_reports_what_the_content_lacks() {
    let loadout: Loadout = serde_json::from_value(json!({ "groups": { "old": { "cards": ["card"] },
        "primary": { "cards": ["card", "gone"] }, "secondary": { "module": "lost", "cards": ["card"] } } }))
    .unwrap();
    let mut draft = DECKS.deck("run").unwrap().with_loadout(loadout.clone());
    let codes: Vec<_> = draft.problems().iter().map(|problem| problem.code).collect();
    assert_eq!(
        (codes, draft.loadout()),
        (vec!["unknown_group", "unknown_card", "unknown_module", "not_in_catalog"], &loadout)
    );
    draft.remove("old", &"card".into()).unwrap();
    draft.swap("primary", &"gone".into(), &"card".into()).unwrap();
    draft.choose_module("secondary", "different").unwrap();
    assert_eq!(draft.problems(), []);
}

#[test]
fn a_loadout_survives_reordered_starting_cards() {
    let mut options = StartOptions::default();
    options.loadout = Some(DECKS.deck("run").unwrap().loadout().clone());
    let content = variant("decks", |all| all["runs"]["run"]["startingCards"].as_array_mut().unwrap().reverse());
    assert_eq!(groups(&Session::start_with(&content, "run", 1, &options).unwrap()), [vec![2, 3], vec![4]]);
}

#[test]
fn a_gained_card_joins_a_group_whose_tags_it_has_while_there_is_room() {
    let mut session = start(&variant("decks", |all| {
        all["cards"]["other"]["tags"] = json!(["spell.fire"]);
        policy(all)["groups"][1] = json!({ "groupId": "secondary", "minimum": 0, "maximum": 2, "addsGainedCards": true,
            "allowDuplicateDefinitions": true, "catalog": { "requiredTags": ["spell"] } });
    }));
    let grant = |card| command(json!({ "type": "run_flow", "flow": "grant", "card_id": card }));
    submit_all(&mut session, ["card", "other", "other"].map(grant));
    assert_eq!(groups(&session), [[1, 2], [6, 8]]);
}

#[test]
fn a_curse_cannot_be_taken_out_but_can_be_destroyed() {
    let mut session = start(&RUN);
    let clean = session.deck().unwrap().loadout().clone();
    submit_all(&mut session, [act("mutter")]);
    assert_eq!(session.deck().unwrap().remove("deck", &"hex".into()).unwrap_err().code, "locked_card");
    assert_refused(&mut session, &Command::ApplyLoadout { loadout: clean.clone() }, ErrorCode::InvalidDeck);
    submit_all(&mut session, [act("purge"), Command::Pick { pick: 9 }]);
    assert_eq!(*session.deck().unwrap().loadout(), clean);
}

#[test]
fn a_starting_loadout_cannot_leave_a_starting_curse_behind() {
    let content = variant("run", |all| all["runs"]["run"]["startingCards"].as_array_mut().unwrap().push("hex".into()));
    assert_eq!(content.deck("run").unwrap().remove("deck", &"hex".into()).unwrap_err().code, "locked_card");
    for (source, is_accepted) in [(&*RUN, false), (&content, true)] {
        let mut options = StartOptions::default();
        options.loadout = Some(source.deck("run").unwrap().loadout().clone());
        assert_eq!(Session::start_with(&content, "run", 1, &options).is_ok(), is_accepted);
    }
}

#[test]
fn a_minimum_is_waived_only_as_far_as_the_owned_cards_fall_short() {
    let mut session = start(&variant("decks", |all| policy(all)["groups"][0]["waivesMinimum"] = true.into()));
    submit_all(&mut session, [1, 4].map(destroy));
    assert_refused(&mut session, &Command::start_encounter("fight"), ErrorCode::InvalidDeck);
    submit_all(&mut session, [destroy(5), Command::start_encounter("fight")]);
    assert_eq!(instances(&session, "hand"), [2, 3]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_refused_edit_changes_nothing_and_no_edit_makes_or_loses_a_card(
        edits in prop::collection::vec((0..4, 0..3usize, 0..8u32, 0..8u32), 1..24),
    ) {
        let mut session = start(&DECKS);
        let mut draft = session.deck().unwrap();
        let card = |copy| LoadoutCard::new(if copy == 6 { "other" } else { "card" }, (copy > 0).then_some(copy));
        for (kind, group, out, into) in edits {
            let (group, module) = (["primary", "secondary", "none"][group], ["alternate", "different", "none"][out as usize % 3]);
            let before = draft.loadout().clone();
            let (edited, command) = match kind {
                0 => (draft.swap(group, &card(out), &card(into)), Command::swap_card(group, out, into)),
                1 => (draft.choose_module(group, module), Command::choose_module(group, module)),
                2 => (draft.add(group, &card(into)), Command::ApplyLoadout { loadout: draft.loadout().clone() }),
                _ => (draft.remove(group, &card(out)), Command::ApplyLoadout { loadout: draft.loadout().clone() }),
            };
            prop_assert!(edited.is_ok() || *draft.loadout() == before);
            let hash = session.state_hash();
            prop_assert!(session.submit(&command).is_ok() || session.state_hash() == hash);
            prop_assert_eq!(session.deck().unwrap().problems(), []);
            prop_assert_eq!(instances(&session, "collection"), [1, 2, 3, 4, 5, 6]);
            let view = draft.view();
            let all = view.groups.iter().flat_map(|group| &group.cards).chain(&view.reserve);
            let mut copies: Vec<_> = all.map(|card| card.instance).collect();
            copies.sort_unstable();
            prop_assert_eq!(copies, [1, 2, 3, 4, 5, 6].map(Some));
        }
    }
}

#[test]
fn stale_groups_and_modules_can_be_dropped() {
    let mut draft = DECKS.deck("run").unwrap();
    let mut written = json!(draft.loadout());
    (written["groups"]["old"], written["groups"]["primary"]["module"]) = (json!({}), json!("alternate"));
    draft = draft.with_loadout(serde_json::from_value(written).unwrap());
    assert_eq!(
        draft.problems().iter().map(|problem| problem.code).collect::<Vec<_>>(),
        ["unknown_group", "unknown_module"]
    );
    draft.drop_stale_groups();
    assert_eq!(draft.loadout(), DECKS.deck("run").unwrap().loadout());
}

/// What asking about each of `size` different cards allocates, while the first half of them are in the group.
fn allocations_to_check_every_card(size: usize) -> u64 {
    let ids: Vec<_> = (0..size).map(|index| format!("card_{index}")).collect();
    let content = variant("decks", |all| {
        ids.iter().for_each(|id| all["cards"][id] = json!({ "tags": ["spell"] }));
        all["runs"]["run"]["startingCards"].as_array_mut().unwrap().extend(ids.iter().map(|id| json!(id)));
        policy(all)["groups"][1] = json!({ "groupId": "secondary", "minimum": 0, "maximum": size,
            "allowDuplicateDefinitions": false, "startingCardIds": ids[..size / 2],
            "catalog": { "requiredTags": ["spell"] } });
    });
    let (draft, mut refusals) = (content.deck("run").unwrap(), Vec::new());
    let check = |id: &String| draft.check_add("secondary", &id.as_str().into()).err().map(|problem| problem.code);
    let count = allocation_counter::measure(|| refusals = ids.iter().map(check).collect()).count_total;
    assert_eq!(refusals, [vec![Some("duplicate_card"); size / 2], vec![None; size / 2]].concat());
    count
}

#[test]
fn checking_every_card_of_a_collection_grows_with_the_collection_and_no_faster() {
    let [few, many] = [30, 300].map(allocations_to_check_every_card);
    assert!(many <= few * 11, "{few} allocations, then {many}");
}

#[test]
fn what_can_be_added_follows_each_edit_of_a_draft_and_not_of_its_clone() {
    let mut draft = DECKS.deck("run").unwrap();
    let card = LoadoutCard::from("card");
    let refusal = |draft: &DeckDraft| draft.check_add("primary", &card).err().map(|problem| problem.code);
    assert_eq!(refusal(&draft), Some("too_many"));
    let full = draft.clone();
    draft.remove("primary", &card).unwrap();
    assert_eq!((refusal(&draft), refusal(&full)), (None, Some("too_many")));
    assert_eq!(refusal(&draft.clone().with_loadout(full.loadout().clone())), Some("too_many"));
    assert_eq!(refusal(&draft.clone().owning(&Collection::default())), Some("not_owned"));
    draft.add("primary", &card).unwrap();
    assert_eq!(refusal(&draft), Some("too_many"));
}
