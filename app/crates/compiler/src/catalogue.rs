//! Every value of a scene: what it is called, what the source says, and what it is set to.

mod listing;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use crate::compiler::Cache;
use crate::wgsl::evaluate::Values;
use crate::wgsl::link::Initializers;
use crate::wgsl::unit::{ItemId, Unit};
use crate::{
    Compiler, Diagnostic, Hints, Import, Layer, Location, Setting, Shader, Shape, Sources,
    did_you_mean,
};
use listing::Listing;

/// The name of a setting that is for all uniforms.
const EVERY_UNIFORM: &str = "*";

pub(crate) type Listings = Cache<Result<Arc<Listing>, Diagnostic>>;

/// The uniforms, and fields of uniforms, that are filled in without the user: each a key or a bare
/// name, such as `halflight::frame::frame` or `view.time`.
pub type Supplied = BTreeSet<String>;

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// A `const` or `override` with a value of its own, written in these bytes of its file.
    Source { initializer: Option<Range<usize>> },
    /// A constant that is computed from others.
    Derived,
    /// A field of a uniform that nothing supplies.
    Uniform,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Constant {
    /// `module::NAME`
    pub key: String,
    pub name: String,
    pub module: String,
    pub shape: Shape,
    pub origin: Origin,
    pub hints: Hints,
    pub location: Location,
    /// Counted from 1.
    pub line: usize,
    /// What the source says.
    pub source: Vec<f64>,
    /// What the source and the manifest say.
    pub default: Vec<f64>,
    pub value: Vec<f64>,
}

impl Constant {
    pub fn is_editable(&self) -> bool {
        self.origin != Origin::Derived && !self.hints.fixed
    }

    pub fn is_changed(&self) -> bool {
        self.is_editable() && self.value != self.default
    }

    /// The numbers that a given value stands for, or why it does not fit.
    pub fn read(&self, given: &crate::Given) -> Result<Vec<f64>, String> {
        given.read(&self.shape, &self.hints)
    }

    pub fn range(&self) -> Option<crate::Range> {
        self.hints.range_for(&self.shape, &self.default)
    }

    /// Whether `name` is its key, its bare name, or the end of its key from some `::` on.
    pub fn answers_to(&self, name: &str) -> bool {
        let full = format!("::{}::{}", self.module, self.name);
        self.key == name || full.strip_suffix(name).is_some_and(|rest| rest.ends_with("::"))
    }

    /// The form that `constants --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!({
            "name": self.name,
            "key": self.key,
            "module": self.module,
            "type": self.shape.to_string(),
            "value": self.shape.to_json(&self.value),
            "default": self.shape.to_json(&self.default),
            "range": self.range().map(|range| [range.min, range.max]),
            "doc": self.hints.doc,
            "file": self.location.file.name,
            "line": self.line,
            "editable": self.is_editable(),
        })
    }
}

/// A unit with the values that it is compiled under.
#[derive(Debug)]
pub(crate) struct Bound {
    pub unit: Arc<Unit>,
    pub digest: u64,
    pub initializers: Initializers,
    pub values: Values,
    pub editable: BTreeSet<ItemId>,
}

#[derive(Debug, Default)]
pub struct Catalogue {
    /// By module: the scene's own first, and shaders before what they import. Within a module, in the order of the file.
    pub constants: Vec<Arc<Constant>>,
    /// Settings that do not fit, and annotations that are not understood.
    pub diagnostics: Vec<Diagnostic>,
    /// The keys of the settings that gave way to a value edited in the file.
    pub superseded: Vec<String>,
    /// The names of the window's settings that fit no constant.
    pub leftovers: Vec<String>,
    gathered: Arc<Gathered>,
    bounds: HashMap<u64, Arc<Bound>>,
}

/// The constants of all listings, as their sources give them.
#[derive(Debug, Default)]
pub(crate) struct Gathered {
    constants: Vec<Arc<Constant>>,
    warnings: Vec<Diagnostic>,
    by_key: HashMap<String, usize>,
    /// For each listing, which of the constants each of its entries is.
    indices: Vec<Vec<usize>>,
}

