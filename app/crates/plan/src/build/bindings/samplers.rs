//! Gives a variable its sampler, and checks that its textures can be filtered by it.

use halflight_compiler::{BindingKind, Diagnostic};
use wgpu_types::{self as wgt, TextureFormatFeatureFlags as Flags};

use super::{Resolved, Variable, material_slot};
use crate::build::rays;
use crate::manifest::{self, Address, Filter};
use crate::{Bound, Sampler};

impl Variable<'_> {
    /// The resource of the texture that this is the sampler half of, in GLSL.
    fn partner(&self) -> Option<&str> {
        let texture = self
            .binding
            .name
            .strip_suffix("_sampler")
            .filter(|_| self.program.location.file.is_glsl())?;
        Some(self.run.pass.bind.get(texture).map_or(texture, |view| &view.0.texture))
    }

    /// For GLSL's `sampler2D` and the like, where the manifest names no sampler.
    fn suited_to(&self, texture: &str, comparison: bool) -> Option<Sampler> {
        let view = self.run.resources.find(texture, false)?;
        let texture = self.run.resources.list[view.resource].texture()?;
        let format = texture.layout.format;
        let filters = comparison
            || format.has_color_aspect()
                && self.run.features(format).flags.contains(Flags::FILTERABLE);
        let filter = if filters { Filter::Linear } else { Filter::Nearest };
        let is_picture = texture.image.is_some() && !comparison;
        Some(Sampler {
            filter,
            mip_filter: filter,
            address: [if is_picture { Address::Repeat } else { Address::Clamp }; 3],
            compare: comparison.then_some(wgt::CompareFunction::LessEqual),
            anisotropy: 1,
        })
    }

    pub(super) fn sampler(&self, comparison: bool) -> Resolved {
        use wgt::SamplerBindingType::{Comparison, Filtering, NonFiltering};
        let (name, context) = (&self.wanted.texture, self.run.numbers.context);
        let partner =
            self.partner().filter(|_| !self.run.pass.bind.contains_key(&self.binding.name));
        let of_material =
            partner.and_then(|it| material_slot(it, "_texture")).filter(|_| self.run.draws_mesh());
        let sampler = match (
            context.manifest.samplers.get(name),
            self.material("_sampler").or(of_material),
        ) {
            (Some(written), _) => {
                sampler(written).map_err(|why| context.root.at("samplers").at(name).error(why))?
            }
            (None, Some(slot)) if !comparison => {
                return Ok((Bound::MaterialSampler(slot), wgt::BindingType::Sampler(Filtering)));
            }
            // If there is no such texture, its own variable says so.
            (None, _) if let Some(texture) = partner => {
                self.suited_to(texture, comparison).unwrap_or_default()
            }
            (None, _) if name == rays::SAMPLER => Sampler::default(),
            (None, _) if context.root.source.guest.is_some() => {
                let compare = comparison.then_some(wgt::CompareFunction::LessEqual);
                Sampler { address: [Address::Repeat; 3], compare, ..Default::default() }
            }
            (None, _) => {
                return Err(self.unknown("sampler", "samplers", context.manifest.samplers.keys()));
            }
        };
        self.require(comparison == sampler.compare.is_some(), || match comparison {
            true => format!("a `sampler_comparison` needs `{name}` to have a `compare`"),
            false => {
                format!("`{name}` has a `compare`, so its variable must be a `sampler_comparison`")
            }
        })?;

        let ty = if comparison {
            Comparison
        } else if sampler.filters() {
            Filtering
        } else {
            NonFiltering
        };
        Ok((Bound::Sampler(sampler), wgt::BindingType::Sampler(ty)))
    }

    pub(super) fn check_filtering(
        &self,
        entry: &wgt::BindGroupLayoutEntry,
        layout: &[wgt::BindGroupLayoutEntry],
    ) -> Result<(), Diagnostic> {
        let (BindingKind::Texture { samplers, .. }, wgt::BindingType::Texture { sample_type, .. }) =
            (&self.binding.kind, entry.ty)
        else {
            return Ok(());
        };
        let filters = |entry: &wgt::BindGroupLayoutEntry| {
            samplers.contains(&entry.binding)
                && entry.ty == wgt::BindingType::Sampler(wgt::SamplerBindingType::Filtering)
        };
        match layout.iter().position(filters) {
            Some(sampler)
                if sample_type != (wgt::TextureSampleType::Float { filterable: true }) =>
            {
                let (texture, sampler) =
                    (&self.wanted.texture, &self.program.code.bindings[sampler].name);
                Err(self
                    .error(format!(
                        "the format of `{texture}` cannot be filtered, but `{sampler}` filters it"
                    ))
                    .note("give the sampler `filter = \"nearest\"`"))
            }
            _ => Ok(()),
        }
    }
}

fn sampler(written: &manifest::Sampler) -> Result<Sampler, &'static str> {
    let address = |axis: usize| {
        written.address.0.get(axis).or(written.address.0.last()).copied().unwrap_or_default()
    };
    let sampler = Sampler {
        filter: written.filter,
        mip_filter: written.mip_filter.unwrap_or(written.filter),
        address: [0, 1, 2].map(address),
        compare: written.compare,
        anisotropy: written.anisotropy.unwrap_or(1),
    };
    match sampler.anisotropy {
        1 => Ok(sampler),
        2..=16 if (sampler.filter, sampler.mip_filter) == (Filter::Linear, Filter::Linear) => {
            Ok(sampler)
        }
        _ => Err("`anisotropy` is from 1 to 16, and above 1 it needs linear filters"),
    }
}
