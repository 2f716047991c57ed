//! The effect that changes a value, a stat or a local.

use crate::compile::compiler::Compiler;
use crate::compile::formula::environment::{Environment, Visible};
use crate::compile::place::Place;
use crate::definitions::*;
use crate::formula::Expression;
use crate::rules::*;

impl Compiler<'_> {
    pub(super) fn change_value(
        &mut self,
        at: &Place,
        (effect, fields): (&EffectDefinition, &ChangeValueEffect),
        env: Environment,
    ) -> Option<Mutation> {
        let cards = self
            .optional(at, "cards", fields.cards.as_deref(), |compiler, at, cards| compiler.card_query(at, cards, env));
        let env =
            if fields.cards.is_some() { Environment { visible: env.visible | Visible::CARD, ..env } } else { env };
        let amount =
            self.diagnostics.require(fields.value.as_ref(), at, "the effect needs a number to change its variable by");
        let amount = amount.and_then(|amount| self.rolled_amount(&at.field("value"), amount, env));
        let text = self.diagnostics.require(fields.variable.as_deref(), at, "CHANGE_VALUE needs a `variable`")?;
        let variable = self.writable(&at.field("variable"), text, env)?;
        let is_of_card = match variable {
            Writable::Own(value) => value.is_of_card,
            Writable::Card(_) | Writable::EventCard(_) => true,
            Writable::Attachments(..) | Writable::Stat(..) | Writable::Local(_) => false,
        };
        self.diagnostics.ensure(
            is_of_card || fields.lifetime != Some(ChangeLifetime::UntilPlayed),
            &at.field("lifetime"),
            "only a change to a card can last until it is played",
        );
        self.diagnostics.ensure(
            fields.cards.is_none() || matches!(variable, Writable::Card(_)),
            &at.field("variable"),
            "with `cards`, the variable is `card.values.<name>`",
        );
        if let Writable::Local(_) = variable {
            let unused = [
                ("lifetime", fields.lifetime.is_some()),
                ("outputId", effect.output_id.is_some()),
                ("chainedEffects", !effect.chained_effects.is_empty()),
            ];
            self.diagnostics.refuse_unused(at, "a change that lasts only for the action", &unused);
        }
        let ChangeValueEffect { operation, lifetime, .. } = *fields;
        let edit = ValueEdit { variable, text: text.into(), operation, amount: amount?, lifetime, cards: cards? };
        Some(Mutation::Value(Box::new(edit)))
    }

    fn writable(&mut self, at: &Place, text: &str, env: Environment) -> Option<Writable> {
        // The effect that works out a value is the one place that may name it while it is pending.
        let pending = self.own_values.as_mut().map(|own| std::mem::take(&mut own.pending));
        let formula = self.formula(at, text, env);
        self.own_values.iter_mut().zip(pending).for_each(|(own, pending)| own.pending = pending);
        // The catalog finds what is changed by such plain paths alone.
        let is_plain = !text.contains(['(', ')'])
            && !text.ends_with(['"', '\'', ' '])
            && text.trim_start() == text
            && !self.catalog.named_formulas.contains_key(text);
        let is_action = self.own_values.as_ref().is_some_and(|own| own.kind == SourceKind::Action);
        let message = match formula?.expression {
            Expression::Variable(variable) if is_plain => match Writable::of(&variable) {
                Some(writable) => return Some(writable),
                None => "only a value, a stat or a local can be changed",
            },
            Expression::Number(_) if is_action && is_plain && text.starts_with("values.") => {
                "an action cannot keep a change to its values; give the value to its actor, and change `owner.values.<name>`"
            }
            Expression::Variable(_)
            | Expression::Number(_)
            | Expression::Unary(..)
            | Expression::Binary(..)
            | Expression::If(_) => {
                "expected a variable by itself, such as `values.hit`, `target.stats.speed` or `locals.roll`"
            }
        };
        self.diagnostics.refuse(at, message)
    }
}
