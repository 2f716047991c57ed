//! Turns the ids that definitions name into indices, or reports that there is no such thing.

use super::compiler::Compiler;
use super::place::Place;
use crate::definitions::*;
use crate::rules::*;
use crate::table::{Id, Names};

impl Compiler<'_> {
    pub(super) fn find<I: Id>(
        &mut self,
        at: &Place,
        noun: &str,
        table: impl Fn(&Symbols) -> &Names<I>,
        name: &str,
    ) -> Option<I> {
        let known = table(&self.names);
        known.id(name).or_else(|| self.diagnostics.unknown(at, noun, name, known.texts()))
    }

    pub(super) fn resource(&mut self, at: &Place, name: &str) -> Option<ResourceId> {
        self.find(at, "resource", |names| &names.resources, name)
    }

    pub(super) fn card_id(&mut self, at: &Place, name: &str) -> Option<CardRuleId> {
        self.find(at, "card", |names| &names.cards, name)
    }

    /// For an action that is taken without a command of its own.
    pub(super) fn action_id(&mut self, at: &Place, name: &str) -> Option<ActionId> {
        let id = self.ability_id(at, name)?;
        let message = format_args!("action `{name}` has a `select`, so only the command `use_action` can take it");
        self.diagnostics.ensure(!self.catalog.action_selects[id], at, message).map(|()| id)
    }

    pub(super) fn ability_id(&mut self, at: &Place, name: &str) -> Option<ActionId> {
        self.find(at, "action", |names| &names.actions, name)
    }

    pub(super) fn entity_id(&mut self, at: &Place, name: &str) -> Option<EntityId> {
        self.find(at, "entity", |names| &names.entities, name)
    }

    pub(super) fn actor_name(&mut self, at: &Place, name: &str) -> Option<ActorName> {
        if self.mode.is_provisional {
            return Some(self.names.actors.intern(name));
        }
        self.find(at, "actor", |names| &names.actors, name)
    }

    pub(super) fn zone_id(&mut self, at: &Place, name: &str) -> Option<ZoneId> {
        (!self.mode.is_broken).then(|| self.find(at, "zone", |names| &names.zones, name))?
    }

    pub(super) fn attachment_id(&mut self, at: &Place, store: Store, name: &str) -> Option<AttachmentId> {
        let within_store = self.find(at, store.noun(), |names| &names.attachments[store as usize], name)?;
        Some(self.names.attachment_id(store, within_store))
    }

    pub(super) fn flow_id(&mut self, at: &Place, name: &str) -> Option<FlowId> {
        (!self.mode.is_broken).then(|| self.find(at, "zone flow", |names| &names.flows, name))?
    }

    pub(super) fn invocable_flow(&mut self, at: &Place, name: &str, invocation: Invocation) -> Option<FlowId> {
        let flow = self.flow_id(at, name)?;
        let allowed = self.mode.flow_invocations[flow].contains(&invocation);
        self.diagnostics.ensure(
            allowed,
            at,
            format_args!("flow `{name}` does not list `{invocation:?}` in `allowedInvocations`"),
        )?;
        Some(flow)
    }

    /// The resource that `field` names, or else the mode's default.
    pub(super) fn resource_or(
        &mut self,
        at: &Place,
        (field, name): (&str, &Option<String>),
        default: Option<ResourceId>,
    ) -> Option<ResourceId> {
        match name {
            Some(name) => self.resource(&at.field(field), name),
            None if self.mode.is_broken => default,
            None => self.diagnostics.require(
                default,
                at,
                format_args!("`{field}` is needed, since the mode has no default for it"),
            ),
        }
    }
}
