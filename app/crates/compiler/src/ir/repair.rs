//! Steers round valid code that naga turns into invalid SPIR-V.
//!
//! naga 30 writes `let a = COLOR; vec4f(a, 1.0)` as a constant composite with a vector among its
//! parts, which drivers answer with a lost device. It does so where a part is a named constant or
//! a zero value. In a function such a part becomes the result of a call, so that the whole is
//! built at run time. At module scope, zeros are spelt out.

use naga::{
    Arena, Block, Expression, Function, FunctionResult, Handle, Module, Span, Statement, TypeInner,
};

use super::{functions_mut, guard, lift};

/// The function's vector-valued constants and zeros that are parts of a vector.
fn vector_parts(
    module: &Module,
    function: &Function,
) -> Vec<(Handle<Expression>, Handle<naga::Type>)> {
    let is_vector =
        |ty: &Handle<naga::Type>| matches!(module.types[*ty].inner, TypeInner::Vector { .. });
    let mut found = Vec::new();
    for (_, expression) in function.expressions.iter() {
        let Expression::Compose { ty, components } = expression else { continue };
        for &part in components.iter().filter(|_| is_vector(ty)) {
            let ty = match function.expressions[part] {
                Expression::Constant(constant) => Some(module.constants[constant].ty),
                Expression::ZeroValue(ty) => Some(ty),
                _ => None,
            };
            found.extend(ty.filter(is_vector).map(|ty| (part, ty)));
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

pub fn repair(module: &mut Module) {
    spell_out_zeros(module);
    call_for_vector_parts(module);
}

fn spell_out_zeros(module: &mut Module) {
    let mut moved: Vec<Handle<Expression>> = Vec::new();
    for (_, mut expression, span) in module.global_expressions.take().drain() {
        match &mut expression {
            Expression::Compose { components, .. } => {
                components.iter_mut().for_each(|part| *part = moved[part.index()])
            }
            Expression::Splat { value, .. } => *value = moved[value.index()],
            &mut Expression::ZeroValue(ty) => {
                if let TypeInner::Vector { size, scalar } = module.types[ty].inner
                    && let Some(zero) = naga::Literal::zero(scalar)
                {
                    expression = Expression::Splat {
                        size,
                        value: super::literal(&mut module.global_expressions, zero),
                    };
                }
            }
            _ => {}
        }
        moved.push(module.global_expressions.append(expression, span));
    }
    let of_constants = module.constants.iter_mut().map(|(_, constant)| &mut constant.init);
    let of_variables =
        module.global_variables.iter_mut().filter_map(|(_, variable)| variable.init.as_mut());
    of_constants.chain(of_variables).for_each(|init| *init = moved[init.index()]);
}

fn call_for_vector_parts(module: &mut Module) {
    let entries = module.entry_points.iter().map(|entry| &entry.function);
    let own = module
        .functions
        .iter()
        .map(|(_, function)| function)
        .filter(|f| !super::is_support(&f.name));
    let parts: Vec<_> = own.chain(entries).map(|function| vector_parts(module, function)).collect();
    if parts.iter().all(Vec::is_empty) {
        return;
    }

    // A function comes before its callers, so the new ones go first and the others move down.
    let mut functions = Arena::new();
    let mut getters = Vec::new();
    for (function, parts) in functions_mut(module).zip(&parts) {
        for &(part, ty) in parts {
            let mut getter = Function {
                name: Some("halflight_part".to_owned()),
                result: Some(FunctionResult { ty, binding: None }),
                ..Function::default()
            };
            let value = Some(
                getter.expressions.append(function.expressions[part].clone(), Span::UNDEFINED),
            );
            getter.body = Block::from_vec(vec![Statement::Return { value }]);
            getters.push(functions.append(getter, Span::UNDEFINED));
        }
    }
    let moved: Vec<_> = module
        .functions
        .drain()
        .map(|(_, function, span)| functions.append(function, span))
        .collect();
    module.functions = functions;
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    for function in module.functions.iter_mut().map(|(_, function)| function).chain(entries) {
        for (_, expression) in function.expressions.iter_mut() {
            if let Expression::CallResult(callee) = expression {
                *callee = moved[callee.index()];
            }
        }
        redirect_calls(&mut function.body, &moved);
    }

    let mut getters = getters.into_iter();
    for (function, parts) in functions_mut(module).zip(parts) {
        let call = |((part, _), getter)| {
            function.expressions[part] = Expression::CallResult(getter);
            Statement::Call { function: getter, arguments: Vec::new(), result: Some(part) }
        };
        let calls = parts.into_iter().zip(&mut getters).map(call).collect();
        lift::begin_with_calls(function, calls);
    }
}

fn redirect_calls(block: &mut Block, moved: &[Handle<Function>]) {
    for statement in block.iter_mut() {
        if let Statement::Call { function, .. } = statement {
            *function = moved[function.index()];
        }
        guard::children_mut(statement).into_iter().for_each(|child| redirect_calls(child, moved));
    }
}
