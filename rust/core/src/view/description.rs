//! The text of a card or an intent, with its live numbers.

use serde::Serialize;

use super::keyword::Explanations;
use super::phrase::{Reading, print};
use super::{KeywordView, Phrase, Span, Viewer};
use crate::execute::Forecast;
use crate::record::{Account, Translate};
use crate::rules::*;
use crate::state::{ActorId, Card};
use crate::text::Subject;
use crate::{Magnitude, Name};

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
    /// What it mentions, for a tooltip. It is empty unless translated [`with_keywords`](Translate::with_keywords).
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keywords: Vec<KeywordView>,
    #[serde(skip)]
    explanations: Explanations,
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
    /// The resource that it changes, or the status that it applies.
    pub subject: Option<Name>,
    /// The number to print: what the effect deals before a capacity, such as block, absorbs any.
    pub value: Magnitude,
    /// Where `random` decides it, the most that it can be; `value` is then the least.
    pub maximum: Magnitude,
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
        (self.text, self.spans) = print(&self.phrases, translate);
        self.keywords = self.explanations.views(translate);
        self.numbers
            .iter_mut()
            .filter_map(|number| number.account.as_mut())
            .for_each(|account| account.localize(translate));
    }
}

/// The live numbers of one action.
struct Numbers<'a> {
    rules: &'a Rules,
    effects: Vec<&'a Effect>,
    forecasts: Vec<Forecast>,
}

impl Viewer<'_> {
    pub(super) fn describe(
        &self,
        actor: ActorId,
        subject: Subject,
        card: Option<&Card>,
        target: Option<ActorId>,
    ) -> Description {
        let (rules, action) = (self.rules, subject.action);
        let forecasts = Forecast::of(rules, self.state, actor, (action, card), target);
        let numbers = Numbers { rules, effects: flatten(&action.effects), forecasts };
        let number = |live| match live {
            Live::Effect(node, shown) => numbers.shown(node, shown),
            Live::Value(name) => Some([self.value_of_action(action, card, name)?; 2]),
            Live::Between(one, other) => Some([one, other]),
            Live::Stacks | Live::Duration | Live::SignedDuration => None,
        };
        let reading = Reading { number: &number, shows_asides: self.state.fight().is_some() };
        let phrases = reading.phrases(&rules.action_text(subject).sentences);
        let (text, spans) = print(&phrases, Translate::NONE);
        let explanations = Explanations(rules.action_explanations(subject).clone());
        Description { text, phrases, spans, numbers: numbers.views(), keywords: Vec::new(), explanations }
    }
}

impl Numbers<'_> {
    fn forecast(&self, effect: &Effect) -> Option<&Forecast> {
        self.forecasts.iter().find(|forecast| forecast.node == effect.node)
    }

    fn views(&self) -> Vec<NumberView> {
        let view = |(effect, index): (&&Effect, u32)| {
            let Forecast { repeat, account, .. } = self.forecast(effect).filter(|_| effect.local().is_none())?;
            let [headline, maximum] = self.shown(effect.node, Shown::Value)?;
            Some(NumberView {
                index,
                effect: effect.kind.as_str(),
                effect_id: effect.id.clone(),
                subject: match effect.mutation {
                    Mutation::Resource { resource, .. } => Some(self.rules.names.resources[resource].clone()),
                    Mutation::Attach { attachment, .. } => Some(self.rules.attachments[attachment].label.id.clone()),
                    _ => None,
                },
                value: headline,
                maximum,
                base: account.as_ref().map_or(headline, |account| account.base),
                repeat: *repeat,
                account: account.clone(),
            })
        };
        let positions = self.effects.iter().scan(0, |written, effect| {
            *written += u32::from(!effect.is_inner);
            Some((effect, written.saturating_sub(1)))
        });
        positions.filter_map(view).collect()
    }

    /// The least and the most that it can be.
    fn shown(&self, node: u32, shown: Shown) -> Option<[Magnitude; 2]> {
        let effect = self.effects[self.effects.binary_search_by_key(&node, |effect| effect.node).ok()?];
        let range = |number: &dyn Fn(&Forecast) -> Option<Magnitude>| self.forecast(effect)?.range(number);
        let headline = |forecast: &Forecast| effect.headline(self.rules, &forecast.values);
        match shown {
            Shown::Value => range(&headline),
            Shown::Total => range(&|forecast| headline(forecast).and(Some(forecast.total))),
            Shown::Repeat => range(&|forecast| Some(forecast.repeat.into())),
            Shown::Duration => range(&|forecast| match effect.mutation {
                Mutation::Attach { attachment, .. } => {
                    Some(forecast.values.duration.unwrap_or(self.rules.attachments[attachment].default_duration).into())
                }
                _ => forecast.values.duration.map(Magnitude::from),
            }),
            Shown::Chance => Some([effect.chance * 100.into(); 2]),
        }
    }
}
