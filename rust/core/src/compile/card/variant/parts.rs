//! A card's components as data that transformations move about: their ids, and where their effects came from.

use std::collections::BTreeMap;

use crate::definitions::*;

/// Runs `$body` on whichever component this is.
macro_rules! on_each_kind {
    ($component:expr, $fields:ident => $body:expr) => {
        match $component {
            CardComponent::Cost($fields) => $body,
            CardComponent::Effect($fields) => $body,
            CardComponent::Condition($fields) => $body,
            CardComponent::Targeting($fields) => $body,
            CardComponent::Disposition($fields) => $body,
            CardComponent::Influence($fields) => $body,
            CardComponent::Trigger($fields) => $body,
        }
    };
}

impl CardComponent {
    pub(crate) fn id(&self) -> Option<&str> {
        on_each_kind!(self, fields => fields.component_id.as_deref())
    }

    pub(crate) fn id_mut(&mut self) -> &mut Option<String> {
        on_each_kind!(self, fields => &mut fields.component_id)
    }

    /// Components apply in this order.
    pub(crate) fn rank(&self) -> (i32, Option<&str>) {
        (on_each_kind!(self, fields => fields.order), self.id())
    }

    pub(crate) fn set_order(&mut self, order: i32) {
        on_each_kind!(self, fields => fields.order = order);
    }

    pub(crate) fn capabilities(&self) -> &[String] {
        on_each_kind!(self, fields => &fields.capability_ids)
    }

    pub(crate) fn effect(&self) -> Option<&EffectDefinition> {
        if let Self::Effect(fields) = self { Some(&fields.effect) } else { None }
    }

    pub(crate) fn effects_mut(&mut self) -> &mut [EffectDefinition] {
        match self {
            Self::Effect(fields) => std::slice::from_mut(&mut fields.effect),
            Self::Trigger(fields) => &mut fields.trigger.effects,
            _ => &mut [],
        }
    }

    /// Records where its effects were written. `provenance.place` is the place of the component itself.
    pub(crate) fn set_provenance(&mut self, provenance: &Provenance) {
        let is_trigger = matches!(self, Self::Trigger(_));
        for (index, effect) in self.effects_mut().iter_mut().enumerate() {
            let field = if is_trigger { format!("effects[{index}]") } else { "effect".to_owned() };
            effect.set_provenance(Provenance { place: format!("{}.{field}", provenance.place), ..provenance.clone() });
        }
    }
}

impl EffectDefinition {
    /// Each child, with the path to it.
    fn children_mut(&mut self) -> impl Iterator<Item = (String, &mut Self)> {
        let choice = if let EffectKind::Choose(fields) = &mut self.kind { fields.choice.as_mut() } else { None };
        let options = choice.into_iter().flat_map(|choice| &mut choice.options).enumerate();
        let of_options = options.flat_map(|(option, written)| {
            let effects = written.effects.iter_mut().enumerate();
            effects.map(move |(index, child)| (format!("choice.options[{option}].effects[{index}]"), child))
        });
        let chained = self.chained_effects.iter_mut().enumerate();
        of_options.chain(chained.map(|(index, child)| (format!("chainedEffects[{index}]"), child)))
    }

    pub(crate) fn set_provenance(&mut self, provenance: Provenance) {
        if let Some(namespace) = &provenance.namespace {
            self.effect_id = self.effect_id.take().map(|id| format!("{namespace}.{id}"));
            self.output_id = self.output_id.take().map(|id| format!("{namespace}__{id}"));
        }
        for (path, child) in self.children_mut() {
            child.set_provenance(Provenance { place: format!("{}.{path}", provenance.place), ..provenance.clone() });
        }
        self.provenance = Some(Box::new(provenance));
    }

    /// Renames the card effects that its payload bindings, and those of its descendants, refer to.
    pub(crate) fn rebind(&mut self, renamed: &BTreeMap<String, String>) {
        let bindings = self.kind.literals_mut().payload_bindings;
        for id in bindings.iter_mut().filter_map(|binding| binding.card_effect_component_id.as_mut()) {
            if let Some(new) = renamed.get(id) {
                id.clone_from(new);
            }
        }
        self.children_mut().for_each(|(_, child)| child.rebind(renamed));
    }

    /// Finds the effect with this id: this one or a descendant.
    pub(crate) fn find_mut(&mut self, effect_id: &str) -> Option<&mut Self> {
        if self.effect_id.as_deref() == Some(effect_id) {
            return Some(self);
        }
        self.children_mut().find_map(|(_, child)| child.find_mut(effect_id))
    }

    /// The effect's `target`, or else `SELF` if it has `targets` or its type concerns its owner.
    pub(crate) fn selector(&self) -> Option<Selector> {
        match self.target {
            Some(Selector::OwnerAside) => Some(Selector::Owner),
            None if self.effect_type().concern() == Concern::Owner || self.targets.is_some() => Some(Selector::Owner),
            target => target,
        }
    }
}
