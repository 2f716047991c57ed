//! What a command would do. It never reads the real random streams or hidden order, so it cannot give them away.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Magnitude;
use crate::engine::{Engine, Reached};
use crate::execute::{Events, Silent};
use crate::query::Order;
use crate::random::{Source, Streams, next_script};
use crate::record::{Event, Translate};
use crate::rules::{Rules, Store};
use crate::state::{ActorId, State};
use crate::{Error, Name, Outcome};

/// A preview follows every way that chance could go, if there are at most this many. Otherwise it takes this many
/// samples.
pub const MAX_PREVIEW_PATHS: u32 = 1024;
/// Following, and then sampling, each also stop after this many steps, so that a huge action cannot stall a game.
const MAX_PREVIEW_STEPS: u64 = 1 << 17;
/// A secret card can act by its triggers although no rule reads it. So at least this many divisions of the secret
/// cards must agree, before a preview is taken not to depend on them.
const MIN_DEALS: usize = 32;

/// What a command would do.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Preview {
    /// Whether it can succeed.
    pub ok: bool,
    /// Why it is refused, or one way in which it can fail.
    pub error: Option<Error>,
    /// Nothing random or hidden is involved: playing it gives exactly `events`.
    pub certain: bool,
    /// The figures cover every outcome. Otherwise they are estimated from samples.
    pub exact: bool,
    /// How many outcomes or samples they come from.
    pub paths: u32,
    /// It may stop at a choice. The figures then go up to that point.
    pub asks: bool,
    /// The chance that it fails. The other figures suppose that it does not.
    pub failure_chance: f64,
    /// The chance that it wins the encounter.
    pub victory_chance: f64,
    /// The chance that it loses the encounter.
    pub defeat_chance: f64,
    /// What may become of each actor, by id.
    pub actors: BTreeMap<Name, ActorOutlook>,
    /// Empty unless it is certain.
    pub events: Vec<Event>,
    /// For a deck edit.
    pub deck: Option<DeckChange>,
}

/// What a deck edit would do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DeckChange {
    /// The deck now.
    pub before: crate::deck::Loadout,
    /// The deck afterwards.
    pub after: crate::deck::Loadout,
}

/// What may become of one actor.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ActorOutlook {
    /// The chance that it is defeated afterwards.
    pub defeat_chance: f64,
    /// The current value of each of its resources.
    pub resources: BTreeMap<Name, Spread>,
    /// The stacks of each status that it has or may get.
    pub statuses: BTreeMap<Name, Spread>,
}

/// The values that a number may have afterwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// Its value now.
    pub before: Magnitude,
    /// The least.
    pub minimum: Magnitude,
    /// The most.
    pub maximum: Magnitude,
    /// The average.
    pub mean: f64,
    /// How many outcomes had the number at all; in the others it is 0.
    #[serde(skip)]
    outcomes: u32,
}

impl Preview {
    pub(crate) fn refused(error: Error) -> Self {
        Self { error: Some(error), certain: true, exact: true, failure_chance: 1.0, ..Self::default() }
    }

    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.events.iter_mut().for_each(|event| event.localize(translate));
        self.error.iter_mut().for_each(|error| error.localize(translate));
    }
}

impl Spread {
    fn add(&mut self, value: Magnitude, weight: f64) {
        let (minimum, maximum) =
            if self.outcomes == 0 { (value, value) } else { (self.minimum.min(value), self.maximum.max(value)) };
        *self = Self {
            minimum,
            maximum,
            mean: self.mean + f64::from(value) * weight,
            outcomes: self.outcomes + 1,
            ..*self
        };
    }
}

impl ActorOutlook {
    /// Calls `visit` with each of the actor's numbers.
    fn each(&mut self, rules: &Rules, state: &State, actor: ActorId, mut visit: impl FnMut(&mut Spread, Magnitude)) {
        for (id, name) in rules.names.resources.iter() {
            if let Some(pool) = state.pool(actor, id) {
                visit(self.resources.entry(name.clone()).or_default(), pool.current);
            }
        }
        let mut stacks = BTreeMap::<&Name, Magnitude>::new();
        for own in state.borne_by(actor).filter(|own| rules.attachments[own.rule].store == Store::Status) {
            *stacks.entry(&rules.attachments[own.rule].label.id).or_default() += Magnitude::from(own.stacks);
        }
        stacks.into_iter().for_each(|(name, stacks)| visit(self.statuses.entry(name.clone()).or_default(), stacks));
    }
}

/// Adds up weighted outcomes.
#[derive(Default)]
struct Tally {
    preview: Preview,
    successes: u32,
    success_weight: f64,
    has_read_secret: bool,
}

