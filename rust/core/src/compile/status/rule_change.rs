//! The changes that statuses, modifiers, relics and cards make to the rules.

use crate::compile::compiler::{Compiler, is_identifier, name};
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

/// The engine's rules that need no id.
const PLAIN_RULES: [(&str, RuleKey); 4] = [
    ("x", RuleKey::X),
    ("shows_intent", RuleKey::ShowsIntent),
    ("price", RuleKey::Price(None)),
    ("free_moves", RuleKey::FreeMoves),
];
const FAMILIES: [&str; 8] =
    ["capacity", "choices", "constraint", "count", "influence", "price", "shows_contents", "shows_order"];

impl Compiler<'_> {
    /// `host` is what the formulas see of the definition: [`Visible::CARD`] or [`Visible::HOLDER`].
    pub(crate) fn rule_changes(&mut self, at: &Place, changes: &RuleChanges, host: Visible) -> Option<Vec<RuleChange>> {
        let at = &at.field("rules");
        let compiled = changes.iter().map(|(name, change)| self.rule_change(&at.field(name), name, change, host));
        compiled.collect::<Vec<_>>().into_iter().collect()
    }

    fn rule_key(&mut self, at: &Place, name: &str) -> Option<RuleKey> {
        let Some((family, id)) = name.split_once('.') else {
            let plain = PLAIN_RULES.iter().find(|(plain, _)| plain.eq_ignore_ascii_case(name)).map(|(_, key)| *key);
            return self.names.rules.id(name).map(RuleKey::Named).or(plain).or_else(|| {
                let known = self.names.rules.texts().chain(PLAIN_RULES.map(|(plain, _)| plain));
                self.diagnostics.unknown(at, "rule", name, known)
            });
        };
        match family {
            "capacity" => self.zone_id(at, id).map(RuleKey::Capacity),
            "shows_contents" => self.zone_id(at, id).map(RuleKey::ShowsContents),
            "shows_order" => self.zone_id(at, id).map(RuleKey::ShowsOrder),
            "count" => self.invocable_flow(at, id, Invocation::Effect).map(RuleKey::Count),
            "choices" => self.find(at, "reward pool", |names| &names.pools, id).map(RuleKey::Choices),
            "price" => self.find(at, "reward pool", |names| &names.pools, id).map(Some).map(RuleKey::Price),
            "constraint" => self.find(at, "constraint", |names| &names.constraints, id).map(RuleKey::Constraint),
            "influence" => {
                let has_it = |store: &Store| self.names.attachments[*store as usize].id(id).is_some();
                let store = [Store::Status, Store::Modifier, Store::Relic].into_iter().find(has_it);
                self.attachment_id(at, store.unwrap_or(Store::Status), id).map(RuleKey::Influence)
            }
            _ => self.diagnostics.unknown(at, "family of rules", family, FAMILIES),
        }
    }

    fn rule_change(
        &mut self,
        at: &Place,
        name: &str,
        change: &RuleChangeDefinition,
        host: Visible,
    ) -> Option<RuleChange> {
        let (key, visible) = (self.rule_key(at, name), host | Visible::TARGET);
        let filter = self.tag_filter(at, &change.required_tags, &change.excluded_tags);
        let condition = self.optional_formula(at, ("condition", &change.condition), visible);
        let zones = self.each(at, "zoneIds", &change.zone_ids, |compiler, at, id| compiler.zone_id(at, id));
        let (operation, field, value) = match (&change.add, &change.multiply, &change.set) {
            (Some(value), None, None) => (RuleOperation::Add, "add", value),
            (None, Some(value), None) => (RuleOperation::Multiply, "multiply", value),
            (None, None, Some(value)) => (RuleOperation::Set, "set", value),
            _ => return self.diagnostics.refuse(at, "give one of `add`, `multiply` and `set`"),
        };
        let value = self.number_or_formula(&at.field(field), value, visible.into());
        let (key, value, condition) = (key?, value?, condition?);
        let has_tags = matches!(key, RuleKey::X | RuleKey::Count(_) | RuleKey::Influence(_) | RuleKey::Constraint(_));
        let unused = [
            ("requiredTags", !change.required_tags.is_empty() && !has_tags),
            ("excludedTags", !change.excluded_tags.is_empty() && !has_tags),
            ("condition", condition.is_some() && key.is_about_sight()),
        ];
        self.diagnostics.refuse_unused(at, format_args!("the rule `{name}`"), &unused);
        let is_on_card = host == Visible::CARD;
        self.diagnostics.refuse_unused(
            at,
            "what is no card",
            &[("zoneIds", !change.zone_ids.is_empty() && !is_on_card)],
        );
        if key.is_about_sight() {
            self.diagnostics.ensure(!is_on_card, at, "only a status, a modifier or a relic changes what is shown");
            let is_literal = operation == RuleOperation::Set && value.formula.is_none();
            let is_sound = is_literal && (value.flat == 0.0 || value.flat == 1.0);
            self.diagnostics.ensure(is_sound, at, format_args!("`{name}` can only be `set` to 0 or 1"));
            if let RuleKey::ShowsContents(zone) | RuleKey::ShowsOrder(zone) = key {
                let message = "a zone cannot be hidden if its cards are played from it, or trigger in order";
                self.diagnostics.ensure(value.flat > 0.0 || !self.mode.exposed_zones.contains(&zone), at, message);
            }
        }
        Some(RuleChange { key, operation, value, subject: change.subject, filter, condition, zones: zones? })
    }

    pub(crate) fn named_rule(&mut self, at: &Place, rule: &NamedRule) -> Option<DeclaredRule> {
        let is_free = PLAIN_RULES.iter().all(|(plain, _)| !plain.eq_ignore_ascii_case(at.id()));
        self.diagnostics.ensure(is_free, at, format_args!("`{}` is one of the engine's rules", at.id()));
        let is_name = is_identifier(at.id());
        self.diagnostics.ensure(is_name, at, "the id of a rule has up to 64 letters, digits and `_`");
        let described = if let NamedRule::Described(described) = rule { Some(described) } else { None };
        let description = described.and_then(|rule| name(&rule.description));
        let message = "the description of a rule needs `{change}`";
        self.diagnostics.ensure(
            description.as_ref().is_none_or(|text| text.contains("{change}")),
            &at.field("description"),
            message,
        );
        let name = described.and_then(|rule| name(&rule.display_name)).unwrap_or_else(|| at.id().into());
        Some(DeclaredRule { value: rule.value(), name, description })
    }
}
