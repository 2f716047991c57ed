//! The text of a card or an intent, with its live numbers.

use serde::Serialize;

use super::clauses::clause;
use super::values::placeholder_value;
use super::{Phrase, Span, Viewer};
use crate::Magnitude;
use crate::Name;
use crate::definitions::{EffectType, ExecutionScope};
use crate::execute::Forecast;
use crate::record::{Account, Translate, fill_into, number_text};
use crate::rules::*;
use crate::state::{ActorId, Card};

/// A text with the numbers behind it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Description {
    /// Ready to show. It is plain text, never markup.
    pub text: String,
    /// The pieces that it is made of, for a scene that words it itself.
    pub phrases: Vec<Phrase>,
    /// Where `text` shows a number, in order, for a scene that styles the numbers.
    pub spans: Vec<Span>,
    /// One for each effect that has a number, in written order.
    pub numbers: Vec<NumberView>,
}

/// One effect's number at its first impact, supposing that every roll fails.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NumberView {
    /// The effect's number in the action, as `{0}` uses it.
    pub index: u32,
    /// The effect's type.
    pub effect: &'static str,
    /// Its `effectId`.
    pub effect_id: Option<Name>,
    /// The number to print: what the effect deals before a capacity, such as block, absorbs any.
    pub value: Magnitude,
    /// What it was before any influence, so that a scene can colour a changed number.
    pub base: Magnitude,
    /// How many times it repeats.
    pub repeat: u32,
    /// Its story, if it is calculated.
    pub account: Option<Account>,
}

impl Description {
    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.text.clear();
        self.spans.clear();
        let (mut bytes, mut start) = (0, 0);
        for phrase in &self.phrases {
            fill_into(&mut self.text, &translate(&phrase.template), |key, before| {
                let Some((key, value)) = phrase.values.get_key_value(key) else {
                    return phrase.names.get(key).map(|name| translate(name));
                };
                (bytes, start) = (before.len(), start + before[bytes..].chars().count());
                self.spans.push(Span { key: key.clone(), start, length: value.chars().count() });
                Some(value.clone())
            });
            self.text.push_str(phrase.ending);
        }
        self.text.truncate(self.text.trim_end().len());
        self.numbers
            .iter_mut()
            .filter_map(|number| number.account.as_mut())
            .for_each(|account| account.localize(translate));
    }
}

struct Writer<'a> {
    rules: &'a Rules,
    forecasts: Vec<Forecast>,
}

impl Viewer<'_> {
    pub(super) fn describe(
        &self,
        actor: ActorId,
        (action, card): (&Action, Option<&Card>),
        target: Option<ActorId>,
    ) -> Description {
        let writer = Writer {
            rules: self.rules,
            forecasts: Forecast::of(self.rules, self.state, actor, (action, card), target),
        };
        let effects = flatten(&action.effects);
        let written = action.description.iter().map(|template| {
            placeholders(template).fold(Phrase::new(template), |phrase, key| match find_placeholder(&effects, key) {
                Some((effect, shown)) => phrase.with_value(key, writer.shown(effect, shown)),
                None => match placeholder_value(&action.values.view(self.rules), key) {
                    Some(value) => phrase.with_value(key, number_text(value)),
                    None => phrase,
                },
            })
        });
        let untold = effects.iter().filter(|effect| action.description.is_none() || effect.node >= FIRST_UNTOLD_NODE);
        let phrases = written.chain(untold.flat_map(|effect| writer.sentence(effect, action))).collect();
        let positions = effects.iter().scan(0, |written, effect| {
            *written += u32::from(!effect.is_inner);
            Some((effect, written.saturating_sub(1)))
        });
        let numbers = positions.filter_map(|(effect, index)| Some(NumberView { index, ..writer.number(effect)? }));
        let numbers = numbers.collect();
        let mut description = Description { phrases, numbers, ..Description::default() };
        description.localize(&str::to_owned);
        description
    }
}

