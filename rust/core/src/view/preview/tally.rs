//! Adds up the weighted outcomes of a command.

use super::{ActorOutlook, Preview, Spread};
use crate::engine::Reached;
use crate::error::Fault;
use crate::rules::{ActorName, AttachmentId, ResourceId, Rules, Store};
use crate::state::{ActorId, Life, State};
use crate::{Magnitude, Outcome};

/// One number over the outcomes that had it at all. In the others it is 0.
#[derive(Clone, Copy, Default)]
struct Sum {
    spread: Spread,
    outcomes: u32,
}

impl Sum {
    fn add(&mut self, value: Magnitude, weight: f64) {
        let Spread { minimum, maximum, mean, .. } = &mut self.spread;
        (*minimum, *maximum) =
            if self.outcomes == 0 { (value, value) } else { ((*minimum).min(value), (*maximum).max(value)) };
        *mean += f64::from(value) * weight;
        self.outcomes += 1;
    }

    fn finish(mut self, successes: u32, success_weight: f64) -> Spread {
        if self.outcomes < successes {
            self.add(Magnitude::ZERO, 0.0);
        }
        let Spread { minimum, maximum, mean, .. } = self.spread;
        Spread { mean: (mean / success_weight).clamp(minimum.into(), maximum.into()), ..self.spread }
    }
}

/// The value under `key`, which is added if it is new. The search starts at `hint`, since outcomes are mostly alike.
fn entry<K: PartialEq, V: Default>(entries: &mut Vec<(K, V)>, key: K, hint: usize) -> &mut V {
    let found = (hint..entries.len()).chain(0..hint.min(entries.len())).find(|index| entries[*index].0 == key);
    let index = found.unwrap_or_else(|| {
        entries.push((key, V::default()));
        entries.len() - 1
    });
    &mut entries[index].1
}

#[derive(Default)]
struct ActorSums {
    defeat_weight: f64,
    resources: Vec<(ResourceId, Sum)>,
    statuses: Vec<(AttachmentId, Sum)>,
}

impl ActorSums {
    /// Calls `visit` with each of the actor's numbers.
    fn each(&mut self, rules: &Rules, state: &State, actor: ActorId, mut visit: impl FnMut(&mut Sum, Magnitude)) {
        let pools = rules.names.resources.iter().filter_map(|(id, _)| Some((id, state.pool(actor, id)?)));
        for (index, (id, pool)) in pools.enumerate() {
            visit(entry(&mut self.resources, id, index), pool.current);
        }
        let statuses = state.borne_by(actor).filter(|held| rules.attachments[held.rule].store == Store::Status);
        let mut stacks: smallvec::SmallVec<[_; 16]> = statuses.map(|held| (held.rule, held.stacks)).collect();
        stacks.sort_unstable();
        for (index, instances) in stacks.chunk_by(|a, b| a.0 == b.0).enumerate() {
            let total = instances.iter().map(|(_, stacks)| i64::from(*stacks)).sum::<i64>();
            visit(entry(&mut self.statuses, instances[0].0, index), Magnitude::from(total));
        }
    }
}

#[derive(Default)]
pub(super) struct Tally {
    /// Its chances are still sums of weights.
    preview: Preview,
    actors: Vec<(ActorName, ActorSums)>,
    successes: u32,
    success_weight: f64,
}

impl Tally {
    pub(super) fn paths(&self) -> u32 {
        self.preview.paths
    }

    pub(super) fn add(&mut self, rules: &Rules, result: Result<(Reached, &State), Fault>, weight: f64) {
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
        match state.shown_outcome() {
            Some(Outcome::Victory) => preview.victory_chance += weight,
            Some(Outcome::Defeat) => preview.defeat_chance += weight,
            _ => {}
        }
        for (index, actor) in state.lineup.iter().copied().enumerate() {
            let sums = entry(&mut self.actors, state[actor].name, index);
            sums.defeat_weight += if state[actor].life == Life::Defeated { weight } else { 0.0 };
            sums.each(rules, state, actor, |sum, value| sum.add(value, weight));
        }
    }

    pub(super) fn finish(self, rules: &Rules, now: &State) -> Preview {
        let Self { mut preview, actors, successes, success_weight } = self;
        preview.ok = successes > 0;
        preview.failure_chance /= preview.failure_chance + success_weight;
        if !preview.ok {
            return preview;
        }
        preview.victory_chance /= success_weight;
        preview.defeat_chance /= success_weight;
        let finish = |sum: Sum| sum.finish(successes, success_weight);
        for (name, mut sums) in actors {
            if let Some(actor) = now.actor_named(name) {
                sums.each(rules, now, actor, |sum, value| sum.spread.before = value);
            }
            let resources =
                sums.resources.into_iter().map(|(id, sum)| (rules.names.resources[id].clone(), finish(sum)));
            let statuses =
                sums.statuses.into_iter().map(|(id, sum)| (rules.attachments[id].label.id.clone(), finish(sum)));
            let outlook = ActorOutlook {
                defeat_chance: sums.defeat_weight / success_weight,
                resources: resources.collect(),
                statuses: statuses.collect(),
            };
            preview.actors.insert(rules.names.actors[name].clone(), outlook);
        }
        preview
    }
}
