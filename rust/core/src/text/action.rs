//! The text of a card, an ability or an intent.

use super::actors::Who;
use super::amount::Frame;
use super::scope::Scope;
use super::sentence::{Clause, joined};
use super::tags::{Agreement, CARD, Labels};
use super::trigger::{Firings, Home};
use super::words::{AND, FULL_STOP, OR, list, named, words};
use crate::Name;
use crate::definitions::{CardPick, Placement};
use crate::rules::*;
use crate::template::placeholders;

/// A card or an action, as a text tells of it.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub action: &'a Action,
    pub card: Option<&'a CardRule>,
    pub voice: Voice,
    /// It is being channelled, so only its effects are still to come.
    pub is_under_way: bool,
}

impl<'a> Subject<'a> {
    pub(crate) fn card(card: &'a CardRule) -> Self {
        Self { card: Some(card), ..Self::action(&card.action, Voice::You) }
    }

    pub(crate) fn action(action: &'a Action, voice: Voice) -> Self {
        Self { action, card: None, voice, is_under_way: false }
    }
}

impl<'a> Scope<'a> {
    pub(super) fn performing(self, action: &'a Action) -> Self {
        let target = match action.targeting {
            Targeting::None => Who::Owner,
            _ if action.board.as_ref().is_some_and(|play| play.takes_slot) => Who::Owner,
            Targeting::Chosen(choice) if choice.maximum > 1 && self.voice == Voice::It => {
                Who::Found(Aim::AllEnemies, None)
            }
            Targeting::Chosen(choice) if choice.maximum > 1 => Who::EACH,
            Targeting::Chosen(choice) => self.chosen(choice.side),
            Targeting::Automatic(aim) => self.aimed(aim, action.query.as_deref()),
        };
        Self { action: Some(action), roots: &action.effects, target, selected: target, ..self }
    }

    pub(super) fn action_text(self, subject: Subject<'a>) -> Vec<Words> {
        let (action, scope) = (subject.action, self.performing(subject.action));
        if subject.is_under_way {
            return scope.sequence(&action.effects).into_iter().map(Clause::into_sentence).collect();
        }
        let mut clauses = scope.keywords(action, Placement::First);
        clauses.extend(scope.board_keywords(action));
        if self.voice == Voice::You {
            let conditions = action.conditions.iter().filter(|condition| !condition.is_of_mode);
            clauses.extend(conditions.map(|condition| scope.requirement(condition, subject.card.is_some())));
            clauses.extend(scope.costs(action));
            clauses.extend(action.select.iter().flat_map(|rule| scope.selection(rule)));
            if let (Targeting::Chosen(choice), false) =
                (action.targeting, action.board.as_ref().is_some_and(|play| play.takes_slot))
            {
                clauses.extend(scope.target_choice(choice, action.query.as_deref()));
            }
        }
        let mut clauses: Vec<_> = clauses.into_iter().map(Clause::from).collect();
        match &action.channel {
            Some(channel) => clauses.extend(scope.channelled(action, channel).map(Clause::from)),
            None => clauses.extend(scope.sequence(&action.effects)),
        }
        let rest = match subject.card {
            Some(card) => self.card_rules(card),
            None if self.voice == Voice::You => limits(action),
            None => Vec::new(),
        };
        clauses.extend(rest.into_iter().chain(scope.keywords(action, Placement::Last)).map(Clause::from));
        clauses.into_iter().map(Clause::into_sentence).chain(self.unit_rules(action)).collect()
    }

