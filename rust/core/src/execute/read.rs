//! Evaluates formulas against a state.

use super::memory::Memory;
use super::scene::Scene;
use super::secrecy::{Insight, Secrecy};
use crate::Magnitude;
use crate::calculation::BucketInputs;
use crate::definitions::RollScope;
use crate::error::{Fault, fail};
use crate::magnitude::PAST_THE_LIMIT;
use crate::rules::*;
use crate::state::{ActorId, State};

#[derive(Clone, Copy)]
pub(crate) struct Reader<'r, 's> {
    pub(super) rules: &'r Rules,
    pub(super) state: &'s State,
    pub(super) memory: &'s Memory,
    /// `has_intent` does not ask whether the intent is held back.
    pub(super) reads_bare_intents: bool,
}

impl<'r, 's> Reader<'r, 's> {
    /// For reading outside any action. Its checks are those that the player may ask for.
    pub(crate) fn new(rules: &'r Rules, state: &'s State) -> Self {
        static NOTHING: Memory = Memory {
            memos: Vec::new(),
            outputs: Vec::new(),
            roll_details: Vec::new(),
            cards: Vec::new(),
            in_play: Vec::new(),
            secrecy: Secrecy::new(Insight::Player),
        };
        Self { rules, state, memory: &NOTHING, reads_bare_intents: false }
    }

    pub(crate) fn evaluate(&self, formula: &Formula, scene: &Scene) -> Result<Magnitude, Fault> {
        self.evaluate_in_bucket(formula, scene, &BucketInputs::default())
    }

