//! Playing one fight or one run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Simulation;
use super::bot::{Player, health};
use super::details::{Details, Notes};
use super::objective::{measure, objective_in};
use super::steps::pause;
use super::tally::{FaultyFight, Played, Tally};
use crate::deck::DeckDraft;
use crate::engine::Engine;
use crate::execute::Silent;
use crate::query::{Order, PackedOrders, RunOrder};
use crate::random::Streams;
use crate::rules::CardRuleId;
use crate::state::{State, group_of};
use crate::{Error, Outcome};

/// A fight, or a stop of a course, that is still going after this many commands is given up.
const MAX_COMMANDS: u32 = 10_000;
/// For the random bot. The others end a step at each thought.
const COMMANDS_PER_STEP: u32 = 64;

/// What one thread reuses from fight to fight.
pub(super) struct Table<'s> {
    simulation: &'s Simulation,
    stop: &'s AtomicBool,
    engine: Engine,
    legal: Vec<Order>,
    packed: PackedOrders,

    player: Player,
    fault: Option<Error>,
    pub notes: Notes,
}

impl<'s> Table<'s> {
    pub(super) fn new(simulation: &'s Simulation, stop: &'s AtomicBool) -> Self {
        let (engine, settings) = (simulation.engine.clone(), &simulation.settings);
        let player = Player::new(settings.bot, settings.effort, &engine);
        let (legal, packed, notes) = Default::default();
        Self { simulation, stop, engine, legal, packed, player, fault: None, notes }
    }

    pub(super) fn empty_tally(&self) -> Tally {
        let Simulation { engine, encounter, settings, .. } = self.simulation;
        let (rules, state) = (engine.rules(), engine.visible());
        let course = if encounter.is_none() { state.course(rules) } else { &[] };
        let details = Details::new(rules, settings.counts_cards, course);
        let mut tally = Tally::new(encounter.is_none(), health(rules, state, state.leader()).1, details);
        tally.objective = objective_in(rules, state, *encounter).map(|_| Default::default());
        tally
    }

    /// None if it was stopped. With an `addition` the player first gains that card, and the error is why the deck cannot
    /// take it.
    #[inline]
    pub(super) async fn play(
        &mut self,
        addition: Option<CardRuleId>,
        index: u64,
        seed: u64,
    ) -> Option<Result<Played, String>> {
        // It is played again if it has read a history which was not being counted.
        loop {
            let has_begun = self.begin(seed).await;
            let dormant = self.engine.rules().histories.dormant();
            if has_begun && !dormant.is_empty() {
                self.engine.set_dormant(dormant);
            }
            let is_ready = match addition {
                Some(card) if has_begun => self.gain(card).await,
                _ => Ok(has_begun),
            };
            let mut played = Played::default();
            self.notes.clear();
            if is_ready == Ok(true) {
                self.play_through(self.simulation.encounter.map(Order::StartEncounter), &mut played).await;
            }
            let played = is_ready.map(|_| self.judge(played, index, seed));
            if self.engine.rules().histories.dormant() == dormant {
                return (!self.stop.load(Ordering::Relaxed)).then_some(played);
            }
        }
    }

    /// Whether the player has it, and has answered whatever that asked.
    async fn gain(&mut self, card: CardRuleId) -> Result<bool, String> {
        let last_card = self.engine.committed().head.last_card;
        self.engine.submit::<Silent>(&Order::Run(Box::new(RunOrder::Gain(card)))).map_err(|error| error.to_string())?;
        let is_ready = self.answer_questions().await;
        if is_ready && self.engine.rules().deck.is_some() {
            put_in_deck(&mut self.engine, last_card)?;
        }
        Ok(is_ready)
    }

