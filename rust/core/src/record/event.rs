//! What happened, in order, with enough in each event that a scene never has to compare states.

use std::sync::Arc;

use serde::Serialize;

use super::{Account, SkipReason, Translate};
use crate::Magnitude;
use crate::{Error, Name, Outcome, SourceKind, Store};

/// One thing that happened.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// What it was. When serialised, its name is the field `type`.
    #[serde(flatten)]
    pub kind: EventKind,
    /// What was running at the time.
    pub cause: Cause,
}

/// The card, action, trigger or rule behind an event.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// The kind of definition.
    pub kind: SourceKind,
    /// Its id; empty for the turn order itself.
    pub id: Name,
    /// Who played, took or bore it.
    pub actor: Option<Name>,
}

/// A card instance.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CardRef {
    /// Unique within the run.
    pub instance: u32,
    /// Its definition.
    pub id: Name,
    /// Its display name, with the suffix.
    pub name: Name,
    /// What its upgrades put after the name, such as `+`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name_suffix: Option<Name>,
}

/// An actor as it enters an encounter.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ActorRef {
    /// The id that commands and events know it by.
    pub id: Name,
    /// Its definition.
    pub entity: Name,
    /// Its display name.
    pub name: Name,
    /// That name as written, for translating it again.
    pub name_key: Name,
    /// Its side.
    pub side: Name,
    /// For a unit: its row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<Name>,
    /// Its place among the living of its side, or for a unit in its row.
    pub position: u32,
    /// Each resource that it has.
    pub resources: std::collections::BTreeMap<Name, PoolView>,
}

/// One actor's share of a resource.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PoolView {
    /// Its value.
    pub current: Magnitude,
    /// Its lower bound.
    pub minimum: Magnitude,
    /// Its upper bound.
    pub maximum: Magnitude,
}

/// Why a resource changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeReason {
    /// An effect changed it.
    Effect,
    /// It was paid.
    Cost,
    /// It took part in a calculation, as block does.
    Settlement,
    /// It regenerated.
    Regeneration,
    /// A destroyed card paid it out, or a shop paid it for something sold.
    Reward,
}

/// A change to one instance of a status, modifier or relic.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StatusChange {
    /// Which of the three it is.
    pub store: Store,
    /// Its definition.
    pub status: Name,
    /// Unique within the run.
    pub instance: u32,
    /// Its bearer; none when a side or everyone holds it.
    pub actor: Option<Name>,
    /// The side that holds it, if one does.
    pub side: Option<Name>,
    /// Who applied it.
    pub source: Option<Name>,
    /// Stacks before; 0 if it is new.
    pub before: i32,
    /// Stacks after; 0 if it is gone.
    pub after: i32,
    /// The duration before; -1 is permanent.
    pub duration_before: i32,
    /// The duration after.
    pub duration: i32,
}

/// A card's passage into, out of or between zones.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CardMove {
    /// None if the player can see into neither zone.
    pub card: Option<CardRef>,
    /// None for a new card.
    pub from: Option<Name>,
    /// Whose pile it left; none for a global zone.
    pub from_owner: Option<Name>,
    /// None for a destroyed card.
    pub to: Option<Name>,
    /// Whose pile it entered.
    pub to_owner: Option<Name>,
    /// Its new position, 0 being the top, where the player can see the order.
    pub index: Option<u32>,
    /// The `stepId` that did it, if one did. Around a fallback it ends in `.available` or `.retry`.
    pub step: Option<Name>,
}

