//! What formulas read of collections: aggregates, a card's place, and the member of an outer query or loop.

use super::collection::too_deep;
use super::environment::{Environment, Visible};
use super::{Resolved, Resolver, find, shape};
use crate::definitions::CardPick;
use crate::formula::{self, Expression, Reference, Resolve, SyntaxError, split_where};
use crate::problem::clip;
use crate::rules::*;

impl From<CollectionValue> for Expression<Variable> {
    fn from(value: CollectionValue) -> Self {
        Self::Variable(Variable::Collection(Box::new(value)))
    }
}

impl Resolver<'_, '_> {
    /// Whether a call of `min` or `max` starts with a collection. A variable or a formula of the same name wins.
    pub(super) fn starts_with_collection(&mut self, arguments: &[&str]) -> bool {
        let (name, condition) = split_where(arguments[0]);
        if condition.is_some() || self.compiler.name_of_collection(name).is_none() {
            return condition.is_some();
        }
        // A parse that fails leaves its operands open.
        let nesting = self.nesting;
        let is_number = formula::parse(name, self).is_ok();
        self.nesting = nesting;
        !is_number
    }

    pub(super) fn aggregate_of(&mut self, function: &str, arguments: &[&str]) -> Resolved<CollectionValue> {
        let (aggregate, collection, expression) = match (function, arguments) {
            ("count", [collection]) => return self.filtered(collection).map(CollectionValue::Count),
            ("count", _) => return Err(shape("count(<collection> where <condition>)")),
            ("sum", [collection, expression]) => (Aggregate::Sum, collection, expression),
            ("min", [collection, expression]) => (Aggregate::Minimum, collection, expression),
            ("max", [collection, expression]) => (Aggregate::Maximum, collection, expression),
            ("distinct", [collection, expression]) => (Aggregate::Distinct, collection, expression),
            ("longest_run", [collection, expression]) => (Aggregate::LongestRun, collection, expression),
            ("largest_group", [collection, expression]) => (Aggregate::LargestGroup(0), collection, expression),
            ("largest_group", [collection, expression, which]) => {
                let index = which.parse::<usize>().ok().and_then(|which| which.checked_sub(1));
                let message = "the third argument of `largest_group` is a whole number: 2 for the second largest";
                (Aggregate::LargestGroup(index.ok_or_else(|| SyntaxError::new(message))?), collection, expression)
            }
            _ => return Err(shape(&format!("{function}(<collection>, <expression>)"))),
        };
        let collection = self.filtered(collection)?;
        let expression = self.of_each_member(&collection, expression)?;
        Ok(CollectionValue::Aggregate(aggregate, collection, expression))
    }

    /// A formula can neither ask nor draw, nor may it learn which cards are the top ones.
    fn filtered(&mut self, text: &str) -> Resolved<Collection> {
        let collection = self.collection(text)?;
        let (picks, fields) = match &collection {
            Collection::Cards(query) => (query.pick != CardPick::All, "a `pick`"),
            Collection::Actors(query) => (query.choice.maximum != u32::MAX, "a `count` or `random`"),
        };
        let refusal = || format!("query `{}` has {fields}, which only an effect can use", split_where(text).0);
        if picks { Err(SyntaxError::new(refusal())) } else { Ok(collection) }
    }

    /// Compiles a part of the formula that is evaluated for each member of the collection.
    pub(super) fn of_each_member(&mut self, collection: &Collection, text: &str) -> Resolved<Formula> {
        self.env.deeper().ok_or_else(|| SyntaxError::new(too_deep()))?;
        let env = self.env.within_query(collection.member());
        let parsed = self.part(env.visible.without(Visible::BUCKET), env.depth, text, |own| formula::parse(text, own));
        parsed.map_err(|error| SyntaxError { message: format!("in `{}`: {}", clip(text), error.message), ..error })
    }

    fn part(
        &mut self,
        visible: Visible,
        depth: u8,
        text: &str,
        resolve: impl FnOnce(&mut Self) -> Resolved<Expression<Variable>>,
    ) -> Resolved<Formula> {
        let around = self.env;
        self.env = Environment { visible, depth, ..around };
        let resolved = resolve(self);
        self.env = around;
        let expression = resolved?;
        expression.walk(&mut |_| self.compiler.formula_parts += 1);
        Ok(Formula { expression, text: text.into(), has_draws: false })
    }

    fn outer(
        &mut self,
        path: &[&str],
        resolve: impl FnOnce(&mut Self) -> Resolved<Expression<Variable>>,
    ) -> Resolved<CollectionValue> {
        let message = "`outer` cannot be read here: it exists only in a query or a loop that has a card or a candidate \
                       around it";
        let visible = self.env.visible.outside().ok_or_else(|| SyntaxError::new(message))?;
        self.part(visible, self.env.depth, &path.join("."), resolve).map(CollectionValue::Outer)
    }

    /// The card that a path starts with, and the rest of the path.
    pub(super) fn card_role<'p, 't>(&self, path: &'p [&'t str]) -> Resolved<Option<(CardRole, &'p [&'t str])>> {
        let role = |rest: &[&str]| if path.len() - rest.len() == 1 { CardRole::Current } else { CardRole::Event };
        Ok(self.card(path)?.map(|(_, rest)| (role(rest), rest)))
    }

    /// None if the name does not concern collections.
    pub(super) fn collection_variable(&mut self, path: &[&str]) -> Resolved<Option<CollectionValue>> {
        Ok(Some(match path {
            ["outer", ..] | ["each_index"] if self.compiler.catalog.named_formulas.contains_key(&path.join(".")) => {
                return Ok(None);
            }
            ["outer", rest @ ..] if !rest.is_empty() => self.outer(path, |own| own.name(rest))?,
            ["each_index"] => {
                self.need(Visible::EACH, "each_index", "in an effect with a `forEach`, and in its children")?;
                CollectionValue::EachIndex
            }
            _ => match self.card_role(path)? {
                Some((role, [field])) if field.eq_ignore_ascii_case("position") => CollectionValue::Position(role),
                Some((_, [field])) if field.eq_ignore_ascii_case("zone") => {
                    return Err(shape("in_zone(card, \"<id>\")"));
                }
                _ => return Ok(None),
            },
        }))
    }

    /// None if the call does not concern collections.
    pub(super) fn collection_lookup(
        &mut self,
        function: &str,
        arguments: &[Reference],
    ) -> Resolved<Option<CollectionValue>> {
        if let [subject, others @ ..] = arguments
            && let ["outer", rest @ ..] = &subject[..]
            && !rest.is_empty()
        {
            let arguments = [&[rest.to_vec()], others].concat();
            return self.outer(subject, |own| own.lookup(function, &arguments)).map(Some);
        } else if function != "in_zone" {
            return Ok(None);
        }
        let usage = || shape("in_zone(card, \"<id>\")");
        let [subject, id] = arguments else { return Err(usage()) };
        let Some((role, [])) = self.card_role(subject)? else { return Err(usage()) };
        Ok(Some(CollectionValue::InZone(role, find(&self.compiler.names.zones, "zone", &id.join("."))?)))
    }
}
