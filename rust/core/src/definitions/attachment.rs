//! Statuses, modifiers and relics: one shape, since all three attach to a holder and work alike.

use super::{EffectDefinition, FreeForm, InfluenceDefinition, Rarity, definition, keywords, one, yes};
use crate::Magnitude;

keywords! {
    /// What happens to the stacks when it is applied again. An instance that is added to keeps its first source.
    #[derive(Default)]
    pub(crate) enum Stacking {
        /// The new stacks are added to the old.
        #[default]
        Add,
        /// The new stacks take the place of the old.
        Replace,
        /// The larger of the two counts holds.
        Highest,
        /// Each application is a separate instance.
        Independent,
    }

    /// What happens to the duration when it is applied again.
    pub(crate) enum DurationReapply {
        /// The old duration stays.
        Preserve,
        /// The duration goes back to `defaultDuration`.
        Refresh,
        /// The new duration takes the place of the old.
        Replace,
        /// The two are added. If either is permanent, so is the result.
        Extend,
        /// The longer holds. If either is permanent, so is the result.
        Maximum,
    }

    /// A moment in a fight.
    pub(crate) enum Boundary {
        /// Never.
        Unspecified,
        /// The start of the bearer's turn.
        StartActivation,
        /// The end of the bearer's turn.
        EndActivation,
        /// The start of a round.
        StartRound,
        /// The end of a round.
        EndRound,
        /// The start of the fight.
        StartEncounter,
        /// The end of the fight.
        EndEncounter,
    }

    /// What a modifier's duration counts.
    pub(crate) enum DurationBoundary {
        /// The commands after the one that applied it.
        Command,
        /// Turns, which are counted as for a status.
        Activation,
        /// Rounds.
        Round,
        /// Fights.
        Combat,
        /// Stops of the course, or each time that the game raises `node.ended`.
        Node,
        /// Nothing: it lasts the whole run.
        Run,
    }

    /// An event of the engine that a trigger can react to.
    pub(crate) enum On {
        /// The subject has played a card, whose effects are over.
        CardPlayed,
        /// One of the subject's cards has changed zone, or has been created or destroyed.
        CardMoved,
        /// An effect of the subject's has landed.
        ImpactDealt,
        /// An effect has landed on the subject.
        ImpactReceived,
        /// One of the subject's resources has changed.
        ResourceChanged,
        /// A status has been applied to the subject.
        StatusApplied,
        /// The subject has lost a status.
        StatusRemoved,
        /// This very status, modifier or relic has been applied.
        Gained,
        /// The subject has gained a tag.
        TagGained,
        /// The subject has lost a tag.
        TagLost,
        /// The subject has been defeated.
        Defeat,
        /// An effect is about to land on the subject. It can be cancelled, or its amount changed.
        BeforeApplication,
        /// The subject is about to be defeated. That can be cancelled.
        BeforeDefeat,
        /// One of the subject's piles has been shuffled, even an empty one.
        Shuffled,
        /// It is the subject's turn, nothing is left to resolve, and the next command is due.
        Idle,
        /// A flow is about to move or destroy one of the subject's cards. That can be cancelled or redirected.
        BeforeMove,
        /// The subject has a new card that lasts the run.
        CardGained,
        /// The subject has a new card that lasts only for a while, such as one that is made for this fight.
        CardCreated,
        /// This very status, modifier or relic is being removed, or is wearing off.
        Lost,
        /// The subject has taken an action, such as an AI's move or an ability, whose effects are over.
        ActionTaken,
        /// The subject has paid for a card, whose effects have yet to run. Cancelling leaves them out.
        BeforePlay,
        /// One of content's own events. Content gives its id instead.
#[serde(skip)]
Own,
        /// The second part of `BeforeApplication`, for the triggers that have an `amount`.
        #[serde(skip)]
        BeforeAmount,
        /// The subject has joined the fight, as a unit or a summon.
        Summoned,
/// A flow has wanted a card of one of the subject's piles, and there was none. It happens once for each such card.
PileEmpty,
    }

    /// Which actors are meant, as seen from the bearer.
    #[derive(Default)]
    pub(crate) enum Subject {
        /// The bearer itself.
        #[default]
        #[serde(rename = "Self")]
        Bearer,
        /// The others on the bearer's side.
        Allies,
        /// The bearer's enemies.
        Enemies,
        /// Every actor.
        Anyone,
    }

    /// The stretch of time for which a limit holds.
    pub(crate) enum Period {
        /// One turn of any actor.
        Turn,
        /// One round.
        Round,
        /// One fight.
        Encounter,
    }
}

