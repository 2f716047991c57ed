use std::collections::BTreeSet;

use cardwright_core::ErrorCode::*;
use cardwright_core::{Command, EventKind, Outcome, Session, StartOptions};
use serde_json::{Value, json};

use crate::run_support::*;

fn start_with(options: Value) -> Result<Session, cardwright_core::Error> {
    Session::start_with(&RUN, "run", 1, &serde_json::from_value::<StartOptions>(options).unwrap())
}

fn roll(session: &mut Session, command: &Command) -> i64 {
    let EventKind::Rolled { value, .. } = session.submit(command).unwrap()[0].kind else { panic!("no roll") };
    value
}

#[test]
fn encounters_come_in_any_order_and_only_what_persists_carries_over() {
    let mut session = known_hand(&RUN);
    assert_refused(&mut session, &Command::start_encounter("pond"), InEncounter);
    submit_all(&mut session, [act("pickpocket"), Command::EndTurn, stance()]);
    answer(&mut session, 0);
    submit_all(&mut session, [strike(1), strike(2)]);
    assert_eq!(session.encounter().unwrap().outcome, Some(Outcome::Victory));
    assert_refused(&mut session, &Command::Retry, NotInEncounter);
    submit_all(&mut session, [act("mutter"), Command::start_encounter("rat")]);
    assert_eq!(["health", "gold", "energy"].map(|id| resource(&session, "hero", id)), [56.0, 25.0, 3.0]);
    assert_eq!((resource(&session, "rat", "health"), session.actor("hero").unwrap().statuses), (12.0, vec![]));
    assert_eq!(session.encounter().unwrap().deck_composition.unwrap().active_card_ids, [1, 2, 3, 4, 5, 9]);
}

#[test]
fn a_retry_gives_back_what_the_player_entered_with_and_allows_another_deck() {
    for ending in [vec![Command::Retry], vec![Command::CONCEDE, Command::Retry]] {
        let mut session = known_hand(&RUN);
        submit_all(&mut session, [act("pickpocket"), Command::EndTurn, strike(1)].into_iter().chain(ending));
        assert_eq!(["health", "gold"].map(|id| resource(&session, "hero", id)), [60.0, 20.0]);
        assert_eq!(instances(&session, "collection"), [1, 2, 3, 4, 5, 6, 7, 8]);
        submit_all(&mut session, [Command::swap_card("deck", 1, 8), Command::start_encounter("rat")]);
        assert_eq!((instances(&session, "hand"), resource(&session, "rat", "health")), (vec![2, 3, 4, 5, 8], 12.0));
    }
}

#[test]
fn a_retry_leaves_no_reward_of_the_attempt_open() {
    let mut session = known_hand(&variant("run", |all| {
        all["actions"]["pickpocket"]["effects"] = all["actions"]["loot"]["effects"].clone();
    }));
    submit_all(&mut session, [act("pickpocket")]);
    assert_eq!(session.offers().len(), 1);
    submit_all(&mut session, [Command::Retry]);
    assert_eq!(session.offers(), []);
}

#[test]
fn conceding_loses_the_fight_and_ends_the_run() {
    assert_refused(&mut start(&RUN), &Command::CONCEDE, NotInEncounter);
    let mut session = known_hand(&RUN);
    let events = submit_all(&mut session, [Command::CONCEDE]);
    assert!(matches!(events.last().unwrap().kind, EventKind::EncounterEnded { outcome: Outcome::Defeat, .. }));
    assert!(session.run_view().is_over && session.legal_commands().is_empty());
    for command in [Command::start_encounter("rat"), act("rest"), Command::swap_card("deck", 1, 8)] {
        assert_refused(&mut session, &command, RunOver);
    }
}

#[test]
fn a_starting_modifier_lasts_its_number_of_nodes() {
    let mut session = start_with(json!({ "modifiers": { "blessing": 3 } })).unwrap();
    let raise = |boundary: &str| Command::RaiseBoundary { boundary: boundary.into() };
    assert_refused(&mut session, &raise("encounter.ended"), InvalidCommand);
    for expected in [vec![(3, 1)], vec![]] {
        submit_all(&mut session, [raise("node.ended")]);
        let held = session.actor("hero").unwrap().statuses;
        assert_eq!(held.iter().map(|modifier| (modifier.stacks, modifier.duration)).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn start_options_keep_rewards_out_of_pools_and_refuse_unknown_ids() {
    let mut session =
        reloaded(&start_with(json!({ "excluded_cards": ["venom", "beam"], "excluded_relics": ["charm"] })).unwrap());
    submit_all(&mut session, [act("loot")]);
    assert_eq!(session.offers()[0].items.iter().map(|item| &*item.id).collect::<Vec<_>>(), ["gamble"]);
    for options in
        [json!({ "modifiers": { "x": 1 } }), json!({ "excluded_cards": ["x"] }), json!({ "excluded_relics": ["x"] })]
    {
        assert_eq!(start_with(options).unwrap_err().code, UnknownId);
    }
}

#[test]
fn the_games_data_is_saved_exactly_and_undone_like_any_command() {
    let (mut session, value) = (start(&RUN), json!({ "node": u64::MAX, "path": [0.1, 2.0, "é"] }));
    submit_all(&mut session, [command(json!({ "type": "set_data", "key": "map", "value": value }))]);
    submit_all(&mut session, [Command::SetData { key: "map".into(), value: Value::Null }]);
    let mut session = reloaded(&session);
    assert!(session.data().is_empty());
    session.undo(false).unwrap();
    assert_eq!(reloaded(&session).data()["map"], value);
    let nested =
        |depth| Command::SetData { key: "deep".into(), value: (1..depth).fold(json!(1), |inner, _| json!([inner])) };
    assert_refused(&mut session, &nested(65), InvalidCommand);
    submit_all(&mut session, [nested(64)]);
    assert_eq!(reloaded(&session).verify_journal(), Ok(2));
}

#[test]
fn the_games_rolls_cover_their_range_and_never_change_a_shuffle() {
    let (mut session, mut plain) = (start(&RUN), start(&RUN));
    let weighted = Command::RollWeighted { weights: vec![0.0, 1.0, 0.0, 3.0] };
    for (command, expected) in [(Command::Roll { minimum: -1, maximum: 1 }, vec![-1, 0, 1]), (weighted, vec![1, 3])] {
        assert_eq!(
            (0..60).map(|_| roll(&mut session, &command)).collect::<BTreeSet<_>>(),
            BTreeSet::from_iter(expected)
        );
    }
    assert_refused(&mut session, &Command::Roll { minimum: 2, maximum: 1 }, InvalidCommand);
    for weights in [vec![], vec![0.0], vec![1.0, -1.0], vec![f64::NAN]] {
        assert_refused(&mut session, &Command::RollWeighted { weights }, InvalidCommand);
    }
    let fight = Command::start_encounter("pond");
    assert_eq!(session.submit(&fight).unwrap(), plain.submit(&fight).unwrap());
}
