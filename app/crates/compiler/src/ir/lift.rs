//! Finds the literals that differ between two parses, and turns literals into loads.

use std::collections::{BTreeSet, HashMap};

use naga::{Arena, Expression, Function, Handle, Literal, Module, Span, Statement};

use super::{functions_mut, literal, prepend, support};

/// A function's literals that a load can stand in for.
#[derive(Debug)]
struct Literals {
    function: String,
    /// Each with the vector or other composite that it is a direct part of, if any.
    values: Vec<(Literal, Option<usize>)>,
}

/// A module split into its literals and everything else.
#[derive(Debug)]
pub struct Outline {
    /// Equal for modules that differ only in literals and in the names of locals.
    pub digest: u64,
    functions: Vec<Literals>,
}

/// Names a literal in a way that survives edits to other functions.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    function: String,
    /// How many literals the function has.
    among: usize,
    index: usize,
}

pub type Sites = BTreeSet<Site>;

fn word(literal: Literal) -> Option<u32> {
    match literal {
        Literal::F32(number) => Some(number.to_bits()),
        Literal::I32(number) => Some(number as u32),
        Literal::U32(number) => Some(number),
        Literal::Bool(flag) => Some(flag.into()),
        _ => None,
    }
}

fn parts(expression: &Expression) -> &[Handle<Expression>] {
    match expression {
        Expression::Compose { components, .. } => components,
        Expression::Splat { value, .. } => std::slice::from_ref(value),
        _ => &[],
    }
}

/// The function's literals, less those that must stay constant: texel offsets and lane numbers.
fn liftable(function: &Function) -> Vec<(Handle<Expression>, Literal)> {
    let mut pending = Vec::new();
    for (_, expression) in function.expressions.iter() {
        if let Expression::ImageSample { offset: Some(offset), .. } = expression {
            pending.push(*offset);
        }
    }
    super::guard::visit(&function.body, &mut |statement| {
        use naga::GatherMode::{Broadcast, QuadBroadcast};
        if let Statement::SubgroupGather { mode: Broadcast(lane) | QuadBroadcast(lane), .. } =
            statement
        {
            pending.push(*lane);
        }
    });
    let mut fixed = BTreeSet::new();
    while let Some(handle) = pending.pop() {
        fixed.insert(handle);
        pending.extend(parts(&function.expressions[handle]));
    }
    let literal = |(handle, expression): (_, &Expression)| match *expression {
        Expression::Literal(value) if word(value).is_some() && !fixed.contains(&handle) => {
            Some((handle, value))
        }
        _ => None,
    };
    function.expressions.iter().filter_map(literal).collect()
}

impl Outline {
    pub fn new(module: &Module) -> Self {
        let mut blank = module.clone();
        let mut functions = Vec::new();
        for function in functions_mut(&mut blank) {
            let mut wholes = HashMap::new();
            for (whole, expression) in function.expressions.iter() {
                wholes.extend(parts(expression).iter().map(|&part| (part, whole.index())));
            }
            let mut values = Vec::new();
            for (handle, value) in liftable(function) {
                values.push((value, wholes.get(&handle).copied()));
                let zero = Literal::zero(value.scalar()).unwrap_or(value);
                function.expressions[handle] = Expression::Literal(zero);
            }
            function.named_expressions.clear();
            function.local_variables.iter_mut().for_each(|(_, local)| local.name = None);
            functions
                .push(Literals { function: function.name.clone().unwrap_or_default(), values });
        }
        naga::compact::compact(&mut blank, naga::compact::KeepUnused::No);
        let bytes = postcard::to_allocvec(&blank).expect("a naga module serializes");
        Self { digest: crate::digest(&bytes), functions }
    }

    /// The literals that `other`, which has the same digest, has other values for. A literal brings
    /// the rest of its vector along, since the next edit is likely to be there.
    pub fn differences(&self, other: &Self) -> Sites {
        let mut sites = Sites::new();
        for (ours, theirs) in self.functions.iter().zip(&other.functions) {
            let differs = |&index: &usize| {
                theirs
                    .values
                    .get(index)
                    .is_some_and(|other| word(other.0) != word(ours.values[index].0))
            };
            let among = ours.values.len();
            let changed: BTreeSet<_> = (0..among).filter(differs).collect();
            let wholes: BTreeSet<_> = changed.iter().filter_map(|&i| ours.values[i].1).collect();
            let is_site = |index: &usize| {
                changed.contains(index)
                    || ours.values[*index].1.is_some_and(|w| wholes.contains(&w))
            };
            let site = |index| Site { function: ours.function.clone(), among, index };
            sites.extend((0..among).filter(is_site).map(site));
        }
        sites
    }

