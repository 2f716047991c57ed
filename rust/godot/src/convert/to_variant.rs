//! A serde serializer whose output is a `Variant`, laid out as the value's JSON would be.

use godot::prelude::*;
use serde::Serialize;
use serde::de::value::Error;
use serde::ser::{self, Error as _, Serializer};

use super::strings::{Converted, key, string};

/// A struct or map as a dictionary. Call it inside a guard: it panics if the value is neither.
pub(crate) fn to_dictionary(value: &impl Serialize) -> VarDictionary {
    to_variant(value).to()
}

pub(crate) fn to_variant(value: &impl Serialize) -> Variant {
    match value.serialize(VALUE).expect("the core's values can all be serialised") {
        Converted::New(value) => value,
        Converted::Cached(value) => (*value).clone(),
    }
}

#[derive(Clone, Copy)]
struct ToVariant {
    is_key: bool,
}

const VALUE: ToVariant = ToVariant { is_key: false };
const KEY: ToVariant = ToVariant { is_key: true };

/// An enum's variant with data is a dictionary with one entry.
fn under(variant: Option<&str>, value: Converted) -> Converted {
    match variant {
        Some(variant) => Converted::New(vdict! { &*key(variant) => &*value }.to_variant()),
        None => value,
    }
}

macro_rules! scalars {
    ($($method:ident($kind:ty) => $convert:expr,)*) => {
        $(fn $method(self, value: $kind) -> Result<Converted, Error> {
            Ok(Converted::New($convert(value).to_variant()))
        })*
    };
}

impl Serializer for ToVariant {
    type Ok = Converted;
    type Error = Error;
    type SerializeSeq = Items;
    type SerializeTuple = Items;
    type SerializeTupleStruct = Items;
    type SerializeTupleVariant = Items;
    type SerializeMap = Fields;
    type SerializeStruct = Fields;
    type SerializeStructVariant = Fields;

    scalars! {
        serialize_bool(bool) => bool::from,
        serialize_i8(i8) => i64::from,
        serialize_i16(i16) => i64::from,
        serialize_i32(i32) => i64::from,
        serialize_i64(i64) => i64::from,
        serialize_u8(u8) => i64::from,
        serialize_u16(u16) => i64::from,
        serialize_u32(u32) => i64::from,
        serialize_f32(f32) => f64::from,
        serialize_f64(f64) => f64::from,
        serialize_char(char) => String::from,
        serialize_bytes(&[u8]) => PackedByteArray::from,
    }

    /// One that Godot's integers cannot hold keeps its digits as text.
    fn serialize_u64(self, value: u64) -> Result<Converted, Error> {
        Ok(Converted::New(i64::try_from(value).map_or_else(|_| value.to_string().to_variant(), Variant::from)))
    }

    fn serialize_str(self, value: &str) -> Result<Converted, Error> {
        Ok(if self.is_key { key(value) } else { string(value) })
    }

    fn serialize_none(self) -> Result<Converted, Error> {
        Ok(Converted::New(Variant::nil()))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Converted, Error> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<Converted, Error> {
        Ok(Converted::New(Variant::nil()))
    }

    fn serialize_unit_struct(self, _: &str) -> Result<Converted, Error> {
        Ok(Converted::New(Variant::nil()))
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result<Converted, Error> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<Converted, Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T>(self, _: &str, _: u32, variant: &str, value: &T) -> Result<Converted, Error>
    where
        T: Serialize + ?Sized,
    {
        Ok(under(Some(variant), value.serialize(VALUE)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Items, Error> {
        Ok(Items::default())
    }

    fn serialize_tuple(self, _: usize) -> Result<Items, Error> {
        Ok(Items::default())
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Items, Error> {
        Ok(Items::default())
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<Items, Error> {
        Ok(Items { variant: Some(variant), ..Items::default() })
    }

    /// serde also passes a struct with a flattened field as a map, which alone has no length.
    fn serialize_map(self, length: Option<usize>) -> Result<Fields, Error> {
        Ok(Fields { is_map: length.is_some(), ..Fields::default() })
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Fields, Error> {
        Ok(Fields::default())
    }

    fn serialize_struct_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<Fields, Error> {
        Ok(Fields { variant: Some(variant), ..Fields::default() })
    }
}

#[derive(Default)]
struct Items {
    items: VarArray,
    variant: Option<&'static str>,
}

#[derive(Default)]
struct Fields {
    fields: VarDictionary,
    /// Its keys come from content or from the game, so they are `String`s, which sort by their letters.
    is_map: bool,
    next_key: Option<Converted>,
    variant: Option<&'static str>,
}

macro_rules! collect_items {
    ($($kind:ident::$method:ident),*) => {
        $(impl ser::$kind for Items {
            type Ok = Converted;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
                value.serialize(VALUE).map(|value| self.items.push(&*value))
            }

            fn end(self) -> Result<Converted, Error> {
                Ok(under(self.variant, Converted::New(self.items.to_variant())))
            }
        })*
    };
}

collect_items!(
    SerializeSeq::serialize_element,
    SerializeTuple::serialize_element,
    SerializeTupleStruct::serialize_field,
    SerializeTupleVariant::serialize_field
);

macro_rules! collect_fields {
    ($($kind:ident),*) => {
        $(impl ser::$kind for Fields {
            type Ok = Converted;
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<(), Error> {
                ser::SerializeMap::serialize_entry(self, name, value)
            }

            fn end(self) -> Result<Converted, Error> {
                ser::SerializeMap::end(self)
            }
        })*
    };
}

collect_fields!(SerializeStruct, SerializeStructVariant);

impl ser::SerializeMap for Fields {
    type Ok = Converted;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        key.serialize(if self.is_map { VALUE } else { KEY }).map(|key| self.next_key = Some(key))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        let key = self.next_key.take().ok_or_else(|| Error::custom("a value has no key"))?;
        value.serialize(VALUE).map(|value| self.fields.set(&*key, &*value))
    }

    fn end(self) -> Result<Converted, Error> {
        Ok(under(self.variant, Converted::New(self.fields.to_variant())))
    }
}
