//! A list of effects: each clause with its repeats, chance, condition and children.

use super::actors::Who;
use super::scope::Scope;
use super::sum::Sum;
use super::tags::Agreement;
use super::words::{AND, FULL_STOP, list, separated, words};
use crate::definitions::{CardPick, ChanceScope, EffectType, ExecutionScope, Placement};
use crate::rules::*;

pub(super) struct Clause {
    pub words: Words,
    /// It starts with something, such as "if", that "and" would seem to extend to the next clause.
    pub is_guarded: bool,
}

impl From<Words> for Clause {
    fn from(words: Words) -> Self {
        Self { words, is_guarded: false }
    }
}

impl Clause {
    pub(super) fn guarded(words: Words) -> Self {
        Self { words, is_guarded: true }
    }

    pub(super) fn into_sentence(self) -> Words {
        if self.words.ending.is_empty() { self.words.ending(FULL_STOP) } else { self.words }
    }
}

/// The clauses as one. None if there are none.
pub(super) fn joined(clauses: Vec<Clause>) -> Option<Words> {
    let is_guarded = clauses.iter().rev().skip(1).any(|clause| clause.is_guarded);
    let clauses: Vec<_> = clauses.into_iter().map(|clause| clause.words).collect();
    if is_guarded { Some(words!("{effects}", effects = separated(clauses, "; "))) } else { list(AND, clauses) }
}

pub(super) fn formulas(effect: &Effect) -> impl Iterator<Item = &Formula> {
    let amounts = effect.numbers.iter().filter_map(|number| number.base.formula.as_ref());
    amounts.chain(&effect.count_formula).chain(&effect.condition)
}

fn is_on_target(variable: &Variable) -> bool {
    variable.is_per_impact() && !matches!(variable, Variable::RepeatIndex | Variable::TargetIndex)
}

pub(super) fn reads_target(effect: &Effect) -> bool {
    formulas(effect).any(|formula| formula.expression.reads(is_on_target))
}

/// Whether running the effect may change what the variable reads.
fn may_change(effect: &Effect, variable: &Variable) -> bool {
    flatten(std::slice::from_ref(effect)).iter().any(|effect| match (variable, effect.mutation.topic()) {
        (Variable::Actor(_, ActorValue::Resource(id, _) | ActorValue::ResourcePercent(id)), topic) => {
            matches!(topic, Some(Topic::Resource(changed)) if changed == *id)
        }
        (Variable::Actor(_, ActorValue::Stacks(id)), topic) => {
            matches!(topic, Some(Topic::Status(changed)) if changed == *id)
        }
        (Variable::Actor(_, ActorValue::ZoneCount(_)) | Variable::Cards(..) | Variable::Collection(_), _) => {
            !effect.mutation.is_measured()
        }
        (Variable::Random(_), _) => true,
        _ => matches!(effect.mutation, Mutation::Value(_) | Mutation::Stat { .. }),
    })
}

/// Whether one "if" and one chance can stand for both effects.
fn share_guard(first: &Effect, next: &Effect) -> bool {
    let is_same_roll = first.chance_slot == next.chance_slot || (first.chance == 1.0 && next.chance == 1.0);
    let is_same_test = match (&first.condition, &next.condition) {
        (None, None) => first.chance < 1.0,
        (Some(one), Some(other)) => {
            let is_changed = |variable: &Variable| may_change(first, variable);
            let is_same_target = first.aim == next.aim || !one.expression.reads(is_on_target);
            one.text == other.text && is_same_target && !one.expression.reads(is_changed)
        }
        _ => false,
    };
    is_same_roll
        && is_same_test
        && [first, next]
            .iter()
            .all(|effect| !effect.aim.is_group() && effect.for_each.is_none() && effect.branches().1.is_empty())
}

