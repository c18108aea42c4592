//! Makes a module report the values of one function, and the first NaN of any.

mod entry;

use naga::front::Typifier;
use naga::proc::{ResolveContext, TypeResolution};
use naga::{Block, Expression, Function, Handle, Literal, Module, Span, Statement, TypeInner};

use super::guard::children_mut;
use super::{is_support, literal, support};
use crate::trace::{Leaf, MAX_FUNCTIONS, MAX_LEAVES, Outlet, Site, SiteKind, slot};
use crate::wgsl::live::is_stand_in;
use crate::{Scalar, Shape};

/// What the calls that are added use. A front end links it in.
pub const SUPPORT: &str = include_str!("trace.wgsl");

/// What a front end knows of the author's names. After the declaration that it numbers `n`, it has
/// put `{ var halflight_site_n = NAME; halflight_mark(n); }`.
pub trait Names {
    /// The name of a marked declaration, and a span that leads to it.
    fn declared(&self, number: usize) -> (String, Span);
    /// What to call a parameter, if it is one to report.
    fn argument(&self, name: String, is_pointer: bool, span: Span) -> Option<String>;
    /// What the author's statement at `span` assigns to, if it is an assignment to report.
    fn assigned(&self, span: Span) -> Option<String>;
}

/// Gives the linked names of the functions, the entry point's last, and the sites in them.
pub fn instrument(
    module: &mut Module,
    names: &dyn Names,
    recorded: &str,
    outlet: Outlet,
) -> (Vec<String>, Vec<Site<Span>>) {
    let words = entry::vector_of(module, naga::VectorSize::Quad, naga::Scalar::U32);
    let mut ending = entry::Ending::new(module, outlet, words);
    let begin = entry::begin(module);
    // A front end's own functions are linked as an author's are, but have our prefix too.
    let is_ours = |name: &String| name.starts_with("halflight_") || is_stand_in(name);
    let handles = module
        .functions
        .iter()
        .filter(|(_, it)| !it.name.as_ref().is_some_and(is_ours))
        .map(|(it, _)| it);
    let handles: Vec<_> = handles.map(Some).chain([None]).collect();
    let (mut functions, mut sites) = (Vec::new(), Vec::new());
    for handle in handles {
        let mut function = function_mut(module, handle).clone();
        let name = function.name.clone().unwrap_or_default();
        let mut body = std::mem::take(&mut function.body);
        let mut writer = Writer {
            module,
            function: &mut function,
            typifier: Typifier::new(),
            names,
            sites: &mut sites,
            number: functions.len(),
            is_recorded: name == recorded,
            is_entry: handle.is_none(),
            ending: &mut ending,
            words,
        };
        let mut whole = if handle.is_none() { begin.clone() } else { Block::new() };
        writer.enter(&mut whole);
        writer.block(&mut body);
        whole.extend_block(body);
        function.body = whole;
        *function_mut(module, handle) = function;
        functions.push(name);
    }
    ending.declare(module);
    (functions, sites)
}

fn function_mut(module: &mut Module, handle: Option<Handle<Function>>) -> &mut Function {
    match handle {
        Some(handle) => &mut module.functions[handle],
        None => &mut module.entry_points[0].function,
    }
}

/// Adds an expression that must be emitted.
fn emit(function: &mut Function, block: &mut Block, expression: Expression) -> Handle<Expression> {
    let handle = function.expressions.append(expression, Span::UNDEFINED);
    block.push(Statement::Emit(naga::Range::new_from_bounds(handle, handle)), Span::UNDEFINED);
    handle
}

struct Writer<'a> {
    module: &'a Module,
    function: &'a mut Function,
    typifier: Typifier,
    names: &'a dyn Names,
    sites: &'a mut Vec<Site<Span>>,
    number: usize,
    is_recorded: bool,
    is_entry: bool,
    ending: &'a mut entry::Ending,
    /// `vec4u`
    words: Handle<naga::Type>,
}

