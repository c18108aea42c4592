//! Keeps a driver from unrolling the long loops of a live shader. Each copy of a long body adds to
//! the wait for an edit, and takes little from a frame.

use naga::{Arena, Block, Expression, Function, Handle, Module, Statement};

use super::guard::{break_if, children_mut, visit};
use super::{functions_mut, prepend, support};

/// In expressions, with those of the functions that the body calls.
const LONG_BODY: usize = 100;

/// `lengths` has the functions that come before the block's own, which are all that it can call.
fn length(block: &Block, lengths: &[usize]) -> usize {
    let mut sum = 0usize;
    visit(block, &mut |statement| {
        sum = sum.saturating_add(match statement {
            Statement::Emit(range) => range.index_range().len(),
            Statement::Call { function, .. } => lengths.get(function.index()).copied().unwrap_or(0),
            _ => 0,
        })
    });
    sum
}

/// Gives each such loop one more exit, which is never taken. Mesa unrolls no loop that has three.
pub fn keep_rolled(module: &mut Module) {
    let mut lengths = Vec::new();
    for (_, function) in module.functions.iter() {
        lengths.push(length(&function.body, &lengths));
    }
    let never = support(module, "halflight_never");
    for function in functions_mut(module) {
        add_exits(&mut function.body, &mut function.expressions, never, &lengths);
    }
}

fn add_exits(
    block: &mut Block,
    expressions: &mut Arena<Expression>,
    never: Handle<Function>,
    lengths: &[usize],
) {
    for statement in block.iter_mut() {
        if let Statement::Loop { body, .. } = statement
            && length(body, lengths) > LONG_BODY
        {
            prepend(body, break_if(never, expressions));
        }
        for child in children_mut(statement) {
            add_exits(child, expressions, never, lengths);
        }
    }
}
