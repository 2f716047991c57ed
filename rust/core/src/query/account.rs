//! Derives a calculation's account from its run.

use super::Working;
use crate::Magnitude;
use crate::calculation::Operation;
use crate::record::{Account, Term, TermKind};
use crate::rules::*;

impl Account {
    fn add(&mut self, kind: TermKind, value: Magnitude, after: Magnitude, source: &Label) {
        if after != self.value || kind == TermKind::Share {
            let Label { kind: source_kind, id: source_id, name: label } = source.clone();
            self.terms.push(Term { kind, value, after, source_kind, source_id, label });
        }
        self.value = after;
    }

    fn add_finish(&mut self, bounded: Magnitude, rounded: Magnitude, source: &Label) {
        self.add(if bounded < self.value { TermKind::AtMost } else { TermKind::AtLeast }, bounded, bounded, source);
        self.add(TermKind::Round, rounded, rounded, source);
    }

    pub(crate) fn starting_at(base: Magnitude) -> Self {
        Self { base, value: base, ..Self::default() }
    }

    /// Goes on from a budget's account to one of its shares.
    pub(crate) fn divided(mut self, count: u32, share: Magnitude) -> Self {
        self.add(TermKind::Share, Magnitude::from(count), share, &Label::default());
        self
    }

    /// Goes on through a pipeline's run, to the converted result.
    pub(crate) fn through(mut self, calculation: &Calculation, working: &Working) -> Self {
        for run in &working.runs {
            let bucket = &calculation.pipeline.math.buckets[run.bucket];
            let kind = match bucket.operation {
                Operation::Add => TermKind::Add,
                Operation::AddPercent => TermKind::AddPercent,
                Operation::Multiply => TermKind::Multiply,
                Operation::Set => TermKind::Set,
                Operation::Minimum => TermKind::AtMost,
                Operation::Maximum => TermKind::AtLeast,
                Operation::ConsumeCapacity => TermKind::Absorb,
                Operation::Formula => TermKind::Formula,
            };
            let unnamed = Label { id: bucket.name.clone(), ..Label::default() };
            if kind == TermKind::Formula {
                self.add(kind, run.operated, run.operated, &Label { name: bucket.name.clone(), ..unnamed.clone() });
            } else {
                for contribution in
                    working.contributions.iter().filter(|contribution| contribution.bucket == run.bucket)
                {
                    let influence = contribution.origin.influence;
                    // A binding of scale zero is a constant of the pipeline, and owes nothing to what it is bound to.
                    let is_constant = matches!(influence.value, InfluenceValue::Bound { scale: Magnitude::ZERO, .. });
                    self.add(
                        kind,
                        contribution.effective,
                        contribution.after,
                        if is_constant { &unnamed } else { &influence.source },
                    );
                }
            }
            self.add_finish(run.bounded, run.output, &unnamed);
        }
        if let Some(conversion) = calculation.conversion {
            self.add_finish(
                conversion.bound(working.unconverted),
                conversion.shape(working.unconverted),
                &Label::default(),
            );
        }
        self.localize(crate::record::Translate::NONE);
        self
    }
}
