//! Asks a plan to trace one pixel, vertex or invocation of a pass.

use std::sync::Arc;

use halflight_compiler::trace::Map;

use crate::View;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// From 0 to 1 across what the pass writes, from the top left.
    Pixel([f64; 2]),
    Vertex {
        index: u32,
        instance: u32,
    },
    /// A compute pass's `global_invocation_id`.
    Invocation([u32; 3]),
}

/// A value of the traced function, by what survives an edit to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shown {
    /// Such as `hit.normal`.
    pub path: String,
    /// Which of the function's places with that name, from 0; `None` for the last.
    pub place: Option<usize>,
    /// Which time that it runs, from 0; `None` for the last.
    pub visit: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    pub subject: Subject,
    /// `None` for the last one that can reach the function.
    pub pass: Option<String>,
    /// A key or a bare name; `None` for the entry point.
    pub function: Option<String>,
    /// Of a repeated pass. `None` for the one that writes the most.
    pub run: Option<u32>,
    pub shown: Option<Shown>,
}

/// How a plan answers its [`Probe`].
#[derive(Clone, Debug)]
pub struct Probed {
    pub pass: usize,
    /// The passes that can reach the function, in order.
    pub candidates: Vec<usize>,
    /// The index of each of the pass's runs, and whether it is traced.
    pub runs: Vec<(u32, bool)>,
    /// What the subject is in this pass: a texel, a vertex and its instance, or an invocation.
    pub at: [u32; 3],
    pub stage: naga::ShaderStage,
    pub map: Arc<Map>,
    /// The buffer that the record is in.
    pub record: usize,
    /// The texture of the shown value, if the pass has room for one.
    pub outlet: Option<usize>,
    /// The site and the leaf of the shown value.
    pub shown: Option<(usize, usize)>,
    /// What the fragments' own depths are tested against, and whether less is nearer.
    pub depth_test: Option<(View, bool)>,
}

impl Shown {
    /// Each value of the traced function that can be shown: its path, site and leaf.
    pub fn choices(map: &Map) -> impl Iterator<Item = (String, usize, usize)> {
        let sites = map.sites.iter().enumerate().filter(|(_, site)| site.function == map.function);
        sites.flat_map(|(index, site)| {
            site.leaves
                .iter()
                .enumerate()
                .map(move |(at, leaf)| (format!("{}{}", site.name, leaf.path), index, at))
        })
    }

    /// Of one of [`Self::choices`].
    pub fn new(map: &Map, site: usize, leaf: usize, visit: Option<u32>) -> Self {
        let path = format!("{}{}", map.sites[site].name, map.sites[site].leaves[leaf].path);
        let place =
            Self::choices(map).filter(|(other, at, _)| *other == path && *at < site).count();
        Self { path, place: Some(place), visit }
    }

    pub(crate) fn find(&self, map: &Map) -> Option<(usize, usize)> {
        let named = Self::choices(map).filter(|(path, ..)| *path == self.path);
        let found = named.take(self.place.map_or(usize::MAX, |place| place + 1)).last();
        found.map(|(_, site, leaf)| (site, leaf))
    }
}
