//! The text of a status, modifier or relic, by itself or spelled out on the card that gives it.

use super::actors::Who;
use super::scope::Scope;
use super::sentence::{Clause, joined};
use super::sum::{Expr, comparison};
use super::trigger::{Firings, Home};
use super::words::{FULL_STOP, words};
use crate::definitions::{Boundary, Controller, On, Parameter};
use crate::formula::Binary;
use crate::rules::*;
use crate::template::placeholders;

/// A status with more rules and effects than this is named on a card, not spelled out.
const MAX_SPELLED_OUT: usize = 6;

/// The position of the root effect by which a trigger always takes its own status away, and whether it takes all of it.
fn own_removal(trigger: &Trigger, host: AttachmentId) -> Option<(usize, bool)> {
    let position = trigger.effects.iter().position(|effect| {
        let is_certain =
            effect.condition.is_none() && effect.chance == 1.0 && matches!(effect.repeat, Repeat::Fixed(1));
        let is_plain = effect.count_formula.is_none() && effect.numbers.is_empty() && effect.after.is_empty();
        matches!(effect.mutation, Mutation::Detach { attachment, .. } if attachment == host)
            && matches!(effect.aim, Aim::Owner | Aim::Selected)
            && effect.literals.stacks.is_none_or(|stacks| stacks == 1)
            && is_certain
            && is_plain
    })?;
    Some((position, trigger.effects[position].literals.stacks.is_none()))
}

fn is_only_removal(trigger: &Trigger) -> bool {
    trigger.effects.len() == 1 && !trigger.cancels && trigger.amount.is_none()
}

/// How many things it does just by being there.
pub(super) fn standing_count(rule: &AttachmentRule) -> usize {
    rule.influences.len()
        + rule.cost_changes.len()
        + rule.rule_changes.len()
        + rule.constraints.len()
        + rule.granted_tags.len()
        + rule.bonuses.len()
        + rule.auras.len()
}

fn reads_stacks(trigger: &Trigger) -> bool {
    flatten(&trigger.effects).iter().any(|effect| {
        let amounts = effect.numbers.iter().filter_map(|number| number.base.formula.as_ref());
        amounts
            .chain(&effect.count_formula)
            .any(|formula| formula.expression.reads(|read| matches!(read, Variable::Stacks)))
    })
}

impl<'a> Scope<'a> {
    /// The sentences of a status by itself.
    pub(super) fn status_text(self, status: AttachmentId) -> Vec<Words> {
        let (rule, counters) = (&self.rules.attachments[status], [Live::Stacks, Live::Duration].map(Figure::Variable));
        let source = if rule.store == Store::Relic { Who::Owner } else { Who::Other("whoever applied this") };
        let scope = Scope { host: Some(status), counters: Some(&counters), source, ..self };
        let rules = scope
            .standing_rules(rule)
            .into_iter()
            .chain(rule.triggers.iter().filter_map(|trigger| scope.own_trigger(trigger)));
        let mut sentences: Vec<_> = rules.chain(rule.granted_tags.iter().map(|tag| scope.granted(*tag))).collect();
        sentences
            .extend(rule.abilities.iter().map(|(action, stacks)| scope.lent(&self.rules.actions[*action], *stacks)));
        sentences.extend(rule.decay.map(|decay| {
            let template = "{count} {count:plural:stack goes|stacks go} {moment}";
            words!(template, count = decay.amount.unsigned_abs(), moment = scope.moment(decay.boundary, false))
        }));
        if rule.tick != Tick::Never && !scope.is_countdown(rule) {
            let [_, left] = counters.clone();
            sentences.push(words!("Lasts {time}", time = scope.time_span(rule.tick, Who::Owner, left)).aside());
        }
        sentences.into_iter().map(|sentence| sentence.ending(FULL_STOP)).collect()
    }

    /// Whether its one trigger waits for its last turn, and so tells its duration already.
    fn is_countdown(self, rule: &AttachmentRule) -> bool {
        let [Trigger { moment: Moment::Boundary(boundary), condition: Some(test), .. }] = &rule.triggers[..] else {
            return false;
        };
        let is_last = matches!(comparison(&test.expression, false), Some((Expr::Variable(Variable::Duration), Binary::Equal, turns)) if turns == 1.0);
        is_last && rule.tick == Tick::At(*boundary)
    }

