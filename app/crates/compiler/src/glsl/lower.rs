//! Has naga read the adapted GLSL and write it as WGSL, with a mark before each statement.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{
    Block, Expression, Function, Handle, Literal, Module, Span, Statement, Type, TypeInner,
};

use super::declarations::{Adapted, BLOCK, Declared, MAIN, Role, VALUE};
use super::supplied::{self, MARK};
use super::words::{Place, Word, place_of};
use crate::ir::explain::{Explanation, explain};
use crate::survive;
use crate::{Diagnostic, Shape, SourceFile, did_you_mean};

/// A module-scope name of the WGSL.
pub struct Named {
    /// As naga read it.
    pub glsl: String,
    pub declared: Declared,
    /// Of a variable.
    pub shape: Option<Shape>,
    /// Whether it is the constant that holds a slider's value.
    pub is_value: bool,
}

pub struct Lowered {
    /// naga's entry point is `main`, and takes and gives nothing.
    pub text: String,
    /// By their names in the text, which are all of the form `hl0x`.
    pub names: BTreeMap<String, Named>,
    /// What each mark's number stands for.
    pub marks: Vec<Place>,
    /// Of the author's `main` or `mainImage`, if the shader has one.
    pub entry: Option<Place>,
}

/// What to try after an error.
pub enum Remedy {
    /// This channel of Shadertoy's may be a cube.
    Cube(String),
    /// naga cannot assign to `m[0].x`, but can to `m[0][0]`. The word of the field, and its index.
    Index(usize, usize),
}

/// The text that naga reads, and where each word begins in it.
struct Joined<'a> {
    words: &'a [Word],
    starts: Vec<usize>,
    files: &'a [Arc<SourceFile>],
}

impl Joined<'_> {
    fn words_in(&self, span: Span) -> &[Word] {
        let Some(range) = span.to_range() else { return &[] };
        let first = self.starts.partition_point(|&start| start <= range.start).saturating_sub(1);
        &self.words[first..self.starts.partition_point(|&start| start < range.end).max(first)]
    }

    /// From a function's head, which is all of naga's span, to the end of its body.
    fn function(&self, head: Span) -> Option<Place> {
        let first =
            self.starts.partition_point(|&start| start < head.to_range().unwrap_or_default().start);
        let open = (first..self.words.len()).find(|&at| &*self.words[at].text == "{")?;
        place_of(&self.words[first..=super::words::closing(self.words, open)])
    }

    fn place(&self, span: Span) -> Option<Place> {
        place_of(self.words_in(span))
    }

    fn error(&self, message: &str, mut spans: impl Iterator<Item = Span>) -> Diagnostic {
        let place = spans
            .find_map(|span| self.place(span))
            .or_else(|| self.words.iter().rev().find_map(|word| word.place.clone()));
        Diagnostic::error(message.replace("halflight_", ""))
            .at(place.map(|place| place.locate(self.files)))
    }

    fn parse_error(&self, error: &naga::front::glsl::Error) -> (Diagnostic, Option<Remedy>) {
        use naga::front::glsl::ErrorKind;
        let words = self.words_in(error.meta);
        let (first, known) =
            (super::words::text(words, 0), self.words.iter().map(|word| &*word.text));
        let mut remedy = None;
        let message = match &error.kind {
            ErrorKind::UnknownVariable(name) => {
                format!("`{name}` is not defined{}", did_you_mean(name, known))
            }
            ErrorKind::InvalidToken(..) => format!("`{first}` was not expected here"),
            ErrorKind::SemanticError(text) if text.starts_with("Unknown function") => {
                remedy = words
                    .get(2)
                    .filter(|word| supplied::is_channel(&word.text))
                    .map(|word| Remedy::Cube(word.text.to_string()));
                format!(
                    "there is no function `{first}` that takes these arguments{}",
                    did_you_mean(first, known)
                )
            }
            ErrorKind::SemanticError(text)
                if text.starts_with("Can't lookup field") && words.len() == 2 =>
            {
                let at = self.starts.partition_point(|&start| {
                    start < error.meta.to_range().unwrap_or_default().end
                }) - 1;
                let index =
                    "xyzwrgbastpq".find(&*words[1].text).filter(|_| words[1].text.len() == 1);
                let follows_index = super::words::text(self.words, at - 2) == "]";
                remedy = index.filter(|_| follows_index).map(|index| Remedy::Index(at, index % 4));
                match follows_index && words[1].text.len() > 1 {
                    true => "assigning to several components of a matrix's column is not supported"
                        .to_owned(),
                    false => format!("this has no field `{}`", words[1].text),
                }
            }
            other => other.to_string(),
        };
        (self.error(&message, [error.meta].into_iter()), remedy)
    }
}

