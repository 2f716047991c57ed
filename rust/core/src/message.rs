//! The refusals that a player can meet. Each is a key with placeholders, so that it can be translated.

use crate::table::Name;
use crate::template::{Translate, texts};

texts! {
    REFUSAL_TEXTS:
    NOT_IN_ENCOUNTER = "no encounter is in progress",
    IN_ENCOUNTER = "an encounter is in progress",
    RUN_OVER = "the player is defeated, so the run is over",
    NOT_PLAYABLE = "card {card} is not in a zone that it can be played from",
    WRONG_ENTITY = "{name} belongs to another character",
    NEEDS_ENCOUNTER = "{name} is not a RUN action, so it needs an encounter",
    NOT_AN_ABILITY = "{name} is not among the actor's abilities",
    NO_SUCH_COST = "{name} has no such cost",
    COOLING_DOWN = "{name} is cooling down",
    NO_CHARGE = "{name} has no charge left",
    SACRIFICE = "Sacrifice",
    CHOOSE_SLOT = "Choose a slot",
SPECTATING = "a spectator gives no commands",
NOT_SEATED = "you have no seat at this match",
NOT_STARTED = "the match has not begun",
NO_SUCH_MATCH = "the host has no such match",
SEAT_TAKEN = "that seat is taken",
NO_SUCH_SEAT = "the match has no such seat",
MATCH_FULL = "the match is full",
SEAT_MOVED = "your seat has been taken back from elsewhere",
NO_OWN_DECKS = "this match is played with its own decks",
OTHER_CONTENT = "the host has another version of the game",
STALE = "the game has moved on",
UNANSWERED = "the host has yet to answer the last command",
TOO_FREQUENT = "commands are coming too fast",
BAD_PACKET = "the packet could not be read",
BAD_DECK_CODE = "that is no deck code, or part of it is missing",
ALREADY_SEATED = "you have a seat at this match already",
ROW_FULL = "there is no room for {name}",
TOO_FEW_UNITS = "{name} needs more units to sacrifice",
NOT_YOUR_TURN = "it is not your turn",
NOT_FOR_A_SEAT = "a seat cannot give this command",
OTHERS_CHOOSING = "another player is choosing",
TARGET_GUARDED = "`{actor}` cannot be reached while another stands in the way",
TOO_MANY_COPIES = "a deck holds at most {count} of {card}",
OUT_OF_TURN = "{name} must wait for its actor's turn",
    FORBIDDEN = "{name} forbids this",
    FORBIDDEN_BY_RULE = "a rule forbids this",
    UNAFFORDABLE = "it costs {needed} {name}, with {available} to spend",
    TOO_FEW_CARDS = "it also costs {count} of the right cards from `{zone}`",
    ONE_TARGET = "{name} takes one target, not {count}",
    SOME_TARGETS = "{name} takes {least} to {most} targets, not {count}",
    NO_TARGET = "{name} takes no target, not {count}",
    TARGET_LEFT = "`{actor}` has left",
    TARGET_DEFEATED = "`{actor}` is already defeated",
    TARGET_IS_SELF = "`{actor}` cannot aim this at itself",
    NOT_AN_ALLY = "`{actor}` is not an ally",
    NOT_AN_ENEMY = "`{actor}` is not an enemy",
    TARGET_REPEATED = "`{actor}` is chosen twice",
    TARGET_UNSUITABLE = "`{actor}` is not one that the card can be aimed at",
    NO_TURN_TO_END = "this encounter has no turn to end",
    TAKES_NO_CARDS = "{name} takes no cards, not {count}",
    TAKES_ONE_CARD = "{name} takes one card, not {count}",
    TAKES_CARDS = "{name} takes {most} cards, not {count}",
    TAKES_SOME_CARDS = "{name} takes {least} to {most} cards, not {count}",
    TOO_FEW_TO_SELECT = "{name} needs {count} of the right cards",
    NOT_SELECTABLE = "{name} cannot take one of those cards",
    SELECTED_TWICE = "a card is selected twice",
    CONDITION_FAILED = "its condition does not hold",
    NO_EFFECT = "{name} would have no effect",
    RULE_FAILED = "that cannot be done",
    CHOICE_PENDING = "answer or cancel the pending choice first",
    NO_CHOICE_PENDING = "nothing is waiting for an answer",
    NOT_A_CANDIDATE = "{pick} cannot be picked now",
    TOO_FEW_PICKS = "pick at least {count} first",
    TOO_MANY_PICKS = "pick at most {count}",
    NO_GOOD_ANSWER = "it asks a question whose answers all fail",
    START_UNANSWERED = "the run's start cannot be taken back, so its question must be answered",
    MUST_FINISH = "the command has already revealed something, so it must be finished",
    NOTHING_TO_UNDO = "there is no command to take back",
    UNDO_REVEALED = "the last command revealed a roll or a hidden card",
    NO_RETRY = "only an encounter that is in progress, or was just lost, can be retried",
    COURSE_COMPLETE = "the course is complete",
    NO_SUCH_OPTION = "the course has no option {option} here",
    OFFER_CLOSED = "the offer `{offer}` is not open",
    ITEM_GONE = "the offer has no item {item} left",
    ALREADY_HAD = "{name} is had only once",
    NO_SLOT = "there is no room for {name}",
    NOT_BOUGHT = "{name} cannot be sold here",
    NOT_AT_HAND = "that card is out of sight",
    NOT_HELD = "the player does not have {name}",
    NOT_DISCARDABLE = "{name} cannot be thrown away",
    UPGRADE_REFUSED = "{name} cannot be changed so",
    DECK_LOCKED = "the deck can be changed only in a preparation step",
    COMPARTMENTS_LOCKED = "compartments can be changed only in a preparation step",
    COMPARTMENT_FULL = "{name} has room for {count} {count:plural:card|cards}",
    PLACEMENT_REFUSED = "{name} cannot be placed",
    INVALID_DECK = "the deck is not valid: {problems}",
    NOT_IN_CATALOG = "{card} is not among the cards that {group} takes",
    DUPLICATE_CARD = "{group} takes only one copy of {card}",
    COPY_NOT_OWNED = "that copy of {card} is not owned, or is used twice",
    NO_SPARE_COPY = "no spare copy of {card} is owned",
    NOT_IN_RESERVE = "the reserve has no such copy of {card}",
    NOT_IN_GROUP = "{card} is not in that group",
    SWAPPED_FOR_ITSELF = "a card cannot be swapped for itself",
    NEEDS_MODULE = "{group} needs a module",
    GROUP_TOO_SMALL = "{group} needs at least {least} {least:plural:card|cards}, and has {count}",
    GROUP_TOO_LARGE = "{group} takes at most {most} {most:plural:card|cards}, and has {count}",
    GROUP_FULL = "{group} is full, with {count} {count:plural:card|cards}",
    CARD_LOCKED = "{card} cannot be taken out of {group}",
}

