//! Giving commands, and asking about them beforehand.

use cardwright_core::Command;
use godot::prelude::*;

use super::{CombatSeat, CombatSession, Player};
use crate::combat::arguments;
use crate::combat::fault::{READING, guard};
use crate::combat::result::CombatResult;
use crate::combat::views::{CombatPreview, View};
use crate::convert::to_dictionary;

for_session_and_seat! {
    /// Carries out a command, such as `{"type": "play_card", "card": 3, "targets": ["golem"]}`. A play or a use
    /// that has a `select` also names its `"cards"`, as instances in the order picked.
    #[func(gd_self)]
    fn submit(this: Gd<Self>, command: Variant) -> Gd<CombatResult> {
        Self::run(&this, || arguments::command(&command))
    }

    /// Plays the card with this `instance` on the actors with these ids. `cost_option` names an alternative cost.
    /// If the card has a `select`, `cards` are the instances that it takes, in the order picked.
    #[func(gd_self)]
    fn play_card(
        this: Gd<Self>,
        card: i64,
        #[opt(default = &PackedStringArray::new())] targets: PackedStringArray,
        #[opt(default = "")] cost_option: StringName,
        #[opt(default = &PackedInt64Array::new())] cards: PackedInt64Array,
    ) -> Gd<CombatResult> {
        Self::run(&this, || {
            let play = Command::play(arguments::number("card", card)?, targets.as_slice().iter().map(String::from));
            Ok(arguments::optional(&cost_option)
                .into_iter()
                .fold(play, Command::paying)
                .selecting(arguments::numbers("cards", &cards)?))
        })
    }

    /// Uses an ability of the active actor or, between encounters, a `RUN` action. `actor` names a unit that uses
    /// it in its hero's turn. The rest is as in `play_card()`.
    #[func(gd_self)]
    fn use_action(
        this: Gd<Self>,
        action: StringName,
        #[opt(default = &PackedStringArray::new())] targets: PackedStringArray,
        #[opt(default = "")] cost_option: StringName,
        #[opt(default = &PackedInt64Array::new())] cards: PackedInt64Array,
        #[opt(default = "")] actor: StringName,
    ) -> Gd<CombatResult> {
        Self::run(&this, || {
            let command = Command::use_action(action.to_string(), targets.as_slice().iter().map(String::from));
            let command = arguments::optional(&actor).into_iter().fold(command, Command::by);
            Ok(arguments::optional(&cost_option)
                .into_iter()
                .fold(command, Command::paying)
                .selecting(arguments::numbers("cards", &cards)?))
        })
    }

    /// Loses the fight on purpose.
    #[func(gd_self)]
    fn concede(this: Gd<Self>) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::CONCEDE))
    }

    /// Ends the active actor's turn, and plays on until the next one that needs a command.
    #[func(gd_self)]
    fn end_turn(this: Gd<Self>) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::EndTurn))
    }

    /// Answers the pending choice with these candidates, all at once.
    #[func(gd_self)]
    fn choose(this: Gd<Self>, picks: PackedInt64Array) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::Choose { picks: arguments::numbers("picks", &picks)? }))
    }

    /// Adds one candidate to the pending choice. If the choice takes only one, that answers it.
    #[func(gd_self)]
    fn pick(this: Gd<Self>, candidate: i64) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::Pick { pick: arguments::number("candidate", candidate)? }))
    }

    /// Answers the pending choice with the picks made so far.
    #[func(gd_self)]
    fn confirm(this: Gd<Self>) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::Confirm))
    }

    /// Takes back the command that is waiting for a choice.
    #[func(gd_self)]
    fn cancel(this: Gd<Self>) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::Cancel))
    }

    /// Each play, each use of an ability, then ending the turn; during a choice, each answer; between encounters, each
    /// claim, then each way on along the course. A legal command can still fail as it runs.
    #[func]
    fn legal_commands(&self) -> Array<VarDictionary> {
        READING.attempt(|| Ok(self.commands().iter().map(to_dictionary).collect()))
    }

    /// Whether a command would be refused, and why, without running it. The result has no events.
    #[func(gd_self)]
    fn check(this: Gd<Self>, command: Variant) -> Gd<CombatResult> {
        CombatResult::of_work(|| {
            let command = arguments::command(&command)?;
            Ok(this.bind().refusal(&command)?)
        })
    }

    /// What a command would do, as far as the player can know. It changes nothing and never returns null.
    #[func(gd_self)]
    fn preview(this: Gd<Self>, command: Variant) -> Gd<CombatPreview> {
        CombatPreview::of_outcome(guard(|| {
            let command = arguments::command(&command)?;
            let preview = this.bind().foresee(&command);
            Ok(View::of(preview))
        }))
    }
}
