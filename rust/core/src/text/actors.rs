//! How a text refers to actors.

use super::scope::Scope;
use super::sum::Expr;
use super::tags::{Agreement, Labels};
use super::words::{one, words};
use crate::definitions::SlotKind;
use crate::definitions::TargetSide;
use crate::formula::{Binary, Unary};
use crate::rules::*;

#[derive(Clone, Copy)]
pub(super) enum Who<'a> {
    Owner,
    /// The run's player.
    Player,
    /// Whoever was just named.
    It,
    /// The chosen target, which a clause leaves unsaid where it can: "Deal 6 damage".
    Chosen(&'static str),
    Other(&'static str),
    /// Those that a selector finds.
    Found(Aim, Option<&'a ActorQuery>),
}

impl Who<'_> {
    pub(super) const SOURCE: Self = Self::Other("the source");
    pub(super) const TARGET: Self = Self::Other("the target");
    pub(super) const ATTACKER: Self = Self::Other("the attacker");
    pub(super) const EACH: Self = Self::Other("each of them");

    pub(super) fn is_group(self) -> bool {
        matches!(self, Self::Found(aim, _) if aim.is_group()) || matches!(self, Self::Other("each of them"))
    }

    /// Whether it must be named before a formula can speak of it.
    pub(super) fn is_new(self) -> bool {
        matches!(self, Self::Found(..)) || self.is_group()
    }
}

/// The singular and the plural.
pub(super) fn side_nouns(choice: TargetChoice) -> [&'static str; 2] {
    match (choice.side, choice.allows_self) {
        (TargetSide::Enemies, _) => ["enemy", "enemies"],
        (TargetSide::Allies, true) => ["ally", "allies"],
        (TargetSide::Allies, false) => ["other ally", "other allies"],
        (TargetSide::Any, true) => ["character", "characters"],
        (TargetSide::Any, false) => ["other character", "other characters"],
    }
}

/// "an enemy" or "another ally". `noun` gives the noun for a choice.
pub(super) fn one_of(choice: TargetChoice, noun: impl FnOnce(TargetChoice) -> Words) -> Words {
    let actor = noun(TargetChoice { allows_self: true, ..choice });
    let is_other = choice.side != TargetSide::Enemies && !choice.allows_self;
    if is_other { words!("another {thing}", thing = actor) } else { one(actor) }
}

impl<'a> Scope<'a> {
    pub(super) fn is_you(self, who: Who) -> bool {
        matches!((who, self.voice), (Who::Owner, Voice::You) | (Who::Player, _))
    }

    pub(super) fn chosen(self, side: TargetSide) -> Who<'a> {
        Who::Chosen(match (self.voice, side) {
            (Voice::You, TargetSide::Enemies) => "the enemy",
            (Voice::You, TargetSide::Allies) => "the ally",
            (Voice::It, _) | (_, TargetSide::Any) => "the target",
        })
    }

    pub(super) fn aimed(self, aim: Aim, query: Option<&'a ActorQuery>) -> Who<'a> {
        match aim {
            Aim::Owner => Who::Owner,
            Aim::Hero => Who::Player,
            Aim::Unit => Who::Other("this unit"),
            Aim::Selected => self.selected,
            Aim::EventSource => self.event_source,
            Aim::EventTarget => self.event_target,
            _ => Who::Found(aim, query),
        }
    }

    pub(super) fn role(self, role: Role) -> Option<Who<'a>> {
        let who = match role {
            Role::Owner => Who::Owner,
            Role::Player | Role::Hero => Who::Player,
            Role::Unit => Who::Other("this unit"),
            Role::Source => self.source,
            Role::Target => self.target,
            Role::Selected => self.selected,
            Role::EventSource => self.event_source,
            Role::EventTarget => self.event_target,
            Role::Candidate => Who::It,
            Role::Named(_) => return None,
        };
        Some(if who.is_new() { Who::It } else { who })
    }

    /// A clause about an actor. The first template is for "you", and the second has `{actor}`.
    pub(super) fn about(self, who: Who, [you, other]: [&str; 2]) -> Words {
        if self.is_you(who) { words!(you) } else { words!(other, actor = self.actor(who)) }
    }

    /// "your Block", "its Block" or "the enemy's Block".
    pub(super) fn owned(self, who: Who, thing: impl Into<Argument>) -> Words {
        match who {
            _ if self.is_you(who) => words!("your {thing}", thing = thing),
            Who::Owner | Who::It => words!("its {thing}", thing = thing),
            Who::Found(aim, query) => {
                words!("the {thing} of {target}", thing = thing, target = self.found(aim, query, true))
            }
            _ => words!("{actor}'s {thing}", actor = self.actor(who), thing = thing),
        }
    }

    pub(super) fn actor(self, who: Who) -> Words {
        match who {
            Who::Owner if self.voice == Voice::It => words!("it"),
            Who::Owner | Who::Player => words!("you"),
            Who::It => words!("it"),
            Who::Chosen(template) | Who::Other(template) => words!(template),
            Who::Found(aim, query) => self.found(aim, query, false),
        }
    }

    /// `one_by_one` makes a group singular, so that "it" or a verb can follow.
    pub(super) fn found(self, aim: Aim, query: Option<&ActorQuery>, one_by_one: bool) -> Words {
        match aim {
            Aim::AllEnemies => words!(if one_by_one { "each enemy" } else { "ALL enemies" }),
            Aim::AllAllies => words!(if one_by_one { "each ally" } else { "ALL allies" }),
            Aim::FirstEnemy => words!("the first enemy"),
            Aim::RandomEnemy => words!("a random enemy"),
            Aim::Ranked { resource, highest } => ranked(words!("enemy"), self.resource_name(resource), highest),
            Aim::SeatOffset(1) => words!("the next character"),
            Aim::SeatOffset(-1) => words!("the previous character"),
            Aim::SeatOffset(seats @ 0..) => words!("the character {count} places on", count = seats.unsigned_abs()),
            Aim::SeatOffset(seats) => words!("the character {count} places back", count = seats.unsigned_abs()),
            Aim::Query { is_group } => query.and_then(|query| self.queried(query, one_by_one)).unwrap_or_else(|| {
                self.gap(format_args!("its actor query"));
                words!(if is_group && !one_by_one { "certain targets" } else { "a certain target" })
            }),
            Aim::Owner | Aim::Hero | Aim::Unit | Aim::Selected | Aim::EventSource | Aim::EventTarget => {
                self.actor(self.aimed(aim, None))
            }
        }
    }

    fn queried(self, query: &ActorQuery, one_by_one: bool) -> Option<Words> {
        let ActorQuery { choice, condition, order_by, is_descending, is_random, .. } = query;
        let count = choice.maximum;
        if let (Some(condition), u32::MAX) = (condition, count)
            && let Some(template) = neighbours(&condition.expression, one_by_one)
        {
            return Some(words!(template, actor = self.actor(self.selected)));
        }
        if let (Some(words), u32::MAX) =
            (condition.as_ref().and_then(|test| self.beside(&test.expression, one_by_one)), count)
        {
            return Some(words);
        }
        let actors = self.actor_noun(query, count > 1 && !(one_by_one && count == u32::MAX))?;
        Some(match (count, order_by, is_random) {
            (u32::MAX, ..) => words!(if one_by_one { "each {actors}" } else { "ALL {actors}" }, actors = actors),
            (1, None, true) => words!("a random {actors}", actors = actors),
            (_, None, true) => words!("{count} random {actors}", count = count, actors = actors),
            (_, order, _) => {
                let actors =
                    if count == 1 { actors } else { words!("{count} {actors}", count = count, actors = actors) };
                let value = match order.as_ref().map(|order| &order.expression) {
                    None => ActorValue::Position,
                    Some(Expr::Variable(Variable::Actor(Role::Candidate, value))) => *value,
                    Some(_) => return None,
                };
                let name = match value {
                    ActorValue::Position if *is_descending => {
                        return Some(words!("the last {actors}", actors = actors));
                    }
                    ActorValue::Position => return Some(words!("the first {actors}", actors = actors)),
                    ActorValue::ResourcePercent(resource) => {
                        words!("{name} for its maximum", name = self.resource_name(resource))
                    }
                    other => self.stock(Role::Candidate, other)?,
                };
                ranked(actors, name, *is_descending)
            }
        })
    }

    fn beside(self, condition: &Expr, one_by_one: bool) -> Option<Words> {
        let Expr::Variable(Variable::Collection(value)) = condition else { return None };
        let CollectionValue::IsBeside(role, side) = **value else { return None };
        let who = if role == Role::Target { self.selected } else { self.role(role)? };
        let noun = match side {
            Beside::Left => "left neighbour",
            Beside::Right => "right neighbour",
            Beside::Both if one_by_one => return Some(words!("each neighbour of {actor}", actor = self.actor(who))),
            Beside::Both => "neighbours",
            Beside::Opposite => return Some(words!("the unit opposite {actor}", actor = self.actor(who))),
            Beside::Within => return Some(words!("the unit in {actor}", actor = self.actor(who))),
        };
        Some(self.owned(who, words!(noun)))
    }

    /// "enemy", "empty friendly slot" or "other friendly Beast".
    fn kind_of_actor(self, query: &ActorQuery, is_plural: bool) -> Words {
        let number = usize::from(is_plural);
        let kind = match query.slots {
            Some((SlotKind::Empty, _)) => words!(["empty slot", "empty slots"][number]),
            Some((SlotKind::All, _)) => words!(["slot", "slots"][number]),
            None if query.tags.required.is_empty() => return words!(side_nouns(query.choice)[number]),
            None => {
                let labels =
                    Labels::of(&crate::rules::TagFilter { excluded: Default::default(), ..query.tags.clone() });
                self.labelled(
                    &labels,
                    ["character", "characters"],
                    &if is_plural { Agreement::Many } else { Agreement::One },
                )
            }
        };
        let template =
            match (query.choice.side, query.choice.allows_self || query.slots.is_some() || self.voice == Voice::You) {
                (TargetSide::Enemies, _) => "enemy {actors}",
                (TargetSide::Allies, true) => "friendly {actors}",
                (TargetSide::Allies, false) => "other friendly {actors}",
                (TargetSide::Any, true) => return kind,
                (TargetSide::Any, false) => "other {actors}",
            };
        words!(template, actors = kind)
    }

    /// "enemy with Poison", or its plural.
    pub(super) fn actor_noun(self, query: &ActorQuery, is_plural: bool) -> Option<Words> {
        if let Some(Expr::Variable(Variable::Collection(value))) = query.condition.as_ref().map(|test| &test.expression)
            && let CollectionValue::IsBeside(role, Beside::Both) = **value
        {
            let template = if is_plural { "neighbours of {actor}" } else { "neighbour of {actor}" };
            return Some(words!(
                template,
                actor = self.actor(if role == Role::Target { self.selected } else { self.role(role)? })
            ));
        }
        let noun = self.kind_of_actor(query, is_plural);
        let Some(condition) = &query.condition else { return Some(noun) };
        if let Expr::Variable(Variable::Actor(Role::Candidate, ActorValue::IsEntity(entity))) = condition.expression {
            return Some(words!("{name} {actors}", name = &self.rules.entities[entity].name, actors = noun));
        }
        if let Expr::Variable(Variable::Actor(Role::Candidate, ActorValue::HasIntent(tag))) = condition.expression {
            return Some(words!("{actors} intending {kind}", actors = noun, kind = self.intended(tag)));
        }
        Some(match self.possession(&condition.expression, false) {
            Some((Role::Candidate, things)) => words!("{actors} with {things}", actors = noun, things = things),
            _ => {
                let condition = self.test(&condition.expression, false)?;
                words!("{actors} (if {condition})", actors = noun, condition = condition)
            }
        })
    }

    /// As [`Self::actor_noun`], for counting. Players do not take themselves for one of their allies.
    pub(super) fn counted_actors(self, query: &ActorQuery, is_plural: bool) -> Option<Words> {
        let (actors, choice) = (self.actor_noun(query, is_plural)?, query.choice);
        Some(match choice.side == TargetSide::Allies && choice.allows_self && query.condition.is_none() {
            true if self.voice == Voice::You => words!("{actors} (including you)", actors = actors),
            true => words!("{actors} (including itself)", actors = actors),
            false => actors,
        })
    }

    /// The sentence that says whom to choose, unless it is simply one of a side.
    pub(super) fn target_choice(self, choice: TargetChoice, query: Option<&ActorQuery>) -> Option<Words> {
        let is_plural = choice.maximum > 1;
        if query.is_none() && !is_plural && choice.side != TargetSide::Allies {
            return None;
        }
        let noun = |choice| match query {
            None => words!(side_nouns(choice)[usize::from(is_plural)]),
            Some(query) => self.actor_noun(&ActorQuery { choice, ..query.clone() }, is_plural).unwrap_or_else(|| {
                self.gap(format_args!("its actor query"));
                words!(if is_plural { "suitable targets" } else { "suitable target" })
            }),
        };
        let among = query.map_or(choice, |query| query.choice);
        let actors = match (choice.minimum, choice.maximum) {
            (_, 1) if query.is_some_and(|query| query.slots.is_some() || !query.tags.required.is_empty()) => {
                one(noun(among))
            }
            (_, 1) => one_of(among, noun),
            (_, u32::MAX) => words!("any number of {actors}", actors = noun(among)),
            (least, most) if least == most => words!("{count} {actors}", count = most, actors = noun(among)),
            (0 | 1, most) => words!("up to {count} {actors}", count = most, actors = noun(among)),
            (least, most) => words!("{least} to {count} {actors}", least = least, count = most, actors = noun(among)),
        };
        Some(words!("Choose {actors}", actors = actors))
    }
}