/// Whether it runs whole for each repeat of a parent that deals damage several times.
fn follows_each_hit(effect: &Effect, action: &Action) -> bool {
    let is_parent =
        |candidate: &&Effect| candidate.before.iter().chain(&candidate.after).any(|child| child.node == effect.node);
    let parent = flatten(&action.effects).into_iter().find(is_parent);
    effect.execution_scope != ExecutionScope::OncePerAction
        && effect.distributed().is_none()
        && parent.is_some_and(|parent| parent.kind == EffectType::Damage && !matches!(parent.repeat, Repeat::Fixed(1)))
}

impl Writer<'_> {
    fn forecast(&self, effect: &Effect) -> Option<&Forecast> {
        self.forecasts.iter().find(|forecast| forecast.node == effect.node)
    }

    fn number(&self, effect: &Effect) -> Option<NumberView> {
        let Forecast { repeat, values, account, .. } = self.forecast(effect)?;
        let headline = effect.headline(self.rules, values)?;
        Some(NumberView {
            index: effect.node,
            effect: effect.kind.as_str(),
            effect_id: effect.id.clone(),
            value: headline,
            base: account.as_ref().map_or(headline, |account| account.base),
            repeat: *repeat,
            account: account.clone(),
        })
    }

    fn shown(&self, effect: &Effect, shown: Shown) -> String {
        let default_duration = if let Mutation::Attach { attachment, .. } = effect.mutation {
            Some(self.rules.attachments[attachment].default_duration)
        } else {
            None
        };
        let number = match shown {
            Shown::Value => self.number(effect).map(|number| number.value),
            Shown::Total => self.number(effect).and(self.forecast(effect)).map(|forecast| forecast.total),
            Shown::Repeat => self.forecast(effect).map(|forecast| Magnitude::from(forecast.repeat)),
            Shown::Duration => self
                .forecast(effect)
                .and_then(|forecast| forecast.values.duration.or(default_duration))
                .map(Magnitude::from),
            Shown::Chance => Some(effect.chance * 100.into()),
        };
        number.map_or_else(|| "?".to_owned(), number_text)
    }

    /// Words for an effect whose card has no description of its own.
    fn sentence(&self, effect: &Effect, action: &Action) -> Vec<Phrase> {
        let aim = match (effect.aim, action.targeting) {
            (Aim::Selected, Targeting::Automatic(aim))
                if action.effects.iter().any(|root| root.node == effect.node) =>
            {
                aim
            }
            (aim, _) => aim,
        };
        let Some(clause) = clause(self.rules, effect, aim == Aim::Owner, self.number(effect).is_some()) else {
            return Vec::new();
        };
        let is_split = effect.distributed().is_some() && !matches!(effect.repeat, Repeat::Fixed(1));
        let amount = self.shown(effect, if is_split { Shown::Total } else { Shown::Value });
        let mut phrases = vec![clause.with_value("amount", amount)];
        phrases.extend(match aim {
            Aim::AllEnemies => Some(Phrase::new("to all enemies")),
            Aim::AllAllies => Some(Phrase::new("to all allies")),
            Aim::RandomEnemy => Some(Phrase::new("to a random enemy")),
            Aim::Query { is_group } => {
                Some(Phrase::new(if is_group { "to certain targets" } else { "to a certain target" }))
            }
            Aim::Ranked { resource, highest } => {
                let template =
                    if highest { "to the enemy with the most {name}" } else { "to the enemy with the least {name}" };
                Some(Phrase::new(template).with_name(&self.rules.resources[resource].label.name))
            }
            _ => None,
        });
        if !matches!(effect.repeat, Repeat::Fixed(1)) {
            let template = if is_split { "over {times} hits" } else { "{times} times" };
            phrases.push(Phrase::new(template).with_value("times", self.shown(effect, Shown::Repeat)));
        }
        phrases.extend(follows_each_hit(effect, action).then(|| Phrase::new("for each hit")));
        if effect.chance < 1.0 {
            phrases.push(Phrase::new("({chance}% chance)").with_value("chance", self.shown(effect, Shown::Chance)));
        }
        phrases.extend(effect.condition.as_ref().map(|_| Phrase::new("(conditional)")));
        if let Some(last) = phrases.last_mut() {
            last.ending = ". ";
        }
        phrases
    }
}
