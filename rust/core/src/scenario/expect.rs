//! Checks a step's expectations.

use std::collections::BTreeSet;
use std::fmt::Debug;

use serde_json::{Value, json};

use super::cards::{card_with_upgrades, find_card};
use super::file::{CardText, Expected, ScenarioStep, TraceFigures};
use super::{invalid, problem};
use crate::Magnitude;
use crate::json::{Origin, Step};
use crate::query::{Context, Reader};
use crate::record::{Event, EventKind, Trace};
use crate::view::Viewer;
use crate::{Error, Problem, Session};
use serde::Deserialize;

pub(super) struct Check<'a> {
    pub session: &'a Session,
    pub events: &'a [Event],
    pub trace: &'a Trace,
    pub origin: &'a Origin,
    pub problems: &'a mut Vec<Problem>,
}

/// Whether a number meets an expectation. Without a tolerance they must be equal, except that one written with four
/// decimals or more may stand for a longer one, as 3.3333 does for a third of ten.
fn is_close(actual: Magnitude, expected: Magnitude, tolerance: Option<Magnitude>) -> bool {
    let is_cut_short = !expected.is_whole() && !(expected * 1000.into()).is_whole();
    let usual = if is_cut_short { (expected.abs() / 1000.into()).min(Magnitude::new(0.0001)) } else { Magnitude::ZERO };
    (actual - expected).abs() <= tolerance.unwrap_or(usual)
}

/// Whether `actual` has all that `pattern` has.
fn includes(actual: &Value, pattern: &Value, tolerance: Option<Magnitude>) -> bool {
    match (actual, pattern) {
        (Value::Object(actual), Value::Object(pattern)) => pattern
            .iter()
            .all(|(key, pattern)| actual.get(key).is_some_and(|actual| includes(actual, pattern, tolerance))),
        (Value::Array(actual), Value::Array(pattern)) => {
            actual.len() == pattern.len()
                && actual.iter().zip(pattern).all(|(actual, pattern)| includes(actual, pattern, tolerance))
        }
        _ => match Magnitude::deserialize(actual).ok().zip(Magnitude::deserialize(pattern).ok()) {
            Some((actual, pattern)) => is_close(actual, pattern, tolerance),
            None => actual == pattern,
        },
    }
}

