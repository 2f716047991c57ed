//! Playing a card.

use smallvec::SmallVec;

use super::Performance;
use crate::Magnitude;
use crate::definitions::{ChangeLifetime, On};
use crate::execute::halt::ExecResult;
use crate::execute::triggers::Verdict;
use crate::execute::writer::Origin;
use crate::execute::zones::FlowCall;
use crate::execute::{Executor, Observer};
use crate::query::{Attempt, CardIds, Context, Occurrence, Play, Refusal};
use crate::random::Purpose;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{ActorId, Actors, Card, Pile, Price, ValueKey};

impl<'a, O: Observer> Executor<'a, O> {
    #[inline]
    pub(super) fn play_card(&mut self, play: &Play) -> ExecResult {
        let mut buffer = Price::new();
        let (actor, spot, price) =
            self.reader().check_play(play, &mut buffer).map_err(|refusal| self.refuse(refusal))?;
        let card = *self.state().card(spot);
        let rule = self.rules.card(&card);
        let payments = &rule.action.cost_options[play.terms.option as usize].zone_payments;
        let performance =
            Performance { selection: &play.terms.cards, ..Performance::new(actor, price, &play.terms.targets) };
        self.resolve_card(&card, performance, payments, Some((spot.pile, rule.disposition)))?;
        self.finish_order()
    }

    /// A card that cannot be played is passed over, giving false. One that takes targets gets the context's, if it can,
    /// or else any.
    pub(crate) fn play_for_effect(&mut self, known: Card, how: PlayRule, context: &Context) -> ExecResult<bool> {
        self.reader().note_card_read(&known);
        let (actor, lies) = (context.owner, self.state().find_card(self.rules, known.id));
        let spot = lies.filter(|_| !how.is_copy);
        let is_resolving = !how.is_copy && (spot.is_none() || self.work.resolving.contains(&known.id));
        if is_resolving || self.state().fight().is_none() || !self.state().is_alive(actor) {
            return Ok(false);
        }
        // A copy of the event's card pays what that card did, but is what the card has since become.
        let original = context.event.filter(|event| how.is_copy && event.card.is_some_and(|card| card.id == known.id));
        let card = lies.map_or(known, |spot| *self.state().card(spot));
        let (rule, reader, mut buffer) = (self.rules.card(&card), self.reader().about_card(card.id), Price::new());
        let (option, due) = (&rule.action.cost_options[0], reader.with_checks(actor, &rule.action));
        let checked = reader.check_card(actor, rule).and_then(|()| match how.is_free {
            true => Ok(reader.price(actor, due, option, &mut buffer)?),
            false => {
                let price = reader.check_price(actor, due, option, &mut buffer)?;
                reader.check_zone_payments(actor, option, card.id).map(|()| price)
            }
        });
        let mut price = match checked {
            Err(Refusal::Failed(fault)) => return Err(fault.into()),
            Err(_) => return Ok(false),
            Ok(price) => Price::from_slice(price),
        };

        if let Some(event) = original.filter(|event| how.is_free && event.to_zone.or(event.from_zone).is_none()) {
            let spent_on_rest: Magnitude =
                option.costs.iter().zip(&price).filter(|(cost, _)| !cost.is_all).map(|(_, paid)| paid.1).sum();
            let all = option.costs.iter().zip(&mut price).filter(|(cost, _)| cost.is_all);
            all.for_each(|(_, paid)| paid.1 = (event.amount - spent_on_rest).max(Magnitude::ZERO));
        }
        let Some(targets) = self.any_targets(actor, (&rule.action, card.id), context.target) else { return Ok(false) };
        let attempt = Attempt { actor, action: &rule.action, card: Some(&card) };
        let selection = match &rule.action.select {
            Some(select) => self.any_selection((attempt, select), how.is_free, &mut price)?,
            None => Some(CardIds::new()),
        };
        let Some(selection) = &selection else { return Ok(false) };
        let performance = Performance { is_free: how.is_free, selection, ..Performance::new(actor, &price, &targets) };
        let payments = if how.is_free { &[][..] } else { &option.zone_payments };
        let disposition = spot.map(|spot| (spot.pile, how.disposition.unwrap_or(rule.disposition)));
        self.resolve_card(&card, performance, payments, disposition).map(|()| true)
    }

