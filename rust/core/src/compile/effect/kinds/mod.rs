//! What depends on an effect's type. Each match here names every type, so a new one cannot be overlooked.
#![deny(clippy::wildcard_enum_match_arm)]

mod attachment;
mod cards;
mod field;
mod number;
mod question;
mod value;

use smallvec::{SmallVec, smallvec};

use crate::compile::compiler::Compiler;
use crate::compile::formula::environment::Environment;
use crate::compile::place::Place;
use crate::definitions::EffectKind::*;
use crate::definitions::*;
use crate::rules::*;

/// What an effect does for whoever gets it, as far as its default target depends on that.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Benefit {
    /// It harms, or there is no telling.
    None,
    /// It gives something that the mode's `helpfulTags` call a help.
    Help,
    /// It removes only statuses that the mode's `harmfulTags` call a harm.
    Cleanse,
}

/// The numbers that an effect states in the fields of its type, as opposed to its `parameters`.
#[derive(Default)]
pub(crate) struct Literals<'a> {
    pub amount: Option<&'a ResourceEffect>,
    /// Each with the parameter that would replace it.
    counts: SmallVec<[(Parameter, Option<i32>); 2]>,
    pub count_formula: Option<&'a str>,
    /// That formula is a `stacksFormula`.
    is_signed: bool,
    /// The status or modifier that it applies, whose defaults stand in for absent counts.
    pub applied: Option<(Store, &'a str)>,
    pub payload_bindings: &'a [PayloadBinding],
}

impl Literals<'_> {
    pub(crate) fn count_field(&self) -> &'static str {
        if self.is_signed { "stacksFormula" } else { "countFormula" }
    }

    pub(crate) fn count(&self, wanted: Parameter) -> Option<i32> {
        self.counts.iter().find(|(parameter, _)| *parameter == wanted)?.1
    }

    pub(crate) fn values(&self) -> Values {
        Values {
            stacks: self.count(Parameter::StatusStacks).or(self.count(Parameter::ModifierStacks)),
            duration: self.count(Parameter::StatusDuration).or(self.count(Parameter::ModifierDuration)),
            card_count: self.count(Parameter::CardCount),
            ..Values::default()
        }
    }
}

