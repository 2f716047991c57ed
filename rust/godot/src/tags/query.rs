//! `TagQuery`: a compiled question.

use std::sync::{Arc, OnceLock};

use cardwright_core::Problem;
use cardwright_tags::{TagError, TagErrorCode, TagId, TagQueryDefinition, TagRegistry};
use godot::prelude::*;
use parking_lot::Mutex;

use super::file;
use super::library::{Origin, SharedLibrary};
use super::result::{Fault, TagResult, or_report, required};
use super::set::{SetData, TagSet};
use super::table::{Listed, Row};
use crate::convert::{describe_problems, to_json};

/// A question about tags, compiled once and asked of many sets. `TagGroup` asks it of many at once.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub(super) struct TagQuery {
    row: Row<QueryData>,
}

pub(super) struct QueryData {
    library: Arc<SharedLibrary>,
    problems: Vec<Problem>,
    /// Set once the registry has every name in the query.
    complete: OnceLock<Compiled>,
    /// Until then, what the query means for now. Only the undeclared registry allows that.
    provisional: Option<(TagQueryDefinition, Mutex<Compiled>)>,
}

#[derive(Clone)]
struct Compiled {
    query: cardwright_tags::TagQuery,
    needs_only_presence: bool,
    /// The names that the registry lacked, and how many tags it had then.
    unknown: Vec<String>,
    registry_size: usize,
}

#[godot_api]
impl TagQuery {
    /// Compiles a query for the sets of `TagSet.new()`. `definition` is a tag name; an array of queries that must all
    /// hold; or a dictionary with `all`, `any` and `none` (arrays of queries), `tag` with `exact`, `atLeast` and
    /// `atMost`, or `value` with `above`, `below`, `atLeast` and `atMost`.
    /// Asking a faulty query pushes an error and matches nothing.
    #[func]
    fn create(definition: Variant) -> Gd<TagQuery> {
        Self::compile(SharedLibrary::project_default(), &definition)
    }

    /// Whether the definition had no fault.
    #[func]
    fn is_valid(&self) -> bool {
        self.row.data.problems.is_empty()
    }

    /// The definition's faults, as in `TagRegistry.get_problems()`.
    #[func]
    fn get_problems(&self) -> Array<VarDictionary> {
        describe_problems(&self.row.data.problems)
    }

    /// Like `matches()`, with the tag at fault and the reason.
    #[func]
    fn explain(&self, tags: Option<Gd<TagSet>>) -> Gd<TagResult> {
        TagResult::reporting(required("tags", tags).and_then(|tags| {
            let (set, query) = (TagSet::data(&tags), &self.row.data);
            query.with_compiled(&set, |compiled| {
                let Some(failure) = compiled.query.explain(set.state.lock().tags.view()) else {
                    return TagResult::success();
                };
                let library = query.library.read();
                let name_of = |tag: TagId| match tag.index().checked_sub(TagRegistry::MAX_TAGS) {
                    Some(position) => compiled.unknown.get(position).map_or("", String::as_str),
                    None => library.registry().name(tag),
                };
                TagResult::failure(failure.reason.as_str(), &failure.describe_with(name_of), name_of(failure.tag))
            })
        }))
    }
}

impl TagQuery {
    /// Scripts reach this through [`direct`](super::direct).
    pub(super) fn matches(this: Gd<Self>, tags: Option<Gd<TagSet>>) -> bool {
        or_report(required("tags", tags).and_then(|tags| Self::data(&this).matches(&TagSet::data(&tags))))
    }

    pub(super) fn compile(library: Arc<SharedLibrary>, definition: &Variant) -> Gd<Self> {
        let no_query = |reason| {
            let message = format!("that is not a query: {reason}");
            vec![Problem::in_file("query", TagErrorCode::InvalidDefinition.as_str(), message)]
        };
        let compile = |written| match Compiled::new(&written, &library) {
            Ok(compiled) => Ok((written, compiled)),
            Err(error) => Err(vec![error]),
        };
        let compiled = to_json(definition)
            .map_err(no_query)
            .and_then(|json| file::compile("query", json.to_string().as_bytes(), compile));
        let mut data = QueryData { library, problems: Vec::new(), complete: OnceLock::new(), provisional: None };
        match compiled {
            Ok((_, compiled)) if compiled.unknown.is_empty() => data.complete = compiled.into(),
            Ok((written, compiled)) => data.provisional = Some((written, compiled.into())),
            Err(problems) => data.problems = problems,
        }
        Gd::from_object(Self { row: Row::new(data) })
    }
}

impl Compiled {
    fn new(written: &TagQueryDefinition, shared: &SharedLibrary) -> Result<Self, TagError> {
        let library = shared.read();
        let registry = library.registry();
        let (query, unknown) = match shared.origin {
            Origin::Undeclared => cardwright_tags::TagQuery::compile_leniently(written, registry)?,
            _ => (cardwright_tags::TagQuery::compile(written, registry)?, Vec::new()),
        };
        let is_unseen =
            |tag: &TagId| shared.origin == Origin::Content && !library.rules().compared_values().contains(*tag);
        if let Some(tag) = query.compared_values().iter().find(is_unseen) {
            let name = registry.name(tag);
            return Err(TagError::invalid(format!(
                "an actor's set has only the values that a tag rule compares, not `{name}`"
            )));
        }
        Ok(Self { needs_only_presence: query.needs_only_presence(), query, unknown, registry_size: registry.len() })
    }

    #[inline(always)]
    fn matches(&self, set: &SetData) -> bool {
        if self.needs_only_presence
            && let Some(mask) = set.published.read()
        {
            return self.query.matches(&mask);
        }
        self.query.matches(set.state.lock().tags.view())
    }
}

impl QueryData {
    #[inline(always)]
    pub(super) fn matches(&self, set: &SetData) -> Result<bool, Fault> {
        self.with_compiled(set, |compiled| compiled.matches(set))
    }

    #[inline(always)]
    fn with_compiled<R>(&self, set: &SetData, ask: impl FnOnce(&Compiled) -> R) -> Result<R, Fault> {
        self.library.check_same_tags(set.identity())?;
        match self.complete.get() {
            Some(compiled) => Ok(ask(compiled)),
            None => self.with_provisional(ask),
        }
    }

    #[inline(never)]
    fn with_provisional<R>(&self, ask: impl FnOnce(&Compiled) -> R) -> Result<R, Fault> {
        let (written, compiled) = self.provisional.as_ref().ok_or_else(|| invalid_query(&self.problems))?;
        let mut compiled = compiled.lock();
        if compiled.registry_size != self.library.size() {
            *compiled = Compiled::new(written, &self.library)?;
            if compiled.unknown.is_empty() {
                self.complete.get_or_init(|| compiled.clone());
            }
        }
        Ok(ask(&compiled))
    }
}

#[cold]
fn invalid_query(problems: &[Problem]) -> Fault {
    Fault::new("invalid_query", Vec::from_iter(problems.iter().map(Problem::to_string)).join("\n"))
}

impl Listed for TagQuery {
    type Data = QueryData;

    fn row(&self) -> &Row<QueryData> {
        &self.row
    }
}
