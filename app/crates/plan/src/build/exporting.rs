//! A scene's shaders written out for an engine, and for WGSL a manifest that runs them as they were run.

use std::collections::BTreeMap;
use std::sync::Arc;

use halflight_compiler::export::{Exporter, FRAME, File, MATERIAL, Part, Target};
use halflight_compiler::{BindingKind, Catalogue, Diagnostic, Shader, Shape};
use serde_json::{Value as Json, json};
use toml::{Table, Value};

use super::{Build, numbers, uniforms};
use crate::asset::Image;
use crate::{Bound, Plan, Sampler, Stage};

pub struct Exported {
    pub files: Vec<File>,
    /// Each pass's name and files.
    pub passes: Vec<Json>,
    /// Its files are named as in the scene's own manifest, and the caller puts them beside it.
    pub manifest: Table,
    /// The textures that no file of the manifest gives, with their images.
    pub images: Vec<(String, Arc<Image>)>,
}

/// The table at `key`, which is made if need be.
pub fn table<'a>(within: &'a mut Table, key: &str) -> &'a mut Table {
    let value = within.entry(key).or_insert_with(|| Table::new().into());
    value.as_table_mut().expect("the manifest has been read as one")
}

impl Build {
    /// Of a build that gave a plan, from `manifest`.
    pub fn export(&self, manifest: &str, target: Target) -> Result<Exported, Diagnostic> {
        let (plan, catalogue) = self
            .plan
            .as_ref()
            .zip(self.catalogue.as_ref())
            .ok_or_else(|| Diagnostic::error("the scene has errors"))?;
        let mut manifest: Table =
            manifest.parse().map_err(|error| Diagnostic::error(format!("{error}")))?;
        ["defines", "constants", "uniforms"].into_iter().for_each(|key| _ = manifest.remove(key));
        numbers::write_in_constants(&mut manifest, catalogue, plan);
        let Some(Value::Array(mut passes)) = manifest.remove("passes") else {
            unreachable!("a plan has passes")
        };
        let mut exported =
            Exported { files: Vec::new(), passes: Vec::new(), manifest, images: Vec::new() };
        let mut exporter = Exporter::new(target, catalogue);
        let stages: Vec<_> = self.shaders.iter().zip(&self.entries).collect();
        for (stages, written) in stages
            .chunk_by(|(_, a), (_, b)| a.0 == b.0)
            .zip(passes.iter_mut().filter_map(Value::as_table_mut))
        {
            let (index, first) = (stages[0].1.0, exported.files.len());
            let pass = &plan.passes[index];
            ["defines", "prelude", "vertex", "compute"]
                .into_iter()
                .for_each(|key| _ = written.remove(key));
            written.extend([("name".to_owned(), pass.name.clone().into())]);
            written.extend((!pass.is_compute).then(|| ("fragment".to_owned(), "none".into())));

            exporter.free_bindings();
            // The last stage's shader has the pass's name, and the first choice of bindings.
            for (nth, together) in
                stages.chunk_by(|(a, _), (b, _)| Shader::is_same(a, b)).rev().enumerate()
            {
                let entries: Vec<_> =
                    together.iter().map(|(_, (_, entry))| entry.clone()).collect();
                let title =
                    if nth == 0 { pass.name.clone() } else { format!("{} vertex", pass.name) };
                let files = exporter.write(together[0].0, Part::Entries(&entries), &title)?;
                for (entry, file) in entries.iter().filter_map(|entry| {
                    Some((entry, files.iter().find(|it| it.entries.contains_key(&entry.name))?))
                }) {
                    let mut place = Table::from_iter([(
                        "entry".to_owned(),
                        file.entries[&entry.name].clone().into(),
                    )]);
                    match nth {
                        0 => written.insert("shader".to_owned(), file.name.clone().into()),
                        _ => place.insert("shader".to_owned(), file.name.clone().into()),
                    };
                    let place = if nth == 0 {
                        place.remove("entry").expect("it was just put in")
                    } else {
                        place.into()
                    };
                    written.insert(format!("{:?}", entry.stage).to_lowercase(), place);
                    let steps = plan.steps.iter().filter(|step| step.pass == index).take(1);
                    for stage in steps
                        .flat_map(|step| &step.stages)
                        .filter(|it| it.program.code.stage == entry.stage)
                    {
                        exported.bind(written, stage, file, catalogue);
                    }
                }
                exported.files.extend(files);
            }
            exported.passes.push(json!({ "name": pass.name, "files": Vec::from_iter(exported.files[first..].iter().map(|file| &file.name)) }));
        }
        exported.describe_textures(plan);
        // With the values written in, one that is off stays off.
        let active = passes
            .into_iter()
            .zip(&plan.passes)
            .filter(|(_, pass)| pass.is_active)
            .map(|(written, _)| written);
        let output = Some(&plan.resources[plan.output].name).filter(|name| {
            exported.manifest.get("textures").is_some_and(|all| all.get(name).is_some())
        });
        exported.manifest.extend(output.map(|name| ("output".to_owned(), name.clone().into())));
        exported.manifest.insert("passes".to_owned(), Vec::from_iter(active).into());
        Ok(exported)
    }
}

