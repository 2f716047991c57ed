//! Evaluates formulas against a state.

use super::memory::Memory;
use super::scene::Scene;
use crate::calculation::BucketInputs;
use crate::definitions::RollScope;
use crate::error::{Fault, fail};
use crate::formula::truth;
use crate::rules::*;
use crate::state::{ActorId, State};

#[derive(Clone, Copy)]
pub(crate) struct Reader<'r, 's> {
    pub(super) rules: &'r Rules,
    pub(super) state: &'s State,
    pub(super) memory: &'s Memory,
}

impl<'r, 's> Reader<'r, 's> {
    /// For reading outside any action.
    pub(crate) fn new(rules: &'r Rules, state: &'s State) -> Self {
        static NOTHING: Memory =
            Memory { memos: Vec::new(), outputs: Vec::new(), roll_details: Vec::new(), cards: Vec::new() };
        Self { rules, state, memory: &NOTHING }
    }

    pub(crate) fn evaluate(&self, formula: &Formula, scene: &Scene) -> Result<f32, Fault> {
        self.evaluate_in_bucket(formula, scene, &BucketInputs::default())
    }

    pub(super) fn evaluate_in_bucket(
        &self,
        formula: &Formula,
        scene: &Scene,
        bucket: &BucketInputs,
    ) -> Result<f32, Fault> {
        formula.expression.evaluate(&|variable| self.read(variable, scene, bucket)).map_err(|mut fault| {
            fault.message = format!("in the formula `{}`: {}", formula.text, fault.message);
            fault
        })
    }

    #[inline]
    pub(super) fn holds(&self, condition: &Option<Formula>, scene: &Scene) -> Result<bool, Fault> {
        condition.as_ref().map_or(Ok(true), |formula| Ok(self.evaluate(formula, scene)? > 0.0))
    }

    #[inline]
    pub(super) fn amount(&self, amount: &Amount, scene: &Scene) -> Result<f32, Fault> {
        let Some(formula) = &amount.formula else { return Ok(amount.flat) };
        let sum = amount.flat + self.evaluate(formula, scene)?;
        if !sum.is_finite() {
            fail!(FormulaFailed, "{} plus `{}` is not a finite number", amount.flat, formula.text);
        }
        Ok(sum)
    }

    /// An amount as a count: rounded down, and no less than zero.
    pub(super) fn whole(&self, amount: &Amount, scene: &Scene) -> Result<u32, Fault> {
        Ok(self.amount(amount, scene)? as u32)
    }

    /// A formula that must give a count.
    pub(super) fn count(&self, formula: &Formula, scene: &Scene) -> Result<u32, Fault> {
        let value = self.evaluate(formula, scene)?;
        if value < 0.0 || value.fract() != 0.0 {
            fail!(FormulaFailed, "the formula `{}` gave {value}, but a count is whole and not negative", formula.text);
        }
        Ok(value as u32)
    }

    fn read(&self, variable: &Variable, scene: &Scene, bucket: &BucketInputs) -> Result<f32, Fault> {
        let event = || scene.event.copied().unwrap_or_default();
        Ok(match *variable {
            // A summon that has not come is not alive.
            Variable::Actor(Role::Named(name), ActorValue::Alive) if self.state.actor_named(name).is_none() => 0.0,
            Variable::Actor(role, value) => self.actor_value(self.actor(role, scene)?, value)?,
            Variable::Round => self.state.head.encounter.map_or(0, |encounter| encounter.round) as f32,
            Variable::RepeatIndex | Variable::TargetIndex if scene.is_capture => {
                fail!(FormulaFailed, "a budget is captured before any impact has an index")
            }
            Variable::RepeatIndex => scene.repeat_index as f32,
            Variable::TargetIndex => scene.target_index as f32,
            Variable::Stacks => scene.stacks as f32,
            Variable::Duration => scene.duration as f32,
            Variable::Parent(field) => scene.parent.map_or(0.0, |parent| parent.get(field)),
            Variable::Result { output, on_any_target, total, field } => {
                let outputs = self.memory.outputs[scene.first_output as usize..].iter();
                let mut own =
                    outputs.filter(|own| own.id == output && (on_any_target || Some(own.target) == scene.target));
                match total {
                    true => own.fold(0.0, |sum, own| sum + own.total.get(field)),
                    false => own.next_back().map_or(0.0, |own| own.last.get(field)),
                }
            }
            Variable::Roll(name, value) => self.roll_value(name, value, scene)?,
            Variable::Capture(name) => look_up(scene.captures, name),
            Variable::Paid(resource) => look_up(scene.paid, resource),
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
            Variable::EventIsSelfInflicted => truth(event().source == event().target),
            Variable::RequestedCount => scene.requested_count as f32,
            Variable::ListPrice => scene.list_price,
            Variable::Card(value) => scene.card.map_or(Ok(0.0), |card| self.card_value(card, value, scene.owner))?,
            Variable::EventCard(value) => {
                event().card.map_or(Ok(0.0), |card| self.card_value(card.variant, value, event().source))?
            }
            Variable::Cards(role, ref query, summed) => {
                let (actor, mut sum) = (self.actor(role, scene)?, 0.0);
                self.each_card(query, actor, scene, |card, _| {
                    summed.map_or(Ok(1.0), |value| self.card_value(card.variant, value, actor)).map(|own| sum += own)
                })?;
                sum
            }
            Variable::Actors(role, ref query) => {
                let found = self.qualifying_actors(query, self.actor(role, scene)?, scene)?;
                found.len().min(query.choice.maximum as usize) as f32
            }
        })
    }

