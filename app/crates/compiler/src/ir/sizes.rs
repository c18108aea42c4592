//! Refuses values that a few words declare, and that would take a driver minutes or gigabytes.

use naga::{AddressSpace, Module, Span};

const CONSTANT: (u32, &str) = (1024, "a constant or uniform");
/// Eight times what WGSL promises.
const VARIABLE: (u32, &str) = (64, "a variable");

/// The first such declaration, and what is wrong with it.
pub fn too_large(module: &Module) -> Option<(Span, String)> {
    let constants =
        module.constants.iter().map(|(at, it)| (module.constants.get_span(at), it.ty, CONSTANT));
    let globals = module.global_variables.iter().filter_map(|(at, it)| {
        let limit = match it.space {
            AddressSpace::Uniform => CONSTANT,
            AddressSpace::Private => VARIABLE,
            _ => return None,
        };
        Some((module.global_variables.get_span(at), it.ty, limit))
    });
    let entries = module.entry_points.iter().map(|entry| &entry.function);
    let functions = module.functions.iter().map(|(_, function)| function).chain(entries);
    let locals = functions.flat_map(|function| {
        let locals = &function.local_variables;
        locals.iter().map(|(at, it)| (locals.get_span(at), it.ty, VARIABLE))
    });
    constants.chain(globals).chain(locals).find_map(|(span, ty, (most, what))| {
        let size = module.types[ty].inner.try_size(module.to_ctx());
        let size = size.unwrap_or(u32::MAX).div_ceil(1024);
        (size > most)
            .then(|| (span, format!("{size} KiB is over the limit of {most} KiB for {what}")))
    })
}
