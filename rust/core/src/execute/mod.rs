//! The one executor. It runs a command on a candidate state; [`Engine`] decides what becomes of the result.

mod ability;
mod ai;
mod arrange;
mod ask;
mod attachments;
mod boundary;
mod budget;
mod calculate;
mod card_query;
mod card_work;
mod chain;
mod change;
mod channel;
mod check;
mod choice;
mod condense;
mod course;
mod defeat;
mod duration;
mod ending;
mod engine;
mod explain;
mod field;
mod flow;
mod flow_call;
mod forecast;
mod group;
mod guard;
mod hindrance;
mod imagine;
mod impact;
mod legal;
mod leniency;
mod limits;
mod marks;
mod membership;
mod memory;
mod numbers;
mod observe;
mod occurrence;
mod offer;
mod order;
mod overflow;
mod payload;
mod perform;
mod plain;
mod put_away;
mod reaction;
mod read;
mod refusal;
mod regeneration;
mod resources;
mod rolls;
mod run;
mod scene;
mod secrecy;
mod selection;
mod sequence;
mod start;
mod stats;
mod targets;
mod tracing;
mod transfer;
mod turns;
mod veil;
mod worth;

use cardwright_tags::TagCounts;
pub(crate) use change::Change;
pub(crate) use choice::{Answer, Choice, ChoiceKind};
pub(crate) use engine::{Engine, Pending, Reached};
pub(crate) use forecast::Forecast;
pub(crate) use imagine::shuffle_by_rank;
pub(crate) use observe::{Events, Log, Observer, Silent, Tracing};
pub(crate) use order::{Order, Play, Terms};
pub(crate) use plain::Picker;
pub(crate) use read::Reader;
pub(crate) use refusal::Refusal;
pub(crate) use run::RunOrder;
pub(crate) use scene::Scene;
pub(crate) use start::Setup;

use crate::error::Fault;
use crate::random::{Dice, Source, Streams};
use crate::rules::{Label, Rules};
use crate::state::{ActorId, Card, Deal, Spot, State};

/// Why an execution ended early.
#[derive(Debug)]
enum Stop {
    Failed(Fault),
    /// A wrong answer, or a command that is too long. No one rule is to blame, so it has no place and is never skipped.
    Refused(Fault),
    /// It needs an answer; the workspace says to what.
    Paused,
    /// An action failed under `SkipAction`, with no checkpoint to go back to. The command runs again, keeping them.
    Restart(Fault),
}

impl From<Fault> for Stop {
    #[inline]
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

impl Stop {
    #[cold]
    fn at(mut self, place: &str) -> Self {
        if let Self::Failed(fault) = &mut self {
            fault.place.get_or_insert_with(|| place.to_owned());
        }
        self
    }
}

type Run<T = ()> = Result<T, Stop>;

/// Buffers that outlive a command, so that a warm engine does not allocate. Nothing here is state.
#[derive(Clone, Debug, Default)]
struct Workspace {
    dice: Dice,
    memory: memory::Memory,
    budgets: Vec<budget::Captured>,
    reactions: Vec<reaction::Reaction>,
    /// The triggers that are running, outermost first.
    chain: chain::Chain,
    /// The impacts of effects on several targets that wait for the rest to land, and the defeats that they caused.
    landed: Vec<group::Landed>,
    falls: Vec<defeat::Fall>,
    snapshots: Vec<State>,
    spare_spots: Vec<Vec<Spot>>,
    moving: Vec<Card>,
    /// The cards being played, outermost first. Selections pass them over.
    resolving: Vec<u32>,
    spare_tags: TagCounts,
    /// Why each action that the command dropped had failed.
    skipped: Vec<Fault>,
    answers: Vec<Answer>,
    choice: Option<Box<Choice>>,
    /// How many of the answers were given before this execution; none if the command is new.
    known_answers: Option<usize>,
    /// For a preview: where outcomes come from, once what has really happened has been replayed.
    hypothesis: Option<Source>,
    /// How the secret cards are divided from then on. Without it they stay where they are.
    deal: Option<Deal>,
    /// The state is one that a bot has made up.
    is_imagined: bool,
    leniency: leniency::Leniency,
    /// Why the player's action has no effect, until that action is reached.
    denial: Option<Fault>,
    /// The steps of all executions so far, by which a command and a preview bound their work.
    steps_taken: u64,
    log: Log,
}

impl Workspace {
    /// Forgets the actions that were running.
    #[inline]
    fn clear_stacks(&mut self) {
        self.memory.clear();
        self.budgets.clear();
        self.reactions.clear();
        self.chain.clear();
        self.landed.clear();
        self.falls.clear();
        self.resolving.clear();
    }

