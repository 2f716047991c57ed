//! A compiled effect.

use cardwright_tags::TagMask;

use super::{
    ActorName, AttachmentId, Budget, CardRuleId, FlowId, Formula, Metadata, Number, ResourceId, RollRule, SideId,
};
use crate::Magnitude;
use crate::definitions::{
    ChanceScope, DispelOrder, EffectType, ExecutionScope, LossPolicy, ResourceField, ResourceOperation,
};
use crate::table::{Name, typed_ids};

pub(crate) const MAX_DEPTH: usize = 32;
pub(crate) const MAX_REPEAT: u32 = 256;
/// The work that one action may do, its reactions included.
pub(crate) const MAX_STEPS: u32 = 4096;
pub(crate) const MAX_CARD_COUNT: i32 = 4096;
pub(crate) const PERMANENT: i32 = -1;
/// Effects that a card's description does not tell of are numbered from here, so that its placeholders keep their places.
pub(crate) const FIRST_UNTOLD_NODE: u32 = 1 << 30;

typed_ids! {
    /// Within one action: something that is rolled or attempted once. The members of a group share one.
    Slot,
    /// Within one action: an `outputId`.
    OutputId,
}

/// Whom an effect or an action is aimed at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aim {
    Owner,
    Hero,
    /// The unit that the effect's card has become.
    Unit,
    Selected,
    AllEnemies,
    AllAllies,
    FirstEnemy,
    RandomEnemy,
    Ranked {
        resource: ResourceId,
        highest: bool,
    },
    SeatOffset(i32),
    EventSource,
    EventTarget,
    /// The effect or action has the query.
    Query {
        is_group: bool,
    },
}

impl Aim {
    pub(crate) fn is_group(self) -> bool {
        matches!(self, Self::AllEnemies | Self::AllAllies | Self::Query { is_group: true })
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Repeat {
    Fixed(u32),
    Computed(Formula),
}

/// The numbers that an effect applies with.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Values {
    pub amount: Magnitude,
    pub stacks: Option<i32>,
    pub duration: Option<i32>,
    pub card_count: Option<i32>,
}

/// What is known before play of the stacks that an effect applies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum StackSign {
    Positive,
    Negative,
    Either,
}

/// Who holds the attachment that an effect applies or removes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HolderRule {
    /// The owner, and of what it holds only the instance whose trigger this is.
    ThisInstance,
    Target,
    Actor(ActorName),
    TargetSide,
    Side(SideId),
    Run,
    Global,
}

#[derive(Clone, Debug)]
pub(crate) struct DispelRule {
    pub statuses: Vec<AttachmentId>,
    pub required_tags: TagMask,
    pub source: Option<ActorName>,
    pub maximum: usize,
    pub order: DispelOrder,
}

/// What an effect does to the state.
#[derive(Clone, Debug)]
pub(crate) enum Mutation {
    Resource {
        resource: ResourceId,
        field: ResourceField,
        operation: ResourceOperation,
    },
    Attach {
        attachment: AttachmentId,
        holder: HolderRule,
    },
    Detach {
        attachment: AttachmentId,
        holder: HolderRule,
    },
    Dispel(Box<DispelRule>),
    Stat {
        stat: super::StatId,
        operation: crate::definitions::AttributeOperation,
        is_for_run: bool,
    },
    Value(Box<super::ValueEdit>),
    Cue,
    /// Its members are the effect's after-children.
    Group {
        /// How many of its members run if its condition and chance hold. The others run if not.
        usual: usize,
    },
    Raise(Box<super::Raise>),
    Offer(Box<super::OfferRule>),
    /// The recipe's effects are the effect's after-children.
    Condense(Box<super::Recipe>),
    Choose(Box<super::ChoiceRule>),
    Cards(Box<super::CardWork>),
    /// With a flow, only cards are drawn.
    DrawFromPool(super::PoolId, Option<FlowId>),
    Field(Box<super::FieldChange>),
    Flow {
        flow: FlowId,
        card: Option<CardRuleId>,
        instances: Option<Vec<u32>>,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Effect {
    /// Its number within the action, counted depth first.
    pub node: u32,
    pub id: Option<Name>,
    pub place: Name,
    /// The named effect that it was written as.
    pub call: Option<std::sync::Arc<crate::definitions::Call>>,
    /// A named effect wrote it, so the positions in a description pass it over.
    pub is_inner: bool,
    pub kind: EffectType,
    pub lowered: super::LoweredEffect,
    pub mutation: Mutation,
    pub tags: TagMask,
    pub passes_tag_gate: bool,
    pub aim: Aim,
    pub query: Option<std::sync::Arc<super::ActorQuery>>,
    /// It is aimed at its owner, or needs its target only to know whose cards or offers are meant.
    pub outlasts_target: bool,
    /// It concerns its owner, so it runs once however many targets were chosen. Its children get them all.
    pub is_once: bool,
    /// Its cards are its owner's, though its target is another.
    pub has_own_piles: bool,
    pub is_from_target: bool,
    pub is_simultaneous: bool,
    pub on_loss: LossPolicy,
    pub retarget: Option<Aim>,
    pub condition: Option<Formula>,
    pub chance: Magnitude,
    pub chance_scope: ChanceScope,
    pub chance_slot: Slot,
    pub for_each: Option<Box<super::ForEach>>,
    pub repeat: Repeat,
    pub execution_scope: ExecutionScope,
    pub execution_slot: Slot,
    /// Sorted by input id.
    pub rolls: Vec<RollRule>,
    pub literals: Values,
    /// It replaces the literal stacks or card count.
    pub count_formula: Option<Formula>,
    pub stack_sign: StackSign,
    /// They override the literals, in this order.
    pub numbers: Vec<Number>,
    pub before: Vec<Effect>,
    pub after: Vec<Effect>,
    /// It runs only if this option of its parent's choice is picked.
    pub option: Option<u32>,
    /// A child's budget is captured from the state in which this sequence began.
    pub lends_entry_state: bool,
    /// It, or a descendant, condenses what was there as the action began.
    pub needs_action_start: bool,
    pub payload_bindings: super::PayloadBindings,
    pub continuation: Option<Box<super::Continuation>>,
    pub output: Option<OutputId>,
    pub metadata: Metadata,
}

impl Effect {
    /// The effect whose number stands for it: itself, or a group's first member.
    pub(crate) fn main(&self) -> &Self {
        self.after.first().filter(|_| matches!(self.mutation, Mutation::Group { .. })).map_or(self, Self::main)
    }

    /// No effect type has two parameters that can be distributed.
    #[inline]
    pub(crate) fn distributed(&self) -> Option<(&Number, &Budget)> {
        self.numbers.iter().find_map(|number| Some((number, number.budget.as_deref()?)))
    }
}

/// These effects and their descendants, in written order.
pub(crate) fn flatten(effects: &[Effect]) -> Vec<&Effect> {
    fn collect<'a>(effects: &'a [Effect], all: &mut Vec<&'a Effect>) {
        for effect in effects {
            all.push(effect);
            collect(&effect.before, all);
            collect(&effect.after, all);
        }
    }
    let mut all = Vec::new();
    collect(effects, &mut all);
    all.sort_by_key(|effect| effect.node);
    all
}

/// Which of an effect's numbers a description shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shown {
    Value,
    Total,
    Repeat,
    Duration,
    Chance,
}

