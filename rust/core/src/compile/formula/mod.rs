//! Gives the names in a formula their meaning, and refuses those that its place cannot see.

mod aggregate;
mod analysis;
mod collection;
pub(crate) mod environment;
mod event;
mod guess;
mod history;
mod lookup;
mod query;
mod random;
mod value;
mod variable;

use self::environment::{Environment, Visible};
use super::compiler::Compiler;
use super::place::Place;
use crate::Magnitude;
use crate::formula::{self, Expression, Reference, Resolve, SyntaxError};
use crate::problem::nearest;
use crate::rules::*;
use crate::table::{Id, Names};

/// The first segments that the engine gives a meaning; no formula or scenario actor may take one as its name.
pub(crate) const RESERVED: [&str; 25] = [
    "candidate",
    "continuation",
    "list_price",
    "source",
    "owner",
    "target",
    "run",
    "round",
    "repeat_index",
    "target_index",
    "stacks",
    "duration",
    "parent",
    "results",
    "rolls",
    "captures",
    "calculation",
    "bucket",
    "paid",
    "event",
    "card",
    "requestedCount",
    "requestedCardCount",
    "true",
    "false",
];
/// The functions whose arguments are names.
pub(super) const LOOKUPS: [&str; 11] = [
    "in_zone",
    "has_tag",
    "tag_count",
    "has_intent",
    "is_entity",
    "is_card",
    "has_upgrade",
    "can_upgrade",
    "card_count",
    "card_cost",
    "actor_count",
];
const MAX_NAMED_DEPTH: usize = 8;
const MAX_NAMED_USES: usize = 256;
const MAX_TOTAL_PARTS: usize = 1_000_000;

impl Compiler<'_> {
    pub(super) fn formula<'a>(&mut self, at: &Place, text: &str, env: impl Into<Environment<'a>>) -> Option<Formula> {
        self.formula_with(at, text, env.into(), false)
    }

    fn formula_with(&mut self, at: &Place, text: &str, env: Environment, may_draw: bool) -> Option<Formula> {
        if self.diagnostics.is_full() || self.formula_parts > MAX_TOTAL_PARTS {
            return None;
        }
        let mut resolver = Resolver { may_draw, ..Resolver::new(self, at, env) };
        let parsed =
            formula::parse(text, &mut resolver).and_then(|parsed| resolver.check_draws(&parsed).map(|()| parsed));
        let has_draws = resolver.draws > 0;
        match parsed {
            Ok(expression) => {
                expression.walk(&mut |_| self.formula_parts += 1);
                if self.formula_parts > MAX_TOTAL_PARTS {
                    let limit = format_args!("all formulas together have at most {MAX_TOTAL_PARTS} parts");
                    self.diagnostics.report(at, "limit_exceeded", format_args!("{limit}, named formulas written out"));
                }
                Some(Formula { expression, text: text.into(), has_draws })
            }
            Err(error) => {
                self.report_formula(at, error);
                None
            }
        }
    }

    fn report_formula(&mut self, at: &Place, error: SyntaxError) {
        self.diagnostics.add(|| at.problem("invalid_formula", error.message).suggesting(error.suggestion.as_deref()));
    }

    #[inline]
    pub(super) fn optional_formula<'a>(
        &mut self,
        at: &Place,
        (field, text): (&str, &Option<String>),
        env: impl Into<Environment<'a>>,
    ) -> Option<Option<Formula>> {
        self.optional(at, field, text.as_deref(), |compiler, at, text| compiler.formula(at, text, env))
    }
}

pub(super) struct Resolver<'a, 'c> {
    pub compiler: &'a mut Compiler<'c>,
    pub at: &'a Place<'a>,
    pub env: Environment<'a>,
    may_draw: bool,
    /// The uses of `random` so far.
    draws: usize,
    /// The named formulas being written out.
    open: Vec<String>,
    named_uses: usize,
    nesting: usize,
}

pub(super) type Resolved<T> = Result<T, SyntaxError>;

