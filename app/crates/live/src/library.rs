//! The built-in library's modules, as their doc comments describe them.

use std::sync::LazyLock;

use halflight_compiler::{ItemDoc, ModuleDoc, SourceFile, document};

/// In the order of their paths.
pub static MODULES: LazyLock<Vec<ModuleDoc>> = LazyLock::new(|| {
    let read = |(path, text): (String, &str)| {
        let name = format!("builtin:{}.wgsl", path.replace("::", "/"));
        document(&SourceFile::new(&name, &path, false, text)).expect("the library is valid")
    };
    let mut modules: Vec<_> = halflight_shader_lib::modules().map(read).collect();
    modules.sort_by(|a, b| a.path.cmp(&b.path));
    modules
});

/// Each module with those of its items in whose path or comment every word of `query` is. A module
/// whose own path or summary has them all comes whole.
pub fn search(query: &str) -> Vec<(&'static ModuleDoc, Vec<&'static ItemDoc>)> {
    let query = query.to_lowercase();
    let holds = |text: String| {
        let text = text.to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    };
    let found = MODULES.iter().filter_map(|module| {
        let is_whole = holds(format!("{} {}", module.path, module.summary));
        let is_found = |item: &&ItemDoc| {
            is_whole || holds(format!("{}::{} {}", module.path, item.name, item.doc))
        };
        let items: Vec<_> = module.items.iter().filter(is_found).collect();
        (is_whole || !items.is_empty()).then_some((module, items))
    });
    found.collect()
}

/// What [`search`] finds, as Markdown.
pub fn reference(query: &str) -> String {
    let section = |(module, items): (&ModuleDoc, Vec<&ItemDoc>)| {
        let mut text = format!("## `{}`\n\n{}\n", module.path, module.summary);
        if !module.defines.is_empty() {
            text += &format!("\nIt tests the defines `{}`.\n", module.defines.join("`, `"));
        }
        let item =
            |item: &&ItemDoc| format!("\n```wgsl\n{}\n```\n\n{}\n", item.declaration, item.doc);
        text + &items.iter().map(item).collect::<String>()
    };
    search(query).into_iter().map(section).collect::<Vec<_>>().join("\n")
}