/// A sentence as its key and what fills that.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    key: Name,
    arguments: Vec<(&'static str, Filler)>,
    /// What is shown unless the key has a translation: the same, with the details that a designer needs.
    details: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
enum Filler {
    Literal(String),
    Name(Name),
    Messages(Vec<Message>),
}

impl Message {
    pub(crate) fn new(key: &str) -> Self {
        Self { key: key.into(), arguments: Vec::new(), details: None }
    }

    /// Fills a placeholder with a number or an id.
    pub(crate) fn value(mut self, placeholder: &'static str, value: impl ToString) -> Self {
        self.arguments.push((placeholder, Filler::Literal(value.to_string())));
        self
    }

    /// Fills a placeholder with a display name.
    pub(crate) fn name(mut self, placeholder: &'static str, name: &str) -> Self {
        self.arguments.push((placeholder, Filler::Name(name.into())));
        self
    }

    pub(crate) fn list(mut self, placeholder: &'static str, messages: Vec<Self>) -> Self {
        self.arguments.push((placeholder, Filler::Messages(messages)));
        self
    }

    pub(crate) fn detailed(self, details: String) -> Self {
        Self { details: Some(details), ..self }
    }

    /// In the player's language.
    pub fn text(&self, translate: Translate) -> String {
        if let Some(details) = self.details.as_ref().filter(|_| translate(&self.key) == *self.key) {
            return details.clone();
        }
        translate.fill(&self.key, |placeholder| {
            Some(match &self.arguments.iter().find(|(name, _)| *name == placeholder)?.1 {
                Filler::Literal(text) => text.clone(),
                Filler::Name(name) => translate(name),
                Filler::Messages(all) => {
                    all.iter().map(|message| message.text(translate)).collect::<Vec<_>>().join("; ")
                }
            })
        })
    }
}

/// For a text without placeholders.
impl From<&str> for Message {
    fn from(key: &str) -> Self {
        Self::new(key)
    }
}
