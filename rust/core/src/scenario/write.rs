//! Writes play down as a scenario file.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::cards::find_card;
use super::file::FORMAT_VERSION;
use crate::Magnitude;
use crate::{Command, Content, Error, ErrorCode, Problem, Session, StartOptions, Store};

/// A run from its start, to be written as a scenario that expects whatever happened.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Recording {
    /// The scenario's name.
    #[serde(default)]
    pub name: String,
    /// The package's folder, relative to where the file will lie.
    #[serde(default)]
    pub package: String,
    /// The run's id.
    pub run: String,
    /// Its seed, in decimal.
    pub seed: String,
    /// Its [`StartOptions`], if it had any.
    pub options: Option<Value>,
    /// If there is one, play begins there instead of at the run's start, and `options` play no part.
    pub stage: Option<Stage>,
    /// The commands, as [`Command::from_json`] takes them.
    #[serde(default)]
    pub commands: Vec<Value>,
}

/// A fight that begins as arranged, under the rules of a run and an encounter.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Stage {
    /// The encounter's id.
    pub encounter: String,
    /// In order, each actor's id and its fields as a scenario's `actors` has them.
    pub actors: Vec<(String, Value)>,
}

fn invalid(message: String) -> Error {
    Error::new(ErrorCode::InvalidCommand, message)
}

impl Recording {
    /// The session before the first command. With a stage, this compiles the content again, unless that is the
    /// content of a session which was begun so.
    pub fn begin(&self, content: &Content) -> Result<Session, Error> {
        let seed = self.seed.parse().map_err(|_| invalid(format!("`{}` is not a seed", self.seed)))?;
        if self.stage.is_some() {
            return super::stage(content, &format!("{{{}}}", self.opening().join(","))).map_err(|problems| {
                let first = problems.into_iter().find(Problem::is_error);
                invalid(first.map(|problem| format!("{} (at {})", problem.message, problem.path)).unwrap_or_default())
            });
        }
        let options = self.options.as_ref().map(StartOptions::deserialize).transpose();
        let options = options.map_err(|error| invalid(format!("`options` is wrong: {error}")))?.unwrap_or_default();
        Session::start_with(content, &self.run, seed, &options)
    }

    /// Plays the commands again. Each becomes a step that expects the resources and stacks that it changed.
    pub fn write(&self, content: &Content) -> Result<String, Error> {
        if self.commands.is_empty() {
            return Err(invalid("nothing was played, so there is nothing to test".to_owned()));
        }
        let mut session = self.begin(content)?;
        let steps = self.commands.iter().map(|command| step(&mut session, &Command::from_json(command)?));
        let steps = steps.collect::<Result<Vec<_>, _>>()?.join(",\n    ");
        let head =
            [("formatVersion", json!(FORMAT_VERSION)), ("name", json!(self.name)), ("packages", json!([self.package]))];
        let head = [members(head), self.opening()].concat().join(",\n  ");
        Ok(format!("{{\n  {head},\n  \"steps\": [\n    {steps}\n  ]\n}}\n"))
    }

    /// The members of the scenario that say how it begins.
    fn opening(&self) -> Vec<String> {
        let (run, seed) = (json!(self.run), ("seed", json!(self.seed)));
        let Some(Stage { encounter, actors }) = &self.stage else {
            return members([("run", run), seed, ("options", json!(self.options))]);
        };
        let actors: Vec<_> = actors.iter().map(|(id, fields)| format!("{}: {fields}", json!(id))).collect();
        let mut opening = members([("basedOn", json!({ "run": run, "encounter": encounter })), seed]);
        opening.push(format!("\"actors\": {{\n    {}\n  }}", actors.join(",\n    ")));
        opening
    }
}

fn step(session: &mut Session, command: &Command) -> Result<String, Error> {
    let mut fields = spell(session, command);
    let (before, outcome_before) = (figures(session), outcome(session));
    session.submit_silently(command)?;
    let mut after = figures(session);
    let is_present = |formula: &String| session.actors().iter().any(|actor| formula.starts_with(&root(&actor.id)));
    for formula in before.keys().filter(|formula| formula.ends_with(".stacks") && is_present(formula)) {
        after.entry(formula.clone()).or_default();
    }
    after.retain(|formula, value| before.get(formula) != Some(value));
    let changed = after.into_iter().map(|(formula, value)| (formula, number(value)));
    fields.push(("expect", Value::Object(changed.collect())));
    fields.push(("expectOutcome", Some(outcome(session)).filter(|now| *now != outcome_before).unwrap_or_default()));
    Ok(format!("{{ {} }}", members(fields).join(", ")))
}

/// The short form, where that means the same command.
fn spell(session: &Session, command: &Command) -> Vec<(&'static str, Value)> {
    let aimed = |verb, id: &str, targets, cost_option| {
        vec![(verb, json!(id)), ("targets", json!(targets)), ("costOption", json!(cost_option))]
    };
    let short = match command {
        Command::UseAction { cards, .. } | Command::PlayCard { cards, .. } if !cards.is_empty() => None,
        Command::StartEncounter { encounter } => Some(vec![("startEncounter", json!(encounter))]),
        Command::EndTurn => Some(vec![("endTurn", json!(true))]),
        Command::UseAction { action, targets, cost_option, .. } => Some(aimed("use", action, targets, cost_option)),
        Command::PlayCard { card, targets, cost_option, .. } => {
            let view = session.card(*card, None).ok();
            let first_copy = view.filter(|view| find_card(session, &view.id).is_ok_and(|first| first == Some(*card)));
            first_copy.map(|view| aimed("play", &view.id, targets, cost_option))
        }
        _ => None,
    };
    short.unwrap_or_else(|| vec![("command", json!(command))])
}

fn outcome(session: &Session) -> Value {
    json!(session.encounter().and_then(|encounter| encounter.outcome))
}

/// Everyone's resources and stacks, by the formula that reads each.
fn figures(session: &Session) -> BTreeMap<String, Magnitude> {
    let mut figures = BTreeMap::new();
    for actor in session.actors() {
        for (id, pool) in &actor.resources {
            figures.insert(format!("{}resources.{}.current", root(&actor.id), quoted(id)), pool.current);
        }
        for status in actor.statuses.iter().filter(|status| status.store == Store::Status) {
            *figures.entry(format!("{}statuses.{}.stacks", root(&actor.id), quoted(&status.id))).or_default() +=
                Magnitude::from(status.stacks);
        }
    }
    figures
}

fn root(actor: &str) -> String {
    quoted(actor) + "."
}

fn quoted(id: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    match id.starts_with(char::is_alphabetic) && id.chars().all(is_plain) {
        true => id.to_owned(),
        false if id.contains('\'') => format!("\"{id}\""),
        false => format!("'{id}'"),
    }
}

/// As it prints: 6, not 6.0.
fn number(value: Magnitude) -> Value {
    value.to_string().parse().unwrap_or_default()
}

/// Writes an object's members in the given order, which a JSON map would lose, and leaves out the empty ones.
fn members(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Vec<String> {
    let is_blank = |value: &Value| value.is_null() || *value == json!([]) || *value == json!({});
    fields.into_iter().filter(|(_, value)| !is_blank(value)).map(|(key, value)| format!("\"{key}\": {value}")).collect()
}
