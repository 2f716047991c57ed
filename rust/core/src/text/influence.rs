//! What a status changes while it is there: "Your Attacks deal 2 more damage".

use super::actors::Who;
use super::amount::Frame;
use super::scope::Scope;
use super::sum::Sum;
use super::tags::{Agreement, CARD, Labels, Outcome};
use super::words::words;
use crate::Magnitude;
use crate::calculation::Operation;
use crate::definitions::InfluenceScope;
use crate::formula::Binary;
use crate::rules::*;

impl<'a> Scope<'a> {
    pub(super) fn influence(self, influence: &'a Influence) -> Words {
        self.try_influence(influence).unwrap_or_else(|| {
            let channel = &self.rules.names.channels[influence.channel];
            self.gap(format_args!("its influence on `{channel}`"));
            words!("Changes certain amounts")
        })
    }

    fn try_influence(self, influence: &'a Influence) -> Option<Words> {
        let Influence { channel, bucket, filter, scope, value, .. } = influence;
        let is_defence = *scope == InfluenceScope::Target;
        let (source, target) = if is_defence { (Who::ATTACKER, Who::Owner) } else { (Who::Owner, Who::TARGET) };
        let this = Self { source, target, ..self };
        let (sum, formula) = match value {
            InfluenceValue::Literal { value, per_stack: false } => (Some(Sum::of(Figure::Number(*value))), None),
            InfluenceValue::Literal { value, per_stack: true } => {
                (Some(Sum::of(Figure::Number(*value).combine(Binary::Multiply, self.counters?[0].clone()))), None)
            }
            InfluenceValue::Formula(formula) => (this.sum(&formula.expression), Some(formula)),
            InfluenceValue::Bound { .. } => return None,
        };
        let mut operations = self.rules.vocabulary.bucket_operations.iter();
        let (.., operation) = operations.find(|(other, name, _)| (other, name) == (channel, bucket))?;
        let factor = sum.as_ref().filter(|sum| sum.terms.is_empty()).and_then(|sum| sum.base.fixed());
        let more = ["{amount} more", "{amount} less"];
        let (sum, sizes, is_percent) = match operation {
            Operation::Add => (sum, more, false),
            Operation::AddPercent => (sum.map(|sum| sum.times(100)), more, true),
            Operation::Multiply if factor.is_some_and(|factor| factor == 2.0) => (sum, ["double"; 2], false),
            Operation::Multiply if factor.is_some_and(|factor| factor == 0.0) => (sum, ["no"; 2], false),
            Operation::Multiply => (sum.map(|sum| sum.plus(-Magnitude::ONE).times(100)), more, true),
            Operation::Set => (sum, ["exactly {amount}", "exactly -{amount}"], false),
            Operation::Minimum => (sum, ["at most {amount}", "at most -{amount}"], false),
            Operation::Maximum => (sum, ["at least {amount}", "at least -{amount}"], false),
            Operation::ConsumeCapacity => (sum, ["up to {amount} less"; 2], false),
            Operation::Formula => return None,
        };
        let frame = this.influenced(filter, is_defence)?;
        let clause = |is_negative: bool| {
            let template = frame.template.replace("{change}", sizes[usize::from(is_negative)]);
            Words { template: template.into(), ..frame.clone() }
        };
        Some(this.sized(sum, formula, Frame { is_percent, ..Frame::of(&clause) }))
    }