impl Writer<'_> {
    fn call(
        &mut self,
        block: &mut Block,
        name: &str,
        number: u32,
        value: Option<Handle<Expression>>,
    ) {
        let number = literal(&mut self.function.expressions, Literal::U32(number));
        let (function, arguments) =
            (support(self.module, name), [number].into_iter().chain(value).collect());
        block.push(Statement::Call { function, arguments, result: None }, Span::UNDEFINED);
    }

    fn site(&mut self, name: &str, kind: SiteKind, location: Span) -> usize {
        let (name, function) = (name.to_owned(), self.number);
        self.sites.push(Site { name, kind, function, location, shape: None, leaves: Vec::new() });
        self.sites.len() - 1
    }

    fn enter(&mut self, block: &mut Block) {
        if self.number < MAX_FUNCTIONS {
            self.call(block, "halflight_call", self.number as u32, None);
        }
        if self.is_recorded {
            let site = self.site("", SiteKind::Call, Span::UNDEFINED);
            let nothing = self
                .function
                .expressions
                .append(Expression::ZeroValue(self.words), Span::UNDEFINED);
            self.call(block, "halflight_note", slot(site, 0), Some(nothing));
        }
        let expressions = &self.function.expressions;
        let named = expressions.iter().filter_map(|(handle, expression)| {
            let Expression::FunctionArgument(index) = *expression else { return None };
            let argument = &self.function.arguments[index as usize];
            let span = Some(expressions.get_span(handle)).filter(Span::is_defined)?;
            let is_pointer =
                matches!(self.module.types[argument.ty].inner, TypeInner::Pointer { .. });
            Some((
                self.names.argument(argument.name.clone()?, is_pointer, span)?,
                argument.ty,
                handle,
                span,
            ))
        });
        for (name, ty, mut value, span) in named.collect::<Vec<_>>() {
            if let TypeInner::Pointer { base, space } = self.module.types[ty].inner {
                let is_own =
                    matches!(space, naga::AddressSpace::Function | naga::AddressSpace::Private);
                if !is_own || Shape::from_naga(self.module, base).is_none() {
                    continue;
                }
                value = emit(self.function, block, Expression::Load { pointer: value });
            }
            self.report(block, &name, SiteKind::Argument, span, value);
        }
    }

    fn block(&mut self, block: &mut Block) {
        for (mut statement, span) in std::mem::take(block).span_into_iter() {
            children_mut(&mut statement).into_iter().for_each(|child| self.block(child));
            match statement {
                Statement::Call { function, ref arguments, .. }
                    if function == support(self.module, "halflight_mark") =>
                {
                    self.declaration(block, arguments[0]);
                    continue;
                }
                Statement::Store { pointer, value } if self.is_named(pointer) => {
                    if let Some(name) = self.names.assigned(span) {
                        self.report(block, &name, SiteKind::Variable, span, value);
                    }
                }
                Statement::Return { ref mut value } => {
                    if let Some(value) = value.filter(|_| span.is_defined()) {
                        self.report(block, "return", SiteKind::Return, span, value);
                    }
                    if self.is_entry {
                        *value = self.ending.returned(self.module, self.function, block, *value);
                    }
                }
                Statement::Kill => {
                    let site = self.site("discard", SiteKind::Discard, span);
                    entry::end(self.module, self.function, block, site as u32 + 1);
                }
                _ => {}
            }
            block.push(statement, span);
        }
    }

    /// Whether a store is to something of the author's, and not to a temporary of naga's or a mark.
    fn is_named(&self, pointer: Handle<Expression>) -> bool {
        match self.function.expressions[pointer] {
            Expression::LocalVariable(local) => {
                let name = &self.function.local_variables[local].name;
                name.is_some() && !is_support(name)
            }
            _ => true,
        }
    }

    fn declaration(&mut self, block: &mut Block, number: Handle<Expression>) {
        let Expression::Literal(Literal::U32(number)) = self.function.expressions[number] else {
            return;
        };
        let copy = Some(format!("halflight_site_{number}"));
        let Some(local) = self.function.local_variables.fetch_if(|local| local.name == copy) else {
            return;
        };
        let pointer =
            self.function.expressions.append(Expression::LocalVariable(local), Span::UNDEFINED);
        let value = emit(self.function, block, Expression::Load { pointer });
        let (name, span) = self.names.declared(number as usize);
        self.report(block, &name, SiteKind::Variable, span, value);
    }

    fn shape_of(&mut self, value: Handle<Expression>) -> Option<Shape> {
        let Function { expressions, local_variables, arguments, .. } = &*self.function;
        let context = ResolveContext::with_locals(self.module, local_variables, arguments);
        self.typifier.grow(value, expressions, &context).ok()?;
        match &self.typifier[value] {
            TypeResolution::Handle(ty) => Shape::from_naga(self.module, *ty),
            TypeResolution::Value(inner) => Shape::from_inner(self.module, inner, None),
        }
    }

    fn report(
        &mut self,
        block: &mut Block,
        name: &str,
        kind: SiteKind,
        span: Span,
        value: Handle<Expression>,
    ) {
        let Some(shape) = self.shape_of(value) else { return };
        let site = self.site(name, kind, span);
        self.leaves(block, site, &shape, String::new(), value);
        self.sites[site].shape = Some(shape);
    }

    fn leaves(
        &mut self,
        block: &mut Block,
        site: usize,
        shape: &Shape,
        path: String,
        base: Handle<Expression>,
    ) {
        if let Shape::Scalar(scalar) | Shape::Vector(scalar, _) = *shape {
            return self.leaf(block, site, Leaf { path, scalar, count: shape.count() }, base);
        }
        for (part, index) in shape.first_parts(MAX_LEAVES).into_iter().zip(0..) {
            if self.sites[site].leaves.len() < MAX_LEAVES {
                let value = emit(self.function, block, Expression::AccessIndex { base, index });
                self.leaves(block, site, &part.shape, shape.path_to(&path, &part), value);
            }
        }
    }

    fn leaf(&mut self, block: &mut Block, site: usize, leaf: Leaf, mut expr: Handle<Expression>) {
        use naga::ScalarKind::{Float, Uint};
        let (scalar, count, slot) =
            (leaf.scalar, leaf.count, slot(site, self.sites[site].leaves.len()));
        self.sites[site].leaves.push(leaf);
        if !self.is_recorded && !scalar.is_float() {
            return;
        }
        let steps: &[_] = match scalar {
            Scalar::U32 => &[],
            Scalar::Bool => &[(Uint, Some(4))],
            Scalar::I32 | Scalar::F32 => &[(Uint, None)],
            Scalar::F16 => &[(Float, Some(4)), (Uint, None)],
        };
        for &(kind, convert) in steps {
            expr = emit(self.function, block, Expression::As { expr, kind, convert });
        }
        if count < 4 {
            let zero = literal(&mut self.function.expressions, Literal::U32(0));
            let components =
                [expr].into_iter().chain(std::iter::repeat_n(zero, 4 - count)).collect();
            expr = emit(self.function, block, Expression::Compose { ty: self.words, components });
        }
        if scalar.is_float() {
            self.call(block, "halflight_check", site as u32, Some(expr));
        }
        if self.is_recorded {
            self.call(block, "halflight_note", slot, Some(expr));
        }
    }
}
