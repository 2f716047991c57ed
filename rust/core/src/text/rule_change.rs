//! Changes to the rules: "You draw 2 more cards each turn".

use super::actors::Who;
use super::amount::Frame;
use super::scope::Scope;
use super::sum::Sum;
use super::words::{OR, words};
use crate::Magnitude;
use crate::definitions::Subject;
use crate::formula::Binary;
use crate::rules::*;

impl<'a> Scope<'a> {
    pub(super) fn rule_change(self, change: &'a RuleChange) -> Words {
        let hides = change.key.is_about_sight() && change.value.flat == 0.0;
        let who = match change.subject {
            Subject::Bearer => Who::Owner,
            Subject::Allies if hides => Who::Other("any other ally"),
            Subject::Enemies if hides => Who::Other("any enemy"),
            Subject::Anyone if hides => Who::Other("anyone"),
            Subject::Allies => Who::Other("each other ally"),
            Subject::Enemies => Who::Other("each enemy"),
            Subject::Anyone => Who::Other("each character"),
        };
        let scope = Self { target: who, ..self };
        let worded = scope.changed_rule(change, who).filter(|_| change.filter.is_empty()).unwrap_or_else(|| {
            self.gap(format_args!("its `rules`"));
            words!("Changes certain rules")
        });
        scope.during(&change.condition, worded)
    }

    pub(super) fn cards_rule_change(self, change: &'a RuleChange) -> Words {
        let zones = if change.zones.is_empty() { &self.rules.zones.playable } else { &change.zones };
        let zone = self.zones(zones, Who::Owner, OR);
        words!("While this card is in {zone}, {effect}", zone = zone, effect = self.rule_change(change))
    }

    fn changed_rule(self, change: &'a RuleChange, who: Who<'a>) -> Option<Words> {
        const COUNTED: [&str; 2] = ["{amount} more", "{amount} fewer"];
        const MEASURED: [&str; 2] = ["{amount} higher", "{amount} lower"];
        let sight = |thing: Words| {
            let template = if change.value.flat > 0.0 { "You can see {thing}" } else { "You cannot see {thing}" };
            Some(words!(template, thing = thing))
        };
        let (frame, sizes) = match change.key {
            RuleKey::Named(id) => match &self.rules.named_rules[id] {
                DeclaredRule { description: Some(text), .. } if self.is_you(who) => (words!(text.clone()), COUNTED),
                rule => (words!("{name} is {change}", name = self.owned(who, &rule.name)), MEASURED),
            },
            RuleKey::X => (words!("{name} is {change}", name = self.owned(who, words!("X"))), MEASURED),
            RuleKey::Capacity(zone) => {
                (words!("{zone} holds {change} {amount:plural:card|cards}", zone = self.zone(zone, who)), COUNTED)
            }
            RuleKey::ShowsContents(zone) => return sight(words!("the cards in {zone}", zone = self.zone(zone, who))),
            RuleKey::ShowsOrder(zone) => return sight(words!("the order of {zone}", zone = self.zone(zone, who))),
            RuleKey::ShowsIntent => return sight(self.owned(who, words!("intent"))),
            RuleKey::Count(_)
            | RuleKey::Choices(_)
            | RuleKey::Price(_)
            | RuleKey::Influence(_)
            | RuleKey::Constraint(_) => return None,
        };
        let (sum, formula) = (self.amount_sum(&change.value), change.value.formula.as_ref());
        let sum = match (change.operation, self.counters) {
            (RuleOperation::Add, Some([stacks, _])) if formula.is_none() => {
                Some(Sum::of(Figure::Number(change.value.flat).combine(Binary::Multiply, stacks.clone())))
            }
            (RuleOperation::Multiply, _) => sum.map(|sum| sum.plus(-Magnitude::ONE).times(100)),
            _ => sum,
        };
        let clause = |is_negative: bool| {
            let size = match (change.operation, is_negative) {
                (RuleOperation::Set, true) => "-{amount}",
                (RuleOperation::Set, false) => "{amount}",
                _ => sizes[usize::from(is_negative)],
            };
            Words { template: frame.template.replace("{change}", size).into(), ..frame.clone() }
        };
        let is_percent = change.operation == RuleOperation::Multiply;
        Some(self.sized(sum, formula, Frame { is_percent, ..Frame::of(&clause) }))
    }
}
