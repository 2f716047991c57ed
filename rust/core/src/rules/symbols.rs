//! Every name in the content, and the index that stands for it in play.

use std::sync::Arc;

use cardwright_tags::TagRegistry;
use serde::{Deserialize, Serialize};

use crate::calculation::{PipelineId, StageId, UnitId};
use crate::table::{Id, Names, typed_ids};

typed_ids! {
    ActionId,
    /// The id that an actor goes by.
    ActorName,
    /// A status, a modifier or a relic.
    AttachmentId,
    /// A moment at which zone flows run and cards expire.
    BoundaryId,
    BucketName,
    CaptureName,
    CardRuleId,
    /// A tag that a card can gain or lose in play.
    CardTag,
    ChannelId,
    CompartmentId,
    ConstraintName,
    EncounterId,
    EndingName,
    EntityId,
    /// One of content's own events.
    EventId,
    FlowId,
    MapId,
    ModuleId,
    OfferName,
    /// A page of a story.
    PageId,
    PayloadName,
    PoolId,
    ResourceId,
    RollName,
    RoomId,
    /// An entry of the kind `rules`.
    RuleName,
    RunId,
    SeriesId,
    SideId,
    StatId,
    StatisticId,
    /// An encounter table.
    TableId,
    UnlockId,
    UpgradeId,
    ValueName,
    ZoneId,
}

/// The three kinds of attachment, each with its own ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Store {
    /// Lasts at most an encounter.
    Status,
    /// Lives in the run, for a duration.
    Modifier,
    /// Lasts the run.
    Relic,
}

impl Store {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Status => "status",
            Self::Modifier => "modifier",
            Self::Relic => "relic",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Symbols {
    pub tags: Arc<TagRegistry>,
    /// What each value that a tag rule compares stands for.
    pub tag_values: Vec<(cardwright_tags::TagId, super::ActorValue)>,
    pub actions: Names<ActionId>,
    pub actors: Names<ActorName>,
    /// By store. Ids run on from one store to the next: see [`Self::attachment_id`].
    pub attachments: [Names<AttachmentId>; 3],
    pub boundaries: Names<BoundaryId>,
    pub buckets: Names<BucketName>,
    pub captures: Names<CaptureName>,
    pub cards: Names<CardRuleId>,
    pub card_tags: Names<CardTag>,
    pub channels: Names<ChannelId>,
    pub constraints: Names<ConstraintName>,
    pub encounters: Names<EncounterId>,
    pub endings: Names<EndingName>,
    pub entities: Names<EntityId>,
    pub events: Names<EventId>,
    pub flows: Names<FlowId>,
    pub maps: Names<MapId>,
    pub modules: Names<ModuleId>,
    pub offers: Names<OfferName>,
    pub pages: Names<PageId>,
    pub payloads: Names<PayloadName>,
    pub pools: Names<PoolId>,
    pub pipelines: Names<PipelineId>,
    pub resources: Names<ResourceId>,
    pub rolls: Names<RollName>,
    pub rooms: Names<RoomId>,
    pub rules: Names<RuleName>,
    pub runs: Names<RunId>,
    pub series: Names<SeriesId>,
    pub sides: Names<SideId>,
    pub stages: Names<StageId>,
    pub statistics: Names<StatisticId>,
    pub stats: Names<StatId>,
    pub tables: Names<TableId>,
    pub unlocks: Names<UnlockId>,
    pub units: Names<UnitId>,
    pub upgrades: Names<UpgradeId>,
    pub values: Names<ValueName>,
    pub zones: Names<ZoneId>,
}

impl Symbols {
    /// Turns an index within a store into one among all attachments.
    pub(crate) fn attachment_id(&self, store: Store, within_store: AttachmentId) -> AttachmentId {
        let before: usize = self.attachments[..store as usize].iter().map(Names::len).sum();
        AttachmentId::from_index(before + within_store.index())
    }

    pub(crate) fn require_attachment(&self, store: Store, name: &str) -> Result<AttachmentId, crate::Error> {
        Ok(self.attachment_id(store, self.attachments[store as usize].require(store.noun(), name)?))
    }
}

impl ActorName {
    /// The empty name, which is the first. It belongs to the stand-ins that descriptions are calculated against.
    pub(crate) const NOBODY: Self = Self(0);
}

impl SideId {
    /// The first side to be named.
    pub(crate) const PLAYER: Self = Self(0);
}

/// The boundaries that the engine raises. They are the first to be named, in this order.
#[derive(Clone, Copy, Debug)]
pub(crate) enum EngineBoundary {
    RunStarted,
    EncounterStarted,
    EncounterEnded,
    RoundStarted,
    RoundEnded,
    ActivationStarted,
    ActivationEnded,
    /// The one that only the game raises.
    NodeEnded,
}

impl EngineBoundary {
    pub(crate) const NAMES: [&str; 8] = [
        "run.started",
        "encounter.started",
        "encounter.ended",
        "round.started",
        "round.ended",
        "activation.started",
        "activation.ended",
        "node.ended",
    ];

    pub(crate) fn id(self) -> BoundaryId {
        BoundaryId(self as u32)
    }
}

impl BoundaryId {
    pub(crate) fn is_within_encounter(self) -> bool {
        (EngineBoundary::EncounterStarted.id()..=EngineBoundary::ActivationEnded.id()).contains(&self)
    }

    pub(crate) fn is_raised_by_game(self) -> bool {
        self >= EngineBoundary::NodeEnded.id()
    }
}
