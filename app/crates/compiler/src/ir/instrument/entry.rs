//! What a traced entry point does first and last.

use naga::{
    Binding, Block, BuiltIn, Expression, Function, Handle, Literal, Module, ShaderStage, Span,
    Statement, StructMember, Type, TypeInner, VectorSize,
};

use super::emit;
use crate::ir::{literal, support};
use crate::trace::{Outlet, SHOWN};

fn unnamed(module: &mut Module, inner: TypeInner) -> Handle<Type> {
    module.types.insert(Type { name: None, inner }, Span::UNDEFINED)
}

pub fn vector_of(module: &mut Module, size: VectorSize, scalar: naga::Scalar) -> Handle<Type> {
    unnamed(module, TypeInner::Vector { size, scalar })
}

/// The statements that find out whether this is the invocation to record.
pub fn begin(module: &mut Module) -> Block {
    let mut block = Block::new();
    let word = unnamed(module, TypeInner::Scalar(naga::Scalar::U32));
    let (name, inputs) = match module.entry_points[0].stage {
        ShaderStage::Vertex => {
            ("vertex", vec![(BuiltIn::VertexIndex, word), (BuiltIn::InstanceIndex, word)])
        }
        ShaderStage::Fragment => {
            let ty = vector_of(module, VectorSize::Quad, naga::Scalar::F32);
            ("fragment", vec![(BuiltIn::Position { invariant: false }, ty)])
        }
        _ => (
            "compute",
            vec![(
                BuiltIn::GlobalInvocationId,
                vector_of(module, VectorSize::Tri, naga::Scalar::U32),
            )],
        ),
    };
    let arguments =
        inputs.into_iter().map(|(wanted, ty)| built_in(module, &mut block, wanted, ty)).collect();
    let function = support(module, &format!("halflight_begin_{name}"));
    block.push(Statement::Call { function, arguments, result: None }, Span::UNDEFINED);
    block
}

/// The entry point's input, which is added if it has none.
fn built_in(
    module: &mut Module,
    block: &mut Block,
    wanted: BuiltIn,
    ty: Handle<Type>,
) -> Handle<Expression> {
    let is_it = |binding: &Option<Binding>| matches!(binding, Some(Binding::BuiltIn(it)) if std::mem::discriminant(it) == std::mem::discriminant(&wanted));
    let function = &mut module.entry_points[0].function;
    let found = function.arguments.iter().zip(0..).find_map(|(argument, at)| {
        match &module.types[argument.ty].inner {
            TypeInner::Struct { members, .. } => {
                Some((at, Some(members.iter().position(|it| is_it(&it.binding))?)))
            }
            _ => is_it(&argument.binding).then_some((at, None)),
        }
    });
    let (at, member) = found.unwrap_or_else(|| {
        function.arguments.push(naga::FunctionArgument {
            name: None,
            ty,
            binding: Some(Binding::BuiltIn(wanted)),
        });
        (function.arguments.len() as u32 - 1, None)
    });
    let base = function.expressions.append(Expression::FunctionArgument(at), Span::UNDEFINED);
    member.map_or(base, |index| {
        emit(function, block, Expression::AccessIndex { base, index: index as u32 })
    })
}

/// Ends the record, and gives the shown value. `discard` is that site plus one, or 0.
pub fn end(
    module: &Module,
    function: &mut Function,
    block: &mut Block,
    discard: u32,
) -> Handle<Expression> {
    let callee = support(module, "halflight_end");
    let arguments = vec![literal(&mut function.expressions, Literal::U32(discard))];
    let result = function.expressions.append(Expression::CallResult(callee), Span::UNDEFINED);
    block.push(
        Statement::Call { function: callee, arguments, result: Some(result) },
        Span::UNDEFINED,
    );
    result
}

/// How the entry point's returns change.
pub struct Ending {
    outlet: Outlet,
    /// Its result with the shown value added, and which member of the author's each other one is.
    widened: Option<(Handle<Type>, Vec<Option<u32>>)>,
}

impl Ending {
    pub fn new(module: &mut Module, outlet: Outlet, words: Handle<Type>) -> Self {
        let Outlet::Target(location) = outlet else { return Self { outlet, widened: None } };
        let mut outputs = Vec::new();
        if let Some(naga::FunctionResult { ty, binding }) =
            module.entry_points[0].function.result.clone()
        {
            outputs = match &module.types[ty].inner {
                TypeInner::Struct { members, .. } => members
                    .iter()
                    .zip(0..)
                    .map(|(it, at)| (Some(at), it.ty, it.binding.clone()))
                    .collect(),
                _ => vec![(None, ty, binding)],
            };
        }
        // An output with no target of its own would be in the way.
        outputs.retain(|(.., binding)| !matches!(binding, Some(Binding::Location { location: at, .. }) if *at >= location));
        let sources = outputs.iter().map(|output| output.0).collect();
        let interpolation = Some(naga::Interpolation::Flat);
        let shown = Binding::Location {
            location,
            interpolation,
            sampling: None,
            blend_src: None,
            per_primitive: false,
        };
        let member = |((_, ty, binding), at): ((_, _, _), u32)| StructMember {
            name: Some(format!("output_{at}")),
            ty,
            binding,
            offset: 16 * at,
        };
        let members: Vec<_> =
            outputs.into_iter().chain([(None, words, Some(shown))]).zip(0..).map(member).collect();
        let inner = TypeInner::Struct { span: 16 * members.len() as u32, members };
        let ty = module.types.insert(Type { name: Some(SHOWN.to_owned()), inner }, Span::UNDEFINED);
        Self { outlet, widened: Some((ty, sources)) }
    }

    /// What is returned in place of `value`.
    pub fn returned(
        &self,
        module: &Module,
        function: &mut Function,
        block: &mut Block,
        value: Option<Handle<Expression>>,
    ) -> Option<Handle<Expression>> {
        let shown = end(module, function, block, 0);
        if self.outlet == Outlet::Storage {
            let function = support(module, "halflight_store");
            block.push(
                Statement::Call { function, arguments: vec![shown], result: None },
                Span::UNDEFINED,
            );
        }
        let Some((ty, sources)) = &self.widened else { return value };
        // naga ends a function with a bare return even where no path leads there.
        if value.is_none() && !sources.is_empty() {
            return None;
        }
        let part = |(base, source): (_, &Option<u32>)| {
            source.map_or(base, |index| {
                emit(function, block, Expression::AccessIndex { base, index })
            })
        };
        let components = value.into_iter().cycle().zip(sources).map(part).chain([shown]).collect();
        Some(emit(function, block, Expression::Compose { ty: *ty, components }))
    }

    /// Gives the entry point its new result.
    pub fn declare(self, module: &mut Module) {
        if let Some((ty, _)) = self.widened {
            module.entry_points[0].function.result =
                Some(naga::FunctionResult { ty, binding: None });
        }
    }
}
