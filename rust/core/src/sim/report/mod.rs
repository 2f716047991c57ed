//! What was simulated and what came of it, as text, CSV, HTML or JSON.

mod csv;
mod html;
mod text;

use serde::Serialize;

use super::Summary;
use super::subject::{Side, Subject};

/// A simulation's settings and figures. It displays as text for a terminal, and serialises as one object.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub(super) subject: Subject,
    /// The numbers of the fights or runs that were played, as half-open ranges.
    pub(super) ranges: Vec<[u64; 2]>,
    #[serde(flatten)]
    pub(super) summary: Summary,
}

impl Report {
    /// The figures.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Whether a rule failed, on either side or with an added card.
    pub fn has_faults(&self) -> bool {
        self.sides().any(|(_, _, summary)| summary.faulty_fights > 0)
            || self.summary.worth.iter().any(|card| card.faulty_fights > 0)
    }

    /// One table. No text from content can start a formula in a spreadsheet.
    pub fn csv(&self) -> String {
        csv::table(self)
    }

    /// One page with charts, with no script and nothing to fetch.
    pub fn html(&self) -> String {
        html::page(self)
    }

    /// The letter, settings and figures of each side: the main simulation, and then its rival if it has one.
    fn sides(&self) -> impl Iterator<Item = (&'static str, &Side, &Summary)> {
        let rival = self.subject.rival.as_ref().zip(self.summary.versus.as_deref());
        [("A", &self.subject.side, &self.summary)].into_iter().chain(rival.map(|(side, summary)| ("B", side, summary)))
    }

    /// A side is named by its letter only where there are two.
    fn heading(&self, letter: &str, side: &Side) -> String {
        if self.subject.rival.is_some() { format!("{letter}: {}", side.describe()) } else { side.describe() }
    }

    /// What is counted: `run` or `fight`.
    fn noun(&self) -> &'static str {
        if self.summary.runs.is_some() { "run" } else { "fight" }
    }

    fn title(&self) -> String {
        let Subject { run, encounter, seed, difficulty, modifiers, excluded_cards, excluded_relics, .. } =
            &self.subject;
        let count = counted(self.summary.runs.unwrap_or(self.summary.fights), self.noun());
        let place = encounter.as_ref().map(|id| format!("`{id}` in the run ")).unwrap_or_default();
        let mut title = format!("{count} of {place}`{run}`, seed {seed}");
        title.extend((*difficulty > 0).then(|| format!(", at difficulty {difficulty}")));
        title.extend(modifiers.iter().map(|(id, stacks)| format!(", with {stacks} `{id}`")));
        title.extend(excluded_cards.iter().chain(excluded_relics).map(|id| format!(", without `{id}`")));
        if !matches!(self.ranges[..], [[0, _]]) {
            let ranges: Vec<_> = self.ranges.iter().map(|[first, end]| format!("{first} to {}", end - 1)).collect();
            title += &format!(", numbers {}", ranges.join(" and "));
        }
        title
    }
}

/// "1 run", "2 runs".
fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
