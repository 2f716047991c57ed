//! Triggers: "Whenever you play an Attack, gain 1 Block".

use super::actors::Who;
use super::amount::Frame;
use super::quantity::Cause;
use super::scope::Scope;
use super::sentence::{Clause, joined};
use super::sum::{Expr, comparison, conjuncts};
use super::tags::{Agreement, CARD, Labels, Outcome, STATUS};
use super::words::{AND, list, named, one, words};
use crate::definitions::{Boundary, On, OwnerScope, Period, Subject};
use crate::formula::Binary;
use crate::rules::*;

/// How often a trigger fires before its status is gone.
#[derive(Clone)]
pub(super) enum Firings {
    Unlimited,
    Next(Figure),
}

/// What a trigger is on.
pub(super) enum Home {
    Status,
    /// A card, whose own events it answers.
    OwnEvents,
    /// A card, while it lies in these zones.
    Zones(Words),
}

/// A trigger's event in words, and the parts of its condition that those leave out.
pub(super) struct Occasion<'a> {
    pub event: Words,
    pub tests: Vec<&'a Expr>,
}

/// Removes the test that `wanted` gives a value for.
fn take<T>(tests: &mut Vec<&Expr>, wanted: impl Fn(&Expr, Binary, crate::Magnitude) -> Option<T>) -> Option<T> {
    let read = |(index, test): (usize, &&Expr)| {
        let (subject, relation, number) = comparison(test, false)?;
        Some((index, wanted(subject, relation, number)?))
    };
    let (index, value) = tests.iter().enumerate().find_map(read)?;
    tests.remove(index);
    Some(value)
}

/// Removes a test of the sign of the event's change, and gives whether it asks for a gain.
fn take_direction(tests: &mut Vec<&Expr>) -> Option<bool> {
    take(tests, |subject, relation, number| match (subject, relation) {
        (
            Expr::Variable(Variable::Event(ChangeField::Applied | ChangeField::Requested)),
            Binary::Greater | Binary::Less,
        ) if number == 0.0 => Some(relation == Binary::Greater),
        _ => None,
    })
}

fn by_cause(movement: Words, by_effect: Option<bool>) -> Words {
    match by_effect {
        None => movement,
        Some(true) => words!("{event} by an effect", event = movement),
        Some(false) => words!("{event} other than by an effect", event = movement),
    }
}

fn tests_of(trigger: &Trigger) -> Vec<&Expr> {
    trigger.condition.as_ref().map(|condition| conjuncts(&condition.expression)).unwrap_or_default()
}

impl<'a> Scope<'a> {
    pub(super) fn within(self, trigger: &'a Trigger) -> Self {
        let subject = match trigger.subject {
            Subject::Bearer => Who::Owner,
            Subject::Allies => Who::Other("that ally"),
            Subject::Enemies => Who::Other("that enemy"),
            Subject::Anyone => Who::Other("that character"),
        };
        let scope = Self { action: None, trigger: Some(trigger), roots: &trigger.effects, is_nested: true, ..self };
        let (event_source, event_target) = match trigger.moment {
            Moment::Event(On::BeforePlay | On::CardPlayed | On::ActionTaken | On::ImpactDealt) => {
                (subject, Who::TARGET)
            }
            Moment::Event(On::CardMoved | On::BeforeMove | On::CardGained | On::CardCreated | On::Own) => {
                (subject, subject)
            }
            Moment::Event(On::Defeat | On::BeforeDefeat) => (Who::ATTACKER, subject),
            _ if scope.event_cause() == Some(Cause::Damage) => (Who::ATTACKER, subject),
            _ => (Who::SOURCE, subject),
        };
        Self { event_source, event_target, target: Who::Owner, selected: Who::Owner, ..scope }
    }

    /// What the trigger's event is a change of, as far as its filters tell.
    pub(super) fn event_cause(self) -> Option<Cause> {
        let trigger = self.trigger?;
        let class = self.effect_class(&trigger.filter)?;
        let resource = trigger.resource.or(class.resource);
        Some(match (trigger.moment, class.outcome) {
            (Moment::Event(On::StatusApplied | On::Gained), _) => Cause::Stacks { is_removal: false },
            (Moment::Event(On::StatusRemoved), _) => Cause::Stacks { is_removal: true },
            (_, Outcome::Damage) => Cause::Damage,
            (_, Outcome::Heal) => Cause::Gain(resource.or(self.rules.mode.target_resource)?),
            (_, Outcome::Gain) => Cause::Gain(resource?),
            (_, Outcome::Loss) => Cause::Loss(resource?),
            _ => match take_direction(&mut tests_of(trigger)) {
                Some(true) => Cause::Gain(resource?),
                Some(false) => Cause::Loss(resource?),
                None => Cause::Other,
            },
        })
    }

