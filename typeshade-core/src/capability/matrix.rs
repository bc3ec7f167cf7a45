//! Every capability against every target, as data.

use super::{Capability, Level, Lowering};
use crate::Backend;
use std::{collections::BTreeMap, fmt};

/// What each target makes of each capability. `Display` gives a Markdown table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct CapabilityMatrix {
    /// The targets' ids, in the order given.
    pub targets: Vec<&'static str>,
    /// One row for each capability, in the order of [`Capability::ALL`].
    pub rows: Vec<MatrixRow>,
}

/// One capability on every target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct MatrixRow {
    /// The capability.
    pub capability: Capability,
    /// Whether a module may declare it.
    pub declarable: bool,
    /// Its cell for each target id.
    pub support: BTreeMap<&'static str, Cell>,
}

/// One capability on one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Cell {
    /// The support, in a word.
    pub level: Level,
    /// The extension that the source names.
    pub directive: Option<&'static str>,
    /// What the host must activate.
    pub host_feature: Option<&'static str>,
    /// The uses that work even though the capability is unsupported.
    pub lowering: Option<Lowering>,
}

/// The support of each capability on these targets, read from their own profiles.
pub fn capability_matrix(backends: &[&dyn Backend]) -> CapabilityMatrix {
    let profiles = || backends.iter().map(|backend| backend.profile());
    let row = |&capability: &Capability| {
        let cells = profiles().map(|profile| {
            let support = profile.support(capability);
            let cell = Cell {
                level: support.into(),
                directive: support.and_then(|support| support.directive),
                host_feature: support.and_then(|support| support.host_feature),
                lowering: profile.lowerings.iter().copied().find(|l| l.capability() == capability),
            };
            (profile.id, cell)
        });
        MatrixRow { capability, declarable: capability.is_declarable(), support: cells.collect() }
    };
    CapabilityMatrix {
        targets: profiles().map(|profile| profile.id).collect(),
        rows: Capability::ALL.iter().map(row).collect(),
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.level)?;
        match (self.directive, self.host_feature) {
            (Some(directive), Some(host)) => write!(f, " `{directive}`, host `{host}`")?,
            (Some(name), None) | (None, Some(name)) => write!(f, " `{name}`")?,
            (None, None) => {}
        }
        self.lowering.map_or(Ok(()), |lowering| write!(f, ", but {lowering}"))
    }
}

impl fmt::Display for CapabilityMatrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "| Capability | Declarable |")?;
        self.targets.iter().try_for_each(|target| write!(f, " {target} |"))?;
        writeln!(f, "\n|{}", " --- |".repeat(2 + self.targets.len()))?;
        for row in &self.rows {
            write!(f, "| {} | {} |", row.capability, if row.declarable { "yes" } else { "no" })?;
            let mut cells = self.targets.iter().filter_map(|target| row.support.get(target));
            cells.try_for_each(|cell| write!(f, " {cell} |"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}