/// The [`Literals`] that upgrades and bundles change.
#[derive(Default)]
pub(crate) struct LiteralsMut<'a> {
    pub amount: Option<&'a mut ResourceEffect>,
    pub counts: SmallVec<[(Parameter, &'a mut Option<i32>); 2]>,
    pub payload_bindings: &'a mut [PayloadBinding],
}

impl Compiler<'_> {
    /// Compiles the fields of the effect's type to what it does in play.
    pub(crate) fn mutation(&mut self, at: &Place, effect: &EffectDefinition, env: Environment) -> Option<Mutation> {
        let (effect_type, on_field) = (effect.effect_type(), |change| Mutation::Field(Box::new(change)));
        match &effect.kind {
            Damage(fields) | Heal(fields) | ModifyResource(fields) => self.change_resource(at, effect_type, fields),
            ModifyAttribute(fields) => self.modify_attribute(at, effect, fields),
            ChangeValue(fields) => self.change_value(at, (effect, fields), env),
            ApplyStatus(fields) => self.apply_status(at, fields),
            RemoveStatus(fields) => self.remove_status(at, fields),
            DispelStatus(fields) => self.dispel_status(at, fields),
            ApplyModifier(fields) => self.apply_modifier(at, fields),
            RemoveModifier(fields) => self.remove_modifier(at, fields),
            GainRelic(fields) => self.gain_relic(at, fields),
            RemoveRelic(fields) => self.remove_relic(at, fields),
            CondenseStacks(fields) => self.condense_stacks(at, effect, fields),
            CardZoneFlow(fields) => self.card_zone_flow(at, fields, env),
            DrawFromPool(fields) => self.draw_from_pool(at, fields),
            UpgradeCard(fields) => self.upgrade_card(at, fields, env),
            ModifyCard(fields) => self.modify_card(at, fields, env),
            PlayCard(fields) => self.play_card(at, fields, env),
            Offer(fields) => self.offer(at, effect, fields, env),
            Choose(fields) => self.choose(at, effect, fields, env),
            Cue(_) => Some(Mutation::Cue),
            RaiseEvent(fields) => self.raise_event(at, fields, env),
            Group(_) => self.effect_group(at, effect),
            EndTurn(_) => Some(on_field(FieldChange::EndTurn)),
            GrantTurn(_) => Some(on_field(FieldChange::GrantTurn)),
            RemoveActor(fields) => self.remove_actor(at, fields).map(on_field),
            TransformUnit(fields) => self.transform_unit(at, fields).map(on_field),
            TakeControl(_) => Some(on_field(FieldChange::TakeControl)),
            ActNow(fields) => self.named_action(at, fields).map(FieldChange::ActNow).map(on_field),
            SetIntent(fields) => self.named_action(at, fields).map(FieldChange::SetIntent).map(on_field),
            EffectKind::Summon(fields) => self.summon(at, fields, env).map(on_field),
            MoveActor(fields) => self.move_actor(at, fields, env).map(on_field),
            EndEncounter(fields) => self.end_encounter(at, fields).map(on_field),
        }
    }

    /// An effect that states its target has none.
    pub(crate) fn benefit(&self, effect: &EffectDefinition) -> Benefit {
        if effect.selector().is_some() {
            return Benefit::None;
        }
        let (benefit, holds) = match &effect.kind {
            Heal(fields) | ModifyResource(fields) => (Benefit::Help, self.is_helpful_gain(effect, fields)),
            ApplyStatus(_) if self.stack_sign(effect) == StackSign::Negative => return Benefit::None,
            ApplyStatus(fields) => (Benefit::Help, self.is_helpful_attachment(Store::Status, &fields.status_id)),
            ApplyModifier(fields) => (Benefit::Help, self.is_helpful_attachment(Store::Modifier, &fields.modifier_id)),
            RemoveStatus(fields) => {
                (Benefit::Cleanse, fields.status_id.as_ref().is_some_and(|id| self.is_harmful_status(id)))
            }
            DispelStatus(fields) => {
                (Benefit::Cleanse, fields.dispel.as_ref().is_some_and(|dispel| self.dispels_only_harm(dispel)))
            }
            Damage(_)
            | ModifyAttribute(_)
            | RemoveModifier(_)
            | GainRelic(_)
            | RemoveRelic(_)
            | CondenseStacks(_)
            | CardZoneFlow(_)
            | DrawFromPool(_)
            | UpgradeCard(_)
            | ModifyCard(_)
            | PlayCard(_)
            | Offer(_)
            | Choose(_)
            | ChangeValue(_)
            | Cue(_)
            | RaiseEvent(_)
            | Group(_)
            | EndTurn(_)
            | GrantTurn(_)
            | RemoveActor(_)
            | ActNow(_)
            | SetIntent(_)
            | EffectKind::Summon(_)
            | MoveActor(_)
            | TransformUnit(_)
            | TakeControl(_)
            | EndEncounter(_) => return Benefit::None,
        };
        if holds { benefit } else { Benefit::None }
    }
}

