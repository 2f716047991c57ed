//! What a session shows. During a choice, that is the state at the question.

use std::collections::BTreeMap;
use std::sync::Arc;

use cardwright_tags::{TagCounts, TagRegistry, TagView};

use super::{Command, Session};
use crate::engine::Pending;
use crate::state::{ActorId, Spot};
use crate::view::*;
use crate::{Error, ErrorCode};

impl Session {
    pub(crate) fn viewer(&self) -> Viewer<'_> {
        Viewer { rules: self.engine.rules(), state: self.engine.visible() }
    }

    /// Gives a view the refusal for a pending choice, which the state alone does not show. Returns whether no choice is
    /// pending.
    fn hold_up(&self, refusal: &mut Option<Error>) -> bool {
        if self.engine.pending().is_some() {
            *refusal = Some(Pending::refusal());
        } else if let Some(bar) = self.bar() {
            *refusal = Some(bar);
        }
        refusal.is_none()
    }

    fn actor_view(&self, actor: ActorId) -> ActorView {
        let mut view = self.viewer().actor(actor);
        view.abilities.iter_mut().for_each(|ability| self.judge_use(ability));
        view
    }

    /// Between fights, adds the refusal of an action that would be paid for in vain.
    fn judge_use(&self, view: &mut ActionView) {
        if view.refusal.is_none() && !self.is_in_encounter() {
            let refusal = self.check(&Command::use_action(&*view.id, [""; 0])).err();
            view.refusal = refusal.filter(|refusal| refusal.code == ErrorCode::NoEffect);
        }
        view.is_usable = self.hold_up(&mut view.refusal);
    }

    /// The open rewards and shops, oldest first.
    pub fn offers(&self) -> Vec<OfferView> {
        let viewer = Viewer { state: &self.engine.onward(), ..self.viewer() };
        let mut offers: Vec<_> = viewer.state.progress.offers.iter().map(|offer| viewer.offer(offer)).collect();
        offers.iter_mut().flat_map(|offer| &mut offer.items).for_each(|item| _ = self.hold_up(&mut item.refusal));
        offers
    }

    /// The run's course and what can come next on it, if it has one.
    pub fn course(&self) -> Option<CourseView> {
        let mut course =
            Viewer { state: &self.engine.onward(), ..self.viewer() }.course(self.engine.blocked_openings())?;
        course.options.iter_mut().for_each(|option| _ = self.hold_up(&mut option.refusal));
        Some(course)
    }

    /// The values that the game has kept with [`Command::SetData`](crate::Command::SetData).
    pub fn data(&self) -> BTreeMap<&str, serde_json::Value> {
        let data = self.engine.visible().progress.data.iter();
        data.map(|(key, text)| (key.as_str(), serde_json::from_str(text).unwrap_or_default())).collect()
    }

    /// Whether a fight is in progress.
    pub fn is_in_encounter(&self) -> bool {
        self.engine.visible().fight().is_some()
            || (self.engine.pending().is_some() && self.engine.committed().fight().is_some())
    }

    /// The run.
    pub fn run_view(&self) -> RunView {
        self.viewer().run()
    }

    /// What the run's resources, zones and flows are for.
    pub fn layout(&self) -> crate::view::LayoutView {
        self.viewer().layout()
    }

    /// The fight in progress, or else the one that has just ended.
    pub fn encounter(&self) -> Option<EncounterView> {
        self.viewer().encounter()
    }

    /// Everyone on the field, in their order there. That includes the defeated, unless they were units.
    pub fn actors(&self) -> Vec<ActorView> {
        let state = self.engine.visible();
        let shown = state.lineup.iter().filter(|actor| state.is_alive(**actor) || !state.is_unit(**actor));
        shown.map(|actor| self.actor_view(*actor)).collect()
    }

    /// The slots of the board, which can be targeted and bear statuses as actors do.
    pub fn slots(&self) -> Vec<ActorView> {
        self.engine.visible().slots().map(|slot| self.actor_view(slot)).collect()
    }

    /// One actor.
    pub fn actor(&self, id: &str) -> Result<ActorView, Error> {
        Ok(self.actor_view(self.viewer().find_actor(id)?))
    }

    /// An actor's tags, with the registry that they belong to.
    pub fn actor_tags(&self, id: &str) -> Result<(&Arc<TagRegistry>, &TagCounts), Error> {
        let viewer = self.viewer();
        Ok((&viewer.rules.names.tags, viewer.state.tags_of(viewer.find_actor(id)?)))
    }

    /// An actor's tags, with those of its resources and stats that tag rules compare as their values.
    pub fn actor_tag_view(&self, id: &str) -> Result<TagView, Error> {
        let viewer = self.viewer();
        let actor = viewer.find_actor(id)?;
        Ok(TagView {
            counts: viewer.state.tags_of(actor).clone(),
            values: viewer.state.tag_values(viewer.rules, actor),
        })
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
        let owner = owner.map_or(Ok(viewer.state.viewers_hero()), |owner| viewer.find_actor(owner))?;
        Ok(viewer
            .zone(viewer.state.pile(&viewer.rules.zones, viewer.rules.names.zones.require("zone", id)?, owner), false))
    }

    /// A card that the player can see, with its numbers against `target`, or else against an enemy with no status.
    pub fn card(&self, instance: u32, target: Option<&str>) -> Result<CardView, Error> {
        let viewer = self.viewer();
        let mut view =
            viewer.card(self.visible_card(instance)?, target.map(|target| viewer.find_actor(target)).transpose()?);
        view.is_playable = self.hold_up(&mut view.refusal);
        Ok(view)
    }

    fn visible_card(&self, instance: u32) -> Result<Spot, Error> {
        let Viewer { rules, state } = self.viewer();
        let is_offered = self.question().is_some_and(|(choice, _)| choice.offers_card(instance));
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
        let actor = viewer.state.sender();
        let target = target.map(|target| viewer.find_actor(target)).transpose()?;
        let mut view = viewer.action(actor, viewer.rules.names.actions.require("action", id)?, target);
        self.judge_use(&mut view);
        Ok(view)
    }

    /// The question that a command is waiting on.
    pub fn pending_choice(&self) -> Option<ChoiceView> {
        self.question().map(|(choice, can_cancel)| self.viewer().choice(choice, can_cancel))
    }

    /// With whether its command can be taken back.
    pub(crate) fn question(&self) -> Option<(&crate::execute::Choice, bool)> {
        match &self.seated {
            Some(seated) => Some((seated.choice.as_ref()?, seated.can_cancel)),
            None => Some((&self.engine.pending()?.choice, self.engine.can_cancel())),
        }
    }
}