/// The kinds of event. Actors, resources, zones and the like are given by their ids.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are described with their variants")]
pub enum EventKind {
    /// A fight begins, with `actors` in seat order. The last fight's enemies and all statuses are gone.
    #[non_exhaustive]
    EncounterStarted { encounter: Name, actors: Vec<ActorRef> },
    /// The last event of a fight. `ending` is the `endingId` of the rule that ended it, if it has one, and
    /// `winner` is the side that won.
    #[non_exhaustive]
    EncounterEnded { encounter: Name, outcome: Outcome, ending: Option<Name>, winner: Option<Name> },
    /// Rounds count from 1.
    #[non_exhaustive]
    RoundStarted { round: u32 },
    /// Everyone has acted.
    #[non_exhaustive]
    RoundEnded { round: u32 },
    /// An actor's turn begins.
    #[non_exhaustive]
    TurnStarted { actor: Name },
    /// An actor's turn is over.
    #[non_exhaustive]
    TurnEnded { actor: Name },
    /// Its costs, effects and move to another zone follow.
    #[non_exhaustive]
    CardPlayed {
        actor: Name,
        /// None if another seat plays it face down.
        card: Option<CardRef>,
        targets: Vec<Name>,
        /// The cards that its `select` was given.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        selection: Vec<CardRef>,
    },
    /// An actor takes an action without a card.
    #[non_exhaustive]
    ActionTaken {
        actor: Name,
        action: Name,
        targets: Vec<Name>,
        /// The cards that its `select` was given.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        selection: Vec<CardRef>,
    },
    /// A card or action will take effect after this many of the actor's turns.
    #[non_exhaustive]
    ChannelStarted { actor: Name, action: Name, turns: u32 },
    /// Its effects follow if it `finished`. Otherwise a tag `rule` cut it short, or the actor's part in the fight ended.
    #[non_exhaustive]
    ChannelEnded { actor: Name, action: Name, finished: bool, rule: Option<Name> },
    /// An AI could not do what it intended.
    #[non_exhaustive]
    ActionDenied { actor: Name, action: Name, error: Error },
    /// An AI announces its next `action`, or none.
    #[non_exhaustive]
    IntentChanged { actor: Name, action: Option<Name>, target: Option<Name> },
    /// The effects of the cause's trigger follow.
    #[non_exhaustive]
    TriggerFired { actor: Name, trigger: Name },
    /// An effect raised one of content's own events about `actor`. `card` is absent if it has none, or a secret one.
    #[non_exhaustive]
    EventRaised { event: Name, actor: Name, card: Option<CardRef>, values: std::collections::BTreeMap<Name, Magnitude> },
    /// An effect lands; the changes that it makes follow. `effect` is its type, `hit` counts its repeats from 0,
    /// `amount` and `account` give its calculated number, and `rolls` lists the random inputs that succeeded.
    #[non_exhaustive]
    Impact {
        effect: &'static str,
        effect_id: Option<Name>,
        source: Name,
        target: Name,
        hit: u32,
        amount: Option<Magnitude>,
        account: Option<Account>,
        rolls: Vec<Name>,
        metadata: Option<Arc<serde_json::Value>>,
    },
    /// A recipe takes these status or modifier `instances`. Their removal and its effects follow.
    #[non_exhaustive]
    StacksCondensed { recipe: Name, target: Name, instances: Vec<u32>, stacks: Magnitude },
    /// What was left of an impact jumps to another enemy.
    #[non_exhaustive]
    Overflowed { from: Name, to: Name, amount: Magnitude },
    /// An effect missed by chance, or was stopped at its target.
    #[non_exhaustive]
    ImpactMissed { effect: &'static str, effect_id: Option<Name>, source: Name, target: Name, reason: SkipReason },
    /// `field` is `current`, `minimum` or `maximum`.
    #[non_exhaustive]
    ResourceChanged {
        actor: Name,
        resource: Name,
        field: &'static str,
        before: Magnitude,
        after: Magnitude,
        reason: ChangeReason,
    },
    /// An effect changed a stat.
    #[non_exhaustive]
    StatChanged { actor: Name, stat: Name, before: Magnitude, after: Magnitude },
    /// An effect applied a status, modifier or relic, whether or not it was there already.
    StatusApplied(StatusChange),
    /// One lost stacks or duration, and stays.
    StatusChanged(StatusChange),
    /// One is gone.
    StatusRemoved(StatusChange),
    /// An actor has a tag that it lacked.
    #[non_exhaustive]
    TagGained { actor: Name, tag: Name },
    /// An actor lacks a tag that it had.
    #[non_exhaustive]
    TagLost { actor: Name, tag: Name },
    /// A card comes into being.
    CardCreated(CardMove),
    /// A card changes zone.
    CardMoved(CardMove),
    /// A card ceases to be.
    CardDestroyed(CardMove),
    /// A card that the player can see has changed; its view tells how it is now. `change` is `upgraded`, `downgraded`,
    /// `retagged`, `recosted`, `revalued`, `placed`, `unplaced` or `expired`.
    #[non_exhaustive]
    CardChanged { card: CardRef, change: &'static str, upgrade: Option<Name> },
    /// A pile was shuffled or put in another order; `cards` gives the new one where the player can see it.
    #[non_exhaustive]
    ZoneReordered { zone: Name, owner: Option<Name>, shuffled: bool, cards: Option<Vec<u32>> },
    /// An actor falls.
    #[non_exhaustive]
    ActorDefeated { actor: Name },
    /// An actor is summoned. `seats` lists everyone in the new order.
    #[non_exhaustive]
    ActorJoined { actor: ActorRef, seats: Vec<Name> },
    /// An actor leaves the field, undefeated.
    #[non_exhaustive]
    ActorLeft { actor: Name },
    /// A unit's `change` is that it was `transformed`, or is `controlled` by another. `seats` lists everyone in the new order.
    #[non_exhaustive]
    ActorChanged { actor: ActorRef, change: &'static str, seats: Vec<Name> },
    /// Another hero leads the run.
    #[non_exhaustive]
    LeaderChanged { actor: Name },
    /// An actor changes place. `seats` lists everyone in the new order.
    #[non_exhaustive]
    ActorMoved { actor: Name, seats: Vec<Name> },
    /// A trigger, an AI's action or a boundary flow failed and was rolled back.
    #[non_exhaustive]
    RuleFault { error: Error },
    /// The run goes on after a fight: its other actors, all statuses and what else lasts only a fight are gone.
    FieldCleared,
    /// A card joined or left the deck's groups.
    DeckChanged,
    /// A preparation step opened or closed.
    #[non_exhaustive]
    PreparationChanged { open: bool },
    /// A reward or a shop is on offer.
    #[non_exhaustive]
    OfferOpened { offer: Name },
    /// The player takes an `item`: the card, relic or action with this `id`. Its price and its effects follow.
    #[non_exhaustive]
    OfferClaimed { offer: Name, item: u32, kind: SourceKind, id: Name },
    /// A shop has a new `item` in the place of one that was bought.
    #[non_exhaustive]
    OfferRestocked { offer: Name, item: u32 },
    /// The player sells the card or relic with this `id`. Its loss and its price follow.
    #[non_exhaustive]
    OfferSold { offer: Name, kind: SourceKind, id: Name },
    /// An offer is used up, dismissed or left behind.
    #[non_exhaustive]
    OfferClosed { offer: Name },
    /// A stop of the course is done, and the one at position `stop` is next.
    #[non_exhaustive]
    CourseAdvanced { stop: u32, is_complete: bool },
    /// The game set or removed one of its own values.
    #[non_exhaustive]
    DataChanged { key: Name },
    /// The result of a roll that the game asked for.
    #[non_exhaustive]
    Rolled { value: i64 },
    /// The command waits for an answer; the session's pending choice says to what.
    ChoiceRequested,
    /// Events already delivered are no longer true: rebuild the scene from the views.
    StateReset,
}

/// Translates a card's name, and leaves its suffix as it is.
pub(crate) fn translate_name(name: &str, suffix: &str, translate: Translate) -> Name {
    (translate(name.strip_suffix(suffix).unwrap_or(name)) + suffix).into()
}

impl CardRef {
    /// Rewrites its name in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.name = translate_name(&self.name, self.name_suffix.as_deref().unwrap_or_default(), translate);
    }
}

impl Event {
    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        let rename = |actor: &mut ActorRef| actor.name = translate(&actor.name).into();
        match &mut self.kind {
            EventKind::Impact { account: Some(account), .. } => account.localize(translate),
            EventKind::EncounterStarted { actors, .. } => actors.iter_mut().for_each(rename),
            EventKind::ActorJoined { actor, .. } | EventKind::ActorChanged { actor, .. } => rename(actor),
            EventKind::CardPlayed { card, selection, .. } => {
                selection.iter_mut().chain(card).for_each(|card| card.localize(translate));
            }
            EventKind::ActionTaken { selection, .. } => selection.iter_mut().for_each(|card| card.localize(translate)),
            EventKind::CardChanged { card, .. }
            | EventKind::EventRaised { card: Some(card), .. }
            | EventKind::CardCreated(CardMove { card: Some(card), .. })
            | EventKind::CardMoved(CardMove { card: Some(card), .. })
            | EventKind::CardDestroyed(CardMove { card: Some(card), .. }) => card.localize(translate),
            EventKind::ActionDenied { error, .. } => error.localize(translate),
            _ => {}
        }
    }
}
