//! What holds in every game. `GENERATED_GAMES` sets how many are tried.

use cardwright_core::view::Preview;
use cardwright_core::{Command, Session};
use cardwright_stress::Generator;
use serde_json::{Value, json};

use crate::arena::{content, fight, play};

/// `check` returns how often it met the case that it is about, which must happen in some game.
fn for_each_game(usual_count: u64, check: impl Fn(Value, &mut Generator) -> u32 + std::panic::RefUnwindSafe) {
    let count = std::env::var("GENERATED_GAMES").map_or(usual_count, |count| count.parse().unwrap());
    let met = (0..count).map(|seed| {
        let game = |generator: &mut Generator| check(generator.game(), generator);
        std::panic::catch_unwind(|| game(&mut Generator::new(seed)))
            .unwrap_or_else(|_| panic!("in game {seed}: {}", Generator::new(seed).game()))
    });
    assert!(met.sum::<u32>() > 0);
}

/// Calls `submit` with up to `length` legal commands.
fn wander(game: Value, generator: &mut Generator, length: u32, submit: impl Fn(&mut Session, &Command) -> bool) -> u32 {
    let mut session = fight(&content(game), 7);
    let mut step = || {
        let commands = session.legal_commands();
        let command = commands.get(generator.below(commands.len().max(1)))?;
        Some(u32::from(submit(&mut session, command)))
    };
    (0..length).map_while(|_| step()).sum()
}

#[test]
fn all_observers_reach_one_state_and_a_failure_changes_nothing() {
    for_each_game(100, |game, generator| {
        wander(game, generator, 12, |session, command| {
            let (before, mut silent, mut traced) = (session.state_hash(), session.clone(), session.clone());
            let events = session.submit(command);
            assert_eq!(silent.submit_silently(command).err().as_ref(), events.as_ref().err());
            assert_eq!(traced.submit_traced(command).map(|(events, _)| events), events);
            assert_eq!([silent.state_hash(), traced.state_hash()], [(); 2].map(|()| session.state_hash()));
            assert_eq!(events.is_err(), session.state_hash() == before);
            events.is_err()
        })
    });
}

#[test]
fn shares_sum_to_their_budget_and_no_slot_is_applied_twice() {
    for_each_game(60, |game, generator| {
        wander(game, generator, 12, |session, command| {
            let Ok((_, trace)) = session.submit_traced(command) else { return false };
            let budgets: Vec<_> = trace.steps.iter().flat_map(|step| &step.sequence_budgets).collect();
            for budget in &budgets {
                assert_eq!(budget.shares.iter().copied().map(f64::from).sum::<f64>(), f64::from(budget.total));
                let applied = trace.steps.iter().filter(|step| step.skip_reason.is_none());
                let shares = applied.flat_map(|step| &step.impact_shares);
                let slots: Vec<_> =
                    shares.filter(|share| share.budget_id == budget.budget_id).map(|share| share.slot).collect();
                assert!(slots.is_sorted_by(|a, b| a < b), "{slots:?}");
            }
            !budgets.is_empty()
        })
    });
}

/// The pointer of each list of effects within `list`, itself included.
fn effect_lists(game: &Value, list: String) -> Vec<String> {
    let Some(effects) = game.pointer(&list).and_then(Value::as_array) else { return Vec::new() };
    let inner = (0..effects.len()).flat_map(|index| effect_lists(game, format!("{list}/{index}/chainedEffects")));
    inner.chain([list.clone()]).collect()
}

#[test]
fn a_failure_planted_at_any_step_leaves_the_state_and_all_later_rolls_untouched() {
    for_each_game(15, |game, _| {
        let mut failures = 0;
        for list in effect_lists(&game, "/cards/test/effects".to_owned()) {
            for position in 0..=game.pointer(&list).unwrap().as_array().unwrap().len() {
                let (mut game, fault) = (game.clone(), json!({ "type": "HEAL", "target": "SELF", "flatValue": -1 }));
                game.pointer_mut(&list).unwrap().as_array_mut().unwrap().insert(position, fault);
                let mut session = fight(&content(game), 7);
                let mut untouched = session.clone();
                if session.submit(&play(&session)).is_err() {
                    failures += 1;
                    assert_eq!(session.save_text(), untouched.save_text());
                    assert_eq!(session.submit_traced(&Command::EndTurn), untouched.submit_traced(&Command::EndTurn));
                }
            }
        }
        failures
    });
}

fn assert_foreseen(preview: &Preview, session: &Session) {
    for actor in session.actors() {
        let outlook = &preview.actors[&actor.id];
        assert!(if actor.is_alive { outlook.defeat_chance < 1.0 } else { outlook.defeat_chance > 0.0 });
        for (resource, pool) in actor.resources {
            let spread = outlook.resources[&resource];
            assert!((spread.minimum..=spread.maximum).contains(&pool.current), "{pool:?} is outside {spread:?}");
        }
    }
}

#[test]
fn a_certain_preview_is_the_play_and_an_exact_one_includes_it() {
    for_each_game(12, |game, generator| {
        wander(game, generator, 5, |session, command| {
            let before = session.state_hash();
            let preview = session.preview(command);
            assert_eq!(session.state_hash(), before);
            let events = session.submit(command);
            if preview.certain {
                assert_eq!(events, preview.error.clone().map_or(Ok(preview.events.clone()), Err));
            }
            match events {
                Ok(_) if preview.exact => assert_foreseen(&preview, session),
                Err(_) if preview.exact => assert!(preview.failure_chance > 0.0),
                _ => {}
            }
            preview.certain
        })
    });
}

#[test]
fn states_that_differ_only_in_future_rolls_and_hidden_order_look_and_preview_alike() {
    for_each_game(6, |game, generator| {
        let content = content(game);
        let sessions = [1, 2 + generator.below(1000) as u64].map(|seed| fight(&content, seed));
        let [one, other] = &sessions;
        assert_eq!((one.actors(), one.zones()), (other.actors(), other.zones()));
        for card in [one.zone("hand", None), one.zone("draw", None)].into_iter().flat_map(|zone| zone.unwrap().cards) {
            for target in [None, Some("foe")] {
                assert_eq!(one.card(card.instance, target), other.card(card.instance, target));
            }
        }
        let commands = [play(one), Command::EndTurn];
        let differing = commands.iter().filter(|command| {
            assert_eq!(one.preview(command), other.preview(command));
            one.clone().submit(command) != other.clone().submit(command)
        });
        differing.count() as u32
    });
}
