//! Commands that name cards, in a round with no opponent and no turn to end.

use std::collections::BTreeSet;

use allocation_counter::measure;
use cardwright_core::sim::{Bot, Simulation};
use cardwright_core::{Command, Content, ErrorCode, Session};
use serde_json::{Value, json};

use crate::run_support::*;
use crate::simulation::bots::{settings, summary};

/// A rank and a suit.
type PlayingCard = (u32, u32);

/// The ability `show` scores 1,000 times the number of its cards' shape, plus the ranks of the cards that form it.
fn game(deck: &[PlayingCard], hand_size: usize, plays: u32) -> Content {
    let id = |(rank, suit): &PlayingCard| format!("c{rank}_{suit}");
    let card = |card: &PlayingCard| {
        (id(card), json!({ "tags": ["unplayable"], "values": { "rank": card.0, "suit": card.1 } }))
    };
    let shape = "if(straight && flush, 8, if(most == 4, 7, if(most == 3 && two_pairs, 6, if(flush, 5, \
                 if(straight, 4, if(most == 3, 3, (most == 2) + two_pairs))))))";
    small_game(json!({
        "cards": deck.iter().map(card).collect::<serde_json::Map<_, _>>(),
        "resources": { "points": { "defaultCurrent": 0 } },
        "formulas": {
            "rank": "card.values.rank",
            "most": "largest_group(selection, rank)",
            "two_pairs": "largest_group(selection, rank, 2) >= 2",
            "straight": "longest_run(selection, rank) >= 5 || longest_run(selection, if(rank == 14, 1, rank)) >= 5",
            "flush": "largest_group(selection, card.values.suit) >= 5",
            "scores": "straight || flush || \
                       if(most > 1, count(selection where rank == outer.rank) > 1, rank == max(selection, rank))" },
        "actions": { "show": { "charges": plays, "select": { "from": "hand", "maximum": 5, "prompt": "Show" },
            "effects": [
                { "gain": "points", "amount": format!("1000 * {shape}"), "target": "SELF" },
                { "gain": "points", "amount": "rank", "target": "SELF", "forEach": "selection where scores" },
                { "move": "selection", "to": "exhaust" },
                { "draw": "count(selection)" },
                { "lose": "energy", "amount": 1, "target": "SELF" } ] } },
        "relics": { "wide": { "triggers": [{ "boundary": "StartEncounter", "effects": [{ "draw": hand_size - 5 }] }] } },
        "entities": { "hero": { "abilities": ["show"], "resources": { "points": 0 } } },
        "encounters": { "table": { "enemies": [], "canEndTurn": false, "endings": [
            { "condition": "hero.resources.points.current >= 3000", "outcome": "Victory" },
            { "condition": "hero.resources.energy.current == 0", "outcome": "Defeat" } ] } },
        "run": { "startingCards": deck.iter().map(id).collect::<Vec<_>>(), "startingRelics": ["wide"] } }))
}

fn full_deck() -> Vec<PlayingCard> {
    (2..=14).flat_map(|rank| (0..4).map(move |suit| (rank, suit))).collect()
}

fn seated(content: &Content) -> Session {
    let mut session = start(content);
    submit_all(&mut session, [Command::start_encounter("table")]);
    session
}

fn cards_of(command: &Command) -> Vec<u32> {
    let Command::UseAction { cards, .. } = command else { panic!("{command:?} names no cards") };
    cards.clone()
}

/// What `show` should score, by the rules of poker.
fn points(cards: &[PlayingCard]) -> u32 {
    let mut ranks: Vec<u32> = cards.iter().map(|card| card.0).collect();
    ranks.sort_unstable();
    let matched: Vec<u32> = ranks.chunk_by(u32::eq).filter(|same| same.len() > 1).flatten().copied().collect();
    let is_flush = cards.len() == 5 && cards.iter().all(|card| card.1 == cards[0].1);
    let is_straight = cards.len() == 5 && matched.is_empty() && (ranks[4] - ranks[0] == 4 || ranks == [2, 3, 4, 5, 14]);
    let (shape, scoring) = match (is_straight, is_flush, matched.len()) {
        (true, true, _) => (8, &ranks[..]),
        (_, true, _) => (5, &ranks[..]),
        (true, ..) => (4, &ranks[..]),
        (.., 0) => (0, &ranks[ranks.len() - 1..]),
        (.., 2) => (1, &matched[..]),
        (.., 3) => (3, &matched[..]),
        (.., 4) => (if matched[0] == matched[3] { 7 } else { 2 }, &matched[..]),
        _ => (6, &matched[..]),
    };
    1000 * shape + scoring.iter().sum::<u32>()
}

