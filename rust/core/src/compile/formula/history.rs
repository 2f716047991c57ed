//! `history.<id>.<span>`, as formulas name it.

use std::borrow::Cow;

use super::environment::Visible;
use super::{Resolved, Resolver, keyword, shape};
use crate::compile::game::history::WantedSeries;
use crate::definitions::{EventUse, On};
use crate::formula::SyntaxError;
use crate::problem::nearest;
use crate::rules::*;

pub(super) const HISTORY: &str = "history";
const MAX_SERIES: usize = 256;

const SPANS: [(&str, HistorySpan); 7] = [
    ("turn", HistorySpan::Turn),
    ("round", HistorySpan::Round),
    ("encounter", HistorySpan::Encounter),
    ("run", HistorySpan::Run),
    ("previous_turn", HistorySpan::PreviousTurn),
    ("previous_round", HistorySpan::PreviousRound),
    ("last", HistorySpan::Latest(1)),
];

fn span(written: &str) -> Resolved<HistorySpan> {
    match written.to_ascii_lowercase().strip_prefix("last_").and_then(|count| count.parse::<u64>().ok()) {
        Some(count) if (1..=MAX_LATEST as u64).contains(&count) => Ok(HistorySpan::Latest(count as u8)),
        Some(_) => Err(SyntaxError::new(format!("a history keeps from 1 to {MAX_LATEST} of its last events"))),
        None if written.eq_ignore_ascii_case("fight") || written.eq_ignore_ascii_case("combat") => {
            keyword(written, &SPANS).map_err(|error| error.suggesting(Some("encounter")))
        }
        None => keyword(written, &SPANS),
    }
}

impl Resolver<'_, '_> {
    /// The series that the rest of a path names. Reading one is what has it counted.
    pub(super) fn series(&mut self, path: &[&str]) -> Resolved<SeriesId> {
        let [id, narrowing @ .., written_span] = path else { return Err(shape("<actor>.history.<id>.turn")) };
        let histories = &self.compiler.catalog.histories;
        let Some(history) = histories.iter().position(|history| history.id == *id) else {
            let known = histories.iter().map(|history| history.id.as_str());
            return Err(SyntaxError::new(format!("there is no history `{id}`")).suggesting(nearest(id, known)));
        };
        let is_of_actions = matches!(&histories[history].value, Some(written) if matches!(written.on, EventUse::Engine(On::ActionTaken)));
        let (span, name) = (span(written_span)?, narrowing.join("."));
        let narrowing = match self.compiler.names.actions.id(&name).filter(|_| is_of_actions) {
            Some(action) => Narrowing::Action(action),
            None if name.is_empty() => Narrowing::All,
            None => Narrowing::Tag(self.tag(&name)?),
        };
        let key = [&[*id][..], &path[1..path.len() - 1], &[&written_span.to_ascii_lowercase()]].concat().join(".");
        // A named formula or query has nothing counted until a rule uses it.
        if self.env.visible.has(Visible::DEFERRED) {
            return Ok(SeriesId::default());
        } else if let Some(series) = self.compiler.names.series.id(&key) {
            return Ok(series);
        } else if let Cow::Borrowed(_) = self.compiler.cache {
            return Err(SyntaxError::new(format!("`history.{key}` is not counted, since no rule reads it")));
        } else if self.compiler.wanted_series.len() >= MAX_SERIES {
            return Err(SyntaxError::new(format!(
                "formulas read at most {MAX_SERIES} combinations of history, tag and span"
            )));
        }
        self.compiler.wanted_series.push(WantedSeries { history, narrowing, span });
        Ok(self.compiler.names.series.intern(&key))
    }
}
