//! Everything that changes in play, as one plain value. Copying it gives rollback, previews and branches.

mod actors;
mod board;
mod card_edits;
mod course;
mod deal;
mod entry;
mod heroes;
mod history;
mod in_play;
mod lots;
mod piles;
mod redact;
mod relink;
mod retire;
mod run;
mod seats;
mod secrets;
mod sight;
mod tags;
mod values;

use std::borrow::Cow;

pub(crate) use actors::*;
pub(crate) use card_edits::*;
use cardwright_tags::{TagCounts, TagTimers};
pub(crate) use course::*;
pub(crate) use deal::{Deal, Division};
pub(crate) use entry::*;
pub(crate) use history::Tally;
pub(crate) use lots::*;
pub(crate) use piles::*;
pub(crate) use redact::Aliases;
pub(crate) use run::*;
pub(crate) use seats::*;
pub(crate) use secrets::*;
use serde::{Deserialize, Serialize};
pub(crate) use tags::Grantor;
pub(crate) use values::*;

use crate::Magnitude;
use crate::definitions::Period;
use crate::random::Streams;

use crate::rules::*;

/// How an encounter ended, for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// No enemy is left, or an ending said so.
    Victory,
    /// The player fell or conceded, or an ending said so.
    Defeat,
    /// Neither side won.
    Draw,
    /// The player gave it up, to try again.
    Abandoned,
    /// The player got away.
    Escape,
}

impl Outcome {
    /// Whether the run has left the fight behind, and cannot try it again.
    pub(crate) fn goes_on(self) -> bool {
        matches!(self, Self::Victory | Self::Escape)
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Encounter {
    pub rule: EncounterId,
    /// The commands committed before it began.
    pub began_at: u64,
    pub round: u32,
    /// Everyone's turns begun.
    pub activations: u32,
    pub player_turns: u32,
    pub active: ActorId,
    /// Once it is set, the field stays as the fight left it until the run goes on.
    pub outcome: Option<Outcome>,
    pub ending: Option<EndingName>,
}

/// The part of the state that has a fixed size.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Head {
    pub run: RunId,
    pub streams: Streams,
    /// The commands committed so far.
    pub commands: u64,
    /// The encounters begun so far.
    pub encounters: u32,
    pub is_preparing: bool,
    pub last_attachment: u32,
    pub last_card: u32,
    pub last_edit: u32,
    /// The last edit from before the encounter, for a retry.
    pub entry_edit: u32,
    pub encounter: Option<Encounter>,
    #[serde(skip_serializing_if = "is_default")]
    pub leader: ActorId,
    /// The position of the name that the next unit takes.
    #[serde(skip_serializing_if = "is_default")]
    pub next_unit: u16,
    #[serde(skip)]
    pub party: heroes::Party,
    /// Who is shown views, events and previews. It is the seat that must act, unless it is fixed.
    #[serde(skip)]
    pub viewer: SeatId,
    #[serde(skip)]
    pub is_viewer_fixed: bool,
    #[serde(skip)]
    pub in_play: in_play::InPlay,
    #[serde(skip)]
    resources_per_actor: usize,
    #[serde(skip)]
    stats_per_actor: usize,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Who has an attachment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Holder {
    Actor(ActorId),
    Side(SideId),
    Run,
    Global,
}

/// An instance of a status, modifier or relic.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Attachment {
    /// Ids rise with each new instance, so they also tell age.
    pub id: u32,
    pub rule: AttachmentId,
    pub holder: Holder,
    /// None once the applier has left the field.
    pub source: Option<ActorId>,
    pub stacks: i32,
    pub duration: i32,
    /// The stacks that were applied for good, and so stay when the duration runs out.
    pub lasting_stacks: i32,
    pub fresh: Fresh,
    /// Auras lend it, and take it away again.
    #[serde(skip_serializing_if = "is_default")]
    pub is_lent: bool,
    /// Part of the summary of what is in play.
    #[serde(skip)]
    pub hooks: Hooks,
}

/// What has been applied and has not yet had a turn to work in. A boundary wears away only what lies above it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fresh {
    pub stacks: i32,
    pub duration: i32,
}

