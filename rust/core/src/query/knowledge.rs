//! What a command has shown the player, and what its rules have read that the player may not see.
//!
//! Either makes the command final, and reading a secret also makes its preview uncertain. A check that the player can
//! ask for free never reads a secret at all.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Context, Reader};
use crate::error::Fault;
use crate::rules::*;
use crate::state::Pile;

/// How much of the secret piles a reader takes in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Insight {
    /// All of it, as the rules do when they run.
    #[default]
    Full,
    /// Its checks let pass whatever rests on them.
    Player,
    /// Their cards count as absent.
    Blind,
}

#[derive(Debug, Default)]
pub(crate) struct Knowledge {
    pub insight: Insight,
    /// The player has been shown a roll or a hidden card.
    has_revealed: bool,
    /// A rule has told one secret card from another. It is atomic only because readers share it between threads.
    has_read_secret: AtomicBool,
}

impl Clone for Knowledge {
    fn clone(&self) -> Self {
        Self { has_read_secret: self.has_read_secret().into(), ..*self }
    }
}

impl Knowledge {
    pub(crate) const fn new(insight: Insight) -> Self {
        Self { insight, has_revealed: false, has_read_secret: AtomicBool::new(false) }
    }

    /// Whether the player has learnt something that it could not have known.
    #[inline]
    pub(crate) fn has_learnt(&self) -> bool {
        self.has_revealed || self.has_read_secret()
    }

    #[inline]
    pub(crate) fn has_read_secret(&self) -> bool {
        self.has_read_secret.load(Ordering::Relaxed)
    }

    #[inline]
    pub(crate) fn reveal_if(&mut self, is_news: bool) {
        self.has_revealed |= is_news;
    }

    pub(crate) fn note_secret_read(&self) {
        if self.insight != Insight::Player {
            self.has_read_secret.store(true, Ordering::Relaxed);
        }
    }

    /// Counts the secrets read so far as revealed, so that `has_read_secret` tells only of later ones.
    #[inline]
    pub(crate) fn settle_reads(&mut self) {
        self.has_revealed |= std::mem::take(self.has_read_secret.get_mut());
    }

    /// Starts afresh, for a new execution.
    #[inline]
    pub(crate) fn clear(&mut self) {
        *self = Self::new(self.insight);
    }

    /// Takes back what has been revealed since `earlier`. A secret that has been read stays read, since the failure
    /// that is being rolled back may rest on it.
    pub(crate) fn roll_back(&mut self, earlier: &Self) {
        self.has_revealed = earlier.has_revealed;
    }
}

impl<'r> Reader<'r, '_> {
    /// To be asked before telling one card of the pile from another. If not, the card counts as absent.
    #[inline]
    pub(crate) fn may_read(&self, pile: Pile) -> bool {
        if self.state.shows_contents(self.rules, pile) {
            return true;
        }
        self.knowledge.note_secret_read();
        self.knowledge.insight != Insight::Blind
    }

    /// Reads as if the secret piles were empty, and tells whether that left a card out.
    pub(crate) fn blindly<T>(&self, read: impl FnOnce(&Reader<'r, '_>) -> T) -> (T, bool) {
        let knowledge = &Knowledge::new(Insight::Blind);
        (read(&Reader { knowledge, ..*self }), knowledge.has_read_secret())
    }

    /// Whether a condition of a check holds; none if the check is the player's, who cannot know.
    pub(crate) fn holds_as_known(&self, condition: Option<&Formula>, context: &Context) -> Result<Option<bool>, Fault> {
        let Some(condition) = condition else { return Ok(Some(true)) };
        let holds = |reader: &Reader| Ok(Some(reader.evaluate(condition, context)? > 0.0));
        if self.knowledge.insight != Insight::Player {
            return holds(self);
        }
        let (holds, is_unknown) = self.blindly(holds);
        if is_unknown { Ok(None) } else { holds }
    }
}
