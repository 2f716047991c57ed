//! Card zones, and the flows that move cards between them.

use super::{FreeForm, StepDefinition, definition, keywords};

keywords! {
    /// Who has a pile of this zone.
    pub(crate) enum OwnerScope {
        /// There is one pile, which everyone shares.
        Global,
        /// Only the run's player has a pile.
        RunOwner,
        /// Each actor has a pile.
        Actor,
    }

    /// Whether a pile keeps its cards in an order.
    pub(crate) enum ZoneOrdering {
        /// The pile has a top and a bottom.
        Ordered,
        /// The cards are kept by age. The pile has no top, bottom or positions, and cannot be shuffled.
        Unordered,
    }

    /// Who sees which cards a pile holds. Everyone sees how many there are.
    #[derive(Default)]
    pub(crate) enum ContentsVisibility {
        /// Only its owner sees them.
        #[default]
        Owner,
        /// Nobody sees them.
        None,
        /// Everyone sees them.
        All,
        /// Only tools see them.
        ToolCapability,
    }

    /// Whether the order of a pile can be seen.
    #[derive(Default)]
    pub(crate) enum OrderVisibility {
        /// The order is hidden, and views list the cards by age.
        #[default]
        Hidden,
        /// The order is shown.
        Visible,
        /// Only tools see the order.
        ToolCapability,
    }

    /// For whom the flows of a boundary run.
    #[derive(Default)]
    pub(crate) enum FlowOwnerBinding {
        /// They run for the player. In another actor's turn, only flows whose `actorScope` is `OtherActors` or
        /// `Explicit` run.
        #[default]
        RunOwner,
        /// They run for the actor whose turn it is, so every turn runs flows and expires cards.
        ActiveActor,
        /// They run for nobody in particular, so every turn runs flows and expires cards.
        Global,
    }

    /// A way in which a flow can be started.
    pub(crate) enum Invocation {
        /// One of its `triggers` starts it.
        Boundary,
        /// An effect runs it.
        Effect,
        /// It takes a card that has been played.
        CardResolution,
        /// The player's command runs it, through `run_flow` or a claim.
        GameplayCommand,
        /// The command `run_flow` runs it, with `as_tool`.
        Tool,
    }

    /// For whom a flow runs. For anyone else it does nothing.
    #[derive(Default)]
    pub(crate) enum ActorScope {
        /// It runs for anyone.
        #[default]
        Any,
        /// It runs for the run's player.
        RunPlayer,
        /// It runs for everyone but the run's player.
        OtherActors,
        /// It runs for the actors in `eligibleActorIds`.
        Explicit,
    }
}

definition! {
    /// The places where cards lie, and the flows that move cards between them.
    pub(crate) struct ZoneSystemDefinition {
        /// A system to start from. Zones and flows replace those with the same id, and are added to the rest.
        pub extends: Option<String>,
        /// For whom the flows of a boundary run. The default is `RunOwner`.
        pub flow_owner_binding: Option<FlowOwnerBinding>,
        /// For a system that deals the first hand itself: no `activation.started` flow runs in a fight's first turn, or
        /// under `RunOwner` in the player's first.
        pub skips_first_activation: Option<bool>,
        /// Where a run's starting cards are put, unless a `run.started` flow creates them as `$input`. The default is
        /// the first zone.
        pub starting_zone_id: Option<String>,
        /// The first zone of the system that this one extends.
        #[serde(skip)]
        pub first_zone: Option<String>,
        /// The flow that creates a claimed card, as `$input`. It must allow `GameplayCommand`. Without it, the card
        /// goes where starting cards do.
        pub gameplay_grant_flow_id: Option<String>,
        #[serde(default)]
        pub zones: Vec<ZoneDefinition>,
        /// New capacities for zones that are defined elsewhere, by zone id. A hand limit is one.
        #[serde(default)]
        pub capacities: std::collections::BTreeMap<String, u32>,
        #[serde(default)]
        pub flows: Vec<FlowDefinition>,
    }

    /// A place where cards lie, such as the hand or the draw pile.
    pub(crate) struct ZoneDefinition {
        pub zone_id: String,
        /// The words that follow "your" in generated text. The default is its id, with "pile" if cards are not played
        /// from it.
        pub display_name: Option<String>,
        /// A tag by which generated text calls its cards, instead of naming the zone, as in "for each Orb".
        pub holds: Option<String>,
        /// How generated text words the triggers on cards that enter it.
        #[serde(default)]
        pub arrivals: Vec<super::ArrivalDefinition>,
        pub owner_scope: OwnerScope,
        pub ordering: ZoneOrdering,
        #[serde(default)]
        pub allows_card_play: bool,
        /// The most cards that a pile holds. By default there is no limit.
        pub capacity: Option<u32>,
        /// Whether cards that a fight leaves here stay, and do not go back to where they came from.
        #[serde(default)]
        pub persistent: bool,
        #[serde(default)]
        pub visibility: Visibility,
        /// Whether its cards trigger from the top down, and not oldest first. By default they do if the order is
        /// visible, except in a hand and in a pile that is collected after a fight.
        pub triggers_in_order: Option<bool>,
        pub presentation: FreeForm,
    }

    /// What can be seen of a zone's piles.
    #[derive(Copy, Default)]
    pub(crate) struct Visibility {
        #[serde(default)]
        pub contents: ContentsVisibility,
        #[serde(default)]
        pub order: OrderVisibility,
    }

    /// A procedure that moves cards, such as drawing or discarding.
    pub(crate) struct FlowDefinition {
        pub flow_id: String,
        /// Its clause in generated text, in which `{amount}` is the count and `{name}` is the cards.
        pub description: Option<String>,
        /// At a boundary, flows with a lower priority run first. Ties go by id.
        #[serde(default)]
        pub priority: i32,
        /// The boundaries that run it, such as `activation.started`.
        #[serde(default)]
        pub triggers: Vec<String>,
        /// The ways in which it can be started.
        pub allowed_invocations: Vec<Invocation>,
        /// Whether the command `run_flow` may run it. It must also allow `GameplayCommand`.
        #[serde(default)]
        pub player_invokable: bool,
        #[serde(default)]
        pub actor_scope: ActorScope,
        #[serde(default)]
        pub eligible_actor_ids: Vec<String>,
        /// What it does, in order.
        pub steps: Vec<StepDefinition>,
    }
}
