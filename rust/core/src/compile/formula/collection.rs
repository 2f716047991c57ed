//! Collections written as text, such as `hand where card.cost == 0`.

use std::sync::Arc;

use super::environment::{Environment, MAX_QUERY_DEPTH, Visible};
use super::{Resolved, Resolver};
use crate::compile::catalog::Catalog;
use crate::compile::compiler::Compiler;
use crate::compile::place::Place;
use crate::definitions::TargetSide;
use crate::formula::{Binary, Expression, SyntaxError, split_where};
use crate::problem::{clip, nearest};
use crate::rules::*;

const CARDS: [(&str, CardSource); 6] = [
    ("this", CardSource::This),
    ("event", CardSource::Event),
    ("event.card", CardSource::Event),
    ("card", CardSource::Current),
    ("parent", CardSource::Parent),
    ("selection", CardSource::Selection),
];
const SIDES: [(&str, TargetSide); 3] =
    [("enemies", TargetSide::Enemies), ("allies", TargetSide::Allies), ("actors", TargetSide::Any)];
const NEIGHBOURS: [(&str, Beside); 6] = [
    ("left", Beside::Left),
    ("right", Beside::Right),
    ("neighbours", Beside::Both),
    ("neighbors", Beside::Both),
    ("opposite", Beside::Opposite),
    ("occupant", Beside::Within),
];

/// What the name of a collection stands for. The texts are an id, or the path of an actor or a card.
#[derive(Clone, Copy)]
pub(super) enum Named<'t> {
    CardQuery(&'t str),
    ActorQuery(&'t str),
    Cards(CardSource),
    Output(&'t str),
    Zone(Option<&'t str>, ZoneId),
    Side(TargetSide),
    Beside(&'t str, Beside),
}

fn word<T: Copy>(written: &str, choices: &[(&str, T)]) -> Option<T> {
    choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(written)).map(|(_, value)| *value)
}

pub(super) fn too_deep() -> String {
    format!("queries nest at most {MAX_QUERY_DEPTH} deep, and none can use itself")
}

fn both(first: Option<Formula>, second: Formula) -> Formula {
    let Some(first) = first else { return second };
    let text = format!("({}) && ({})", first.text, second.text).into();
    Formula {
        expression: Expression::Binary(Binary::And, Box::new([first.expression, second.expression])),
        text,
        has_draws: false,
    }
}

fn actors(side: TargetSide, condition: Option<Formula>) -> Collection {
    Collection::Actors(Arc::new(ActorQuery { condition, ..ActorQuery::of_side(side, side != TargetSide::Enemies) }))
}

impl Collection {
    /// The variables by which formulas read one of its members.
    pub(crate) fn member(&self) -> Visible {
        if let Self::Cards(_) = self { Visible::CARD } else { Visible::CANDIDATE }
    }
}

impl Catalog {
    pub(super) fn has_card_query(&self, id: &str) -> bool {
        self.card_queries.iter().any(|query| query.id == id)
    }

    pub(super) fn has_actor_query(&self, id: &str) -> bool {
        self.actor_queries.iter().any(|query| query.id == id)
    }
}

impl Compiler<'_> {
    /// Content's own queries come first, so that none of the engine's words is reserved.
    pub(super) fn name_of_collection<'t>(&self, name: &'t str) -> Option<Named<'t>> {
        let name = ['"', '\''].into_iter().find_map(|q| name.strip_prefix(q)?.strip_suffix(q)).unwrap_or(name);
        if self.catalog.has_card_query(name) {
            return Some(Named::CardQuery(name));
        } else if self.catalog.has_actor_query(name) {
            return Some(Named::ActorQuery(name));
        }
        let zone = |holder, id| self.names.zones.id(id).map(|zone| Named::Zone(holder, zone));
        let dotted = || {
            let (head, last) = name.rsplit_once('.')?;
            let holder = head.strip_suffix(".zones").unwrap_or(head);
            let output = name.strip_prefix("results.").map(Named::Output);
            output.or(zone(Some(holder), last)).or(word(last, &NEIGHBOURS).map(|side| Named::Beside(head, side)))
        };
        // `THIS`, `EVENT` and `PARENT` are never a zone's name.
        let cards = word(name, &CARDS);
        let reserved =
            cards.filter(|source| matches!(source, CardSource::This | CardSource::Event | CardSource::Parent));
        let engines = || cards.map(Named::Cards).or(word(name, &SIDES).map(Named::Side));
        reserved.map(Named::Cards).or(zone(None, name)).or_else(engines).or_else(dotted)
    }

    fn names_of_collections(&self) -> Vec<String> {
        let of_cards = self.catalog.card_queries.iter().map(|query| query.id.as_str());
        let queries = of_cards.chain(self.catalog.actor_queries.iter().map(|query| query.id.as_str()));
        let words = CARDS.map(|(word, _)| word).into_iter().chain(SIDES.map(|(word, _)| word));
        queries.chain(self.names.zones.iter().map(|(_, zone)| &**zone)).chain(words).map(str::to_owned).collect()
    }

    /// Whether the text is a collection of actors. It need not compile.
    pub(crate) fn is_of_actors(&self, text: &str) -> bool {
        match self.name_of_collection(split_where(text).0) {
            Some(Named::ActorQuery(_) | Named::Side(_)) => true,
            Some(Named::Beside(whose, _)) => word(whose, &CARDS).is_none(),
            _ => false,
        }
    }

    /// `noun` says what an unknown name was taken for.
    pub(crate) fn collection(&mut self, at: &Place, noun: &str, text: &str, env: Environment) -> Option<Collection> {
        let name = split_where(text).0;
        if self.name_of_collection(name).is_none() {
            // Without its mode, the zones are not known.
            (!self.mode.is_broken).then_some(())?;
            let known = self.names_of_collections();
            return self.diagnostics.unknown(at, noun, name, known.iter().map(String::as_str));
        }
        let resolved = Resolver::new(self, at, env).collection(text);
        resolved.map_err(|error| self.report_formula(at, error)).ok()
    }
}