    /// The clause for the amounts that a filter lets through, with `{change}` for what happens to them.
    fn influenced(self, filter: &TagFilter, is_defence: bool) -> Option<Words> {
        let class = self.effect_class(filter)?;
        let is_noun = |tag: &cardwright_tags::TagId| self.keyword(*tag).is_some_and(|keyword| keyword.plural.is_some());
        // "Storm damage" holds whether the tag is on a card or on one effect.
        let is_kind =
            class.outcome == Outcome::Damage && !class.is_from_card && !class.labels.required.iter().any(is_noun);
        let has_cards = !is_kind && (class.is_from_card || !class.labels.is_empty());
        let cards = self.labelled(
            &class.labels,
            if class.is_from_card { CARD } else { ["effect", "effects"] },
            &Agreement::Many,
        );
        let resource = class.resource.or(self.rules.mode.target_resource.filter(|_| class.outcome == Outcome::Heal));
        let name = || resource.map(|resource| self.resource_name(resource));
        let say = |forms| self.about(Who::Owner, forms);
        let clause = match (class.outcome, is_defence) {
            (Outcome::Damage, _) if is_kind && !class.labels.is_empty() => {
                let forms = match is_defence {
                    true => ["You take {change} {name}", "{actor} takes {change} {name}"],
                    false => ["You deal {change} {name}", "{actor} deals {change} {name}"],
                };
                say(forms).with("name", self.qualified(&class.labels, words!("damage")))
            }
            (Outcome::Damage, false) if has_cards => {
                return Some(words!("{cards} deal {change} damage", cards = self.owned(Who::Owner, cards)));
            }
            (Outcome::Damage, false) => say(["You deal {change} damage", "{actor} deals {change} damage"]),
            (Outcome::Damage, true) => say(["You take {change} damage", "{actor} takes {change} damage"]),
            (Outcome::Heal, _) => {
                say(["You heal {change} {name}", "{actor} heals {change} {name}"]).with("name", name()?)
            }
            (Outcome::Gain, _) => {
                say(["You gain {change} {name}", "{actor} gains {change} {name}"]).with("name", name()?)
            }
            (Outcome::Loss, true) => {
                say(["You lose {change} {name}", "{actor} loses {change} {name}"]).with("name", name()?)
            }
            _ => return None,
        };
        let template =
            if has_cards { format!("{} from {{cards}}", clause.template).into() } else { clause.template.clone() };
        Some(Words { template, ..clause }.with("cards", cards))
    }

    pub(super) fn cost_change(self, change: &'a CostChange) -> Words {
        let CostChange { filter, condition, change } = change;
        let cards = self.owned(Who::Owner, self.labelled(&Labels::of(filter), CARD, &Agreement::Many));
        self.during(condition, self.recost(cards, false, change))
    }

    pub(super) fn constraint(self, constraint: &Constraint) -> Words {
        let Constraint { filter, condition, id: _, reason: _, place: _ } = constraint;
        let ban = match filter.is_empty() {
            true => self.about(Who::Owner, ["You cannot act", "{actor} cannot act"]),
            false => {
                let nouns = if self.voice == Voice::You { CARD } else { ["move", "moves"] };
                let cards = self.labelled(&Labels::of(filter), nouns, &Agreement::Many);
                self.about(Who::Owner, ["You cannot play {cards}", "{actor} cannot use {cards}"]).with("cards", cards)
            }
        };
        self.during(condition, ban)
    }

    pub(super) fn during(self, condition: &Option<Formula>, rule: Words) -> Words {
        let Some(condition) = condition else { return rule };
        words!("While {condition}, {effect}", condition = self.condition(condition), effect = rule)
    }

    /// The resource that a tag keeps from being reset.
    pub(super) fn kept_by(self, tag: cardwright_tags::TagId) -> Option<&'a Resource> {
        let implied = self.rules.names.tags.closure(tag);
        let keeps = |rule: &RegenerationRule| rule.reset_to.is_some() && rule.excluded_tags.intersects(implied);
        self.rules
            .resources
            .iter()
            .map(|(_, resource)| resource)
            .find(|pool| pool.regeneration.as_ref().is_some_and(keeps))
    }

    /// "Your Block is kept between turns", or else that the bearer has the tag.
    pub(super) fn granted(self, tag: cardwright_tags::TagId) -> Words {
        match self.kept_by(tag) {
            Some(kept) => words!("{name} is kept between turns", name = self.owned(Who::Owner, &kept.label.name)),
            None => {
                self.about(Who::Owner, ["You are {state}", "{actor} is {state}"]).with("state", &self.tag_name(tag))
            }
        }
    }
}
