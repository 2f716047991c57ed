//! What an effect's formulas reveal before they are compiled: their sign, and whom they read. The default target
//! depends on that, and compiling a formula depends on the default target, so this parse has to come first.

use std::collections::BTreeMap;

use crate::Magnitude;
use crate::compile::Compiler;
use crate::definitions::CardQueryUse;
use crate::definitions::{EffectDefinition, EffectKind, ResourceOperation};
use crate::formula::{self, Binary, Expression, Reference, Resolve, SyntaxError, Unary};

/// Named formulas past this many are not looked into, which also ends one that uses itself.
const MAX_NAMED_USES: usize = 8;

/// The signs that a number may have.
#[derive(Clone, Copy)]
struct Signs {
    positive: bool,
    negative: bool,
}

impl Signs {
    const ANY: Self = Self { positive: true, negative: true };
    const POSITIVE: Self = Self { positive: true, negative: false };

    fn of_number(value: Magnitude) -> Self {
        Self { positive: value > 0.0, negative: value < 0.0 }
    }

    fn or(self, other: Self) -> Self {
        Self { positive: self.positive || other.positive, negative: self.negative || other.negative }
    }

    fn flipped(self) -> Self {
        Self { positive: self.negative, negative: self.positive }
    }

    fn of(expression: &Unresolved) -> Self {
        match expression {
            Expression::Number(value) => Self::of_number(*value),
            // Of the engine's variables, only the differences are commonly below zero.
            Expression::Variable(path) if path.ends_with("change") || path.ends_with("delta") => Self::ANY,
            Expression::Variable(_) | Expression::Unary(Unary::Not | Unary::Abs, _) => Self::POSITIVE,
            Expression::Unary(Unary::Negate, operand) => Self::of(operand).flipped(),
            Expression::Unary(_, operand) => Self::of(operand),
            Expression::If(parts) => Self::of(&parts[1]).or(Self::of(&parts[2])),
            Expression::Binary(operator, operands) => {
                let (a, b) = (Self::of(&operands[0]), Self::of(&operands[1]));
                match operator {
                    Binary::Add => a.or(b),
                    Binary::Subtract => a.or(b.flipped()),
                    Binary::Multiply | Binary::Divide => Self {
                        positive: (a.positive && b.positive) || (a.negative && b.negative),
                        negative: (a.positive && b.negative) || (a.negative && b.positive),
                    },
                    Binary::Min => Self { positive: a.positive && b.positive, ..a.or(b) },
                    Binary::Max => Self { negative: a.negative && b.negative, ..a.or(b) },
                    Binary::Remainder | Binary::Pow => Self { positive: true, ..a },
                    _ => Self::POSITIVE,
                }
            }
        }
    }
}

/// A formula whose variables are left as their written paths. A lookup stands as the path of its first argument.
type Unresolved = Expression<String>;

struct PathResolver<'a> {
    named_formulas: &'a BTreeMap<String, Option<String>>,
    named_uses: usize,
    nesting: usize,
}

impl Resolve for PathResolver<'_> {
    type Variable = String;
    const LOOKUPS: &'static [&'static str] = &super::LOOKUPS;
    const COLLECTIONS: &'static [&'static str] = formula::COLLECTIONS;

    fn nesting(&mut self) -> &mut usize {
        &mut self.nesting
    }

    fn name(&mut self, path: &[&str]) -> Result<Unresolved, SyntaxError> {
        let (path, named_formulas) = (path.join("."), self.named_formulas);
        match named_formulas.get(&path) {
            Some(Some(text)) if self.named_uses < MAX_NAMED_USES => {
                self.named_uses += 1;
                formula::parse(text, self)
            }
            _ => Ok(Expression::Variable(path.to_ascii_lowercase())),
        }
    }

    /// The sum of its ends has the same signs, and reads the same.
    fn random(&mut self, ends: [Unresolved; 2]) -> Result<Unresolved, SyntaxError> {
        Ok(Expression::Binary(Binary::Add, Box::new(ends)))
    }

    fn lookup(&mut self, _: &str, arguments: &[Reference]) -> Result<Unresolved, SyntaxError> {
        Ok(Expression::Variable(arguments.first().map(|path| path.join(".").to_ascii_lowercase()).unwrap_or_default()))
    }

    /// It stands as a formula that reads the same variables, and can have the same signs.
    fn aggregate(&mut self, function: &str, arguments: &[&str]) -> Option<Result<Unresolved, SyntaxError>> {
        let (name, condition) = formula::split_where(arguments[0]);
        if matches!(function, "min" | "max") && condition.is_none() {
            return None;
        }
        let [members, condition, value] =
            [Some(name), condition, arguments.get(1).copied()].map(|text| formula::parse(text.unwrap_or("1"), self));
        Some(value.and_then(|value| {
            let found = Expression::Binary(Binary::And, Box::new([members?, condition?]));
            let is_signed = matches!(function, "sum" | "min" | "max");
            let value = if is_signed { value } else { Expression::Unary(Unary::Abs, Box::new(value)) };
            Ok(Expression::Binary(Binary::Multiply, Box::new([found, value])))
        }))
    }
}

