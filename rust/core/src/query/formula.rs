//! Evaluates formulas against a state.

use super::{Context, Reader};
use crate::Magnitude;
use crate::calculation::BucketInputs;
use crate::definitions::RollScope;
use crate::error::{Fault, fail};
use crate::magnitude::PAST_THE_LIMIT;
use crate::rules::*;
use crate::state::ActorId;

impl<'s> Reader<'_, 's> {
    pub(crate) fn evaluate(&self, formula: &Formula, context: &Context) -> Result<Magnitude, Fault> {
        self.evaluate_in_bucket(formula, context, &BucketInputs::default())
    }

    pub(crate) fn evaluate_in_bucket(
        &self,
        formula: &Formula,
        context: &Context,
        bucket: &BucketInputs,
    ) -> Result<Magnitude, Fault> {
        formula
            .expression
            .evaluate(&|variable| match *variable {
                // The commonest need none of the preparations of the others.
                Variable::Actor(Role::Owner, value) => self.usual_actor_value(context.owner, value),
                _ => self.read(variable, context, bucket),
            })
            .map_err(|fault| formula.blame(fault))
    }

    #[inline]
    pub(crate) fn holds(&self, condition: &Option<Formula>, context: &Context) -> Result<bool, Fault> {
        condition.as_ref().map_or(Ok(true), |formula| Ok(self.evaluate(formula, context)? > 0.0))
    }

    #[inline(always)]
    pub(crate) fn amount(&self, amount: &Amount, context: &Context) -> Result<Magnitude, Fault> {
        let Some(formula) = &amount.formula else { return Ok(amount.flat) };
        let sum = amount.flat + self.evaluate(formula, context)?;
        if !sum.is_finite() {
            fail!(FormulaFailed, "{} plus `{}` is {PAST_THE_LIMIT}", amount.flat, formula.text);
        }
        Ok(sum)
    }

    /// An amount as a count: rounded down, and no less than zero.
    pub(crate) fn whole(&self, amount: &Amount, context: &Context) -> Result<u32, Fault> {
        Ok(self.amount(amount, context)?.get() as u32)
    }

    /// A formula that must give a count.
    pub(crate) fn count(&self, formula: &Formula, context: &Context) -> Result<u32, Fault> {
        let value = self.evaluate(formula, context)?;
        if value < 0.0 || !value.is_whole() {
            fail!(FormulaFailed, "the formula `{}` gave {value}, but a count is whole and not negative", formula.text);
        }
        Ok(value.get() as u32)
    }

    pub(crate) fn read(
        &self,
        variable: &Variable,
        context: &Context,
        bucket: &BucketInputs,
    ) -> Result<Magnitude, Fault> {
        let event = || context.event.copied().unwrap_or_default();
        Ok(match *variable {
            // A summon that has not come is not alive.
            Variable::Actor(Role::Named(name), ActorValue::Alive) if self.state.actor_named(name).is_none() => {
                Magnitude::ZERO
            }
            Variable::Actor(role, value) => self.actor_value(self.actor(role, context)?, value)?,
            Variable::Round => Magnitude::from(self.state.head.encounter.map_or(0, |encounter| encounter.round)),
            Variable::RepeatIndex | Variable::TargetIndex if context.is_capture => {
                fail!(FormulaFailed, "a budget is captured before any impact has an index")
            }
            Variable::RepeatIndex => Magnitude::from(context.repeat_index),
            Variable::TargetIndex => Magnitude::from(context.target_index),
            Variable::Stacks => Magnitude::from(context.stacks),
            Variable::Duration => Magnitude::from(context.duration),
            Variable::Parent(field) => context.parent.map_or(Magnitude::ZERO, |parent| parent.get(field)),
            Variable::Result { output, on_any_target, on_selected, total, field } => {
                let outputs = self.memory.outputs[context.first_output as usize..].iter();
                let targets = [context.target, context.selected.filter(|_| on_selected)];
                let mut kept =
                    outputs.filter(|kept| kept.id == output && (on_any_target || targets.contains(&Some(kept.target))));
                match total {
                    true => kept.fold(Magnitude::ZERO, |sum, kept| sum + kept.total.get(field)),
                    false => kept.next_back().map_or(Magnitude::ZERO, |kept| kept.last.get(field)),
                }
            }
            Variable::Roll(name, value) => self.roll_value(name, value, context)?,
            Variable::Capture(name) => look_up(context.captures, name),
            Variable::Paid(resource) if self.state.is_hooked(Hooks::RULES) => {
                self.changed_x(resource, look_up(context.paid, resource), context)?
            }
            Variable::Paid(resource) => look_up(context.paid, resource),
            Variable::Bucket(value) => match value {
                BucketValue::Base => bucket.base,
                BucketValue::Input => bucket.input,
                BucketValue::Count => bucket.contributions.count,
                BucketValue::Sum => bucket.contributions.sum,
                BucketValue::Minimum => bucket.contributions.minimum,
                BucketValue::Maximum => bucket.contributions.maximum,
            },
            Variable::Event(field) => event().change.get(field),
            Variable::EventAmount => event().amount,
            Variable::EventIsCopy => Magnitude::from(event().is_copy),
            Variable::EventValue(index) => {
                self.memory.event_values.get(event().first_value as usize + index).copied().unwrap_or_default()
            }
            Variable::EventIsSelfInflicted => Magnitude::from(event().source == event().target),
            Variable::RequestedCount => Magnitude::from(context.requested_count),
            Variable::Course(value) => self.course_value(value),
            Variable::ListPrice => context.list_price,
            Variable::Card(value) => {
                context.card.map_or(Ok(Magnitude::ZERO), |card| self.card_value(card, value, context.owner))?
            }
            Variable::EventCard(value) => {
                event().card.inspect(|card| self.note_value_read(card, value));
                event().card.map_or(Ok(Magnitude::ZERO), |card| self.card_value(&card, value, event().source))?
            }
            Variable::Value(value) => self.state.value_changes.applied_to(self.own_key(value, context), value.base),
            Variable::Local(id) => self.local(id, context),
            Variable::Random(ref draw) => self.drawn(draw, context)?,
            Variable::ValueOfCard(name) => {
                context.card.map_or(Ok(Magnitude::ZERO), |card| self.value_of_card(card, name))?
            }
            Variable::ValueOfEventCard(name) => {
                event().card.map_or(Ok(Magnitude::ZERO), |card| self.value_of_card(&card, name))?
            }
            Variable::Cards(role, ref query, summed) => {
                let (actor, mut sum) = (self.actor(role, context)?, Magnitude::ZERO);
                self.each_card(query, actor, context, |card, spot| {
                    if summed.is_some() && spot.is_some_and(|spot| !self.may_read(spot.pile)) {
                        return Ok(());
                    }
                    summed.inspect(|value| self.note_value_read(card, *value));
                    summed
                        .map_or(Ok(Magnitude::ONE), |value| self.card_value(card, value, actor))
                        .map(|value| sum += value)
                })?;
                sum
            }
            Variable::Collection(ref value) => self.collection_value(value, context)?,
            Variable::Actors(role, ref query) => {
                let found = self.qualifying_actors(query, self.actor(role, context)?, context)?;
                Magnitude::from(found.len().min(query.choice.maximum as usize))
            }
        })
    }

    /// An effect that lacks the input has not rolled it, so one pipeline can serve effects with and without it.
    fn roll_value(&self, name: RollName, value: RollValue, context: &Context) -> Result<Magnitude, Fault> {
        let Some(rolled) = context.rolls.iter().find(|rolled| rolled.name == name) else { return Ok(Magnitude::ZERO) };
        if context.is_capture && rolled.scope != RollScope::Action {
            fail!(
                FormulaFailed,
                "a budget sees only rolls of scope Action, and `{}` is not one",
                self.rules.names.rolls[name]
            );
        }
        Ok(match value {
            RollValue::Success => Magnitude::from(rolled.thrown.roll.success),
            RollValue::Probability => rolled.thrown.roll.probability,
            RollValue::Detail(detail) => look_up(rolled.thrown.details(self.memory), detail),
        })
    }

    pub(crate) fn actor(&self, role: Role, context: &Context) -> Result<ActorId, Fault> {
        let actor = match role {
            Role::Source => Some(context.source),
            Role::Owner => Some(context.owner),
            Role::Target => context.target,
            Role::Selected => context.selected,
            Role::Player => Some(self.state.hero_of(context.owner)),
            Role::Hero => Some(self.state.master_of(context.owner)),
            Role::Unit => context.this_card.and_then(|card| self.state.unit_of(card.id)),
            Role::EventSource => context.event.map(|event| event.source),
            Role::EventTarget => context.event.map(|event| event.target),
            Role::Candidate => context.candidate,
            Role::Named(name) => return self.named_actor(name),
        };
        let Some(actor) = actor else { fail!(FormulaFailed, "there is no target to read here") };
        Ok(actor)
    }

    pub(crate) fn named_actor(&self, name: ActorName) -> Result<ActorId, Fault> {
        match self.state.actor_named(name) {
            Some(actor) => Ok(actor),
            None => fail!(UnknownId, "actor `{}` is not in this encounter", self.rules.names.actors[name]),
        }
    }

    #[inline]
    pub(crate) fn pool(&self, actor: ActorId, resource: ResourceId) -> Result<&'s Pool, Fault> {
        match self.state.pool(actor, resource) {
            Some(pool) => Ok(pool),
            None => Err(self.state.lacks(self.rules, actor, "resource", &self.rules.names.resources[resource])),
        }
    }

    #[inline]
    fn usual_actor_value(&self, actor: ActorId, value: ActorValue) -> Result<Magnitude, Fault> {
        let found = match value {
            ActorValue::Stat(stat) => self.state.stat(actor, stat),
            ActorValue::HasTag(tag) => Some(self.state.tags_of(actor).has(tag).into()),
            ActorValue::IsNew => Some(self.state[actor].is_new.into()),
            _ => None,
        };
        found.map_or_else(|| self.actor_value(actor, value), Ok)
    }

    #[inline(never)]
    fn actor_value(&self, actor: ActorId, value: ActorValue) -> Result<Magnitude, Fault> {
        let state = self.state;
        let instances =
            |rule| state.attachments.iter().filter(move |held| held.rule == rule && state.covers(held.holder, actor));
        Ok(match value {
            ActorValue::Resource(resource, field) => self.pool(actor, resource)?.get(field),
            ActorValue::ResourcePercent(resource) => self.pool(actor, resource)?.percent(),
            ActorValue::Stat(stat) => state
                .stat(actor, stat)
                .ok_or_else(|| self.state.lacks(self.rules, actor, "stat", &self.rules.names.stats[stat]))?,
            ActorValue::Value(stat) => state.stat(actor, stat).unwrap_or_default(),
            ActorValue::AttachmentValue(rule, name) => instances(rule)
                .map(|held| state.value_of_attachment(&self.rules.attachments[rule], held.id, name))
                .sum(),
            ActorValue::Rule(rule) => {
                self.rule((RuleKey::Named(rule), actor), self.rules.named_rules[rule].value, None)?
            }
            ActorValue::Stacks(rule) => {
                Magnitude::from(instances(rule).map(|held| i64::from(held.stacks)).sum::<i64>())
            }
            // As unsigned, permanent is the longest.
            ActorValue::Duration(rule) => Magnitude::from(
                instances(rule).map(|held| held.duration).max_by_key(|turns| turns.cast_unsigned()).unwrap_or(0),
            ),
            ActorValue::Instances(rule) => Magnitude::from(instances(rule).count()),
            ActorValue::ZoneCount(zone) => Magnitude::from(
                self.state.own_pile(&self.rules.zones, zone, actor).map_or(0, |pile| self.pile_size(pile)),
            ),
            ActorValue::HasTag(tag) => Magnitude::from(state.tags_of(actor).has(tag)),
            ActorValue::TagCount(tag) => Magnitude::from(state.tags_of(actor).count(tag)),
            ActorValue::History(series) => state.history_of(self.rules, series, actor),
            ActorValue::Alive => Magnitude::from(state.is_alive(actor)),
            ActorValue::Position => Magnitude::from(state.position(actor)),
            ActorValue::IsNew => state[actor].is_new.into(),
            ActorValue::Row => state[actor].cell.map_or(-Magnitude::ONE, |cell| cell.row.into()),
            ActorValue::HasIntent(tag) => self.has_intent(actor, tag).into(),
            ActorValue::IsEntity(entity) => Magnitude::from(state[actor].entity == Some(entity)),
        })
    }
}

fn look_up<K: PartialEq>(entries: &[(K, Magnitude)], key: K) -> Magnitude {
    entries.iter().filter(|(other, _)| *other == key).map(|(_, value)| *value).sum()
}