    /// Each literal in order, with whether it is among `sites`.
    fn marked(&self, sites: &Sites) -> impl Iterator<Item = (Literal, bool)> {
        self.functions.iter().flat_map(move |literals| {
            let among = literals.values.len();
            let mut site = Site { function: literals.function.clone(), among, index: 0 };
            literals.values.iter().enumerate().map(move |(index, &(value, _))| {
                site.index = index;
                (value, sites.contains(&site))
            })
        })
    }

    /// Appends the values at `sites` to `words`, as far as there is room. Returns where in `words`
    /// each literal went, and a digest of the code that lifting them gives.
    pub fn place(&self, sites: &Sites, words: &mut Vec<u32>) -> (Vec<Option<u32>>, u64) {
        let mut places = Vec::new();
        let mut baked = Vec::new();
        for (value, is_site) in self.marked(sites) {
            let lifted = is_site && words.len() < super::MAX_WORDS;
            places.push(lifted.then_some(words.len() as u32));
            if lifted { &mut *words } else { &mut baked }.extend(word(value));
        }
        let digest = crate::digest(&(self.digest, &places, baked));
        (places, digest)
    }

    /// Forgets the sites of functions that are gone or have changed.
    pub fn retain_known(&self, sites: &mut Sites) {
        let counts: HashMap<_, _> =
            self.functions.iter().map(|f| (&f.function, f.values.len())).collect();
        sites.retain(|site| counts.get(&site.function) == Some(&site.among));
    }
}

/// Replaces each literal that has a place by a load of that word at the top of its function.
pub fn lift(module: &mut Module, places: &[Option<u32>]) {
    let [as_f32, as_i32, as_u32, as_bool] =
        ["halflight_f32", "halflight_i32", "halflight_u32", "halflight_bool"]
            .map(|name| support(module, name));
    let mut places = places.iter();
    for function in functions_mut(module) {
        let mut prologue = Vec::new();
        for ((handle, value), place) in liftable(function).into_iter().zip(&mut places) {
            let Some(place) = *place else { continue };
            let getter = match value {
                Literal::F32(_) => as_f32,
                Literal::I32(_) => as_i32,
                Literal::U32(_) => as_u32,
                _ => as_bool,
            };
            // A call's result, like a literal, has no operands and is never emitted, so it can take
            // the literal's handle and nothing else has to move.
            function.expressions[handle] = Expression::CallResult(getter);
            let arguments = vec![literal(&mut function.expressions, Literal::U32(place))];
            prologue.push(Statement::Call { function: getter, arguments, result: Some(handle) });
        }
        begin_with_calls(function, prologue);
    }
}

/// Puts calls whose results have taken the place of constants at the top of the function.
pub(super) fn begin_with_calls(function: &mut Function, mut prologue: Vec<Statement>) {
    if prologue.is_empty() {
        return;
    }
    // A variable's initializer must be constant: where it no longer is, it becomes a store.
    let expressions = &mut function.expressions;
    for (variable, local) in function.local_variables.iter_mut() {
        if let Some(init) = local.init.take_if(|init| is_lifted(expressions, *init)) {
            let value = emit_copy(expressions, init, &mut prologue);
            let pointer = expressions.append(Expression::LocalVariable(variable), Span::UNDEFINED);
            prologue.push(Statement::Store { pointer, value });
        }
    }
    prepend(&mut function.body, prologue);
}

fn is_lifted(expressions: &Arena<Expression>, handle: Handle<Expression>) -> bool {
    matches!(expressions[handle], Expression::CallResult(_))
        || parts(&expressions[handle]).iter().any(|&part| is_lifted(expressions, part))
}

/// A copy of a composite that is in scope from the top of the function.
fn emit_copy(
    expressions: &mut Arena<Expression>,
    handle: Handle<Expression>,
    prologue: &mut Vec<Statement>,
) -> Handle<Expression> {
    let mut copy = expressions[handle].clone();
    let parts = match &mut copy {
        Expression::Compose { components, .. } => components.as_mut_slice(),
        Expression::Splat { value, .. } => std::slice::from_mut(value),
        _ => return handle,
    };
    for part in parts {
        *part = emit_copy(expressions, *part, prologue);
    }
    let copy = expressions.append(copy, Span::UNDEFINED);
    prologue.push(Statement::Emit(naga::Range::new_from_bounds(copy, copy)));
    copy
}
