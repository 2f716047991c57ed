//! A card's components as data that transformations move about: their ids, and where their effects came from.

use std::collections::BTreeMap;

use crate::definitions::*;

/// Runs `$body` on whichever component this is.
macro_rules! on_each_kind {
    ($component:expr, $own:ident => $body:expr) => {
        match $component {
            CardComponent::Cost($own) => $body,
            CardComponent::Effect($own) => $body,
            CardComponent::Condition($own) => $body,
            CardComponent::Targeting($own) => $body,
            CardComponent::Disposition($own) => $body,
            CardComponent::Influence($own) => $body,
            CardComponent::Trigger($own) => $body,
        }
    };
}

impl CardComponent {
    pub(crate) fn id(&self) -> Option<&str> {
        on_each_kind!(self, own => own.component_id.as_deref())
    }

    pub(crate) fn id_mut(&mut self) -> &mut Option<String> {
        on_each_kind!(self, own => &mut own.component_id)
    }

    /// Components apply in this order.
    pub(crate) fn rank(&self) -> (i32, Option<&str>) {
        (on_each_kind!(self, own => own.order), self.id())
    }

    pub(crate) fn set_order(&mut self, order: i32) {
        on_each_kind!(self, own => own.order = order);
    }

    pub(crate) fn capabilities(&self) -> &[String] {
        on_each_kind!(self, own => &own.capability_ids)
    }

    pub(crate) fn effect(&self) -> Option<&EffectDefinition> {
        if let Self::Effect(own) = self { Some(&own.effect) } else { None }
    }

    pub(crate) fn effects_mut(&mut self) -> &mut [EffectDefinition] {
        match self {
            Self::Effect(own) => std::slice::from_mut(&mut own.effect),
            Self::Trigger(own) => &mut own.trigger.effects,
            _ => &mut [],
        }
    }

    /// Notes where its effects were written; `graft.place` is the component's own.
    pub(crate) fn graft(&mut self, graft: &Graft) {
        let is_trigger = matches!(self, Self::Trigger(_));
        for (index, effect) in self.effects_mut().iter_mut().enumerate() {
            let field = if is_trigger { format!("effects[{index}]") } else { "effect".to_owned() };
            effect.graft(Graft { place: format!("{}.{field}", graft.place), ..graft.clone() });
        }
    }
}

impl EffectDefinition {
    /// Each child, with the path to it.
    fn children_mut(&mut self) -> impl Iterator<Item = (String, &mut Self)> {
        let choice = if let EffectKind::Choose(fields) = &mut self.kind { fields.choice.as_mut() } else { None };
        let options = choice.into_iter().flat_map(|choice| &mut choice.options).enumerate();
        let of_options = options.flat_map(|(option, own)| {
            let effects = own.effects.iter_mut().enumerate();
            effects.map(move |(index, child)| (format!("choice.options[{option}].effects[{index}]"), child))
        });
        let chained = self.chained_effects.iter_mut().enumerate();
        of_options.chain(chained.map(|(index, child)| (format!("chainedEffects[{index}]"), child)))
    }

    pub(crate) fn graft(&mut self, graft: Graft) {
        if let Some(namespace) = &graft.namespace {
            self.effect_id = self.effect_id.take().map(|id| format!("{namespace}.{id}"));
            self.output_id = self.output_id.take().map(|id| format!("{namespace}__{id}"));
        }
        for (path, child) in self.children_mut() {
            child.graft(Graft { place: format!("{}.{path}", graft.place), ..graft.clone() });
        }
        self.graft = Some(Box::new(graft));
    }

    /// Rewrites the effects of the card that its payload bindings name.
    pub(crate) fn rebind(&mut self, renamed: &BTreeMap<String, String>) {
        let bindings = self.kind.literals_mut().payload_bindings;
        for id in bindings.iter_mut().filter_map(|own| own.card_effect_component_id.as_mut()) {
            if let Some(new) = renamed.get(id) {
                id.clone_from(new);
            }
        }
        self.children_mut().for_each(|(_, child)| child.rebind(renamed));
    }

    /// This effect or a descendant.
    pub(crate) fn find_mut(&mut self, effect_id: &str) -> Option<&mut Self> {
        if self.effect_id.as_deref() == Some(effect_id) {
            return Some(self);
        }
        self.children_mut().find_map(|(_, child)| child.find_mut(effect_id))
    }

    /// What `target` says, or what the effect's type makes of its absence.
    pub(crate) fn selector(&self) -> Option<Selector> {
        self.target
            .or((self.effect_type().concern() == Concern::Owner || self.targets.is_some()).then_some(Selector::Owner))
    }
}
