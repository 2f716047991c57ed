//! Commands as callers write them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::deck::Loadout;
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
    /// Goes on along the run's course.
    Advance {
        /// A position in the course view's `options`.
        #[serde(default)]
        option: u32,
    },
    /// Plays a card of the active actor. [`Command::play`] makes one.
    #[non_exhaustive]
    PlayCard {
        /// The card's instance.
        card: u32,
        /// Actor ids.
        #[serde(default)]
        targets: Vec<String>,
        /// For a `select`: instances, in the order picked.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        cards: Vec<u32>,
        /// An alternative cost's `optionId`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        cost_option: Option<String>,
    },
    /// Uses an ability of the active actor or, between encounters, a `RUN` action. [`Command::use_action`] makes one.
    #[non_exhaustive]
    UseAction {
        /// Its id.
        action: String,
        /// The unit that uses it, in its hero's turn.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        actor: Option<String>,
        /// Actor ids.
        #[serde(default)]
        targets: Vec<String>,
        /// For a `select`: instances, in the order picked.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        cards: Vec<u32>,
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
    /// Loses the fight on purpose. [`Command::CONCEDE`] is the usual one.
    Concede {
        /// The seat whose heroes give up. By default it is the one whose turn it is.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        seat: Option<String>,
    },
    /// Between fights, makes this the hero who walks the course, claims rewards and takes run actions.
    SetLeader {
        /// Its id.
        hero: String,
    },
    /// Takes the player back to before the fight that is in progress or was just lost, to change decks and try again.
    Retry,
    /// Replaces the whole deck.
    ApplyLoadout {
        /// It must have no problem.
        loadout: Loadout,
    },
    /// Swaps one card of a group, or chooses its module. [`Command::swap_card`] and [`Command::choose_module`] make one.
    #[non_exhaustive]
    EditDeck {
        /// The group's id.
        group: String,
        /// The instance that goes to the reserve.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        replaced_card: Option<u32>,
        /// The instance that comes from it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        replacement_card: Option<u32>,
        /// Instead of those two.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        module: Option<String>,
        /// If given, it must be the run's player.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        actor: Option<String>,
    },
    /// Changes the ledger of an owned card, between encounters. [`Command::upgrade_card`] makes the usual one.
    #[non_exhaustive]
    TransformCard {
        /// The card's instance.
        card: u32,
        /// The upgrade to apply.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        upgrade: Option<String>,
        /// The transformation that the upgrade replaces or, without one, that is removed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        transformation: Option<u32>,
    },
    /// Replaces what all compartments hold, between encounters.
    ApplyDeckCompartments {
        /// Each card that is to be in one.
        allocations: Vec<Placement>,
    },
    /// Opens or closes a preparation step. Starting an encounter closes it.
    SetPreparation {
        /// Which.
        open: bool,
    },
    /// Takes an item from an offer, paying its price.
    Claim {
        /// The offer's id.
        offer: String,
        /// The item's position.
        item: u32,
    },
    /// Sells a card, or one stack of a relic, to an offer that `buys`.
    Sell {
        /// The offer's id.
        offer: String,
        /// The card's instance.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        card: Option<u32>,
        /// The relic's id, in place of a card.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        relic: Option<String>,
    },
    /// Throws away one stack of a relic that takes a `slot`, such as a potion.
    DiscardRelic {
        /// Its id.
        relic: String,
    },
    /// Closes an offer.
    Dismiss {
        /// The offer's id.
        offer: String,
    },
    /// Runs a `playerInvokable` zone flow or, as a tool, one that allows `Tool`.
    #[non_exhaustive]
    RunFlow {
        /// Its id.
        flow: String,
        /// Its `requestedCount`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        count: Option<u32>,
        /// The card that its `$input` creates.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        card_id: Option<String>,
        /// Its explicit instances.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        cards: Option<Vec<u32>>,
        /// Whether a tool runs it.
        #[serde(default)]
        as_tool: bool,
    },
    /// Raises `node.ended`, or a boundary that the content has made up.
    RaiseBoundary {
        /// Its name.
        boundary: String,
    },
    /// Keeps a value of the game's own in the run.
    SetData {
        /// Up to 128 characters.
        key: String,
        /// Any JSON; null removes the key.
        #[serde(default)]
        value: Value,
    },
    /// Rolls a whole number, from a stream that only the game uses. The `rolled` event has it.
    Roll {
        /// The least.
        minimum: i32,
        /// The most.
        maximum: i32,
    },
    /// Likewise, rolls a position in proportion to its weight.
    RollWeighted {
        /// None below zero, and some above.
        weights: Vec<f64>,
    },
}