impl Attachment {
    pub(crate) fn new(
        id: u32,
        rule: AttachmentId,
        (holder, source): (Holder, ActorId),
        stacks: i32,
        duration: i32,
    ) -> Self {
        Self {
            id,
            rule,
            holder,
            source: Some(source),
            stacks,
            duration,
            lasting_stacks: 0,
            fresh: Fresh::default(),
            is_lent: false,
            hooks: Hooks::NONE,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum CounterKey {
    /// How often a limited trigger has fired in this period.
    Fired { attachment: u32, trigger: u32, per: Period },
    /// Likewise, for a trigger of a card instance.
    CardFired { card: u32, trigger: u32, per: Period },
    /// The turn ends left until an action is ready.
    Cooldown { actor: ActorId, action: ActionId },
    /// How often an action with charges has been used in this encounter.
    Used { actor: ActorId, action: ActionId },
}

/// An action that has been paid for and has yet to take effect.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Channel {
    pub actor: ActorId,
    pub action: ActionRef,
    /// How the card differed from its definition as it was played.
    pub alterations: std::sync::Arc<[Alteration]>,
    /// The instance, if the card has values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub card: Option<u32>,
    pub turns_left: u32,
    pub targets: Actors,
    pub paid: Price,
    /// Only while its actor's turn starts: it has yet to take its step.
    #[serde(skip)]
    pub is_due: bool,
}

pub(crate) type Price = smallvec::SmallVec<[(ResourceId, Magnitude); 4]>;

#[derive(Debug, Default, Serialize)]
pub(crate) struct State {
    pub head: Head,
    /// The heroes come first.
    pub actors: Vec<Actor>,
    pub lineup: Vec<ActorId>,
    /// A row of all resources for each actor.
    pools: Vec<Option<Pool>>,
    /// A row of all stats for each actor.
    stats: Vec<Option<Magnitude>>,
    /// Oldest first.
    pub attachments: Vec<Attachment>,
    /// Oldest first.
    pub lots: Vec<Lot>,
    /// The shared zones once for each deck, then each actor's personal ones. Index 0 of a pile is its top.
    pub piles: Vec<Vec<Card>>,
    /// By card, then oldest first.
    pub card_edits: Vec<CardEdit>,
    #[serde(skip_serializing_if = "ValueChanges::is_empty")]
    pub value_changes: ValueChanges,
    /// By series, then actor.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<Tally>,
    pub counters: Vec<(CounterKey, u32)>,
    /// Oldest first.
    pub channels: Vec<Channel>,
    /// Each actor's combos and shared cooldowns; empty where the content has no tag rule.
    pub timers: Vec<TagTimers>,
    pub deck: Composition,
    pub entry: Entry,
    pub progress: std::sync::Arc<Progress>,
    /// For each actor; any further ones are spare buffers. They follow from the rest of the state.
    #[serde(skip)]
    pub tags: Vec<TagCounts>,
    /// What statuses add to each of `stats`, as far as any has a bonus. It follows from them.
    #[serde(skip)]
    stat_bonuses: Vec<Magnitude>,
}

impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// Reuses every buffer: this is the cost of making a command a transaction.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        let Self {
            head,
            actors,
            lineup,
            pools,
            stats,
            attachments,
            lots,
            piles,
            card_edits,
            value_changes,
            history,
            counters,
            channels,
            timers,
            deck,
            entry,
            progress,
            tags,
            stat_bonuses,
        } = source;
        self.head = *head;
        copy(&mut self.actors, actors);
        copy(&mut self.lineup, lineup);
        copy(&mut self.pools, pools);
        copy(&mut self.stats, stats);
        copy(&mut self.stat_bonuses, stat_bonuses);
        (self.entry.leader, self.entry.fallen) = (entry.leader, entry.fallen);
        copy(&mut self.attachments, attachments);
        copy(&mut self.counters, counters);
        copy(&mut self.card_edits, card_edits);
        self.piles.resize_with(piles.len(), Vec::new);
        self.piles.iter_mut().zip(piles).for_each(|(kept, pile)| copy(kept, pile));
        copy(&mut self.entry.pools, &entry.pools);
        copy(&mut self.entry.stats, &entry.stats);
        copy(&mut self.entry.attachments, &entry.attachments);
        copy(&mut self.entry.cards, &entry.cards);
        copy(&mut self.entry.card_edits, &entry.card_edits);
        if !(lots.is_empty() && self.lots.is_empty() && entry.lots.is_empty() && self.entry.lots.is_empty()) {
            self.lots.clone_from(lots);
            self.entry.lots.clone_from(&entry.lots);
        }
        if value_changes.0.len()
            | self.value_changes.0.len()
            | entry.value_changes.0.len()
            | self.entry.value_changes.0.len()
            != 0
        {
            copy(&mut self.value_changes.0, &value_changes.0);
            copy(&mut self.entry.value_changes.0, &entry.value_changes.0);
        }
        if history.len() | self.history.len() | entry.history.len() | self.entry.history.len() != 0 {
            copy(&mut self.history, history);
            copy(&mut self.entry.history, &entry.history);
        }
        if !(deck.modules.is_empty() && self.deck.modules.is_empty()) {
            copy(&mut self.deck.members, &deck.members);
            copy(&mut self.deck.modules, &deck.modules);
            copy(&mut self.entry.members, &entry.members);
        }
        if !std::sync::Arc::ptr_eq(&self.progress, progress) {
            self.progress = progress.clone();
        }
        self.tags.resize_with(self.tags.len().max(actors.len()), Default::default);
        self.tags.iter_mut().zip(&tags[..actors.len()]).for_each(|(kept, counts)| kept.clone_from(counts));
        if !(channels.is_empty() && self.channels.is_empty() && timers.is_empty() && self.timers.is_empty()) {
            self.channels.clone_from(channels);
            self.timers.clone_from(timers);
        }
    }
}