    pub(super) fn event_amount(self) -> Option<Words> {
        Some(match (self.trigger?.moment, self.event_cause()?) {
            (Moment::Event(On::CardPlayed | On::ActionTaken), _) => words!("the cost paid"),
            (_, Cause::Damage) => words!("that damage"),
            (_, Cause::Stacks { is_removal: false }) => words!("the stacks applied"),
            _ => words!("that amount"),
        })
    }

    /// The whole rule, with these of its effects. None if it does nothing that a player is told of.
    pub(super) fn rule(self, effects: &[&'a [Effect]], firings: &Firings, home: Home) -> Option<Words> {
        let (trigger, is_own_card) = (self.trigger?, matches!(home, Home::OwnEvents));
        let mut clauses = Vec::from_iter(self.interception(trigger).map(Clause::from));
        clauses.extend(effects.iter().flat_map(|effects| self.sequence(effects)));
        let mut effect = joined(clauses)?;
        let (mut lead, tests) = match trigger.moment {
            Moment::Boundary(boundary) => self.at_boundary(boundary, tests_of(trigger), firings),
            Moment::Event(on) => {
                let Occasion { event, mut tests } = self.occasion(on, is_own_card);
                let is_once = is_own_card
                    || matches!(on, On::Gained | On::Lost)
                    || (matches!(on, On::Defeat | On::BeforeDefeat) && trigger.subject == Subject::Bearer);
                let lead = match firings {
                    Firings::Next(count) => {
                        words!("The next {count} {count:plural:time|times} {event}, {effect}", count = count.clone())
                            .or_for_one("The next time {event}, {effect}")
                    }
                    Firings::Unlimited if is_once => words!("When {event}, {effect}"),
                    Firings::Unlimited => {
                        self.every_nth(&mut tests).unwrap_or_else(|| words!("Whenever {event}, {effect}"))
                    }
                };
                (lead.with("event", event), tests)
            }
        };
        if let Some(limit) = trigger.limit {
            let period = words!(match limit.per {
                Period::Turn => "each turn",
                Period::Round => "each round",
                Period::Encounter => "each fight",
            });
            match (lead.argument("event"), firings) {
                (Some(event), Firings::Unlimited) if tests.is_empty() => {
                    let template = "The first {count} {count:plural:time|times} {event} {period}, {effect}";
                    lead = words!(template, count = limit.count, event = event.clone(), period = period)
                        .or_for_one("The first time {event} {period}, {effect}");
                }
                _ => {
                    let template = "{effect} (at most {count} {count:plural:time|times} {period})";
                    effect = words!(template, effect = effect, count = limit.count, period = period)
                        .or_for_one("{effect} (once {period})");
                }
            }
        }
        if let (Some(formula), false) = (&trigger.condition, tests.is_empty()) {
            let has_or = tests.len() > 1 && tests.iter().any(|test| matches!(test, Expr::Binary(Binary::Or, _)));
            let worded = tests.iter().take(8).map(|test| self.test(test, false)).collect::<Option<Vec<_>>>();
            let condition = worded.filter(|_| !has_or && tests.len() <= 8).and_then(|tests| list(AND, tests));
            let condition = condition.unwrap_or_else(|| self.unworded_condition(formula));
            match (firings, lead.argument("event").cloned()) {
                // An event that fails the test is not "the next time".
                (Firings::Next(_), Some(event)) => {
                    lead = lead.with("event", words!(AND, first = event, last = condition));
                }
                _ => effect = words!("If {condition}, {effect}", condition = condition, effect = effect),
            }
        }
        Some(match (home, trigger.moment) {
            (Home::Zones(zone), Moment::Boundary(_)) => {
                lead.with("effect", words!("If this card is in {zone}, {effect}", zone = zone, effect = effect))
            }
            (Home::Zones(zone), _) => {
                words!("While this card is in {zone}, {effect}", zone = zone, effect = lead.with("effect", effect))
            }
            _ => lead.with("effect", effect),
        })
    }

    /// "Every 3 times you play an Attack in a turn", if all that is tested is a count of the trigger's own events.
    fn every_nth(self, tests: &mut Vec<&'a Expr>) -> Option<Words> {
        let (trigger, [test]) = (self.trigger.filter(|trigger| trigger.limit.is_none())?, &tests[..]) else {
            return None;
        };
        let (Expr::Binary(Binary::Remainder, sides), relation, number) = comparison(test, false)? else { return None };
        let Expr::Variable(Variable::Actor(role, ActorValue::History(id))) = sides[0] else { return None };
        let Series { history, narrowing, span } = &self.rules.histories.series[id];
        let (counted, mut tags) = (&history.trigger, history.trigger.filter.required.clone());
        match narrowing {
            Narrowing::All => {}
            Narrowing::Tag(tag) => tags.insert(*tag),
            Narrowing::Action(_) => return None,
        }
        let place =
            |of: &Trigger| (of.moment, of.resource, of.status, of.from_zone, of.to_zone, of.by_effect, of.event);
        let is_alike = place(counted) == place(trigger)
            && (&tags, &counted.filter.excluded) == (&trigger.filter.required, &trigger.filter.excluded)
            && (counted.condition.is_none() && history.amount.is_none())
            && match role {
                Role::Owner => counted.subject == trigger.subject,
                _ => {
                    role == Role::EventSource
                        && counted.subject == Subject::Bearer
                        && trigger.moment == Moment::Event(On::CardPlayed)
                }
            };
        let template = match span {
            _ if !is_alike || relation.presence(number) != Some(false) => return None,
            HistorySpan::Turn => "Every {count} {count:plural:time|times} {event} in a turn, {effect}",
            HistorySpan::Round => "Every {count} {count:plural:time|times} {event} in a round, {effect}",
            HistorySpan::Encounter => "Every {count} {count:plural:time|times} {event} in a fight, {effect}",
            HistorySpan::Run => "Every {count} {count:plural:time|times} {event}, {effect}",
            _ => return None,
        };
        let lead = words!(template, count = self.figure(&sides[1])?);
        tests.clear();
        Some(lead)
    }

    /// What an interceptor does to the event itself.
    fn interception(self, trigger: &'a Trigger) -> Option<Words> {
        if let Some(flow) = trigger.redirect {
            // After "Whenever you play", "instead" would seem to replace the play.
            let is_any_play = trigger.by_play == Some(true) && trigger.from_zone.or(trigger.to_zone).is_none();
            let effect = self.flow(flow, Some(words!("it"))).with("amount", 1);
            return Some(if is_any_play { effect } else { words!("{effect} instead", effect = effect) });
        }
        let is_some = |amount: &&Amount| amount.formula.is_some() || amount.flat != 0.0;
        let Some(amount) = trigger.amount.as_ref().filter(is_some) else {
            return (trigger.cancels || trigger.amount.is_some()).then(|| words!("Prevent it"));
        };
        let is_amount = |term: &Expr| matches!(term, Expr::Variable(Variable::EventAmount));
        let mut sum = self.amount_sum(amount);
        let own =
            sum.as_ref().and_then(|sum| sum.terms.iter().position(|(scale, term)| scale.is(1.0) && is_amount(term)));
        let templates = match (&mut sum, own) {
            (Some(sum), Some(own)) => {
                sum.terms.remove(own);
                ["Raise it by {amount}", "Lower it by {amount}"]
            }
            _ => ["Change it to {amount}", "Change it to -{amount}"],
        };
        let clause = |is_negative: bool| words!(templates[usize::from(is_negative)]);
        Some(self.sized(sum, amount.formula.as_ref(), Frame::of(&clause)))
    }

    /// "at the start of your turn".
    pub(super) fn moment(self, boundary: Boundary, is_next: bool) -> Words {
        let [you, it] = match (boundary, is_next) {
            (Boundary::StartActivation, false) => ["at the start of your turn", "at the start of its turn"],
            (Boundary::StartActivation, true) => ["at the start of your next turn", "at the start of its next turn"],
            (Boundary::EndActivation, false) => ["at the end of your turn", "at the end of its turn"],
            (Boundary::EndActivation, true) => ["at the end of this turn", "at the end of its next turn"],
            (Boundary::StartRound, false) => ["at the start of each round"; 2],
            (Boundary::StartRound, true) => ["at the start of the next round"; 2],
            (Boundary::EndRound, false) => ["at the end of each round"; 2],
            (Boundary::EndRound, true) => ["at the end of the round"; 2],
            (Boundary::StartEncounter, false) => ["at the start of each fight"; 2],
            (Boundary::StartEncounter, true) => ["at the start of the next fight"; 2],
            (Boundary::EndEncounter | Boundary::Unspecified, _) => ["at the end of the fight"; 2],
        };
        words!(if self.voice == Voice::You { you } else { it })
    }

    fn at_boundary(self, boundary: Boundary, mut tests: Vec<&'a Expr>, firings: &Firings) -> (Words, Vec<&'a Expr>) {
        // A boundary visits only the living.
        take(&mut tests, |subject, relation, number| {
            let is_alive = matches!(subject, Expr::Variable(Variable::Actor(Role::Owner, ActorValue::Alive)));
            (is_alive && relation.presence(number)?).then_some(())
        });
        let moment = self.moment(boundary, matches!(firings, Firings::Next(_)));
        let is_start = matches!(boundary, Boundary::StartActivation | Boundary::StartRound);
        let rounds = take(&mut tests, |subject, relation, number| match subject {
            _ if relation != Binary::Equal || !boundary.recurs() => None,
            Expr::Variable(Variable::Round) => {
                let template = if is_start {
                    "At the start of turn {round}, {effect}"
                } else {
                    "At the end of turn {round}, {effect}"
                };
                Some(words!(template, round = number))
            }
            Expr::Binary(Binary::Remainder, sides)
                if number == 0.0 && matches!(sides[0], Expr::Variable(Variable::Round)) =>
            {
                let template = "Every {count} {count:plural:turn|turns}, {moment}, {effect}";
                Some(words!(template, count = self.figure(&sides[1])?, moment = moment.clone()))
            }
            Expr::Variable(Variable::Duration) if number == 1.0 && self.counts_down_at(boundary) => {
                let template = match is_start {
                    true => "In {count} {count:plural:turn|turns}, {effect}",
                    false => "After {count} {count:plural:turn|turns}, {effect}",
                };
                Some(words!(template, count = self.counters?[1].clone()))
            }
            _ => None,
        });
        (rounds.unwrap_or_else(|| words!("{moment}, {effect}", moment = moment)), tests)
    }

    fn counts_down_at(self, boundary: Boundary) -> bool {
        self.host.is_some_and(|host| self.rules.attachments[host].tick == Tick::At(boundary))
    }

    pub(super) fn occasion(self, on: On, is_own_card: bool) -> Occasion<'a> {
        let mut tests = self.trigger.map(tests_of).unwrap_or_default();
        let event =
            self.trigger.and_then(|trigger| self.event(trigger, on, is_own_card, &mut tests)).unwrap_or_else(|| {
                self.gap(format_args!("its trigger on {on:?}"));
                words!("a certain event happens")
            });
        Occasion { event, tests }
    }