    /// A written description, followed by the effects that upgrades have added to what it tells.
    pub(super) fn described_action(self, action: &'a Action, description: &Name) -> Vec<Words> {
        let effects = flatten(&action.effects);
        let written = placeholders(description).fold(words!(description.clone()).ending(" "), |words, found| {
            match find_placeholder(&effects, found.name).filter(|_| words.argument(found.name).is_none()) {
                Some((effect, Shown::Chance)) => words.with(found.name, effect.chance * 100.into()),
                Some((effect, shown)) => words.with(found.name, Figure::Variable(Live::Effect(effect.node, shown))),
                None => match self.declared_value(&action.values, found.name) {
                    Some(name) => {
                        let works_it_out = |effect: &&Effect| {
                            effect.works_out_value()
                                && effect.local().is_some_and(|(_, edit)| *edit.text == *found.name)
                        };
                        let once = action.effects.iter().find(works_it_out);
                        let live = once.map_or(Live::Value(name), |effect| Live::Effect(effect.node, Shown::Value));
                        words.with(found.name, Figure::Variable(live))
                    }
                    None => words,
                },
            }
        });
        let mut sentences = vec![written];
        self.performing(action).untold(&action.effects, &mut sentences);
        sentences
    }

    /// The value that a placeholder such as `values.hit` stands for.
    pub(super) fn declared_value(self, values: &NamedValues, placeholder: &str) -> Option<ValueName> {
        let name = self.rules.names.values.id(placeholder.strip_prefix("values.")?)?;
        values.0.iter().any(|declared| declared.name == name).then_some(name)
    }

    fn untold(self, effects: &'a [Effect], sentences: &mut Vec<Words>) {
        for effect in effects.iter().filter(|effect| !effect.works_out_value()) {
            if effect.node >= FIRST_UNTOLD_NODE {
                let alone = std::slice::from_ref(effect);
                let clauses = match self.effect {
                    Some(parent) => self.children(parent, self.below(parent), alone),
                    None => self.sequence(alone),
                };
                sentences.extend(clauses.into_iter().map(Clause::into_sentence));
            } else {
                let scope = self.effect.map_or(self, |parent| self.below(parent)).at(effect);
                [&effect.before, &effect.after].into_iter().for_each(|children| scope.untold(children, sentences));
            }
        }
    }

    fn keywords(self, action: &Action, placement: Placement) -> Vec<Words> {
        let keywords = action.tag_names.iter().filter_map(|tag| self.rules.vocabulary.keyword(tag));
        keywords.filter(|keyword| keyword.placement == placement).map(|keyword| named(&keyword.label.name)).collect()
    }

    fn requirement(self, condition: &Condition, is_card: bool) -> Words {
        let template = if is_card { "Can only be played if {condition}" } else { "Can only be used if {condition}" };
        match (self.test(&condition.formula.expression, false), &condition.reason) {
            (Some(worded), _) => words!(template, condition = worded),
            (None, Some(reason)) => named(reason).ending(if reason.ends_with(['.', '!']) { " " } else { FULL_STOP }),
            (None, None) => words!(template, condition = self.unworded_condition(&condition.formula)),
        }
    }