/// Matches a keyword in any letter case.
pub(super) fn keyword<T: Copy>(written: &str, choices: &[(&str, T)]) -> Resolved<T> {
    let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(written));
    found.map(|(_, value)| *value).ok_or_else(|| {
        let words = || choices.iter().map(|(word, _)| *word);
        let expected = crate::problem::some_of(words());
        SyntaxError::new(format!("`{written}` is not one of {expected}")).suggesting(nearest(written, words()))
    })
}

pub(super) fn find<I: Id>(names: &Names<I>, noun: &str, name: &str) -> Resolved<I> {
    names
        .id(name)
        .ok_or_else(|| SyntaxError::new(format!("there is no {noun} `{name}`")).suggesting(names.nearest(name)))
}

pub(super) fn shape(expected: &str) -> SyntaxError {
    SyntaxError::new(format!("expected `{expected}`"))
}

impl<'a, 'c> Resolver<'a, 'c> {
    fn new(compiler: &'a mut Compiler<'c>, at: &'a Place<'a>, env: Environment<'a>) -> Self {
        Self { compiler, at, env, may_draw: false, draws: 0, open: Vec::new(), named_uses: 0, nesting: 0 }
    }

    pub(super) fn need(&self, group: Visible, name: &str, home: &str) -> Resolved<()> {
        let refusal = || SyntaxError::new(format!("`{name}` cannot be read here: it exists only {home}"));
        self.env.visible.has(group).then_some(()).ok_or_else(refusal)
    }