#[test]
fn each_of_the_218_sets_of_a_hand_is_listed_and_scores_as_in_poker() {
    let hands = [
        [(14, 0), (2, 0), (3, 0), (4, 0), (5, 0), (6, 1), (13, 0), (12, 1)],
        [(9, 0), (9, 1), (9, 2), (9, 3), (4, 0), (4, 1), (14, 2), (14, 3)],
        [(10, 0), (11, 1), (12, 1), (13, 1), (14, 1), (2, 1), (10, 2), (3, 3)],
    ];
    let mut shapes = BTreeSet::new();
    for hand in hands {
        let session = seated(&game(&hand, 8, 3));
        let legal = session.legal_commands();
        let sets: BTreeSet<BTreeSet<u32>> = legal.iter().map(|own| cards_of(own).into_iter().collect()).collect();
        assert_eq!((legal.len(), sets.len()), (218, 218));
        for command in legal {
            // Instances are numbered in the order of the starting cards.
            let cards: Vec<_> = cards_of(&command).iter().map(|card| hand[*card as usize - 1]).collect();
            let scored = session.preview(&command).actors["hero"].resources["points"].mean;
            assert_eq!(scored, f64::from(points(&cards)), "{cards:?}");
            shapes.insert(points(&cards) / 1000);
        }
    }
    assert_eq!(shapes, (0..=8).collect());
}

#[test]
fn a_set_that_is_not_listed_can_be_submitted_in_any_order_and_is_replayed_from_a_save() {
    let mut session = seated(&game(&full_deck(), 30, 3));
    let (legal, hand) = (session.legal_commands(), instances(&session, "hand"));
    assert!(legal.len() <= 1024 && legal.iter().all(|command| session.check(command).is_ok()));
    let picks: Vec<u32> = hand.into_iter().rev().step_by(3).take(5).collect();
    let show = command(json!({ "type": "use_action", "action": "show", "cards": picks }));
    assert!(show == act("show").selecting(picks.clone()) && !legal.contains(&show));
    submit_all(&mut session, [show]);
    let restored = Session::restore(&session.save_text()).unwrap();
    let exhausted: Vec<u32> = restored.zone("exhaust", None).unwrap().cards.iter().map(|card| card.instance).collect();
    assert_eq!(exhausted, picks);
    assert_eq!(Session::replay(&session.save_text()).unwrap().ok(), Some(2));
}

#[test]
fn views_offer_the_candidates_and_refusals_say_why() {
    let mut session = seated(&game(&full_deck(), 8, 3));
    let (offered, hand) =
        (session.action("show", None).unwrap().selection.unwrap(), session.zone("hand", None).unwrap());
    assert_eq!((offered.minimum, offered.maximum, offered.prompt.as_deref()), (1, 5, Some("Show")));
    assert_eq!(offered.candidates, hand.cards.iter().map(|card| card.instance).collect::<Vec<_>>());
    let too_many = act("show").selecting(offered.candidates);
    assert_eq!(session.check(&too_many).unwrap_err().message, "show takes 1 to 5 cards, not 8");
    assert_refused(&mut session, &too_many, ErrorCode::InvalidSelection);
    assert_refused(&mut session, &Command::EndTurn, ErrorCode::ActionUnavailable);
}

#[test]
fn a_card_is_unplayable_while_no_set_is_allowed() {
    let refusal = |select: Value| {
        let mut session = start(&small_game(json!({ "cards": { "jab": { "select": select } } })));
        submit_all(&mut session, [Command::start_encounter("cellar")]);
        let refusal = session.card(1, None).unwrap().refusal;
        assert_eq!(refusal.is_some(), session.legal_commands() == [Command::EndTurn]);
        refusal.map(|refusal| refusal.code)
    };
    assert_eq!(refusal(json!({ "from": "hand", "count": 2 })), None);
    assert_eq!(refusal(json!({ "from": "hand", "count": 3 })), Some(ErrorCode::InvalidSelection));
    assert_eq!(refusal(json!({ "from": "hand", "price": { "energy": 4 } })), Some(ErrorCode::CannotAfford));
    let pair = json!({ "from": "hand", "condition": "count(selection) == 2" });
    assert_eq!(refusal(pair), Some(ErrorCode::ConditionFailed));
}

#[test]
fn every_bot_finishes_a_round_that_has_no_turn_to_end() {
    let content = game(&full_deck(), 8, 3);
    for (bot, count) in [(Bot::Random, 20), (Bot::Greedy, 2), (Bot::Search, 1)] {
        let summary = summary(&content, &settings(Some("table"), bot, 1), count);
        assert_eq!((summary.fights, summary.unfinished_fights, summary.faulty_fights), (count, 0, 0), "{bot}");
    }
}

#[test]
fn a_player_who_can_do_nothing_else_can_concede() {
    let mut session = seated(&game(&full_deck(), 8, 1));
    let first = session.legal_commands().remove(0);
    submit_all(&mut session, [first]);
    assert_eq!(session.legal_commands(), [Command::CONCEDE]);
    assert_eq!(session.suggest(Bot::Greedy, 1, 0), Ok(Some(Command::CONCEDE)));
}

#[test]
fn a_warm_round_allocates_nothing() {
    let simulation = Simulation::new(&game(&full_deck(), 8, 3), "run", "table", Bot::Random, 1).unwrap();
    let count = |rounds| measure(|| drop(simulation.fights(0..rounds))).count_total;
    count(60);
    assert_eq!(count(40), count(60));
}
