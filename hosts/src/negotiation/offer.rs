//! What an adapter has, what a module needs of it, and the deal between the two.

use crate::Request;
use crate::Shader;
use std::collections::{BTreeMap, BTreeSet};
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

impl std::fmt::Display for Adapter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = if self.name.is_empty() { "the adapter" } else { &self.name };
        write!(f, "{name} on {}", self.api)
    }
}

/// Features and limits: those that something has, or those that it needs.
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
    /// What a module needs on this host. Fails if the host's language cannot spell it.
    pub needs: fn(&dyn Shader) -> Result<Abilities, Error>,
}

/// Whether one value of a limit allows all that another does. A lower alignment allows more.
pub(crate) fn covers(limit: &str, value: u64, other: u64) -> bool {
    if limit.starts_with("min") { value <= other } else { value >= other }
}

impl Offer {
    /// One diagnostic that names all that `who` needs and this lacks.
    pub(crate) fn check(&self, who: &str, module: &dyn Shader) -> Result<Abilities, Error> {
        self.meet(who, (self.needs)(module)?)
    }

    pub(crate) fn meet(&self, who: &str, needs: Abilities) -> Result<Abilities, Error> {
        let has = &self.has;
        let sets = [(&needs.features, &has.features), (&needs.extensions, &has.extensions)];
        let names = sets
            .into_iter()
            .flat_map(|(needs, has)| needs.iter().filter(|name| !has.contains(*name)));
        let limits = needs.limits.iter().filter_map(|(name, &needed)| {
            let allowed = has.limits.get(name).copied().unwrap_or(0);
            (allowed < needed).then(|| format!("a `{name}` of {needed} (it allows {allowed})"))
        });
        let missing: Vec<_> = names.map(|name| format!("`{name}`")).chain(limits).collect();
        if missing.is_empty() {
            return Ok(needs);
        }
        let message = format!("{} lacks {}, which {who} needs", self.adapter, missing.join(", "));
        Err(Diagnostic::new(Code::DeviceLacks, message)
            .help("run a fallback module on this device")
            .into())
    }

    /// What to ask of this adapter: `baseline`, all that the modules need, and what it has of the
    /// wishes. Nothing in it is more than the adapter has.
    pub fn negotiate(
        &self,
        request: &Request,
        baseline: &BTreeMap<&str, u64>,
    ) -> Result<Abilities, Error> {
        let (mut deal, mut met, mut problems) = (Abilities::default(), Vec::new(), Vec::new());
        let mut wanted: Vec<(&str, u64)> =
            baseline.iter().map(|(&name, &value)| (name, value)).collect();
        let modules = request.modules.iter().map(|(name, module)| (name, (self.needs)(module)));
        for (name, needs) in
            modules.chain(request.needed.iter().map(|(name, needs)| (name, Ok(needs.clone()))))
        {
            match needs.and_then(|needs| self.meet(&format!("`{name}`"), needs)) {
                Ok(needs) => met.push(needs),
                Err(error) => {
                    problems.extend(error.diagnostics().iter().map(|problem| match problem.code {
                        Code::DeviceLacks => problem.clone(),
                        _ => {
                            problem.clone().note(format!("so {} cannot run `{name}`", self.adapter))
                        }
                    }))
                }
            }
        }
        Report::from(problems).into_result()?;

        met.extend(request.optional.iter().filter_map(|module| self.check("", module).ok()));
        for needs in met {
            deal.features.extend(needs.features);
            wanted.extend(needs.limits);
        }

        deal.features
            .extend(request.features.iter().filter_map(|wish| self.has.features.get(&**wish)));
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
