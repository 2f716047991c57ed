//! A summary of what is in play, by which the executor skips the work that nothing asks for.
//!
//! It follows from the rest of the state, so it is neither hashed nor saved. It may name more than there is, which
//! costs only time, but never less. The writer keeps it up to date; whoever else builds a state calls
//! [`State::summarise`].

use cardwright_tags::{TagMask, TagReach};

use super::{ActorId, Attachment, Card, Fresh, Holder, Pile, State};
use crate::rules::*;
use crate::table::Id;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct InPlay {
    /// Those of every attachment, and of every card that lies somewhere.
    pub hooks: Hooks,
    /// Those among them that can concern any actor. The others are kept with their actors.
    shared_hooks: Hooks,
    pub cards: CardListening,
    /// Each of the first 256 tags that some card has.
    card_tags: [u64; 4],
    /// Some actor has held one of the tags that tag rules wait for.
    has_key_tag: bool,
    /// An attachment has gone since the hooks were collected.
    pub has_stale_hooks: bool,
    /// Some attachment may have stacks or turns that have yet to work.
    pub may_be_fresh: bool,
    /// The encounter has conditions of its own to end on.
    pub has_endings: bool,
    /// Some attachment has an aura, or has been lent by one.
    pub has_auras: bool,
    /// Some aura has a condition, so any change may alter whom it reaches.
    pub has_conditional_auras: bool,
    /// Since auras were last worked out, actors, their tags or the auras have changed.
    pub are_auras_due: bool,
    /// Some unit has fallen or left, and has yet to be retired.
    pub has_fallen_units: bool,
    /// The series that a simulation does not count, and then the hooks of the others.
    pub dormant_series: SeriesSet,
    awake_hooks: Hooks,
}

impl InPlay {
    #[inline]
    fn add_card(&mut self, card: &CardRule) {
        self.cards |= card.listening;
        (0..self.card_tags.len()).for_each(|index| self.card_tags[index] |= card.action.tags.word(index));
    }
}

impl Attachment {
    #[inline]
    fn current_hooks(&self, rule: &AttachmentRule) -> Hooks {
        if self.duration == PERMANENT { rule.listening.all } else { rule.listening.all | rule.tick.hooks() }
    }
}

impl State {
    /// Whether anything in play may have one of these hooks.
    #[inline(always)]
    pub(crate) fn is_hooked(&self, hooks: Hooks) -> bool {
        self.head.in_play.hooks.meets(hooks)
    }

    /// Likewise, for something that happens to `actor`.
    #[inline(always)]
    pub(crate) fn is_hooked_for(&self, hooks: Hooks, actor: ActorId) -> bool {
        self.is_hooked(hooks) && (self.head.in_play.shared_hooks | self[actor].hooks).meets(hooks)
    }

    /// As [`Self::is_hooked`], for an event that a card may answer about itself.
    #[inline(always)]
    pub(crate) fn is_hooked_with_cards(&self, hooks: Hooks) -> bool {
        (self.head.in_play.hooks | self.head.in_play.cards.about_itself).meets(hooks)
    }

    /// The attachments that the actor bears and that may have one of these hooks, oldest first.
    #[inline]
    pub(crate) fn hooked_on(&self, hooks: Hooks, actor: ActorId) -> impl Iterator<Item = &Attachment> {
        self.attachments.iter().filter(move |held| held.hooks.meets(hooks) && self.covers(held.holder, actor))
    }

    /// Calls `found` with each card that may have one of these hooks where it lies.
    #[inline]
    pub(crate) fn each_hooked_card(&self, rules: &Rules, hooks: Hooks, mut found: impl FnMut(&Card, Pile)) {
        let cards = &self.head.in_play.cards;
        if cards.lying.all.meets(hooks) {
            self.all_piles(rules).filter(|pile| cards.may_listen_from(pile.zone)).for_each(|pile| {
                let hooked = self.cards(pile).iter().filter(|card| rules.card(card).listening.lying.all.meets(hooks));
                hooked.for_each(|card| found(card, pile));
            });
        }
    }

