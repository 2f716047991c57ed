//! Moving a run to another revision of its content.

use serde::Serialize;

use super::Session;
use super::course_map::carry_journey;
use super::journal::Journal;
use super::stored::{Carrier, StoredState};
use crate::deck::{Planner, lock_selected, owned_in};
use crate::definitions::kind;
use crate::engine::Engine;
use crate::query::Reader;
use crate::rules::Rules;
use crate::state::State;
use crate::table::Id;
use crate::{Content, Error, ErrorCode, Name};

/// What a run loses, and what is renamed, when it moves to another revision of the content.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Migration {
    /// What the run has and the new content lacks, in plain words.
    pub losses: Vec<String>,
    /// The redirects that apply, in plain words.
    pub renames: Vec<String>,
}

fn refused(reason: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::CannotMigrate, format!("the run cannot move to that revision: {reason}"))
}

impl Session {
    /// A dry run of [`migrate`](Self::migrate).
    pub fn plan_migration(&self, content: &Content) -> Result<Migration, Error> {
        self.carried_to(content).map(|(_, report)| report)
    }

    /// Moves the run to other content, between encounters. Unless `accept_losses`, it refuses to drop anything.
    /// Commands before this can no longer be undone or replayed.
    pub fn migrate(&mut self, content: &Content, accept_losses: bool) -> Result<Migration, Error> {
        let (engine, report) = self.carried_to(content)?;
        if !accept_losses && !report.losses.is_empty() {
            return Err(refused(report.losses.join("; ")));
        }
        let journal = Journal::starting_at(std::mem::take(&mut self.journal.entries), engine.committed());
        *self = Self {
            content: content.clone(),
            engine,
            journal,
            mods: content.mod_names(),
            held: Vec::new(),
            seated: None,
        };
        Ok(report)
    }

    fn carried_to(&self, content: &Content) -> Result<(Engine, Migration), Error> {
        let (old, mut state) = (&**self.engine.rules(), self.engine.committed().clone());
        if state.fight().is_some() || self.engine.pending().is_some() {
            return Err(refused("an encounter or a choice is pending"));
        } else if !state.is_alive(state.leader()) {
            return Err(refused("the player is defeated; retry first"));
        }
        state.clear_field(old);
        for (actor, hero) in state.heroes().zip(&old.runs[state.head.run].heroes) {
            for (id, _) in hero.lasting.iter().filter(|(_, lasts)| !**lasts) {
                // It starts afresh in each fight, so there is nothing to carry unless it was changed between them.
                state.pool_slot(actor, id).take_if(|pool| Some(*pool) == hero.pools[id.index()]);
            }
        }
        let mut stored = StoredState::of(old, &state);
        let mut carrier = Carrier::to(content.any_rules().map_err(refused)?);
        carrier.carry(kind::RUNS, &mut stored.run, |rules, id| rules.names.runs.id(id).is_some());
        let (ref rules, run) = content.run(&stored.run).map_err(refused)?;
        carrier.rules = rules;
        let (was, is) = (&old.runs[state.head.run], &rules.runs[run]);
        if (was.heroes.len(), was.shares_deck) != (is.heroes.len(), is.shares_deck) {
            return Err(refused("its heroes or their decks are more or fewer, which takes a new run"));
        }
        // Heroes are carried by position, so each would get what was another's.
        let has_moved = |(position, hero): (usize, &crate::rules::Hero)| {
            let id = &old.names.actors[hero.participant.name];
            let new = is.heroes.iter().position(|hero| rules.names.actors[hero.participant.name] == *id);
            new.is_some_and(|new| new != position)
        };
        if was.heroes.iter().enumerate().any(has_moved) {
            return Err(refused("its heroes are in another order, which takes a new run"));
        }
        stored.carry(&mut carrier, (old, state.head.run), run);
        let (journey, old_run) = (state.progress.journey.clone(), state.head.run);
        let mut state = stored.restore(rules).map_err(refused)?;
        let fresh_maps = Reader::new(rules, &state).lay_out_maps();
        let journey = carry_journey(&journey, (old, old_run), (run, fresh_maps), &mut carrier);
        state.progress_mut().journey = journey.ok_or_else(|| refused("its course ends before the player's place"))?;
        state.clear_field(rules);
        self.rebind_deck(&mut carrier, rules, &mut state)?;
        let Carrier { mut losses, mut renames, .. } = carrier;
        for list in [&mut losses, &mut renames] {
            list.sort();
            list.dedup();
        }
        Ok((Engine::resume(rules.clone(), state), Migration { losses, renames }))
    }

    /// The whole selection must carry over: nothing is substituted or dropped.
    fn rebind_deck(&self, carrier: &mut Carrier, rules: &Rules, state: &mut State) -> Result<(), Error> {
        let (old, new) = match (&self.engine.rules().deck, &rules.deck) {
            (None, None) => return Ok(()),
            _ if state.has_several_heroes() => return Ok(()),
            (Some(old), Some(new)) => (old, new),
            _ => return Err(refused("it would gain or lose its deck policy, which takes a new run")),
        };
        if !carrier.carry(kind::DECK_POLICIES, &mut old.id.clone(), |_, id| *new.id == *id) {
            return Err(refused(format_args!("its mode no longer uses the deck policy `{}`", old.id)));
        } else if !new.allows_rebinding {
            return Err(refused("the deck policy does not declare `revisionMigration: RebindCompatible`"));
        }
        let mut rename = |kind, id: &str, exists: &dyn Fn(&str) -> bool| {
            let mut id = Name::from(id);
            carrier.without_losses(|carrier| _ = carrier.carry(kind, &mut id, |_, id| exists(id)));
            id.to_string()
        };
        let (mut loadout, names) = (self.deck()?.loadout().clone(), &rules.names);
        for (id, mut group) in std::mem::take(&mut loadout.groups) {
            group.module =
                group.module.map(|module| rename(kind::DECK_MODULES, &module, &|id| names.modules.id(id).is_some()));
            for card in &mut group.cards {
                card.id = rename(kind::CARDS, &card.id, &|id| names.cards.id(id).is_some());
            }
            let id = rename("deck-groups", &id, &|id| new.groups.iter().any(|group| *group.id == *id));
            loadout.groups.entry(id).and_modify(|merged| merged.cards.append(&mut group.cards)).or_insert(group);
        }
        // Keep the run's waivers: a group that had lost cards may stay short, and locked cards may overfill theirs.
        let (before, mut policy) = (&self.engine.committed().deck, (**new).clone());
        for (_, short) in old.groups.iter().enumerate().filter(|(index, group)| before.size_of(*index) < group.minimum)
        {
            let id =
                rules.redirects.follow("deck-groups", &short.id, |id| new.groups.iter().any(|group| *group.id == *id));
            policy.groups.iter_mut().filter(|group| *group.id == *id).for_each(|group| group.waives_minimum = true);
        }
        let mut owned = owned_in(rules, &policy, state);
        lock_selected(rules, &policy, &mut owned, &loadout);
        state.deck = Planner { rules, policy: &policy, owned: &owned }.commit(&loadout).map_err(refused)?;
        Ok(())
    }
}
