//! Several heroes on one side. The knight has 6 health and jabs for 6, the mage has 20 and sparks for 5, and the ogre has
//! 15 and deals 4 to each.

use cardwright_core::seat::Feed;
use cardwright_core::{Command, Content, ErrorCode, Outcome, Session};
use serde_json::{Value, json};

use crate::run_support::*;
use crate::seat_support::{PARTY, Table, active, cards, count};

fn begin(content: &Content, run: &str) -> Session {
    let mut session = Session::start(content, run, 1).unwrap();
    submit_all(&mut session, [Command::start_encounter("cave")]);
    session
}

fn end_turns(session: &mut Session, count: usize) {
    submit_all(session, vec![Command::EndTurn; count]);
}

/// The active hero plays so many attacks.
fn attack(session: &mut Session, count: usize) {
    for _ in 0..count {
        let hand = session.zone("hand", None).unwrap().cards;
        let card = hand.iter().find(|card| &*card.id != "sift").unwrap().instance;
        submit_all(session, [Command::play(card, ["ogre"])]);
    }
}

fn health(session: &Session) -> [f64; 2] {
    ["knight", "mage"].map(|hero| resource(session, hero, "health"))
}

fn lead(hero: &str) -> Command {
    Command::SetLeader { hero: hero.into() }
}

/// After one sweep, the knight has won the fight.
fn wounded() -> Session {
    let mut session = begin(&PARTY, "party");
    end_turns(&mut session, 2);
    attack(&mut session, 3);
    assert_eq!(session.encounter().unwrap().outcome, Some(Outcome::Victory));
    session
}

#[test]
fn each_hero_has_its_own_deck_energy_and_turn() {
    let mut session = begin(&PARTY, "party");
    assert_eq!((active(&session), cards(&session, "hand", "knight")), ("knight".into(), vec!["jab".to_owned(); 3]));
    let spark = session.zone("draw", Some("mage")).unwrap().cards[0].instance;
    assert!(session.check(&Command::play(spark, ["ogre"])).is_err());
    attack(&mut session, 1);
    end_turns(&mut session, 1);
    assert_eq!((active(&session), cards(&session, "hand", "mage")), ("mage".into(), vec!["spark".to_owned(); 4]));
    attack(&mut session, 1);
    assert_eq!(["knight", "mage"].map(|hero| count(&session, "discard", hero)), [3, 1]);
    assert_eq!((resource(&session, "mage", "energy"), resource(&session, "ogre", "health")), (2.0, 4.0));
}

#[test]
fn heroes_can_share_one_deck() {
    let mut session = begin(&PARTY, "shared");
    for hero in ["knight", "mage"] {
        assert_eq!(active(&session), hero);
        assert_eq!(cards(&session, "hand", hero), ["jab", "spark", "spark"]);
        attack(&mut session, 1);
        assert_eq!(resource(&session, hero, "energy"), 2.0);
        session = reloaded(&session);
        end_turns(&mut session, 1);
    }
    assert_eq!(session.zones().iter().map(|zone| zone.count).sum::<u32>(), 3);
}

#[test]
fn wounds_relics_and_cards_last_across_fights_and_saves() {
    let mut session = wounded();
    submit_all(&mut session, [lead("mage"), act("find"), act("study"), act("rest")]);
    let mut session = reloaded(&session);
    assert_eq!(health(&session), [2.0, 19.0]);
    assert_eq!(cards(&session, "collection", "knight"), ["jab"; 3]);
    assert_eq!(cards(&session, "collection", "mage"), ["sift", "spark", "spark", "spark", "spark"]);
    submit_all(&mut session, [lead("knight"), Command::start_encounter("cave")]);
    attack(&mut session, 1);
    end_turns(&mut session, 1);
    attack(&mut session, 1);
    // Only the mage has the whetstone's 2 strength.
    assert_eq!((resource(&session, "ogre", "health"), health(&session)), (15.0 - 6.0 - 7.0, [2.0, 19.0]));
}

#[test]
fn the_run_outlives_its_first_hero() {
    let mut session = begin(&PARTY, "party");
    end_turns(&mut session, 4);
    assert_eq!((health(&session), active(&session)), ([0.0, 12.0], "mage".into()));
    attack(&mut session, 3);
    assert_eq!((session.encounter().unwrap().outcome, session.run_view().is_over), (Some(Outcome::Victory), false));
    let mut session = reloaded(&session);
    assert_refused(&mut session, &lead("knight"), ErrorCode::InvalidTarget);
    submit_all(&mut session, [act("rest"), Command::start_encounter("cave")]);
    assert_eq!((health(&session), active(&session)), ([0.0, 15.0], "mage".into()));
    end_turns(&mut session, 4);
    assert_eq!((session.encounter().unwrap().outcome, session.run_view().is_over), (Some(Outcome::Defeat), true));

    // A retry brings back only those who entered the fight.
    submit_all(&mut session, [Command::Retry]);
    assert_eq!((health(&session), session.actor("knight").unwrap().is_alive), ([0.0, 15.0], false));
    assert_eq!(reloaded(&session).verify_journal(), Ok(session.journal().len() as u64));
}