#[inline]
fn copy<T: Copy>(to: &mut Vec<T>, from: &[T]) {
    to.clear();
    if !from.is_empty() {
        to.extend_from_slice(from);
    }
}

impl State {
    /// A state with no actor and no card yet. Without a run, it is for describing a definition.
    pub(crate) fn empty(rules: &Rules, run: Option<RunId>, seed: u64) -> Self {
        let (resources_per_actor, stats_per_actor) = (rules.resources.len(), rules.names.stats.len());
        let streams = Streams::new(seed);
        let party = heroes::Party::of(run.map(|run| &rules.runs[run]));
        let head = Head {
            run: run.unwrap_or_default(),
            streams,
            party,
            resources_per_actor,
            stats_per_actor,
            ..Head::default()
        };
        Self { head, piles: vec![Vec::new(); rules.zones.shared.len() * usize::from(party.decks)], ..Self::default() }
    }

    /// The heroes by themselves, before the run gives them anything.
    pub(crate) fn unstarted(rules: &Rules, run: RunId, seed: u64) -> Self {
        let mut state = Self::empty(rules, Some(run), seed);
        for hero in &rules.runs[run].heroes {
            let actor = state.add_actor(rules, &hero.participant, &hero.pools);
            state.recount_tags(rules, actor);
        }
        state.collect_hooks(rules);
        state
    }

    #[inline]
    pub(crate) fn fight_mut(&mut self) -> Option<&mut Encounter> {
        self.head.encounter.as_mut().filter(|encounter| encounter.outcome.is_none())
    }

    /// The encounter, while it is undecided.
    #[inline]
    pub(crate) fn fight(&self) -> Option<&Encounter> {
        self.head.encounter.as_ref().filter(|encounter| encounter.outcome.is_none())
    }

    /// Whether a fight is over, and still on view.
    #[inline]
    pub(crate) fn has_finished_fight(&self) -> bool {
        self.head.encounter.is_some_and(|encounter| encounter.outcome.is_some())
    }

    /// The state as the next step of the run will find it. What is left of a finished fight must not decide what is
    /// allowed next.
    #[inline]
    pub(crate) fn onward(&self, rules: &Rules) -> Cow<'_, Self> {
        let mut state = Cow::Borrowed(self);
        if self.has_finished_fight() {
            state.to_mut().clear_field(rules);
        }
        state
    }

    #[inline]
    pub(crate) fn attachment_index(&self, id: u32) -> Option<usize> {
        self.attachments.binary_search_by_key(&id, |attachment| attachment.id).ok()
    }

    #[inline]
    pub(crate) fn covers(&self, holder: Holder, actor: ActorId) -> bool {
        match holder {
            Holder::Actor(bearer) => bearer == actor,
            Holder::Side(side) => self[actor].side == side,
            Holder::Run => actor == self.leader(),
            Holder::Global => true,
        }
    }

    /// None if the holder can cover several actors.
    #[inline]
    pub(crate) fn only_bearer(&self, holder: Holder) -> Option<ActorId> {
        match holder {
            Holder::Actor(actor) => Some(actor),
            Holder::Run => Some(self.leader()),
            Holder::Side(_) | Holder::Global => None,
        }
    }

    /// The actors that a holder covers, seated or not if it is a single one.
    #[inline]
    pub(crate) fn bearers(&self, holder: Holder) -> impl Iterator<Item = ActorId> {
        let single = self.only_bearer(holder);
        let several = if single.is_none() { &self.lineup[..] } else { &[] };
        single.into_iter().chain(several.iter().copied().filter(move |actor| self.covers(holder, *actor)))
    }

    /// The attachments that `actor` bears, oldest first.
    #[inline]
    pub(crate) fn borne_by(&self, actor: ActorId) -> impl Iterator<Item = &Attachment> {
        self.attachments.iter().filter(move |attachment| self.covers(attachment.holder, actor))
    }

    pub(crate) fn counter(&self, key: CounterKey) -> u32 {
        self.counters.iter().find(|(kept, _)| *kept == key).map_or(0, |(_, value)| *value)
    }

    pub(crate) fn set_counter(&mut self, key: CounterKey, value: u32) {
        match self.counters.iter_mut().find(|(kept, _)| *kept == key) {
            Some(counter) => counter.1 = value,
            None => self.counters.push((key, value)),
        }
    }

    /// The same on every platform: postcard's encoding has no pointer-sized or native-endian part.
    pub(crate) fn hash(&self, rules: &Rules, beside: &impl Serialize) -> blake3::Hash {
        let bytes = postcard::to_extend(&(self, beside), Vec::with_capacity(1024));
        blake3::keyed_hash(&rules.revision, &bytes.unwrap_or_default())
    }
}