impl Gathered {
    fn new(listings: &[Arc<Listing>]) -> Self {
        let (mut gathered, mut seen) = (Self::default(), HashSet::new());
        for listing in listings {
            let fresh = listing.entries.iter().filter(|(_, constant)| seen.insert(&constant.key));
            gathered.constants.extend(fresh.map(|(_, constant)| constant.clone()));
            for warning in &listing.warnings {
                if !gathered.warnings.contains(warning) {
                    gathered.warnings.push(warning.clone());
                }
            }
        }
        let roots =
            listings.iter().map(|listing| &listing.unit.modules[listing.unit.root()].scan.module);
        let roots: HashSet<_> = roots.collect();
        let mut order =
            Vec::from_iter(gathered.constants.iter().map(|c| {
                ((!c.location.file.own, !roots.contains(&c.module), &c.module, c.line), c)
            }));
        order.sort_by_key(|(place, _)| *place);
        gathered.constants = order.into_iter().map(|(_, constant)| constant.clone()).collect();
        gathered.by_key =
            gathered.constants.iter().enumerate().map(|(i, c)| (c.key.clone(), i)).collect();
        let indices = |listing: &Arc<Listing>| {
            listing.entries.iter().map(|(_, it)| gathered.by_key[&it.key]).collect()
        };
        gathered.indices = listings.iter().map(indices).collect();
        gathered
    }
}

impl Catalogue {
    pub(crate) fn new(
        compiler: &mut Compiler,
        sources: &mut dyn Sources,
        shaders: &[Shader],
        named: &[String],
        supplied: &Supplied,
        settings: &[Setting],
    ) -> Result<Self, Diagnostic> {
        let (mut seen, mut order, asked) =
            (HashSet::new(), Vec::new(), crate::digest(&(named, supplied)));
        for Shader { unit, .. } in shaders.iter().filter(|shader| seen.insert(shader.unit.digest)) {
            let key = crate::digest(&(unit.digest, asked));
            let list =
                || Listing::new(&mut compiler.evaluator, unit, named, supplied).map(Arc::new);
            order.push(compiler.listings.get(key, list).clone()?);
        }
        let key = crate::digest(&(
            Vec::from_iter(order.iter().map(|listing| listing.unit.digest)),
            asked,
        ));
        let gathered = compiler.gathered.get(key, || Arc::new(Gathered::new(&order))).clone();
        let mut catalogue = Self {
            constants: gathered.constants.clone(),
            diagnostics: gathered.warnings.clone(),
            gathered: gathered.clone(),
            ..Self::default()
        };
        for setting in settings {
            if let Err(message) = catalogue.apply(setting, compiler, sources, shaders)
                && setting.layer != Layer::Host
            {
                let mut diagnostic = Diagnostic::error(message).at(setting.location.clone());
                if setting.layer == Layer::Window {
                    diagnostic.severity = crate::Severity::Warning;
                    catalogue.leftovers.push(setting.name.clone());
                }
                catalogue.diagnostics.push(diagnostic);
            }
        }
        // In reverse, so that a derived constant ends up with the first shader's value.
        for (listing, indices) in order.iter().zip(&gathered.indices).rev() {
            catalogue.bind(compiler, listing, indices)?;
        }
        Ok(catalogue)
    }

    pub fn get(&self, key: &str) -> Option<&Constant> {
        self.gathered.by_key.get(key).map(|&index| &*self.constants[index])
    }

    fn position(&self, name: &str) -> Result<Option<usize>, String> {
        if let Some(&index) = self.gathered.by_key.get(name) {
            return Ok(Some(index));
        }
        let last = name.rsplit("::").next().unwrap_or(name);
        let matches = |&index: &usize| {
            self.constants[index].name == last && self.constants[index].answers_to(name)
        };
        match (0..self.constants.len()).filter(matches).collect::<Vec<_>>().as_slice() {
            [] => Ok(None),
            [index] => Ok(Some(*index)),
            several => {
                let keys: Vec<_> =
                    several.iter().map(|&i| self.constants[i].key.as_str()).collect();
                Err(format!("`{name}` is ambiguous; write one of: {}", keys.join(", ")))
            }
        }
    }

    /// The constant with this key or bare name.
    pub fn find(&self, name: &str) -> Result<&Constant, String> {
        self.position(name)?.map(|index| &*self.constants[index]).ok_or_else(|| self.unknown(name))
    }

    fn unknown(&self, name: &str) -> String {
        let known =
            self.constants.iter().map(|c| if name.contains("::") { &c.key } else { &c.name });
        format!("there is no constant `{name}`{}", did_you_mean(name, known))
    }

    fn apply(
        &mut self,
        setting: &Setting,
        compiler: &mut Compiler,
        sources: &mut dyn Sources,
        shaders: &[Shader],
    ) -> Result<(), String> {
        let name = &setting.name;
        if name == EVERY_UNIFORM {
            return self.fill_uniforms(setting);
        }
        let Some(index) = self.position(name)? else {
            let inactive = self.is_inactive(name, compiler, sources, shaders);
            return if inactive { Ok(()) } else { Err(self.unknown(name)) };
        };
        let constant = Arc::make_mut(&mut self.constants[index]);
        if setting.over.as_ref().is_some_and(|over| *over != constant.source) {
            self.superseded.push(constant.key.clone());
            return Ok(());
        }
        if constant.origin == Origin::Derived {
            return Err(format!("`{name}` is computed from other constants; set those"));
        }
        if constant.hints.fixed {
            return Err(format!("`{name}` is marked `@fixed`"));
        }
        constant.value = constant.read(&setting.value).map_err(|why| format!("`{name}`: {why}"))?;
        if setting.layer.is_default() {
            constant.default.clone_from(&constant.value);
        }
        Ok(())
    }

