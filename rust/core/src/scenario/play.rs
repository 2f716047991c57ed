//! Plays a scenario's steps.

use super::cards::{find_card, find_selection};
use super::expect::Check;
use super::file::{Refused, ScenarioStep};
use super::{Scenario, invalid, problem};
use crate::json::{Origin, Step};
use crate::problem::some_of;
use crate::record::{Event, EventKind, Trace};
use crate::{Command, Content, Error, ErrorCode, Problem, Session};

impl Scenario<'_> {
    pub(super) fn play(&self) -> (Option<Session>, Vec<Problem>) {
        if let Some(problem) = self.unused_field() {
            return (None, vec![problem]);
        }
        let content = self.content();
        if let Some((expected, origin)) = self.setting("contentRefused", |case| &case.content_refused) {
            return (None, expect_refusal(&content, expected, &origin));
        }
        let opened = if content.is_valid() { self.open(&content) } else { Err(errors(&content).cloned().collect()) };
        let mut player = match opened {
            Ok(session) => Player { session, last: Default::default(), problems: Vec::new() },
            Err(problems) => return (None, problems),
        };
        let steps = self.parts().flat_map(|part| {
            let list = part.origin.child(Step::Field("steps"));
            part.case.steps.iter().enumerate().map(move |(index, step)| (step, list.child(Step::Index(index))))
        });
        let mut steps = steps.peekable();
        if steps.peek().is_none() {
            player.problems.push(invalid(self.origin(), "the scenario has no steps, so it tests nothing"));
        }
        // After a command that went wrong, later steps would only report its consequences.
        let stopped = steps.try_for_each(|(step, origin)| player.step(step, &origin));
        player.problems.extend(stopped.err().map(|problem| *problem));
        (Some(player.session), player.problems)
    }

    /// The problem of a field that would have no effect. Only the case's own fields count, since what it inherits from
    /// the top of the file may be meant for the other cases.
    fn unused_field(&self) -> Option<Problem> {
        let case = self.case.unwrap_or(self.shared).case;
        let has_run = self.setting("run", |case| &case.run).is_some();
        let is_refused = self.setting("contentRefused", |case| &case.content_refused).is_some();
        let unused = [
            ("steps", is_refused && !case.steps.is_empty(), "with `contentRefused`, no step is played"),
            ("mode", has_run && case.mode.is_some(), "`mode` is for `actors`; a `run` names its own"),
            ("basedOn", has_run && case.based_on.is_some(), "`basedOn` is for `actors`; a `run` is played as it is"),
            ("options", !has_run && case.options.is_some(), "`options` belong to a `run`"),
        ];
        let (field, _, message) = unused.into_iter().find(|(_, is_unused, _)| *is_unused)?;
        Some(invalid(&self.origin().child(Step::Field(field)), message))
    }
}

fn errors(content: &Content) -> impl Iterator<Item = &Problem> {
    content.problems().iter().filter(|problem| problem.is_error())
}

fn expect_refusal(content: &Content, expected: &str, origin: &Origin) -> Vec<Problem> {
    if errors(content).any(|problem| problem.code == expected || problem.message.contains(expected)) {
        return Vec::new();
    }
    let failure = origin.problem(&[], "failed_expectation", format!("the content was not refused with `{expected}`"));
    [failure].into_iter().chain(errors(content).cloned()).collect()
}

struct Player {
    session: Session,
    /// What the last command that went through recorded.
    last: (Vec<Event>, Trace),
    problems: Vec<Problem>,
}

impl Player {
    fn step(&mut self, step: &ScenarioStep, origin: &Origin) -> Result<(), Box<Problem>> {
        let invalid = |message: &str| Box::new(invalid(origin, message));
        let commands = self.commands(step).map_err(|error| problem(origin, error))?;
        if step.play.is_none()
            && step.use_action.is_none()
            && (step.targets.is_some() || step.cards.is_some() || step.cost_option.is_some())
        {
            return Err(invalid("`targets`, `cards` and `costOption` belong to a `play` or a `use`"));
        }
        if step.by.is_some() && step.use_action.is_none() {
            return Err(invalid("`by` belongs to a `use`"));
        }
        if step.upgrade.is_some() != step.upgrade_id.is_some() {
            return Err(invalid("`upgrade` and `upgradeId` go together"));
        }
        match &commands[..] {
            [] if step.refused.is_some() => return Err(invalid("`refused` needs a command")),
            [] => {}
            [command] => self.submit(command, step.refused.as_ref(), origin)?,
            _ => return Err(invalid("a step gives at most one command")),
        }
        if step.reload {
            let restored = Session::restore_sharing(&self.session.save_text(), Some(self.session.content()));
            self.session = restored.map_err(|error| problem(origin, error))?;
        }
        let checks = Check {
            session: &self.session,
            events: &self.last.0,
            trace: &self.last.1,
            origin,
            problems: &mut self.problems,
        }
        .step(step);
        if commands.is_empty() && !step.reload && checks == 0 { Err(invalid("the step does nothing")) } else { Ok(()) }
    }

