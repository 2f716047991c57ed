//! Words for what has been counted of past events: "Attacks played this turn".

use super::actors::Who;
use super::scope::Scope;
use super::sum::Expr;
use super::tags::{Agreement, CARD, Labels};
use super::words::{named, one, words};
use crate::Magnitude;
use crate::formula::Binary;
use crate::rules::*;

impl<'a> Scope<'a> {
    /// A description does not say whose events it counts, so only the owner's have words.
    fn series(self, expression: &Expr) -> Option<&'a Series> {
        let Expr::Variable(Variable::Actor(role, ActorValue::History(id))) = *expression else { return None };
        matches!(self.role(role)?, Who::Owner).then(|| &self.rules.histories.series[id])
    }

    fn events(self, history: &HistoryRule, narrowing: Narrowing, agreement: &Agreement) -> Option<Words> {
        let description = history.description.as_ref()?;
        let required = match narrowing {
            Narrowing::All => Vec::new(),
            Narrowing::Tag(tag) if description.contains("{cards}") => vec![tag],
            Narrowing::Tag(_) | Narrowing::Action(_) => return None,
        };
        Some(match (&history.plural, description.contains("{cards}")) {
            (_, true) => words!(
                description.clone(),
                cards = self.labelled(&Labels { required, excluded: Vec::new() }, CARD, agreement)
            ),
            (Some(plural), false) => agreement.noun([description, plural]),
            (None, false) => named(description),
        })
    }

    /// The events of a history over their span. `is_sum` says which kind is wanted: one with an `amount`, or a count.
    pub(super) fn past_events(self, expression: &Expr, agreement: &Agreement, is_sum: bool) -> Option<Words> {
        let series = self.series(expression).filter(|series| series.history.amount.is_some() == is_sum)?;
        Some(words!(span_template(series.span)?, things = self.events(&series.history, series.narrowing, agreement)?))
    }

    /// "you have played at least 3 cards this turn", for a description of a noun and a participle.
    pub(super) fn past_deed(self, expression: &Expr, relation: Binary, number: Magnitude) -> Option<Words> {
        let Series { history, narrowing, span } = self.series(expression)?;
        let (noun, verb) = history.description.as_ref()?.split_once(' ').filter(|(_, verb)| !verb.contains(' '))?;
        let plural = history.plural.as_ref().map_or(Some(noun), |plural| plural.strip_suffix(verb))?.trim_end();
        let required = match (*narrowing, noun) {
            (Narrowing::All, _) => Vec::new(),
            (Narrowing::Tag(tag), "{cards}") => vec![tag],
            _ => return None,
        };
        let labels = Labels { required, excluded: Vec::new() };
        let things = match (&history.amount, noun, relation.presence(number)) {
            (Some(_), _, Some(true)) => named(&noun.into()),
            (_, "{cards}", _) => self.how_many(relation, number, &|count| Some(self.labelled(&labels, CARD, count)))?,
            (Some(_), ..) => self.how_many(relation, number, &|_| Some(named(&noun.into())))?,
            (None, ..) => self.how_many(relation, number, &|count| Some(count.noun([noun, plural])))?,
        };
        let is_over = matches!(span, HistorySpan::PreviousTurn | HistorySpan::PreviousRound);
        let [you, other] = if is_over { ["you had", "{actor} had"] } else { ["you have", "{actor} has"] };
        let forms = [you, other].map(|subject| format!("{subject} {verb} {{things}}"));
        let deed = self.about(Who::Owner, [&forms[0], &forms[1]]).with("things", things);
        Some(words!(span_template(*span)?, things = deed))
    }

    /// "the last card played was an Attack".
    pub(super) fn last_event(self, expression: &Expr, holds: bool) -> Option<Words> {
        let Series { history, narrowing: Narrowing::Tag(tag), span: HistorySpan::Latest(1) } =
            self.series(expression)?
        else {
            return None;
        };
        let is_of_cards = history.amount.is_none() && history.description.as_ref()?.contains("{cards}");
        let kind = one(self.labelled(&Labels { required: vec![*tag], excluded: Vec::new() }, CARD, &Agreement::One));
        let template = if holds { "the last {event} was {kind}" } else { "the last {event} was not {kind}" };
        is_of_cards.then_some(words!(
            template,
            event = self.events(history, Narrowing::All, &Agreement::One)?,
            kind = kind
        ))
    }
}

fn span_template(span: HistorySpan) -> Option<&'static str> {
    Some(match span {
        HistorySpan::Turn => "{things} this turn",
        HistorySpan::Round => "{things} this round",
        HistorySpan::Encounter => "{things} this fight",
        HistorySpan::Run => "{things} this run",
        HistorySpan::PreviousTurn => "{things} last turn",
        HistorySpan::PreviousRound => "{things} last round",
        HistorySpan::Latest(_) => return None,
    })
}
