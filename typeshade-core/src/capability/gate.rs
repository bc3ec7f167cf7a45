//! The one answer to "can this module run on this target?".

use super::{Capability, Feature, Lowering, Profile, Support};
use crate::diagnostic::problem;
use crate::ir::Raw;
use crate::{Backend, Diagnostic, Error, Location, Report};
use std::{fmt, sync::Arc};

/// What a module needs of a target: declared, derived and implied.
///
/// It lists capabilities, and also keeps all else that the gate reads: which uses a lowering takes
/// away, raw statements, and violations of the portable tier. So [`host_features_for`] fails
/// exactly when the gate does.
#[derive(Clone, Default)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct RequiredFeatures {
    pub(super) needs: Vec<Need>,
    pub(super) raws: Vec<(Arc<Raw>, Origin)>,
    /// Problems that every target has with the module.
    pub(super) faults: Vec<Diagnostic>,
}

/// The first use of a feature, among those that the same lowering takes away.
#[derive(Clone)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub(super) struct Need {
    pub feature: Feature,
    pub lowering: Option<Lowering>,
    pub origin: Origin,
}

#[derive(Clone)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub(super) struct Origin {
    pub location: Option<Location>,
    /// Who needs it, as a note.
    pub reason: String,
}

impl Origin {
    fn explain(&self, problem: Diagnostic) -> Diagnostic {
        problem.at(self.location.clone()).note(&self.reason)
    }
}

impl RequiredFeatures {
    /// The capabilities, sorted by id.
    pub fn iter(&self) -> std::vec::IntoIter<Capability> {
        let mut all: Vec<_> =
            Capability::ALL.iter().copied().filter(|&c| self.contains(c)).collect();
        crate::sort_few(&mut all, |capability| capability.name());
        all.into_iter()
    }

    /// Whether the module needs this.
    pub fn contains(&self, feature: impl Into<Feature>) -> bool {
        let feature = feature.into();
        self.needs.iter().any(|need| need.feature == feature)
    }

    /// How many capabilities it needs.
    pub fn len(&self) -> usize {
        self.iter().len()
    }

    /// Whether it needs no capability.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each way in which a portable kernel is outside the tier. Every target refuses these.
    pub fn tier_violations(&self) -> Report {
        self.faults.clone().into()
    }

    /// The extensions that the source must name on a target, sorted, each once.
    pub fn directives(&self, profile: &Profile) -> Vec<&'static str> {
        self.collect(profile, |support| support.directive)
    }

    fn collect(
        &self,
        profile: &Profile,
        half: impl Fn(Support) -> Option<&'static str>,
    ) -> Vec<&'static str> {
        let supports = self.needs.iter().filter_map(|need| profile.support(need.feature));
        let mut names: Vec<_> = supports.filter_map(half).collect();
        crate::sort_few(&mut names, |&name| name);
        names.dedup();
        names
    }

    /// Every reason why the target cannot run the module.
    pub(crate) fn gate(&self, profile: &Profile) -> Vec<Diagnostic> {
        let target = profile.id;
        let mut problems = self.faults.clone();
        let mut refused = Vec::new();
        for Need { feature, lowering, origin } in &self.needs {
            let lowered = lowering.is_some_and(|lowering| profile.lowerings.contains(&lowering));
            if !lowered && profile.support(*feature).is_none() && !refused.contains(feature) {
                refused.push(*feature);
                let problem = problem!(Unsupported, "{target} cannot spell {feature}");
                let instead = feature.instead();
                let help = format!("{instead}; or add a fallback module for {target}");
                problems.push(origin.explain(problem).help(help));
            }
        }
        for (_, origin) in self.raws.iter().filter(|(raw, _)| raw.text(target).is_none()) {
            let problem = problem!(Unsupported, "{target} cannot spell this raw statement");
            problems.push(origin.explain(problem).help(format!("give it a text for `{target}`")));
        }
        problems
    }
}

/// The device features or extensions that a host of `backend` must activate, sorted, each once.
///
/// Fails, as `emit` does, if the target cannot run the module at all. It never leaves an
/// unsupported capability out, which would let a device pass for a module that it cannot run.
pub fn host_features_for(
    backend: &(impl Backend + ?Sized),
    needs: &RequiredFeatures,
) -> Result<Vec<&'static str>, Error> {
    Report::from(needs.gate(backend.profile())).into_result()?;
    Ok(needs.collect(backend.profile(), |support| support.host_feature))
}

impl IntoIterator for &RequiredFeatures {
    type Item = Capability;
    type IntoIter = std::vec::IntoIter<Capability>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for RequiredFeatures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

/// The ids, with commas between them.
impl fmt::Display for RequiredFeatures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(Capability::name).collect::<Vec<_>>().join(", "))
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for RequiredFeatures {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}