    /// What follows "Whenever". It takes from `tests` those that it tells.
    fn event(self, trigger: &'a Trigger, on: On, is_own_card: bool, tests: &mut Vec<&'a Expr>) -> Option<Words> {
        let who = match trigger.subject {
            Subject::Bearer => Who::Owner,
            Subject::Allies => Who::Other("another ally"),
            Subject::Enemies => Who::Other("an enemy"),
            Subject::Anyone => Who::Other("anyone"),
        };
        let labels = Labels::of(&trigger.filter);
        let status = || match trigger.status {
            Some(status) => named(self.status_name(status, who)),
            None => one(self.labelled(&labels, STATUS, &Agreement::One)),
        };
        let tag = || match (&labels.required[..], &labels.excluded[..]) {
            ([tag], []) => Some(self.tag_name(*tag)),
            _ => None,
        };
        Some(match on {
            On::CardPlayed => {
                let card = self.event_card(labels, is_own_card, tests)?;
                self.about(who, ["you play {card}", "{actor} plays {card}"]).with("card", card)
            }
            On::ActionTaken => {
                let action = one(self.labelled(&labels, ["action", "actions"], &Agreement::One));
                self.about(who, ["you use {kind}", "{actor} uses {kind}"]).with("kind", action)
            }
            On::BeforePlay => {
                let forms = ["you are about to play {card}", "{actor} is about to play {card}"];
                self.about(who, forms).with("card", self.event_card(labels, is_own_card, tests)?)
            }
            On::CardMoved => self.card_move(trigger, who, self.event_card(labels, is_own_card, tests)?)?,
            On::BeforeMove => self.coming_move(trigger, who, self.event_card(labels, is_own_card, tests)?),
            On::CardGained => {
                let forms = ["you add {card} to your deck", "{actor} adds {card} to its deck"];
                self.about(who, forms).with("card", self.event_card(labels, is_own_card, tests)?)
            }
            On::CardCreated => {
                let forms = ["you create {card}", "{actor} creates {card}"];
                self.about(who, forms).with("card", self.event_card(labels, is_own_card, tests)?)
            }
            On::Shuffled => {
                let zone = trigger.to_zone.map_or_else(|| words!("a pile"), |zone| self.zone(zone, who));
                match trigger.from_zone {
                    Some(from) => words!("{from} is shuffled into {zone}", from = self.zone(from, who), zone = zone),
                    None => words!("{zone} is shuffled", zone = zone),
                }
            }
            On::PileEmpty => {
                let zone = trigger.from_zone.map_or_else(|| words!("a pile"), |zone| self.zone(zone, who));
                words!("a card is wanted from {zone} and there is none", zone = zone)
            }
            On::Summoned => self.about(who, ["you arrive", "{actor} arrives"]),
            On::Idle => self.about(who, ["you are free to act", "{actor} is free to act"]),
            On::Own => {
                let event = trigger.event?;
                let is_of_card = is_own_card || !labels.is_empty();
                let card = self.event_card(labels, is_own_card, tests)?;
                let happening = match &self.rules.events[event].description {
                    Some(description) if !is_of_card || description.contains("{name}") => {
                        words!(description.clone(), name = card)
                    }
                    Some(description) => {
                        words!("{event} with {card}", event = words!(description.clone()), card = card)
                    }
                    None if is_of_card => {
                        words!("{name} is triggered for {card}", name = &self.rules.names.events[event], card = card)
                    }
                    None => words!("{name} is triggered", name = &self.rules.names.events[event]),
                };
                if trigger.subject == Subject::Bearer {
                    happening
                } else {
                    words!("{event} for {actor}", event = happening, actor = self.actor(who))
                }
            }
            On::ImpactDealt | On::ImpactReceived | On::BeforeApplication => self.impact(trigger, on, who, tests)?,
            On::BeforeAmount => self.impact(trigger, On::BeforeApplication, who, tests)?,
            On::Gained if self.is_in_group() => self.about(who, ["you enter this", "{actor} enters this"]),
            On::Lost if self.is_in_group() => self.about(who, ["you leave this", "{actor} leaves this"]),
            On::Lost => words!("this ends"),
            On::ResourceChanged => {
                let name = match trigger.resource {
                    Some(resource) => named(self.resource_name(resource)),
                    None => one(self.labelled(&labels, ["resource", "resources"], &Agreement::One)),
                };
                match take_direction(tests) {
                    Some(true) => self.about(who, ["you gain {name}", "{actor} gains {name}"]),
                    Some(false) => self.about(who, ["you lose {name}", "{actor} loses {name}"]),
                    None => self.about(who, ["you gain or lose {name}", "{actor} gains or loses {name}"]),
                }
                .with("name", name)
            }
            On::StatusApplied | On::StatusRemoved if self.stance(trigger, who).is_some() => {
                let forms = match on {
                    On::StatusApplied => ["you enter {name}", "{actor} enters {name}"],
                    _ => ["you leave {name}", "{actor} leaves {name}"],
                };
                self.about(who, forms).with("name", self.stance(trigger, who)?)
            }
            On::StatusApplied => self.about(who, ["you gain {name}", "{actor} gains {name}"]).with("name", status()),
            On::StatusRemoved => self.about(who, ["you lose {name}", "{actor} loses {name}"]).with("name", status()),
            On::Gained => self.about(who, ["you gain this", "{actor} gains this"]),
            On::TagGained if labels.is_empty() => self.about(who, ["you enter any state", "{actor} enters any state"]),
            On::TagLost if labels.is_empty() => self.about(who, ["you leave any state", "{actor} leaves any state"]),
            On::TagGained => self.about(who, ["you become {state}", "{actor} becomes {state}"]).with("state", &tag()?),
            On::TagLost => {
                self.about(who, ["you stop being {state}", "{actor} stops being {state}"]).with("state", &tag()?)
            }
            On::Defeat | On::BeforeDefeat => {
                let forms = match on {
                    On::Defeat => ["you are defeated", "{actor} is defeated"],
                    _ => ["you would be defeated", "{actor} would be defeated"],
                };
                let noun = match trigger.subject {
                    _ if labels.is_empty() => return Some(self.about(who, forms)),
                    Subject::Bearer => return None,
                    Subject::Allies => "ally",
                    Subject::Enemies => "enemy",
                    Subject::Anyone => "character",
                };
                words!(forms[1], actor = one(self.qualified(&labels, words!(noun))))
            }
        })
    }

