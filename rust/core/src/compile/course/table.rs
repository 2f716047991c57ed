//! Encounter tables.

use super::{CourseParts, Lead};
use crate::compile::compiler::Compiler;
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::compile::sources::Sources;
use crate::definitions::{EncounterTableDefinition, TableEntryDefinition, kind};
use crate::rules::*;
use crate::table::{Id, Table};

const USUAL_OPENING_DRAWS: u32 = 2;
const USUAL_GAP: u32 = 2;
/// How many tables one draw may go through.
const MAX_DEPTH: usize = 8;

impl Compiler<'_> {
    pub(super) fn encounter_table(
        &mut self,
        at: &Place,
        table: &EncounterTableDefinition,
        parts: &mut CourseParts,
    ) -> Option<EncounterTable> {
        let has_opening = !table.opening_entries.is_empty();
        let unused = [("openingDraws", table.opening_draws.is_some() && !has_opening)];
        self.diagnostics.refuse_unused(at, "a table without `openingEntries`", &unused);
        let [entries, opening_entries] = [("entries", &table.entries), ("openingEntries", &table.opening_entries)]
            .map(|(field, list)| self.each(at, field, list, |compiler, at, entry| compiler.entry(at, entry, parts)));
        Some(EncounterTable {
            entries: entries?,
            opening_entries: opening_entries?,
            opening_draws: if has_opening { table.opening_draws.unwrap_or(USUAL_OPENING_DRAWS) as usize } else { 0 },
            no_repeat_within: table.no_repeat_within.unwrap_or(USUAL_GAP) as usize,
            ..EncounterTable::default()
        })
    }

    fn entry(&mut self, at: &Place, entry: &TableEntryDefinition, parts: &mut CourseParts) -> Option<TableEntry> {
        let lead = Lead {
            encounter: entry.encounter_id.as_deref(),
            table: entry.encounter_table_id.as_deref(),
            action: entry.action_id.as_deref(),
            story: entry.story_id.as_deref(),
            ..Lead::default()
        };
        let weight = self.weight(&at.field("weight"), entry.weight.as_ref(), Visible::GENERAL);
        let condition = self.optional_formula(at, ("condition", &entry.condition), Visible::GENERAL);
        Some(TableEntry { legs: self.legs(at, &lead, &entry.then, parts)?, weight: weight?, condition: condition? })
    }

    /// Works out the fights of each table, from the innermost outwards. What is left then leads back to itself.
    pub(super) fn close_tables(
        &mut self,
        sources: &Sources,
        mut tables: Vec<EncounterTable>,
    ) -> Option<Table<TableId, EncounterTable>> {
        let mut is_closed = vec![false; tables.len()];
        for _ in 0..MAX_DEPTH {
            let was_closed = is_closed.clone();
            for index in (0..tables.len()).filter(|index| !was_closed[*index]) {
                let table = &tables[index];
                let firsts = || table.entries.iter().chain(&table.opening_entries).map(|entry| entry.legs[0]);
                if firsts().any(|leg| matches!(leg, Leg::Table(inner) if !was_closed[inner.index()])) {
                    continue;
                }
                let (mut fights, mut is_all_fights) = (Vec::new(), true);
                for leg in firsts() {
                    match leg {
                        Leg::Fight(encounter) => fights.push(encounter),
                        Leg::Table(inner) => {
                            fights.extend(&tables[inner.index()].fights);
                            is_all_fights &= tables[inner.index()].is_all_fights;
                        }
                        Leg::Action(_) | Leg::Page(_) | Leg::Pass => is_all_fights = false,
                    }
                }
                let mut seen = std::collections::BTreeSet::new();
                fights.retain(|fight| seen.insert(*fight));
                (tables[index].fights, tables[index].is_all_fights, is_closed[index]) = (fights, is_all_fights, true);
            }
        }
        if let Some((open, _)) = sources.encounter_tables.iter().zip(is_closed).find(|(_, is_closed)| !is_closed) {
            let message = format_args!("its tables lead round in a circle, or are nested deeper than {MAX_DEPTH}");
            return self.diagnostics.refuse(&Place::of(kind::ENCOUNTER_TABLES, open), message);
        }
        Some(tables.into_iter().collect())
    }
}
