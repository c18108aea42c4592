//! Puts the validator's errors in the author's terms.
//!
//! naga speaks of handles, and points at where a value was made. An author needs the types' names,
//! and the statement that misuses the value.

use std::error::Error;

use naga::common::wgsl::TypeContext;
use naga::valid::{CallError, EntryPointError, ExpressionError, FunctionError, ValidationError};
use naga::{
    BinaryOperator, Block, Expression, Function, Handle, Module, Span, Statement, SwitchValue,
    WithSpan,
};

pub struct Explanation {
    pub message: String,
    pub notes: Vec<String>,
    /// Where to look, the best place first.
    pub spans: Vec<Span>,
    /// The function that it is in, for when no span is known.
    pub function: Option<String>,
}

pub fn explain(module: &Module, error: &WithSpan<ValidationError>) -> Explanation {
    let causes =
        std::iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
    let mut notes: Vec<_> = causes.map(|cause| without_handles(&cause.to_string())).collect();
    let mut spans: Vec<_> = error.spans().map(|(span, _)| *span).collect();
    spans.reverse();
    let (function, fault) = match error.as_inner() {
        ValidationError::Function { handle, source, .. } => {
            (Some(&module.functions[*handle]), Some(source))
        }
        ValidationError::EntryPoint { name, source, .. } => {
            let entry = module.entry_points.iter().find(|entry| entry.name == *name);
            (
                entry.map(|entry| &entry.function),
                if let EntryPointError::Function(fault) = source { Some(fault) } else { None },
            )
        }
        _ => (None, None),
    };
    let mut message = notes.pop().unwrap_or_default();
    if let Some((function, fault)) = function.zip(fault) {
        if let FunctionError::Expression { handle, .. } = fault {
            spans.insert(0, function.expressions.get_span(*handle));
        }
        if let Some((better, span)) = describe(module, function, fault) {
            (message, notes) = (better, Vec::new());
            spans.splice(0..0, span);
        }
    }
    Explanation {
        message,
        notes,
        spans,
        function: function.and_then(|function| function.name.clone()),
    }
}

/// `[12]` becomes an ellipsis.
fn without_handles(message: &str) -> String {
    let mut pieces = message.split('[');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(']').filter(|(digits, _)| digits.parse::<u32>().is_ok()) {
            Some((_, rest)) => plain.extend(["…", rest]),
            None => plain.extend(["[", piece]),
        }
    }
    plain.replace("… '", "'")
}

fn find(block: &Block, is_it: &impl Fn(&Statement) -> bool) -> Option<Span> {
    block.span_iter().find_map(|(statement, span)| match is_it(statement) {
        true => Some(*span),
        false => super::guard::children(statement).into_iter().find_map(|child| find(child, is_it)),
    })
}

fn describe(
    module: &Module,
    function: &Function,
    fault: &FunctionError,
) -> Option<(String, Option<Span>)> {
    let types = module.to_ctx();
    let type_of = |value: Handle<Expression>| {
        let mut typifier = naga::front::Typifier::new();
        let context = naga::proc::ResolveContext::with_locals(
            module,
            &function.local_variables,
            &function.arguments,
        );
        typifier.grow(value, &function.expressions, &context).ok()?;
        let resolution = &typifier[value];
        Some(types.type_resolution_to_string(
            &resolution.inner_with(&module.types).pointer_base_type().unwrap_or(resolution.clone()),
        ))
    };
    let body = &function.body;
    Some(match *fault {
        FunctionError::InvalidCall {
            function: callee,
            error: CallError::ArgumentType { index, required, seen_expression },
        } => (
            format!(
                "argument {} of `{}` must be `{}`, not `{}`",
                index + 1,
                module.functions[callee].name.as_ref()?,
                types.type_to_string(required),
                type_of(seen_expression)?
            ),
            find(
                body,
                &|s| matches!(s, Statement::Call { function, arguments, .. } if *function == callee && arguments.get(index) == Some(&seen_expression)),
            ),
        ),
        FunctionError::InvalidStoreTypes { pointer, value } => (
            format!("`{}` cannot be assigned to `{}`", type_of(value)?, type_of(pointer)?),
            find(
                body,
                &|s| matches!(*s, Statement::Store { pointer: to, value: from } if (to, from) == (pointer, value)),
            ),
        ),
        FunctionError::InvalidReturnType { expression, expected_ty } => {
            let wanted = expected_ty
                .map_or("nothing".to_owned(), |ty| format!("`{}`", types.type_to_string(ty)));
            let given = expression.map_or(Some("on every path".to_owned()), |value| {
                Some(format!("here, not `{}`", type_of(value)?))
            })?;
            (
                format!("the function must return {wanted} {given}"),
                find(body, &|s| matches!(*s, Statement::Return { value } if value == expression)),
            )
        }
        FunctionError::InvalidIfType(value) => (
            format!("a condition must be `bool`, not `{}`", type_of(value)?),
            find(body, &|s| matches!(*s, Statement::If { condition, .. } if condition == value)),
        ),
        FunctionError::ConflictingSwitchCase(value) => {
            let spelt = match value {
                SwitchValue::I32(number) => number.to_string(),
                SwitchValue::U32(number) => number.to_string(),
                SwitchValue::Default => "default".to_owned(),
            };
            let is_it = |s: &Statement| matches!(s, Statement::Switch { cases, .. } if cases.iter().filter(|case| case.value == value).count() > 1);
            (format!("this `switch` has two cases for {spelt}"), find(body, &is_it))
        }
        FunctionError::Expression {
            source: ExpressionError::InvalidBinaryOperandTypes { op, lhs_expr, rhs_expr, .. },
            ..
        } => {
            let verb = match op {
                BinaryOperator::Add => "added",
                BinaryOperator::Subtract => "subtracted",
                BinaryOperator::Multiply => "multiplied",
                BinaryOperator::Divide | BinaryOperator::Modulo => "divided",
                _ => "used with this operator",
            };
            (
                format!("`{}` and `{}` cannot be {verb}", type_of(lhs_expr)?, type_of(rhs_expr)?),
                None,
            )
        }
        FunctionError::Expression {
            source: ExpressionError::InvalidImageCoordinateType(_, coordinate),
            ..
        } => (format!("`{}` is not a coordinate of this texture", type_of(coordinate)?), None),
        _ => return None,
    })
}