    #[inline(always)]
    fn judge(&mut self, mut played: Played, index: u64, seed: u64) -> Played {
        let Simulation { encounter, settings, .. } = self.simulation;
        let (rules, state) = (self.engine.rules(), self.engine.committed());
        let outcome = state.head.encounter.and_then(|fight| fight.outcome);
        let is_dead = outcome == Some(Outcome::Defeat) || !state.is_alive(state.leader());
        played.is_won = match encounter {
            Some(_) => outcome == Some(Outcome::Victory),
            None => state.has_finished_course(rules) && !is_dead,
        };
        let is_left = outcome == Some(Outcome::Draw) || (outcome == Some(Outcome::Escape) && encounter.is_some());
        played.is_unfinished = !played.is_won && !is_dead && !is_left;
        played.health = if is_dead || played.is_unfinished { 0.0 } else { health(rules, state, state.leader()).0 };
        if let Some(fight) = state.fight() {
            // The command that ended the last round has already begun the next.
            let surplus_turns = u32::from(fight.round > settings.max_rounds && fight.active == state.leader());
            played.turns = played.turns.saturating_sub(surplus_turns);
            self.notes.give_up(surplus_turns);
        }
        let journey = &state.progress.journey;
        self.notes.stops_passed = if is_dead { journey.taken.len().saturating_sub(1) } else { journey.stop() };
        if let Some(objective) = objective_in(rules, state, *encounter) {
            match measure(rules, state, objective) {
                Ok(value) => played.objective = value,
                Err(fault) => _ = self.fault.get_or_insert(*fault),
            }
        }
        played.fault = self.fault.take().map(|error| Box::new(FaultyFight::new(index, seed, error)));
        played
    }

    #[inline]
    async fn begin(&mut self, seed: u64) -> bool {
        let Simulation { engine: started, unstarted, setup, settings, .. } = self.simulation;
        let Self { engine, player, fault, .. } = self;
        if let Some(rules) = engine.rules().renewed() {
            *engine = Engine::resume(rules, State::default());
            *player = Player::new(settings.bot, settings.effort, engine);
        }
        player.begin(seed);
        // A start that draws and asks nothing is the same for every seed.
        let has_own_map = self.simulation.encounter.is_none() && !started.committed().progress.journey.is_blank();
        if started.pending().is_none()
            && started.committed().head.streams == Streams::new(settings.seed)
            && !has_own_map
        {
            engine.reset_with_seed(started.committed(), seed);
            if !Arc::ptr_eq(engine.rules(), started.rules()) {
                engine.relink();
            }
            *fault = started.rule_faults().next().cloned();
            return true;
        } else if let Err(error) = engine.restart(unstarted, seed, setup) {
            *fault = Some(*error);
            return false;
        }
        *fault = None;
        self.answer_questions().await
    }

    /// Has the bot answer what the last order asked. False if it could not.
    async fn answer_questions(&mut self) -> bool {
        let Self { engine, legal, player, fault, .. } = self;
        *fault = fault.take().or_else(|| engine.rule_faults().next().cloned());
        for _ in (0..MAX_COMMANDS).take_while(|_| !self.stop.load(Ordering::Relaxed)) {
            if engine.pending().is_none() {
                return true;
            }
            engine.legal_orders(legal);
            let Some(answer) = player.decide_surely(engine, legal).await else { break };
            submit(engine, &answer, fault);
        }
        false
    }

    /// One fight if there is a `start`, and otherwise the course.
    async fn play_through(&mut self, start: Option<Order>, played: &mut Played) {
        let Self { engine, legal, packed, player, fault, notes, .. } = self;
        let (settings, is_whole_run) = (&self.simulation.settings, start.is_none());
        let (mut next, mut commands_left, mut is_wary) = (start, MAX_COMMANDS, false);
        while !self.stop.load(Ordering::Relaxed) {
            if let Some(order) = &next {
                // Within a fight there is nothing to note but the cards, until it is over.
                let is_noted = settings.counts_cards || engine.committed().fight().is_none();
                let before = is_noted.then(|| notes.before(engine, order, settings.counts_cards));
                let is_advance = matches!(order, Order::Advance(_));
                // A story may go round in a circle, so only a new stop has commands of its own.
                let is_new_stop = is_advance && engine.committed().progress.journey.agenda.is_empty();
                match (submit(engine, order, fault), before) {
                    (true, Some(before)) => {
                        notes.after(engine, is_advance, before, settings.counts_cards);
                        commands_left = if is_new_stop { MAX_COMMANDS } else { commands_left };
                    }
                    (true, None) => {}
                    (false, _) => is_wary = true,
                }
                if commands_left == 0 || !is_fighting(engine, settings.max_rounds) {
                    notes.update_fight(engine);
                    let state = engine.committed();
                    let is_between = is_whole_run
                        && !state.has_finished_course(engine.rules())
                        && state.head.encounter.is_none_or(|fight| fight.outcome.is_some_and(Outcome::goes_on));
                    if commands_left == 0 || !is_between {
                        break;
                    }
                }
            }
            next = if player.picks_blindly(engine) && !is_wary && !settings.counts_cards {
                packed.clear();
                engine.list_legal(packed);
                Some(player.pick(packed))
            } else {
                engine.legal_orders(legal);
                if settings.counts_cards {
                    notes.see(engine, legal);
                }
                note_blocked_course(engine, legal, fault);
                if is_wary { wary_order(player, engine, legal).await } else { player.decide(engine, legal).await }
            };
            if next.is_none() {
                break;
            }
            (played.commands, commands_left) = (played.commands + 1, commands_left - 1);
            if played.commands.is_multiple_of(COMMANDS_PER_STEP) {
                pause().await;
            }
        }
        notes.update_fight(engine);
        (played.fights, played.turns) = notes.fights_and_turns();
        played.fights = played.fights.max((!is_whole_run).into());
    }
}