    /// Whether tag rules may have a say about an effect of this reach.
    #[inline(always)]
    pub(crate) fn is_in_reach(&self, reach: TagReach) -> bool {
        let least = if self.head.in_play.has_key_tag { TagReach::WithKeyTag } else { TagReach::Always };
        reach >= least || !are_passes_on()
    }

    /// The checks that the state calls for, if the actor's action does too.
    #[inline(always)]
    pub(crate) fn checks_in_force(&self, actor: ActorId) -> Checks {
        let hooks = self.head.in_play.shared_hooks | self[actor].hooks;
        let mut checks = Checks::all();
        checks.set(Checks::CONSTRAINTS, hooks.meets(Hooks::CHECK));
        checks.set(Checks::COST_CHANGES, hooks.meets(Hooks::PRICE));
        checks.set(Checks::KEYED_TAG_RULES, self.head.in_play.has_key_tag);
        checks
    }

    /// Whether one of these tags is certainly on no card.
    #[inline(always)]
    pub(crate) fn lacks_some_card_tag(&self, tags: &[u64; 4]) -> bool {
        let held = &self.head.in_play.card_tags;
        are_passes_on() && (0..held.len()).fold(0, |missing, index| missing | tags[index] & !held[index]) != 0
    }

    /// Whether the filter certainly turns no card away.
    #[inline]
    pub(crate) fn passes_all_cards(&self, filter: &TagFilter) -> bool {
        let held = TagMask::from_inline(self.head.in_play.card_tags);
        let excludes_none = filter.excluded.to_inline().is_some() && !filter.excluded.intersects(&held);
        are_passes_on() && excludes_none && filter.required.is_empty()
    }

    /// Works the summary out afresh.
    pub(crate) fn summarise(&mut self, rules: &Rules) {
        self.summarise_cards(rules);
        self.summarise_field(rules);
    }

    /// The part of that which rests on the cards. The rest is still to be done.
    pub(super) fn summarise_cards(&mut self, rules: &Rules) {
        let in_play = &mut self.head.in_play;
        (in_play.cards, in_play.card_tags) = Default::default();
        self.piles.iter().flatten().for_each(|card| in_play.add_card(rules.card(card)));
    }

    pub(super) fn summarise_field(&mut self, rules: &Rules) {
        self.head.in_play.has_key_tag = false;
        self.actor_ids().for_each(|actor| self.note_tags(rules, actor));
        self.note_encounter(rules);
        self.head.in_play.has_fallen_units = self.actors.iter().any(|actor| actor.cell.is_some() && !actor.is_alive());
        self.collect_hooks(rules);
    }

    /// The hooks of the events that are counted as they are raised.
    #[inline(always)]
    pub(crate) fn history_hooks(&self, rules: &Rules) -> Hooks {
        let in_play = &self.head.in_play;
        if in_play.dormant_series.is_empty() { rules.histories.listening.all } else { in_play.awake_hooks }
    }

    /// Whether plays and actions are counted.
    #[inline(always)]
    pub(crate) fn counts_actions(&self, rules: &Rules) -> bool {
        !self.head.in_play.dormant_series.covers(rules.histories.of_actions)
    }

    /// Stops counting these series.
    pub(crate) fn set_dormant(&mut self, rules: &Rules, dormant: SeriesSet) {
        self.head.in_play.dormant_series = dormant;
        self.head.in_play.awake_hooks = Listening::of_histories(&rules.histories, dormant).all;
        self.collect_hooks(rules);
    }

    /// Drops the hooks of the attachments that have gone.
    pub(crate) fn collect_hooks(&mut self, rules: &Rules) {
        let counted = self.history_hooks(rules);
        let InPlay { hooks, shared_hooks, has_stale_hooks, .. } = &mut self.head.in_play;
        // A history is counted for every actor, whatever is in play.
        (*hooks, *shared_hooks, *has_stale_hooks) = (counted, counted, false);
        self.actors.iter_mut().for_each(|actor| actor.hooks = Hooks::NONE);
        self.add_card_hooks();
        (0..self.attachments.len()).for_each(|index| self.note_attachment(rules, index));
    }

