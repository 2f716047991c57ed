//! What goes wrong in play. Programs match the code; people read the sentence.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::message::{Message, RULE_FAILED};
use crate::table::{Id, Name, Names};
use crate::template::Translate;

macro_rules! error_codes {
    ($($(#[doc = $doc:literal])+ $variant:ident = $code:literal,)*) => {
        /// The stable cause of an [`Error`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum ErrorCode {
            $($(#[doc = $doc])+ $variant,)*
        }

        impl ErrorCode {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The code as scripts and scenario files spell it.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $code,)*
                }
            }
        }
    };
}

error_codes! {
    /// The content has errors, so nothing can be played with it.
    InvalidContent = "invalid_content",
    /// The command or argument is malformed.
    InvalidCommand = "invalid_command",
    /// The content or the session has nothing with this id.
    UnknownId = "unknown_id",
    /// The command needs an encounter in progress.
    NotInEncounter = "not_in_encounter",
    /// The command must wait for the encounter's end.
    InEncounter = "in_encounter",
    /// The player is defeated.
    RunOver = "run_over",
    /// The card is not in a zone that the active actor can play from.
    CardNotPlayable = "card_not_playable",
    /// The actor has no such ability now, or the action is not for this part of the run.
    ActionUnavailable = "action_unavailable",
    /// A cost cannot be paid.
    CannotAfford = "cannot_afford",
    /// The targets are too few, too many, repeated, defeated or on the wrong side.
    InvalidTarget = "invalid_target",
    /// The selected cards are too few, too many, repeated, or not among those that can be picked.
    InvalidSelection = "invalid_selection",
    /// A condition of the card or action does not hold.
    ConditionFailed = "condition_failed",
    /// A status or tag rule forbids the action.
    ActionBlocked = "action_blocked",
    /// A choice must be answered first.
    ChoicePending = "choice_pending",
    /// No choice is waiting for an answer.
    NoChoicePending = "no_choice_pending",
    /// The answer is not among the candidates, or has too few or too many picks.
    InvalidChoice = "invalid_choice",
    /// Something hidden has been revealed, so the step cannot be taken back.
    AlreadyRevealed = "already_revealed",
    /// A formula divided by zero, overflowed or read something that is absent.
    FormulaFailed = "formula_failed",
    /// A pipeline could not produce a number.
    CalculationFailed = "calculation_failed",
    /// A number broke its parameter's conversion rules or range.
    ConversionFailed = "conversion_failed",
    /// A budget could not be divided exactly.
    DistributionFailed = "distribution_failed",
    /// A quantity was fed to a stage or pipeline that cannot take it.
    IncompatibleQuantity = "incompatible_quantity",
    /// A recipe found too few or too many stacks, found them changed, or had no effect.
    CondensationFailed = "condensation_failed",
    /// An actor lacks a resource or stat that a rule needs.
    MissingValue = "missing_value",
    /// An effect whose `targetLoss` policy is `Fail` lost its target.
    TargetLost = "target_lost",
    /// A zone flow lacked cards or room, or was given cards that it cannot take.
    FlowFailed = "flow_failed",
    /// An action or a command took too many steps, effects nested too deeply, or there would be too many of something.
    LimitExceeded = "limit_exceeded",
    /// Reentrant triggers fed each other until a limit was reached.
    TriggerLoop = "trigger_loop",
    /// The run's mode has no deck policy.
    NoDeckPolicy = "no_deck_policy",
    /// The deck breaks its policy.
    InvalidDeck = "invalid_deck",
    /// The policy does not allow deck edits at this point of the run.
    EditWindowClosed = "edit_window_closed",
    /// The card cannot take the upgrade, or cannot do without it.
    InvalidTransformation = "invalid_transformation",
    /// A compartment is full or does not take the card, or the run has none.
    InvalidAllocation = "invalid_allocation",
    /// The offer is not open, or the item is gone.
    OfferUnavailable = "offer_unavailable",
    /// What would be claimed or paid for can have no effect.
    NoEffect = "no_effect",
    /// The run has no course, its course is complete, or it has no such option now.
    OffCourse = "off_course",
    /// There is no command to take back.
    NothingToUndo = "nothing_to_undo",
/// The seat may not give this command, or not now.
NotYourTurn = "not_your_turn",
/// The match has no such seat for this player.
SeatUnavailable = "seat_unavailable",
/// The host plays other content, or another release.
ContentMismatch = "content_mismatch",
/// The game has moved on since the command was given.
StaleCommand = "stale_command",
/// A peer has sent more packets than the match allows.
TooFrequent = "too_frequent",
/// A packet is malformed or too large.
InvalidPacket = "invalid_packet",
    /// The journal was recorded under other rules, or no longer leads to the state.
    CannotReplay = "cannot_replay",
    /// The run cannot move to that content revision.
    CannotMigrate = "cannot_migrate",
    /// The share code is mistyped, or is for other content.
    InvalidShareCode = "invalid_share_code",
    /// A file could not be read or written.
    FileError = "file_error",
    /// The save or the profile is truncated, altered or something else.
    DamagedSave = "damaged_save",
    /// The save or the profile was written by a later release.
    NewerSave = "newer_save",
}

