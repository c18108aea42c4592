//! The type of a value, and the value's forms as JSON, as WGSL and as bytes.
//!
//! A value is a flat list of numbers in declaration order, matrices by column. An `f64` holds every
//! `f32`, `i32` and `u32` exactly.

use std::fmt;

use serde_json::Value as Json;

use crate::did_you_mean;
use crate::wgsl::names::demangle;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I32,
    U32,
    F32,
    F16,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar(Scalar),
    Vector(Scalar, usize),
    Matrix {
        scalar: Scalar,
        columns: usize,
        rows: usize,
    },
    Array {
        element: Box<Shape>,
        length: usize,
        stride: usize,
    },
    /// `name` is the linked name; [`fmt::Display`] gives the author's.
    Struct {
        name: String,
        fields: Vec<Field>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: String,
    pub offset: usize,
    pub shape: Shape,
}

impl Scalar {
    pub(crate) fn from_naga(scalar: naga::Scalar) -> Option<Self> {
        match scalar {
            naga::Scalar::BOOL => Some(Self::Bool),
            naga::Scalar::I32 => Some(Self::I32),
            naga::Scalar::U32 => Some(Self::U32),
            naga::Scalar::F32 => Some(Self::F32),
            naga::Scalar::F16 => Some(Self::F16),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::I32 => "i32",
            Self::U32 => "u32",
            Self::F32 => "f32",
            Self::F16 => "f16",
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F16)
    }

    /// The least and greatest value of the type.
    pub fn limits(self) -> (f64, f64) {
        match self {
            Self::Bool => (0.0, 1.0),
            Self::I32 => (i32::MIN.into(), i32::MAX.into()),
            Self::U32 => (0.0, u32::MAX.into()),
            Self::F32 => (f32::MIN.into(), f32::MAX.into()),
            Self::F16 => (-65504.0, 65504.0),
        }
    }

    fn size(self) -> usize {
        if self == Self::F16 { 2 } else { 4 }
    }

    /// `number` as the type holds it, so that equal values compare equal.
    pub fn round(self, number: f64) -> f64 {
        match self {
            Self::F32 => f64::from(number as f32),
            Self::F16 => half::f16::from_f64(number).to_f64(),
            _ => number.round(),
        }
    }

    /// The 32 bits that carry `number` to a shader. An `f16` travels as an `f32`.
    pub(crate) fn word(self, number: f64) -> u32 {
        match self {
            Self::F32 | Self::F16 => (number as f32).to_bits(),
            Self::I32 => number as i32 as u32,
            Self::Bool | Self::U32 => number as u32,
        }
    }

    /// The number that a shader's 32 bits stand for: the inverse of how they are sent.
    pub fn from_word(self, word: u32) -> f64 {
        match self {
            Self::F32 | Self::F16 => f32::from_bits(word).into(),
            Self::I32 => (word as i32).into(),
            Self::Bool | Self::U32 => word.into(),
        }
    }

    /// A WGSL literal with no suffix, in the fewest digits that give the same value.
    pub(crate) fn literal(self, number: f64) -> String {
        match self {
            Self::Bool => (number != 0.0).to_string(),
            Self::I32 | Self::U32 => (number as i64).to_string(),
            Self::F32 | Self::F16 => format!("{:?}", number as f32),
        }
    }

    /// JSON has no infinity or NaN: those become strings.
    pub fn to_json(self, number: f64) -> Json {
        let text = self.literal(number);
        serde_json::from_str(&text).unwrap_or(Json::String(text))
    }

    fn read(self, json: &Json) -> Result<f64, String> {
        let number = match (self, json) {
            (Self::Bool, Json::Bool(flag)) => return Ok(f64::from(*flag)),
            (Self::Bool, _) => json.as_f64().filter(|&number| number == 0.0 || number == 1.0),
            _ => json.as_f64().filter(|number| self.is_float() || number.fract() == 0.0),
        };
        let wanted = match self {
            Self::Bool => "true or false",
            Self::I32 | Self::U32 => "a whole number",
            Self::F32 | Self::F16 => "a number",
        };
        let number = self.round(number.ok_or_else(|| format!("expected {wanted}, not {json}"))?);
        let (least, greatest) = self.limits();
        match (least..=greatest).contains(&number) {
            true => Ok(number),
            false => Err(format!("{json} does not fit in {}", self.name())),
        }
    }
}

impl Shape {
    /// `None` for a type that holds no plain values of 32 bits or fewer.
    pub(crate) fn from_naga(module: &naga::Module, ty: naga::Handle<naga::Type>) -> Option<Self> {
        Self::from_inner(module, &module.types[ty].inner, module.types[ty].name.as_ref())
    }