/// Reads a placeholder such as `0`, `hit` or `hit.repeat`.
pub(crate) fn find_placeholder<'a>(effects: &[&'a Effect], placeholder: &str) -> Option<(&'a Effect, Shown)> {
    let (name, shown) = match placeholder.rsplit_once('.') {
        Some((name, "total")) => (name, Shown::Total),
        Some((name, "repeat")) => (name, Shown::Repeat),
        Some((name, "duration")) => (name, Shown::Duration),
        Some((name, "chance")) => (name, Shown::Chance),
        _ => (placeholder, Shown::Value),
    };
    let named = effects.iter().find(|effect| effect.id.as_deref() == Some(name));
    let effect = *named.or_else(|| effects.iter().filter(|effect| !effect.is_inner).nth(name.parse().ok()?))?;
    Some((if matches!(shown, Shown::Repeat | Shown::Chance) { effect } else { effect.main() }, shown))
}

impl Effect {
    /// The children that follow it, and those that run instead if it is a group whose condition or chance fails.
    pub(crate) fn branches(&self) -> (&[Self], &[Self]) {
        self.after.split_at(if let Mutation::Group { usual } = self.mutation { usual } else { self.after.len() })
    }
}

impl Mutation {
    /// Whether it plays the card that its trigger is about, or is on.
    pub(crate) fn replays(&self) -> bool {
        matches!(self, Self::Cards(work) if matches!(work.task, super::CardTask::Play(_))
&& matches!(work.query.source, super::CardSource::Event | super::CardSource::This))
    }

    /// Whether a change's numbers tell all that it did.
    #[inline]
    pub(crate) fn is_measured(&self) -> bool {
        match self {
            Self::Resource { .. }
            | Self::Stat { .. }
            | Self::Cue
            | Self::Raise(_)
            | Self::Group { .. }
            | Self::Attach { .. }
            | Self::Detach { .. }
            | Self::Dispel(_) => true,
            Self::Offer(_)
            | Self::Value(_)
            | Self::Condense(_)
            | Self::Choose(_)
            | Self::Cards(_)
            | Self::DrawFromPool(..)
            | Self::Field(_)
            | Self::Flow { .. } => false,
        }
    }

    /// What its impacts are about, for the triggers that name a resource or a status.
    #[inline]
    pub(crate) fn topic(&self) -> Option<super::Topic> {
        match *self {
            Self::Resource { resource, .. } => Some(super::Topic::Resource(resource)),
            Self::Attach { attachment, .. } | Self::Detach { attachment, .. } => Some(super::Topic::Status(attachment)),
            Self::Stat { .. }
            | Self::Value(_)
            | Self::Cue
            | Self::Raise(_)
            | Self::Group { .. }
            | Self::Dispel(_)
            | Self::Offer(_)
            | Self::Condense(_)
            | Self::Choose(_)
            | Self::Cards(_)
            | Self::DrawFromPool(..)
            | Self::Field(_)
            | Self::Flow { .. } => None,
        }
    }
}