    /// An effect that lacks the input has not rolled it, so one pipeline can serve effects with and without it.
    fn roll_value(&self, name: RollName, value: RollValue, scene: &Scene) -> Result<f32, Fault> {
        let Some(rolled) = scene.rolls.iter().find(|rolled| rolled.name == name) else { return Ok(0.0) };
        if scene.is_capture && rolled.scope != RollScope::Action {
            fail!(
                FormulaFailed,
                "a budget sees only rolls of scope Action, and `{}` is not one",
                self.rules.names.rolls[name]
            );
        }
        Ok(match value {
            RollValue::Success => truth(rolled.thrown.roll.success),
            RollValue::Probability => rolled.thrown.roll.probability,
            RollValue::Detail(detail) => look_up(rolled.thrown.details(self.memory), detail),
        })
    }

    fn actor(&self, role: Role, scene: &Scene) -> Result<ActorId, Fault> {
        let actor = match role {
            Role::Source => Some(scene.source),
            Role::Owner => Some(scene.owner),
            Role::Target => scene.target,
            Role::Player => Some(ActorId::PLAYER),
            Role::EventSource => scene.event.map(|event| event.source),
            Role::EventTarget => scene.event.map(|event| event.target),
            Role::Candidate => scene.candidate,
            Role::Named(name) => return self.named_actor(name),
        };
        let Some(actor) = actor else { fail!(FormulaFailed, "there is no target to read here") };
        Ok(actor)
    }

    pub(super) fn named_actor(&self, name: ActorName) -> Result<ActorId, Fault> {
        match self.state.actor_named(name) {
            Some(actor) => Ok(actor),
            None => fail!(UnknownId, "actor `{}` is not in this encounter", self.rules.names.actors[name]),
        }
    }

    #[inline]
    pub(super) fn pool(&self, actor: ActorId, resource: ResourceId) -> Result<&'s Pool, Fault> {
        match self.state.pool(actor, resource) {
            Some(pool) => Ok(pool),
            None => Err(self.lacks(actor, "resource", &self.rules.names.resources[resource])),
        }
    }

    #[cold]
    pub(super) fn lacks(&self, actor: ActorId, noun: &str, id: &str) -> Fault {
        let actor = self.state.name_of(self.rules, actor);
        crate::error::fault(crate::ErrorCode::MissingValue, format_args!("`{actor}` has no {noun} `{id}`"))
    }

    fn actor_value(&self, actor: ActorId, value: ActorValue) -> Result<f32, Fault> {
        let state = self.state;
        let instances = |rule| state.borne_by(actor).filter(move |attachment| attachment.rule == rule);
        Ok(match value {
            ActorValue::Resource(resource, field) => self.pool(actor, resource)?.get(field),
            ActorValue::ResourcePercent(resource) => {
                let [current, minimum, maximum] =
                    self.pool(actor, resource).map(|own| [own.current, own.minimum, own.maximum])?.map(f64::from);
                let percent = if maximum > minimum { (current - minimum) * 100.0 / (maximum - minimum) } else { 0.0 };
                percent.clamp(0.0, 100.0) as f32
            }
            ActorValue::Stat(stat) => {
                state.stat(actor, stat).ok_or_else(|| self.lacks(actor, "stat", &self.rules.names.stats[stat]))?
            }
            ActorValue::Stacks(rule) => instances(rule).map(|own| i64::from(own.stacks)).sum::<i64>() as f32,
            // As unsigned, permanent is the longest.
            ActorValue::Duration(rule) => {
                instances(rule).map(|own| own.duration).max_by_key(|own| own.cast_unsigned()).unwrap_or(0) as f32
            }
            ActorValue::Instances(rule) => instances(rule).count() as f32,
            ActorValue::ZoneCount(zone) => {
                self.rules.zones.own_pile(zone, actor).map_or(0, |pile| state.cards(pile).len()) as f32
            }
            ActorValue::HasTag(tag) => truth(state.tags_of(actor).has(tag)),
            ActorValue::TagCount(tag) => state.tags_of(actor).count(tag) as f32,
            ActorValue::Alive => truth(state.is_alive(actor)),
            ActorValue::Position => state.position(actor) as f32,
            ActorValue::HasIntent(tag) => {
                truth(state[actor].ai.intent.is_some_and(|own| self.rules.actions[own.action].tags.contains(tag)))
            }
            ActorValue::IsEntity(entity) => truth(state[actor].entity == Some(entity)),
        })
    }
}

fn look_up<K: PartialEq>(entries: &[(K, f32)], key: K) -> f32 {
    entries.iter().filter(|(own, _)| *own == key).fold(0.0, |sum, (_, value)| sum + value)
}
