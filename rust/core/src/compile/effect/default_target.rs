//! Whom a card, an action or an effect goes to when it states no target.

use cardwright_tags::TagMask;

use super::ActionScope;
use super::implied::Implied;
use crate::compile::compiler::Compiler;
use crate::definitions::*;
use crate::rules::*;

impl EffectDefinition {
    /// Whether it, or an effect below it, finds actors other than its owner by itself.
    fn reaches_others(&self) -> bool {
        let options = self.choice.iter().flat_map(|choice| &choice.options).flat_map(|option| &option.effects);
        self.targets.is_some()
            || !matches!(self.target, None | Some(Selector::Owner | Selector::Target))
            || self.choice.as_ref().is_some_and(|choice| choice.kind == ChoiceType::Target)
            || options.chain(&self.chained_effects).any(Self::reaches_others)
    }
}

/// Visits those of an effect and the ones that inherit its target that need somebody to be chosen. Drawing a card or
/// asking a question does not, unless the effect says `TARGET` itself.
fn visit_aimed(effect: &EffectDefinition, visit: &mut impl FnMut(&EffectDefinition)) {
    match (effect.selector(), &effect.choice) {
        (Some(Selector::Target), _) => visit(effect),
        (Some(_), _) => {}
        (None, _) if !effect.kind.concerns_performer() => visit(effect),
        (None, Some(choice)) if choice.kind == ChoiceType::Target => {}
        (None, choice) => {
            let options = choice.iter().flat_map(|choice| &choice.options).flat_map(|option| &option.effects);
            options.chain(&effect.chained_effects).for_each(|child| visit_aimed(child, visit));
        }
    }
}

/// Who an effect's `TARGET` is, as far as that is known before play.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Party {
    Owner,
    Enemies,
    #[default]
    Unknown,
}

impl Party {
    fn on(side: TargetSide) -> Self {
        if side == TargetSide::Enemies { Self::Enemies } else { Self::Unknown }
    }

    /// Whom this aim finds, where `self` is who `TARGET` is.
    pub(crate) fn of(self, aim: Aim, query: Option<&ActorQuery>) -> Self {
        match aim {
            Aim::Selected => self,
            Aim::Owner => Self::Owner,
            Aim::AllEnemies | Aim::FirstEnemy | Aim::RandomEnemy | Aim::Ranked { .. } => Self::Enemies,
            Aim::Query { .. } => query.map_or(Self::Unknown, |query| Self::on(query.choice.side)),
            Aim::AllAllies | Aim::SeatOffset(_) | Aim::EventSource | Aim::EventTarget => Self::Unknown,
        }
    }

    /// Who `TARGET` is for the children of an effect on `self`.
    pub(crate) fn below(self, effect: &EffectDefinition, mutation: Option<&Mutation>) -> Self {
        match mutation {
            Some(Mutation::Choose(rule)) => {
                if let ChoiceSubject::Target(choice) = rule.subject {
                    Self::on(choice.side)
                } else {
                    self
                }
            }
            _ if effect.kind == EffectType::Summon => Self::Unknown,
            _ if effect.kind == EffectType::Damage
                && matches!(effect.target, Some(Selector::EventSource | Selector::EventTarget)) =>
            {
                Self::Enemies
            }
            _ => self,
        }
    }
}

/// What the root effects of a card or an action want of a target.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wants {
    /// Some effect has `TARGET` for its aim.
    selects: bool,
    harms: bool,
    heals: bool,
    /// Some effect is helpful, and more than healing.
    helps: bool,
    /// Some effect reaches anyone but the owner by itself.
    reaches_others: bool,
}

impl Wants {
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
    pub(crate) fn aim_at(&mut self, targeting: Targeting, query: Option<&ActorQuery>, wants: Wants) {
        self.has_several_targets = targeting.allows_several();
        self.party = match targeting {
            Targeting::None => Party::Owner,
            Targeting::Chosen(choice) if choice.side == TargetSide::Any && wants.harms => Party::Enemies,
            Targeting::Chosen(choice) => Party::on(choice.side),
            Targeting::Automatic(aim) => Party::Owner.of(aim, query),
        };
        self.has_recoil = wants.reaches_others || (wants.harms && self.party != Party::Owner);
    }
}