impl Check<'_> {
    /// Returns how many expectations the step has.
    pub(super) fn step(&mut self, step: &ScenarioStep) -> usize {
        let tolerance = step.tolerance;
        step.expect.iter().for_each(|(formula, expected)| self.formula(formula, *expected, tolerance));
        step.expect_zones.iter().for_each(|(zone, cards)| self.zone(zone, cards));
        if let Some(expected) = &step.expect_outcome {
            let outcome = self.session.encounter().and_then(|encounter| encounter.outcome);
            self.compare(
                &["expectOutcome"],
                outcome.map_or(json!("ongoing"), |outcome| json!(outcome)),
                json!(expected.to_lowercase()),
                None,
            );
        }
        self.events(&step.expect_events, tolerance);
        step.expect_trace.iter().for_each(|figures| self.trace(figures, tolerance));
        step.expect_text.iter().for_each(|text| self.text(text));
        let single = [step.expect_outcome.is_some(), step.expect_trace.is_some(), step.expect_text.is_some()];
        step.expect.len()
            + step.expect_zones.len()
            + step.expect_events.len()
            + single.into_iter().filter(|is_given| *is_given).count()
    }

    fn at(&self, path: &[&str]) -> Origin {
        path.iter().fold(self.origin.clone(), |origin, field| origin.child(Step::Field(field)))
    }

    fn fail(&mut self, path: &[&str], actual: impl Debug, expected: impl Debug) {
        let message = format!("`{}` is {actual:?}, not {expected:?}", path[path.len() - 1]);
        self.problems.push(self.at(path).problem(&[], "failed_expectation", message));
    }

    fn compare(&mut self, path: &[&str], actual: Value, expected: Value, tolerance: Option<Magnitude>) {
        if !includes(&actual, &expected, tolerance) {
            self.fail(path, format_args!("{actual}"), format_args!("{expected}"));
        }
    }

    fn report(&mut self, path: &[&str], error: Error) {
        self.problems.push(problem(&self.at(path), error));
    }

    fn formula(&mut self, text: &str, expected: Expected, tolerance: Option<Magnitude>) {
        let (engine, path) = (self.session.engine(), ["expect", text]);
        let formula = match engine.rules().variants.compiler().query(text, &self.at(&path)) {
            Ok(formula) => formula,
            Err(problems) => return self.problems.extend(problems),
        };
        match (
            Reader::new(engine.rules(), engine.visible()).evaluate(&formula, &Context::of(engine.visible().leader())),
            expected,
        ) {
            (Err(fault), _) => self.report(&path, *fault),
            (Ok(actual), Expected::Truth(expected)) if (actual > 0.0) != expected => {
                self.fail(&path, actual > 0.0, expected)
            }
            (Ok(actual), Expected::Number(expected)) if !is_close(actual, expected, tolerance) => {
                self.fail(&path, format_args!("{actual}"), format_args!("{expected}"));
            }
            _ => {}
        }
    }

    /// A test may see what the player may not.
    fn zone(&mut self, key: &str, expected: &[String]) {
        let (rules, state, path) =
            (&**self.session.engine().rules(), self.session.engine().visible(), ["expectZones", key]);
        let owned =
            key.split_once('.').and_then(|(actor, zone)| Some((Viewer { rules, state }.find_actor(actor).ok()?, zone)));
        let (actor, zone) = owned.unwrap_or((state.leader(), key));
        match rules.names.zones.require("zone", zone) {
            Ok(zone) => {
                let cards =
                    state.cards(state.pile(&rules.zones, zone, actor)).iter().enumerate().map(|(index, card)| {
                        let id = &*rules.names.cards[card.rule];
                        let upgrades: Vec<&str> =
                            rules.card(card).upgrades().map(|upgrade| &*rules.names.upgrades[upgrade]).collect();
                        match expected.get(index).map(|text| (text, card_with_upgrades(rules, text))) {
                            Some((text, (wanted_id, Some(wanted)))) if wanted_id == id && wanted == upgrades => {
                                text.clone()
                            }
                            Some((_, (_, Some(_)))) => format!("{id} with {}", upgrades.join(", ")),
                            _ => id.to_owned(),
                        }
                    });
                self.compare(&path, cards.collect(), json!(expected), None);
            }
            Err(error) => self.report(&path, error),
        }
    }

    fn events(&mut self, patterns: &[Value], tolerance: Option<Magnitude>) {
        let mut events = self.events.iter().map(|event| json!(event));
        let Some(index) = patterns.iter().position(|pattern| !events.any(|event| includes(&event, pattern, tolerance)))
        else {
            return;
        };
        let alike = self
            .events
            .iter()
            .map(|event| json!(event))
            .filter(|event| event.get("type") == patterns[index].get("type"));
        let message =
            format!("no event matches this one in its turn; those of its type were {}", alike.collect::<Value>());
        self.problems.push(self.origin.problem(
            &[Step::Field("expectEvents"), Step::Index(index)],
            "failed_expectation",
            message,
        ));
    }

    fn trace(&mut self, figures: &TraceFigures, tolerance: Option<Magnitude>) {
        let steps = &self.trace.steps;
        let rolls = steps.iter().flat_map(|step| step.chance.iter().chain(&step.random_inputs));
        let draws: BTreeSet<_> = rolls.filter(|roll| roll.draw.is_some()).map(|roll| roll.scope_id).collect();
        let impacts = || {
            self.events.iter().filter_map(|event| match &event.kind {
                EventKind::Impact { amount, account, .. } => Some((amount, account)),
                _ => None,
            })
        };
        let comparisons = [
            ("steps", json!(figures.steps), json!(steps.len())),
            ("calculations", json!(figures.calculations), json!(self.trace.calculations.len())),
            ("draws", json!(figures.draws), json!(draws.len())),
            ("records", json!(figures.records), json!(steps.iter().map(|step| step.records.len()).sum::<usize>())),
            (
                "continuations",
                json!(figures.continuations),
                self.trace
                    .continuations
                    .iter()
                    .map(|decision| decision.stop_reason.map_or(json!("hop"), |reason| json!(reason)))
                    .collect(),
            ),
            (
                "amounts",
                json!(figures.amounts),
                impacts().filter_map(|(amount, _)| amount.map(Magnitude::get)).collect(),
            ),
            (
                "shares",
                json!(figures.shares),
                steps
                    .iter()
                    .flat_map(|step| &step.sequence_budgets)
                    .flat_map(|budget| &budget.shares)
                    .map(|share| share.get())
                    .collect(),
            ),
            (
                "outcomes",
                json!(figures.outcomes),
                steps.iter().map(|step| step.skip_reason.map_or(json!("applied"), |reason| json!(reason))).collect(),
            ),
            (
                "accounts",
                json!(figures.accounts),
                impacts().filter_map(|(_, account)| Some(account.as_ref()?.text.clone())).collect(),
            ),
        ];
        if comparisons.iter().all(|(_, expected, _)| expected.is_null()) {
            self.problems.push(invalid(&self.at(&["expectTrace"]), "it expects nothing"));
        }
        for (field, expected, actual) in comparisons.into_iter().filter(|(_, expected, _)| !expected.is_null()) {
            self.compare(&["expectTrace", field], actual, expected, tolerance);
        }
    }

    fn text(&mut self, CardText { card, target, text, cost }: &CardText) {
        let instance = find_card(self.session, card);
        match instance.and_then(|instance| self.session.card(instance.unwrap_or(0), target.as_deref())) {
            Ok(_) if text.is_none() && cost.is_none() => {
                self.problems.push(invalid(&self.at(&["expectText"]), "it expects nothing"))
            }
            Ok(view) => {
                for (field, actual, expected) in [("text", view.description.text, text), ("cost", view.cost_text, cost)]
                {
                    expected
                        .iter()
                        .for_each(|wanted| self.compare(&["expectText", field], json!(actual), json!(wanted), None));
                }
            }
            Err(error) => self.report(&["expectText"], error),
        }
    }
}
