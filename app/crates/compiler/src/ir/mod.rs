//! What is done to a parsed module, whatever language it came from.

pub mod explain;
pub mod guard;
pub mod instrument;
pub mod lift;
pub mod reflect;
pub mod repair;
pub mod rolling;
pub mod sizes;

use naga::{Block, Expression, Function, Handle, Literal, Module, Span, Statement};

/// The functions and variables that the added calls use. A front end links it in first.
pub const SUPPORT: &str = include_str!("support.wgsl");
/// The front end's function that must run before an entry point's own code.
pub const FILL_FUNCTION: &str = "halflight_fill";
pub const HEADER_WORDS: usize = 4;
pub const MAX_WORDS: usize = 4 * 4096;

/// Whether a function or variable is ours rather than the author's.
fn is_support(name: &Option<String>) -> bool {
    name.as_ref().is_some_and(|name| name.starts_with("halflight_") && !name.contains("_hl"))
}

fn support(module: &Module, name: &str) -> Handle<Function> {
    let found = module.functions.fetch_if(|function| function.name.as_deref() == Some(name));
    found.expect("the support text is linked into every program")
}

/// The author's functions, with the entry point last.
pub fn functions_mut(module: &mut Module) -> impl Iterator<Item = &mut Function> {
    let functions = module.functions.iter_mut().map(|(_, function)| function);
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    functions.filter(|function| !is_support(&function.name)).chain(entries)
}

fn literal(expressions: &mut naga::Arena<Expression>, value: Literal) -> Handle<Expression> {
    expressions.append(Expression::Literal(value), Span::UNDEFINED)
}

fn call(function: Handle<Function>) -> Statement {
    Statement::Call { function, arguments: Vec::new(), result: None }
}

fn prepend(block: &mut Block, statements: Vec<Statement>) {
    block.splice(0..0, Block::from_vec(statements));
}

/// Makes the entry point fill the live constants first.
pub fn call_fill(module: &mut Module) {
    let fill = support(module, FILL_FUNCTION);
    if module.functions[fill].expressions.is_empty() {
        return;
    }
    for entry in &mut module.entry_points {
        prepend(&mut entry.function.body, vec![call(fill)]);
    }
}

/// Cuts the buffer of words down to the rows that hold `words` of them.
pub fn size_words(module: &mut Module, words: usize) {
    let named = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("HalflightWords"));
    let Some((handle, mut ty)) = named.map(|(handle, ty)| (handle, ty.clone())) else { return };
    if let naga::TypeInner::Array { size, .. } = &mut ty.inner
        && let Some(rows) = std::num::NonZeroU32::new(words.div_ceil(4) as u32)
    {
        *size = naga::ArraySize::Constant(rows);
        ty.name = Some("HalflightWordsInUse".to_owned());
        module.types.replace(handle, ty);
    }
}

/// Drops all that the entry points do not use; or with none, all that no named function does.
pub fn keep_what_is_used(module: &mut Module) {
    let is_library = module.entry_points.is_empty();
    if is_library {
        // Only an entry point keeps anything alive, and this one is never validated.
        let named = module.functions.iter().filter(|(_, function)| function.name.is_some());
        let body = Block::from_vec(named.map(|(handle, _)| call(handle)).collect());
        let mut holder = empty_entry();
        holder.function.body = body;
        let constants = module.constants.iter().filter(|(_, constant)| constant.name.is_some());
        for (handle, constant) in constants {
            let used =
                holder.function.expressions.append(Expression::Constant(handle), Span::UNDEFINED);
            holder
                .function
                .named_expressions
                .insert(used, constant.name.clone().unwrap_or_default());
        }
        module.entry_points.push(holder);
    }
    naga::compact::compact(module, naga::compact::KeepUnused::No);
    module.entry_points.retain(|_| !is_library);
}

/// A fragment entry that does nothing.
pub fn empty_entry() -> naga::EntryPoint {
    let module = naga::front::wgsl::parse_str("@fragment fn main() {}");
    module.expect("this is valid").entry_points.remove(0)
}

/// Gives every resource a binding of its own in `group`, whatever the sources said.
pub fn renumber(module: &mut Module, group: u32) {
    let bindings = module.global_variables.iter_mut().filter_map(|(_, v)| v.binding.as_mut());
    for (binding, index) in bindings.zip(0..) {
        *binding = naga::ResourceBinding { group, binding: index };
    }
}
