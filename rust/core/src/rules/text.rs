//! Text that is worded once, and whose numbers are filled in each time that it is read.

use std::sync::{Arc, OnceLock};

use cardwright_tags::TagMask;

use super::{AttachmentId, BucketName, ChannelId, Label, NamedValues, ResourceId, Shown, ValueName, ZoneId};
use crate::Magnitude;
use crate::calculation::Operation;
use crate::definitions::Placement;
use crate::formula::Expression;
use crate::table::Name;

/// A number that a text learns only when it is read.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Live {
    /// Of the effect with this node.
    Effect(u32, Shown),
    Value(ValueName),
    /// A `random`, where its sum is least and where it is greatest.
    Between(Magnitude, Magnitude),
    Stacks,
    /// It is unknown for what is permanent.
    Duration,
    /// It is -1 for what is permanent.
    SignedDuration,
}

/// A number in a text.
pub(crate) type Figure = Expression<Live>;

/// A translatable template and what fills it.
#[derive(Clone, Debug)]
pub(crate) struct Words {
    pub template: Name,
    pub arguments: Vec<(Name, Argument)>,
    /// It replaces the template while the number `count` is 1.
    pub template_for_one: Option<Name>,
    /// Outside a fight, or without one of its numbers, only its argument `effect` is shown, if it has one.
    pub is_aside: bool,
    pub ending: &'static str,
}

#[derive(Clone, Debug)]
pub(crate) enum Argument {
    Number(Figure),
    /// A display name.
    Name(Name),
    Words(Vec<Words>),
}

/// A status that a text names, as a tooltip should show it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mention {
    pub status: AttachmentId,
    pub voice: Voice,
    pub stacks: i32,
    pub duration: i32,
}

/// Whether a text calls its owner "you" or "it".
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Voice {
    You,
    It,
}

/// All that one definition says.
#[derive(Debug, Default)]
pub(crate) struct Text {
    pub sentences: Vec<Words>,
    pub mentions: Vec<Mention>,
    /// What could not be worded, such as "the condition `round > 3`".
    pub gaps: Vec<String>,
}

/// A keyword or a status that a tooltip explains.
#[derive(Clone, Debug)]
pub(crate) struct Explanation {
    /// `keyword`, `status`, `modifier` or `relic`.
    pub kind: &'static str,
    pub label: Label,
    pub text: Arc<Text>,
    /// Its stacks and its duration.
    pub counters: (i32, i32),
    pub values: NamedValues,
}

/// A text and its explanations, each made when first read. They are apart because statuses can mention each other.
#[derive(Debug, Default)]
pub(crate) struct Worded {
    pub text: OnceLock<Arc<Text>>,
    pub explanations: OnceLock<Arc<[Explanation]>>,
}

/// A definition's texts: in each voice, and then likewise while it is being channelled.
#[derive(Debug, Default)]
pub(crate) struct TextCache(OnceLock<Box<[Worded; 4]>>);

impl TextCache {
    pub(crate) fn get(&self, voice: Voice, is_under_way: bool) -> &Worded {
        &self.0.get_or_init(Box::default)[voice as usize + 2 * usize::from(is_under_way)]
    }
}

/// A definition is copied in order to be changed, so a copy starts afresh.
impl Clone for TextCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// What only text needs to know of the content.
#[derive(Debug, Default)]
pub(crate) struct Vocabulary {
    /// Sorted by id, which is a tag's name.
    pub keywords: Vec<Keyword>,
    pub bucket_operations: Vec<(ChannelId, BucketName, Operation)>,
    pub cost_resource: Option<ResourceId>,
    pub harmful_tags: TagMask,
    /// The statuses that other rules speak of, sorted. They are found when first needed.
    pub named_statuses: OnceLock<Vec<AttachmentId>>,
}

#[derive(Debug)]
pub(crate) struct Keyword {
    pub label: Label,
    pub plural: Option<Name>,
    pub description: Option<Name>,
    pub placement: Placement,
}

/// How a trigger on cards that enter a zone reads.
#[derive(Clone, Debug)]
pub(crate) struct Arrival {
    pub from: Option<ZoneId>,
    pub by_effect: Option<bool>,
    pub description: Name,
}

impl Vocabulary {
    pub(crate) fn keyword(&self, tag: &str) -> Option<&Keyword> {
        self.keywords.get(self.keywords.binary_search_by(|keyword| (*keyword.label.id).cmp(tag)).ok()?)
    }
}

impl From<Figure> for Argument {
    fn from(figure: Figure) -> Self {
        Self::Number(figure)
    }
}

impl From<Magnitude> for Argument {
    fn from(number: Magnitude) -> Self {
        Self::Number(Figure::Number(number))
    }
}

impl From<u32> for Argument {
    fn from(number: u32) -> Self {
        Magnitude::from(number).into()
    }
}

impl From<&Name> for Argument {
    fn from(name: &Name) -> Self {
        Self::Name(name.clone())
    }
}

impl From<Words> for Argument {
    fn from(words: Words) -> Self {
        match &words.arguments[..] {
            [(_, name @ Self::Name(_))] if *words.template == *"{name}" => name.clone(),
            _ => Self::Words(vec![words]),
        }
    }
}
