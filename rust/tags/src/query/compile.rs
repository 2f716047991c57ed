//! Lowers a written query to masks.

use super::{
    Clause, Comparison, CountRange, Operand, TagConditionDefinition, TagNumberDefinition, TagQuery, TagQueryDefinition,
    TagRelation, Term,
};
use crate::TagError;
use crate::registry::Resolver;

const MAX_DEPTH: usize = 32;

impl TagQuery {
    pub(crate) fn compile_with(definition: &TagQueryDefinition, resolve: &mut Resolver) -> Result<Self, TagError> {
        query(definition, resolve, 0)
    }
}

fn query(definition: &TagQueryDefinition, resolve: &mut Resolver, depth: usize) -> Result<TagQuery, TagError> {
    if depth > MAX_DEPTH {
        return Err(TagError::invalid(format!("queries nest at most {MAX_DEPTH} deep")));
    }
    let mut query = TagQuery::default();
    match definition {
        TagQueryDefinition::Tag(name) => query.all.tags.insert(resolve(name)?),
        TagQueryDefinition::All(items) => query.all = clause(items, resolve, depth)?,
        TagQueryDefinition::Condition(condition) => {
            query.all = clause(&condition.all, resolve, depth).map_err(|error| error.in_field("all"))?;
            query.any = clause(&condition.any, resolve, depth).map_err(|error| error.in_field("any"))?;
            query.none = clause(&condition.none, resolve, depth).map_err(|error| error.in_field("none"))?;
            match count_range(condition, resolve)? {
                Some(CountRange { tag, exact: false, at_least: 1, at_most: u32::MAX }) => query.all.tags.insert(tag),
                range => query.all.terms.extend(range.map(Term::Count)),
            }
            query.all.terms.extend(comparisons(condition, resolve)?.into_iter().map(Term::Value));
        }
    }
    for clause in [&mut query.all, &mut query.any, &mut query.none] {
        clause.listed = clause.tags.iter().collect();
    }
    let is_intricate = |clause: &Clause| !clause.terms.is_empty() || clause.tags.to_inline().is_none();
    query.is_intricate = [&query.all, &query.any, &query.none].into_iter().any(is_intricate);
    Ok(query)
}

fn clause(items: &[TagQueryDefinition], resolve: &mut Resolver, depth: usize) -> Result<Clause, TagError> {
    let mut clause = Clause::default();
    for (position, item) in items.iter().enumerate() {
        let nested = query(item, resolve, depth + 1).map_err(|error| error.in_field(position))?;
        if nested.is_empty() {
            return Err(TagError::invalid("this part of the query asks nothing").in_field(position));
        }
        match item {
            TagQueryDefinition::Tag(_) => clause.tags.union_with(&nested.all.tags),
            _ => clause.terms.push(Term::Nested(Box::new(nested))),
        }
    }
    Ok(clause)
}

fn count_range(condition: &TagConditionDefinition, resolve: &mut Resolver) -> Result<Option<CountRange>, TagError> {
    let TagConditionDefinition { exact, ref at_least, ref at_most, .. } = *condition;
    let is_bounded = at_least.is_some() || at_most.is_some();
    let Some(name) = &condition.tag else {
        if exact || (is_bounded && condition.value.is_none()) {
            return Err(TagError::invalid("`exact` needs a `tag`, and `atLeast` and `atMost` a `tag` or a `value`"));
        }
        return Ok(None);
    };
    if is_bounded && condition.value.is_some() {
        return Err(TagError::invalid("a bound could mean the `tag` or the `value`; give each an object of its own"));
    }
    let (at_least, at_most) = (count_bound("atLeast", at_least)?, count_bound("atMost", at_most)?);
    let tag = resolve(name).map_err(|error| error.in_field("tag"))?;
    let (at_least, at_most) = (at_least.unwrap_or(u32::from(at_most.is_none())), at_most.unwrap_or(u32::MAX));
    if at_least > at_most {
        return Err(TagError::invalid(format!("no count is at least {at_least} and at most {at_most}")));
    }
    Ok(Some(CountRange { tag, exact, at_least, at_most }))
}

fn count_bound(field: &str, written: &Option<TagNumberDefinition>) -> Result<Option<u32>, TagError> {
    match written {
        None => Ok(None),
        Some(TagNumberDefinition::Number(bound)) if *bound == f64::from(bound.get() as u32) => {
            Ok(Some(bound.get() as u32))
        }
        Some(_) => {
            let message = format!(
                "a count's bound is a whole number from 0 to {}; to compare a value, write `value` for `tag`",
                u32::MAX
            );
            Err(TagError::invalid(message).in_field(field))
        }
    }
}

fn comparisons(condition: &TagConditionDefinition, resolve: &mut Resolver) -> Result<Vec<Comparison>, TagError> {
    let Some(name) = &condition.value else {
        return match condition.above.is_some() || condition.below.is_some() {
            true => Err(TagError::invalid("`above` and `below` need a `value`; a count takes `atLeast` and `atMost`")),
            false => Ok(Vec::new()),
        };
    };
    let subject = Operand::named(name, resolve).map_err(|error| error.in_field("value"))?;
    let mut comparisons = Vec::new();
    for (field, relation, written) in [
        ("above", TagRelation::Above, &condition.above),
        ("atLeast", TagRelation::AtLeast, &condition.at_least),
        ("below", TagRelation::Below, &condition.below),
        ("atMost", TagRelation::AtMost, &condition.at_most),
    ] {
        let Some(written) = written else { continue };
        let bound = Operand::compile(written, resolve).map_err(|error| error.in_field(field))?;
        comparisons.push(Comparison { subject: subject.clone(), relation, bound });
    }
    if comparisons.is_empty() {
        return Err(TagError::invalid("a `value` needs `above`, `below`, `atLeast` or `atMost`").in_field("value"));
    }
    comparisons.iter().try_for_each(|low| comparisons.iter().try_for_each(|high| check_room(low, high)))?;
    Ok(comparisons)
}

/// Refuses a lower and an upper bound that no number passes.
fn check_room(low: &Comparison, high: &Comparison) -> Result<(), TagError> {
    use TagRelation::{Above, AtLeast, AtMost, Below};
    let (Operand::Number(least), Operand::Number(most)) = (&low.bound, &high.bound) else { return Ok(()) };
    let is_empty = match (low.relation, high.relation) {
        (AtLeast, AtMost) => least > most,
        (Above | AtLeast, Below | AtMost) => least >= most,
        _ => false,
    };
    match is_empty {
        true => Err(TagError::invalid(format!("no number is {} {least} and {} {most}", low.relation, high.relation))),
        false => Ok(()),
    }
}