/// Moves each card newer than `last_card` from the reserve to the first group that takes it, whatever the edit windows.
fn put_in_deck(engine: &mut Engine, last_card: u32) -> Result<(), String> {
    let (rules, state) = (engine.rules(), engine.committed());
    let is_left_out = |card: &u32| *card > last_card && group_of(&state.deck.members, *card).is_none();
    let left_out: Vec<u32> = state.owned_cards(rules).map(|card| card.id).filter(is_left_out).collect();
    let (Some(policy), false) = (&rules.deck, left_out.is_empty()) else { return Ok(()) };
    let mut draft = DeckDraft::of_state(rules, state).map_err(|error| error.to_string())?;
    for card in left_out.into_iter().filter_map(|instance| draft.owned_card(instance)).collect::<Vec<_>>() {
        let refusals = policy.groups.iter().map(|group| draft.add(&group.id, &card).err());
        if let Some(refusals) = refusals.collect::<Option<Vec<_>>>() {
            let telling = refusals.into_iter().find(|problem| problem.code != "not_in_catalog");
            return Err(telling.map_or_else(|| "no group of the deck takes it".to_owned(), |problem| problem.message));
        }
    }
    let mut state = state.clone();
    state.deck = draft.commit().map_err(|error| error.to_string())?;
    engine.reset(&state);
    Ok(())
}

/// An option of the course that passes its check and still leads nowhere has a rule that fails.
fn note_blocked_course(engine: &Engine, legal: &[Order], first_fault: &mut Option<Error>) {
    if first_fault.is_none() && matches!(legal.last(), Some(Order::Advance(option)) if engine.is_pass(*option)) {
        let blocked = engine.blocked_openings().into_iter().flatten().zip(0..);
        let mut failed = blocked.filter(|(_, option)| engine.check(&Order::Advance(*option)).is_ok());
        *first_fault = failed.next().map(|(error, _)| *error);
    }
}

/// What the bot does once a command has failed; none if that is to concede, which leaves the fight unfinished.
async fn wary_order(player: &mut Player, engine: &Engine, legal: &[Order]) -> Option<Order> {
    player
        .decide_surely(engine, legal)
        .await
        .filter(|order| !matches!(order, Order::Run(order) if **order == RunOrder::Concede(None)))
}

/// Whether it went through. `first_fault` keeps the first failure, even one that the mode skipped.
#[inline(always)]
fn submit(engine: &mut Engine, order: &Order, first_fault: &mut Option<Error>) -> bool {
    if let Err(fault) = engine.submit_in_place(order) {
        first_fault.get_or_insert(*fault);
        return false;
    }
    if let (None, Some(fault)) = (&first_fault, engine.rule_faults().next()) {
        *first_fault = Some(fault.clone());
    }
    true
}

#[inline]
fn is_fighting(engine: &Engine, max_rounds: u32) -> bool {
    engine.pending().is_some() || engine.committed().fight().is_some_and(|fight| fight.round <= max_rounds)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Content;
    use crate::package::DiskFiles;
    use crate::sim::Bot;
    use crate::sim::steps::finish;

    /// The same fights are played again, since a new one may need a longer buffer than any before it.
    #[test]
    fn choices_queries_and_summons_allocate_nothing_once_warm() {
        let content = Content::open(&DiskFiles, concat!(env!("CARGO_MANIFEST_DIR"), "/../../benchmarks/large"));
        for run in ["knight", "rogue", "mage", "alchemist", "berserker"] {
            let (simulation, stop) = (Simulation::new(&content, run, "coven", Bot::Random, 1).unwrap(), false.into());
            let mut table = Table::new(&simulation, &stop);
            let mut play = || (0..30).for_each(|seed| assert!(finish(table.play(None, seed, seed)).is_some()));
            let counts = [(); 6].map(|()| allocation_counter::measure(&mut play).count_total);
            assert!(counts[0] > 0 && counts[5] == 0, "{run}: {counts:?}");
        }
    }
}