impl Compiler {
    fn resource_of(&self, effect: &EffectDefinition) -> Option<ResourceId> {
        effect.target_resource.as_ref().map_or(self.mode.target_resource, |id| self.names.resources.id(id))
    }

    fn is_gain(&self, effect: &EffectDefinition) -> bool {
        match effect.operation.unwrap_or_default() {
            ResourceOperation::Add => !self.adds_a_loss(effect),
            ResourceOperation::Subtract => false,
            ResourceOperation::Set => {
                self.resource_of(effect).is_some_and(|id| self.builds_on_own(effect, &self.names.resources[id]))
            }
        }
    }

    /// Whether the effect states no target, and gives something that the mode's `helpfulTags` call a help.
    pub(crate) fn is_helpful(&self, effect: &EffectDefinition) -> bool {
        if effect.selector().is_some() {
            return false;
        }
        let tags_of = |store, id: &Option<String>| self.attachment_tags(store, id.as_ref()?).map(<[_]>::to_vec);
        let tags = match effect.kind {
            EffectType::ApplyStatus => tags_of(Store::Status, &effect.status_id),
            EffectType::ApplyModifier => tags_of(Store::Modifier, &effect.modifier_id),
            EffectType::Heal | EffectType::ModifyResource if self.is_gain(effect) => {
                let change =
                    |id| Implied::Change(id, effect.resource_field.unwrap_or_default(), Some(ResourceOperation::Add));
                self.resource_of(effect)
                    .map(|id| [Implied::Type(effect.kind).names(self), change(id).names(self)].concat())
            }
            _ => None,
        };
        tags.is_some_and(|tags| self.has_any(&tags, &self.mode.helpful_tags))
    }

    /// Whether the effect states no target, and removes only statuses that the mode's `harmfulTags` call a harm.
    fn is_cleanse(&self, effect: &EffectDefinition) -> bool {
        let is_harmful = |tags: &[String]| self.has_any(tags, &self.mode.harmful_tags);
        let is_harmful_status = |id: &String| self.attachment_tags(Store::Status, id).is_some_and(is_harmful);
        effect.selector().is_none()
            && match (effect.kind, &effect.dispel) {
                (EffectType::RemoveStatus, _) => effect.status_id.as_ref().is_some_and(is_harmful_status),
                (EffectType::DispelStatus, Some(dispel)) => {
                    is_harmful(&dispel.required_tags)
                        || (!dispel.status_ids.is_empty() && dispel.status_ids.iter().all(is_harmful_status))
                }
                _ => false,
            }
    }

    fn attachment_tags(&self, store: Store, id: &str) -> Option<&[String]> {
        let id = self.names.attachments[store as usize].id(id)?;
        Some(&self.outlines[self.names.attachment_id(store, id)].tags)
    }

    fn has_any(&self, tags: &[String], wanted: &TagMask) -> bool {
        // A tag that nothing has used yet has only the ancestors that its name gives it.
        let registry = &self.names.tags;
        let known = |name: &String| {
            std::iter::successors(Some(name.as_str()), |name| Some(name.rsplit_once('.')?.0))
                .find_map(|name| registry.id(name))
        };
        tags.iter().filter_map(known).any(|tag| registry.closure(tag).intersects(wanted))
    }

    pub(crate) fn wants<'a>(&self, effects: impl Iterator<Item = &'a EffectDefinition>) -> Wants {
        let mut wants = Wants::default();
        for effect in effects {
            wants.reaches_others |= effect.reaches_others();
            if effect.selector().unwrap_or_default() != Selector::Target {
                continue;
            }
            wants.selects = true;
            visit_aimed(effect, &mut |aimed| match (aimed.kind, self.is_helpful(aimed)) {
                (EffectType::Heal, _) => wants.heals = true,
                _ if self.is_cleanse(aimed) => wants.heals = true,
                (EffectType::ModifyResource, true) if self.resource_of(aimed) == self.mode.target_resource => {
                    wants.heals = true
                }
                (_, true) if !self.reads_target(aimed) => wants.helps = true,
                _ => wants.harms = true,
            });
        }
        wants
    }
}
