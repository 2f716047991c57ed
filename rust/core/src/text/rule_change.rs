//! Changes to the rules: "You draw 2 more cards each turn".

use super::actors::Who;
use super::amount::Frame;
use super::scope::Scope;
use super::sum::Sum;
use super::tags::{Agreement, CARD, Labels};
use super::words::{OR, named, words};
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
        let worded = scope
            .changed_rule(change, who)
            .filter(|_| change.filter.is_empty() || matches!(change.key, RuleKey::Constraint(_)))
            .unwrap_or_else(|| {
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
        let is_zeroed =
            change.operation == RuleOperation::Set && change.value.formula.is_none() && change.value.flat == 0.0;
        let pool_name = |pool: PoolId| named(&self.rules.names.pools[pool].replace('_', " ").into());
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
            RuleKey::Count(flow) => {
                let deed = self.flow_deed(flow).filter(|_| self.is_you(who))?;
                if is_zeroed {
                    return Some(words!("You cannot {effect}", effect = deed));
                }
                (words!("Whenever you {effect}, make it {change}", effect = deed), COUNTED)
            }
            RuleKey::Choices(pool) => (
                words!("Each choice of {name} has {change} {amount:plural:option|options}", name = pool_name(pool)),
                COUNTED,
            ),
            RuleKey::FreeMoves => (
                words!("You can leave the paths of the map {change} {amount:plural:time|times}"),
                ["{amount}", "{amount} fewer"],
            ),
            RuleKey::Price(None) => (words!("Prices are {change}"), MEASURED),
            RuleKey::Price(Some(pool)) => (words!("Prices of {name} are {change}", name = pool_name(pool)), MEASURED),
            RuleKey::Influence(status) => return self.changed_influence(change, status, who),
            RuleKey::Constraint(id) => {
                let labels = Labels::of(&change.filter);
                let name = &self.rules.names.constraints[id];
                let name = self.rules.vocabulary.keyword(name).map_or(name, |keyword| &keyword.label.name);
                let cards = self.labelled(&labels, CARD, &Agreement::Many);
                let forms = ["You can play {cards} despite {name}", "{actor} can play {cards} despite {name}"];
                return is_zeroed.then(|| self.about(who, forms).with("cards", cards).with("name", name));
            }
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

    /// "Draw cards", from a flow's "Draw {amount} {amount:plural:card|cards}".
    fn flow_deed(self, flow: FlowId) -> Option<Words> {
        let (before, rest) =
            self.rules.zones.flows[flow].description.as_ref()?.split_once("{amount} {amount:plural:")?;
        let (forms, after) = rest.split_once('}')?;
        let deed = format!("{before}{}{after}", forms.rsplit('|').next()?);
        (!deed.contains('{')).then(|| words!(deed))
    }

    /// "With Vulnerable on each enemy, it takes 75% more damage instead", for a change by a plain number.
    fn changed_influence(self, change: &RuleChange, status: AttachmentId, who: Who<'a>) -> Option<Words> {
        let ([influence], None) = (&self.rules.attachments[status].influences[..], &change.value.formula) else {
            return None;
        };
        let InfluenceValue::Literal { value, per_stack } = influence.value else { return None };
        let (usual, by) = (Figure::Number(value), Figure::Number(change.value.flat));
        let value = match change.operation {
            RuleOperation::Add => usual.combine(Binary::Add, by.combine(Binary::Multiply, self.counters?[0].clone())),
            RuleOperation::Multiply => usual.combine(Binary::Multiply, by),
            RuleOperation::Set => by,
        };
        // Worded as 1 for each stack, with the changed value for its stacks.
        let changed = Influence {
            value: InfluenceValue::Literal { value: Magnitude::ONE, per_stack: true },
            ..Influence::clone(influence)
        };
        let (counters, voice) = ([value, Figure::of(PERMANENT)], if self.is_you(who) { Voice::You } else { Voice::It });
        let effect = Scope { counters: Some(&counters), voice, ..self.restart() }.influence(&changed);
        let template = if per_stack {
            "For each {name} on {actor}, {effect} instead"
        } else {
            "With {name} on {actor}, {effect} instead"
        };
        Some(words!(template, name = self.status_name(status, who), actor = self.actor(who), effect = effect))
    }
}