    /// A written description, with the status's numbers.
    pub(super) fn status_description(
        self,
        rule: &AttachmentRule,
        description: &crate::Name,
        counters: &[Figure; 2],
    ) -> Words {
        placeholders(description).fold(words!(description.clone()).ending(" "), |words, found| match found.name {
            "stacks" => words.with("stacks", counters[0].clone()),
            "duration" => words.with("duration", counters[1].clone()),
            _ => match self.declared_value(&rule.values, found.name) {
                // On a card, the status is not there yet to have changed them.
                Some(name) if self.action.is_some() => match rule.values.get(name).number {
                    Some(number) => words.with(found.name, number),
                    None => words.with(found.name, words!("X")),
                },
                Some(name) => words.with(found.name, Figure::Variable(Live::Value(name))),
                None => words,
            },
        })
    }

    fn standing_rules(self, rule: &'a AttachmentRule) -> Vec<Words> {
        let influences = rule.influences.iter().map(|influence| self.influence(influence));
        let costs = rule.cost_changes.iter().map(|change| self.cost_change(change));
        let changes = rule.rule_changes.iter().map(|change| self.rule_change(change));
        self.bonuses_and_auras(rule)
            .into_iter()
            .chain(influences)
            .chain(costs)
            .chain(changes)
            .chain(rule.constraints.iter().map(|constraint| self.constraint(constraint)))
            .collect()
    }

    /// How often the trigger fires, if all that its removal of its own status does is to limit that.
    fn firings(self, trigger: &Trigger) -> Option<(usize, Firings)> {
        let (host, stacks) = (self.host?, &self.counters?[0]);
        let rule = &self.rules.attachments[host];
        let (position, is_whole) = own_removal(trigger, host)?;
        let is_alone = rule.triggers.len() == 1 && standing_count(rule) == 0;
        let count = match trigger.moment {
            _ if !is_alone || is_only_removal(trigger) => return None,
            // A condition that fails leaves the status there, which "next" would deny.
            Moment::Boundary(_) if trigger.condition.is_some() => return None,
            _ if is_whole => Figure::of(1),
            Moment::Event(_) if !reads_stacks(trigger) => stacks.clone(),
            _ => return None,
        };
        Some((position, Firings::Next(count)))
    }

    fn own_trigger(self, trigger: &'a Trigger) -> Option<Words> {
        let (scope, effects) = (self.within(trigger), &trigger.effects[..]);
        match self.firings(trigger) {
            Some((removal, firings)) => {
                scope.rule(&[&effects[..removal], &effects[removal + 1..]], &firings, Home::Status)
            }
            None => scope.rule(&[effects], &Firings::Unlimited, Home::Status),
        }
    }

    fn lent(self, action: &'a Action, stacks: i32) -> Words {
        let is_plain = action.description.is_none()
            && action.conditions.is_empty()
            && action.channel.is_none()
            && action.cost_options[0].costs.is_empty()
            && flatten(&action.effects).len() <= MAX_SPELLED_OUT;
        let scope = Self { action: None, is_nested: true, ..self.restart().performing(action) };
        match (is_plain && stacks == 1).then(|| joined(scope.sequence(&action.effects))).flatten() {
            Some(effect) => words!("Use once: {effect}", effect = effect),
            None => words!("Lets you use {name}", name = &action.label.name),
        }
    }

    /// The duration that the effect gives, unless it leaves that to the status.
    pub(super) fn stated_duration(self, effect: &'a Effect) -> Option<Figure> {
        let is_duration =
            |number: &&Number| matches!(number.parameter, Parameter::StatusDuration | Parameter::ModifierDuration);
        let Some(number) = effect.numbers.iter().find(is_duration) else {
            return effect.literals.duration.filter(|duration| *duration != PERMANENT).map(Figure::of);
        };
        let written = self.amount_sum(&number.base).filter(|sum| sum.terms.is_empty()).map(|sum| sum.base);
        if written.is_none() {
            self.gap(format_args!("its duration"));
        }
        self.live(Shown::Duration).or(written)
    }