#[test]
fn a_retry_gives_every_hero_what_it_entered_with() {
    let mut session = wounded();
    submit_all(&mut session, [Command::start_encounter("cave")]);
    end_turns(&mut session, 2);
    assert_eq!(health(&session), [0.0, 12.0]);
    let mut session = reloaded(&session);
    submit_all(&mut session, [Command::Retry]);
    assert_eq!((health(&session), &*session.run_view().player), ([2.0, 16.0], "knight"));
    assert_eq!(["knight", "mage"].map(|hero| count(&session, "collection", hero)), [3, 4]);
    submit_all(&mut session, [Command::start_encounter("cave")]);
    assert_eq!(active(&session), "knight");
}

#[test]
fn undo_crosses_turns_and_a_change_of_leader() {
    let mut session = begin(&PARTY, "party");
    end_turns(&mut session, 3);
    let before = (session.state_hash(), session.actors(), session.run_view());
    end_turns(&mut session, 1);
    attack(&mut session, 1);
    session.undo(false).and(session.undo(true)).unwrap();
    assert_eq!((session.state_hash(), session.actors(), session.run_view()), before);
}

#[test]
fn a_party_moves_to_changed_content_unless_its_heroes_change() {
    let mut session = wounded();
    submit_all(&mut session, [lead("mage"), act("find")]);
    let fewer = variant("party", |all| all["runs"]["party"]["heroes"].as_array_mut().unwrap().truncate(1));
    let swapped = variant("party", |all| all["runs"]["party"]["heroes"].as_array_mut().unwrap().reverse());
    for content in [fewer, swapped] {
        assert_eq!(session.plan_migration(&content).unwrap_err().code, ErrorCode::CannotMigrate);
    }
    let stronger = variant("party", |all| all["cards"]["spark"]["effects"] = json!([{ "damage": 9 }]));
    assert_eq!(session.migrate(&stronger, false).unwrap().losses, [""; 0]);
    assert_eq!((health(&session), &*session.run_view().player), ([2.0, 16.0], "mage"));
    submit_all(&mut session, [Command::start_encounter("cave"), Command::EndTurn]);
    attack(&mut session, 1);
    assert_eq!(resource(&session, "ogre", "health"), 15.0 - 11.0);
}

#[test]
fn a_formula_sets_the_order_of_turns() {
    let content = variant("party", |all| {
        all["modes"] = json!({ "swift": { "extends": "standard", "turnOrder": "owner.stats.speed" } });
        all["runs"]["party"]["modeId"] = json!("swift");
    });
    let mut session = Session::start(&content, "party", 1).unwrap();
    let events = submit_all(&mut session, [Command::start_encounter("cave"), Command::EndTurn, Command::EndTurn]);
    let turns = events.iter().map(|event| json!(event)).filter(|event| event["type"] == "turn_started");
    assert_eq!(
        turns.map(|mut event| event["actor"].take()).collect::<Vec<Value>>(),
        ["mage", "ogre", "knight", "mage"]
    );
}

#[test]
fn seats_that_cooperate_keep_their_own_hands_and_turns() {
    let mut session = begin(&PARTY, "coop");
    let [mut left, mut right] = ["left", "right"].map(|seat| Feed::new(&session, Some(seat)).unwrap());
    assert_eq!(Feed::new(&session, Some("middle")).unwrap_err().code, ErrorCode::UnknownId);
    let hand = right.seat(&session).view().zone("hand", Some("knight")).unwrap();
    assert_eq!((hand.count, hand.cards.len()), (3, 0));
    assert_eq!(right.submit(&mut session, &Command::EndTurn).unwrap_err().code, ErrorCode::NotYourTurn);
    left.submit(&mut session, &Command::EndTurn).unwrap();
    assert_eq!(json!(session.awaited_seats()), json!(["right"]));

    // One that gives up leaves the other to fight on.
    left.submit(&mut session, &Command::CONCEDE).unwrap();
    for _ in 0..3 {
        let spark = right.seat(&session).legal_commands().remove(0);
        right.submit(&mut session, &spark).unwrap();
    }
    let outcomes = [left, right].map(|mut feed| feed.seat(&session).view().encounter().unwrap().outcome);
    assert_eq!(outcomes, [Some(Outcome::Victory); 2]);
}

#[test]
fn between_fights_each_seat_acts_through_its_own_hero() {
    let mut table = Table::open(&PARTY, "coop", 1, json!({})).seated();
    table.give(2, &act("study")).and(table.give(1, &act("find"))).unwrap();
    assert_eq!(table.give(1, &lead("mage")), Err(ErrorCode::NotYourTurn));
    assert_eq!(["knight", "mage"].map(|hero| count(table.session(), "collection", hero)), [3, 5]);
    assert_eq!(["knight", "mage"].map(|hero| table.session().actor(hero).unwrap().statuses.len()), [1, 0]);
}