    fn commands(&self, step: &ScenarioStep) -> Result<Vec<Command>, Error> {
        let with_terms = |command: Command| {
            let selection = find_selection(&self.session, &command, step.cards.as_deref().unwrap_or_default())?;
            Ok(step.cost_option.iter().fold(command.selecting(selection), Command::paying))
        };
        let targets = || step.targets.iter().flatten();
        let play = (step.play.as_ref())
            .map(|card| with_terms(Command::play(find_card(&self.session, card)?.unwrap_or(0), targets())));
        let used = step
            .use_action
            .as_ref()
            .map(|action| with_terms(step.by.iter().fold(Command::use_action(action, targets()), Command::by)));
        let upgrade =
            step.upgrade.as_ref().zip(step.upgrade_id.as_ref()).map(|(card, upgrade)| {
                Ok(Command::upgrade_card(find_card(&self.session, card)?.unwrap_or(0), upgrade))
            });
        let written = step.command.as_ref().map(Command::from_json);
        let choose = step.choose.as_ref().map(|picks| self.choice(picks, step.refused.is_some()));
        let simple =
            [step.end_turn.then_some(Command::EndTurn), step.start_encounter.as_ref().map(Command::start_encounter)];
        [play, used, upgrade, written, choose]
            .into_iter()
            .flatten()
            .chain(simple.into_iter().flatten().map(Ok))
            .collect()
    }

    /// Where the step expects a refusal, an id that is not on offer becomes a pick that the engine refuses.
    fn choice(&self, ids: &[String], expects_refusal: bool) -> Result<Command, Error> {
        // With no choice pending, it is the engine that refuses.
        let Some(choice) = self.session.pending_choice() else { return Ok(Command::Choose { picks: Vec::new() }) };
        let mut picks = Vec::new();
        for id in ids {
            let mut candidates = choice.candidates.iter().zip(&choice.labels);
            let found = candidates.find(|(pick, label)| ***label == **id && !picks.contains(*pick));
            let Some(pick) = found.map(|(pick, _)| *pick).or(expects_refusal.then_some(u32::MAX)) else {
                let offered = some_of(choice.labels.iter().map(|label| &**label));
                let message = format!("`{id}` cannot be picked now; the choice is among {offered}");
                return Err(Error::new(crate::ErrorCode::InvalidChoice, message));
            };
            picks.push(pick);
        }
        Ok(Command::Choose { picks })
    }

    fn submit(&mut self, command: &Command, refused: Option<&Refused>, origin: &Origin) -> Result<(), Box<Problem>> {
        let failed = |message: String| Err(Box::new(origin.problem(&[], "failed_expectation", message)));
        let refused = refused.filter(|refused| !matches!(refused, Refused::Whether(false)));
        if let Some(Refused::Code(code)) =
            refused.filter(|refused| matches!(refused, Refused::Code(code) if ErrorCode::parse(code).is_none()))
        {
            let nearest = crate::problem::nearest(code, ErrorCode::ALL.iter().map(|known| known.as_str()));
            return Err(Box::new(problem(origin, Error::unknown("error code", code, nearest))));
        }
        let before = self.session.state_hash();
        match (self.session.submit_traced(command), refused) {
            (Ok(_), Some(_)) => failed("the command went through, but should have been refused".to_owned()),
            (Err(error), None) => failed(format!("the command was refused with `{}`: {error}", error.code)),
            (Err(error), Some(Refused::Code(code))) if ErrorCode::parse(code) != Some(error.code) => {
                failed(format!("the command was refused with `{}`, not `{code}`: {error}", error.code))
            }
            (Err(_), _) if self.session.state_hash() != before => {
                failed("the refused command changed the state".to_owned())
            }
            (Err(_), _) => Ok(()),
            (Ok(recorded), None) => {
                for event in &recorded.0 {
                    if let EventKind::RuleFault { error } = &event.kind {
                        self.problems.push(origin.problem(&[], "rule_fault", error.to_string()).into_warning());
                    }
                }
                self.last = recorded;
                Ok(())
            }
        }
    }
}