    /// Gives a number to each float scalar and vector of the uniforms that has no `@default`.
    fn fill_uniforms(&mut self, setting: &Setting) -> Result<(), String> {
        let number = setting.value.read(&Shape::Scalar(crate::Scalar::F32), &Hints::default())?[0];
        for constant in self
            .constants
            .iter_mut()
            .filter(|it| it.origin == Origin::Uniform && it.hints.default.is_none())
        {
            if matches!(constant.shape, Shape::Scalar(scalar) | Shape::Vector(scalar, _) if scalar.is_float())
            {
                let constant = Arc::make_mut(constant);
                constant.value.fill(number);
                constant
                    .default
                    .iter_mut()
                    .filter(|_| setting.layer.is_default())
                    .for_each(|it| *it = number);
            }
        }
        Ok(())
    }

    /// Whether `name` is declared, though nothing reaches it under the present defines.
    fn is_inactive(
        &self,
        name: &str,
        compiler: &mut Compiler,
        sources: &mut dyn Sources,
        shaders: &[Shader],
    ) -> bool {
        let (module, last) = name.rsplit_once("::").unwrap_or(("", name));
        let (variable, field) = last.split_once('.').unzip();
        let variable = variable.unwrap_or(last);
        // A uniform that is in use has all its fields listed.
        if field.is_some()
            && self.constants.iter().any(|c| c.name.split('.').next() == Some(variable))
        {
            return false;
        }
        let modules = shaders.iter().flat_map(|shader| &shader.unit.modules);
        let mut scans: Vec<_> = modules.map(|module| module.scan.clone()).collect();
        if !module.is_empty() {
            scans.retain(|scan| format!("::{}", scan.module).ends_with(&format!("::{module}")));
            if scans.is_empty() {
                let file = sources.shader(&Import::Module(module.to_owned()), None).ok().flatten();
                scans.extend(file.and_then(|file| compiler.loader.scan(&file).ok()));
            }
        }
        let mut declarations = scans.iter().flat_map(|scan| &scan.declarations);
        declarations.any(|declared| {
            (declared.key == variable || declared.name == variable)
                && declared.is_constant == field.is_none()
        })
    }

    /// Gives one unit the values that have been set, and reads back the constants that follow them.
    fn bind(
        &mut self,
        compiler: &mut Compiler,
        listing: &Listing,
        indices: &[usize],
    ) -> Result<(), Diagnostic> {
        let unit = &listing.unit;
        let mut changed = Vec::new();
        for ((id, declared), &index) in listing.entries.iter().zip(indices) {
            let set = &self.constants[index];
            if matches!(declared.origin, Origin::Source { .. })
                && set.value != set.source
                && set.shape == declared.shape
            {
                changed.push((*id, set));
            }
        }
        let bits =
            changed.iter().flat_map(|(id, set)| set.value.iter().map(|it| (*id, it.to_bits())));
        let digest = crate::digest(&(unit.digest, Vec::from_iter(bits), listing.entries.len()));
        let bind = || {
            let mut initializers = listing.initializers.clone();
            initializers.extend(changed.into_iter().map(|(id, set)| {
                (id, set.shape.expression(&set.value, !listing.values[&id].is_abstract))
            }));
            let values = compiler.evaluator.evaluate(unit, &listing.reached, &initializers)?;
            let editable = listing
                .entries
                .iter()
                .filter(|(_, c)| c.is_editable() && c.origin != Origin::Uniform);
            let editable = editable.map(|(id, _)| *id).collect();
            Ok(Arc::new(Bound { unit: unit.clone(), digest, initializers, values, editable }))
        };
        let bound = compiler.bounds.get(digest, bind).clone()?;
        for ((id, _), &index) in
            listing.entries.iter().zip(indices).filter(|((_, c), _)| c.origin == Origin::Derived)
        {
            let old = &self.constants[index];
            if let Some(value) = bound
                .values
                .get(id)
                .filter(|it| (&it.shape, &it.numbers) != (&old.shape, &old.value))
            {
                let constant = Arc::make_mut(&mut self.constants[index]);
                (constant.shape, constant.value) = (value.shape.clone(), value.numbers.clone());
            }
        }
        self.bounds.insert(unit.digest, bound);
        Ok(())
    }

    pub(crate) fn bound(&self, shader: &Shader) -> &Bound {
        &self.bounds[&shader.unit.digest]
    }
}
