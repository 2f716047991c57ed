//! Rules that read piles whose contents the player may not see.
//!
//! An execution notes that it has done so, which makes its preview uncertain and its command final. A check that the
//! player can ask for free never reads them at all.

use std::sync::atomic::{AtomicBool, Ordering};

use super::memory::Memory;
use super::{Reader, Scene};
use crate::error::Fault;
use crate::rules::Formula;
use crate::state::Pile;

/// How much of the secret piles a reader takes in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Insight {
    /// All of it, as the rules do when they run.
    #[default]
    Full,
    /// Its checks let pass whatever rests on them.
    Player,
    /// Their cards count as absent.
    Blind,
}

#[derive(Debug, Default)]
pub(super) struct Secrecy {
    pub insight: Insight,
    /// Atomic only because readers share it, and engines are shared between threads.
    has_read: AtomicBool,
}

impl Clone for Secrecy {
    fn clone(&self) -> Self {
        Self { insight: self.insight, has_read: self.has_read().into() }
    }
}

impl Secrecy {
    pub(super) const fn new(insight: Insight) -> Self {
        Self { insight, has_read: AtomicBool::new(false) }
    }

    #[inline]
    pub(super) fn has_read(&self) -> bool {
        self.has_read.load(Ordering::Relaxed)
    }

    /// As [`has_read`](Self::has_read), and starts afresh.
    #[inline]
    pub(super) fn take(&mut self) -> bool {
        std::mem::take(self.has_read.get_mut())
    }

    pub(super) fn note_read(&self) {
        if self.insight != Insight::Player {
            self.has_read.store(true, Ordering::Relaxed);
        }
    }
}

impl<'r> Reader<'r, '_> {
    /// To be asked before telling one card of the pile from another. If not, the card counts as absent.
    #[inline]
    pub(super) fn may_read(&self, pile: Pile) -> bool {
        if self.state.shows_contents(self.rules, pile) {
            return true;
        }
        self.memory.secrecy.note_read();
        self.memory.secrecy.insight != Insight::Blind
    }

    /// Reads as if the secret piles were empty, and tells whether that left a card out.
    pub(super) fn blindly<T>(&self, read: impl FnOnce(&Reader<'r, '_>) -> T) -> (T, bool) {
        let memory =
            Memory { secrecy: Secrecy::new(Insight::Blind), in_play: self.memory.in_play.clone(), ..Memory::default() };
        let value = read(&Reader { memory: &memory, ..*self });
        (value, memory.secrecy.has_read())
    }

    /// Whether a condition of a check holds; none if the check is the player's, who cannot know.
    pub(super) fn holds_as_known(&self, condition: Option<&Formula>, scene: &Scene) -> Result<Option<bool>, Fault> {
        let holds = |reader: &Reader| condition.map_or(Ok(true), |own| Ok(reader.evaluate(own, scene)? > 0.0));
        if self.memory.secrecy.insight != Insight::Player {
            return holds(self).map(Some);
        }
        let (holds, is_unknown) = self.blindly(holds);
        if is_unknown { Ok(None) } else { holds.map(Some) }
    }
}
