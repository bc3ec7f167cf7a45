//! The map's colours, widths and type, and the order of its layers.

use crate::town::{Architecture, Cover, Named, Way};
use typeshade::prelude::*;

pub const fn rgb(hex: u32) -> Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes();
    vec3(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

/// From the bottom up.
pub const COVERS: [(Cover, Vec3); 9] = [
    (Cover::Crop, rgb(0xefebcd)),
    (Cover::Meadow, rgb(0xd9e8bf)),
    (Cover::Gardens, rgb(0xdde7c6)),
    (Cover::Paving, rgb(0xe9e3d9)),
    (Cover::Sand, rgb(0xf6ebc6)),
    (Cover::Park, rgb(0xb9dd9f)),
    (Cover::Water, rgb(0x97d1ee)),
    (Cover::Deep, rgb(0x8bc8ea)),
    (Cover::Pier, rgb(0xece7de)),
];

#[derive(Clone, Copy, GpuType)]
pub struct Stroke {
    pub color: Vec3,
    /// In metres.
    pub width: f32,
    /// Points that are added to the width, so that a casing shows at any zoom.
    pub extra: f32,
    /// The metres in a dash and its gap, or 0.
    pub dash: f32,
}

const fn stroke(color: u32, width: f32, extra: f32, dash: f32) -> Stroke {
    Stroke { color: rgb(color), width, extra, dash }
}

/// From the bottom up. The casings of roads that meet are under both, so that the roads join.
pub const STROKES: [(Way, Stroke); 11] = [
    (Way::Ferry, stroke(0x5c9fd0, 0.0, 1.4, 22.0)),
    (Way::Path, stroke(0xf5f1de, 2.6, 0.6, 0.0)),
    (Way::Street, stroke(0xcdc6bb, 8.0, 2.2, 0.0)),
    (Way::Avenue, stroke(0xdcb867, 13.0, 2.6, 0.0)),
    (Way::Street, stroke(0xffffff, 8.0, 0.4, 0.0)),
    (Way::Avenue, stroke(0xffeeb0, 13.0, 0.6, 0.0)),
    (Way::Railway, stroke(0x8d9099, 3.0, 2.2, 0.0)),
    (Way::Railway, stroke(0xffffff, 3.0, 0.2, 30.0)),
    (Way::Motorway, stroke(0xd98a4c, 20.0, 3.2, 0.0)),
    (Way::Motorway, stroke(0xfdbf7d, 20.0, 0.8, 0.0)),
    (Way::Motorway, stroke(0xfff1dd, 0.5, 0.7, 0.0)),
];

/// The colours of a building's walls and of its roof.
pub fn building(architecture: Architecture, tone: f32) -> [Vec3; 2] {
    let ranges = match architecture {
        Architecture::House => [[0xfffaf0, 0xf6e8d2], [0xe3a887, 0xbdb4ae]],
        Architecture::Terrace => [[0xfdf5e6, 0xf3dfc4], [0xdb9c7e, 0xedcbae]],
        Architecture::Flats => [[0xfff8ea, 0xf6dcbc], [0xfdf9f1, 0xeadfcf]],
        Architecture::Tower => [[0xeef1f4, 0xb7cfe2], [0xf7f8fa, 0xe0e8ef]],
    };
    ranges.map(|[first, last]| rgb(first).lerp(rgb(last), tone))
}

pub fn tree(tone: f32) -> Vec3 {
    rgb(0x7db870).lerp(rgb(0xb0d484), tone)
}

/// How one kind of name is set.
pub struct Lettering {
    pub color: Vec3,
    /// The height of a capital, in points.
    pub size: f32,
    /// The width of a stroke, the space between letters, and how far the top of a capital leans, all
    /// in the font's units.
    pub weight: f32,
    pub spacing: f32,
    pub slant: f32,
    pub is_capitals: bool,
    pub has_dot: bool,
    /// It is hidden when it is further than this from the eye.
    pub range: f32,
}

pub fn lettering(kind: Named) -> Lettering {
    let plain = |color, size| Lettering {
        color: rgb(color),
        size,
        weight: 1.4,
        spacing: 2.6,
        slant: 0.0,
        is_capitals: false,
        has_dot: false,
        range: f32::MAX,
    };
    match kind {
        Named::Water => Lettering { slant: 2.0, spacing: 3.6, ..plain(0x2a6fa8, 13.0) },
        Named::Landmark => Lettering { has_dot: true, range: 2400.0, ..plain(0x9a3d78, 10.0) },
        Named::Park => Lettering { slant: 2.0, ..plain(0x2c7238, 10.5) },
        Named::District => {
            Lettering { is_capitals: true, spacing: 4.4, weight: 1.7, ..plain(0x3c4560, 12.0) }
        }
        Named::Hill => Lettering { has_dot: true, slant: 2.0, ..plain(0x6b5b3a, 10.0) },
        Named::Avenue => Lettering { range: 2100.0, ..plain(0x5a4a28, 9.0) },
        Named::Street => Lettering { range: 1250.0, ..plain(0x55565c, 8.5) },
    }
}
