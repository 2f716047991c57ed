//! What comes before the first command: a run's start, or a scenario's staged encounter.

use crate::execute::halt::ExecResult;
use crate::execute::writer::{Application, MoveCause, Origin};
use crate::execute::{Executor, Observer};
use crate::query::Setup;
use crate::rules::*;
use crate::state::{ActorId, State};

impl<O: Observer> Executor<'_, O> {
    pub(super) fn start_run(&mut self, setup: &Setup) -> ExecResult {
        let (run, zones) = (&self.rules.runs[self.state().head.run], &self.rules.zones);
        self.writer.exclude(&run.excluded);
        self.writer.exclude(&setup.excluded);
        self.work_out_actor(ActorId::RUN_OWNER)?;
        // Starting cards are there from the start, so no trigger hears of how they come.
        self.writer.set_muted(true);
        if let Some(zone) = zones.starting_zone {
            let (cards, to) =
                (run.starting_cards.iter().map(|card| (*card).into()), zones.pile(zone, ActorId::RUN_OWNER));
            self.create_cards(cards, (&to.into(), CardLifetime::Run), &MoveCause::ENGINE)?;
            self.writer.compose_deck(setup.loadout.as_ref())?;
        }
        self.pass_zone_boundary(EngineBoundary::RunStarted.id(), None, &run.starting_cards)?;
        if zones.starting_zone.is_none() {
            self.writer.compose_deck(setup.loadout.as_ref())?;
        }
        self.writer.set_muted(false);
        let relics = run.starting_relics.iter().map(|relic| Application::for_run(*relic, None));
        let modifiers = setup.modifiers.iter().map(|(modifier, stacks)| Application::for_run(*modifier, Some(*stacks)));
        relics.chain(modifiers).try_for_each(|application| self.attach(application).map(drop))?;
        // The weights of a map's rooms may read those.
        self.writer.set_maps(self.reader().lay_out_maps());
        self.react_guarded(Origin::default())
    }

    pub(crate) fn stage(&mut self, encounter: EncounterId, arrange: impl FnOnce(&Rules, &mut State)) -> ExecResult {
        let run = &self.rules.runs[self.state().head.run];
        self.writer.add_actor(&run.player, &run.pools);
        self.work_out_actor(ActorId::RUN_OWNER)?;
        self.writer.begin_encounter(encounter);
        self.state().actor_ids().skip(1).try_for_each(|actor| self.work_out_actor(actor))?;
        self.state().actor_ids().try_for_each(|actor| self.attach_innate_statuses(actor))?;
        self.writer.stage(arrange);
        (0..self.state().attachments.len()).try_for_each(|index| self.work_out_attachment(index))?;
        self.state().actor_ids().try_for_each(|actor| self.plan(actor))
    }
}
