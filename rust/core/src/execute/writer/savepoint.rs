//! Going back to how things stood before an action.

use super::Writer;
use crate::execute::Observer;
use crate::execute::observe::RecorderLength;
use crate::query::Knowledge;
use crate::random::{Source, Streams};
use crate::record::EventKind;
use crate::state::State;

/// All that the writer can undo.
#[derive(Default)]
pub(crate) struct Savepoint {
    state: State,
    recorded: RecorderLength,
    knowledge: Knowledge,
    /// A preview's own streams, if it has any.
    sample: Option<Streams>,
}

impl<O: Observer> Writer<'_, O> {
    #[cold]
    pub(crate) fn save(&self, savepoint: &mut Savepoint) {
        let Savepoint { state, recorded, knowledge, sample } = savepoint;
        state.clone_from(self.state);
        *recorded = self.space.recorder.length();
        knowledge.clone_from(&self.space.knowledge);
        *sample = if let Source::Sample(streams) = self.space.dice.source { Some(streams) } else { None };
    }

    /// `was_shown` says that the player has seen the start of what is undone, up to a choice within it.
    #[cold]
    pub(crate) fn roll_back(&mut self, savepoint: &Savepoint, was_shown: bool) {
        let Savepoint { state, recorded, knowledge, sample } = savepoint;
        self.state.clone_from(state);
        self.space.reactions.clear();
        self.space.uncounted_play = None;
        self.space.recorder.truncate(*recorded);
        self.space.knowledge.roll_back(knowledge);
        if was_shown {
            let (surprises, has_read_secret) = (self.space.dice.surprises, self.space.knowledge.has_read_secret());
            self.space.rewind_hypothesis();
            self.reach_present(&[]);
            if has_read_secret {
                self.space.knowledge.note_secret_read();
            }
            self.space.dice.surprises = surprises;
            self.emit(|_| EventKind::StateReset);
        } else if let Some(streams) = *sample {
            self.space.dice.source = Source::Sample(streams);
        }
    }
}
