//! Runs a command on a copy of the engine: along every path if they are few enough, and otherwise on samples.

use std::sync::Arc;

use super::tally::Tally;
use super::{MAX_PREVIEW_PATHS, Preview};
use crate::engine::Engine;
use crate::execute::{Events, Silent};
use crate::query::{Distinctions, Order, Relevance, Usage};
use crate::random::{Fork, Paths, Source, Streams};
use crate::rules::Rules;
use crate::state::{Deal, Division};

/// Work is counted in units of about the time that it takes to test one card's tags. This is one step's.
const STEP_WORK: u64 = 16;
/// Following stops after the work of this many steps, so that no preview can stall a game.
const MAX_FOLLOWED_WORK: u64 = 20_480 * STEP_WORK;
/// Sampling comes on top of that, and gains less from more.
const MAX_SAMPLED_WORK: u64 = 8_192 * STEP_WORK;
/// Samples are taken so many at a time, so that even a huge action gets some.
const SAMPLE_BATCH: u32 = 4;
/// Stands for the work before a question if that has read secret cards, which the number of samples would give away.
const SECRET_PAST_WORK: u64 = MAX_FOLLOWED_WORK / 256;

struct Explorer<'a> {
    engine: Engine,
    rules: &'a Rules,
    order: &'a Order,
    can_merge: bool,
    relevance: Arc<Relevance>,
    /// Of copying the state and adding up an outcome, which each path does besides its steps.
    path_work: u64,
    step_work: u64,
    work_done: u64,
    /// The player cannot work out what some secret pile holds.
    has_secrets: bool,
}

/// All the paths of a command.
#[derive(Default)]
struct Followed {
    tally: Tally,
    has_read_secret: bool,
    has_merged: bool,
}

/// With `can_merge`, outcomes that no rule tells apart are followed as one.
pub(super) fn explore(engine: &Engine, order: &Order, can_merge: bool) -> Preview {
    let (rules, state) = (&**engine.rules(), engine.visible());
    let known = engine.known_cards(order);
    let deals = state.deals_to_compare(rules, &known);
    let cards = state.piles.iter().map(Vec::len).sum::<usize>() as u64;
    let (actors, attachments) = (state.actor_ids().count() as u64, state.attachments.len() as u64);
    let mut explorer = Explorer {
        engine: engine.clone(),
        rules,
        order,
        can_merge,
        relevance: Arc::default(),
        path_work: 4 * STEP_WORK + cards * if deals > 0 { 8 } else { 2 } + actors * (8 + attachments / 4),
        // Statuses and relics make a step longer, by their influences and triggers.
        step_work: STEP_WORK + attachments,
        work_done: 0,
        has_secrets: deals > 0,
    };
    let exact = if deals == 0 { explorer.exactly() } else { explorer.in_any_deal(deals, &known) };
    exact.unwrap_or_else(|| explorer.sample(&known))
}

impl Explorer<'_> {
    fn start_afresh(&mut self) {
        self.relevance = Arc::new(Relevance::new(self.can_merge, self.engine.pending().is_some()));
        self.engine.keep_notes_in(Some(Arc::clone(&self.relevance)));
    }

    /// Runs the command once, and adds its outcome to the tally.
    fn run(&mut self, source: Source, tally: &mut Tally) -> (Vec<Fork>, Usage) {
        let steps_before = self.engine.steps_taken();
        let (result, forks) = self.engine.suppose::<Silent>(self.order, source);
        tally.add(self.rules, result, forks.iter().map(|fork| fork.weight).product());
        let usage = self.relevance.finish();
        let (past_work, steps) = match usage.has_secret_past {
            true => (SECRET_PAST_WORK, self.engine.steps_since_question()),
            false => (0, self.engine.steps_taken() - steps_before),
        };
        self.work_done += self.path_work + past_work + steps * self.step_work + usage.query_work;
        (forks, usage)
    }

    /// None if there are too many paths, or if one reads secret cards that the player cannot work out.
    fn follow_all(&mut self) -> Option<Followed> {
        self.start_afresh();
        let mut distinctions = Distinctions::default();
        let (mut followed, mut paths, mut script) = (Followed::default(), Paths::default(), Vec::new());
        let (work_before, mut runs) = (self.work_done, 0);
        loop {
            let (forks, usage) = self.run(Source::Script(script), &mut followed.tally);
            runs += 1;
            followed.has_merged |= usage.has_merged;
            followed.has_read_secret |= self.engine.has_read_secret();
            if self.has_secrets && followed.has_read_secret {
                return None;
            }
            if self.relevance.has_learnt_since(&mut distinctions) {
                (followed, paths, script) = Default::default();
            } else if let Some(next) = paths.next_script(forks) {
                script = next;
            } else {
                return Some(followed);
            }
            let work_left = paths.least_left().saturating_mul((self.work_done - work_before) / runs);
            if u64::from(followed.tally.paths()) + paths.least_left() > MAX_PREVIEW_PATHS.into()
                || self.work_done.saturating_add(work_left) > MAX_FOLLOWED_WORK
            {
                return None;
            }
        }
    }

    fn exactly(&mut self) -> Option<Preview> {
        let Followed { tally, has_read_secret, has_merged } = self.follow_all()?;
        self.engine.keep_notes_in(None);
        let mut preview = tally.finish(self.rules, self.engine.visible());
        // What becomes of a failure that cannot be refused is not followed.
        preview.exact = preview.error.is_none() || !(has_read_secret || self.engine.must_go_through(self.order));
        preview.certain = preview.exact && preview.paths == 1 && !has_merged && !has_read_secret;
        if preview.certain && self.engine.suppose::<Events>(self.order, Source::Script(Vec::new())).0.is_ok() {
            preview.events = self.engine.take_log().into_events(self.engine.visible().head.viewer);
        }
        Some(preview)
    }

    /// The exact preview, if it is the same in each of so many divisions of the secret cards.
    fn in_any_deal(&mut self, deals: u64, known: &[u32]) -> Option<Preview> {
        let mut previews = (0..deals).map(|number| {
            self.engine.suppose_deal(Deal { number, division: Division::Covering, known: known.to_vec() });
            (self.work_done < MAX_FOLLOWED_WORK).then(|| self.exactly())?
        });
        let first = previews.next()??;
        previews.all(|other| other.as_ref() == Some(&first)).then_some(first)
    }

    fn sample(&mut self, known: &[u32]) -> Preview {
        self.start_afresh();
        self.work_done = 0;
        let mut tally = Tally::default();
        while tally.paths() < MAX_PREVIEW_PATHS
            && (self.work_done < MAX_SAMPLED_WORK || tally.paths() % SAMPLE_BATCH != 0)
        {
            let number = tally.paths().into();
            if self.has_secrets {
                self.engine.suppose_deal(Deal { number, division: Division::Random, known: known.to_vec() });
            }
            self.run(Source::Sample(Streams::new(number)), &mut tally);
        }
        tally.finish(self.rules, self.engine.visible())
    }
}
