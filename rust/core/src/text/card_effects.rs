//! The clauses of effects on cards, and of choices.

use super::actors::{Who, one_of, side_nouns};
use super::amount::Frame;
use super::cards::is_open;
use super::scope::Scope;
use super::sum::{Expr, Sum};
use super::tags::{Agreement, Labels};
use super::words::{AND, list, named, words};
use crate::definitions::{CardPick, ChangeLifetime, CostOperation, InsertionStrategy, OwnerScope};
use crate::rules::*;

/// The clause, with how long its change lasts if that is stated.
pub(super) fn lasting(clause: Words, lifetime: Option<ChangeLifetime>) -> Words {
    let template = match lifetime {
        None => return clause,
        Some(ChangeLifetime::Encounter) => "{effect} this fight",
        Some(ChangeLifetime::Run) => "{effect} for good",
        Some(ChangeLifetime::Turn) => "{effect} this turn",
        Some(ChangeLifetime::UntilPlayed) => "{effect} until played",
    };
    words!(template, effect = clause)
}

impl<'a> Scope<'a> {
    /// A flow's own description, with `cards` for its `{name}`. Its `{amount}` is left to fill.
    pub(super) fn flow(self, id: FlowId, cards: Option<Words>) -> Words {
        let flow = &self.rules.zones.flows[id];
        let Some(description) = &flow.description else {
            if let Some(put) = cards.clone().and_then(|cards| self.put(id, cards)) {
                return put;
            }
            self.gap(format_args!("the flow `{}` (a `description` on the flow would serve every card)", flow.label.id));
            let detail =
                cards.map_or_else(|| words!("{name}: {amount}"), |cards| words!("{name}: {cards}", cards = cards));
            return detail.with("name", &flow.label.name);
        };
        words!(description.clone(), name = cards.unwrap_or_else(|| named(&flow.label.name)))
    }

    /// Where a flow takes its cards, if it does nothing but move them.
    fn destination(self, flow: FlowId) -> Option<(PileRule, InsertionStrategy)> {
        match &self.rules.zones.flows[flow].steps[..] {
            [FlowStep { operation: FlowOperation::Move { take, to, insertion, .. }, condition: None, .. }]
                if matches!(take.pick, Pick::Explicit(_)) && take.from.is_none() && !take.filter.is_selective =>
            {
                Some((*to, insertion.strategy))
            }
            _ => None,
        }
    }

    /// "Put that card into its discard pile", from the step of such a flow.
    fn put(self, flow: FlowId, cards: Words) -> Option<Words> {
        let (to, insertion) = self.destination(flow)?;
        let owner = match to.owner {
            PileOwner::Flow => self.effect.map_or(Who::Owner, |effect| self.pile_owner(effect)),
            PileOwner::Player => Who::Player,
            PileOwner::Source => self.source,
            PileOwner::Target => self.target,
            PileOwner::Active | PileOwner::Iteration | PileOwner::Named(_) => return None,
        };
        let template = match insertion {
            InsertionStrategy::Top => "Put {name} on top of {zone}",
            InsertionStrategy::RandomPosition | InsertionStrategy::ShuffleAfterInsert => "Shuffle {name} into {zone}",
            _ => "Put {name} into {zone}",
        };
        Some(words!(template, name = cards, zone = self.zone(to.zone, owner)))
    }

    /// A flow's description, such as "Discard {name}", supposes that the cards and the piles are the player's own.
    fn moved(self, effect: &Effect, flow: FlowId, query: &CardQuery, cards: Words) -> Words {
        let destroys = matches!(
            self.rules.zones.flows[flow].steps[..],
            [FlowStep { operation: FlowOperation::Destroy { .. }, .. }]
        );
        if destroys && self.held_tag(&query.zones).is_some() {
            return words!("Remove {name}", name = cards);
        }
        let scope = |zone: &ZoneId| self.rules.zones.zones[*zone].scope;
        let is_foreign = self.destination(flow).is_some_and(|(to, _)| match scope(&to.zone) {
            OwnerScope::Global => false,
            OwnerScope::Actor if !self.is_you(self.pile_owner(effect)) => true,
            _ => {
                query.holder.is_some_and(|role| role != Role::Owner)
                    || query.zones.iter().any(|zone| scope(zone) == OwnerScope::Global)
            }
        });
        is_foreign.then(|| self.put(flow, cards.clone())).flatten().unwrap_or_else(|| self.flow(flow, Some(cards)))
    }