/// A card's place in a compartment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placement {
    /// The card's instance.
    #[serde(alias = "cardInstanceId")]
    pub card: u32,
    /// The compartment's id.
    #[serde(alias = "compartmentId")]
    pub compartment: String,
}

impl Command {
    /// Concedes for the seat whose turn it is.
    pub const CONCEDE: Self = Self::Concede { seat: None };

    /// Plays a card at its usual cost.
    pub fn play<S: Into<String>>(card: u32, targets: impl IntoIterator<Item = S>) -> Self {
        Self::PlayCard {
            card,
            targets: targets.into_iter().map(Into::into).collect(),
            cards: Vec::new(),
            cost_option: None,
        }
    }

    /// Uses an action at its usual cost.
    pub fn use_action<S: Into<String>>(action: impl Into<String>, targets: impl IntoIterator<Item = S>) -> Self {
        Self::UseAction {
            action: action.into(),
            actor: None,
            targets: targets.into_iter().map(Into::into).collect(),
            cards: Vec::new(),
            cost_option: None,
        }
    }

    /// The same use, by a unit.
    #[must_use]
    pub fn by(mut self, unit: impl Into<String>) -> Self {
        if let Self::UseAction { actor, .. } = &mut self {
            *actor = Some(unit.into());
        }
        self
    }

    /// The same play or use, paid for with an alternative cost.
    #[must_use]
    pub fn paying(mut self, option: impl Into<String>) -> Self {
        if let Self::PlayCard { cost_option, .. } | Self::UseAction { cost_option, .. } = &mut self {
            *cost_option = Some(option.into());
        }
        self
    }

    /// The same play or use, with these instances for its `select`, in this order.
    #[must_use]
    pub fn selecting(mut self, selection: impl IntoIterator<Item = u32>) -> Self {
        if let Self::PlayCard { cards, .. } | Self::UseAction { cards, .. } = &mut self {
            *cards = selection.into_iter().collect();
        }
        self
    }

    /// Begins a fight.
    pub fn start_encounter(encounter: impl Into<String>) -> Self {
        Self::StartEncounter { encounter: encounter.into() }
    }

    /// Swaps a selected instance for one from the reserve.
    pub fn swap_card(group: impl Into<String>, replaced: u32, replacement: u32) -> Self {
        Self::EditDeck {
            group: group.into(),
            replaced_card: Some(replaced),
            replacement_card: Some(replacement),
            module: None,
            actor: None,
        }
    }

    /// Chooses a group's module.
    pub fn choose_module(group: impl Into<String>, module: impl Into<String>) -> Self {
        Self::EditDeck {
            group: group.into(),
            replaced_card: None,
            replacement_card: None,
            module: Some(module.into()),
            actor: None,
        }
    }

    /// Applies an upgrade to an owned card.
    pub fn upgrade_card(card: u32, upgrade: impl Into<String>) -> Self {
        Self::TransformCard { card, upgrade: Some(upgrade.into()), transformation: None }
    }

    /// Removes one of a card's transformations, and puts `replacement` in its place if there is one.
    pub fn remove_transformation(card: u32, transformation: u32, replacement: Option<String>) -> Self {
        Self::TransformCard { card, upgrade: replacement, transformation: Some(transformation) }
    }

    /// Reads a command's JSON form. Whole numbers may be written as `3.0`, as Godot's JSON does.
    pub fn from_json(value: &Value) -> Result<Self, Error> {
        let mut written = with_integers(value);
        // The game's own data stays exactly as it is.
        if let Some((kept, original)) = written.get_mut("value").zip(value.get("value")) {
            kept.clone_from(original);
        }
        let refusal = |reason| Error::new(ErrorCode::InvalidCommand, format!("that is not a command: {reason}"));
        let command = Self::deserialize(written).map_err(|error| refusal(error.to_string()))?;
        // Refuse stray keys ourselves, since serde accepts any key beside a `type` that has no fields.
        let has_no_fields = || matches!(command, Self::EndTurn | Self::Confirm | Self::Cancel | Self::Retry);
        match value.as_object().and_then(|fields| fields.keys().find(|key| *key != "type")) {
            Some(key) if has_no_fields() => Err(refusal(format!("unknown field `{key}`, there are no fields"))),
            _ => Ok(command),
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