    /// What the printed cost does not tell: a formula, cards to give up, and other ways to pay.
    fn costs(self, action: &'a Action) -> Vec<Words> {
        let (scope, mut sentences) = (self.restart(), Vec::new());
        let price = |cost: &'a Cost, template: &str| {
            let clause = |_| words!(template, name = self.resource_name(cost.resource));
            match cost.is_all {
                true => clause(false).with("amount", words!("X")),
                false => {
                    let frame = Frame::of(&clause);
                    scope.sized(scope.amount_sum(&cost.amount), cost.amount.formula.as_ref(), frame)
                }
            }
        };
        let payment = |payment: &ZonePayment| {
            let count = Argument::from(payment.count as u32);
            let cards = self.labelled(&Labels::of(&payment.filter), CARD, &Agreement::With(count.clone()));
            let cards = words!("{count} {cards}", count = count, cards = cards);
            words!("{cards} from {zone}", cards = cards, zone = self.zone(payment.from, Who::Owner))
        };
        let Some((usual, others)) = action.cost_options.split_first() else { return sentences };
        let varying = usual.costs.iter().filter(|cost| cost.amount.formula.is_some() && !cost.is_all);
        sentences.extend(varying.map(|cost| price(cost, "Costs {amount} {name}")));
        let cards = list(AND, usual.zone_payments.iter().map(payment).collect());
        sentences.extend(cards.map(|price| words!("Also costs {price}", price = price)));
        let alternatives = others.iter().map(|option| {
            let resources = option.costs.iter().map(|cost| price(cost, "{amount} {name}"));
            let all = resources.chain(option.zone_payments.iter().map(payment)).collect();
            list(AND, all).unwrap_or_else(|| words!("nothing"))
        });
        sentences
            .extend(list(OR, alternatives.collect()).map(|price| words!("You may pay {price} instead", price = price)));
        sentences
    }

    /// "Select up to 5 cards in your hand", then what they must be like and what they cost.
    fn selection(self, rule: &'a SelectRule) -> Vec<Words> {
        let SelectRule { query, minimum, maximum, condition, price, prompt: _ } = rule;
        let least = minimum.formula.is_none().then(|| minimum.flat.get() as u32);
        if least.is_none()
            && minimum.formula.as_ref().map(|least| &least.text) != maximum.formula.as_ref().map(|most| &most.text)
        {
            self.gap(format_args!("the `minimum` of its `select`"));
        }
        let choice =
            CardQuery { pick: CardPick::Choice, count: maximum.clone(), minimum: least, ..CardQuery::clone(query) };
        let select = words!("Select {cards}", cards = self.picked_cards(&choice, Who::Owner, false));
        let test = condition.iter().map(|condition| self.requirement(condition, false));
        let prices = price.iter().map(|(resource, amount)| {
            let clause = |_| words!("Costs {amount} {name}", name = self.resource_name(*resource));
            self.sized(self.amount_sum(amount), amount.formula.as_ref(), Frame::of(&clause))
        });
        [select].into_iter().chain(test).chain(prices).collect()
    }

    fn channelled(self, action: &'a Action, channel: &ChannelRule) -> Option<Words> {
        let effect = joined(Self { is_nested: true, ..self }.sequence(&action.effects))?;
        let many = match channel.each_turn {
            true => "On each of the next {count} {count:plural:turn|turns}, {effect}",
            false => "In {count} {count:plural:turn|turns}, {effect}",
        };
        Some(words!(many, count = channel.turns, effect = effect).or_for_one("Next turn, {effect}"))
    }

    /// A card's triggers, and where it goes when played.
    fn card_rules(self, card: &'a CardRule) -> Vec<Words> {
        let triggers = card.triggers.iter().filter_map(|CardTrigger { trigger, zones }| {
            let home = zones.as_ref().map_or(Home::OwnEvents, |zones| {
                // An orb need not say that it lies among the orbs.
                if self.held_tag(zones).is_some() {
                    return Home::Status;
                }
                Home::Zones(self.zones(
                    if zones.is_empty() { &self.rules.zones.playable } else { zones },
                    Who::Owner,
                    OR,
                ))
            });
            Self { card: Some(&card.action), ..self }.within(trigger).rule(
                &[&trigger.effects],
                &Firings::Unlimited,
                home,
            )
        });
        let unusual = Some(card.disposition)
            .filter(|_| card.action.board.as_ref().is_none_or(|play| play.unit.is_none() && !play.is_face_down))
            .filter(|flow| self.rules.mode.disposition.is_some_and(|usual| usual != *flow));
        let changes = card.rule_changes.iter().map(|change| self.cards_rule_change(change));
        changes
            .chain(triggers)
            .chain(unusual.map(|flow| self.flow(flow, Some(words!("this card"))).with("amount", 1)))
            .collect()
    }
}

fn limits(action: &Action) -> Vec<Words> {
    let charges = action
        .charges
        .map(|count| words!("{count} {count:plural:use|uses} each fight", count = count).or_for_one("Once each fight"));
    let cooldown =
        (action.cooldown > 0).then(|| words!("Cooldown: {count} {count:plural:turn|turns}", count = action.cooldown));
    charges.into_iter().chain(cooldown).collect()
}