    /// "Draw enough cards to have 6 in your hand", for a count that brings a pile to a size.
    pub(super) fn to_size(self, effect: &'a Effect, flow: FlowId, clause: &Words) -> Option<Words> {
        let Sum { base, terms } = self.size(effect).0?;
        let [(scale, Expr::Variable(counted))] = &terms[..] else { return None };
        let (role, zone) = match counted {
            Variable::Actor(role, ActorValue::ZoneCount(zone)) => (*role, *zone),
            Variable::Collection(value) => match &**value {
                CollectionValue::Count(Collection::Cards(query))
                    if query.source == CardSource::Zones && is_open(&query.filter) =>
                {
                    (query.holder.unwrap_or(Role::Owner), *query.zones.first().filter(|_| query.zones.len() == 1)?)
                }
                _ => return None,
            },
            _ => return None,
        };
        let [step] = &self.rules.zones.flows[flow].steps[..] else { return None };
        let [from, to] = step.operation.piles().map(|pile| pile.map(|pile| pile.zone));
        let size = match () {
            () if scale.is(-1.0) && to == Some(zone) => base,
            () if scale.is(1.0) && from == Some(zone) => base.times(-1),
            () => return None,
        };
        let owner = self.role(role)?;
        let is_same_pile = matches!(owner, Who::Owner) == matches!(self.pile_owner(effect), Who::Owner);
        let effect = clause.clone().with("amount", words!("enough"));
        (is_same_pile && size.sample() > 0.0 && effect.template.contains("{amount} {amount:")).then(|| {
            words!("{effect} to have {count} in {zone}", effect = effect, count = size, zone = self.zone(zone, owner))
        })
    }