fn ranked(actors: Words, name: impl Into<Argument>, is_highest: bool) -> Words {
    let template = if is_highest { "the {actors} with the most {name}" } else { "the {actors} with the least {name}" };
    words!(template, actors = actors, name = name)
}

/// Recognises `abs(candidate.position - target.position)` compared with 1.
fn neighbours(condition: &Expr, one_by_one: bool) -> Option<&'static str> {
    let Expr::Binary(comparison, sides) = condition else { return None };
    let [Expr::Unary(Unary::Abs, distance), Expr::Number(limit)] = &**sides else { return None };
    let Expr::Binary(Binary::Subtract, places) = &**distance else { return None };
    let role = |place: &Expr| match place {
        Expr::Variable(Variable::Actor(role, ActorValue::Position)) => Some(*role),
        _ => None,
    };
    let roles = [role(&places[0])?, role(&places[1])?];
    match comparison {
        _ if *limit != 1.0 || !roles.contains(&Role::Candidate) || !roles.contains(&Role::Target) => None,
        Binary::Equal if one_by_one => Some("each neighbour of {actor}"),
        Binary::Equal => Some("{actor}'s neighbours"),
        Binary::LessOrEqual if one_by_one => Some("each of {actor} and its neighbours"),
        Binary::LessOrEqual => Some("{actor} and its neighbours"),
        _ => None,
    }
}