    /// The actor that a path starts with, and the rest of the path.
    pub(super) fn role<'p, 't>(&self, path: &'p [&'t str]) -> Resolved<Option<(Role, &'p [&'t str])>> {
        let is =
            |position: usize, word: &str| path.get(position).is_some_and(|segment| segment.eq_ignore_ascii_case(word));
        if self.env.visible.has(Visible::ACTOR_IDS)
            && let Some(actor) = self.compiler.names.actors.id(path[0])
        {
            return Ok(Some((Role::Named(actor), &path[1..])));
        }
        if is(0, "event") && (is(1, "source") || is(1, "target")) {
            self.need(Visible::EVENT, "event", "in a reaction")?;
            return Ok(Some((if is(1, "source") { Role::EventSource } else { Role::EventTarget }, &path[2..])));
        }
        if is(0, "target") {
            self.need(Visible::TARGET, "target", "where one target is known")?;
        }
        if is(0, "candidate") {
            self.need(Visible::CANDIDATE, "candidate", "in an actor query")?;
            return Ok(Some((Role::Candidate, &path[1..])));
        }
        // Content may have formulas of its own by these names.
        let is_free = || !self.compiler.catalog.named_formulas.contains_key(&path.join("."));
        if is(0, "hero") && is_free() {
            return Ok(Some((Role::Hero, &path[1..])));
        }
        if is(0, "unit") && is_free() {
            self.need(Visible::CARD, "unit", "in the effects of a card")?;
            return Ok(Some((Role::Unit, &path[1..])));
        }
        let target = if self.env.visible.has(Visible::SELECTED) { Role::Selected } else { Role::Target };
        let roles = [("source", Role::Source), ("owner", Role::Owner), ("target", target), ("run", Role::Player)];
        Ok(roles.into_iter().find(|(word, _)| is(0, word)).map(|(_, role)| (role, &path[1..])))
    }

    fn path(&mut self, path: &[&str]) -> Resolved<Expression<Variable>> {
        if let Some((role, rest)) = self.role(path)? {
            return Ok(Expression::Variable(Variable::Actor(role, self.actor_value(rest)?)));
        }
        if let Some(variable) = self.value_of_card(path)? {
            return Ok(Expression::Variable(variable));
        }
        if let Some(value) = self.collection_variable(path)? {
            return Ok(value.into());
        }
        if let Some((variable, rest)) = self.card(path)? {
            return Ok(Expression::Variable(variable(self.card_value(rest)?)));
        }
        match RESERVED.into_iter().find(|root| root.eq_ignore_ascii_case(path[0])) {
            Some(truth @ ("true" | "false")) if path.len() == 1 => {
                Ok(Expression::Number(Magnitude::from(truth == "true")))
            }
            Some(root) => self.variable(root, &path[1..]).map(Expression::Variable),
            None if self.compiler.catalog.named_formulas.contains_key(&path.join(".")) => self.named(&path.join(".")),
            None if path[0].eq_ignore_ascii_case(history::HISTORY) => {
                Ok(Expression::Variable(Variable::Actor(Role::Owner, self.actor_value(path)?)))
            }
            None if path[0].eq_ignore_ascii_case(value::LOCALS) => self.local(&path[1..]),
            None if path[0].eq_ignore_ascii_case(value::VALUES) => self.own_value(&path[1..]),
            None if path.len() == 2 && path[0].eq_ignore_ascii_case("course") => self.course_value(path[1]),
            None if path.len() == 2 && path[0].eq_ignore_ascii_case("profile") => self.profile_value(path[1]),
            None => self.named(path[0]).and_then(|_| Err(shape(path[0]))),
        }
    }

    fn named(&mut self, name: &str) -> Resolved<Expression<Variable>> {
        let Some(text) = self.compiler.catalog.named_formulas.get(name) else {
            let actors = self.compiler.names.actors.iter().filter(|_| self.env.visible.has(Visible::ACTOR_IDS));
            let named = self.compiler.catalog.named_formulas.keys().map(String::as_str);
            let known = RESERVED.into_iter().chain(named).chain(actors.map(|(_, actor)| &**actor));
            return Err(SyntaxError::new(format!("there is no variable `{name}`")).suggesting(nearest(name, known)));
        };
        self.write_out(name, text.as_deref().unwrap_or("0"))
    }

    /// Parses the formula that a name stands for, in this one's place.
    fn write_out(&mut self, name: &str, text: &str) -> Resolved<Expression<Variable>> {
        self.named_uses += 1;
        if self.open.iter().any(|open| open == name) {
            return Err(SyntaxError::new(format!("formula `{name}` uses itself")));
        }
        if self.open.len() >= MAX_NAMED_DEPTH || self.named_uses > MAX_NAMED_USES {
            let limits =
                format!("named formulas nest at most {MAX_NAMED_DEPTH} deep, with {MAX_NAMED_USES} uses in all");
            return Err(SyntaxError::new(limits));
        }
        self.open.push(name.to_owned());
        let parsed = formula::parse(text, self);
        self.open.pop();
        parsed.map_err(|error| SyntaxError { message: format!("in formula `{name}`: {}", error.message), ..error })
    }
}

impl Resolve for Resolver<'_, '_> {
    type Variable = Variable;
    const LOOKUPS: &'static [&'static str] = &LOOKUPS;
    const COLLECTIONS: &'static [&'static str] = formula::COLLECTIONS;

    fn nesting(&mut self) -> &mut usize {
        &mut self.nesting
    }

    fn name(&mut self, path: &[&str]) -> Resolved<Expression<Variable>> {
        self.path(path).map_err(|error| SyntaxError {
            suggestion: error.suggestion.or_else(|| self.guess_variable(path)),
            ..error
        })
    }

    fn random(&mut self, ends: [Expression<Variable>; 2]) -> Resolved<Expression<Variable>> {
        self.draw(ends)
    }

    fn lookup(&mut self, function: &str, arguments: &[Reference]) -> Resolved<Expression<Variable>> {
        if let Some(value) = self.collection_lookup(function, arguments)? {
            return Ok(value.into());
        }
        self.look_up(function, arguments).map(Expression::Variable)
    }

    fn aggregate(&mut self, function: &str, arguments: &[&str]) -> Option<Resolved<Expression<Variable>>> {
        let is_aggregate = !matches!(function, "min" | "max") || self.starts_with_collection(arguments);
        is_aggregate.then(|| self.aggregate_of(function, arguments).map(Into::into))
    }
}