impl Exported {
    /// Spells out what a stage's variables were given without the manifest's saying so.
    fn bind(&mut self, pass: &mut Table, stage: &Stage, file: &File, catalogue: &Catalogue) {
        let variables =
            stage.program.code.bindings.iter().zip(&stage.bound).zip(&stage.program.variables);
        for ((binding, bound), (key, _)) in
            variables.filter_map(|(it, variable)| Some((it, variable.as_ref()?)))
        {
            let Some(name) =
                file.resources.get(key).filter(|name| ![FRAME, MATERIAL].contains(&name.as_str()))
            else {
                continue;
            };
            let given = pass.get("bind").and_then(|bind| bind.get(&binding.name)).cloned();
            let resource = match (bound, &binding.kind) {
                (Bound::Uniform { fills, .. }, BindingKind::Uniform { shape: Some(shape), .. }) => {
                    let own = format!("{}::{name}", file.name.trim_end_matches(".wgsl"));
                    self.uniform([key, &own], shape, fills, catalogue);
                    continue;
                }
                (Bound::Sampler(sampler), _)
                    if given.is_none()
                        && self
                            .manifest
                            .get("samplers")
                            .is_none_or(|all| all.get(&binding.name).is_none()) =>
                {
                    let own = format!("{}_{name}", file.name.trim_end_matches(".wgsl"));
                    table(&mut self.manifest, "samplers")
                        .insert(own.clone(), sampler.to_toml().into());
                    own.into()
                }
                (Bound::MaterialSampler(slot), _) => format!("{}_sampler", slot.name()).into(),
                _ => given.unwrap_or_else(|| binding.name.clone().into()),
            };
            if resource.as_str() != Some(name) {
                table(pass, "bind").insert(name.clone(), resource);
            }
        }
    }

    fn uniform(
        &mut self,
        [key, own]: [&str; 2],
        shape: &Shape,
        fills: &[crate::Fill],
        catalogue: &Catalogue,
    ) {
        let values: BTreeMap<_, _> =
            fills.iter().map(|fill| (fill.offset, fill.value.name())).collect();
        for leaf in uniforms::leaves(shape) {
            let constant = catalogue
                .get(&format!("{key}{}", leaf.path))
                .filter(|it| it.value != it.shape.neutral());
            let (section, value) = match (values.get(&leaf.offset), constant) {
                (Some(&name), _) => ("uniforms", Some(name.into())),
                (None, constant) => (
                    "constants",
                    constant.and_then(|it| Value::try_from(it.shape.to_json(&it.value)).ok()),
                ),
            };
            value.into_iter().for_each(|value| {
                _ = table(&mut self.manifest, section).insert(format!("{own}{}", leaf.path), value)
            });
        }
    }

    fn describe_textures(&mut self, plan: &Plan) {
        for resource in plan.resources.iter().filter(|resource| resource.is_listed()) {
            let Some(texture) = resource.texture() else { continue };
            let Some(is_srgb) = texture
                .image
                .as_ref()
                .map(|(_, is_srgb)| *is_srgb)
                .or(texture.is_encoded.then_some(true))
            else {
                continue;
            };
            let written = table(table(&mut self.manifest, "textures"), &resource.name);
            if let Some((image, _)) = texture.image.as_ref().filter(|_| written.is_empty()) {
                let dimension = Value::try_from(texture.layout.dimension).ok();
                written.extend(dimension.map(|dimension| ("dimension".to_owned(), dimension)));
                let is_own_format = !texture.layout.format.is_srgb()
                    && texture.layout.format.sample_type(None, None).is_some_and(|it| {
                        !matches!(it, wgpu_types::TextureSampleType::Float { .. })
                    });
                written.extend(
                    is_own_format
                        .then(|| ("format".to_owned(), texture.layout.format_name().into())),
                );
                self.images.push((resource.name.clone(), image.clone()));
            }
            written
                .insert("color_space".to_owned(), if is_srgb { "srgb" } else { "linear" }.into());
        }
    }
}

impl Sampler {
    fn to_toml(self) -> Table {
        let entries = [
            ("filter", Value::try_from(self.filter)),
            ("address", Value::try_from(self.address)),
            ("compare", Value::try_from(self.compare)),
        ];
        entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value.ok()?))).collect()
    }
}
