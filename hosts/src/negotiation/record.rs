//! The one record of what a device can do.

use super::offer::{Abilities, Adapter, Offer, covers};
use super::request::{Request, TIMESTAMPS};
use super::routes::Refusal;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};
use typeshade_artifact::Needs;
use typeshade_artifact::needs::Language;
use typeshade_core::{Code, Diagnostic, Error};

/// How timings are made, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum Tier {
    /// There are none.
    Off,
    /// One for each frame, from its first pass until the CPU sees its end. It includes queueing.
    WallClock,
    /// One for each pass, by the GPU's own clock.
    Timestamps,
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["off", "wall clock", "GPU timestamps"][*self as usize])
    }
}

/// What the clones of a record share.
struct Shared {
    offer: Offer,
    request: Request,
    end: OnceLock<End>,
}

impl fmt::Debug for Shared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.end.get().fmt(f)
    }
}

/// How a device ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// The app destroyed it.
    Closed,
    /// It was lost, for this reason.
    Lost(String),
}

/// What one device was granted, and what follows from that.
///
/// It ends with its device, and so do its clones: after a loss, it verifies nothing.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Record {
    /// Which device it is.
    pub adapter: Adapter,
    /// Its features and limits.
    pub granted: Abilities,
    /// The wishes that it has no feature or limit for.
    pub refused: Vec<String>,
    /// The wished value of each limit that it falls short of.
    pub clamped: BTreeMap<String, u64>,
    /// The tier that a profiler starts in.
    pub profiling: Tier,
    /// The format to fetch compressed tiles in.
    pub tiles: TileFormat,
    /// The bytes in a texel of such a tile.
    pub tile_bytes_per_texel: u32,
    /// Whether a sampler can blend the texels of a 32-bit float texture, such as elevation.
    pub filters_float_elevation: bool,
    /// The routes that were tried before this one.
    pub refusals: Vec<Refusal>,
    #[cfg_attr(feature = "serde", serde(skip))]
    shared: Arc<Shared>,
}

/// The best format that a device has for colour tiles with alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum TileFormat {
    /// BC7.
    Bc,
    /// ASTC in blocks of 4 by 4.
    Astc,
    /// ETC2 with alpha.
    Etc2,
    /// RGBA8.
    Uncompressed,
}

impl TileFormat {
    /// The feature of each compressed format, best first. Wish for all of them.
    pub const FEATURES: [&str; 3] =
        ["texture-compression-bc", "texture-compression-astc", "texture-compression-etc2"];
}

impl Record {
    /// The record of a device that exists. Fails unless it meets the request's needs.
    #[doc(hidden)]
    pub fn new(device: Offer, request: &Request, refusals: Vec<Refusal>) -> Result<Self, Error> {
        device.required_by(request)?;
        let Abilities { features, limits, .. } = &device.has;
        let unknown = request
            .limits
            .iter()
            .map(|(name, _)| name)
            .filter(|name| !limits.contains_key(name.as_str()));
        let refused =
            request.features.iter().filter(|wish| !features.contains(wish.as_str())).chain(unknown);
        let mut clamped = BTreeMap::new();
        for (name, wished) in &request.limits {
            if limits.get(&**name).is_some_and(|&granted| !covers(name, granted, *wished)) {
                clamped.insert(name.clone(), *wished);
            }
        }
        let mut formats =
            TileFormat::FEATURES.iter().zip([TileFormat::Bc, TileFormat::Astc, TileFormat::Etc2]);
        let tiles = formats
            .find(|(feature, _)| features.contains(*feature))
            .map_or(TileFormat::Uncompressed, |found| found.1);
        Ok(Self {
            adapter: device.adapter.clone(),
            granted: device.has.clone(),
            refused: refused.cloned().collect(),
            clamped,
            profiling: match (request.profiling, features.contains(TIMESTAMPS)) {
                (false, _) => Tier::Off,
                (true, false) => Tier::WallClock,
                (true, true) => Tier::Timestamps,
            },
            tiles,
            tile_bytes_per_texel: if tiles == TileFormat::Uncompressed { 4 } else { 1 },
            filters_float_elevation: features.contains("float32-filterable"),
            refusals,
            shared: Arc::new(Shared {
                offer: device,
                request: request.clone(),
                end: OnceLock::new(),
            }),
        })
    }

