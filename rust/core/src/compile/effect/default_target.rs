//! Whom a card, an action or an effect goes to when it states no target.

use super::ActionScope;
use super::kinds::Benefit;
use crate::compile::compiler::Compiler;
use crate::definitions::*;
use crate::rules::*;

impl EffectDefinition {
    /// Whether it, or an effect below it, finds actors other than its owner by itself.
    fn reaches_others(&self, compiler: &Compiler) -> bool {
        let options = self.choice().into_iter().flat_map(|choice| &choice.options).flat_map(|option| &option.effects);
        self.targets.is_some()
            || compiler.loop_sets_target(self)
            || !matches!(self.target, None | Some(Selector::Owner | Selector::OwnerAside | Selector::Target))
            || self.choice().is_some_and(|choice| choice.kind == ChoiceType::Target)
            || options.chain(&self.chained_effects).any(|child| child.reaches_others(compiler))
    }
}

/// Visits the effects that need a chosen target, among this one and the children that inherit its target. Drawing or
/// asking a question does not, unless the effect says `TARGET` itself.
fn visit_aimed(compiler: &Compiler, effect: &EffectDefinition, visit: &mut impl FnMut(&EffectDefinition)) {
    match (effect.selector(), effect.choice()) {
        _ if compiler.loop_reads_target(effect) => visit(effect),
        _ if compiler.loop_sets_target(effect) => {}
        _ if compiler.reads_target_aside(effect) => visit(effect),
        (None | Some(Selector::Target), _) if effect.effect_type() == EffectType::Group => {
            visit(effect);
            effect.chained_effects.iter().for_each(|member| visit_aimed(compiler, member, visit));
        }
        (Some(Selector::Target), _) => visit(effect),
        (Some(_), _) => {}
        (None, _) if effect.concern() != Concern::Performer => visit(effect),
        (None, Some(choice)) if choice.kind == ChoiceType::Target => {}
        (None, choice) => {
            let options = choice.into_iter().flat_map(|choice| &choice.options).flat_map(|option| &option.effects);
            options.chain(&effect.chained_effects).for_each(|child| visit_aimed(compiler, child, visit));
        }
    }
}

/// Who an effect's `TARGET` is, as far as that is known before play.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum KnownTarget {
    Owner,
    Enemies,
    #[default]
    Unknown,
}

impl KnownTarget {
    fn on(side: TargetSide) -> Self {
        if side == TargetSide::Enemies { Self::Enemies } else { Self::Unknown }
    }

    /// Whom `aim` finds, given that `TARGET` is `self`.
    pub(crate) fn of(self, aim: Aim, query: Option<&ActorQuery>) -> Self {
        match aim {
            Aim::Selected => self,
            Aim::Owner => Self::Owner,
            Aim::AllEnemies | Aim::FirstEnemy | Aim::RandomEnemy | Aim::Ranked { .. } => Self::Enemies,
            Aim::Query { .. } => query.map_or(Self::Unknown, |query| Self::on(query.choice.side)),
            Aim::Hero | Aim::Unit | Aim::AllAllies | Aim::SeatOffset(_) | Aim::EventSource | Aim::EventTarget => {
                Self::Unknown
            }
        }
    }

    /// Who `TARGET` is for the children of an effect on `self`.
    pub(crate) fn below(self, effect: &EffectDefinition, mutation: Option<&Mutation>) -> Self {
        let is_reprisal = effect.effect_type() == EffectType::Damage
            && matches!(effect.target, Some(Selector::EventSource | Selector::EventTarget));
        if let Some(Mutation::Choose(rule)) = mutation
            && let ChoiceSubject::Target(choice) = rule.subject
        {
            Self::on(choice.side)
        } else if effect.effect_type() == EffectType::Summon {
            Self::Unknown
        } else if is_reprisal {
            Self::Enemies
        } else {
            self
        }
    }
}

/// What the root effects of a card or an action do to their target, which decides who can be chosen.
#[derive(Clone, Copy, Default)]
pub(crate) struct TargetNeeds {
    /// Some effect has `TARGET` for its aim.
    pub selects: bool,
    harms: bool,
    heals: bool,
    /// Some effect is helpful, and more than healing.
    helps: bool,
    /// Some effect reaches anyone but the owner by itself.
    reaches_others: bool,
}

impl TargetNeeds {
    /// One enemy if something is done to the target, and anyone if all that it gets is healing.
    pub(crate) fn targeting(self) -> Targeting {
        match self {
            Self { harms: true, .. } => Targeting::Chosen(TargetChoice::ONE_ENEMY),
            Self { heals: true, helps: false, .. } => {
                Targeting::Chosen(TargetChoice { side: TargetSide::Any, allows_self: true, ..TargetChoice::ONE_ENEMY })
            }
            Self { selects: true, .. } => Targeting::Automatic(Aim::Owner),
            _ => Targeting::None,
        }
    }

    /// As [`Self::targeting`], for a card or an action that speaks of a target elsewhere, as in a condition.
    pub(crate) fn targeting_with_target(self) -> Targeting {
        Self { harms: self.harms || self.helps, ..self }.targeting()
    }
}

impl ActionScope {
    pub(crate) fn aim_at(&mut self, targeting: Targeting, query: Option<&ActorQuery>, needs: TargetNeeds) {
        self.has_several_targets = targeting.allows_several();
        self.known_target = match targeting {
            Targeting::None => KnownTarget::Owner,
            Targeting::Chosen(choice) if choice.side == TargetSide::Any && needs.harms => KnownTarget::Enemies,
            Targeting::Chosen(choice) => KnownTarget::on(choice.side),
            Targeting::Automatic(aim) => KnownTarget::Owner.of(aim, query),
        };
        self.has_recoil = needs.reaches_others || (needs.harms && self.known_target != KnownTarget::Owner);
    }
}

impl Compiler<'_> {
    /// Whether the effect goes to its owner, and reads the chosen target.
    pub(super) fn reads_target_aside(&self, effect: &EffectDefinition) -> bool {
        effect.target == Some(Selector::OwnerAside) && self.reads_target(effect)
    }

    pub(crate) fn target_needs<'a>(&self, effects: impl Iterator<Item = &'a EffectDefinition>) -> TargetNeeds {
        let mut needs = TargetNeeds::default();
        for effect in effects {
            needs.reaches_others |= effect.reaches_others(self);
            if effect.selector().unwrap_or_default() != Selector::Target
                && !self.loop_reads_target(effect)
                && !self.reads_target_aside(effect)
            {
                continue;
            }
            needs.selects = true;
            visit_aimed(self, effect, &mut |aimed| {
                let is_on_health = |fields| self.resource_of(fields) == self.mode.target_resource;
                match self.benefit(aimed) {
                    _ if aimed.effect_type() == EffectType::Group => {
                        needs.harms |= aimed.target.is_some() || self.reads_target(aimed);
                    }
                    _ if self.reads_target_aside(aimed) => needs.harms = true,
                    _ if aimed.effect_type() == EffectType::Heal => needs.heals = true,
                    Benefit::Cleanse => needs.heals = true,
                    Benefit::Help if aimed.kind.literals().amount.is_some_and(is_on_health) => needs.heals = true,
                    Benefit::Help if !self.reads_target(aimed) => needs.helps = true,
                    Benefit::Help | Benefit::None => needs.harms = true,
                }
            });
        }
        needs
    }
}
