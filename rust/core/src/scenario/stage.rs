//! Builds a scenario's opening state.

use serde::Deserialize;

use super::cards::card_with_upgrades;
use super::content::STAGED;
use super::file::{Seed, StagedPool, StagedStatus, StatusFields};
use super::lineup::LineupEntry;
use super::{Scenario, invalid, problem};
use crate::Magnitude;
use crate::definitions::{ChangeLifetime, Controller, PLAYER_SIDE, PoolFields};
use crate::engine::Engine;
use crate::json::{Origin, Step};
use crate::rules::Pool;
use crate::rules::*;
use crate::state::{ActorId, Attachment, CardEditKind, Holder, State};
use crate::view::Viewer;
use crate::{Content, Error, ErrorCode, Problem, Session, StartOptions};

impl Scenario<'_> {
    pub(super) fn open(&self, content: &Content) -> Result<Session, Vec<Problem>> {
        let invalid = |origin: &Origin, message: &str| vec![invalid(origin, message)];
        let seed = match self.setting("seed", |case| &case.seed) {
            None => 0,
            Some((Seed::Number(seed), _)) => *seed,
            Some((Seed::Text(text), origin)) => {
                text.trim().parse().map_err(|_| invalid(&origin, "a seed is a whole number from 0 to 2^64 - 1"))?
            }
        };
        let lineup = self.lineup();
        match (self.setting("run", |case| &case.run), lineup.iter().any(|staged| staged.side == PLAYER_SIDE)) {
            (Some((run, origin)), _) if lineup.is_empty() => {
                let options = self.setting("options", |case| &case.options).map(|(options, origin)| {
                    StartOptions::deserialize(options).map_err(|error| invalid(&origin, &error.to_string()))
                });
                Session::start_with(content, run, seed, &options.transpose()?.unwrap_or_default())
                    .map_err(|error| vec![problem(&origin, error)])
            }
            (Some((_, origin)), _) => Err(invalid(&origin, "give `run` or `actors`, not both")),
            (None, false) => {
                Err(invalid(self.origin(), "a scenario needs a `run`, or `actors` with one on the side `player`"))
            }
            (None, true) => {
                let mut problems = self.unknown_basis(content);
                let engine = content.run(STAGED).and_then(|(rules, run)| {
                    let encounter = rules.names.encounters.require("encounter", STAGED)?;
                    let mut units = Vec::new();
                    for LineupEntry { id, actor, .. } in &lineup {
                        for card in &actor.units {
                            let entity =
                                rules.names.entities.id(card).filter(|entity| rules.entities[*entity].unit.is_some());
                            let entity = entity.ok_or_else(|| {
                                Error::unknown(
                                    "card with a unit",
                                    card,
                                    crate::problem::nearest(card, rules.names.cards.texts()),
                                )
                            })?;
                            units.push((rules.names.actors.require("actor", id)?, entity));
                        }
                    }
                    Engine::staged(rules.clone(), run, (encounter, &units), seed, |rules, state| {
                        Stager { rules, state, problems: &mut problems }.arrange(&lineup)
                    })
                });
                match engine {
                    Ok(engine) if problems.is_empty() => Ok(Session::around(content, engine)),
                    Ok(_) => Err(problems),
                    Err(error) => Err(vec![problem(self.origin(), error)]),
                }
            }
        }
    }

    fn unknown_basis(&self, content: &Content) -> Vec<Problem> {
        let (Some((basis, origin)), Ok(rules)) = (self.setting("basedOn", |case| &case.based_on), content.any_rules())
        else {
            return Vec::new();
        };
        let run = basis.run.as_ref().and_then(|id| rules.names.runs.require("run", id).err());
        let encounter = basis.encounter.as_ref().and_then(|id| rules.names.encounters.require("encounter", id).err());
        let placed = |(field, error): (_, Option<Error>)| Some(problem(&origin.child(Step::Field(field)), error?));
        [("run", run), ("encounter", encounter)].into_iter().filter_map(placed).collect()
    }
}

struct Stager<'a> {
    rules: &'a Rules,
    state: &'a mut State,
    problems: &'a mut Vec<Problem>,
}