    pub(crate) fn from_inner(
        module: &naga::Module,
        inner: &naga::TypeInner,
        name: Option<&String>,
    ) -> Option<Self> {
        use naga::TypeInner as T;
        Some(match inner {
            T::Scalar(scalar) | T::Atomic(scalar) => Self::Scalar(Scalar::from_naga(*scalar)?),
            T::Vector { size, scalar } => Self::Vector(Scalar::from_naga(*scalar)?, *size as usize),
            T::Matrix { columns, rows, scalar } => Self::Matrix {
                scalar: Scalar::from_naga(*scalar)?,
                columns: *columns as usize,
                rows: *rows as usize,
            },
            T::Array { base, size: naga::ArraySize::Constant(length), stride } => Self::Array {
                element: Box::new(Self::from_naga(module, *base)?),
                length: length.get() as usize,
                stride: *stride as usize,
            },
            T::Struct { members, .. } => {
                let field = |member: &naga::StructMember| {
                    let shape = Self::from_naga(module, member.ty)?;
                    Some(Field {
                        name: member.name.clone()?,
                        offset: member.offset as usize,
                        shape,
                    })
                };
                Self::Struct {
                    name: name?.clone(),
                    fields: members.iter().map(field).collect::<Option<_>>()?,
                }
            }
            _ => return None,
        })
    }

    /// How many numbers a value holds.
    pub fn count(&self) -> usize {
        match self {
            Self::Scalar(_) => 1,
            Self::Vector(_, size) => *size,
            Self::Matrix { columns, rows, .. } => columns * rows,
            Self::Array { element, length, .. } => element.count() * length,
            Self::Struct { fields, .. } => fields.iter().map(|field| field.shape.count()).sum(),
        }
    }

