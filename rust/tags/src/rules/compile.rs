//! Lowers written rules to queries, and refuses those that make no sense.

use super::definition::*;
use super::removal::{Group, RemovalKind};
use super::{
    Combo, Cooldown, Downgrade, Gate, Immunity, Interrupt, Removal, Suspension, TagRuleId, TagRules, Threshold,
};
use crate::query::{CARRIED, Operand};
use crate::registry::{Resolver, resolve_list};
use crate::{Magnitude, TagError, TagErrorCode, TagId, TagMask, TagQuery, TagQueryDefinition, TagTrackId};

/// What the rules are compiled for.
#[derive(Clone, Copy)]
pub(super) enum Host<'a> {
    /// A tag file, with a way to find its tracks.
    Tracks(&'a dyn Fn(&str) -> Result<TagTrackId, TagError>),
    /// An engine that has no tracks, with a way to check the names of values.
    Engine(&'a dyn Fn(&str) -> Result<(), String>),
}

/// Whom a query is asked of.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    /// A unit, with its counts and values.
    Unit,
    /// A unit, on account of an action or effect whose numbers can be read too.
    Party,
    /// An action or effect, with its tags and numbers.
    Carrier,
    /// The tags of an action or effect alone.
    Kind,
}
use Subject::{Carrier, Kind, Party, Unit};

struct Compiler<'a, 'r> {
    rule: TagRuleId,
    host: Host<'a>,
    resolve: &'a mut Resolver<'r>,
    compared: TagMask,
    errors: Vec<TagError>,
}