pub fn lower(
    files: &[Arc<SourceFile>],
    words: &[Word],
    adapted: &Adapted,
) -> Result<Lowered, (Diagnostic, Option<Remedy>)> {
    let (mut text, mut starts) = ("#version 450\n".to_owned(), Vec::with_capacity(words.len()));
    for word in words {
        starts.push(text.len());
        text.extend([&word.text, " "]);
    }
    let joined = Joined { words, starts, files };
    // As a fragment shader, whatever its stage, since only that can do without inputs and outputs.
    let parse =
        || naga::front::glsl::Frontend::default().parse(&naga::ShaderStage::Fragment.into(), &text);
    let mut module = survive(parse)
        .map_err(|error| (error, None))?
        .map_err(|errors| joined.parse_error(&errors.errors[0]))?;
    crate::ir::renumber(&mut module, 0);
    write(module, &joined, adapted).map_err(|error| (error, None))
}

fn write(mut module: Module, joined: &Joined, adapted: &Adapted) -> Result<Lowered, Diagnostic> {
    let mark = module
        .functions
        .fetch_if(|function| function.name.as_deref() == Some(MARK))
        .expect("it is supplied");
    let mut marks = Vec::new();
    let scalar_behind = |argument: &naga::FunctionArgument| match module.types[argument.ty].inner {
        TypeInner::Pointer { base, .. } => {
            Some(base).filter(|&base| matches!(module.types[base].inner, TypeInner::Scalar(_)))
        }
        _ => None,
    };
    let outputs: Vec<Vec<_>> = module
        .functions
        .iter()
        .map(|(_, it)| it.arguments.iter().map(scalar_behind).collect())
        .collect();
    for (_, function) in module.functions.iter_mut() {
        let mut body = std::mem::take(&mut function.body);
        // A first value that is constant has no statement, and so would be missing from a trace.
        for (local, variable, span) in Vec::from_iter(
            function
                .local_variables
                .iter()
                .map(|(it, variable)| (it, variable.init, function.local_variables.get_span(it))),
        ) {
            if let Some(value) =
                variable.filter(|&it| matches!(function.expressions[it], Expression::Literal(_)))
            {
                function.local_variables[local].init = None;
                let mut store = Block::new();
                store.push(
                    Statement::Store {
                        pointer: function
                            .expressions
                            .append(Expression::LocalVariable(local), span),
                        value,
                    },
                    span,
                );
                body.splice(0..0, store);
            }
        }
        copy_components(&mut body, function, &outputs);
        mend(&mut body, function, &mut |span| {
            joined.place(span).map(|place| {
                (mark, {
                    marks.push(place);
                    marks.len() - 1
                })
            })
        });
        function.body = body;
    }
    let validate = || {
        Validator::new(ValidationFlags::all(), Capabilities::all())
            .validate(&module)
            .map_err(Box::new)
    };
    let info = survive(validate)?.map_err(|error| {
        let Explanation { message, notes, spans, .. } = explain(&module, &error);
        Diagnostic { notes, ..joined.error(&message, spans.into_iter()) }
    })?;
    let entry = [MAIN, "mainImage"]
        .into_iter()
        .find(|name| adapted.functions.contains(*name))
        .and_then(|name| {
            let handle =
                module.functions.fetch_if(|function| function.name.as_deref() == Some(name))?;
            joined.words_in(module.functions.get_span(handle)).get(1)?.place.clone()
        });
    let names = rename(&mut module, joined, adapted);
    let write =
        || naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty());
    let text = survive(write)?.map_err(|error| {
        let switch = joined
            .words
            .iter()
            .find(|word| &*word.text == "switch" && error.to_string().contains("fall-through"));
        let message = if switch.is_some() {
            "a `case` with code of its own cannot fall through to the next".to_owned()
        } else {
            error.to_string()
        };
        Diagnostic::error(message)
            .at(switch.and_then(|word| word.place.as_ref()).map(|place| place.locate(joined.files)))
    })?;
    Ok(Lowered { text, names, marks, entry })
}

/// Marks each statement, and mends what GLSL allows and WGSL does not: a function that runs off its
/// end, and a `case` that is said to fall through though it cannot.
fn mend(
    block: &mut Block,
    function: &mut Function,
    mark: &mut impl FnMut(Span) -> Option<(Handle<Function>, usize)>,
) {
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        match &mut statement {
            Statement::Return { value } if value.is_none() => {
                let zero = function.result.as_ref().map(|result| Expression::ZeroValue(result.ty));
                *value = zero.map(|zero| function.expressions.append(zero, Span::UNDEFINED));
            }
            Statement::Switch { cases, .. } => {
                let last = cases.len().saturating_sub(1);
                cases
                    .iter_mut()
                    .enumerate()
                    .for_each(|(at, case)| case.fall_through &= at != last && !leaves(&case.body));
            }
            _ => {}
        }
        crate::ir::guard::children_mut(&mut statement)
            .into_iter()
            .for_each(|child| mend(child, function, mark));
        if let Some((callee, number)) = mark(span) {
            let arguments = vec![
                function
                    .expressions
                    .append(Expression::Literal(Literal::U32(number as u32)), Span::UNDEFINED),
            ];
            block.push(
                Statement::Call { function: callee, arguments, result: None },
                Span::UNDEFINED,
            );
        }
        block.push(statement, span);
    }
}

