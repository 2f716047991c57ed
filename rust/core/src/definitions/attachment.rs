//! Statuses, modifiers and relics: one shape, since all three attach to a holder and work alike.

use super::{EffectDefinition, FreeForm, InfluenceDefinition, Rarity, definition, keywords, one, yes};
use crate::Magnitude;

keywords! {
    /// What applying it again does to the stacks.
    #[derive(Default)]
    pub(crate) enum Stacking {
        #[default]
        Add,
        Replace,
        Highest,
        /// Each application is an instance of its own.
        Independent,
    }

    /// What applying it again does to the duration.
    pub(crate) enum DurationReapply {
        Preserve,
        /// Back to `defaultDuration`.
        Refresh,
        Replace,
        /// The sum.
        Extend,
        Maximum,
    }

    pub(crate) enum Boundary {
        /// Never.
        Unspecified,
        /// The start of the bearer's turn.
        StartActivation,
        /// The end of the bearer's turn.
        EndActivation,
        StartRound,
        EndRound,
        StartEncounter,
        EndEncounter,
    }

    /// What a modifier's duration counts.
    pub(crate) enum DurationBoundary {
        Command,
        /// The holder's turns.
        Activation,
        Round,
        /// Encounters.
        Combat,
        /// The times that the game raises the boundary `node.ended`.
        Node,
        /// It lasts the run.
        Run,
    }

    /// The event that a trigger reacts to. The subject of each is named first.
    pub(crate) enum On {
        /// The player of a card, after its effects.
        CardPlayed,
        /// The owner of a card that changed zone.
        CardMoved,
        /// The source of an effect that applied.
        ImpactDealt,
        /// The target of an effect that applied.
        ImpactReceived,
        /// The owner of a resource that changed.
        ResourceChanged,
        /// The bearer of a status that was applied.
        StatusApplied,
        /// The bearer of a status that went.
        StatusRemoved,
        /// The bearer, each time that this very status, modifier or relic is applied.
        Gained,
        /// An actor that gained a tag.
        TagGained,
        /// An actor that lost a tag.
        TagLost,
        /// A defeated actor.
        Defeat,
        /// The target of an effect that is about to apply. It can be cancelled.
        BeforeApplication,
        /// An actor that is about to be defeated. It can be cancelled.
        BeforeDefeat,
        /// The owner of a pile that a flow has shuffled, even an empty one.
        Shuffled,
        /// The actor whose turn it is, once nothing is left to resolve and the next command is due.
        Idle,
        /// The owner of a card that a flow is about to move or destroy. It can be cancelled or redirected.
        BeforeMove,
        /// The owner of a new card that lasts the run.
        CardGained,
        /// The bearer, as this very status, modifier or relic goes.
        Lost,
        /// The actor that has taken an action, such as an AI's move or an ability, after its effects.
        ActionTaken,
        /// The player of a card that is paid for, before its effects. Cancelling it leaves those out.
BeforePlay,
/// One of content's own events. Content gives its id instead.
        #[serde(skip)]
        Own,
        /// The second part of `BeforeApplication`, for the triggers that have an `amount`.
        #[serde(skip)]
        BeforeAmount,
    }

    /// Who, seen from the bearer, must be the event's subject.
    #[derive(Default)]
    pub(crate) enum Subject {
        #[default]
        #[serde(rename = "Self")]
        Bearer,
        /// The others on the bearer's side.
        Allies,
        Enemies,
        Anyone,
    }

    pub(crate) enum Period {
        /// Any actor's turn.
        Turn,
        Round,
        Encounter,
    }
}