impl Stager<'_> {
    fn attempt(&mut self, origin: &Origin, stage: impl FnOnce(&Rules, &mut State) -> Result<(), Error>) {
        self.problems.extend(stage(self.rules, self.state).err().map(|error| problem(origin, error)));
    }

    fn arrange(&mut self, lineup: &[LineupEntry]) {
        let before = std::mem::take(&mut self.state.lineup);
        for staged in lineup {
            match (Viewer { rules: self.rules, state: self.state }).find_actor(&staged.id) {
                Ok(id) => {
                    self.actor(id, staged);
                    let units: Vec<_> = before.iter().filter(|unit| self.state[**unit].master == Some(id)).collect();
                    self.state.lineup.extend(units);
                }
                Err(error) => self.problems.push(problem(&staged.origin, error)),
            }
        }
    }

    fn actor(&mut self, id: ActorId, LineupEntry { actor, origin, .. }: &LineupEntry) {
        let at = |field: &str| origin.child(Step::Field(field));
        self.state.lineup.push(id);
        if self.state.is_hero(id) && matches!(actor.controller, Some(Controller::Ai)) {
            self.problems.push(invalid(&at("controller"), "the steps decide for the player, so no AI can"));
        }
        if let Some(entity) = &actor.entity {
            self.attempt(&at("entity"), |rules, _| rules.names.entities.require("entity", entity).map(drop));
        }
        // Before the resources, so that what the case says of those stands.
        for (name, status) in &actor.statuses {
            let stacks = match *status {
                StagedStatus::Stacks(stacks) => Some(stacks),
                StagedStatus::Fields(fields) => fields.stacks,
            };
            self.attempt(&at("statuses"), |rules, state| stage_bonuses(rules, state, id, (name, stacks)));
        }
        for (resource, pool) in &actor.resources {
            self.attempt(&at("resources").child(Step::Field(resource)), |rules, state| {
                stage_pool(rules, state, id, resource, pool)
            });
        }
        for (field, store, staged) in
            [("statuses", Store::Status, &actor.statuses), ("modifiers", Store::Modifier, &actor.modifiers)]
        {
            let list = at(field);
            for (name, status) in list.keys().filter_map(|name| staged.get_key_value(name)) {
                let fields = match *status {
                    StagedStatus::Stacks(stacks) => StatusFields { stacks: Some(stacks), duration: None },
                    StagedStatus::Fields(fields) => fields,
                };
                self.attempt(&list.child(Step::Field(name)), |rules, state| {
                    stage_attachment(rules, state, id, (store, name), fields)
                });
            }
        }
        for (index, relic) in actor.relics.iter().enumerate() {
            let copies = actor.relics[..=index].iter().filter(|held| *held == relic).count() as i32;
            self.attempt(&at("relics").child(Step::Index(index)), |rules, state| {
                let each = rules.attachments[rules.names.require_attachment(Store::Relic, relic)?].default_stacks;
                let fields = StatusFields { stacks: Some(each.saturating_mul(copies)), duration: None };
                stage_attachment(rules, state, id, (Store::Relic, relic), fields)
            });
        }
        let short = [
            ("hand", &actor.hand),
            ("draw", &actor.draw),
            ("discard", &actor.discard),
            ("exhaust", &actor.exhaust),
            ("collection", &actor.collection),
        ];
        let long = actor.zones.iter().map(|(zone, cards)| (zone.as_str(), cards, at("zones").child(Step::Field(zone))));
        for (zone, cards, origin) in short.into_iter().map(|(zone, cards)| (zone, cards, at(zone))).chain(long) {
            for (index, card) in cards.iter().enumerate() {
                self.attempt(&origin.child(Step::Index(index)), |rules, state| {
                    stage_card(rules, state, id, zone, card)
                });
            }
        }
    }
}

fn refusal(message: String) -> Error {
    Error::new(ErrorCode::InvalidCommand, message)
}