    /// "a Skill costing 0", which takes in the tests of the event's card.
    fn event_card(self, labels: Labels, is_own_card: bool, tests: &mut Vec<&'a Expr>) -> Option<Words> {
        if is_own_card {
            return labels.is_empty().then(|| words!("this card"));
        }
        let is_of_card = |test: &&Expr| {
            !test.reads(|variable| !matches!(variable, Variable::EventCard(_) | Variable::ValueOfEventCard(_)))
                && self.described_cards(Labels::default(), &[], &[test], &Agreement::One).is_some()
        };
        let of_card;
        (of_card, *tests) = tests.iter().copied().partition::<Vec<_>, _>(is_of_card);
        self.described_cards(labels, &[], &of_card, &Agreement::One).map(one)
    }

    fn card_move(self, trigger: &Trigger, who: Who, card: Words) -> Option<Words> {
        let Trigger { from_zone, to_zone, by_effect, .. } = *trigger;
        let arrivals =
            to_zone.filter(|_| self.is_you(who)).map_or(&[][..], |zone| &self.rules.zones.zones[zone].arrivals);
        if let Some(arrival) =
            arrivals.iter().find(|arrival| (arrival.from, arrival.by_effect) == (from_zone, by_effect))
        {
            return Some(words!(arrival.description.clone(), name = card));
        }
        let zone = |zone| self.zone(zone, who);
        let movement = match (from_zone, to_zone) {
            (Some(from), Some(to)) => words!("{card} goes from {from} to {to}", from = zone(from), to = zone(to)),
            (Some(from), None) => words!("{card} leaves {from}", from = zone(from)),
            (None, Some(to)) => words!("{card} enters {to}", to = zone(to)),
            (None, None) => words!("{card} moves"),
        };
        Some(self.whose_move(trigger, who, by_cause(movement.with("card", card), by_effect)))
    }

