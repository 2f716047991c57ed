//! The text of units, auras and bonuses.

use super::actors::Who;
use super::scope::Scope;
use super::words::{AND, list, named, words};
use crate::Magnitude;
use crate::rules::*;

impl<'a> Scope<'a> {
    /// The entity of the card's own unit, also if it is played face down.
    fn unit_of(self, action: &Action) -> Option<&'a Entity> {
        action.board.as_ref()?.unit?;
        Some(&self.rules.entities[self.rules.names.entities.id(&action.label.id)?])
    }

    fn is_units_own(self, status: AttachmentId, action: &Action) -> bool {
        self.rules.attachments[status].label.id.strip_suffix(".rules") == Some(&*action.label.id)
    }

    /// What a card has to do with the board, before its effects: how it is played, and its unit's keywords.
    pub(super) fn board_keywords(self, action: &'a Action) -> Vec<Words> {
        let Some(play) = &action.board else { return Vec::new() };
        let mut clauses = Vec::from_iter(play.is_face_down.then(|| words!("Face down")));
        clauses.extend(play.sacrifice.iter().map(|Sacrifice { count, targets }| {
            let units = targets.as_deref().and_then(|query| self.actor_noun(query, *count > 1));
            let units = units.unwrap_or_else(|| words!(if *count > 1 { "units" } else { "unit" }));
            words!("Sacrifice {count} {actors}", count = *count as u32, actors = units)
        }));
        let statuses = self.unit_of(action).into_iter().flat_map(|unit| &unit.statuses);
        for &(status, stacks) in statuses.filter(|(status, _)| !self.is_units_own(*status, action)) {
            let name = self.mention(status, Who::It, Values { stacks: Some(stacks), ..Values::default() });
            clauses.push(if stacks == 1 {
                named(name)
            } else {
                words!("{name} {count}", name = name, count = Magnitude::from(stacks))
            });
        }
        clauses
    }

    /// The sentences of its unit's triggers and auras.
    pub(super) fn unit_rules(self, action: &'a Action) -> Vec<Words> {
        let mut statuses = self.unit_of(action).into_iter().flat_map(|unit| &unit.statuses);
        let Some(&(status, _)) = statuses.find(|(status, _)| self.is_units_own(*status, action)) else {
            return Vec::new();
        };
        Scope::new(self.rules, self.findings, Voice::It).status_text(status)
    }

    /// "+1 attack and +1 Health".
    pub(super) fn bonus_list(self, rule: &AttachmentRule, stacks: Magnitude) -> Option<Words> {
        let bonuses = rule.bonuses.iter().map(|&(number, amount)| {
            let name = match number {
                EntityNumber::Stat(stat) => {
                    self.stock(Role::Owner, ActorValue::Stat(stat)).unwrap_or_else(|| words!("a stat"))
                }
                EntityNumber::Resource(resource) => named(self.resource_name(resource)),
            };
            words!(
                if amount * stacks < 0.0 { "-{amount} {name}" } else { "+{amount} {name}" },
                amount = (amount * stacks).abs(),
                name = name
            )
        });
        list(AND, bonuses.collect())
    }

    pub(super) fn bonuses_and_auras(self, rule: &'a AttachmentRule) -> Vec<Words> {
        let template = if rule.max_stacks == Some(1) { "{bonus}" } else { "{bonus} for each stack" };
        let bonuses = self.bonus_list(rule, Magnitude::ONE).map(|bonus| words!(template, bonus = bonus));
        let auras = rule.auras.iter().map(|Aura { status, stacks, targets }| {
            let (lent, actors) = (&self.rules.attachments[*status], self.found(targets.aim(), Some(targets), true));
            let what =
                self.bonus_list(lent, (*stacks).into()).filter(|_| lent.has_only_bonuses()).unwrap_or_else(|| {
                    let name = self.status_name(*status, Who::It);
                    if *stacks == 1 {
                        named(name)
                    } else {
                        words!("{count} {name}", count = Magnitude::from(*stacks), name = name)
                    }
                });
            words!("{actor} has {things}", actor = actors, things = what)
        });
        bonuses.into_iter().chain(auras).collect()
    }
}

impl AttachmentRule {
    /// Whether it is nothing but its bonuses, so that a text can give those in place of its name.
    pub(super) fn has_only_bonuses(&self) -> bool {
        !self.bonuses.is_empty()
            && self.description.is_none()
            && self.triggers.is_empty()
            && self.abilities.is_empty()
            && super::status::standing_count(self) == self.bonuses.len()
    }
}
