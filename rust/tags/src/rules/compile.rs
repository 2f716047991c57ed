//! Lowers written rules to queries, and refuses those that make no sense.

use super::definition::{
    TagCleanse, TagCombo, TagCooldown, TagGate, TagImmunity, TagInterrupt, TagReplace, TagRuleDefinition, TagThreshold,
};
use super::{Combo, Cooldown, Gate, Immunity, Interrupt, Removal, TagDisplacement, TagRuleId, TagRules, Threshold};
use crate::registry::{Resolver, resolve_list};
use crate::{TagError, TagErrorCode, TagQuery, TagQueryDefinition};

/// Whom a query is asked of.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    /// An actor, which has counts.
    Holder,
    /// An action or effect, which has only a mask.
    Carrier,
}
use Subject::{Carrier, Holder};

struct Compiler<'a, 'r> {
    rule: TagRuleId,
    resolve: &'a mut Resolver<'r>,
    errors: Vec<TagError>,
}

impl TagRules {
    pub(super) fn compile_sections(
        definitions: impl IntoIterator<Item = (String, TagRuleDefinition)>,
        resolve: &mut Resolver,
    ) -> Result<Self, Vec<TagError>> {
        let mut definitions = Vec::from_iter(definitions);
        definitions.sort_by(|a, b| a.0.cmp(&b.0));
        let (mut rules, mut errors) = (Self::default(), Vec::new());
        for (name, definition) in definitions {
            let mut compiler = Compiler { rule: TagRuleId(rules.labels.len() as u32), resolve, errors: Vec::new() };
            if rules.id(&name).is_some() {
                compiler.errors.push(TagError::new(TagErrorCode::DuplicateName, "this rule is declared twice"));
            }
            compiler.add_to(&mut rules, &definition);
            errors.extend(compiler.errors.into_iter().map(|error| error.in_definition(&name)));
            if errors.len() >= crate::error::MAX_ERRORS {
                break;
            }
            rules.labels.push((name, definition.description));
        }
        if errors.is_empty() { Ok(rules) } else { Err(errors) }
    }
}

impl Compiler<'_, '_> {
    fn add_to(&mut self, rules: &mut TagRules, written: &TagRuleDefinition) {
        if *written == (TagRuleDefinition { description: written.description.clone(), ..Default::default() }) {
            self.errors.push(TagError::invalid("a rule needs a section, such as `block`, `immunity` or `cleanse`"));
        }
        rules.blocks.extend(self.section("block", &written.block, Self::gate));
        rules.requirements.extend(self.section("require", &written.require, Self::gate));
        rules.immunities.extend(self.section("immunity", &written.immunity, Self::immunity));
        rules.interrupts.extend(self.section("interrupt", &written.interrupt, Self::interrupt));
        rules.removals.extend(self.section("cleanse", &written.cleanse, Self::cleanse));
        rules.removals.extend(self.section("replace", &written.replace, Self::replace));
        rules.thresholds.extend(self.section("threshold", &written.threshold, Self::threshold));
        rules.combos.extend(self.section("combo", &written.combo, Self::combo));
        rules.cooldowns.extend(self.section("cooldown", &written.cooldown, Self::cooldown));
    }

    fn section<W, C>(
        &mut self,
        field: &str,
        written: &Option<W>,
        compile: fn(&mut Self, &W) -> Result<C, TagError>,
    ) -> Option<C> {
        compile(self, written.as_ref()?).map_err(|error| self.errors.push(error.in_field(field))).ok()
    }

    fn gate(&mut self, written: &TagGate) -> Result<Gate, TagError> {
        needs_one("`actor` or `target`", [&written.actor, &written.target])?;
        Ok(Gate {
            rule: self.rule,
            actions: self.optional("actions", &written.actions, Carrier)?.unwrap_or_default(),
            actor: self.optional("actor", &written.actor, Holder)?.unwrap_or_default(),
            target: self.optional("target", &written.target, Holder)?,
        })
    }

