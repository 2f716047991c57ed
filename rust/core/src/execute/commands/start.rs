//! What comes before the first command: a run's start, or a scenario's staged encounter.

use crate::execute::halt::ExecResult;
use crate::execute::writer::{Application, MoveCause, Origin};
use crate::execute::{Executor, Observer};
use crate::query::Setup;
use crate::rules::*;
use crate::state::Holder;
use crate::state::State;

impl<O: Observer> Executor<'_, O> {
    pub(super) fn start_run(&mut self, setup: &Setup) -> ExecResult {
        let (run, zones) = (&self.rules.runs[self.state().head.run], &self.rules.zones);
        self.writer.exclude(&run.excluded);
        self.writer.exclude(&setup.excluded);
        self.state().heroes().try_for_each(|hero| self.work_out_actor(hero))?;
        // Starting cards are there from the start, so no trigger hears of how they come.
        self.writer.set_muted(true);
        for (index, hero) in self.state().heroes().enumerate().take(self.state().head.party.decks.into()) {
            let chosen = setup.decks.iter().find(|(position, _)| *position == index);
            let cards = chosen.map_or(&run.heroes[index].starting_cards, |(_, cards)| cards);
            if let Some(zone) = zones.starting_zone {
                let to = self.state().pile(zones, zone, hero);
                self.create_cards(
                    cards.iter().map(|card| (*card).into()),
                    (&to.into(), CardLifetime::Run),
                    &MoveCause::ENGINE,
                )?;
                self.writer.compose_deck(setup.loadout.as_ref())?;
            }
            self.run_boundary_flows(EngineBoundary::RunStarted.id(), hero, None, cards)?;
            if zones.starting_zone.is_none() {
                self.writer.compose_deck(setup.loadout.as_ref())?;
            }
        }
        self.writer.set_muted(false);
        for (actor, hero) in self.state().heroes().zip(&run.heroes) {
            for &relic in &hero.starting_relics {
                self.gain_relic(relic, actor)?;
            }
        }
        for &(rule, stacks) in &setup.modifiers {
            let source = self.state().leader();
            self.attach(Application { rule, holder: Holder::Run, source, stacks: Some(stacks), duration: None })?;
        }
        // The weights of a map's rooms may read those.
        self.writer.set_maps(self.reader().lay_out_maps());
        self.react_guarded(Origin::default())
    }

    pub(crate) fn stage(
        &mut self,
        (encounter, units): (EncounterId, &[(crate::rules::ActorName, crate::rules::EntityId)]),
        arrange: impl FnOnce(&Rules, &mut State),
    ) -> ExecResult {
        let run = &self.rules.runs[self.state().head.run];
        for hero in &run.heroes {
            let actor = self.writer.add_actor(&hero.participant, &hero.pools);
            self.work_out_actor(actor)?;
        }
        self.writer.begin_encounter(encounter);
        self.state().actor_ids().skip(run.heroes.len()).try_for_each(|actor| self.work_out_actor(actor))?;
        self.state().actor_ids().try_for_each(|actor| self.attach_innate_statuses(actor))?;
        for &(master, entity) in units {
            self.stage_unit(self.reader().named_actor(master)?, entity)?;
        }
        self.writer.stage(arrange);
        self.update_auras()?;
        self.writer.reactions_mut().clear();
        (0..self.state().attachments.len()).try_for_each(|index| self.work_out_attachment(index))?;
        self.state().actor_ids().try_for_each(|actor| self.plan(actor))
    }
}