impl Resolver<'_, '_> {
    pub(super) fn collection(&mut self, text: &str) -> Resolved<Collection> {
        let (name, condition) = split_where(text);
        let mut collection = self.whole_collection(name)?;
        let Some(condition) = condition else { return Ok(collection) };
        let condition = self.of_each_member(&collection, condition)?;
        match &mut collection {
            Collection::Cards(query) => {
                let filter = &mut Arc::make_mut(query).filter;
                (filter.condition, filter.is_selective) = (Some(both(filter.condition.take(), condition)), true);
            }
            Collection::Actors(query) => {
                let query = Arc::make_mut(query);
                query.condition = Some(both(query.condition.take(), condition));
            }
        }
        Ok(collection)
    }

    fn whole_collection(&mut self, name: &str) -> Resolved<Collection> {
        let Some(named) = self.compiler.name_of_collection(name) else {
            let known = self.compiler.names_of_collections();
            let error = SyntaxError::new(format!("there is no zone, query or other collection `{}`", clip(name)));
            return Err(error.suggesting(nearest(name, known.iter().map(String::as_str))));
        };
        let (at, env) = (self.at, self.env);
        let cards = |query| Collection::Cards(Arc::new(query));
        let from = |source| cards(CardQuery { source, ..CardQuery::default() });
        Ok(match named {
            Named::CardQuery(id) => Collection::Cards(self.compiled(id, |own| own.named_card_query(at, id, env))?),
            Named::ActorQuery(id) => Collection::Actors(self.compiled(id, |own| own.named_actor_query(at, id, env))?),
            Named::Cards(source) => from(self.visible_source(source, name)?),
            Named::Output(id) => {
                self.need(Visible::RESULTS, "results", "in an effect")?;
                let unknown = || SyntaxError::new(format!("there is no earlier output `{}`", clip(id)));
                from(CardSource::Output(env.output(id).ok_or_else(unknown)?))
            }
            Named::Zone(holder, zone) => {
                let holder = holder.map(|path| self.whole_role(path)).transpose()?;
                cards(CardQuery { holder, zones: vec![zone], ..CardQuery::default() })
            }
            Named::Side(side) => actors(side, None),
            Named::Beside(whose, side) => match self.card_role(&whose.split('.').collect::<Vec<_>>())? {
                Some(_) if matches!(side, Beside::Opposite | Beside::Within) => {
                    return Err(SyntaxError::new("only a unit or a slot has an `opposite` or an `occupant`"));
                }
                Some((role, [])) => from(CardSource::Beside(role, side)),
                _ => {
                    let expression = CollectionValue::IsBeside(self.whole_role(whose)?, side).into();
                    actors(TargetSide::Any, Some(Formula { expression, text: name.into(), has_draws: false }))
                }
            },
        })
    }

    fn whole_role(&self, path: &str) -> Resolved<Role> {
        match self.role(&path.split('.').collect::<Vec<_>>())? {
            Some((role, [])) => Ok(role),
            _ => Err(SyntaxError::new(format!("`{}` is not an actor, such as `owner` or `target`", clip(path)))),
        }
    }

    fn visible_source(&self, source: CardSource, name: &str) -> Resolved<CardSource> {
        let (group, home) = match source {
            CardSource::This => (Visible::CARD, "in the effects of a card"),
            CardSource::Current => (Visible::CARD, "in the effects of a card, and in a query or a loop over cards"),
            CardSource::Event => (Visible::EVENT, "in a reaction"),
            CardSource::Parent => (Visible::PARENT, "in an after-child"),
            _ => (Visible::SELECTION, "in the effects and the `select` of a card or an action that has a `select`"),
        };
        self.need(group, name, home).map(|()| source)
    }

    /// Compiles a named query. Its first error becomes the formula's, so that it is reported only once.
    pub(super) fn compiled<T>(&mut self, id: &str, compile: impl FnOnce(&mut Compiler) -> Option<T>) -> Resolved<T> {
        self.env.deeper().ok_or_else(|| SyntaxError::new(too_deep()))?;
        let known = self.compiler.diagnostics.count();
        compile(self.compiler).ok_or_else(|| match self.compiler.diagnostics.take_error_since(known) {
            Some(problem) => SyntaxError { message: problem.message, suggestion: problem.suggestion },
            None => SyntaxError::new(format!("query `{id}` is faulty")),
        })
    }
}