    /// "this turn", or "for 2 turns".
    pub(super) fn time_span(self, tick: Tick, bearer: Who, count: Figure) -> Words {
        let (many, one) = match tick.boundary(Controller::Player) {
            Some(Boundary::EndActivation) if self.is_you(bearer) => {
                ("for {count} {count:plural:turn|turns}", Some("this turn"))
            }
            Some(Boundary::StartActivation) if self.is_you(bearer) => {
                ("for {count} {count:plural:turn|turns}", Some("until your next turn"))
            }
            Some(Boundary::StartActivation | Boundary::EndActivation) => {
                ("for {count} {count:plural:turn|turns}", None)
            }
            Some(Boundary::StartRound | Boundary::EndRound) => {
                ("for {count} {count:plural:round|rounds}", Some("this round"))
            }
            Some(_) => ("for {count} {count:plural:fight|fights}", None),
            None if tick == Tick::Command => ("for {count} {count:plural:action|actions}", None),
            None if tick == Tick::Node => ("for {count} {count:plural:stop|stops}", None),
            None => return words!("for good"),
        };
        let span = words!(many, count = count);
        one.into_iter().fold(span, Words::or_for_one)
    }

    /// The rules of a status that exists only to carry out a card's text, in place of "Gain 1 Embers".
    ///
    /// That is one which the player gives itself, and which has no description or else has the card's name.
    pub(super) fn spelled_out(self, effect: &'a Effect) -> Option<Vec<Clause>> {
        let Mutation::Attach { attachment, holder: HolderRule::Target } = effect.mutation else { return None };
        let rule = &self.rules.attachments[attachment];
        if let (true, None, [], Repeat::Fixed(1)) =
            (rule.has_only_bonuses(), &effect.count_formula, &effect.numbers[..], &effect.repeat)
        {
            let bonus = self.bonus_list(rule, effect.literals.stacks.unwrap_or(rule.default_stacks).into())?;
            let given = match self.is_you(self.target) {
                true => words!("Gain {bonus}", bonus = bonus),
                false => words!("Give {target} {bonus}", target = self.actor(self.target), bonus = bonus),
            };
            let duration = self
                .stated_duration(effect)
                .or((rule.default_duration != PERMANENT).then(|| Figure::of(rule.default_duration)));
            return Some(vec![match duration {
                Some(turns) => {
                    words!("{effect} {time}", effect = given, time = self.time_span(rule.tick, self.target, turns))
                        .into()
                }
                None => given.into(),
            }]);
        }
        let effects: usize =
            rule.triggers.iter().take(MAX_SPELLED_OUT + 1).map(|trigger| flatten(&trigger.effects).len().max(1)).sum();
        let standing = standing_count(rule);
        let is_own = matches!(self.target, Who::Owner)
            && self.voice == Voice::You
            && self.host.is_none_or(|host| self.rules.attachments[host].store == Store::Relic);
        let is_plain = matches!(effect.repeat, Repeat::Fixed(1))
            && rule.abilities.is_empty()
            && rule.group.is_none()
            && rule.bonuses.is_empty()
            && rule.payloads.is_empty();
        if !is_own || !is_plain || rule.store == Store::Relic || !(1..=MAX_SPELLED_OUT).contains(&(effects + standing))
        {
            return None;
        }
        let sum = self.size(effect).0?;
        let worded_stacks = match sum.terms.as_slice() {
            [] if sum.base.sample() > 0.0 => None,
            // Only amounts can take words in place of a number.
            [(scale, term)]
                if standing == 0
                    && rule.decay.is_none()
                    && rule.description.is_none()
                    && rule.triggers.iter().all(reads_stacks) =>
            {
                Some((self.summed(&sum)?, self.is_x(term) && scale.is(1.0) && sum.base.is(0.0)))
            }
            _ => return None,
        };
        let stacks = self.live(Shown::Value).filter(|_| !effect.numbers.is_empty()).unwrap_or(sum.base);
        let stated = self.stated_duration(effect);
        let duration = stated.or((rule.default_duration != PERMANENT && effect.literals.duration.is_none())
            .then(|| Figure::of(rule.default_duration)));
        let counters = [stacks, duration.clone().unwrap_or(Figure::of(PERMANENT))];
        if let Some(description) = &rule.description {
            let label = &self.action?.label;
            let is_namesake = label.id == rule.label.id || label.name == rule.label.name;
            let is_whole =
                !self.is_nested && duration.is_none() && (counters[0].is(1.0) || description.contains("{stacks}"));
            return (is_namesake && is_whole)
                .then(|| vec![self.status_description(rule, description, &counters).into()]);
        }
        // A debuff that wears away stack by stack is one of the game's own, which the player knows by name.
        let is_harmful = rule.tags.intersects(&self.rules.vocabulary.harmful_tags) && rule.decay.is_some();
        let has_bare_tag = rule.granted_tags.iter().any(|tag| self.kept_by(*tag).is_none());
        let is_self_counting = |trigger: &Trigger| matches!(trigger.moment, Moment::Event(On::Gained | On::Lost));
        if is_harmful
            || has_bare_tag
            || rule.triggers.iter().any(is_self_counting)
            || self.rules.is_known_by_name(attachment)
        {
            return None;
        }
        let worded_stacks = worded_stacks.as_ref();
        let scope = Scope { host: Some(attachment), counters: Some(&counters), worded_stacks, ..self.restart() };
        Some(self.without_gaps(|| scope.as_card_text(rule, duration))?.into_iter().map(Clause::guarded).collect())
    }

