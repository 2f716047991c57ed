//! A named effect that has a description of its own, such as "Channel {count} {orb}".

use serde_json::Value;

use super::actors::Who;
use super::scope::Scope;
use super::words::words;
use crate::Magnitude;
use crate::rules::*;
use crate::table::Name;
use crate::template::placeholders;

impl<'a> Scope<'a> {
    pub(super) fn named_clause(self, effect: &'a Effect) -> Option<Words> {
        let call = effect.call.as_ref()?;
        let description = call.description.as_ref()?;
        let (mut clause, mut sized) = (words!(description.clone()), None);
        let members = flatten(std::slice::from_ref(effect));
        for name in placeholders(description).map(|found| found.name) {
            let Some(value) =
                call.arguments.get(name).filter(|value| !value.is_boolean() && clause.argument(name).is_none())
            else {
                continue;
            };
            let member = members.iter().find(|member| self.is_amount_of(member, value)).map(|member| (name, *member));
            clause = match (member, value) {
                (Some(member), _) if sized.is_none_or(|(first, _)| first == name) => {
                    sized = Some(member);
                    clause
                }
                (Some((_, member)), Value::Number(_)) if self.action.is_some() => {
                    clause.with(name, Figure::Variable(Live::Effect(member.node, Shown::Value)))
                }
                (_, Value::String(text)) => clause.with(name, self.argument_name(&call.name, text)),
                (_, other) => clause.with(name, Magnitude::new(other.as_f64().unwrap_or_default())),
            };
        }
        let has_target = placeholders(description).any(|found| found.name == "target");
        clause = clause.with("target", self.object(false));
        if let Some((key, member)) = sized {
            let scope = if member.node == effect.node { self } else { self.below(effect).at(member) };
            clause = scope.with_size_as(key, member, &|_| clause.clone());
        }
        let is_aimed = !matches!(self.target, Who::Owner | Who::Chosen(_)) && !effect.is_once;
        if is_aimed && !has_target && call.is_beside("target") {
            clause = words!("{effect} on {target}", effect = clause, target = self.object(false));
        }
        Some(if call.is_beside("repeat") { self.repeated(effect, clause) } else { clause })
    }

    /// Whether the argument is the whole amount of this effect, so that it shows that effect's live number.
    fn is_amount_of(self, effect: &'a Effect, argument: &Value) -> bool {
        match (self.size(effect), argument) {
            ((_, Some(formula)), Value::String(text)) => *formula.text == **text,
            ((Some(sum), None), Value::Number(number)) => {
                number.as_f64().is_some_and(|number| number > 0.0 && sum.base.is(number))
            }
            _ => false,
        }
    }

    /// The display name of whatever has this id.
    fn argument_name(self, call: &Name, id: &str) -> Argument {
        let (rules, names) = (self.rules, &self.rules.names);
        let mut stores = [Store::Status, Store::Modifier, Store::Relic].into_iter();
        let status =
            stores.find_map(|store| Some(names.attachment_id(store, names.attachments[store as usize].id(id)?)));
        let name = status
            .map(|status| self.status_name(status, self.target))
            .or_else(|| Some(&rules.cards[names.cards.id(id)?].action.label.name))
            .or_else(|| Some(self.resource_name(names.resources.id(id)?)))
            .or_else(|| Some(&rules.entities[names.entities.id(id)?].name))
            .or_else(|| Some(&rules.vocabulary.keyword(id)?.label.name));
        match name {
            Some(name) => name.into(),
            None if id.contains(['.', '(', '+', '*', '/']) => {
                self.gap(format_args!("the argument `{id}` of `{call}`"));
                words!("X").into()
            }
            None => Argument::Name(id.into()),
        }
    }
}