impl ErrorCode {
    /// The code with this spelling, in any letter case.
    pub fn parse(code: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|known| known.as_str().eq_ignore_ascii_case(code))
    }
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl Serialize for ErrorCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// A refused or failed request. Nothing was changed by it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Error {
    /// The stable cause.
    pub code: ErrorCode,
    /// A sentence for a designer.
    pub message: String,
    /// The definition at fault, such as `cards.smash.effects[1]`.
    pub place: Option<String>,
    /// For [`ErrorCode::ActionBlocked`]: by what.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocker: Option<Box<Blocker>>,
    #[serde(skip)]
    pub(crate) wording: Option<Box<Message>>,
}

/// What stands in the way of an action.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Blocker {
    /// The tag rule, if it is one that refuses.
    pub rule: Option<Name>,
    /// The tag that is in the way, or missing.
    pub tag: Option<Name>,
    /// The actor that has or lacks it.
    pub actor: Name,
    /// The id of the status, or whatever else, that gave the tag or forbids the action.
    pub source: Option<Name>,
    /// Its display name.
    pub source_name: Option<Name>,
}

impl Error {
    /// An error with no place.
    #[cold]
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), place: None, blocker: None, wording: None }
    }

    /// An error that a player can meet, and so one that can be translated.
    #[cold]
    pub(crate) fn refusal(code: ErrorCode, wording: impl Into<Message>) -> Self {
        let wording = wording.into();
        let message = wording.text(Translate::NONE);
        Self { wording: Some(Box::new(wording)), ..Self::new(code, message) }
    }

    pub(crate) fn blocked_by(self, blocker: Blocker) -> Self {
        Self { blocker: Some(Box::new(blocker)), ..self }
    }

    /// Its message as a key and what fills that. A fault of the content or of a program has a general one.
    pub fn wording(&self) -> Message {
        self.wording.as_deref().cloned().unwrap_or_else(|| Message::new(RULE_FAILED).detailed(self.message.clone()))
    }

    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.message = self.wording().text(translate);
        if let Some(name) = self.blocker.as_mut().and_then(|blocker| blocker.source_name.as_mut()) {
            *name = translate(name).into();
        }
    }

    /// Keeps the innermost place: the first one given.
    #[cold]
    pub(crate) fn at(mut self, place: &str) -> Self {
        self.place.get_or_insert_with(|| place.to_owned());
        self
    }

    pub(crate) fn unknown(kind: &str, name: &str, nearest: Option<&str>) -> Self {
        let note = nearest.and_then(|nearest| crate::problem::disguise(name, nearest)).unwrap_or_default();
        let hint = nearest.map(|nearest| format!("{note}; did you mean `{nearest}`?")).unwrap_or_default();
        Self::new(ErrorCode::UnknownId, format!("there is no {kind} `{name}`{hint}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(place) => write!(formatter, "{} (at {place})", self.message),
            None => formatter.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

/// An error inside the engine: boxed, so that results on the hot path stay small.
pub(crate) type Fault = Box<Error>;

/// Returns a [`Fault`], or anything that one converts to, from the enclosing function.
macro_rules! fail {
    ($code:ident, $($message:tt)*) => {
        return Err($crate::error::fault($crate::error::ErrorCode::$code, format_args!($($message)*)).into())
    };
}
pub(crate) use fail;

/// As [`fail!`], with a [`Message`] for the player.
macro_rules! refuse {
    ($code:ident, $wording:expr) => {
        return Err($crate::error::refused($crate::error::ErrorCode::$code, $wording).into())
    };
}
pub(crate) use refuse;

#[cold]
#[inline(never)]
pub(crate) fn refused(code: ErrorCode, wording: impl Into<Message>) -> Fault {
    Box::new(Error::refusal(code, wording))
}

#[cold]
#[inline(never)]
pub(crate) fn fault(code: ErrorCode, message: fmt::Arguments<'_>) -> Fault {
    Box::new(Error::new(code, message.to_string()))
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        *fault
    }
}

impl<I: Id> Names<I> {
    /// Looks up an id that a caller gave.
    pub(crate) fn require(&self, kind: &str, name: &str) -> Result<I, Error> {
        self.id(name).ok_or_else(|| Error::unknown(kind, name, self.nearest(name)))
    }
}
