//! Round map markers, drawn as instances from a storage buffer.

use typeshade::prelude::*;

/// One marker.
#[derive(Clone, Copy, GpuType)]
pub struct Marker {
    /// Its centre on the map.
    pub position: Vec2,
    /// Its radius on the screen, which is 2 across.
    pub radius: f32,
    /// Whether it is drawn with a white rim.
    pub selected: bool,
    /// Its colour.
    pub color: Vec4,
}

/// From the map to the screen.
#[derive(Clone, Copy, GpuType)]
pub struct View {
    /// Zoom and rotation.
    pub transform: Mat2,
    /// The place at the centre of the screen.
    pub center: Vec2,
}

#[derive(BindGroup)]
struct Layer<'a> {
    #[uniform(binding = 0)]
    view: &'a View,
    #[storage(binding = 1)]
    markers: &'a [Marker],
}

#[derive(Clone, Copy, GpuType)]
struct Varyings {
    #[builtin(position)]
    clip: Vec4,
    #[location(0)]
    corner: Vec2,
    #[location(1)]
    #[interpolate(flat, either)]
    marker: u32,
}

const CORNERS: [Vec2; 6] = {
    let (a, b, c, d) = (vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0));
    [a, b, c, a, c, d]
};

#[shader(vertex)]
fn vs(
    #[builtin(vertex_index)] vertex: usize,
    #[builtin(instance_index)] marker: u32,
    #[group(0)] layer: &Layer,
) -> Varyings {
    let Marker { position, radius, .. } = layer.markers[marker as usize];
    let center = layer.view.transform * (position - layer.view.center);
    let corner = CORNERS[vertex];
    Varyings { clip: (center + corner * radius).extend(0.0).extend(1.0), corner, marker }
}

#[shader(fragment)]
fn fs(v: Varyings, #[group(0)] layer: &Layer, #[overridable(default = 0.75)] rim: f32) -> Vec4 {
    let distance = v.corner.length();
    if distance > 1.0 {
        discard();
    }
    let marker = &layer.markers[v.marker as usize];
    if marker.selected && distance > rim { Vec4::ONE } else { marker.color }
}

/// The entries `vs` and `fs`. Draw six vertices for each element of `markers`.
pub fn module() -> Result<Module, typeshade::Error> {
    module! { targets: [Wgsl, GlslEs300], entries: [vs, fs] }
}