impl EffectKind {
    pub(crate) fn literals(&self) -> Literals<'_> {
        use Parameter::*;
        let none = Literals::default();
        match self {
            Damage(fields) | Heal(fields) | ModifyResource(fields) => Literals { amount: Some(fields), ..none },
            ApplyStatus(fields) => Literals {
                counts: smallvec![(StatusStacks, fields.status_stacks), (StatusDuration, fields.status_duration)],
                count_formula: fields.stacks_formula.as_deref().or(fields.count_formula.as_deref()),
                is_signed: fields.stacks_formula.is_some(),
                applied: fields.status_id.as_deref().map(|id| (Store::Status, id)),
                payload_bindings: &fields.payload_bindings,
                ..none
            },
            ApplyModifier(fields) => Literals {
                counts: smallvec![
                    (ModifierStacks, fields.modifier_stacks),
                    (ModifierDuration, fields.modifier_duration)
                ],
                count_formula: fields.count_formula.as_deref(),
                applied: fields.modifier_id.as_deref().map(|id| (Store::Modifier, id)),
                payload_bindings: &fields.payload_bindings,
                ..none
            },
            RemoveStatus(RemoveStatusEffect { status_stacks, count_formula, .. }) => Literals {
                counts: smallvec![(StatusStacks, *status_stacks)],
                count_formula: count_formula.as_deref(),
                ..none
            },
            RemoveModifier(RemoveModifierEffect { modifier_stacks, count_formula, .. }) => Literals {
                counts: smallvec![(ModifierStacks, *modifier_stacks)],
                count_formula: count_formula.as_deref(),
                ..none
            },
            CardZoneFlow(CardZoneFlowEffect { card_count, count_formula, .. })
            | DrawFromPool(DrawFromPoolEffect { card_count, count_formula, .. }) => Literals {
                counts: smallvec![(CardCount, *card_count)],
                count_formula: count_formula.as_deref(),
                ..none
            },
            Offer(OfferEffect { card_count, .. }) | Choose(ChooseEffect { card_count, .. }) => {
                Literals { counts: smallvec![(CardCount, *card_count)], ..none }
            }
            RemoveRelic(fields) => Literals { counts: smallvec![(ModifierStacks, fields.relic_stacks)], ..none },
            ModifyAttribute(_)
            | DispelStatus(_)
            | GainRelic(_)
            | CondenseStacks(_)
            | UpgradeCard(_)
            | ModifyCard(_)
            | PlayCard(_)
            | ChangeValue(_)
            | Cue(_)
            | RaiseEvent(_)
            | Group(_)
            | EndTurn(_)
            | GrantTurn(_)
            | RemoveActor(_)
            | ActNow(_)
            | SetIntent(_)
            | EffectKind::Summon(_)
            | MoveActor(_)
            | TransformUnit(_)
            | TakeControl(_)
            | EndEncounter(_) => none,
        }
    }

    pub(crate) fn literals_mut(&mut self) -> LiteralsMut<'_> {
        use Parameter::*;
        let none = LiteralsMut::default();
        match self {
            Damage(fields) | Heal(fields) | ModifyResource(fields) => LiteralsMut { amount: Some(fields), ..none },
            ApplyStatus(ApplyStatusEffect { status_stacks, status_duration, payload_bindings, .. }) => {
                let counts = smallvec![(StatusStacks, status_stacks), (StatusDuration, status_duration)];
                LiteralsMut { counts, payload_bindings, ..none }
            }
            ApplyModifier(ApplyModifierEffect { modifier_stacks, modifier_duration, payload_bindings, .. }) => {
                let counts = smallvec![(ModifierStacks, modifier_stacks), (ModifierDuration, modifier_duration)];
                LiteralsMut { counts, payload_bindings, ..none }
            }
            RemoveStatus(fields) => {
                LiteralsMut { counts: smallvec![(StatusStacks, &mut fields.status_stacks)], ..none }
            }
            RemoveModifier(fields) => {
                LiteralsMut { counts: smallvec![(ModifierStacks, &mut fields.modifier_stacks)], ..none }
            }
            CardZoneFlow(CardZoneFlowEffect { card_count, .. })
            | DrawFromPool(DrawFromPoolEffect { card_count, .. })
            | Offer(OfferEffect { card_count, .. })
            | Choose(ChooseEffect { card_count, .. }) => {
                LiteralsMut { counts: smallvec![(CardCount, card_count)], ..none }
            }
            ModifyAttribute(_)
            | DispelStatus(_)
            | GainRelic(_)
            | RemoveRelic(_)
            | CondenseStacks(_)
            | UpgradeCard(_)
            | ModifyCard(_)
            | PlayCard(_)
            | ChangeValue(_)
            | Cue(_)
            | RaiseEvent(_)
            | Group(_)
            | EndTurn(_)
            | GrantTurn(_)
            | RemoveActor(_)
            | ActNow(_)
            | SetIntent(_)
            | EffectKind::Summon(_)
            | MoveActor(_)
            | TransformUnit(_)
            | TakeControl(_)
            | EndEncounter(_) => none,
        }
    }
}
