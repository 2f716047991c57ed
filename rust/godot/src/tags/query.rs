//! `TagQuery`: a compiled question.

use std::sync::Arc;

use cardwright_core::Problem;
use cardwright_tags::{TagErrorCode, TagQueryDefinition};
use godot::prelude::*;

use super::file;
use super::library::SharedLibrary;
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
    compiled: Result<cardwright_tags::TagQuery, Vec<Problem>>,
    needs_counts: bool,
}

#[godot_api]
impl TagQuery {
    /// Compiles a query for the sets of `TagSet.new()`. `definition` is a tag name; an array of queries that must all
    /// hold; or a dictionary with `all`, `any` and `none` (arrays of queries) and `tag`, `exact`, `atLeast` and
    /// `atMost`. Asking a faulty query pushes an error and matches nothing.
    #[func]
    fn create(definition: Variant) -> Gd<TagQuery> {
        Self::compile(SharedLibrary::project_default(), &definition)
    }

    /// Whether the definition had no fault.
    #[func]
    fn is_valid(&self) -> bool {
        self.row.data.compiled.is_ok()
    }

    /// The definition's faults, as in `TagRegistry.get_problems()`.
    #[func]
    fn get_problems(&self) -> Array<VarDictionary> {
        describe_problems(self.row.data.compiled.as_ref().err().map_or(&[], Vec::as_slice))
    }

    /// Like `matches()`, with the tag at fault and the reason.
    #[func]
    fn explain(&self, tags: Option<Gd<TagSet>>) -> Gd<TagResult> {
        TagResult::reporting(required("tags", tags).and_then(|tags| {
            let set = TagSet::data(&tags);
            let failure = self.row.data.for_set(&set)?.explain(&set.state.lock().tags);
            let library = set.library.read();
            Ok(failure.map_or_else(TagResult::success, |failure| {
                let registry = library.registry();
                TagResult::failure(failure.reason.as_str(), &failure.describe(registry), registry.name(failure.tag))
            }))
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
        let compile = |written: TagQueryDefinition| library.compile_query(&written).map_err(|error| vec![error]);
        let compiled = to_json(definition)
            .map_err(no_query)
            .and_then(|json| file::compile("query", json.to_string().as_bytes(), compile));
        let needs_counts = compiled.as_ref().is_ok_and(cardwright_tags::TagQuery::needs_counts);
        Gd::from_object(Self { row: Row::new(QueryData { library, compiled, needs_counts }) })
    }
}

impl QueryData {
    #[inline(always)]
    pub(super) fn matches(&self, set: &SetData) -> Result<bool, Fault> {
        let query = self.for_set(set)?;
        if !self.needs_counts
            && let Some(mask) = set.published.read()
        {
            return Ok(query.matches(&mask));
        }
        Ok(query.matches(&set.state.lock().tags))
    }

    #[inline]
    fn for_set(&self, set: &SetData) -> Result<&cardwright_tags::TagQuery, Fault> {
        self.library.check_same_tags(&set.library)?;
        self.compiled.as_ref().map_err(|problems| invalid_query(problems))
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
