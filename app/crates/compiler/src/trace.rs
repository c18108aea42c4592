//! What a traced program records of one pixel, vertex or invocation. The layout is `ir/trace.wgsl`'s.

use serde_json::Value as Json;

use crate::{Location, Scalar, Shape};

/// The names of a traced program's own bindings.
pub const PROBE: &str = "halflight_probe";
pub const RECORD: &str = "halflight_trace";
pub const SHOWN: &str = "halflight_shown";
/// Each word of a texel of [`SHOWN`] where the value was never reached.
pub const UNREACHED: u32 = 0x7fc0_dead;

pub const MAX_INVOCATIONS: usize = 64;
const MAX_NOTES: usize = 32768;
pub(crate) const MAX_FUNCTIONS: usize = 512;
/// Of a larger array or struct, so many scalars and vectors are recorded.
pub(crate) const MAX_LEAVES: usize = 32;
const ENDING_WORDS: usize = 24;
const HEADS: usize = 4 + MAX_INVOCATIONS * ENDING_WORDS;
const VALUES: usize = HEADS + MAX_NOTES;
const SLOT_BITS: u32 = 26;
/// The size of [`RECORD`].
pub const RECORD_BYTES: u64 = 4 * (VALUES + 4 * MAX_NOTES) as u64;

/// How an entry point is to be traced.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tracing {
    /// The key of the function whose values are recorded. In all others only a NaN is.
    pub function: String,
    pub outlet: Outlet,
}

/// Where each invocation leaves the value that is shown over the whole picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outlet {
    None,
    /// The fragment output at this location.
    Target(u32),
    /// The storage texture [`SHOWN`].
    Storage,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// `module::name`
    pub key: String,
    pub location: Location,
    /// All of its text.
    pub extent: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteKind {
    /// The start of a call. It has no value.
    Call,
    Argument,
    /// A declaration or an assignment.
    Variable,
    Return,
    Discard,
}

/// A scalar or vector within a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaf {
    /// Such as `.lights[2].color`; empty for the value itself.
    pub path: String,
    pub scalar: Scalar,
    pub count: usize,
}

/// A place in the code that has a value each time it runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Site<Place = Location> {
    pub name: String,
    pub kind: SiteKind,
    /// An index into [`Map::functions`].
    pub function: usize,
    pub location: Place,
    pub shape: Option<Shape>,
    pub leaves: Vec<Leaf>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// Those that the entry point can reach. It is the last.
    pub functions: Vec<Function>,
    /// Which of them is recorded.
    pub function: usize,
    pub sites: Vec<Site>,
}

/// One visit to a site.
#[derive(Clone, Debug, PartialEq)]
pub struct Visit {
    pub site: usize,
    /// Which call of the function it was in, from 0.
    pub call: usize,
    /// Of the site's leaves in turn.
    pub numbers: Vec<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Invocation {
    /// Which run of a repeated pass.
    pub run: u32,
    /// A fragment's own.
    pub depth: f32,
    /// The site at which it was discarded.
    pub discard: Option<usize>,
    /// Whether the depth test kept it out of the picture.
    pub is_hidden: bool,
    /// The first site, in any function, whose value held a NaN.
    pub first_nan: Option<usize>,
    /// For each function, whether it ran.
    pub called: Vec<bool>,
    pub calls: usize,
    pub visits: Vec<Visit>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub invocations: Vec<Invocation>,
    /// Whether there were more invocations or values than there is room for.
    pub is_cut_short: bool,
}

pub(crate) fn slot(site: usize, leaf: usize) -> u32 {
    (site * MAX_LEAVES + leaf) as u32
}

/// The contents of [`PROBE`]. `shown` is a site, one of its leaves, and which visit or else the last.
pub fn probe_words(at: [u32; 3], run: u32, shown: Option<(usize, usize, Option<u32>)>) -> [u32; 8] {
    let (slot, visit) =
        shown.map_or((u32::MAX, None), |(site, leaf, visit)| (slot(site, leaf), visit));
    [at[0], at[1], at[2], run, slot, visit.unwrap_or(u32::MAX), 0, 0]
}

impl Site {
    /// Each leaf with its part of a visit's numbers.
    pub fn split<'a>(
        &'a self,
        mut numbers: &'a [f64],
    ) -> impl Iterator<Item = (&'a Leaf, &'a [f64])> {
        self.leaves.iter().map_while(move |leaf| Some((leaf, numbers.split_off(..leaf.count)?)))
    }

    /// A value that was too large to record whole is a table of its first parts.
    pub fn to_json(&self, numbers: &[f64]) -> Json {
        match self.shape.as_ref().filter(|shape| shape.count() == numbers.len()) {
            Some(shape) => shape.to_json(numbers),
            None => Json::Object(
                self.split(numbers)
                    .map(|(leaf, part)| (leaf.path.clone(), leaf.shape().to_json(part)))
                    .collect(),
            ),
        }
    }
}

impl Leaf {
    pub fn shape(&self) -> Shape {
        if self.count == 1 {
            Shape::Scalar(self.scalar)
        } else {
            Shape::Vector(self.scalar, self.count)
        }
    }
}

impl Map {
    /// Reads the words of [`RECORD`].
    pub fn read(&self, words: &[u32]) -> Record {
        let (count, notes) = (words[0] as usize, words[1] as usize);
        let ending = |words: &[u32]| {
            let site = |word: u32| (word as usize).checked_sub(1);
            let is_called =
                |at: usize| at >= MAX_FUNCTIONS || (words[8 + at / 32] >> (at % 32)) & 1 == 1;
            Invocation {
                depth: f32::from_bits(words[2]),
                run: words[4],
                first_nan: site(words[5]),
                discard: site(words[6]),
                called: (0..self.functions.len()).map(is_called).collect(),
                ..Invocation::default()
            }
        };
        let mut invocations: Vec<_> =
            words[4..HEADS].chunks(ENDING_WORDS).take(count).map(ending).collect();
        for (head, value) in words[HEADS..VALUES].iter().zip(words[VALUES..].chunks(4)).take(notes)
        {
            let slot = (head % (1 << SLOT_BITS)) as usize;
            let (site, leaf) = (slot / MAX_LEAVES, slot % MAX_LEAVES);
            let invocation = &mut invocations[(head >> SLOT_BITS) as usize];
            let Some(part) = self.sites[site].leaves.get(leaf) else {
                invocation.calls += 1;
                continue;
            };
            if leaf == 0 {
                let call = invocation.calls.saturating_sub(1);
                invocation.visits.push(Visit { site, call, numbers: Vec::new() });
            }
            let numbers = value[..part.count].iter().map(|&word| part.scalar.from_word(word));
            invocation
                .visits
                .last_mut()
                .into_iter()
                .for_each(|visit| visit.numbers.extend(numbers.clone()));
        }
        Record { invocations, is_cut_short: count > MAX_INVOCATIONS || notes > MAX_NOTES }
    }
}