definition! {
    pub(crate) struct AttachmentDefinition {
        pub display_name: Option<String>,
        pub art: Option<String>,
        /// `{stacks}` and `{duration}` stand for those of the instance.
        pub description: Option<String>,
        /// Generated text says that an actor "is" it, as with Weak, and not that it "has" it.
        #[serde(default)]
        pub is_adjective: bool,
        pub icon_path: Option<String>,
        pub color: Option<String>,
        pub custom_data: FreeForm,
        pub metadata: FreeForm,
        /// For a relic, in reward pools.
        pub rarity: Option<Rarity>,
        /// For a relic, by resource: what a shop asks for it.
        #[serde(default)]
        pub base_prices: std::collections::BTreeMap<String, Magnitude>,
        /// Classify the definition, for dispels and filters.
        #[serde(default)]
        pub tags: Vec<String>,
        /// Named numbers, which its formulas and its description read as `values.<name>`.
        #[serde(default)]
        pub values: super::ValuesDefinition,
        /// A tag that it has too. A holder has only one of a group at a time, as with stances.
        pub group: Option<String>,
        /// The bearer has these while it has this.
        #[serde(default)]
        pub granted_tags: Vec<String>,
        /// Each stack counts as one grant of them, for `tag_count` and thresholds.
        #[serde(default)]
        pub grants_per_stack: bool,
        /// Actions that its bearer can use.
        #[serde(default)]
        pub abilities: Vec<AbilityDefinition>,
        #[serde(default = "one::<i32>")]
        #[schemars(range(min = 1))]
        pub default_stacks: i32,
        /// More than this is dropped. In a `group`, it is `defaultStacks` unless given.
        #[schemars(range(min = 1))]
        pub max_stacks: Option<i32>,
        /// For a status: effects can take its stacks below zero.
        #[serde(default)]
        pub can_be_negative: bool,
        /// Above zero, or -1 for permanent, which it is unless given.
        pub default_duration: Option<i32>,
        #[serde(default)]
        pub stacking: Stacking,
        /// Unless given, the longer duration holds, and stacks that were applied for good outlast it.
        pub duration_reapply: Option<DurationReapply>,
        /// For a status: when its duration drops by one. Unless given, after each turn that it works in.
        pub duration_tick_boundary: Option<Boundary>,
        /// For a modifier: what its duration counts. `Combat` unless given.
        pub duration_boundary: Option<DurationBoundary>,
        /// Stacks that go at a boundary, after its triggers.
        pub stack_decay: Option<StackDecay>,
        /// Higher priorities trigger first.
        #[serde(default)]
        pub priority: i32,
        /// Whether `DISPEL_STATUS` can remove it.
        #[serde(default = "yes")]
        pub dispellable: bool,
        #[serde(default)]
        pub influences: Vec<InfluenceDefinition>,
        #[serde(default)]
        pub triggers: Vec<TriggerDefinition>,
        /// Up to 16 numbers that its stacks carry.
        #[serde(default)]
        pub payload_parameters: Vec<super::PayloadDefinition>,
        #[serde(default)]
        pub payload_reapply: super::PayloadReapply,
        #[serde(default)]
        pub consumption: super::Consumption,
        /// Actions that the bearer may not take.
        #[serde(default)]
        pub action_constraints: Vec<ConstraintDefinition>,
        /// How it changes the game's rules, by their names.
        #[serde(default)]
        #[schemars(extend("maxProperties" = 64))]
        pub rules: super::RuleChanges,
        /// What the bearer's cards cost meanwhile.
        #[serde(default)]
        pub cost_changes: Vec<super::CostChangeDefinition>,
    }

    pub(crate) struct AbilityDefinition {
        pub action_id: String,
        /// The stacks that each use takes, as for a potion.
        #[serde(default)]
        #[schemars(range(min = 0))]
        pub stack_cost: i32,
    }

    #[derive(Copy)]
    pub(crate) struct StackDecay {
        pub boundary: Boundary,
        #[serde(default = "one::<i32>")]
        #[schemars(range(min = 1))]
        pub amount: i32,
    }

    /// Effects that run at a `boundary`, or react `on` an event.
    #[derive(Default)]
    pub(crate) struct TriggerDefinition {
        /// Breaks ties in order, and names the trigger in errors.
        pub trigger_id: Option<String>,
        pub boundary: Option<Boundary>,
        pub on: Option<super::EventUse>,
        /// Higher priorities run first.
        #[serde(default)]
        pub priority: i32,
        /// Whose events count: the bearer's unless given.
        pub subject: Option<Subject>,
        /// The event must carry all of these.
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// The event must carry none of these.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// Only events about this resource.
        pub resource_id: Option<String>,
        /// Only events about this status.
        pub status_id: Option<String>,
        /// Only cards that leave this zone.
        pub source_zone_id: Option<String>,
        /// Only cards that enter this zone.
        pub target_zone_id: Option<String>,
        /// Only cards that an effect moves or, if false, only those that move otherwise, as when played or at a turn's end.
        pub by_effect: Option<bool>,
        /// For `BeforeMove`: only a card that is put away after being played or, if false, only the others.
        pub by_play: Option<bool>,
        /// A formula. It holds above zero.
        pub condition: Option<String>,
        pub limit: Option<TriggerLimit>,
        /// Cancels the application, defeat or move that it runs before.
        #[serde(default)]
        pub cancel: bool,
        /// For `BeforeApplication`: replaces the effect's final amount or stacks, which it reads as `event.amount`.
        pub amount: Option<super::NumberOrFormula>,
        /// For `BeforeMove`: the flow that takes the card instead.
        pub redirect: Option<String>,
        /// Waits until the effects of the card or action that woke it are over.
        #[serde(default)]
        pub deferred: bool,
        /// May fire again within a chain of reactions that it caused.
        #[serde(default)]
        pub reentrant: bool,
        /// Also reacts to the blow that defeats its bearer.
        #[serde(default)]
        pub even_if_defeated: bool,
        #[serde(default, deserialize_with = "super::compact")]
        pub effects: Vec<EffectDefinition>,
    }

    /// How often one instance's trigger may fire.
    #[derive(Copy)]
    pub(crate) struct TriggerLimit {
        #[serde(default = "one::<u32>")]
        #[schemars(range(min = 1))]
        pub count: u32,
        pub per: Period,
    }

    /// Denies the actions that match its tags, while its condition holds.
    pub(crate) struct ConstraintDefinition {
        pub constraint_id: Option<String>,
        #[serde(default)]
        pub required_action_tags: Vec<String>,
        #[serde(default)]
        pub excluded_action_tags: Vec<String>,
        pub condition: Option<String>,
        /// Shown to the player.
        pub reason: Option<String>,
    }
}
