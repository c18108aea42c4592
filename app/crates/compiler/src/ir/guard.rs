//! The loop budget: one counter for each invocation, checked in every loop.

use naga::{Arena, Block, Expression, Function, Handle, Literal, Module, Span, Statement};

use super::{HEADER_WORDS, call, functions_mut, literal, prepend, support};

/// How many iterations one invocation may run, over all its loops. It is below 65,535, where
/// lavapipe 22 ends loops by itself.
pub const DEFAULT_LOOP_BUDGET: u32 = 60_000;

// A report is one word: tag (3 bits), ended by the driver (1), stage number (16), loop number (12).
const TAG: u32 = 0b101 << 29;
const BY_DRIVER: u32 = 1 << 28;
const LOOP_BITS: u32 = 12;
const LAST_LOOP: u32 = (1 << LOOP_BITS) - 1;

/// The first words of a program's buffer. `stage` comes back in an [`Overrun`].
pub fn loop_header(budget: u32, stage: u16) -> [u32; HEADER_WORDS] {
    [budget.min(i32::MAX as u32), TAG | u32::from(stage) << LOOP_BITS, 2, 0]
}

/// A loop that did not end by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overrun {
    /// As given to [`loop_header`].
    pub stage: u16,
    /// An index into [`crate::Program::loops`].
    pub number: usize,
    /// The driver's own limit came before the budget.
    pub by_driver: bool,
}

impl Overrun {
    /// Reads the word that the shaders of a frame report into.
    pub fn decode(report: u32) -> Option<Self> {
        (report != 0).then_some(Self {
            stage: (report >> LOOP_BITS) as u16,
            number: (report & LAST_LOOP) as usize,
            by_driver: report & BY_DRIVER != 0,
        })
    }
}

pub(super) fn children(statement: &Statement) -> Vec<&Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        _ => Vec::new(),
    }
}

pub(crate) fn children_mut(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        _ => Vec::new(),
    }
}

/// Calls `each` for every statement, outer ones first.
pub(super) fn visit(block: &Block, each: &mut impl FnMut(&Statement)) {
    for statement in block {
        each(statement);
        children(statement).into_iter().for_each(|child| visit(child, each));
    }
}

/// The span of each of the author's loops, in the order in which [`guard`] numbers them.
pub fn loops(module: &mut Module) -> Vec<Span> {
    fn collect(block: &Block, spans: &mut Vec<Span>) {
        for (statement, span) in block.span_iter() {
            if matches!(statement, Statement::Loop { .. }) {
                spans.push(*span);
            }
            children(statement).into_iter().for_each(|child| collect(child, spans));
        }
    }
    let mut spans = Vec::new();
    functions_mut(module).for_each(|function| collect(&function.body, &mut spans));
    spans
}

struct Guard {
    enter: Handle<Function>,
    spent: Handle<Function>,
    leave: Handle<Function>,
    finish: Handle<Function>,
    loops: u32,
}

/// Puts every loop under the budget. The module has one entry point, and at least one loop.
pub fn guard(module: &mut Module) {
    let [start, enter, spent, leave, finish] = ["start", "enter", "spent", "leave", "finish"]
        .map(|name| support(module, &format!("halflight_{name}")));
    let mut guard = Guard { enter, spent, leave, finish, loops: 0 };
    let entry = module.entry_points[0].function.name.clone();
    for function in functions_mut(module) {
        let is_entry = function.name == entry;
        guard.block(&mut function.body, &mut function.expressions, is_entry);
        if is_entry {
            prepend(&mut function.body, vec![call(start)]);
        }
    }
}

impl Guard {
    /// naga's front ends end every path of a function with a `Return`.
    fn block(&mut self, block: &mut Block, expressions: &mut Arena<Expression>, is_entry: bool) {
        for (mut statement, span) in std::mem::take(block).span_into_iter() {
            let mut after = None;
            match &mut statement {
                Statement::Kill => block.push(call(self.finish), span),
                Statement::Return { .. } if is_entry => block.push(call(self.finish), span),
                Statement::Loop { body, .. } => {
                    let number =
                        literal(expressions, Literal::I32(self.loops.min(LAST_LOOP) as i32));
                    self.loops += 1;
                    let (enter, before) = call_for_result(self.enter, expressions);
                    block.push(enter, span);
                    prepend(body, break_if(self.spent, expressions));
                    let arguments = vec![number, before];
                    after = Some(Statement::Call { function: self.leave, arguments, result: None });
                }
                _ => {}
            }
            for child in children_mut(&mut statement) {
                self.block(child, expressions, is_entry);
            }
            block.push(statement, span);
            block.extend(after.map(|after| (after, span)));
        }
    }
}

/// `if test() { break; }`
pub(super) fn break_if(
    test: Handle<Function>,
    expressions: &mut Arena<Expression>,
) -> Vec<Statement> {
    let (call, condition) = call_for_result(test, expressions);
    let accept = Block::from_vec(vec![Statement::Break]);
    vec![call, Statement::If { condition, accept, reject: Block::new() }]
}

fn call_for_result(
    function: Handle<Function>,
    expressions: &mut Arena<Expression>,
) -> (Statement, Handle<Expression>) {
    let result = expressions.append(Expression::CallResult(function), Span::UNDEFINED);
    (Statement::Call { function, arguments: Vec::new(), result: Some(result) }, result)
}
