//! What a rule comes to, with the changes that are in play.

use cardwright_tags::TagMask;

use super::{Context, FORMULA_WORK, Reader};
use crate::Magnitude;
use crate::compile::MAX_CARDS;
use crate::error::{Fault, fail};
use crate::magnitude::PAST_THE_LIMIT;
use crate::rules::*;
use crate::state::{ActorId, Pile};

/// The changes to one rule, taken together.
struct Total {
    added: Magnitude,
    factor: Magnitude,
    set: Option<Magnitude>,
}

impl Reader<'_, '_> {
    /// What the actor's rule comes to, where it is usually `base`. `tags` are those of what it is asked for.
    #[inline(always)]
    pub(crate) fn rule(
        &self,
        (key, actor): (RuleKey, ActorId),
        base: Magnitude,
        tags: Option<&TagMask>,
    ) -> Result<Magnitude, Fault> {
        if self.state.is_hooked(Hooks::RULES) { self.changed_rule((key, actor), base, tags) } else { Ok(base) }
    }

    /// Likewise, as a count: rounded down, and no less than zero.
    #[inline(always)]
    pub(crate) fn rule_count(&self, rule: (RuleKey, ActorId), base: u32, tags: Option<&TagMask>) -> Result<u32, Fault> {
        match self.state.is_hooked(Hooks::RULES) {
            true => Ok(self.changed_rule(rule, base.into(), tags)?.get() as u32),
            false => Ok(base),
        }
    }

    /// `usize::MAX` if there is no limit.
    #[inline(always)]
    pub(crate) fn capacity(&self, pile: Pile) -> Result<usize, Fault> {
        let usual = self.rules.zones.zones[pile.zone].capacity;
        if self.state.is_hooked(Hooks::RULES) { self.changed_capacity(pile, usual) } else { Ok(usual) }
    }

    #[inline(never)]
    fn changed_capacity(&self, pile: Pile, usual: usize) -> Result<usize, Fault> {
        let rule = (RuleKey::Capacity(pile.zone), pile.owner.unwrap_or(self.state.leader()));
        let capacity = self.rule_count(rule, u32::try_from(usual).unwrap_or(u32::MAX), None)? as usize;
        Ok(if usual == usize::MAX && capacity >= MAX_CARDS { usual } else { capacity })
    }

    /// What a card's formulas read as paid in this resource.
    #[inline(never)]
    pub(super) fn changed_x(
        &self,
        resource: ResourceId,
        paid: Magnitude,
        context: &Context,
    ) -> Result<Magnitude, Fault> {
        let is_x = |cost: &Cost| cost.is_all && cost.resource == resource;
        let action = context.this_card.map(|card| &self.rules.card(card).action);
        match action.filter(|action| action.cost_options.iter().any(|option| option.costs.iter().any(is_x))) {
            Some(action) => Ok(self.rule((RuleKey::X, context.source), paid, Some(&action.tags))?.max(Magnitude::ZERO)),
            None => Ok(paid),
        }
    }

    /// Whether a constraint that forbids the action has been lifted for it.
    #[inline(never)]
    pub(super) fn is_lifted(&self, id: Option<ConstraintName>, actor: ActorId, action: &Action) -> Result<bool, Fault> {
        let Some(id) = id else { return Ok(false) };
        Ok(self.rule((RuleKey::Constraint(id), actor), Magnitude::ONE, Some(&action.tags))? <= 0.0)
    }

    #[inline(never)]
    fn changed_rule(
        &self,
        (key, actor): (RuleKey, ActorId),
        base: Magnitude,
        tags: Option<&TagMask>,
    ) -> Result<Magnitude, Fault> {
        if self.reads_bare_rules {
            return Ok(base);
        }
        let (rules, state, mut result) = (self.rules, self.state, Ok(()));
        let mut total = Total { added: Magnitude::ZERO, factor: Magnitude::ONE, set: None };
        let is_meant = |change: &&RuleChange| change.key == key && tags.is_none_or(|tags| change.filter.passes(tags));
        for held in state.attachments.iter().filter(|held| held.hooks.meets(Hooks::RULES)) {
            for change in rules.attachments[held.rule].rule_changes.iter().filter(is_meant) {
                if let Some(bearer) = state.bearer_reaching(held.holder, change.subject, actor) {
                    let context = Context::of(held.source.unwrap_or(bearer)).within(held, bearer);
                    self.add_change(change, &context.aimed(Some(actor)), &mut total)?;
                }
            }
        }
        state.each_hooked_card(rules, Hooks::RULES, |card, pile| {
            let bearer = pile.owner.unwrap_or(self.state.leader());
            for change in rules.card(card).rule_changes.iter().filter(is_meant) {
                // A secret card would give itself away, and one that is being played is in no hand.
                if result.is_ok()
                    && change.works_from(&rules.zones, pile.zone)
                    && state.shows_contents(rules, pile)
                    && !self.memory.is_being_played(card.id, pile)
                    && change.subject.includes(state, bearer, actor)
                {
                    self.note_card_read(card);
                    let context = Context { stacks: 1, ..Context::of(bearer) }.on(Some(card));
                    result = self.add_change(change, &context.aimed(Some(actor)), &mut total);
                }
            }
        });
        result?;
        let value = total.set.unwrap_or((base + total.added) * total.factor);
        if !value.is_finite() {
            fail!(CalculationFailed, "a changed rule is {PAST_THE_LIMIT}");
        }
        Ok(value)
    }

    /// Checks and views ask for rules too, so a change reads no secret card. Nor does it see the other changes, which
    /// could depend on it in turn.
    fn add_change(&self, change: &RuleChange, context: &Context, total: &mut Total) -> Result<(), Fault> {
        self.count_work(|| FORMULA_WORK);
        let read = |reader: &Reader| match reader.holds(&change.condition, context)? {
            true => reader.amount(&change.value, context).map(Some),
            false => Ok(None),
        };
        let Some(value) = Reader { reads_bare_rules: true, ..*self }.blindly(read).0? else { return Ok(()) };
        match change.operation {
            RuleOperation::Add if change.value.formula.is_none() => total.added += value * context.stacks.into(),
            RuleOperation::Add => total.added += value,
            RuleOperation::Multiply => total.factor = total.factor * value,
            RuleOperation::Set => total.set = Some(total.set.map_or(value, |other| other.min(value))),
        }
        Ok(())
    }
}
