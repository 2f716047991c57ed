//! The triggers of statuses, modifiers, relics and cards.

use cardwright_tags::TagMask;

use crate::compile::compiler::Compiler;
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

impl Compiler<'_> {
    /// Compiles a trigger of a status, modifier or relic, or of a card if there is no `store`.
    pub(crate) fn trigger(
        &mut self,
        at: &Place,
        store: Option<Store>,
        trigger: &TriggerDefinition,
        payloads: &[PayloadDefinition],
    ) -> Option<Trigger> {
        if let Some(EventUse::Own(id)) = &trigger.on {
            self.answered = Some(self.answered_event(&at.field("on"), id)?);
        }
        let compiled = self.whole_trigger(at, store, trigger, payloads);
        self.answered = None;
        compiled
    }

    fn whole_trigger(
        &mut self,
        at: &Place,
        store: Option<Store>,
        trigger: &TriggerDefinition,
        payloads: &[PayloadDefinition],
    ) -> Option<Trigger> {
        let (on, event) = (trigger.on.as_ref().map(EventUse::kind), self.answered);
        let moment = match (trigger.boundary.filter(|boundary| *boundary != Boundary::Unspecified), on) {
            (None, Some(On::BeforeApplication)) if trigger.amount.is_some() => Some(Moment::Event(On::BeforeAmount)),
            (Some(boundary), None) => Some(Moment::Boundary(boundary)),
            (None, Some(on)) => Some(Moment::Event(on)),
            (None, None) => {
                self.diagnostics.require(None, at, "a trigger needs a `boundary`, or an event to react `on`")
            }
            (Some(_), Some(_)) => self.diagnostics.refuse(at, "give `boundary` or `on`, not both"),
        };
        if moment.is_some() {
            self.refuse_foreign_filters(at, trigger);
        }
        let host = if store.is_some() { Visible::HOLDER } else { Visible::CARD };
        let visible = if trigger.boundary.is_some() { host } else { host | Visible::EVENT };
        let condition = self.optional_rolled_formula(at, ("condition", &trigger.condition), visible);
        let amount = self.optional(at, "amount", trigger.amount.as_ref(), |compiler, at, amount| {
            compiler.number_or_formula(at, amount, visible.into())
        });
        let redirect = self.optional(at, "redirect", trigger.redirect.as_deref(), |compiler, at, id| {
            compiler.invocable_flow(at, id, Invocation::Effect)
        });
        let resource = self.optional(at, "resourceId", trigger.resource_id.as_deref(), Self::resource);
        let status = self.optional(at, "statusId", trigger.status_id.as_deref(), |compiler, at, id| {
            compiler.attachment_id(at, Store::Status, id)
        });
        let from_zone = self.optional(at, "sourceZoneId", trigger.source_zone_id.as_deref(), Self::zone_id);
        let to_zone = self.optional(at, "targetZoneId", trigger.target_zone_id.as_deref(), Self::zone_id);
        let filter = self.tag_filter(at, &trigger.required_tags, &trigger.excluded_tags);
        let mut scope = self.action_scope(TagMask::default(), store.map_or("card", Store::noun), visible);
        let ids = payloads.iter().map(|payload| &payload.parameter_id);
        scope.inputs =
            ids.map(|id| (format!("payload.{id}"), Input::Payload(self.names.payloads.intern(id)), false)).collect();
        let effects = self.root_effects(at, &trigger.effects, &mut scope)?;
        let repeats_event = |effect: &&Effect| match &effect.mutation {
            Mutation::Raise(raise) => Some(raise.event) == event,
            other => on == Some(On::CardPlayed) && other.replays(),
        };
        Some(Trigger {
            id: trigger.trigger_id.as_deref().unwrap_or_default().into(),
            place: at.text().into(),
            moment: moment?,
            priority: trigger.priority,
            subject: trigger.subject.unwrap_or_default(),
            filter,
            resource: resource?,
            event,
            status: if let Some(on @ (On::Gained | On::Lost)) = on {
                let store = self.diagnostics.require(
                    store,
                    at,
                    format_args!("a card is never `{on:?}`; react to `CardGained` or `CardMoved` with `thisCard`"),
                )?;
                self.names.require_attachment(store, at.id()).ok()
            } else {
                status?
            },
            from_zone: from_zone?,
            to_zone: to_zone?,
            by_effect: trigger.by_effect,
            by_play: trigger.by_play,
            condition: condition?,
            limit: trigger.limit,
            cancels: trigger.cancel || trigger.redirect.is_some(),
            redirect: redirect?,
            amount: amount?,
            is_deferred: trigger.deferred,
            is_reentrant: trigger.reentrant,
            even_if_defeated: trigger.even_if_defeated,
            replays: matches!(on, Some(On::CardPlayed | On::Own)) && flatten(&effects).iter().any(repeats_event),
            effects,
        })
    }

    fn refuse_foreign_filters(&mut self, at: &Place, trigger: &TriggerDefinition) {
        use On::*;
        let on = trigger.on.as_ref().map(EventUse::kind);
        let is_interceptor = matches!(on, Some(BeforeApplication | BeforeDefeat | BeforeMove | BeforePlay));
        let is_move = matches!(on, Some(CardMoved | BeforeMove));
        let is_effect = matches!(on, Some(ImpactDealt | ImpactReceived | BeforeApplication));
        let unused = [
            ("subject", trigger.subject.is_some() && matches!(on, None | Some(Lost))),
            (
                "requiredTags",
                !trigger.required_tags.is_empty() && matches!(on, None | Some(Shuffled | Idle | PileEmpty)),
            ),
            (
                "excludedTags",
                !trigger.excluded_tags.is_empty() && matches!(on, None | Some(Shuffled | Idle | PileEmpty)),
            ),
            ("reentrant", trigger.reentrant && on.is_none()),
            ("evenIfDefeated", trigger.even_if_defeated && on.is_none()),
            ("cancel", trigger.cancel && !is_interceptor),
            ("amount", trigger.amount.is_some() && on != Some(BeforeApplication)),
            ("redirect", trigger.redirect.is_some() && on != Some(BeforeMove)),
            ("byPlay", trigger.by_play.is_some() && on != Some(BeforeMove)),
            ("deferred", trigger.deferred && (is_interceptor || matches!(on, None | Some(Idle)))),
            ("limit", trigger.limit.is_some() && on == Some(Lost)),
            ("resourceId", trigger.resource_id.is_some() && !is_effect && on != Some(ResourceChanged)),
            (
                "statusId",
                trigger.status_id.is_some() && !is_effect && !matches!(on, Some(StatusApplied | StatusRemoved)),
            ),
            ("sourceZoneId", trigger.source_zone_id.is_some() && !is_move && !matches!(on, Some(Shuffled | PileEmpty))),
            ("byEffect", trigger.by_effect.is_some() && !is_move),
            ("targetZoneId", trigger.target_zone_id.is_some() && !is_move && on != Some(Shuffled)),
        ];
        let user = match &trigger.on {
            None => "a boundary trigger".to_owned(),
            Some(EventUse::Engine(on)) => format!("a trigger on {on:?}"),
            Some(EventUse::Own(id)) => format!("a trigger on `{id}`"),
        };
        self.diagnostics.refuse_unused(at, user, &unused);
        let rivals = [("amount", trigger.amount.is_some()), ("redirect", trigger.redirect.is_some())];
        self.diagnostics.refuse_unused(
            at,
            "a trigger that cancels",
            &rivals.map(|(field, is_given)| (field, is_given && trigger.cancel)),
        );
    }
}
