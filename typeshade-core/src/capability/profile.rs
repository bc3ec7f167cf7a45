//! What one target can spell.

use super::{Capability, Feature};

/// A target's row for each feature that it has. Whatever is not listed is unsupported.
#[derive(Debug)]
pub struct Profile {
    /// The target's id, such as `wgsl`. Raw statements are spelled by it.
    pub id: &'static str,
    /// The features that it has.
    pub features: &'static [(Feature, Support)],
    /// The lowerings that its back end runs.
    pub lowerings: &'static [Lowering],
}

impl Profile {
    /// What a feature costs on this target, or `None` if it is unsupported.
    pub fn support(&self, feature: impl Into<Feature>) -> Option<Support> {
        let feature = feature.into();
        self.features.iter().find(|(listed, _)| *listed == feature).map(|&(_, support)| support)
    }
}

/// What a supported feature costs: a line of source, something that the host turns on, both or
/// neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Support {
    /// The extension that the source must name.
    pub directive: Option<&'static str>,
    /// The device feature or extension that the host must activate.
    pub host_feature: Option<&'static str>,
}

impl Support {
    /// It costs nothing.
    pub const NATIVE: Self = Self { directive: None, host_feature: None };

    /// The host must activate it.
    pub const fn host(host_feature: &'static str) -> Self {
        Self { directive: None, host_feature: Some(host_feature) }
    }

    /// The source must name it, and the host must activate it.
    pub const fn directive(directive: &'static str, host_feature: &'static str) -> Self {
        Self { directive: Some(directive), host_feature: Some(host_feature) }
    }
}

named! {
    /// How a target supports a capability, in a word.
    pub enum Level {
        Native "native",
        HostFeature "host-feature",
        Directive "directive",
        Unsupported "unsupported",
    }
}

impl From<Option<Support>> for Level {
    fn from(support: Option<Support>) -> Self {
        match support {
            None => Self::Unsupported,
            Some(Support { directive: Some(_), .. }) => Self::Directive,
            Some(Support { host_feature: Some(_), .. }) => Self::HostFeature,
            Some(_) => Self::Native,
        }
    }
}

named! {
    /// A pass that takes away some uses of a capability.
    pub enum Lowering {
        StorageToTexture "a read-only buffer becomes an integer texture",
        KernelToFragment "a portable kernel becomes a fragment pass",
    }
}

impl Lowering {
    /// Whether it is among some, in `const` code.
    pub const fn is_among(self, mut lowerings: &[Self]) -> bool {
        while let [first, rest @ ..] = lowerings {
            if *first as u8 == self as u8 {
                return true;
            }
            lowerings = rest;
        }
        false
    }

    /// The capability that it is noted under in the matrix.
    pub fn capability(self) -> Capability {
        match self {
            Self::StorageToTexture => Capability::StorageBuffer,
            Self::KernelToFragment => Capability::Compute,
        }
    }
}
