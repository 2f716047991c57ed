//! Typed snapshots of the core's views.
//!
//! Each is filled from its view's dictionary. A field that is not declared here can still be read as a property, only
//! without a type or a help text.

use std::sync::Arc;

use cardwright_core::record::Translate;
use godot::prelude::*;

use super::fault::READING;
use super::text::{Localized, language};

macro_rules! views {
    ($($(#[$($doc:tt)*])* $class:ident { $($(#[$($field_doc:tt)*])* $field:ident: $kind:ty,)* })*) => {$(
        $(#[$($doc)*])*
        #[derive(GodotClass)]
        #[class(no_init, tool, base = RefCounted)]
        pub(in crate::combat) struct $class {
            $($(#[$($field_doc)*])* #[var(no_set)] $field: $kind,)*
            all_fields: VarDictionary,
            made_from: super::Source,
        }

        #[godot_api]
        impl $class {
            /// A copy of every property as plain data, which `JSON.stringify()` can take.
            #[func]
            fn to_dictionary(&self) -> VarDictionary {
                self.all_fields.duplicate_deep()
            }

            /// The same snapshot, with its texts in the language that is set now.
            #[func(gd_self)]
            fn translated(this: Gd<Self>) -> Option<Gd<Self>> {
                let source = this.bind().made_from.clone();
                crate::combat::fault::READING.attempt(|| {
                    Ok(Some(source.fields(crate::combat::text::language()).map_or(this, |fields| super::View::with_source(fields, source))))
                })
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
            fn with_source(fields: VarDictionary, source: super::Source) -> Gd<Self> {
                Gd::from_object(Self {
                    $($field: super::Field::read(&fields.get_or_nil(stringify!($field)), &source, stringify!($field)),)*
                    all_fields: fields,
                    made_from: source,
                })
            }
        }
    )*};
}

/// Adds `get_keywords()` to the views that have a text of rules.
macro_rules! explained {
    ($($class:ident),*) => {$(
        #[godot_api(secondary)]
        impl $class {
            /// The keywords and statuses that its text mentions, for a tooltip, in the language that is set now. Each
            /// has its `kind` (`keyword`, `status`, `modifier` or `relic`), `id`, `name` and `description`.
            #[func(gd_self)]
            fn get_keywords(this: Gd<Self>) -> Array<VarDictionary> {
                let source = this.bind().made_from.clone();
                source.keywords()
            }
        }
    )*};
}

mod actors;
mod cards;
mod deck;
mod outlines;
mod preview;
mod profile;
mod run;
mod simulation;

pub(super) use actors::{CombatAction, CombatActor, CombatEncounter, CombatResource, CombatRun, CombatStatus};
pub(super) use cards::{CombatCard, CombatChoice, CombatUpgradeOption, CombatZone, DeckCompartment};
pub(super) use deck::{DeckCard, DeckGroup};
pub(super) use outlines::{CombatEncounterOutline, CombatEntity, CombatLayout};
pub(super) use preview::CombatPreview;
pub(super) use profile::{CombatRunOutline, CombatStatistic, CombatUnlock};
pub(super) use run::{CombatCourse, CombatMigration, CombatOffer};
pub(super) use simulation::CombatSimulationResult;

pub(super) fn one<V: View>(view: impl Localized) -> Option<Gd<V>> {
    Some(V::of(view))
}

pub(super) fn all<V: View>(views: Vec<impl Localized>) -> Array<Gd<V>> {
    views.into_iter().map(V::of).collect()
}

pub(super) trait View: GodotClass {
    fn with_source(fields: VarDictionary, source: Source) -> Gd<Self>;

    /// For fields that cannot be translated again.
    fn from_fields(fields: VarDictionary) -> Gd<Self> {
        Self::with_source(fields, Source::default())
    }

    /// The caller must hold no lock.
    fn of(view: impl Localized) -> Gd<Self> {
        let translate = Arc::new(move |language: Translate| view.clone().into_language(language).to());
        Self::with_source(translate(language()), Source { translate: Some(translate), path: Vec::new() })
    }
}

type Translator = dyn Fn(Translate) -> VarDictionary + Send + Sync;

/// The core's untranslated view that a snapshot was made from, or made from a part of.
#[derive(Clone, Default)]
pub(super) struct Source {
    translate: Option<Arc<Translator>>,
    /// The way to that part: each field, with a position if it is a list.
    path: Vec<(&'static str, Option<usize>)>,
}

impl Source {
    fn below(&self, field: &'static str, position: Option<usize>) -> Self {
        let mut below = self.clone();
        below.path.push((field, position));
        below
    }

    /// The keywords of a view, which are in its description if that is a dictionary. The caller must hold no lock.
    fn keywords(&self) -> Array<VarDictionary> {
        READING.attempt(|| {
            let fields = self.fields(language().with_keywords()).unwrap_or_default();
            let text = fields.get_or_nil("description").try_to().unwrap_or(fields);
            Ok(dictionaries(&text.get_or_nil("keywords")).into_iter().collect())
        })
    }

    /// The caller must hold no lock.
    fn fields(&self, language: Translate) -> Option<VarDictionary> {
        self.path.iter().try_fold(self.translate.as_ref()?(language), |fields, &(field, position)| match position {
            Some(position) => dictionaries(&fields.get(field)?).into_iter().nth(position),
            None => fields.get(field)?.try_to().ok(),
        })
    }
}

/// A property's type. Null becomes its empty value.
trait Field {
    /// `value` is the `field` of a view that was made from `source`.
    fn read(value: &Variant, source: &Source, field: &'static str) -> Self;
}

macro_rules! plain_fields {
    ($($kind:ty),*) => {
        $(impl Field for $kind {
            fn read(value: &Variant, _: &Source, _: &str) -> Self {
                if value.is_nil() { Self::default() } else { value.try_to_relaxed().unwrap_or_default() }
            }
        })*
    };
}

plain_fields!(bool, i64, f64, GString, StringName, PackedStringArray, PackedInt64Array, VarDictionary, Variant);

fn dictionaries(list: &Variant) -> Vec<VarDictionary> {
    list.try_to::<VarArray>().unwrap_or_default().iter_shared().map(|item| item.try_to().unwrap_or_default()).collect()
}

impl Field for Array<VarDictionary> {
    fn read(value: &Variant, _: &Source, _: &str) -> Self {
        dictionaries(value).into_iter().collect()
    }
}

impl<V: View> Field for Array<Gd<V>> {
    fn read(value: &Variant, source: &Source, field: &'static str) -> Self {
        let items = dictionaries(value).into_iter().enumerate();
        items.map(|(position, fields)| V::with_source(fields, source.below(field, Some(position)))).collect()
    }
}

impl<V: View> Field for Option<Gd<V>> {
    fn read(value: &Variant, source: &Source, field: &'static str) -> Self {
        value.try_to().ok().map(|fields| V::with_source(fields, source.below(field, None)))
    }
}