    /// Says whose move it must be, where no zone of the trigger belongs to anyone.
    fn whose_move(self, trigger: &Trigger, who: Who, movement: Words) -> Words {
        let is_shared = |zone: ZoneId| self.rules.zones.zones[zone].scope == OwnerScope::Global;
        let is_untold = [trigger.from_zone, trigger.to_zone].into_iter().flatten().all(is_shared);
        let has_several_owners = !self.rules.zones.personal.is_empty();
        match is_untold && has_several_owners && trigger.subject != Subject::Anyone {
            true => words!("{event} for {actor}", event = movement, actor = self.actor(who)),
            false => movement,
        }
    }

    fn coming_move(self, trigger: &Trigger, who: Who, card: Words) -> Words {
        let Trigger { from_zone, to_zone, by_effect, by_play, .. } = *trigger;
        let zone = |zone| self.zone(zone, who);
        let movement = match (from_zone, to_zone) {
            (Some(from), Some(to)) => words!("{card} would go from {from} to {to}", from = zone(from), to = zone(to)),
            (Some(from), None) => words!("{card} would leave {from}", from = zone(from)),
            (None, Some(to)) => words!("{card} would enter {to}", to = zone(to)),
            (None, None) if by_play == Some(true) => {
                return self.about(who, ["you play {card}", "{actor} plays {card}"]).with("card", card);
            }
            (None, None) => words!("{card} would move"),
        };
        let movement = self.whose_move(trigger, who, by_cause(movement.with("card", card), by_effect));
        match by_play {
            None => movement,
            Some(true) => words!("{event} after being played", event = movement),
            Some(false) => words!("{event} without being played", event = movement),
        }
    }