impl<'a> Scope<'a> {
    pub(super) fn sequence(mut self, effects: &'a [Effect]) -> Vec<Clause> {
        let mut clauses = Vec::new();
        for run in effects.chunk_by(share_guard) {
            if let Some(each) = &run[0].for_each {
                clauses.extend(self.looped(&run[0], each));
                self.previous = Some(&run[0]);
                continue;
            }
            let (first, mut inner) = (self.at(&run[0]), Vec::new());
            let is_nested = self.is_nested || run[0].condition.is_some() || run[0].chance < 1.0;
            for effect in run.iter().filter(|effect| effect.passes_tag_gate) {
                inner.extend(Self { is_nested, ..self.at(effect) }.body(effect));
                self.previous = Some(effect);
                // The one that the action's selector found stays the same.
                if effect.aim == Aim::Selected && self.selected.is_new() && !self.selected.is_group() && !effect.is_once
                {
                    self.selected = Who::It;
                }
            }
            if run[0].chance < 1.0 && self.sharers(&run[0]) > run.len() {
                self.gap(format_args!("a chance that effects share although others lie between them"));
            }
            clauses.extend(first.guard(&run[0], inner));
        }
        clauses
    }

    /// How many effects go by the same roll as this one.
    fn sharers(self, effect: &Effect) -> usize {
        let is_shared = matches!(effect.chance_scope, ChanceScope::PerAction | ChanceScope::PerProc);
        let all = if is_shared { flatten(self.roots) } else { Vec::new() };
        all.iter().filter(|other| other.chance_slot == effect.chance_slot).count()
    }

    /// "For each card in your hand, gain 1 Block".
    fn looped(self, effect: &'a Effect, each: &'a ForEach) -> Option<Clause> {
        let picked = match &each.collection {
            Collection::Cards(query) if query.pick != CardPick::All && self.is_one_card(query) => Some(query),
            _ => None,
        };
        let thing = self.at(effect).members_of(&each.collection, &Agreement::One).unwrap_or_else(|| {
            self.gap(format_args!("its `forEach`"));
            words!("match")
        });
        let is_in_card_loop = self.is_in_card_loop || matches!(each.collection, Collection::Cards(_));
        let selected = if each.sets_target { Who::It } else { self.selected };
        let scope = Self { is_in_card_loop, selected, is_nested: true, ..self }.at(effect);
        let clauses = if effect.passes_tag_gate { scope.body(effect) } else { Vec::new() };
        let effect = joined(scope.guard(effect, clauses))?;
        Some(Clause::guarded(match picked {
            Some(query) => {
                let template =
                    if query.pick == CardPick::Choice { "Choose {cards}: {effect}" } else { "Take {cards}: {effect}" };
                words!(template, cards = self.picked_cards(query, Who::Owner, false), effect = effect)
            }
            None => words!("For each {thing}, {effect}", thing = thing, effect = effect),
        }))
    }

    pub(super) fn at(self, effect: &'a Effect) -> Self {
        Self { effect: Some(effect), target: self.aimed(effect.aim, effect.query.as_deref()), ..self }
    }

    /// The scope of the current effect's children.
    pub(super) fn below(self, effect: &'a Effect) -> Self {
        let selected = match (&effect.mutation, self.target) {
            (Mutation::Choose(rule), _) if matches!(rule.subject, ChoiceSubject::Target(_)) => Who::It,
            (Mutation::Field(change), _) if matches!(**change, FieldChange::Summon(_)) => Who::It,
            _ if effect.is_once => self.selected,
            (_, who) if who.is_group() => Who::EACH,
            (_, who) if who.is_new() => Who::It,
            (_, who) => who,
        };
        match effect.mutation {
            // A group's members stand in its place.
            Mutation::Group { .. } => Self { selected, target: selected, ..self },
            _ => Self { parent: Some(effect), previous: None, selected, target: selected, ..self },
        }
    }

