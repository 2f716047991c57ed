//! Typed snapshots of the core's views.
//!
//! Each is filled from its view's dictionary. A field that is not declared here can still be read as a property, only
//! without a type or a help text.

use godot::prelude::*;

use super::text::Localized;

macro_rules! views {
    ($($(#[$($doc:tt)*])* $class:ident { $($(#[$($field_doc:tt)*])* $field:ident: $kind:ty,)* })*) => {$(
        $(#[$($doc)*])*
        #[derive(GodotClass)]
        #[class(no_init, tool, base = RefCounted)]
        pub(in crate::combat) struct $class {
            $($(#[$($field_doc)*])* #[var(no_set)] $field: $kind,)*
            all_fields: VarDictionary,
        }

        #[godot_api]
        impl $class {
            /// A copy of every property as plain data, which `JSON.stringify()` can take.
            #[func]
            fn to_dictionary(&self) -> VarDictionary {
                self.all_fields.duplicate_deep()
            }
        }

        #[godot_api]
        impl IRefCounted for $class {
            fn on_get(&self, property: StringName) -> Option<Variant> {
                let is_declared = [$(stringify!($field)),*].contains(&property.to_string().as_str());
                if is_declared { None } else { self.all_fields.get(&property) }
            }
        }

        impl super::View for $class {
            fn from_fields(fields: VarDictionary) -> Gd<Self> {
                $(let $field = super::Field::read(&fields.get_or_nil(stringify!($field)));)*
                Gd::from_object(Self { $($field,)* all_fields: fields })
            }
        }
    )*};
}

mod actors;
mod cards;
mod deck;
mod preview;
mod run;
mod simulation;

pub(super) use actors::{CombatAction, CombatActor, CombatEncounter, CombatResource, CombatRun, CombatStatus};
pub(super) use cards::{CombatCard, CombatChoice, CombatUpgradeOption, CombatZone, DeckCompartment};
pub(super) use deck::{DeckCard, DeckGroup};
pub(super) use preview::CombatPreview;
pub(super) use run::{CombatCourse, CombatMigration, CombatOffer};
pub(super) use simulation::CombatSimulationResult;

pub(super) fn one<V: View>(view: impl Localized) -> Option<Gd<V>> {
    Some(V::of(view))
}

pub(super) fn all<V: View>(views: Vec<impl Localized>) -> Array<Gd<V>> {
    views.into_iter().map(V::of).collect()
}

pub(super) trait View: GodotClass {
    fn from_fields(fields: VarDictionary) -> Gd<Self>;

    /// The caller must hold no lock.
    fn of(view: impl Localized) -> Gd<Self> {
        Self::from_fields(view.into_dictionary())
    }
}

/// A property's type. Null becomes its empty value.
trait Field {
    fn read(value: &Variant) -> Self;
}

macro_rules! plain_fields {
    ($($kind:ty),*) => {
        $(impl Field for $kind {
            fn read(value: &Variant) -> Self {
                if value.is_nil() { Self::default() } else { value.try_to_relaxed().unwrap_or_default() }
            }
        })*
    };
}

plain_fields!(bool, i64, f64, GString, StringName, PackedStringArray, PackedInt64Array, VarDictionary, Variant);

fn dictionaries(list: &Variant) -> Vec<VarDictionary> {
    list.try_to::<VarArray>().unwrap_or_default().iter_shared().map(|item| Field::read(&item)).collect()
}

impl Field for Array<VarDictionary> {
    fn read(value: &Variant) -> Self {
        dictionaries(value).into_iter().collect()
    }
}

impl<V: View> Field for Array<Gd<V>> {
    fn read(value: &Variant) -> Self {
        dictionaries(value).into_iter().map(V::from_fields).collect()
    }
}

impl<V: View> Field for Option<Gd<V>> {
    fn read(value: &Variant) -> Self {
        value.try_to().ok().map(V::from_fields)
    }
}