impl Tally {
    fn add(&mut self, rules: &Rules, result: Result<(Reached, &State), Box<Error>>, weight: f64) {
        let preview = &mut self.preview;
        preview.paths += 1;
        let (reached, state) = match result {
            Ok(success) => success,
            Err(error) => {
                preview.failure_chance += weight;
                preview.error.get_or_insert(*error);
                return;
            }
        };
        (self.successes, self.success_weight) = (self.successes + 1, self.success_weight + weight);
        preview.asks |= matches!(reached, Reached::Choice(_));
        match state.head.encounter.and_then(|encounter| encounter.outcome) {
            Some(Outcome::Victory) => preview.victory_chance += weight,
            Some(Outcome::Defeat) => preview.defeat_chance += weight,
            _ => {}
        }
        for actor in state.actor_ids() {
            let outlook = preview.actors.entry(state.name_of(rules, actor).clone()).or_default();
            outlook.defeat_chance += if state[actor].life == crate::state::Life::Defeated { weight } else { 0.0 };
            outlook.each(rules, state, actor, |spread, value| spread.add(value, weight));
        }
    }

    fn finish(self, rules: &Rules, now: &State) -> Preview {
        let Self { mut preview, successes, success_weight, .. } = self;
        preview.ok = successes > 0;
        preview.failure_chance /= preview.failure_chance + success_weight;
        if !preview.ok {
            return preview;
        }
        for actor in now.actor_ids() {
            if let Some(outlook) = preview.actors.get_mut(now.name_of(rules, actor)) {
                outlook.each(rules, now, actor, |spread, value| spread.before = value);
            }
        }
        preview.victory_chance /= success_weight;
        preview.defeat_chance /= success_weight;
        for outlook in preview.actors.values_mut() {
            outlook.defeat_chance /= success_weight;
            for spread in outlook.resources.values_mut().chain(outlook.statuses.values_mut()) {
                if spread.outcomes < successes {
                    spread.add(Magnitude::ZERO, 0.0);
                }
                spread.mean = (spread.mean / success_weight).clamp(spread.minimum.into(), spread.maximum.into());
            }
        }
        preview
    }
}

fn enumerate(engine: &mut Engine, rules: &Rules, order: &Order) -> Option<Tally> {
    let (mut tally, mut script) = (Tally::default(), Some(Vec::new()));
    let last_step = engine.steps_taken() + MAX_PREVIEW_STEPS;
    while let Some(forks) = script {
        if tally.preview.paths == MAX_PREVIEW_PATHS || engine.steps_taken() >= last_step {
            return None;
        }
        let (result, forks) = engine.suppose::<Silent>(order, Source::Script(forks));
        tally.add(rules, result, forks.iter().map(|fork| fork.weight).product());
        tally.has_read_secret |= engine.has_read_secret();
        script = next_script(forks);
    }
    Some(tally)
}

fn sample(engine: &mut Engine, rules: &Rules, order: &Order, has_secrets: bool) -> Preview {
    let (mut tally, last_step) = (Tally::default(), engine.steps_taken() + MAX_PREVIEW_STEPS);
    while tally.preview.paths < MAX_PREVIEW_PATHS && engine.steps_taken() < last_step {
        if has_secrets {
            engine.suppose_deal(tally.preview.paths.into(), order);
        }
        let source = Source::Sample(Streams::new(tally.preview.paths.into()));
        tally.add(rules, engine.suppose::<Silent>(order, source).0, 1.0);
    }
    tally.finish(rules, engine.visible())
}

/// None if there are too many paths, or if one reads secret cards that the player cannot work out.
fn exactly(engine: &mut Engine, rules: &Rules, order: &Order, has_secrets: bool) -> Option<Preview> {
    let tally = enumerate(engine, rules, order).filter(|tally| !(has_secrets && tally.has_read_secret))?;
    let (has_read_secret, mut preview) = (tally.has_read_secret, tally.finish(rules, engine.visible()));
    // What becomes of a failure that cannot be refused is not followed.
    preview.exact = preview.error.is_none() || !(has_read_secret || engine.must_go_through(order));
    preview.certain = preview.exact && preview.paths == 1 && !has_read_secret;
    if preview.certain && engine.suppose::<Events>(order, Source::Script(Vec::new())).0.is_ok() {
        preview.events = engine.take_log().events;
    }
    Some(preview)
}

/// The exact preview, if it is the same in each of so many divisions of the secret cards.
fn in_any_deal(engine: &mut Engine, rules: &Rules, order: &Order, deals: usize) -> Option<Preview> {
    let last_step = engine.steps_taken() + MAX_PREVIEW_STEPS;
    let mut previews = (0..deals as u64).map(|number| {
        engine.suppose_deal(number, order);
        (engine.steps_taken() < last_step).then(|| exactly(engine, rules, order, true))?
    });
    let first = previews.next()??;
    previews.all(|other| other.as_ref() == Some(&first)).then_some(first)
}

pub(crate) fn preview(engine: &Engine, order: &Order) -> Preview {
    let (rules, scratch) = (&**engine.rules(), &mut engine.clone());
    let secrets = engine.visible().largest_unknown_pool(rules);
    let exact = match secrets {
        0 => exactly(scratch, rules, order, false),
        _ => in_any_deal(scratch, rules, order, secrets.max(MIN_DEALS)),
    };
    exact.unwrap_or_else(|| sample(scratch, rules, order, secrets > 0))
}