    /// If the execution has turned hypothetical, has it wait for the present again.
    fn rewind_hypothesis(&mut self) {
        match std::mem::take(&mut self.dice.source) {
            Source::Streams => {}
            Source::Sample(streams) => self.hypothesis = Some(Source::Sample(Streams::new(streams.seed))),
            script => self.hypothesis = Some(script),
        }
    }
}

/// What is running, for the events that it causes.
#[derive(Clone, Copy, Default)]
struct Origin<'a> {
    label: Option<&'a Label>,
    actor: Option<ActorId>,
}

struct Executor<'a, O> {
    rules: &'a Rules,
    state: &'a mut State,
    work: &'a mut Workspace,
    origin: Origin<'a>,
    /// How many cards and actions run within another's effect.
    guests: u32,
    /// The active actor's turn has begun and not yet ended.
    is_in_turn: bool,
    /// The active actor can still be given commands in this turn.
    is_turn_open: bool,
    /// Someone may hold a fresh status of its own making. It only spares a search.
    has_fresh_own_status: bool,
    /// The change being made is one of a group's, so whoever it defeats falls later.
    holds_falls: bool,
    /// An effect has ended the present turn.
    is_turn_over: bool,
    /// An effect has ended the encounter.
    ending: Option<crate::rules::Ending>,
    /// Someone has fallen since the outcome was last considered.
    has_field_changed: bool,
    /// The work done by the present action, reactions included.
    steps: u32,
    /// The impacts so far that changed something.
    changes_made: u32,
    flow_steps: u32,
    /// The id of the flow step that is moving cards, and the suffix of its phase.
    flow_step: Option<(&'a str, &'static str)>,
    /// The cards on the move are those that an effect handles.
    is_effect_move: bool,
    nesting: u32,
    /// Numbers sequences, procs, rolls and budgets.
    last_serial: u32,
    /// The workspace's count of steps at which this execution has had its share.
    last_step: u64,
    /// Kept only once an action of this command has failed, since each costs a copy of the state.
    checkpoint: Option<Box<guard::Checkpoint>>,
    answers_used: usize,
    snapshots_used: usize,
    observer: std::marker::PhantomData<O>,
}

impl<'a, O: Observer> Executor<'a, O> {
    #[inline]
    fn new(rules: &'a Rules, state: &'a mut State, work: &'a mut Workspace) -> Self {
        work.clear_stacks();
        work.memory.secrecy.take();
        (work.dice.surprises, work.dice.has_revealed) = (0, false);
        if O::EVENTS {
            work.log.clear();
        }
        Self {
            last_step: work.steps_taken + limits::MAX_COMMAND_STEPS,
            rules,
            state,
            work,
            origin: Origin::default(),
            guests: 0,
            is_in_turn: false,
            is_turn_open: false,
            has_fresh_own_status: false,
            holds_falls: false,
            is_turn_over: false,
            ending: None,
            has_field_changed: false,
            steps: 0,
            changes_made: 0,
            flow_steps: 0,
            flow_step: None,
            is_effect_move: false,
            nesting: 0,
            last_serial: 0,
            checkpoint: None,
            answers_used: 0,
            snapshots_used: 0,
            observer: std::marker::PhantomData,
        }
    }

    #[inline]
    fn reader(&self) -> Reader<'a, '_> {
        Reader { rules: self.rules, state: self.state, memory: &self.work.memory, reads_bare_intents: false }
    }

    #[inline]
    fn serial(&mut self) -> u32 {
        self.last_serial += 1;
        self.last_serial
    }

    /// Runs a card or an action within another's effect. It takes the stack of two effects.
    fn as_guest(&mut self, body: impl FnOnce(&mut Self) -> Run) -> Run {
        let (origin, raised_from) = (self.origin, self.work.reactions.len());
        self.guests += 1;
        self.nested(|executor| executor.nested(|executor| body(executor).and_then(|()| executor.react(raised_from))))?;
        (self.origin, self.guests) = (origin, self.guests - 1);
        Ok(())
    }

    /// Only events tell of it.
    #[inline(always)]
    fn set_origin(&mut self, origin: Origin<'a>) {
        if O::EVENTS {
            self.origin = origin;
        }
    }

    /// Keeps a copy of the state until [`Self::drop_snapshot`].
    fn take_snapshot(&mut self) -> usize {
        let index = self.snapshots_used;
        self.snapshots_used += 1;
        match self.work.snapshots.get_mut(index) {
            Some(spare) => spare.clone_from(self.state),
            None => self.work.snapshots.push(self.state.clone()),
        }
        index
    }

    fn drop_snapshot(&mut self, index: usize) {
        self.snapshots_used = index;
    }
}