    /// To be called once the attachment at `index` has come, or its duration has changed.
    #[inline]
    pub(crate) fn note_attachment(&mut self, rules: &Rules, index: usize) {
        let attachment = &mut self.attachments[index];
        let (rule, holder) = (&rules.attachments[attachment.rule], attachment.holder);
        let all = attachment.current_hooks(rule);
        attachment.hooks = all;
        let in_play = &mut self.head.in_play;
        in_play.may_be_fresh |= attachment.fresh != Fresh::default();
        if !rule.auras.is_empty() || attachment.is_lent {
            (in_play.has_auras, in_play.are_auras_due) = (true, in_play.are_auras_due || !rule.auras.is_empty());
            in_play.has_conditional_auras |= rule.auras.iter().any(|aura| aura.targets.condition.is_some());
        }
        self.add_hooks(Listening { all, ..rule.listening }, holder);
    }

    /// To be called once a card has come, or has changed.
    #[inline]
    pub(crate) fn note_card(&mut self, rules: &Rules, card: &Card) {
        self.head.in_play.add_card(rules.card(card));
        self.add_card_hooks();
    }

    /// To be called once the actor's tags have changed.
    #[inline]
    pub(super) fn note_tags(&mut self, rules: &Rules, actor: ActorId) {
        self.head.in_play.are_auras_due = true;
        self.head.in_play.has_key_tag |= self.tags_of(actor).mask().intersects(&rules.lowering.key_tags);
    }

    /// To be called once an encounter has begun.
    #[inline]
    pub(crate) fn note_encounter(&mut self, rules: &Rules) {
        let rule = self.head.encounter.map(|encounter| &rules.encounters[encounter.rule]);
        self.head.in_play.has_endings = rule.is_some_and(|rule| !rule.endings.is_empty());
    }

    #[inline(always)]
    fn add_card_hooks(&mut self) {
        self.add_hooks(
            self.head.in_play.cards.lying,
            if self.has_several_heroes() { Holder::Global } else { Holder::Run },
        );
    }

    #[inline(always)]
    fn add_hooks(&mut self, listening: Listening, holder: Holder) {
        let bearer = self.only_bearer(holder);
        let in_play = &mut self.head.in_play;
        in_play.hooks |= listening.all;
        in_play.shared_hooks |= listening.on_others;
        match bearer.and_then(|actor| self.actors.get_mut(actor.index())) {
            Some(actor) => actor.hooks |= listening.all,
            None => in_play.shared_hooks |= listening.all,
        }
    }

    /// Whether the summary leaves nothing out. Debug builds assert that before each command.
    pub(crate) fn is_summarised(&self, rules: &Rules) -> bool {
        let (kept, mut needed) = (self.head.in_play, self.head.in_play);
        self.piles.iter().flatten().for_each(|card| needed.add_card(rules.card(card)));
        let is_heard = |hooks: Hooks, actor: ActorId| {
            let heard = kept.shared_hooks | self[actor].hooks;
            (heard | hooks, kept.hooks | hooks) == (heard, kept.hooks)
        };
        let is_noted = |attachment: &Attachment| {
            let hooks = attachment.current_hooks(&rules.attachments[attachment.rule]);
            attachment.hooks == hooks
                && (kept.may_be_fresh || attachment.fresh == Fresh::default())
                && self.bearers(attachment.holder).all(|actor| is_heard(hooks, actor))
        };
        let has_key_tag = self.actor_ids().any(|actor| self.tags_of(actor).mask().intersects(&rules.lowering.key_tags));
        needed == kept
            && self.attachments.iter().all(is_noted)
            && (self.actors.is_empty() || is_heard(kept.cards.lying.all, self.leader()))
            && (kept.has_key_tag || !has_key_tag)
    }
}
