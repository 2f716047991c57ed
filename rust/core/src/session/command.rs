//! Commands as callers write them, and their translation to and from the engine's.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::execute::{Answer, Engine, Order, Play};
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

    /// The same play, paid for with an alternative cost.
    #[must_use]
    pub fn paying(mut self, option: impl Into<String>) -> Self {
        if let Self::PlayCard { cost_option, .. } = &mut self {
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
            Self::PlayCard { card, targets, cost_option } => Order::Play(Play {
                card: *card,
                option: cost_option.as_ref().map_or(Ok(0), |option| find_cost_option(viewer, *card, option))?,
                targets: targets.iter().map(|target| viewer.find_actor(target)).collect::<Result<_, _>>()?,
            }),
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
        let (rules, state) = (&**engine.rules(), engine.committed());
        match order {
            Order::StartEncounter(encounter) => Self::start_encounter(&*rules.names.encounters[*encounter]),
            Order::Play(play) => {
                let options = |spot| &rules.cards[state.card(spot).rule].action.cost_options;
                let option = state
                    .find_card(rules, play.card)
                    .and_then(|spot| options(spot).get(play.option as usize)?.id.as_deref());
                let targets = play.targets.iter().map(|target| state.name_of(rules, *target).to_string()).collect();
                Self::PlayCard { card: play.card, targets, cost_option: option.map(str::to_owned) }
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

/// A card that does not exist is refused when it is played, with the usual reason.
fn find_cost_option(Viewer { rules, state }: Viewer, card: u32, id: &str) -> Result<u32, Error> {
    let Some(spot) = state.find_card(rules, card) else { return Ok(0) };
    let options = &rules.cards[state.card(spot).rule].action.cost_options;
    options.iter().position(|option| option.id.as_deref() == Some(id)).map(|index| index as u32).ok_or_else(|| {
        Error::unknown(
            "cost option",
            id,
            crate::problem::nearest(id, options.iter().filter_map(|option| option.id.as_deref())),
        )
    })
}
