//! Lowers a written query to masks.

use super::{Clause, CountRange, TagConditionDefinition, TagQuery, TagQueryDefinition, Term};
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
    let &TagConditionDefinition { exact, at_least, at_most, .. } = condition;
    let Some(name) = &condition.tag else {
        if exact || at_least.is_some() || at_most.is_some() {
            return Err(TagError::invalid("`exact`, `atLeast` and `atMost` need a `tag` to count"));
        }
        return Ok(None);
    };
    let tag = resolve(name).map_err(|error| error.in_field("tag"))?;
    let (at_least, at_most) = (at_least.unwrap_or(u32::from(at_most.is_none())), at_most.unwrap_or(u32::MAX));
    if at_least > at_most {
        return Err(TagError::invalid(format!("no count is at least {at_least} and at most {at_most}")));
    }
    Ok(Some(CountRange { tag, exact, at_least, at_most }))
}