fn stage_pool(rules: &Rules, state: &mut State, actor: ActorId, name: &str, staged: &StagedPool) -> Result<(), Error> {
    let id = rules.names.resources.require("resource", name)?;
    let (resource, held) = (&rules.resources[id], state.pool(actor, id).copied());
    let fields = match *staged {
        StagedPool::Current(current) => PoolFields { current: Some(current), ..PoolFields::default() },
        StagedPool::Fields(fields) => fields,
    };
    let room = fields.current.filter(|_| !resource.can_exceed_max).unwrap_or(Magnitude::MIN);
    let (min, max) =
        (fields.min.or(held.map(|held| held.minimum)), fields.max.or(held.map(|held| held.maximum.max(room))));
    let is_open = fields.max.is_none() && held.unwrap_or(resource.default_pool).is_open;
    let pool = Pool { is_open, ..resource.pool(PoolFields { min, max, ..fields }) };
    resource.check_pool(pool).map_err(refusal)?;
    *state.pool_slot(actor, id) = Some(pool);
    state.recount_tags(rules, actor);
    Ok(())
}

/// Moves the actor's pools by what a staged status adds to them. One that is wrong is reported when it is attached.
fn stage_bonuses(
    rules: &Rules,
    state: &mut State,
    actor: ActorId,
    (name, stacks): (&str, Option<i32>),
) -> Result<(), Error> {
    let Ok(id) = rules.names.require_attachment(Store::Status, name) else { return Ok(()) };
    let innate = state.attachments.iter().filter(|held| (held.rule, held.holder) == (id, Holder::Actor(actor)));
    let rule = &rules.attachments[id];
    let gain =
        i64::from(stacks.unwrap_or(rule.default_stacks)) - innate.map(|held| i64::from(held.stacks)).sum::<i64>();
    for &(number, amount) in &rule.bonuses {
        if let crate::rules::EntityNumber::Resource(resource) = number
            && let Some(pool) = state.pool_slot(actor, resource)
        {
            pool.maximum = (pool.maximum + amount * gain.into()).max(pool.minimum);
            pool.current = (pool.current + amount * gain.into()).max(pool.minimum);
        }
    }
    Ok(())
}

fn stage_attachment(
    rules: &Rules,
    state: &mut State,
    actor: ActorId,
    (store, name): (Store, &str),
    fields: StatusFields,
) -> Result<(), Error> {
    let id = rules.names.require_attachment(store, name)?;
    let rule = &rules.attachments[id];
    let (stacks, duration) =
        (fields.stacks.unwrap_or(rule.default_stacks), fields.duration.unwrap_or(rule.default_duration));
    let most = rule.max_stacks.unwrap_or(crate::rules::MAX_STACKS);
    if !(-most..=most).contains(&stacks)
        || (stacks != 0 && !rule.admits(stacks))
        || (duration <= 0 && duration != PERMANENT)
    {
        return Err(refusal(format!("`{name}` takes up to {most} stacks, and a duration above zero or -1")));
    }
    let holder =
        if store == Store::Relic && state.is_hero(actor) { state.relic_holder(actor) } else { Holder::Actor(actor) };
    state.attachments.retain(|attachment| (attachment.rule, attachment.holder) != (id, holder));
    if stacks != 0 {
        state.head.last_attachment += 1;
        state.attachments.push(Attachment::new(state.head.last_attachment, id, (holder, actor), stacks, duration));
    }
    Ok(())
}

fn stage_card(rules: &Rules, state: &mut State, actor: ActorId, zone: &str, card: &str) -> Result<(), Error> {
    let pile = state.own_pile(&rules.zones, rules.names.zones.require("zone", zone)?, actor);
    let pile = pile.ok_or_else(|| {
        let player = state.name_of(rules, ActorId::FIRST_HERO);
        refusal(format!(
            "only the player has the zone `{zone}`, and the first actor on the player's side is `{player}`"
        ))
    })?;
    let (card, upgrades) = card_with_upgrades(rules, card);
    let mut card = state.new_card(rules.names.cards.require("card", card)?, CardLifetime::Run);
    for upgrade in upgrades.into_iter().flatten() {
        let kind = CardEditKind::Apply(rules.names.upgrades.require("upgrade", upgrade)?);
        let variant = state.try_edit(rules, &card, kind, ChangeLifetime::Run);
        card.variant = variant.map_err(|reason| Error::new(ErrorCode::InvalidTransformation, &*reason))?;
        state.push_edit(card.id, kind, ChangeLifetime::Run);
        state.head.entry_edit = state.head.last_edit;
    }
    state.piles[pile.index].push(card);
    Ok(())
}