fn is_of_target(path: &str) -> bool {
    matches!(path.split('.').collect::<Vec<_>>()[..], ["target", ..] | ["results", _, "target", ..])
}

impl EffectDefinition {
    fn amount_formulas(&self) -> impl Iterator<Item = &str> {
        let literal = self.kind.literals().amount.map(|amount| &amount.formula_value);
        self.parameters.iter().map(|parameter| &parameter.formula_value).chain(literal).filter_map(Option::as_deref)
    }
}

impl Compiler<'_> {
    /// Parses a formula without resolving its names. A syntax error is reported later, when it is compiled.
    fn parse_unresolved(&self, text: &str) -> Option<Unresolved> {
        formula::parse(
            text,
            &mut PathResolver { named_formulas: &self.catalog.named_formulas, named_uses: 0, nesting: 0 },
        )
        .ok()
    }

    /// The paths of a formula's variables, in lower case.
    pub(crate) fn paths_read(&self, text: &str) -> Vec<String> {
        let mut paths = Vec::new();
        if let Some(formula) = self.parse_unresolved(text) {
            formula.walk(&mut |part| {
                paths.extend(if let Expression::Variable(path) = part { Some(path.clone()) } else { None })
            });
        }
        paths
    }

    pub(crate) fn is_never_positive(&self, formula: &str) -> bool {
        self.parse_unresolved(formula)
            .map(|formula| Signs::of(&formula))
            .is_some_and(|signs| signs.negative && !signs.positive)
    }

    /// Whether it adds an amount that is never above zero.
    pub(crate) fn adds_a_loss(&self, effect: &EffectDefinition) -> bool {
        let EffectKind::ModifyResource(fields) = &effect.kind else { return false };
        if fields.operation.unwrap_or_default() != ResourceOperation::Add {
            return false;
        }
        let flats = effect.parameters.iter().map(|parameter| parameter.flat_value).chain([fields.flat_value]);
        let formulas =
            effect.amount_formulas().filter_map(|text| self.parse_unresolved(text)).map(|formula| Signs::of(&formula));
        let signs = flats.flatten().map(Signs::of_number).chain(formulas).reduce(Signs::or);
        signs.is_some_and(|signs| signs.negative && !signs.positive)
    }

    /// Whether its amount is worked out from its owner's own pool of that resource, as in "double your block".
    pub(crate) fn reads_owners_pool(&self, effect: &EffectDefinition, resource: &str) -> bool {
        let pool = format!("owner.resources.{}.current", resource.to_ascii_lowercase());
        let mut formulas = effect.amount_formulas().filter_map(|text| self.parse_unresolved(text));
        formulas.any(|formula| formula.reads(|path| *path == pool))
    }

    pub(crate) fn reads_target(&self, effect: &EffectDefinition) -> bool {
        let others =
            [effect.condition.as_deref(), effect.kind.literals().count_formula, effect.repeat_formula.as_deref()]
                .into_iter()
                .flatten();
        let mut formulas = effect.amount_formulas().chain(others).filter_map(|text| self.parse_unresolved(text));
        formulas.any(|formula| formula.reads(|path| is_of_target(path))) || self.loop_reads_target(effect)
    }

    pub(crate) fn loop_reads_target(&self, effect: &EffectDefinition) -> bool {
        let (collection, condition) = match &effect.for_each {
            Some(CardQueryUse::Named(text)) => (Some(text), None),
            Some(CardQueryUse::Written(query)) => (query.from.as_ref(), query.condition.clone()),
            None => return false,
        };
        let texts = collection.map(|text| format!("count({text})")).into_iter().chain(condition);
        texts.filter_map(|text| Some(self.parse_unresolved(&text)?.reads(|path| is_of_target(path)))).any(|reads| reads)
    }
}