    fn immunity(&mut self, written: &TagImmunity) -> Result<Immunity, TagError> {
        needs_one("`defender` or `attacker`", [&written.defender, &written.attacker])?;
        Ok(Immunity {
            rule: self.rule,
            effects: self.optional("effects", &written.effects, Carrier)?.unwrap_or_default(),
            defender: self.optional("defender", &written.defender, Holder)?.unwrap_or_default(),
            attacker: self.optional("attacker", &written.attacker, Holder)?.unwrap_or_default(),
            pierced_by: self.optional("piercedBy", &written.pierced_by, Carrier)?,
            pierced_by_attacker: self.optional("piercedByAttacker", &written.pierced_by_attacker, Holder)?,
        })
    }

    fn interrupt(&mut self, written: &TagInterrupt) -> Result<Interrupt, TagError> {
        needs_one("`actor`, `byAction` or `byEffect`", [&written.actor, &written.by_action, &written.by_effect])?;
        Ok(Interrupt {
            rule: self.rule,
            actions: self.optional("actions", &written.actions, Carrier)?.unwrap_or_default(),
            actor: self.optional("actor", &written.actor, Holder)?.unwrap_or_default(),
            by_action: self.optional("byAction", &written.by_action, Carrier)?,
            by_effect: self.optional("byEffect", &written.by_effect, Carrier)?,
        })
    }

    fn cleanse(&mut self, written: &TagCleanse) -> Result<Removal, TagError> {
        Ok(Removal {
            outcome: TagDisplacement::Cleansed(self.rule),
            held: self.query("effects", &written.effects, Carrier)?,
            incoming: self.query("by", &written.by, Carrier)?,
        })
    }

    fn replace(&mut self, written: &TagReplace) -> Result<Removal, TagError> {
        let group = self.query("effects", &written.effects, Carrier)?;
        Ok(Removal { outcome: TagDisplacement::Replaced(self.rule), held: group.clone(), incoming: group })
    }

    fn threshold(&mut self, written: &TagThreshold) -> Result<Threshold, TagError> {
        if written.grants.is_empty() {
            return Err(TagError::invalid("a threshold must grant a tag").in_field("grants"));
        }
        Ok(Threshold {
            rule: self.rule,
            when: self.query("when", &written.when, Holder)?,
            grants: resolve_list("grants", &written.grants, self.resolve)?,
        })
    }

    fn combo(&mut self, written: &TagCombo) -> Result<Combo, TagError> {
        if written.steps.len() < 2 {
            return Err(TagError::invalid("a combo has at least two steps").in_field("steps"));
        }
        let steps = written.steps.iter().enumerate().map(|(position, step)| self.query(position, step, Carrier));
        Ok(Combo {
            steps: steps.collect::<Result<_, _>>().map_err(|error| error.in_field("steps"))?,
            rule: self.rule,
            window: written.window.get(),
            broken_by: self.optional("brokenBy", &written.broken_by, Carrier)?,
        })
    }

    fn cooldown(&mut self, written: &TagCooldown) -> Result<Cooldown, TagError> {
        let actions = self.optional("actions", &written.actions, Carrier)?.unwrap_or_default();
        Ok(Cooldown { rule: self.rule, actions, ticks: written.ticks.get() })
    }

    fn optional(
        &mut self,
        field: &str,
        written: &Option<TagQueryDefinition>,
        subject: Subject,
    ) -> Result<Option<TagQuery>, TagError> {
        written.as_ref().map(|written| self.query(field, written, subject)).transpose()
    }

    fn query(
        &mut self,
        field: impl ToString,
        written: &TagQueryDefinition,
        subject: Subject,
    ) -> Result<TagQuery, TagError> {
        let error = match TagQuery::compile_with(written, self.resolve) {
            Ok(query) if query.is_empty() => TagError::invalid("this query asks nothing"),
            Ok(query) if subject == Carrier && query.needs_counts() => {
                TagError::invalid("an action or effect has no counts, so `exact`, `atLeast` and `atMost` cannot apply")
            }
            Ok(query) => return Ok(query),
            Err(error) => error,
        };
        Err(error.in_field(field))
    }
}

fn needs_one<const N: usize>(fields: &str, written: [&Option<TagQueryDefinition>; N]) -> Result<(), TagError> {
    if written.into_iter().any(Option::is_some) {
        Ok(())
    } else {
        Err(TagError::invalid(format!("this needs {fields}")))
    }
}