    /// The largest legal set that holds `wanted`, or else one of the largest at random.
    #[inline(never)]
    fn any_targets(
        &mut self,
        actor: ActorId,
        (action, card): (&'a Action, u32),
        wanted: Option<ActorId>,
    ) -> Option<Actors> {
        let (mut best, mut best_rank) = (SmallVec::<[Actors; 8]>::new(), (false, 0));
        self.reader().about_card(card).target_sets(actor, action, |set| {
            let rank = (wanted.is_some_and(|wanted| set.contains(&wanted)), set.len());
            if rank > best_rank {
                (best, best_rank) = (Default::default(), rank);
            }
            best.extend((rank == best_rank).then(|| set.into()));
        });

        let index = if best.len() > 1 { self.writer.roll_below(Purpose::Targeting, best.len()) } else { 0 };
        best.into_iter().nth(index)
    }

    /// `disposition` is the flow that takes the card, if it is then still in that pile.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn resolve_card(
        &mut self,
        card: &Card,
        performance: Performance,
        payments: &'a [ZonePayment],
        disposition: Option<(Pile, FlowId)>,
    ) -> ExecResult {
        let (rules, actor, last_edit) = (self.rules, performance.actor, self.state().head.last_edit);
        let (rule, mut selected, newest) = (rules.card(card), None, self.state().head.last_attachment);
        self.writer.set_origin(Origin::new(&rule.action.label, actor));
        self.work.resolving.push(card.id);
        if let Some((pile, _)) = disposition {
            self.work.memory.being_played.push((card.id, pile.index));
        }
        let targets = self.targets_of(&rule.action, &performance.actor, performance.targets, &mut selected)?;
        if O::EVENTS && rule.action.board.as_ref().is_some_and(|play| play.is_face_down) {
            self.writer.keep_secret(&rule.action.label, actor);
        }
        self.writer.emit_selecting(performance.selection, |writer| EventKind::CardPlayed {
            actor: writer.name(actor),
            card: Some(rules.card_ref(card)),
            targets: writer.names(targets),
            selection: writer.card_refs(performance.selection),
        });
        let occurrence =
            || Occurrence { card: Some(*card), is_copy: disposition.is_none(), ..performance.occurrence(targets) };
        // Found now and run last, so that a status which this card applies does not answer it.
        if self.writer.is_awaited_of_card(Hooks::raised_by(On::CardPlayed, None), actor, rule) {
            self.writer.raise(On::CardPlayed, actor, &occurrence(), &rule.action.tags);
        }
        if self.state().counts_actions(rules) {
            self.writer.count_play(Some(occurrence()));
        }
        for payment in payments {
            self.pay_with_cards(actor, payment, card.id)?;
        }
        let (action, performance) = (
            (ActionRef::Card(card.rule, card.variant), &rule.action),
            &Performance { card: Some(card), targets, ..performance },
        );
        match self.writer.is_awaited_of_card(Hooks::BEFORE_PLAY, actor, rule) {
            true => self.intercept_and_begin(action, performance, &occurrence())?,
            false => self.begin(action, performance)?,
        }
        self.work.resolving.pop();
        if self.state().counts_actions(rules) {
            self.writer.count_play(None);
        }
        let Some((pile, mut flow)) = disposition else { return Ok(()) };
        if rule.action.board.as_ref().is_some_and(|play| play.unit.is_some()) && self.state().unit_of(card.id).is_none()
        {
            // It was cancelled, or found no room.
            flow = rules.mode.disposition.unwrap_or(flow);
        }
        if self.work.memory.end_play(card.id) {
            let call =
                FlowCall { disposes_after: Some(newest), ..FlowCall::new(actor, actor, targets.first().copied()) };
            self.dispose_of(card.id, (pile, flow), &call)?;
        }
        self.writer.undo_edits("expired", |_, edit| {
            edit.card == card.id && edit.lifetime == ChangeLifetime::UntilPlayed && edit.id <= last_edit
        });
        self.writer.expire_values(|_, change| {
            matches!(change.key, ValueKey::Card(id, _) if id == card.id)
                && change.lifetime == ChangeLifetime::UntilPlayed
                && change.id <= last_edit
        });
        Ok(())
    }

    /// Interceptors run once the card is paid for, so that they cannot spend its price.
    #[inline(never)]
    fn intercept_and_begin(
        &mut self,
        (id, action): (ActionRef, &'a Action),
        performance: &Performance,
        play: &Occurrence,
    ) -> ExecResult {
        let (first, mut performance) = (self.writer.reactions().len(), *performance);
        if self.work.denial.is_none() {
            self.writer.raise(On::BeforePlay, performance.actor, play, &action.tags);
        }
        if self.writer.reactions().len() > first {
            self.pay(performance.actor, if performance.is_free { &[] } else { performance.price })?;
            performance.is_free = true;
            if matches!(self.run_reactions(first)?, Verdict::Cancelled(_)) {
                return Ok(());
            }
        }
        self.begin((id, action), &performance)
    }

    /// Sends a card that has been played on from its pile.
    #[inline(always)]
    fn dispose_of(&mut self, card: u32, (pile, flow): (Pile, FlowId), call: &FlowCall) -> ExecResult {
        let call = &FlowCall { instances: Some(&[card]), likely_pile: Some(pile), ..*call };
        self.start_flow(flow, call)?;
        // One that returns to a hand which has filled up meanwhile goes where other cards do.
        let is_overfull = self.state().cards(pile).len() > self.reader().capacity(pile)?;
        match self.rules.mode.disposition.filter(|usual| is_overfull && *usual != flow) {
            Some(usual) if self.state().find_in(pile, card).is_some() => self.start_flow(usual, call),
            _ => Ok(()),
        }
    }
}