    /// The effect's clauses under its chance and condition, and then what happens if those fail.
    fn guard(self, effect: &'a Effect, clauses: Vec<Clause>) -> Vec<Clause> {
        let mut clauses = self.qualify(effect, clauses);
        let is_told = effect.call.as_ref().is_some_and(|call| call.description.is_some());
        let otherwise = Self { is_nested: true, ..self.below(effect) }.sequence(effect.branches().1);
        clauses.extend(
            joined(otherwise)
                .filter(|_| !is_told)
                .map(|all| Clause::guarded(words!("Otherwise, {effect}", effect = all))),
        );
        clauses
    }

    fn qualify(self, effect: &'a Effect, mut clauses: Vec<Clause>) -> Vec<Clause> {
        let is_single = clauses.len() == 1 && !clauses[0].is_guarded;
        if effect.chance < 1.0 {
            let is_each = match effect.chance_scope {
                ChanceScope::PerSequence | ChanceScope::PerAction => false,
                ChanceScope::PerTarget if self.target.is_group() => true,
                _ => !matches!(effect.repeat, Repeat::Fixed(1)),
            };
            let template = match (is_single, is_each) {
                (true, false) => "{effect} ({chance}% chance)",
                (true, true) => "{effect} ({chance}% chance each)",
                (false, false) => "{chance}% chance: {effect}",
                (false, true) => "{chance}% chance each: {effect}",
            };
            let words =
                joined(clauses).map(|words| words!(template, effect = words, chance = effect.chance * 100.into()));
            clauses = words.map(|words| Clause { words, is_guarded: !is_single }).into_iter().collect();
        }
        let Some(condition) = &effect.condition else { return clauses };
        let Some(words) = joined(clauses) else { return Vec::new() };
        // "It" must come after whom it stands for.
        let is_late = self.target.is_new() && condition.expression.reads(is_on_target);
        let repeats = !matches!(effect.repeat, Repeat::Fixed(1));
        let template = match () {
            () if repeats && condition.expression.reads(|variable| may_change(effect, variable)) => {
                "{effect}, each time only if {condition}"
            }
            () if is_late => "{effect} if {condition}",
            () => "If {condition}, {effect}",
        };
        vec![Clause::guarded(words!(template, effect = words, condition = self.condition(condition)))]
    }