impl TagRules {
    pub(super) fn compile_sections(
        definitions: impl IntoIterator<Item = (String, TagRuleDefinition)>,
        resolve: &mut Resolver,
        host: Host,
    ) -> Result<Self, Vec<TagError>> {
        let mut definitions = Vec::from_iter(definitions);
        definitions.sort_by(|a, b| a.0.cmp(&b.0));
        let (mut rules, mut errors) = (Self::default(), Vec::new());
        for (name, definition) in definitions {
            let rule = TagRuleId(rules.labels.len() as u32);
            let mut compiler = Compiler { rule, host, resolve, compared: TagMask::new(), errors: Vec::new() };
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
        rules.note_action_inputs();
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
        rules.exclusions.extend(self.section("exclusive", &written.exclusive, Self::exclusive));
        rules.immunities.extend(self.section("immunity", &written.immunity, Self::immunity));
        rules.downgrades.extend(self.section("downgrade", &written.downgrade, Self::downgrade));
        rules.suspensions.extend(self.section("suspend", &written.suspend, Self::suspend));
        rules.interrupts.extend(self.section("interrupt", &written.interrupt, Self::interrupt));
        rules.removals.extend(self.section("cleanse", &written.cleanse, Self::cleanse));
        rules.removals.extend(self.section("replace", &written.replace, Self::replace));
        rules.thresholds.extend(self.section("threshold", &written.threshold, Self::threshold));
        rules.combos.extend(self.section("combo", &written.combo, Self::combo));
        rules.cooldowns.extend(self.section("cooldown", &written.cooldown, Self::cooldown));
        rules.compared.union_with(&self.compared);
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
            actor: self.optional("actor", &written.actor, Party)?.unwrap_or_default(),
            target: self.optional("target", &written.target, Party)?,
        })
    }

    fn exclusive(&mut self, written: &TagExclusive) -> Result<(TagRuleId, TagQuery), TagError> {
        Ok((self.rule, self.optional("actions", &written.actions, Kind)?.unwrap_or_default()))
    }

    fn immunity(&mut self, written: &TagImmunity) -> Result<Immunity, TagError> {
        needs_one("`defender` or `attacker`", [&written.defender, &written.attacker])?;
        Ok(Immunity {
            rule: self.rule,
            effects: self.optional("effects", &written.effects, Carrier)?.unwrap_or_default(),
            defender: self.optional("defender", &written.defender, Party)?.unwrap_or_default(),
            attacker: self.optional("attacker", &written.attacker, Party)?.unwrap_or_default(),
            pierced_by: self.optional("piercedBy", &written.pierced_by, Carrier)?,
            pierced_by_attacker: self.optional("piercedByAttacker", &written.pierced_by_attacker, Party)?,
        })
    }

    fn downgrade(&mut self, written: &TagDowngrade) -> Result<Downgrade, TagError> {
        let Host::Tracks(find_track) = self.host else { return Err(needs_tracks("`downgrade`")) };
        if written.steps.is_none() {
            needs_one("`defender`, `attacker` or `steps`", [&written.defender, &written.attacker])?;
        }
        let mut grades = Vec::new();
        for (position, name) in written.grades.iter().enumerate() {
            let grade = find_track(name).and_then(|grade| match grades.contains(&grade) {
                true => Err(TagError::new(TagErrorCode::DuplicateName, format!("`{name}` is a grade twice"))),
                false => Ok(grade),
            });
            grades.push(grade.map_err(|error| error.in_item("grades", position))?);
        }
        if grades.len() < 2 {
            return Err(TagError::invalid("a downgrade has at least two grades").in_field("grades"));
        }
        let steps = written.steps.as_ref().map(|steps| Operand::compile(steps, self.resolve)).transpose();
        let steps = steps.map_err(|error| error.in_field("steps"))?.unwrap_or(Operand::Number(Magnitude::MAX));
        if matches!(steps, Operand::Number(steps) if steps < 1.0 || !steps.is_whole()) {
            return Err(TagError::invalid("`steps` is a whole number from 1, or the name of a value").in_field("steps"));
        }
        Ok(Downgrade {
            grades,
            defender: self.optional("defender", &written.defender, Party)?.unwrap_or_default(),
            attacker: self.optional("attacker", &written.attacker, Party)?.unwrap_or_default(),
            pierced_by: self.optional("piercedBy", &written.pierced_by, Carrier)?,
            steps,
        })
    }

    fn suspend(&mut self, written: &TagSuspend) -> Result<Suspension, TagError> {
        let Host::Tracks(_) = self.host else { return Err(needs_tracks("`suspend`")) };
        Ok(Suspension {
            effects: self.query("effects", &written.effects, Kind)?,
            when: self.query("when", &written.when, Unit)?,
        })
    }

    fn interrupt(&mut self, written: &TagInterrupt) -> Result<Interrupt, TagError> {
        needs_one("`actor`, `byAction` or `byEffect`", [&written.actor, &written.by_action, &written.by_effect])?;
        let actor = if written.by_action.is_some() || written.by_effect.is_some() { Party } else { Unit };
        Ok(Interrupt {
            rule: self.rule,
            actions: self.optional("actions", &written.actions, Kind)?.unwrap_or_default(),
            actor: self.optional("actor", &written.actor, actor)?.unwrap_or_default(),
            by_action: self.optional("byAction", &written.by_action, Carrier)?,
            by_effect: self.optional("byEffect", &written.by_effect, Carrier)?,
        })
    }

    fn cleanse(&mut self, written: &TagCleanse) -> Result<Removal, TagError> {
        self.only_with_tracks([("limit", written.limit.is_some())])?;
        let limit = written.limit.map_or(usize::MAX, |limit| limit.get() as usize);
        Ok(Removal {
            rule: self.rule,
            held: self.query("effects", &written.effects, Carrier)?,
            incoming: self.query("by", &written.by, Carrier)?,
            kind: RemovalKind::Cleanse { limit, thresholds: Vec::new() },
        })
    }

    fn replace(&mut self, written: &TagReplace) -> Result<Removal, TagError> {
        let TagReplace { ref effects, limit, keep, ref strength, renew, max_ticks, per_source } = *written;
        self.only_with_tracks([
            ("limit", limit.is_some()),
            ("keep", keep.is_some_and(|keep| keep != TagKeep::Newer)),
            ("renew", renew.is_some()),
            ("perSource", per_source),
        ])?;
        let keep = keep.unwrap_or(if renew.is_some() { TagKeep::Older } else { TagKeep::Newer });
        let not_carried = || TagError::invalid(format!("a `strength` is a carried number, written `{CARRIED}<name>`"));
        let strength = match (keep, strength) {
            (TagKeep::Stronger, Some(name)) => Operand::named(name, &mut |_| Err(not_carried())),
            (TagKeep::Stronger, None) | (_, Some(_)) => {
                Err(TagError::invalid("`\"keep\": \"stronger\"` and `strength` need each other"))
            }
            (_, None) => Ok(Operand::Number(Magnitude::ZERO)),
        };
        if max_ticks.is_some() && renew.is_none() {
            return Err(TagError::invalid("`maxTicks` needs a `renew` to limit").in_field("maxTicks"));
        }
        let group = Group {
            limit: limit.map_or(1, |limit| limit.get() as usize),
            keep,
            strength: strength.map_err(|error| error.in_field("strength"))?,
            renew,
            max_ticks: max_ticks.map(u32::from),
            is_per_source: per_source,
        };
        let members = self.query("effects", effects, Carrier)?;
        Ok(Removal { rule: self.rule, held: members.clone(), incoming: members, kind: RemovalKind::Replace(group) })
    }

    fn threshold(&mut self, written: &TagThreshold) -> Result<Threshold, TagError> {
        if written.grants.is_empty() {
            return Err(TagError::invalid("a threshold must grant a tag").in_field("grants"));
        }
        Ok(Threshold {
            rule: self.rule,
            when: self.query("when", &written.when, Unit)?,
            until: self.optional("until", &written.until, Unit)?,
            grants: resolve_list("grants", &written.grants, self.resolve)?,
            tags: resolve_list("tags", &written.tags, self.resolve)?,
            ..Threshold::default()
        })
    }

    fn combo(&mut self, written: &TagCombo) -> Result<Combo, TagError> {
        if written.steps.len() < 2 {
            return Err(TagError::invalid("a combo has at least two steps").in_field("steps"));
        }
        let steps = written.steps.iter().enumerate().map(|(position, step)| self.query(position, step, Kind));
        Ok(Combo {
            steps: steps.collect::<Result<_, _>>().map_err(|error| error.in_field("steps"))?,
            rule: self.rule,
            window: written.window.get(),
            broken_by: self.optional("brokenBy", &written.broken_by, Kind)?,
        })
    }

    fn cooldown(&mut self, written: &TagCooldown) -> Result<Cooldown, TagError> {
        let effects = self.optional("effects", &written.effects, Kind)?;
        let actions = self.optional("actions", &written.actions, Kind)?.or(effects.is_none().then(TagQuery::default));
        Ok(Cooldown { rule: self.rule, actions, effects, ticks: written.ticks.get() })
    }

    /// Takes each field with whether it is written.
    fn only_with_tracks<const N: usize>(&self, fields: [(&str, bool); N]) -> Result<(), TagError> {
        match (self.host, fields.into_iter().find(|(_, is_written)| *is_written)) {
            (Host::Engine(_), Some((field, _))) => Err(needs_tracks(format_args!("`{field}`")).in_field(field)),
            _ => Ok(()),
        }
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
        let mut names = Vec::new();
        let query = TagQuery::compile_with(written, &mut |name| {
            (self.resolve)(name).inspect(|tag| names.push((*tag, name.to_owned())))
        });
        query.and_then(|query| self.checked(query, subject, &names)).map_err(|error| error.in_field(field))
    }

    /// `names` has each of the query's tags as it was written.
    fn checked(&mut self, query: TagQuery, subject: Subject, names: &[(TagId, String)]) -> Result<TagQuery, TagError> {
        let (inputs, is_unit) = (query.inputs(), matches!(subject, Unit | Party));
        if query.is_empty() {
            return Err(TagError::invalid("this query asks nothing"));
        } else if !is_unit && !inputs.counts.is_empty() {
            let message = "an action or effect has no counts, so `exact`, `atLeast` and `atMost` cannot apply";
            return Err(TagError::invalid(message));
        } else if !is_unit && !inputs.values.is_empty() {
            return Err(TagError::invalid(format!("an action or effect has only numbers called `{CARRIED}<name>`")));
        }
        if let Host::Engine(check_value) = self.host {
            if let Some(name) = inputs.carried {
                return Err(needs_tracks(format_args!("`{CARRIED}{name}`")));
            }
            let mut compared = names.iter().filter(|(tag, _)| inputs.values.contains(*tag));
            compared.try_for_each(|(_, name)| check_value(name)).map_err(TagError::invalid)?;
        }
        self.compared.union_with(&inputs.values);
        match (subject, inputs.carried) {
            (Kind, Some(name)) => Err(TagError::invalid(format!("this is asked of tags only, not `{CARRIED}{name}`"))),
            (Unit, _) => query.without_carried(),
            _ => Ok(query),
        }
    }
}

fn needs_tracks(what: impl std::fmt::Display) -> TagError {
    TagError::invalid(format!("{what} works on tracks, which only a tag file has"))
}

fn needs_one<const N: usize>(fields: &str, written: [&Option<TagQueryDefinition>; N]) -> Result<(), TagError> {
    if written.into_iter().any(Option::is_some) {
        Ok(())
    } else {
        Err(TagError::invalid(format!("this needs {fields}")))
    }
}
