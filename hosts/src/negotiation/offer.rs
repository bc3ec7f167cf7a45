//! What an adapter has, what a module needs of it, and the deal between the two.

use super::request::Request;
use std::collections::{BTreeMap, BTreeSet};
use typeshade_artifact::Needs;
use typeshade_artifact::needs::Language;
use typeshade_core::{Code, Diagnostic, Error, Report};

/// Which device this is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Adapter {
    /// The hardware, as its driver names it. A browser may leave this empty.
    pub name: String,
    /// The graphics API, such as `Vulkan` or `WebGL 2.0`.
    pub api: String,
    /// The driver and its version, where that is known.
    pub driver: String,
}

impl Adapter {
    /// Whether its GL may read a texture before a pass has drawn it. Mesa 22's llvmpipe does, if a
    /// pass before that one sampled the texture.
    pub(crate) fn races_with_passes(&self) -> bool {
        // WebKit gives every driver this name, so on Linux it may be llvmpipe.
        #[cfg(target_arch = "wasm32")]
        if self.name == "Apple GPU" {
            return crate::support::browser::is_on_linux();
        }
        self.name.contains("llvmpipe") && self.api != "Vulkan"
    }
}

impl std::fmt::Display for Adapter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = if self.name.is_empty() { "the adapter" } else { &self.name };
        write!(f, "{name} on {}", self.api)
    }
}

/// The features and limits that an adapter or a device has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Abilities {
    /// WebGPU's features.
    pub features: BTreeSet<&'static str>,
    /// What WebGPU has no feature for: GL's extensions, and the parts of WebGPU's core that an older
    /// API may lack. Nothing here is asked for.
    pub extensions: BTreeSet<&'static str>,
    /// WebGPU's limits.
    pub limits: BTreeMap<&'static str, u64>,
}

/// An adapter or a device, as its host describes it.
#[derive(Clone, Debug)]
pub struct Offer {
    /// Which it is.
    pub adapter: Adapter,
    /// All that it has.
    pub has: Abilities,
    /// The language that its host compiles.
    pub language: Language,
}

/// Whether one value of a limit allows all that another does. A lower alignment allows more.
pub(crate) fn covers(limit: &str, value: u64, other: u64) -> bool {
    if limit.starts_with("min") { value <= other } else { value >= other }
}

impl Offer {
    /// Fails with one diagnostic that names all that `who` needs and this lacks.
    pub(crate) fn meets(&self, who: &str, needs: &Needs) -> Result<(), Error> {
        let has = &self.has;
        let sets = [(&needs.features, &has.features), (&needs.extensions, &has.extensions)];
        let names = sets
            .into_iter()
            .flat_map(|(needs, has)| needs.iter().filter(|name| !has.contains(name.as_str())));
        let limits = needs.limits.iter().filter_map(|(name, needed)| {
            let allowed = has.limits.get(name.as_str()).copied().unwrap_or(0);
            (allowed < *needed).then(|| format!("a `{name}` of {needed} (it allows {allowed})"))
        });
        let missing: Vec<_> = names.map(|name| format!("`{name}`")).chain(limits).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let message = format!("{} lacks {}, which {who} needs", self.adapter, missing.join(", "));
        Err(Diagnostic::new(Code::DeviceLacks, message)
            .help("run a fallback module on this device")
            .into())
    }

    /// All that a request needs. Fails with all of it that this lacks.
    pub(crate) fn required_by(&self, request: &Request) -> Result<Vec<Needs>, Error> {
        let modules =
            request.modules.iter().map(|(name, module)| (name, module.needs(self.language)));
        let stated = request.needed.iter().map(|(name, needs)| (name, Ok(needs.clone())));
        let mut met = Vec::new();
        let mut problems = Vec::new();
        for (name, needs) in modules.chain(stated) {
            match needs {
                Ok(needs) => match self.meets(&format!("`{name}`"), &needs) {
                    Ok(()) => met.push(needs),
                    Err(lack) => problems.extend_from_slice(lack.diagnostics()),
                },
                Err(unspelled) => problems.extend(unspelled.diagnostics().iter().map(|problem| {
                    problem.clone().note(format!("so {} cannot run `{name}`", self.adapter))
                })),
            }
        }
        Report::from(problems).into_result()?;
        Ok(met)
    }

    /// What to ask of this adapter: `baseline`, all that the modules need, and what it has of the
    /// wishes. Nothing in it is more than the adapter has.
    pub fn negotiate(
        &self,
        request: &Request,
        baseline: &BTreeMap<&str, u64>,
    ) -> Result<Abilities, Error> {
        let mut met = self.required_by(request)?;
        let optional =
            request.optional.iter().filter_map(|module| module.needs(self.language).ok());
        met.extend(optional.filter(|needs| self.meets("", needs).is_ok()));

        let mut deal = Abilities::default();
        let features = met.iter().flat_map(|needs| &needs.features).chain(&request.features);
        deal.features.extend(features.filter_map(|name| self.has.features.get(&**name)));

        let mut wanted = Vec::from_iter(baseline.iter().map(|(&name, &value)| (name, value)));
        let limits = met.iter().flat_map(|needs| &needs.limits);
        wanted.extend(limits.map(|(name, value)| (&**name, *value)));
        if request.everything {
            deal.features.extend(&self.has.features);
            wanted.extend(self.has.limits.clone());
        }
        // WebGPU refuses an alignment that is no power of two.
        let rounded = |name: &str, value: u64| {
            if name.starts_with("min") { 1 << value.max(1).ilog2() } else { value }
        };
        wanted.extend(request.limits.iter().map(|(name, value)| (&**name, rounded(name, *value))));
        for (name, value) in wanted {
            let Some((&name, &best)) = self.has.limits.get_key_value(name) else { continue };
            let value = if covers(name, best, value) { value } else { best };
            let granted = deal.limits.entry(name).or_insert(value);
            *granted = if covers(name, *granted, value) { *granted } else { value };
        }
        Ok(deal)
    }
}