/// WGSL has no pointer to a vector's component, so an `out` argument that may be one goes through
/// a copy. `outputs` has the type of each function's scalar `out` parameters.
fn copy_components(
    block: &mut Block,
    function: &mut Function,
    outputs: &[Vec<Option<Handle<Type>>>],
) {
    let copy = |function: &mut Function, from, pointer| {
        let value =
            function.expressions.append(Expression::Load { pointer: from }, Span::UNDEFINED);
        [
            Statement::Emit(naga::Range::new_from_bounds(value, value)),
            Statement::Store { pointer, value },
        ]
    };
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        crate::ir::guard::children_mut(&mut statement)
            .into_iter()
            .for_each(|child| copy_components(child, function, outputs));
        let mut after = Vec::new();
        if let Statement::Call { function: callee, arguments, .. } = &mut statement {
            for (argument, ty) in arguments.iter_mut().zip(&outputs[callee.index()]) {
                let is_part = matches!(
                    function.expressions[*argument],
                    Expression::Access { .. } | Expression::AccessIndex { .. }
                );
                let Some(ty) = ty.filter(|_| is_part) else { continue };
                let local = function
                    .local_variables
                    .append(naga::LocalVariable { name: None, ty, init: None }, span);
                let local = function.expressions.append(Expression::LocalVariable(local), span);
                let part = std::mem::replace(argument, local);
                block.extend_block(Block::from_vec(copy(function, part, local).into()));
                after.extend(copy(function, local, part));
            }
        }
        block.push(statement, span);
        block.extend_block(Block::from_vec(after));
    }
}

/// Whether control never reaches a block's end.
fn leaves(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Block(inner) => leaves(inner),
        Statement::If { accept, reject, .. } => leaves(accept) && leaves(reject),
        other => other.is_terminator(),
    })
}

/// Gives every module-scope name a form that naga's writer leaves as it is.
fn rename(module: &mut Module, joined: &Joined, adapted: &Adapted) -> BTreeMap<String, Named> {
    let mut names = BTreeMap::new();
    let mut add = |name: String, span: Span, shape: Option<Shape>, is_function: bool| {
        let glsl = name.trim_start_matches(VALUE).to_owned();
        let words = joined.words_in(span);
        let name_place =
            words.iter().find(|word| *word.text == glsl).and_then(|word| word.place.clone());
        let other = Declared {
            name: if glsl == MAIN { "main" } else { &glsl }.to_owned(),
            role: Role::Other,
            is_shared: false,
            name_place,
            whole: if is_function { joined.function(span) } else { place_of(words) },
            order: 0,
        };
        let declared =
            adapted.declared.get(&glsl).filter(|_| !is_function).cloned().unwrap_or(other);
        let safe = format!("hl{}x", names.len());
        names.insert(safe.clone(), Named { is_value: glsl != name, glsl, declared, shape });
        Some(safe)
    };
    for handle in module.constants.iter().map(|(handle, _)| handle).collect::<Vec<_>>() {
        let span = module.constants.get_span(handle);
        module.constants[handle].name =
            module.constants[handle].name.take().and_then(|name| add(name, span, None, false));
    }
    for handle in module.global_variables.iter().map(|(handle, _)| handle).collect::<Vec<_>>() {
        let (variable, span) =
            (&module.global_variables[handle], module.global_variables.get_span(handle));
        let name = variable
            .name
            .as_deref()
            .or(module.types[variable.ty].name.as_deref().map(|name| name.trim_end_matches(BLOCK)))
            .unwrap_or_default()
            .to_owned();
        module.global_variables[handle].name =
            add(name, span, Shape::from_naga(module, variable.ty), false);
    }
    let functions: BTreeSet<_> = module.functions.iter().map(|(handle, _)| handle).collect();
    for handle in functions {
        let name = module.functions[handle].name.take().unwrap_or_default();
        // The one that naga calls `main` only starts the author's.
        let name = if name == "main" { "halflight_begin".to_owned() } else { name };
        module.functions[handle].name = add(name, module.functions.get_span(handle), None, true);
    }
    names
}
