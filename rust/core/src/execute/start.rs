//! What comes before the first command: a run's start, or a scenario's staged encounter.

use super::{Executor, Observer, Origin, Run};
use crate::deck::Loadout;
use crate::rules::*;
use crate::state::{ActorId, Holder, State};

/// How a run starts, beyond its definition.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub(crate) struct Setup {
    pub loadout: Option<Loadout>,
    pub modifiers: Vec<(AttachmentId, i32)>,
    /// Sorted.
    pub excluded: Vec<Reward>,
}

impl State {
    /// The player by itself, before the run gives it anything.
    pub(crate) fn unstarted(rules: &Rules, run: RunId, seed: u64) -> Self {
        let mut state = Self::empty(rules, run, seed);
        let player = state.add_actor(rules, &rules.runs[run].player, &rules.runs[run].pools);
        state.recount_tags(rules, player);
        state
    }
}

impl<O: Observer> Executor<'_, O> {
    pub(super) fn start_run(&mut self, setup: &Setup) -> Run {
        let (run, player) = (&self.rules.runs[self.state.head.run], ActorId::RUN_OWNER);
        if !setup.excluded.is_empty() {
            self.state.progress_mut().excluded.clone_from(&setup.excluded);
        }
        // Starting cards are there from the start, so no trigger hears of how they come.
        self.state.head.moments = Moments::default();
        if let Some(zone) = self.rules.zones.starting_zone {
            let (cards, pile) =
                (run.starting_cards.iter().map(|card| (*card).into()), self.rules.zones.pile(zone, player));
            self.create_cards(cards, (pile, Default::default()), CardLifetime::Run, false)?;
            self.compose_deck(setup.loadout.as_ref())?;
        }
        self.pass_zone_boundary(EngineBoundary::RunStarted.id(), None, &run.starting_cards)?;
        if self.rules.zones.starting_zone.is_none() {
            self.compose_deck(setup.loadout.as_ref())?;
        }
        self.state.note_moments(self.rules);
        let relics = run.starting_relics.iter().map(|relic| (*relic, None));
        for (attachment, stacks) in
            relics.chain(setup.modifiers.iter().map(|(modifier, stacks)| (*modifier, Some(*stacks))))
        {
            self.attach(attachment, Holder::Run, player, stacks, None)?;
        }
        self.guarded(Origin::default(), |_| Ok(()))
    }

    pub(super) fn stage(&mut self, encounter: EncounterId, arrange: impl FnOnce(&Rules, &mut State)) -> Run {
        let run = &self.rules.runs[self.state.head.run];
        let player = self.state.add_actor(self.rules, &run.player, &run.pools);
        self.seat(encounter);
        self.state.actor_ids().try_for_each(|actor| self.attach_innate_statuses(actor))?;
        self.work.reactions.clear();
        self.state.attachments.iter_mut().for_each(|held| held.fresh = Default::default());
        if let Some(fight) = &mut self.state.head.encounter {
            (fight.round, fight.activations, fight.player_turns) = (1, 1, 1);
        }
        self.state[player].turns_left = 0;
        self.state.actors.iter_mut().for_each(|actor| actor.is_new = false);
        arrange(self.rules, self.state);
        self.state.assume_entry_cards(self.rules);
        self.state.deck.modules =
            self.rules.deck.iter().flat_map(|policy| &policy.groups).map(|group| group.starting_module()).collect();
        self.state.note_moments(self.rules);
        self.state.actor_ids().for_each(|actor| self.state.recount_tags(self.rules, actor));
        self.state.actor_ids().try_for_each(|actor| self.plan(actor))
    }
}