    pub(super) fn pile_owner(self, effect: &Effect) -> Who<'a> {
        let has_one_deck =
            self.rules.zones.personal.is_empty() && self.rules.runs.iter().all(|(_, run)| run.heroes.len() == 1);
        if effect.has_own_piles || has_one_deck { Who::Owner } else { self.target }
    }

    /// A flow's description speaks to the owner of its piles, so for another it becomes "Have it draw 1 card".
    pub(super) fn for_pile_owner(
        self,
        effect: &Effect,
        mut clause: Words,
        sized: impl FnOnce(Words) -> Words,
    ) -> Words {
        if matches!(self.pile_owner(effect), Who::Owner | Who::Player) {
            return sized(clause);
        }
        clause.template = clause.template.replace(" your ", " its ").into();
        words!("Have {actor} {effect}", actor = self.object(true), effect = sized(clause))
    }

    pub(super) fn card_work(self, effect: &'a Effect, work: &'a CardWork) -> Words {
        let CardWork { query, task, lifetime } = work;
        let leaves = matches!(task, CardTask::Play(_))
            || matches!(task, CardTask::Flow(flow) if self.created_in(*flow).is_none());
        // Up to one card is "You may".
        let is_optional = query.pick == CardPick::Choice && query.minimum == Some(0) && self.is_one_card(query);
        let certain = is_optional.then(|| CardQuery { minimum: None, ..CardQuery::clone(query) });
        let cards = self.picked_cards(certain.as_ref().unwrap_or(query), self.pile_owner(effect), leaves);
        let clause = match task {
            CardTask::Flow(flow) => {
                let clause = self.moved(effect, *flow, query, cards);
                match self.size(effect) {
                    _ if clause.template.contains("{amount") => self.with_size(effect, &|_| clause.clone()),
                    (None, None) => clause,
                    (copies, formula) => self.repeated_by(clause, copies, formula, None),
                }
            }
            CardTask::Upgrade { upgrade: None, .. } => words!("Upgrade {name}", name = cards),
            CardTask::Upgrade { upgrade: Some(id), .. } => {
                words!(
                    "Give {name} the upgrade {upgrade}",
                    name = cards,
                    upgrade = &self.rules.upgrades[*id].label.name
                )
            }
            CardTask::Modify { tags, cost } => self.card_change(query, cards, tags, cost.as_ref()),
            CardTask::Play(rule) => self.play(query, cards, rule),
        };
        let clause = lasting(clause, *lifetime);
        let template = match task {
            _ if !is_optional => return clause,
            CardTask::Modify { cost: Some(_), .. } => "If you wish, {effect}",
            _ => "You may {effect}",
        };
        words!(template, effect = clause)
    }

    fn play(self, query: &CardQuery, cards: Words, rule: &PlayRule) -> Words {
        let PlayRule { is_copy, is_free, disposition } = *rule;
        let template = match (is_copy, query.source) {
            (true, CardSource::Event) => "Play {name} again",
            (true, _) => "Play a copy of {name}",
            (false, _) => "Play {name}",
        };
        let play = words!(template, name = cards);
        let play = if is_free { play } else { words!("{effect}, paying its cost", effect = play) };
        let Some(flow) = disposition else { return play };
        let them = words!(if self.is_one_card(query) { "it" } else { "them" });
        words!(AND, first = play, last = self.flow(flow, Some(them)).with("amount", 1))
    }

    fn card_change(self, query: &CardQuery, cards: Words, tags: &[(CardTag, bool)], cost: Option<&'a Recost>) -> Words {
        let mut changes = Vec::new();
        // The cards are named once, since a second mention could be taken for another pick.
        let mut cards = std::iter::once(cards).chain(std::iter::repeat_with(|| {
            words!(if self.is_one_card(query) { "that card" } else { "those cards" })
        }));
        let mut next = || cards.next().unwrap_or_else(|| words!("those cards"));
        if let Some(cost) = cost {
            changes.push(self.recost(next(), self.is_one_card(query), cost));
        }
        for (is_added, template) in [(true, "Give {tags} to {name}"), (false, "Remove {tags} from {name}")] {
            let name = |(tag, _): &(CardTag, bool)| {
                let written = &self.rules.names.card_tags[*tag];
                named(&self.rules.names.tags.id(written).map_or_else(|| written.clone(), |tag| self.tag_name(tag)))
            };
            let names = list(AND, tags.iter().filter(|(_, adds)| *adds == is_added).map(name).collect());
            changes.extend(names.map(|tags| words!(template, tags = tags, name = next())));
        }
        list(AND, changes).unwrap_or_else(|| words!("Change {name}", name = next()))
    }

    /// "Your Skills cost 1 less".
    pub(super) fn recost(self, cards: Words, is_one: bool, change: &'a Recost) -> Words {
        let clause = |is_negative| {
            let price = match (change.operation, is_negative) {
                (CostOperation::Set, _) => "{amount}",
                (CostOperation::Add, true) => "{amount} less",
                (CostOperation::Add, false) => "{amount} more",
            };
            let resource =
                if Some(change.resource) == self.rules.vocabulary.cost_resource { "" } else { " {resource}" };
            let template = format!("{{cards}} {} {price}{resource}", if is_one { "costs" } else { "cost" });
            words!(template, cards = cards.clone(), resource = self.resource_name(change.resource))
        };
        let frame = Frame::of(&clause);
        self.sized(self.amount_sum(&change.value), change.value.formula.as_ref(), frame)
    }

    /// The zone of a flow that does nothing but create cards.
    fn created_in(self, flow: FlowId) -> Option<ZoneId> {
        match &self.rules.zones.flows[flow].steps[..] {
            [FlowStep { operation: FlowOperation::Create { to, .. }, condition: None, .. }] => Some(to.zone),
            _ => None,
        }
    }

    /// A choice's clause. That of a choice among options is made of their effects.
    pub(super) fn question(self, effect: &'a Effect, rule: &'a ChoiceRule) -> Option<Words> {
        let ChoiceRule { is_optional, is_random, subject, prompt: _ } = rule;
        let clause = match subject {
            ChoiceSubject::Option(options) => self.options(effect, options, *is_random),
            ChoiceSubject::Target(choice) => {
                let noun = |choice| words!(side_nouns(choice)[0]);
                let actors = if *is_random {
                    words!("a random {actors}", actors = noun(*choice))
                } else {
                    one_of(*choice, noun)
                };
                words!(if *is_random { "Pick {actors}" } else { "Choose {actors}" }, actors = actors)
            }
            ChoiceSubject::Number { minimum, maximum } => {
                let bound = |amount: &'a Amount| {
                    let worded = || self.summed(&self.amount_sum(amount)?).map(Argument::from);
                    self.plain_size(amount).or_else(worded).unwrap_or_else(|| {
                        self.gap(format_args!("the range of its choice"));
                        words!("a certain limit").into()
                    })
                };
                let template =
                    if *is_random { "Roll X from {least} to {most}" } else { "Choose X from {least} to {most}" };
                words!(template, least = bound(minimum), most = bound(maximum))
            }
            ChoiceSubject::Card { pool, flow } => self.discovery(effect, (*pool, *flow), *is_random),
        };
        Some(if *is_optional { words!("You may {effect}", effect = clause) } else { clause })
    }

    fn discovery(self, effect: &'a Effect, (pool, flow): (PoolId, FlowId), is_random: bool) -> Words {
        let zone = self.created_in(flow).map(|zone| self.zone(zone, self.pile_owner(effect)));
        let noun = |agreement| self.pool_noun(pool, &agreement);
        if is_random {
            return self.created(effect, flow, words!("a random {cards}", cards = noun(Agreement::One)));
        }
        let count = match self.size(effect) {
            (None, None) => Some(3.into()),
            (sum, _) => sum.and_then(|sum| self.symbol(&sum)),
        };
        let choice = match count {
            Some(count) => {
                words!(
                    "Choose 1 of {count} random {cards}",
                    cards = noun(Agreement::With(count.clone())),
                    count = count
                )
            }
            None => words!("Choose 1 of several random {cards}", cards = noun(Agreement::Many)),
        };
        match zone {
            Some(zone) => words!("{effect} to add to {zone}", effect = choice, zone = zone),
            None => words!(AND, first = choice, last = self.flow(flow, Some(words!("it"))).with("amount", 1)),
        }
    }

    pub(super) fn pool_draw(self, effect: &'a Effect, pool: PoolId, flow: Option<FlowId>) -> Words {
        let entries = || self.rules.pool_with_fallbacks(pool).flat_map(|(_, pool)| &pool.entries);
        let count = self.size(effect).0.and_then(|sum| self.symbol(&sum)).unwrap_or_else(|| {
            self.gap(format_args!("its `cardCount`"));
            words!("some").into()
        });
        let is_one = matches!(&count, Argument::Number(figure) if figure.is(1.0));
        let agreement = if is_one { Agreement::One } else { Agreement::With(count.clone()) };
        let things = match () {
            () if flow.is_some() || entries().all(|entry| matches!(entry.reward, Reward::Card(_))) => {
                self.pool_noun(pool, &agreement)
            }
            () if entries().all(|entry| matches!(entry.reward, Reward::Relic(_))) => {
                let tags = |entry: &PoolEntry| {
                    if let Reward::Relic(relic) = entry.reward {
                        Some(&self.rules.attachments[relic].tags)
                    } else {
                        None
                    }
                };
                let of_all = |tag: &cardwright_tags::TagId| entries().filter_map(tags).all(|tags| tags.contains(*tag));
                match entries().find_map(tags).and_then(|first| first.iter().find(of_all)) {
                    Some(tag) if self.keyword(tag).is_none_or(|keyword| keyword.plural.is_none()) && is_one => {
                        named(&self.tag_name(tag))
                    }
                    tag => self.labelled(
                        &Labels { required: tag.into_iter().collect(), excluded: Vec::new() },
                        ["relic", "relics"],
                        &agreement,
                    ),
                }
            }
            () => agreement.noun(["reward", "rewards"]),
        };
        let things =
            words!(if is_one { "a random {cards}" } else { "{count} random {cards}" }, cards = things, count = count);
        match flow {
            Some(flow) => self.created(effect, flow, things),
            None => words!("Gain {name}", name = things),
        }
    }

    fn created(self, effect: &Effect, flow: FlowId, cards: Words) -> Words {
        match self.created_in(flow) {
            Some(zone) => {
                words!("Add {cards} to {zone}", cards = cards, zone = self.zone(zone, self.pile_owner(effect)))
            }
            None => self.flow(flow, Some(cards)).with("amount", 1),
        }
    }

    /// One of content's own events, told as what happens: "that card scores".
    pub(super) fn raise(self, effect: &'a Effect, raise: &Raise) -> Words {
        let cards = raise.cards.as_deref().map(|query| match self.is_one_card(query) {
            true => self.picked_cards(query, self.pile_owner(effect), false),
            false => match self
                .counted_cards(query, self.pile_owner(effect), &Agreement::One)
                .filter(|_| query.pick == CardPick::All)
            {
                Some(thing) => words!("each {thing}", thing = thing),
                None => words!("each of {cards}", cards = self.picked_cards(query, self.pile_owner(effect), false)),
            },
        });
        let name = &self.rules.names.events[raise.event];
        let clause = match (&self.rules.events[raise.event].description, cards) {
            (Some(description), cards) => {
                words!("{event}", event = words!(description.clone(), name = cards.unwrap_or_else(|| words!("a card"))))
            }
            (None, Some(cards)) => words!("Trigger {name} for {cards}", name = name, cards = cards),
            (None, None) => words!("Trigger {name}", name = name),
        };
        let is_again = self.trigger.is_some_and(|trigger| trigger.event == Some(raise.event));
        if is_again { words!("{effect} again", effect = clause) } else { clause }
    }

    fn options(self, effect: &'a Effect, options: &'a [(crate::Name, Option<Formula>)], is_random: bool) -> Words {
        let scope = Self { is_nested: true, ..self.below(effect) };
        let mut rest = &effect.after[..];
        let mut may_decline = false;
        let options = options.iter().zip(0..).filter_map(|((label, condition), index)| {
            let own;
            (own, rest) = rest.split_at(rest.iter().take_while(|child| child.option == Some(index)).count());
            if own.is_empty()
                && condition.is_none()
                && !is_random
                && effect.after.iter().all(|child| child.option.is_some())
            {
                may_decline = true;
                return None;
            }
            let effects = super::sentence::joined(scope.sequence(own)).unwrap_or_else(|| named(label));
            let Some(condition) = condition else { return Some(effects) };
            Some(words!("{effect} (if {condition})", effect = effects, condition = self.condition(condition)))
        });
        let mut options: Vec<_> = options.collect();
        let last = options.pop().unwrap_or_else(|| words!("nothing"));
        let template = match (may_decline, options.is_empty()) {
            _ if is_random => "At random: {options}",
            (true, true) => "You may {options}",
            (true, false) => "You may choose one: {options}",
            (false, _) => "Choose one: {options}",
        };
        let all = match options.is_empty() {
            true => last,
            false => words!("{first}; or {last}", first = super::words::separated(options, "; "), last = last),
        };
        words!(template, options = all)
    }
}