    /// The scalar of a scalar, vector or matrix.
    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) | Self::Matrix { scalar, .. } => {
                Some(*scalar)
            }
            Self::Array { .. } | Self::Struct { .. } => None,
        }
    }

    /// The components, columns, elements or fields, one level down, with their byte offsets.
    pub fn parts(&self) -> Vec<Field> {
        self.first_parts(usize::MAX)
    }

    /// How WGSL names one of the parts of the value at `path`.
    pub fn path_to(&self, path: &str, part: &Field) -> String {
        match self {
            Self::Struct { .. } => format!("{path}.{}", part.name),
            _ => format!("{path}[{}]", part.name),
        }
    }

    /// [`Self::parts`], with no more than `most` of an array's.
    pub fn first_parts(&self, most: usize) -> Vec<Field> {
        let repeat = |shape: Shape, length: usize, stride: usize| {
            let part =
                |i: usize| Field { name: i.to_string(), offset: i * stride, shape: shape.clone() };
            (0..length).map(part).collect()
        };
        match self {
            Self::Scalar(_) => Vec::new(),
            Self::Vector(scalar, size) => repeat(Self::Scalar(*scalar), *size, scalar.size()),
            Self::Matrix { scalar, columns, rows } => {
                let stride = rows.next_power_of_two() * scalar.size();
                repeat(Self::Vector(*scalar, *rows), *columns, stride)
            }
            Self::Array { element, length, stride } => {
                repeat((**element).clone(), most.min(*length), *stride)
            }
            Self::Struct { fields, .. } => fields.clone(),
        }
    }

    /// Each number's type and byte offset, in order.
    pub fn scalars(&self) -> Vec<(Scalar, usize)> {
        if let Self::Scalar(scalar) = self {
            return vec![(*scalar, 0)];
        }
        let within = |part: Field| {
            part.shape.scalars().into_iter().map(move |(scalar, at)| (scalar, part.offset + at))
        };
        self.parts().into_iter().flat_map(within).collect()
    }

    /// Zeros, but for the ones on a matrix's diagonal.
    pub fn neutral(&self) -> Vec<f64> {
        match self {
            Self::Scalar(_) => vec![0.0],
            Self::Matrix { columns, rows, .. } => {
                (0..columns * rows).map(|i| f64::from(i / rows == i % rows)).collect()
            }
            _ => self.parts().iter().flat_map(|part| part.shape.neutral()).collect(),
        }
    }

    /// Lays `numbers` out as a uniform or storage buffer holds them.
    pub fn write_bytes(&self, numbers: &[f64], bytes: &mut [u8]) {
        for ((scalar, at), &number) in self.scalars().into_iter().zip(numbers) {
            match scalar {
                Scalar::F16 => {
                    bytes[at..at + 2].copy_from_slice(&half::f16::from_f64(number).to_le_bytes());
                }
                _ => bytes[at..at + 4].copy_from_slice(&scalar.word(number).to_le_bytes()),
            }
        }
    }

    /// The numbers that [`Self::write_bytes`] would lay out as `bytes`.
    pub fn read_bytes(&self, bytes: &[u8]) -> Vec<f64> {
        let read = |(scalar, at): (Scalar, usize)| match scalar {
            Scalar::F16 => {
                Some(half::f16::from_le_bytes(*bytes.get(at..)?.first_chunk()?).to_f64())
            }
            _ => Some(scalar.from_word(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))),
        };
        self.scalars().into_iter().map_while(read).collect()
    }

    pub fn to_json(&self, numbers: &[f64]) -> Json {
        self.json_from(&mut numbers.iter().copied())
    }

    fn json_from(&self, numbers: &mut impl Iterator<Item = f64>) -> Json {
        let parts = self.parts().into_iter();
        match self {
            Self::Scalar(scalar) => scalar.to_json(numbers.next().unwrap_or_default()),
            Self::Struct { .. } => {
                Json::Object(parts.map(|part| (part.name, part.shape.json_from(numbers))).collect())
            }
            _ => parts.map(|part| part.shape.json_from(numbers)).collect(),
        }
    }

    /// Reads the form that [`Self::to_json`] writes, or one flat list of all the numbers.
    pub fn read_json(&self, json: &Json) -> Result<Vec<f64>, String> {
        let parts = self.parts();
        let flat = |list: &[Json]| !list.iter().any(|item| item.is_array() || item.is_object());
        let nested: Vec<Vec<f64>> = match (self, json) {
            (Self::Scalar(scalar), _) => return Ok(vec![scalar.read(json)?]),
            (_, Json::Array(list)) if list.len() == self.count() && flat(list) => {
                let scalars = self.scalars().into_iter().zip(list);
                return scalars.map(|((scalar, _), item)| scalar.read(item)).collect();
            }
            (_, Json::Array(list)) if list.len() == parts.len() => {
                let read = |(part, item): (&Field, &Json)| part.shape.read_json(item);
                parts.iter().zip(list).map(read).collect::<Result<_, _>>()?
            }
            (Self::Struct { .. }, Json::Object(given)) => {
                let names = || parts.iter().map(|part| &part.name);
                if let Some(name) = given.keys().find(|&name| !names().any(|known| known == name)) {
                    return Err(format!(
                        "{self} has no field `{name}`{}",
                        did_you_mean(name, names())
                    ));
                }
                let read = |part: &Field| match given.get(&part.name) {
                    Some(item) => part.shape.read_json(item),
                    None => Err(format!("the field `{}` is missing", part.name)),
                };
                parts.iter().map(read).collect::<Result<_, _>>()?
            }
            _ => {
                let given = json.as_array().map_or(1, Vec::len);
                return Err(format!("{self} takes {} values, not {given}", parts.len()));
            }
        };
        Ok(nested.concat())
    }

    /// The type as linked WGSL spells it.
    pub(crate) fn wgsl(&self) -> String {
        match self {
            Self::Scalar(scalar) => scalar.name().to_owned(),
            Self::Vector(scalar, size) => format!("vec{size}<{}>", scalar.name()),
            Self::Matrix { scalar, columns, rows } => {
                format!("mat{columns}x{rows}<{}>", scalar.name())
            }
            Self::Array { element, length, .. } => format!("array<{}, {length}>", element.wgsl()),
            Self::Struct { name, .. } => name.clone(),
        }
    }

    /// A WGSL expression of this type, with `next` spelling each number in turn. Unless `typed`,
    /// constructors leave their element type to be inferred, so that abstract values stay abstract.
    pub(crate) fn construct(&self, typed: bool, next: &mut impl FnMut(Scalar) -> String) -> String {
        if let Self::Scalar(scalar) = self {
            return next(*scalar);
        }
        let parts: Vec<_> = self.parts().iter().map(|p| p.shape.construct(typed, next)).collect();
        let ty = self.wgsl();
        let constructor = if typed { &ty } else { ty.split('<').next().unwrap_or(&ty) };
        format!("{constructor}({})", parts.join(", "))
    }

    /// `numbers` as a constant expression.
    pub fn expression(&self, numbers: &[f64], typed: bool) -> String {
        let mut numbers = numbers.iter().copied();
        self.construct(typed, &mut |scalar| {
            let literal = scalar.literal(numbers.next().unwrap_or_default());
            if typed { format!("{}({literal})", scalar.name()) } else { literal }
        })
    }
}

/// The type as an author would write it: `vec3f`, `array<Light, 4>`.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = [("<f32>", "f"), ("<i32>", "i"), ("<u32>", "u"), ("<f16>", "h")];
        let text = short.iter().fold(self.wgsl(), |text, (long, short)| text.replace(long, short));
        f.write_str(&demangle(&text))
    }
}