    fn as_card_text(self, rule: &'a AttachmentRule, duration: Option<Figure>) -> Option<Vec<Words>> {
        let (host, stacks) = (self.host?, &self.counters?[0]);
        let time = match (rule.decay, duration) {
            (None, duration) => duration.map(|duration| (rule.tick, duration)),
            // A single stack that decays is as good as a duration.
            (Some(decay), None) if stacks.is(1.0) => Some((Tick::At(decay.boundary), Figure::of(1))),
            (Some(_), _) => return None,
        };
        let touches_host = |trigger: &&Trigger| {
            flatten(&trigger.effects)
                .iter()
                .any(|effect| matches!(effect.mutation.topic(), Some(Topic::Status(changed)) if changed == host))
        };
        let fires_as_it_ends = |trigger: &Trigger| match (&time, trigger.moment, &trigger.condition) {
            (Some((Tick::At(tick), turns)), Moment::Boundary(boundary), None) => *tick == boundary && turns.is(1.0),
            _ => false,
        };
        let (mut rules, mut last) = (self.standing_rules(rule), Vec::new());
        rules.extend(rule.granted_tags.iter().map(|tag| self.granted(*tag)));
        match (rule.triggers.iter().find(touches_host), &rule.triggers[..]) {
            (None, triggers) => {
                let (once, others): (Vec<_>, Vec<_>) = triggers.iter().partition(|trigger| fires_as_it_ends(trigger));
                let next = |trigger: &'a Trigger| {
                    self.within(trigger).rule(&[&trigger.effects], &Firings::Next(Figure::of(1)), Home::Status)
                };
                last.extend(once.into_iter().filter_map(next));
                rules.extend(others.into_iter().filter_map(|trigger| self.own_trigger(trigger)));
            }
            (Some(trigger), _) if self.firings(trigger).is_none() => {
                let until = self.until(trigger).filter(|_| rule.triggers.len() == 1)?;
                let limited = |rule| words!("{effect} until {event}", effect = rule, event = until.clone());
                rules = rules.into_iter().map(limited).collect();
            }
            _ => rules.extend(rule.triggers.iter().filter_map(|trigger| self.own_trigger(trigger))),
        }
        if let Some((tick, turns)) = time.filter(|_| rules.len() > 1 || !self.is_countdown(rule)) {
            let time = self.time_span(tick, Who::Owner, turns);
            rules =
                rules.into_iter().map(|rule| words!("{time}, {effect}", time = time.clone(), effect = rule)).collect();
        }
        rules.append(&mut last);
        (!rules.is_empty()).then_some(rules)
    }

    /// The event of a trigger that does nothing but end its status.
    fn until(self, trigger: &'a Trigger) -> Option<Words> {
        let (_, is_whole) = own_removal(trigger, self.host?)?;
        let Moment::Event(on) = trigger.moment else { return None };
        let is_end = is_only_removal(trigger) && (is_whole || self.counters?[0].is(1.0));
        let occasion = self.within(trigger).occasion(on, false);
        (is_end && occasion.tests.is_empty()).then_some(occasion.event)
    }
}
