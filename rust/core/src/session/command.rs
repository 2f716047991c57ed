//! Commands as callers write them, and their translation to and from the engine's.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::execute::{Answer, Engine, Order, Play, Terms};
use crate::rules::Action;
use crate::view::Viewer;
use crate::{Error, ErrorCode};

/// Something to do. Serialised, its name is the field `type`: `{"type": "play_card", "card": 3, "targets": ["ogre"]}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Command {
    /// Begins a fight.
    StartEncounter {
        /// Its id.
        encounter: String,
    },
    /// Plays a card of the active actor. [`Command::play`] makes one.
    #[non_exhaustive]
    PlayCard {
        /// The card's instance.
        card: u32,
        /// Actor ids.
        #[serde(default)]
        targets: Vec<String>,
        /// An alternative cost's `optionId`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        cost_option: Option<String>,
    },
    /// Uses an ability of the active actor or, between encounters, a `RUN` action. [`Command::use_action`] makes one.
    #[non_exhaustive]
    UseAction {
        /// Its id.
        action: String,
        /// Actor ids.
        #[serde(default)]
        targets: Vec<String>,
        /// An alternative cost's `optionId`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        cost_option: Option<String>,
    },
    /// Ends the active actor's turn, and plays on until the next one that needs a command.
    EndTurn,
    /// Adds one pick to the pending choice. If the choice takes only one, that answers it.
    Pick {
        /// One of the choice's candidates.
        pick: u32,
    },
    /// Answers the pending choice with the picks made so far.
    Confirm,
    /// Adds these picks and confirms, all at once.
    Choose {
        /// Some of the choice's candidates.
        picks: Vec<u32>,
    },
    /// Takes back the command that is waiting for a choice.
    Cancel,
}

impl Command {
    /// Plays a card at its usual cost.
    pub fn play<S: Into<String>>(card: u32, targets: impl IntoIterator<Item = S>) -> Self {
        Self::PlayCard { card, targets: targets.into_iter().map(Into::into).collect(), cost_option: None }
    }

    /// Uses an action at its usual cost.
    pub fn use_action<S: Into<String>>(action: impl Into<String>, targets: impl IntoIterator<Item = S>) -> Self {
        Self::UseAction {
            action: action.into(),
            targets: targets.into_iter().map(Into::into).collect(),
            cost_option: None,
        }
    }

    /// The same play or use, paid for with an alternative cost.
    #[must_use]
    pub fn paying(mut self, option: impl Into<String>) -> Self {
        if let Self::PlayCard { cost_option, .. } | Self::UseAction { cost_option, .. } = &mut self {
            *cost_option = Some(option.into());
        }
        self
    }

    /// Begins a fight.
    pub fn start_encounter(encounter: impl Into<String>) -> Self {
        Self::StartEncounter { encounter: encounter.into() }
    }

    /// Reads a command's JSON form. Whole numbers may be written as `3.0`, as Godot's JSON does.
    pub fn from_json(value: &Value) -> Result<Self, Error> {
        Self::deserialize(with_integers(value))
            .map_err(|error| Error::new(ErrorCode::InvalidCommand, format!("that is not a command: {error}")))
    }

    pub(super) fn resolve(&self, engine: &Engine) -> Result<Order, Error> {
        let viewer = Viewer { rules: engine.rules(), state: engine.committed() };
        Ok(match self {
            Self::StartEncounter { encounter } => {
                Order::StartEncounter(viewer.rules.names.encounters.require("encounter", encounter)?)
            }
            Self::PlayCard { card, targets, cost_option } => {
                Order::Play(Play { card: *card, terms: viewer.terms(viewer.card_action(*card), cost_option, targets)? })
            }
            Self::UseAction { action, targets, cost_option } => {
                let action = viewer.rules.names.actions.require("action", action)?;
                Order::Use(action, viewer.terms(Some(&viewer.rules.actions[action]), cost_option, targets)?)
            }
            Self::EndTurn => Order::EndTurn,
            Self::Pick { pick } => Order::Answer(Answer::Pick(*pick)),
            Self::Confirm => Order::Answer(Answer::Confirm),
            Self::Choose { picks } => {
                let choice = engine.pending().map(|pending| &pending.choice);
                if let Some(choice) = choice.filter(|choice| choice.picked.len() + picks.len() > choice.maximum) {
                    return Err(Error::new(ErrorCode::InvalidChoice, format!("pick at most {}", choice.maximum)));
                }
                let is_complete = picks.len() == 1 && choice.is_some_and(|choice| choice.maximum == 1);
                Order::Answers(
                    picks.iter().copied().map(Answer::Pick).chain((!is_complete).then_some(Answer::Confirm)).collect(),
                )
            }
            Self::Cancel => Order::Cancel,
        })
    }

    /// `order` is one for the committed state.
    pub(super) fn of(order: &Order, engine: &Engine) -> Self {
        let viewer @ Viewer { rules, .. } = Viewer { rules: engine.rules(), state: engine.committed() };
        match order {
            Order::StartEncounter(encounter) => Self::start_encounter(&*rules.names.encounters[*encounter]),
            Order::Play(Play { card, terms }) => {
                let (cost_option, targets) = viewer.spell_terms(viewer.card_action(*card), terms);
                Self::PlayCard { card: *card, targets, cost_option }
            }
            Order::Use(action, terms) => {
                let (cost_option, targets) = viewer.spell_terms(Some(&rules.actions[*action]), terms);
                Self::UseAction { action: rules.names.actions[*action].to_string(), targets, cost_option }
            }
            Order::EndTurn => Self::EndTurn,
            Order::Answer(Answer::Pick(pick)) => Self::Pick { pick: *pick },
            Order::Answer(Answer::Confirm) => Self::Confirm,
            Order::Answers(answers) => Self::Choose {
                picks: answers
                    .iter()
                    .filter_map(|own| if let Answer::Pick(pick) = own { Some(*pick) } else { None })
                    .collect(),
            },
            Order::Cancel => Self::Cancel,
        }
    }
}

fn with_integers(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(with_integers).collect(),
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), with_integers(value))).collect(),
        Value::Number(number) if number.is_f64() => match number.as_f64() {
            Some(whole) if whole.fract() == 0.0 && whole.abs() < 9e15 => (whole as i64).into(),
            _ => value.clone(),
        },
        other => other.clone(),
    }
}

impl<'a> Viewer<'a> {
    fn card_action(&self, card: u32) -> Option<&'a Action> {
        Some(&self.rules.cards[self.state.card(self.state.find_card(self.rules, card)?).rule].action)
    }

    /// Without an `action`, the play is refused later, with the usual reason.
    fn terms(&self, action: Option<&Action>, option: &Option<String>, targets: &[String]) -> Result<Terms, Error> {
        let option = action.zip(option.as_deref()).map_or(Ok(0), |(action, id)| {
            let ids = || action.cost_options.iter().map(|option| option.id.as_deref());
            ids()
                .position(|own| own == Some(id))
                .ok_or_else(|| Error::unknown("cost option", id, crate::problem::nearest(id, ids().flatten())))
        })?;
        Ok(Terms {
            option: option as u32,
            targets: targets.iter().map(|target| self.find_actor(target)).collect::<Result<_, _>>()?,
        })
    }

    fn spell_terms(&self, action: Option<&Action>, terms: &Terms) -> (Option<String>, Vec<String>) {
        let option = action.and_then(|action| action.cost_options.get(terms.option as usize)?.id.as_deref());
        (
            option.map(str::to_owned),
            terms.targets.iter().map(|target| self.state.name_of(self.rules, *target).to_string()).collect(),
        )
    }
}