definition! {
    /// A status, a modifier or a relic. All three attach to a bearer and have the same fields, but last for different
    /// times.
    pub(crate) struct AttachmentDefinition {
        pub display_name: Option<String>,
        pub art: Option<String>,
        /// Its text, in which `{stacks}` and `{duration}` stand for those of the instance. Leave it out to have the
        /// text written from its rules.
        pub description: Option<String>,
        /// Whether generated text says that an actor "is" it, as with Weak, and not that the actor "has" it.
        #[serde(default)]
        pub is_adjective: bool,
        pub icon_path: Option<String>,
        pub color: Option<String>,
        pub custom_data: FreeForm,
        pub metadata: FreeForm,
        /// How rare a relic is, for reward pools.
        pub rarity: Option<Rarity>,
        /// What a shop asks for a relic, by resource.
        #[serde(default)]
        pub base_prices: std::collections::BTreeMap<String, Magnitude>,
        /// What sort of thing it is, such as `buff` or `debuff`, for dispels and filters. The bearer does not get these
        /// tags.
        #[serde(default)]
        pub tags: Vec<String>,
        /// Named numbers, which its formulas and its description read as `values.<name>`.
        #[serde(default)]
        pub values: super::ValuesDefinition,
        /// A bearer has only one member of a group at a time, as with stances. The group's name is also one of its
        /// tags.
        pub group: Option<String>,
        /// Tags that the bearer has while it has this.
        #[serde(default)]
        pub granted_tags: Vec<String>,
        /// Whether each stack grants those tags once more, for `tag_count` and thresholds.
        #[serde(default)]
        pub grants_per_stack: bool,
        /// Actions that it lends to its bearer.
        #[serde(default)]
        pub abilities: Vec<AbilityDefinition>,
        /// Makes a relic something to use up, such as a potion. This action, whose id is `<relicId>.use`, takes a stack.
        pub r#use: Option<Box<super::ActionDefinition>>,
        /// For a relic: one of the content's `rules`, such as `potion_slots`. The player holds no more stacks of all the
        /// relics that name it than it comes to.
        pub slot: Option<String>,
        #[serde(default = "one::<i32>")]
        #[schemars(range(min = 1))]
        pub default_stacks: i32,
        /// The most stacks that it holds; the rest are dropped. In a `group`, the default is `defaultStacks`. Without a
        /// maximum, an effect that would pass two billion fails.
        #[schemars(range(min = 1))]
        pub max_stacks: Option<i32>,
        /// Whether effects can take a status's stacks below zero.
        #[serde(default)]
        pub can_be_negative: bool,
        /// How long it lasts, unless the effect says otherwise: a number above zero, or -1 for no end, which is the
        /// default.
        pub default_duration: Option<i32>,
        #[serde(default)]
        pub stacking: Stacking,
        /// What happens to the duration when it is applied again. By default the longer duration holds, and stacks that
        /// were applied for good outlast it. Under any other rule, all stacks expire together.
        pub duration_reapply: Option<DurationReapply>,
        /// When a status's duration drops by one. By default, that is after each turn in which the status works.
        pub duration_tick_boundary: Option<Boundary>,
        /// What a modifier's duration counts. The default is `Combat`.
        pub duration_boundary: Option<DurationBoundary>,
        /// Takes stacks away at a boundary, after its triggers have run. With no stacks left, it is removed.
        pub stack_decay: Option<StackDecay>,
        /// Those with a higher priority trigger first.
        #[serde(default)]
        pub priority: i32,
        /// Whether a dispel can remove the status.
        #[serde(default = "yes")]
        pub dispellable: bool,
        /// Its bonuses and penalties to calculated numbers, such as damage.
        #[serde(default)]
        pub influences: Vec<InfluenceDefinition>,
        #[serde(default)]
        pub triggers: Vec<TriggerDefinition>,
        /// Up to 16 numbers that each of its stacks remembers.
        #[serde(default)]
        pub payload_parameters: Vec<super::PayloadDefinition>,
        #[serde(default)]
        pub payload_reapply: super::PayloadReapply,
        #[serde(default)]
        pub consumption: super::Consumption,
        /// The cards and actions that its bearer may not use.
        #[serde(default)]
        pub action_constraints: Vec<ConstraintDefinition>,
        /// How it changes the game's rules, such as the cards drawn each turn, by the name of each rule.
        #[serde(default)]
        #[schemars(extend("maxProperties" = 64))]
        pub rules: super::RuleChanges,
        /// How it changes what its bearer's cards cost.
        #[serde(default)]
        pub cost_changes: Vec<super::CostChangeDefinition>,
        /// For a status: what each stack adds to its bearer's stats, and to the maxima of its resources. A resource gains
        /// as much as its maximum does. When the bonus goes, it loses only what would pass the maximum.
        #[serde(default)]
        pub bonuses: std::collections::BTreeMap<String, Magnitude>,
        /// Statuses that it lends to others.
        #[serde(default)]
        pub auras: Vec<super::AuraDefinition>,
    }

    /// An action that a status, a modifier or a relic lends to its bearer.
    pub(crate) struct AbilityDefinition {
        pub action_id: String,
        /// How many stacks each use takes, as for the doses of a potion.
        #[serde(default)]
        #[schemars(range(min = 0))]
        pub stack_cost: i32,
    }

    /// Stacks that wear off by themselves.
    #[derive(Copy)]
    pub(crate) struct StackDecay {
        pub boundary: Boundary,
        /// How many stacks go each time.
        #[serde(default = "one::<i32>")]
        #[schemars(range(min = 1))]
        pub amount: i32,
    }

    /// Effects that run at a `boundary`, or react `on` an event.
    #[derive(Default)]
    pub(crate) struct TriggerDefinition {
        /// Names the trigger in errors, and breaks ties in the order of triggers.
        pub trigger_id: Option<String>,
        /// The moment at which it runs, such as the start of its bearer's turn. Give either this or `on`.
        pub boundary: Option<Boundary>,
        /// The event that it reacts to: one of the engine's, or the id of one of your own.
        pub on: Option<super::EventUse>,
        /// Triggers with a higher priority run first.
        #[serde(default)]
        pub priority: i32,
        /// Whose events it reacts to. The default is the bearer's own.
        pub subject: Option<Subject>,
        /// Only events that carry all of these tags count.
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// Events that carry any of these tags do not count.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// Only events about this resource count.
        pub resource_id: Option<String>,
        /// Only events about this status count.
        pub status_id: Option<String>,
        /// Only cards that leave this zone count.
        pub source_zone_id: Option<String>,
        /// Only cards that enter this zone count.
        pub target_zone_id: Option<String>,
        /// If true, only cards that an effect moves count. If false, only those that move otherwise do, as when they
        /// are played or a turn ends.
        pub by_effect: Option<bool>,
        /// For `BeforeMove`: if true, only a card that is put away after being played counts. If false, only other
        /// cards do.
        pub by_play: Option<bool>,
        /// A formula that must be above zero for it to run.
        pub condition: Option<String>,
        /// How often it may run.
        pub limit: Option<TriggerLimit>,
        /// For a `Before` event: stops what was about to happen.
        #[serde(default)]
        pub cancel: bool,
        /// For `BeforeApplication`: replaces the effect's final amount or stacks. A formula reads the old number as
        /// `event.amount`.
        pub amount: Option<super::NumberOrFormula>,
        /// For `BeforeMove`: the flow that takes the card instead.
        pub redirect: Option<String>,
        /// Whether it waits until the card or action that woke it has run all its effects.
        #[serde(default)]
        pub deferred: bool,
        /// Whether it may react to events that it has caused itself.
        #[serde(default)]
        pub reentrant: bool,
        /// Whether it also reacts to the blow that defeats its bearer.
        #[serde(default)]
        pub even_if_defeated: bool,
        #[serde(default, deserialize_with = "super::compact")]
        pub effects: Vec<EffectDefinition>,
    }

    /// How often a trigger may run. Each instance, and each copy of a card, has its own count.
    #[derive(Copy)]
    pub(crate) struct TriggerLimit {
        /// How many times it may run in each period.
        #[serde(default = "one::<u32>")]
        #[schemars(range(min = 1))]
        pub count: u32,
        pub per: Period,
    }

    /// Forbids the cards and actions that match its tags, while its condition holds.
    pub(crate) struct ConstraintDefinition {
        pub constraint_id: Option<String>,
        #[serde(default)]
        pub required_action_tags: Vec<String>,
        #[serde(default)]
        pub excluded_action_tags: Vec<String>,
        /// A formula that must be above zero for the constraint to apply.
        pub condition: Option<String>,
        /// What the player is told.
        pub reason: Option<String>,
    }
}
