//! A run in progress, spoken to with the ids that content uses.

mod command;
mod envelope;
mod journal;
mod migrate;
mod options;
mod resolve;
mod save;
#[cfg(feature = "fs")]
mod save_file;
mod stored;

use std::sync::Arc;

use cardwright_tags::{TagCounts, TagRegistry};
pub use command::{Command, Placement};
pub use journal::{Divergence, JournalEntry};
pub use migrate::Migration;
pub use options::StartOptions;

use self::journal::Journal;
use crate::deck::DeckDraft;
use crate::execute::{Engine, Events, Log, Observer, Order, RunOrder, Silent, Tracing};
use crate::record::{Event, Trace};
use crate::state::{ActorId, Spot};
use crate::view::*;
use crate::{Content, Error, ErrorCode};

/// A whole run: what the player owns, and at most one encounter. A clone is an independent branch.
#[derive(Clone, Debug)]
pub struct Session {
    content: Content,
    engine: Engine,
    journal: Journal,
}

impl Session {
    /// Begins a run. The same content, seed and commands always give the same run.
    pub fn start(content: &Content, run: &str, seed: u64) -> Result<Self, Error> {
        Self::start_with(content, run, seed, &StartOptions::default())
    }

    /// As [`start`](Self::start), with a loadout, modifiers or exclusions.
    pub fn start_with(content: &Content, run: &str, seed: u64, options: &StartOptions) -> Result<Self, Error> {
        let (rules, run) = content.run(run)?;
        Ok(Self::around(content, Engine::start(rules.clone(), run, seed, &options.resolve(rules)?)?))
    }

    pub(crate) fn around(content: &Content, engine: Engine) -> Self {
        Self { content: content.clone(), journal: Journal::starting_at(Vec::new(), engine.committed()), engine }
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The content that it plays.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// Carries out a command, whole or not at all.
    pub fn submit(&mut self, command: &Command) -> Result<Vec<Event>, Error> {
        self.run::<Events>(command).map(|log| log.events)
    }

    /// As [`submit`](Self::submit), and also records every step and calculation.
    pub fn submit_traced(&mut self, command: &Command) -> Result<(Vec<Event>, Trace), Error> {
        self.run::<Tracing>(command).map(|log| (log.events, log.trace))
    }

    /// As [`submit`](Self::submit), but faster, since it records nothing.
    pub fn submit_silently(&mut self, command: &Command) -> Result<(), Error> {
        self.run::<Silent>(command).map(drop)
    }

    fn run<O: Observer>(&mut self, command: &Command) -> Result<Log, Error> {
        let order = command.resolve(&self.engine)?;
        self.engine.submit::<O>(&order)?;
        self.journal.record(command, &self.engine);
        Ok(self.engine.take_log())
    }

    /// Each play, each use of an ability, then ending the turn; during a choice, each answer, and cancelling if
    /// none can succeed; between encounters, each claim, then each way on along the course. A legal command can
    /// still fail as it runs.
    pub fn legal_commands(&self) -> Vec<Command> {
        let mut orders = Vec::new();
        self.engine.legal_orders(&mut orders);
        let way_out = self.engine.is_at_dead_end().then_some(Command::Cancel);
        orders.iter().filter_map(|order| Command::listed(order, &self.engine)).chain(way_out).collect()
    }

    /// Why the command would be refused, without running it.
    pub fn check(&self, command: &Command) -> Result<(), Error> {
        Ok(self.engine.check(&command.resolve(&self.engine)?)?)
    }

    /// What the command would do, as far as the player can know. It changes nothing.
    pub fn preview(&self, command: &Command) -> Preview {
        match command.resolve(&self.engine).and_then(|order| Ok(self.engine.check(&order).map(|()| order)?)) {
            Ok(order) => Preview { deck: self.deck_change(&order), ..preview(&self.engine, &order) },
            Err(error) => Preview::refused(error),
        }
    }

    fn deck_change(&self, order: &Order) -> Option<DeckChange> {
        let Order::Run(order) = order else { return None };
        let (RunOrder::SetDeck(composition), draft) = (&**order, self.deck().ok()?) else { return None };
        Some(DeckChange { before: draft.loadout().clone(), after: draft.loadout_of(composition) })
    }

    /// A draft of the deck as it is, to look at or to edit. [`Command::ApplyLoadout`] commits its loadout.
    pub fn deck(&self) -> Result<DeckDraft, Error> {
        DeckDraft::of_state(self.engine.rules(), self.engine.visible())
    }

    /// Why the deck cannot be changed now.
    pub fn check_deck_window(&self) -> Result<(), Error> {
        self.engine.check(&Order::Run(Box::new(RunOrder::SetDeck(Default::default())))).map_err(Error::from)
    }

    /// The open rewards and shops, oldest first.
    pub fn offers(&self) -> Vec<OfferView> {
        let viewer = Viewer { state: &self.engine.onward(), ..self.viewer() };
        viewer.state.progress.offers.iter().map(|offer| viewer.offer(offer)).collect()
    }

    /// The run's course and what can come next on it, if it has one.
    pub fn course(&self) -> Option<CourseView> {
        Viewer { state: &self.engine.onward(), ..self.viewer() }.course()
    }

    /// The values that the game has kept with [`Command::SetData`].
    pub fn data(&self) -> std::collections::BTreeMap<&str, serde_json::Value> {
        let data = self.engine.visible().progress.data.iter();
        data.map(|(key, text)| (key.as_str(), serde_json::from_str(text).unwrap_or_default())).collect()
    }

    /// BLAKE3, in hexadecimal, of the content revision and everything that later play depends on.
    pub fn state_hash(&self) -> String {
        self.engine.hash().to_string()
    }

    /// Whether a fight is in progress.
    pub fn is_in_encounter(&self) -> bool {
        self.engine.visible().fight().is_some()
            || (self.engine.pending().is_some() && self.engine.committed().fight().is_some())
    }

    fn viewer(&self) -> Viewer<'_> {
        Viewer { rules: self.engine.rules(), state: self.engine.visible() }
    }