    pub(super) fn evaluate_in_bucket(
        &self,
        formula: &Formula,
        scene: &Scene,
        bucket: &BucketInputs,
    ) -> Result<Magnitude, Fault> {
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
    pub(super) fn amount(&self, amount: &Amount, scene: &Scene) -> Result<Magnitude, Fault> {
        let Some(formula) = &amount.formula else { return Ok(amount.flat) };
        let sum = amount.flat + self.evaluate(formula, scene)?;
        if !sum.is_finite() {
            fail!(FormulaFailed, "{} plus `{}` is {PAST_THE_LIMIT}", amount.flat, formula.text);
        }
        Ok(sum)
    }

    /// An amount as a count: rounded down, and no less than zero.
    pub(super) fn whole(&self, amount: &Amount, scene: &Scene) -> Result<u32, Fault> {
        Ok(self.amount(amount, scene)?.get() as u32)
    }

    /// A formula that must give a count.
    pub(super) fn count(&self, formula: &Formula, scene: &Scene) -> Result<u32, Fault> {
        let value = self.evaluate(formula, scene)?;
        if value < 0.0 || !value.is_whole() {
            fail!(FormulaFailed, "the formula `{}` gave {value}, but a count is whole and not negative", formula.text);
        }
        Ok(value.get() as u32)
    }

    fn read(&self, variable: &Variable, scene: &Scene, bucket: &BucketInputs) -> Result<Magnitude, Fault> {
        let event = || scene.event.copied().unwrap_or_default();
        Ok(match *variable {
            // A summon that has not come is not alive.
            Variable::Actor(Role::Named(name), ActorValue::Alive) if self.state.actor_named(name).is_none() => {
                Magnitude::ZERO
            }
            Variable::Actor(role, value) => self.actor_value(self.actor(role, scene)?, value)?,
            Variable::Round => Magnitude::from(self.state.head.encounter.map_or(0, |encounter| encounter.round)),
            Variable::RepeatIndex | Variable::TargetIndex if scene.is_capture => {
                fail!(FormulaFailed, "a budget is captured before any impact has an index")
            }
            Variable::RepeatIndex => Magnitude::from(scene.repeat_index),
            Variable::TargetIndex => Magnitude::from(scene.target_index),
            Variable::Stacks => Magnitude::from(scene.stacks),
            Variable::Duration => Magnitude::from(scene.duration),
            Variable::Parent(field) => scene.parent.map_or(Magnitude::ZERO, |parent| parent.get(field)),
            Variable::Result { output, on_any_target, on_selected, total, field } => {
                let outputs = self.memory.outputs[scene.first_output as usize..].iter();
                let targets = [scene.target, scene.selected.filter(|_| on_selected)];
                let mut own =
                    outputs.filter(|own| own.id == output && (on_any_target || targets.contains(&Some(own.target))));
                match total {
                    true => own.fold(Magnitude::ZERO, |sum, own| sum + own.total.get(field)),
                    false => own.next_back().map_or(Magnitude::ZERO, |own| own.last.get(field)),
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
            Variable::EventIsSelfInflicted => Magnitude::from(event().source == event().target),
            Variable::RequestedCount => Magnitude::from(scene.requested_count),
            Variable::ListPrice => scene.list_price,
            Variable::Card(value) => {
                scene.card.map_or(Ok(Magnitude::ZERO), |card| self.card_value(card, value, scene.owner))?
            }
            Variable::EventCard(value) => {
                event().card.map_or(Ok(Magnitude::ZERO), |card| self.card_value(card.variant, value, event().source))?
            }
            Variable::Cards(role, ref query, summed) => {
                let (actor, mut sum) = (self.actor(role, scene)?, Magnitude::ZERO);
                self.each_card(query, actor, scene, |card, spot| {
                    if summed.is_some() && spot.is_some_and(|spot| !self.may_read(spot.pile)) {
                        return Ok(());
                    }
                    summed
                        .map_or(Ok(Magnitude::ONE), |value| self.card_value(card.variant, value, actor))
                        .map(|own| sum += own)
                })?;
                sum
            }
            Variable::Actors(role, ref query) => {
                let found = self.qualifying_actors(query, self.actor(role, scene)?, scene)?;
                Magnitude::from(found.len().min(query.choice.maximum as usize))
            }
        })
    }

    /// An effect that lacks the input has not rolled it, so one pipeline can serve effects with and without it.
    fn roll_value(&self, name: RollName, value: RollValue, scene: &Scene) -> Result<Magnitude, Fault> {
        let Some(rolled) = scene.rolls.iter().find(|rolled| rolled.name == name) else { return Ok(Magnitude::ZERO) };
        if scene.is_capture && rolled.scope != RollScope::Action {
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

    fn actor(&self, role: Role, scene: &Scene) -> Result<ActorId, Fault> {
        let actor = match role {
            Role::Source => Some(scene.source),
            Role::Owner => Some(scene.owner),
            Role::Target => scene.target,
            Role::Selected => scene.selected,
            Role::Player => Some(ActorId::RUN_OWNER),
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

    fn actor_value(&self, actor: ActorId, value: ActorValue) -> Result<Magnitude, Fault> {
        let state = self.state;
        let instances = |rule| state.borne_by(actor).filter(move |attachment| attachment.rule == rule);
        Ok(match value {
            ActorValue::Resource(resource, field) => self.pool(actor, resource)?.get(field),
            ActorValue::ResourcePercent(resource) => self.pool(actor, resource)?.percent(),
            ActorValue::Stat(stat) => {
                state.stat(actor, stat).ok_or_else(|| self.lacks(actor, "stat", &self.rules.names.stats[stat]))?
            }
            ActorValue::Stacks(rule) => Magnitude::from(instances(rule).map(|own| i64::from(own.stacks)).sum::<i64>()),
            // As unsigned, permanent is the longest.
            ActorValue::Duration(rule) => Magnitude::from(
                instances(rule).map(|own| own.duration).max_by_key(|own| own.cast_unsigned()).unwrap_or(0),
            ),
            ActorValue::Instances(rule) => Magnitude::from(instances(rule).count()),
            ActorValue::ZoneCount(zone) => {
                Magnitude::from(self.rules.zones.own_pile(zone, actor).map_or(0, |pile| self.pile_size(pile)))
            }
            ActorValue::HasTag(tag) => Magnitude::from(state.tags_of(actor).has(tag)),
            ActorValue::TagCount(tag) => Magnitude::from(state.tags_of(actor).count(tag)),
            ActorValue::Alive => Magnitude::from(state.is_alive(actor)),
            ActorValue::Position => Magnitude::from(state.position(actor)),
            ActorValue::HasIntent(tag) => self.has_intent(actor, tag).into(),
            ActorValue::IsEntity(entity) => Magnitude::from(state[actor].entity == Some(entity)),
        })
    }
}

fn look_up<K: PartialEq>(entries: &[(K, Magnitude)], key: K) -> Magnitude {
    entries.iter().filter(|(own, _)| *own == key).map(|(_, value)| *value).sum()
}
