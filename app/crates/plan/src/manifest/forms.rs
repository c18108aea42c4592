//! The shorthands that a manifest allows.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use halflight_compiler::did_you_mean;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use wgpu_types::TextureFormat;

/// A number, or a WGSL expression over the scene's constants.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, or an expression in quotes")]
pub enum Number {
    Flag(bool),
    Literal(f64),
    Expression(String),
}

/// A table, or just the string that is its one essential value.
#[derive(Clone, Debug)]
pub struct Short<T>(pub T);

/// A list, or a single item without the brackets.
#[derive(Clone, Debug)]
pub struct Many<T>(pub Vec<T>);

impl<T> Default for Many<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de> + TryFrom<String, Error: fmt::Display>> Deserialize<'de>
    for Short<T>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Form<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de> + TryFrom<String, Error: fmt::Display>> Visitor<'de> for Form<T> {
            type Value = T;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a name or a table")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
                T::try_from(text.to_owned()).map_err(E::custom)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map))
            }
        }

        deserializer.deserialize_any(Form(PhantomData)).map(Self)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Many<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Form<T>(PhantomData<T>);

        fn one<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
            item: D,
        ) -> Result<Vec<T>, D::Error> {
            T::deserialize(item).map(|item| vec![item])
        }

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Form<T> {
            type Value = Vec<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a value or a list of them")
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Vec<T>, E> {
                one(number.into_deserializer())
            }

            fn visit_f64<E: de::Error>(self, number: f64) -> Result<Vec<T>, E> {
                one(number.into_deserializer())
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
                one(text.into_deserializer())
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Vec<T>, A::Error> {
                one(MapAccessDeserializer::new(map))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Vec<T>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list))
            }
        }

        deserializer.deserialize_any(Form(PhantomData)).map(Self)
    }
}

impl<T: JsonSchema> JsonSchema for Short<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("{}OrName", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "type": "string" }, generator.subschema_for::<T>()] })
    }
}

impl<T: JsonSchema> JsonSchema for Many<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("{}OrList", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [generator.subschema_for::<T>(), generator.subschema_for::<Vec<T>>()] })
    }
}

/// Reads a format's name, and for an unknown one offers the nearest.
pub fn texture_format<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<TextureFormat>, D::Error> {
    let parse = |name: &str| serde_json::from_value::<TextureFormat>(name.into()).ok();
    let name = String::deserialize(deserializer)?;
    parse(&name).map(Some).ok_or_else(|| {
        let channels = ["r", "rg", "rgba", "depth"]
            .into_iter()
            .flat_map(|channels| [8, 16, 32].map(|bits| format!("{channels}{bits}")));
        let plain = channels.flat_map(|start| {
            ["unorm", "unorm-srgb", "snorm", "uint", "sint", "float"]
                .map(|kind| format!("{start}{kind}"))
        });
        let packed = ["rgb10a2unorm", "rg11b10ufloat", "depth24plus", "depth24plus-stencil8"]
            .map(str::to_owned);
        let guess = did_you_mean(&name, plain.chain(packed).filter(|known| parse(known).is_some()));
        de::Error::custom(format!("`{name}` is not one of WebGPU's texture formats{guess}"))
    })
}