    /// The run.
    pub fn run_view(&self) -> RunView {
        self.viewer().run()
    }

    /// The fight in progress, or else the one that has just ended.
    pub fn encounter(&self) -> Option<EncounterView> {
        self.viewer().encounter()
    }

    /// Everyone on the field, the defeated included, in seat order.
    pub fn actors(&self) -> Vec<ActorView> {
        let viewer = self.viewer();
        viewer.state.seats.iter().map(|actor| viewer.actor(*actor)).collect()
    }

    /// One actor.
    pub fn actor(&self, id: &str) -> Result<ActorView, Error> {
        Ok(self.viewer().actor(self.viewer().find_actor(id)?))
    }

    /// An actor's tags, with the registry that they belong to.
    pub fn actor_tags(&self, id: &str) -> Result<(&Arc<TagRegistry>, &TagCounts), Error> {
        let viewer = self.viewer();
        Ok((&viewer.rules.names.tags, viewer.state.tags_of(viewer.find_actor(id)?)))
    }

    /// Every pile of every zone.
    pub fn zones(&self) -> Vec<ZoneView> {
        let viewer = self.viewer();
        viewer.state.all_piles(viewer.rules).map(|pile| viewer.zone(pile, false)).collect()
    }

    /// As [`zones`](Self::zones), for a tool: it also shows others' piles, and what is marked `ToolCapability`.
    pub fn inspect_zones(&self) -> Vec<ZoneView> {
        let viewer = self.viewer();
        viewer.state.all_piles(viewer.rules).map(|pile| viewer.zone(pile, true)).collect()
    }

    /// One zone. Where each actor has a pile of it, `owner`'s, or else the player's.
    pub fn zone(&self, id: &str, owner: Option<&str>) -> Result<ZoneView, Error> {
        let viewer = self.viewer();
        let owner = owner.map_or(Ok(ActorId::PLAYER), |owner| viewer.find_actor(owner))?;
        Ok(viewer.zone(viewer.rules.zones.pile(viewer.rules.names.zones.require("zone", id)?, owner), false))
    }

    /// A card that the player can see, with its numbers against `target`, or else against an enemy with no status.
    pub fn card(&self, instance: u32, target: Option<&str>) -> Result<CardView, Error> {
        let viewer = self.viewer();
        let mut view =
            viewer.card(self.visible_card(instance)?, target.map(|target| viewer.find_actor(target)).transpose()?);
        if self.engine.pending().is_some() {
            (view.is_playable, view.refusal) =
                (false, Some(Error::new(ErrorCode::ChoicePending, "a choice must be answered first")));
        }
        Ok(view)
    }

    fn visible_card(&self, instance: u32) -> Result<Spot, Error> {
        let Viewer { rules, state } = self.viewer();
        let is_offered = self.engine.pending().is_some_and(|pending| pending.choice.offers_card(instance));
        let spot = state.find_card(rules, instance).filter(|spot| is_offered || state.shows_contents(rules, spot.pile));
        spot.ok_or_else(|| Error::unknown("visible card", &instance.to_string(), None))
    }

    /// Each upgrade that is meant for a card which the player can see, with the card that it would make, or why not.
    pub fn upgrade_options(&self, instance: u32) -> Result<Vec<UpgradeOption>, Error> {
        Ok(self.viewer().upgrade_options(self.visible_card(instance)?))
    }

    /// The player's compartments; none in a mode without a policy for them.
    pub fn compartments(&self) -> Vec<CompartmentView> {
        self.viewer().compartments()
    }

    /// An ability of the active actor, or a run action, with its numbers against `target` if one is given.
    pub fn action(&self, id: &str, target: Option<&str>) -> Result<ActionView, Error> {
        let viewer = Viewer { state: &self.engine.onward(), ..self.viewer() };
        let actor = viewer.state.fight().map_or(ActorId::PLAYER, |fight| fight.active);
        let target = target.map(|target| viewer.find_actor(target)).transpose()?;
        Ok(viewer.action(actor, viewer.rules.names.actions.require("action", id)?, target))
    }

    /// The question that a command is waiting on.
    pub fn pending_choice(&self) -> Option<ChoiceView> {
        Some(self.viewer().choice(&self.engine.pending()?.choice, self.engine.can_cancel()))
    }
}
