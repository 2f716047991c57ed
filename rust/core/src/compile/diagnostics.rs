//! The problems that one compilation finds, and the checks that report them.

use std::collections::BTreeSet;
use std::fmt::Display;

use foldhash::HashSet;

use super::place::Place;
use crate::calculation::StageId;
use crate::package::Definition;
use crate::problem::{add_bounded, clip, guess, is_full, nearest, warn_bounded};
use crate::rules::{CaptureName, PERMANENT, RollName};
use crate::{Magnitude, Problem};

#[derive(Clone, Default)]
pub(super) struct Diagnostics {
    pub problems: Vec<Problem>,
    /// A file was unreadable, so an id that seems undefined may well exist.
    is_library_partial: bool,
    /// What pipelines and influences read of rolls, each with the problem to report if no effect declares it.
    pub wanted_rolls: Vec<(RollUse, Problem)>,
    pub declared_rolls: HashSet<RollUse>,
}

/// A part of a random input that a formula can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum RollUse {
    Input(RollName),
    Capture(CaptureName),
    Checkpoint(StageId),
}

impl Diagnostics {
    pub(super) fn new(is_library_partial: bool) -> Self {
        Self { is_library_partial, ..Self::default() }
    }

    pub(super) fn add(&mut self, make: impl FnOnce() -> Problem) {
        add_bounded(&mut self.problems, make);
    }

    pub(super) fn add_warning(&mut self, make: impl FnOnce() -> Problem) {
        warn_bounded(&mut self.problems, make);
    }

    pub(super) fn count(&self) -> usize {
        self.problems.len()
    }

    pub(super) fn is_full(&self) -> bool {
        is_full(&self.problems)
    }

    /// Whether an error was reported after there were `count` problems.
    pub(super) fn has_error_since(&self, count: usize) -> bool {
        self.problems[count..].iter().any(Problem::is_error)
    }

    /// Withdraws all but the first `count` problems, and returns the first error among them.
    pub(super) fn take_error_since(&mut self, count: usize) -> Option<Problem> {
        self.problems.drain(count..).find(Problem::is_error)
    }

    /// Reports the rolls that no effect declares. A misspelt one in a pipeline would otherwise read as zero for ever.
    ///
    /// They are only warnings if more effects are yet to come, or some failed to compile.
    pub(super) fn check_wanted_rolls(&mut self, has_all_effects: bool) {
        let is_certain = has_all_effects && !self.has_error_since(0);
        for (wanted, problem) in std::mem::take(&mut self.wanted_rolls) {
            match (self.declared_rolls.contains(&wanted), is_certain) {
                (true, _) => {}
                (false, true) => self.add(|| problem),
                (false, false) => self.add_warning(|| problem),
            }
        }
    }

    #[cold]
    pub(super) fn report(&mut self, at: &Place, code: &'static str, message: impl Display) {
        self.add(|| at.problem(code, message.to_string()));
    }

    pub(super) fn warn(&mut self, at: &Place, code: &'static str, message: impl Display) {
        self.add_warning(|| at.problem(code, message.to_string()));
    }

    /// Reports a combination that makes no sense.
    pub(super) fn refuse<T>(&mut self, at: &Place, message: impl Display) -> Option<T> {
        self.report(at, "invalid_definition", message);
        None
    }

    #[inline]
    pub(super) fn ensure(&mut self, holds: bool, at: &Place, message: impl Display) -> Option<()> {
        if holds { Some(()) } else { self.refuse(at, message) }
    }

    /// Reports an absent field that this definition needs.
    pub(super) fn require<T>(&mut self, value: Option<T>, at: &Place, message: impl Display) -> Option<T> {
        if value.is_none() && !at.is_partial {
            self.report(at, "missing_field", message);
        }
        value
    }

    /// Reports each field that is present although `user` would ignore it.
    #[inline(always)]
    pub(super) fn refuse_unused(&mut self, at: &Place, user: impl Display, fields: &[(&str, bool)]) {
        for &(field, is_unused) in fields {
            if is_unused {
                self.report_unused(at, &user, field);
            }
        }
    }

    #[cold]
    fn report_unused(&mut self, at: &Place, user: &dyn Display, field: &str) {
        self.report(&at.field(field), "unused_field", format_args!("`{field}` means nothing to {user}"));
    }

    /// Reports each item of `list` whose `field` repeats an earlier one's.
    #[inline]
    pub(super) fn ensure_distinct<K: Ord + Display>(
        &mut self,
        at: &Place,
        (list, field): (&str, &str),
        keys: impl IntoIterator<Item = Option<K>>,
    ) -> Option<()> {
        let keys = keys.into_iter();
        if keys.size_hint().1.is_some_and(|most| most < 2) {
            return Some(());
        }
        let (mut seen, problems) = (BTreeSet::new(), self.count());
        for (index, key) in keys.enumerate() {
            if let Some(key) = key.and_then(|key| seen.replace(key)) {
                let message = format_args!("two entries of `{list}` have the {field} `{key}`");
                self.report(&at.item(list, index).field(field), "duplicate_id", message);
            }
        }
        (self.count() == problems).then_some(())
    }

    /// Reports a name that is not among the `known`.
    pub(super) fn unknown<'k, T>(
        &mut self,
        at: &Place,
        noun: &str,
        name: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Option<T> {
        if !self.is_library_partial {
            let problem = || at.problem("unknown_reference", format!("there is no {noun} `{}`", clip(name)));
            self.add(|| {
                let known: Vec<_> = known.into_iter().collect();
                problem()
                    .suggesting(nearest(name, known.iter().copied()).or_else(|| guess(name, known.iter().copied())))
            });
        }
        None
    }

    pub(super) fn find_definition<'a, T>(
        &mut self,
        at: &Place,
        noun: &str,
        definitions: &'a [Definition<T>],
        id: &str,
    ) -> Option<&'a Definition<T>> {
        definitions
            .iter()
            .find(|definition| definition.id == id)
            .or_else(|| self.unknown(at, noun, id, definitions.iter().map(|definition| definition.id.as_str())))
    }

    pub(super) fn ensure_unrepeated<T: Ord + std::fmt::Debug>(&mut self, at: &Place, list: &str, items: &[T]) {
        let mut seen = BTreeSet::new();
        for (index, item) in items.iter().enumerate().filter(|(_, item)| !seen.insert(*item)) {
            self.report(&at.item(list, index), "duplicate_id", format_args!("`{list}` names {item:?} twice"));
        }
    }

    pub(super) fn ensure_bounds(
        &mut self,
        at: &Place,
        minimum: Option<Magnitude>,
        maximum: Option<Magnitude>,
    ) -> Option<()> {
        let is_ordered = minimum.zip(maximum).is_none_or(|(minimum, maximum)| minimum <= maximum);
        self.ensure(is_ordered, &at.field("minimum"), "`minimum` is above `maximum`")
    }

    pub(super) fn ensure_duration(&mut self, at: &Place, duration: Option<i32>) -> Option<()> {
        let is_valid = duration.is_none_or(|duration| duration > 0 || duration == PERMANENT);
        self.ensure(is_valid, at, "a duration is above zero, or -1 for permanent")
    }
}
