//! What a program needs bound, and what goes in and out of its entry point.

use naga::valid::{GlobalUse, ModuleInfo};
use naga::{AddressSpace, Expression, GlobalVariable, Handle, Module, Type, TypeInner};

use crate::wgsl::names::demangle;
use crate::{Scalar, Shape};

#[derive(Clone, Debug, PartialEq)]
pub enum BindingKind {
    /// The header and the live values: [`crate::Program::words`].
    Words,
    /// The word that an overrunning loop reports into.
    Report,
    Uniform {
        /// `None` if it holds a type that values cannot have.
        shape: Option<Shape>,
        size: u64,
        /// The top-level fields that the code reads; `None` if it may read any.
        fields_read: Option<Vec<usize>>,
    },
    Storage {
        writable: bool,
        /// Without any array of run-time length.
        size: u64,
        /// Of the array of run-time length that it ends in.
        stride: Option<u64>,
    },
    Texture {
        dimension: naga::ImageDimension,
        arrayed: bool,
        class: naga::ImageClass,
        /// The bindings of the samplers that it is sampled with.
        samplers: Vec<u32>,
    },
    Sampler {
        comparison: bool,
    },
    /// An acceleration structure, for ray queries.
    Structure,
    /// Names a kind of resource that no manifest can supply.
    Unsupported(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    /// The variable's name as the author wrote it.
    pub name: String,
    pub(crate) linked_name: String,
    pub index: u32,
    pub kind: BindingKind,
    pub reads: bool,
    pub writes: bool,
    /// A buffer's type, in which an array of run-time length has the length 0.
    pub contents: Option<Shape>,
}

/// An input or output with a `@location`.
#[derive(Clone, Debug, PartialEq)]
pub struct Varying {
    pub name: String,
    pub location: u32,
    pub scalar: Option<Scalar>,
    pub components: usize,
}

impl Varying {
    pub fn shape(&self) -> Shape {
        let scalar = self.scalar.unwrap_or(Scalar::F32);
        if self.components == 1 {
            Shape::Scalar(scalar)
        } else {
            Shape::Vector(scalar, self.components)
        }
    }
}

/// The resources that the module's one entry point uses.
pub fn bindings(module: &Module, info: &ModuleInfo) -> Vec<Binding> {
    let uses = info.get_entry_point(0);
    let index_of = |variable: &GlobalVariable| variable.binding.map(|binding| binding.binding);
    let binding = |(handle, variable): (Handle<GlobalVariable>, &GlobalVariable)| {
        if uses[handle].is_empty()
            || (variable.binding.is_none() && variable.space != AddressSpace::Immediate)
        {
            return None;
        }
        let linked_name = variable.name.clone().unwrap_or_default();
        let inner = &module.types[variable.ty].inner;
        let kind = match (variable.space, inner) {
            _ if linked_name == "halflight_words" => BindingKind::Words,
            _ if linked_name == "halflight_report" => BindingKind::Report,
            (_, TypeInner::BindingArray { .. }) => BindingKind::Unsupported("a binding array"),
            (AddressSpace::Uniform, _) => BindingKind::Uniform {
                shape: Shape::from_naga(module, variable.ty),
                size: inner.size(module.to_ctx()).into(),
                fields_read: fields_read(module, info, handle),
            },
            (AddressSpace::Storage { access }, _) => {
                let (size, stride) = storage_size(module, variable.ty);
                let writable = access.contains(naga::StorageAccess::STORE);
                BindingKind::Storage { writable, size, stride }
            }
            (_, TypeInner::Image { class: naga::ImageClass::External, .. }) => {
                BindingKind::Unsupported("an external texture")
            }
            (_, &TypeInner::Image { dim, arrayed, class }) => {
                let pairs = uses.sampling_set.iter().filter(|pair| pair.image == handle);
                let samplers =
                    pairs.filter_map(|pair| index_of(&module.global_variables[pair.sampler]));
                BindingKind::Texture {
                    dimension: dim,
                    arrayed,
                    class,
                    samplers: samplers.collect(),
                }
            }
            (_, &TypeInner::Sampler { comparison }) => BindingKind::Sampler { comparison },
            (AddressSpace::Immediate, _) => BindingKind::Unsupported("immediate data"),
            _ => BindingKind::Structure,
        };
        Some(Binding {
            name: demangle(&linked_name),
            linked_name,
            index: index_of(variable).unwrap_or_default(),
            kind,
            contents: contents(module, variable.ty),
            reads: uses[handle].intersects(GlobalUse::READ | GlobalUse::ATOMIC),
            writes: uses[handle].intersects(GlobalUse::WRITE | GlobalUse::ATOMIC),
        })
    };
    module.global_variables.iter().filter_map(binding).collect()
}

pub fn contents(module: &Module, ty: Handle<Type>) -> Option<Shape> {
    match &module.types[ty].inner {
        TypeInner::Array { base, size: naga::ArraySize::Dynamic, stride } => {
            let element = Box::new(Shape::from_naga(module, *base)?);
            Some(Shape::Array { element, length: 0, stride: *stride as usize })
        }
        TypeInner::Struct { members, .. } => {
            let field = |it: &naga::StructMember| {
                Some(crate::Field {
                    name: it.name.clone()?,
                    offset: it.offset as usize,
                    shape: contents(module, it.ty)?,
                })
            };
            let fields = members.iter().map(field).collect::<Option<_>>()?;
            Some(Shape::Struct { name: module.types[ty].name.clone()?, fields })
        }
        _ => Shape::from_naga(module, ty),
    }
}

fn storage_size(module: &Module, ty: Handle<Type>) -> (u64, Option<u64>) {
    let inner = &module.types[ty].inner;
    match inner {
        TypeInner::Array { size: naga::ArraySize::Dynamic, stride, .. } => {
            (0, Some((*stride).into()))
        }
        TypeInner::Struct { members, .. } if inner.is_dynamically_sized(&module.types) => {
            let last = &members[members.len() - 1];
            (last.offset.into(), storage_size(module, last.ty).1)
        }
        _ => (inner.size(module.to_ctx()).into(), None),
    }
}

fn fields_read(
    module: &Module,
    info: &ModuleInfo,
    uniform: Handle<GlobalVariable>,
) -> Option<Vec<usize>> {
    let ty = &module.types[module.global_variables[uniform].ty].inner;
    let TypeInner::Struct { .. } = ty else { return None };
    let mut fields = Vec::new();
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entry = (&module.entry_points[0].function, info.get_entry_point(0));
    for (function, uses) in functions.chain([entry]) {
        let is_it = |at: Handle<Expression>| {
            function.expressions[at] == Expression::GlobalVariable(uniform)
        };
        let is_copy = |at: Handle<Expression>| matches!(function.expressions[at], Expression::Load { pointer } if is_it(pointer));
        // The uses of the uniform and of its copies, less those that only copy it or take one field.
        let mut other_uses = 0;
        for (at, expression) in function.expressions.iter() {
            match *expression {
                Expression::AccessIndex { base, index } if is_it(base) || is_copy(base) => {
                    fields.push(index as usize);
                    other_uses -= 1;
                }
                _ if is_it(at) => other_uses += uses[at].ref_count as isize,
                _ if is_copy(at) => other_uses += uses[at].ref_count as isize - 1,
                _ => {}
            }
        }
        if other_uses > 0 {
            return None;
        }
    }
    Some(fields)
}

/// The located inputs and outputs of an entry point.
pub fn varyings(module: &Module, function: &naga::Function) -> (Vec<Varying>, Vec<Varying>) {
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for argument in &function.arguments {
        collect(module, &argument.name, argument.ty, &argument.binding, &mut inputs);
    }
    if let Some(result) = &function.result {
        collect(module, &None, result.ty, &result.binding, &mut outputs);
    }
    (inputs, outputs)
}

fn collect(
    module: &Module,
    name: &Option<String>,
    ty: Handle<Type>,
    binding: &Option<naga::Binding>,
    found: &mut Vec<Varying>,
) {
    match (binding, &module.types[ty].inner) {
        (Some(naga::Binding::Location { location, .. }), _) => {
            let shape = Shape::from_naga(module, ty);
            found.push(Varying {
                name: name.clone().unwrap_or_default(),
                location: *location,
                scalar: shape.as_ref().and_then(Shape::scalar),
                components: shape.as_ref().map_or(1, Shape::count),
            });
        }
        (None, TypeInner::Struct { members, .. }) => {
            for member in members {
                collect(module, &member.name, member.ty, &member.binding, found);
            }
        }
        _ => {}
    }
}