    /// Whether the device has this WebGPU feature.
    pub fn has(&self, feature: &str) -> bool {
        self.granted.features.contains(feature)
    }

    /// The device's value of a WebGPU limit, such as `"maxTextureDimension2D"`.
    ///
    /// Fails for a name that this device has no limit by.
    pub fn limit(&self, name: &str) -> Result<u64, Error> {
        let known = self.granted.limits.get(name).copied();
        let message = || format!("{} has no limit named `{name}`", self.adapter);
        Ok(known.ok_or_else(|| Diagnostic::new(Code::DeviceLacks, message()))?)
    }

    /// Fails unless `needed` is within a limit.
    pub fn require(&self, limit: &str, needed: u64) -> Result<(), Error> {
        let allowed = self.limit(limit)?;
        if needed <= allowed {
            return Ok(());
        }
        let message =
            format!("this needs a `{limit}` of {needed}, and {} allows {allowed}", self.adapter);
        Err(Diagnostic::new(Code::DeviceLacks, message).into())
    }

    /// Fails unless the device has these, which `what` needs.
    pub fn meets(&self, what: &str, needs: &Needs) -> Result<(), Error> {
        self.shared.offer.meets(what, needs)
    }

    /// Fails unless the device has a feature, which `what` needs.
    pub(crate) fn require_feature(&self, feature: &str, what: &str) -> Result<(), Error> {
        self.meets(what, &Needs { features: vec![feature.into()], ..Needs::default() })
    }

    pub(crate) fn language(&self) -> Language {
        self.shared.offer.language
    }

    /// What the device was booted for.
    pub(crate) fn request(&self) -> &Request {
        &self.shared.request
    }

    /// How the device ended, if it has.
    #[inline]
    pub fn end(&self) -> Option<&End> {
        self.shared.end.get()
    }

    /// Fails if the device has ended.
    #[inline]
    pub fn alive(&self) -> Result<(), Diagnostic> {
        self.end().map_or(Ok(()), |end| Err(self.problem_of(end)))
    }

    #[cold]
    fn problem_of(&self, end: &End) -> Diagnostic {
        let problem =
            |what| Diagnostic::new(Code::DeviceLost, format!("{} was {what}", self.adapter));
        match end {
            End::Closed => problem("closed"),
            End::Lost(why) => {
                problem("lost").note(why).help("call `recover`, and make every resource again")
            }
        }
    }

    /// Notes the device's end, and tells the request's handler of a loss. Only the first counts.
    #[doc(hidden)]
    pub fn set_end(&self, end: End) {
        let is_loss = end != End::Closed;
        let is_first = self.shared.end.set(end).is_ok();
        if is_loss
            && is_first
            && let Err(loss) = self.alive()
        {
            self.request().report(&loss);
        }
    }

    /// The error for something that the driver refused, with its own words.
    pub(crate) fn refusal(&self, what: &str, log: impl fmt::Display) -> Diagnostic {
        Diagnostic::new(Code::Driver, format!("{} refused {what}", self.adapter))
            .note(log.to_string())
    }
}

/// A summary, for a log. It leaves out the limits that are as wished.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list =
            |names: Vec<String>| if names.is_empty() { "none".into() } else { names.join(", ") };
        let clamped = self.clamped.iter().map(|(name, wished)| {
            format!("{name} from {wished} to {}", self.granted.limits[&**name])
        });
        writeln!(f, "adapter:   {}", self.adapter)?;
        for Refusal { route, reason } in &self.refusals {
            writeln!(f, "passed by: {route}: {}", reason.lines().next().unwrap_or_default())?;
        }
        writeln!(
            f,
            "features:  {}",
            list(self.granted.features.iter().map(|&name| name.into()).collect())
        )?;
        writeln!(f, "refused:   {}", list(self.refused.clone()))?;
        writeln!(f, "clamped:   {}", list(clamped.collect()))?;
        writeln!(f, "profiling: {}", self.profiling)?;
        writeln!(f, "tiles:     {:?}, {} B a texel", self.tiles, self.tile_bytes_per_texel)?;
        write!(
            f,
            "elevation: {}",
            if self.filters_float_elevation { "filtered" } else { "not filtered" }
        )
    }
}