    fn body(self, effect: &'a Effect) -> Vec<Clause> {
        let own = self.named_clause(effect).map(|clause| vec![clause.into()]);
        let is_named = own.is_some();
        let own = own.or_else(|| self.spelled_out(effect)).or_else(|| {
            let is_guarded =
                matches!(&effect.mutation, Mutation::Choose(rule) if matches!(rule.subject, ChoiceSubject::Option(_)));
            Some(vec![Clause { words: self.adorned(effect, self.clause(effect)?), is_guarded }])
        });
        let Some(own) = own else { return self.members(effect) };
        // Options are told with their choice, and what a named effect brings is told by its description.
        let untold = |children: &'a [Effect]| {
            &children
                [children.iter().take_while(|child| child.option.is_some() || (is_named && child.is_inner)).count()..]
        };
        let below = self.below(effect);
        let mut clauses = self.children(effect, below, untold(&effect.before));
        clauses.extend(own);
        clauses.extend(effect.continuation.as_ref().filter(|_| !is_named).map(|continuation| {
            let target = self.found(continuation.aim, None, false);
            Clause::from(words!("Any excess goes on to {target}", target = target))
        }));
        if matches!(&effect.mutation, Mutation::Choose(rule) if rule.is_optional) {
            let after = joined(self.children(effect, Self { is_nested: true, ..below }, untold(&effect.after)));
            clauses.extend(after.map(|all| Clause::guarded(words!("If you do, {effect}", effect = all))));
        } else {
            clauses.extend(self.children(effect, below, untold(effect.branches().0)));
        }
        clauses
    }

    /// The children of an effect that has no words of its own, with its targets and repeats.
    fn members(self, effect: &'a Effect) -> Vec<Clause> {
        let all = |scope: Self| {
            let mut clauses = scope.sequence(&effect.before);
            clauses.extend(scope.sequence(effect.branches().0));
            clauses
        };
        let is_on_each =
            |child: &Effect| child.aim == Aim::Selected && !child.is_once && formulas(child).next().is_none();
        let is_loop =
            self.target.is_group() && !effect.is_once && !effect.before.iter().chain(&effect.after).all(is_on_each);
        let selected = if is_loop { Who::It } else { self.target };
        let is_nested = self.is_nested || is_loop || !matches!(effect.repeat, Repeat::Fixed(1));
        let mut clauses = all(Self { selected, is_nested, ..self.below(effect) });
        if is_loop {
            let each = |all| words!("For {target}, {effect}", target = self.object(true), effect = all);
            clauses = Vec::from_iter(joined(clauses).map(each).map(Clause::guarded));
        }
        if matches!(effect.repeat, Repeat::Fixed(1)) {
            return clauses;
        }
        let repeated =
            |all| words!("{times}: {effect}", times = self.repeated(effect, words!("Do this")), effect = all);
        Vec::from_iter(joined(clauses).map(repeated).map(Clause::guarded))
    }

    /// Children run for each impact of their parent, which must be said if there are several.
    pub(super) fn children(self, parent: &'a Effect, below: Self, children: &'a [Effect]) -> Vec<Clause> {
        let (repeats, is_group) =
            (!matches!(parent.repeat, Repeat::Fixed(1)), self.target.is_group() && !parent.is_once);
        if !repeats && !is_group {
            return below.sequence(children);
        }
        let each = || match (parent.kind, repeats) {
            (EffectType::Damage, true) => words!("for each hit"),
            (_, true) => words!("each time"),
            (_, false) => words!("for each target"),
        };
        let clauses = children.iter().flat_map(|child| {
            let alone = std::slice::from_ref(child);
            let is_simple = child.before.is_empty() && child.after.is_empty() && formulas(child).next().is_none();
            let is_once = match child.execution_scope {
                ExecutionScope::OncePerAction => true,
                ExecutionScope::OncePerParentProc => !repeats,
                ExecutionScope::EveryInvocation => child.distributed().is_some(),
            };
            if is_once || (is_simple && !repeats && child.aim == Aim::Selected && !child.is_once) {
                return below.sequence(alone);
            }
            let selected = if is_group { Who::It } else { below.selected };
            let Some(effect) = joined(Self { selected, is_nested: true, ..below }.sequence(alone)) else {
                return Vec::new();
            };
            let template = if is_simple && !is_group { "{effect} {each}" } else { "{each}, {effect}" };
            vec![Clause { words: words!(template, effect = effect, each = each()), is_guarded: !is_simple }]
        });
        clauses.collect()
    }

    /// Adds the effect's repeats, its rolls and its own keywords.
    fn adorned(self, effect: &'a Effect, clause: Words) -> Words {
        let mut clause = self.repeated(effect, clause);
        for roll in &effect.rolls {
            let is_read = |variable: &Variable| matches!(variable, Variable::Roll(name, _) if *name == roll.name);
            if !formulas(effect).any(|formula| formula.expression.reads(is_read)) {
                let name = &self.rules.names.rolls[roll.name];
                clause = match self.odds(roll) {
                    Some(chance) => {
                        let template = match roll.odds {
                            Odds::Fixed(_) => "{effect} ({chance}% {name} chance)",
                            Odds::Calculated { .. } => "{effect} ({chance}% base {name} chance)",
                        };
                        words!(template, effect = clause, chance = chance, name = name)
                    }
                    None => words!("{effect} (may be {name})", effect = clause, name = name),
                };
            }
        }
        let is_own = |tag: &cardwright_tags::TagId| self.action.is_none_or(|action| !action.tags.contains(*tag));
        let keywords = effect.tags.iter().filter(is_own).filter_map(|tag| self.keyword(tag));
        let printed = keywords.filter(|keyword| keyword.placement != Placement::None).take(4);
        printed.fold(clause, |clause, keyword| words!("{effect} ({name})", effect = clause, name = &keyword.label.name))
    }

    pub(super) fn repeated(self, effect: &'a Effect, clause: Words) -> Words {
        let (sum, formula) = match &effect.repeat {
            Repeat::Fixed(1) => return clause,
            Repeat::Fixed(times) => (Some(Sum::of(Figure::Number((*times).into()))), None),
            Repeat::Computed(formula) => (self.sum(&formula.expression), Some(formula)),
        };
        let live = self.live(Shown::Repeat).filter(|_| self.is_foreseeable(sum.as_ref()));
        if effect.distributed().is_some()
            && let Some(times) = sum.as_ref().and_then(|sum| self.symbol(sum)).or(live.clone().map(Argument::from))
        {
            return words!("{effect} over {times} {times:plural:hit|hits}", effect = clause, times = times);
        }
        self.repeated_by(clause, sum, formula, live)
    }

    pub(super) fn repeated_by(
        self,
        clause: Words,
        sum: Option<Sum<'a>>,
        formula: Option<&Formula>,
        live: Option<Figure>,
    ) -> Words {
        if let Some(times) = sum.as_ref().and_then(|sum| self.symbol(sum)) {
            return so_often(clause, times);
        }
        let worded = sum.and_then(|sum| self.repeats(clause.clone(), &sum)).unwrap_or_else(|| {
            self.gap(format_args!("the repeats `{}`", formula.map_or("", |formula| &formula.text)));
            words!("{effect} a varying number of times", effect = clause)
        });
        let Some(times) = live else { return worded };
        words!("{effect} ({times} {times:plural:time|times})", effect = worded, times = times).aside()
    }

    fn repeats(self, clause: Words, sum: &Sum<'a>) -> Option<Words> {
        if let Some((condition, [then, otherwise])) = self.alternatives(sum) {
            let condition = self.test(condition, false)?;
            return Some(match otherwise.is(0.0) {
                true => {
                    words!("{effect} if {condition}", effect = so_often(clause, then.into()), condition = condition)
                }
                false => {
                    let effect = so_often(clause, otherwise.into());
                    words!(
                        "{effect}, or {other} if {condition}",
                        effect = effect,
                        other = times(then.into()),
                        condition = condition
                    )
                }
            });
        }
        if let [(scale, term)] = &sum.terms[..]
            && let Some(each) = self.for_each(term).filter(|_| scale.sample() >= 1.0 && sum.base.sample() >= 0.0)
        {
            return Some(match sum.base.is(0.0) {
                true => words!("{effect} {each}", effect = so_often(clause, scale.clone().into()), each = each),
                false => {
                    let effect = so_often(clause, sum.base.clone().into());
                    words!(
                        "{effect}, and {times} more {each}",
                        effect = effect,
                        times = times(scale.clone().into()),
                        each = each
                    )
                }
            });
        }
        Some(words!("{effect} as many times as {value}", effect = clause, value = self.summed(sum)?))
    }
}

fn times(count: Argument) -> Words {
    match &count {
        Argument::Number(figure) if figure.is(1.0) => words!("once"),
        Argument::Number(figure) if figure.is(2.0) => words!("twice"),
        _ => words!("{times} {times:plural:time|times}", times = count),
    }
}

fn so_often(clause: Words, count: Argument) -> Words {
    match &count {
        Argument::Number(figure) if figure.is(1.0) => clause,
        // Without the comma, the repeats would seem to belong to the words about the amount.
        _ if clause.template.starts_with("{effect}") => {
            words!("{effect}, {times}", effect = clause, times = times(count))
        }
        _ => words!("{effect} {times}", effect = clause, times = times(count)),
    }
}