    /// "Fury" or "a stance", if the trigger is about statuses of which one holds at a time.
    fn stance(self, trigger: &Trigger, who: Who) -> Option<Words> {
        match trigger.status {
            Some(status) => self.rules.attachments[status].group.map(|_| named(self.status_name(status, who))),
            None => self.group_name(&Labels::of(&trigger.filter)).map(one),
        }
    }

    /// The name of the group of statuses that is all that the labels ask for.
    pub(super) fn group_name(self, labels: &Labels) -> Option<Words> {
        let ([tag], []) = (&labels.required[..], &labels.excluded[..]) else { return None };
        self.rules.attachments.iter().any(|(_, rule)| rule.group == Some(*tag)).then(|| named(&self.tag_name(*tag)))
    }

    fn is_in_group(self) -> bool {
        self.host.is_some_and(|host| self.rules.attachments[host].group.is_some())
    }

    fn impact(self, trigger: &Trigger, on: On, who: Who, tests: &mut Vec<&'a Expr>) -> Option<Words> {
        let class = self.effect_class(&trigger.filter)?;
        let resource = trigger.resource.or(class.resource);
        let side =
            [On::ImpactDealt, On::ImpactReceived, On::BeforeApplication].iter().position(|other| *other == on)?;
        let say = |forms: [[&str; 2]; 3], what: Words| self.about(who, forms[side]).with("name", what);
        let gain = [
            ["you give {name}", "{actor} gives {name}"],
            ["you gain {name}", "{actor} gains {name}"],
            ["you would gain {name}", "{actor} would gain {name}"],
        ];
        let apply = [["you apply {name}", "{actor} applies {name}"], gain[1], gain[2]];
        let is_of_statuses = |tag: &cardwright_tags::TagId| self.rules.vocabulary.harmful_tags.contains(*tag);
        let outcome = match (class.outcome, resource) {
            (Outcome::Any, Some(_)) => match take_direction(tests) {
                Some(true) => Outcome::Gain,
                Some(false) => Outcome::Loss,
                None => Outcome::Any,
            },
            (outcome, _) => outcome,
        };
        let event = match (outcome, trigger.status) {
            (_, Some(status)) => say(apply, named(self.status_name(status, who))),
            (Outcome::Damage, _) => {
                if !class.labels.required.is_empty() {
                    // Nobody expects their own attack to set it off.
                    take(tests, |subject, relation, number| {
                        (matches!(subject, Expr::Variable(Variable::EventIsSelfInflicted))
                            && !relation.presence(number)?)
                        .then_some(())
                    });
                }
                let mut damage = self.qualified(&class.labels, words!("damage"));
                let mut rest = tests.clone();
                if take_direction(&mut rest) == Some(false) {
                    (*tests, damage) = (rest, words!("unblocked {thing}", thing = damage));
                }
                let forms = [
                    ["you deal {name}", "{actor} deals {name}"],
                    ["you are dealt {name}", "{actor} is dealt {name}"],
                    ["you would be dealt {name}", "{actor} would be dealt {name}"],
                ];
                say(forms, damage)
            }
            (Outcome::Heal | Outcome::Gain, _) => {
                let resource =
                    resource.or(self.rules.mode.target_resource.filter(|_| class.outcome == Outcome::Heal))?;
                say(gain, self.qualified(&class.labels, named(self.resource_name(resource))))
            }
            (Outcome::Loss, _) => {
                let forms = [
                    ["you take away {name}", "{actor} takes away {name}"],
                    ["you lose {name}", "{actor} loses {name}"],
                    ["you would lose {name}", "{actor} would lose {name}"],
                ];
                say(forms, self.qualified(&class.labels, named(self.resource_name(resource?))))
            }
            (Outcome::Status, _) => say(apply, one(self.labelled(&class.labels, STATUS, &Agreement::One))),
            (Outcome::Any, _) if class.labels.required.iter().any(is_of_statuses) => {
                say(apply, one(self.labelled(&class.labels, STATUS, &Agreement::One)))
            }
            (Outcome::Any, _) => {
                let effect = one(self.qualified(&class.labels, words!("effect")));
                let effect = match resource {
                    Some(resource) => words!("{thing} on {name}", thing = effect, name = self.resource_name(resource)),
                    None => effect,
                };
                let forms = [
                    ["you land {name}", "{actor} lands {name}"],
                    ["you receive {name}", "{actor} receives {name}"],
                    ["you would receive {name}", "{actor} would receive {name}"],
                ];
                say(forms, effect)
            }
        };
        Some(if class.is_from_card {
            words!("{event} from {cards}", event = event, cards = one(words!(CARD[0])))
        } else {
            event
        })
    }
}
