//! The table of effect types. `docs/adding-an-effect.md` says how to add one.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{Deserialize, Deserializer, Error};
use serde_json::{Map, Value, json};

use crate::definitions::*;
use crate::json::SHORT_FORMS;

/// Whom a type of effect is about. That decides whom it goes to when it states no target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Concern {
    /// It acts on the target, so its card needs one.
    Target,
    /// It needs no target and runs once, but its children inherit the chosen ones.
    Performer,
    /// It is aimed at `SELF` unless it says otherwise.
    Owner,
}

/// Declares [`EffectType`] and [`EffectKind`]. Each row gives the variant, the struct of its fields, its `type` in
/// content, its [`Concern`], and the `parameters` that it takes.
macro_rules! effect_kinds {
    ($($(#[$meta:meta])* $variant:ident($fields:ty) = $name:literal, $concern:ident, [$($parameter:ident),*];)*) => {
        keywords! {
            /// What an effect does.
            #[derive(Default, Eq, Hash)]
            pub(crate) enum EffectType {
                $($(#[$meta])* #[serde(rename = $name)] $variant,)*
            }
        }

        /// An effect's type, with the fields that only that type has.
        #[derive(Clone, Debug)]
        pub(crate) enum EffectKind {
            $($variant($fields),)*
        }

        impl EffectType {
            /// As content spells it.
            pub(crate) fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub(crate) fn concern(self) -> Concern {
                match self {
                    $(Self::$variant => Concern::$concern,)*
                }
            }

            pub(crate) fn takes(self, parameter: Parameter) -> bool {
                match self {
                    $(Self::$variant => [$(Parameter::$parameter),*].contains(&parameter),)*
                }
            }
        }

        impl EffectKind {
            pub(crate) fn effect_type(&self) -> EffectType {
                match self {
                    $(Self::$variant(_) => EffectType::$variant,)*
                }
            }

            fn read(effect_type: EffectType, fields: Value) -> serde_json::Result<Self> {
                match effect_type {
                    $(EffectType::$variant => serde_json::from_value(fields).map(Self::$variant),)*
                }
            }

            fn schemas(generator: &mut SchemaGenerator) -> Vec<(EffectType, Schema)> {
                vec![$((EffectType::$variant, generator.subschema_for::<$fields>()),)*]
            }
        }
    };
}

effect_kinds! {
    /// Subtracts from a resource, which is health unless it says otherwise.
    #[default]
    Damage(ResourceEffect) = "DAMAGE", Target, [Amount];
    /// Adds to a resource, which is health unless it says otherwise.
    Heal(ResourceEffect) = "HEAL", Target, [Amount];
    /// Adds to, subtracts from or sets a resource. The amount may be negative.
    ModifyResource(ResourceEffect) = "MODIFY_RESOURCE", Target, [Amount];
    /// Applies stacks of a status.
    ApplyStatus(ApplyStatusEffect) = "APPLY_STATUS", Target, [StatusStacks, StatusDuration];
    /// Removes a status, even one that cannot be dispelled.
    RemoveStatus(RemoveStatusEffect) = "REMOVE_STATUS", Target, [];
    /// Removes the statuses that `dispel` selects.
    DispelStatus(DispelStatusEffect) = "DISPEL_STATUS", Target, [];
    /// Applies stacks of a modifier.
    ApplyModifier(ApplyModifierEffect) = "APPLY_MODIFIER", Target, [ModifierStacks, ModifierDuration];
    /// Removes a modifier, or some of its stacks.
    RemoveModifier(RemoveModifierEffect) = "REMOVE_MODIFIER", Target, [ModifierStacks];
    /// Gives the player a relic.
    GainRelic(RelicEffect) = "GAIN_RELIC", Performer, [];
    /// Takes a relic, or some of its stacks, from the player.
    RemoveRelic(RemoveRelicEffect) = "REMOVE_RELIC", Performer, [];
    /// Runs a zone flow, such as drawing cards.
    CardZoneFlow(CardZoneFlowEffect) = "CARD_ZONE_FLOW", Performer, [CardCount];
    /// Changes a stat by an `Amount` parameter, which a pipeline calculates.
    ModifyAttribute(ModifyAttributeEffect) = "MODIFY_ATTRIBUTE", Target, [Amount];
    /// Changes a value, a stat or a local.
    ChangeValue(ChangeValueEffect) = "CHANGE_VALUE", Performer, [];
    /// Changes nothing. Its `impact` event gives the scene its `effectId` and `metadata`, as for a sound.
    Cue(NoFields) = "CUE", Performer, [];
    /// Runs its `chainedEffects` as one effect. It has no impact of its own.
    Group(NoFields) = "GROUP", Performer, [];
    /// Raises one of content's own events about the target, and runs the reactions to it at once.
    RaiseEvent(RaiseEventEffect) = "RAISE_EVENT", Owner, [];
    /// Spends stacks through a recipe.
    CondenseStacks(CondenseStacksEffect) = "CONDENSE_STACKS", Target, [];
    /// Opens a reward or a shop.
    Offer(OfferEffect) = "OFFER", Performer, [CardCount];
    /// Draws from a reward pool, and gives the player what it draws.
    DrawFromPool(DrawFromPoolEffect) = "DRAW_FROM_POOL", Performer, [CardCount];
    /// Asks the player, then runs its children with the answer.
    Choose(ChooseEffect) = "CHOOSE", Performer, [CardCount];
    /// Gives `cards` an upgrade.
    UpgradeCard(UpgradeCardEffect) = "UPGRADE_CARD", Owner, [];
    /// Changes the tags or the cost of `cards`.
    ModifyCard(ModifyCardEffect) = "MODIFY_CARD", Owner, [];
    /// Has the owner play `cards`, at the effect's target where that fits and otherwise at random.
    PlayCard(PlayCardEffect) = "PLAY_CARD", Owner, [];
    /// Ends the target's turn once the present action is over, or takes away its turn in this round.
    EndTurn(NoFields) = "END_TURN", Owner, [];
    /// Gives the target one more turn in this round.
    GrantTurn(NoFields) = "GRANT_TURN", Owner, [];
    /// Has the target take `actionId` at once, or else carry out its intent.
    ActNow(ActionEffect) = "ACT_NOW", Target, [];
    /// Replaces the target's intent with `actionId`, or has it plan again.
    SetIntent(ActionEffect) = "SET_INTENT", Target, [];
    /// Brings a new actor onto the field.
    Summon(SummonEffect) = "SUMMON", Owner, [];
    /// Takes the target off the field, without defeating it.
    RemoveActor(RemoveActorEffect) = "REMOVE_ACTOR", Target, [];
    /// Moves the target to `position`.
    MoveActor(MoveActorEffect) = "MOVE_ACTOR", Target, [];
    /// Makes a unit into another, which has none of its statuses or wounds.
    TransformUnit(TransformUnitEffect) = "TRANSFORM_UNIT", Target, [];
    /// Brings a unit over to the hero of the effect's source, if its row there has room.
    TakeControl(NoFields) = "TAKE_CONTROL", Target, [];
    /// Ends the encounter once the present action is over.
    EndEncounter(EndEncounterEffect) = "END_ENCOUNTER", Owner, [];
}

partial_definition! {
    pub(crate) struct NoFields {}
}

impl EffectType {
    pub(crate) fn changes_resource(self) -> bool {
        matches!(self, Self::Damage | Self::Heal | Self::ModifyResource)
    }
}

impl EffectDefinition {
    pub(crate) fn effect_type(&self) -> EffectType {
        self.kind.effect_type()
    }
}

/// The field that names an effect's type.
const TAG: &str = "type";

// Serde's derived form of a tagged enum cannot give the tag a default, and neither can that of the schema.
impl<'de> Deserialize<'de> for EffectKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut fields = Map::deserialize(deserializer)?;
        let effect_type = fields.remove(TAG).map_or(Ok(EffectType::default()), serde_json::from_value);
        effect_type.and_then(|effect_type| Self::read(effect_type, fields.into())).map_err(D::Error::custom)
    }
}

impl JsonSchema for EffectKind {
    fn schema_name() -> Cow<'static, str> {
        "EffectKind".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let variants = Self::schemas(generator).into_iter().map(|(effect_type, mut schema)| {
            schema.insert("properties".to_owned(), json!({ TAG: { "const": effect_type } }));
            if effect_type != EffectType::default() {
                schema.insert("required".to_owned(), json!([TAG]));
            }
            schema
        });
        let (variants, mut tag): (Vec<_>, _) = (variants.collect(), generator.subschema_for::<EffectType>());
        tag.insert("default".to_owned(), json!(EffectType::default()));
        json_schema!({ "type": "object", "properties": { TAG: tag }, "oneOf": variants, (SHORT_FORMS): true })
    }
}
