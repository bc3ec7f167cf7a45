//! Round map markers, drawn as instances from a storage buffer.

use typeshade::builder::*;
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

/// The entries `vs` and `fs`. Draw six vertices for each element of `markers`.
pub fn module() -> Result<Module, typeshade::Error> {
    let mut m = ModuleBuilder::new();
    let view = m.uniform::<View>("view", (0, 0));
    let markers = m.storage::<[Marker]>("markers", (0, 1));
    let rim = m.override_("rim", Some(0.75_f32));
    let quad = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    let corners = m.constant("CORNERS", quad.map(Vec2::from));

    m.vertex("vs", || {
        let corner = corners.at(builtin::vertex_index()).named("corner");
        let index = builtin::instance_index();
        let marker = markers.at(index).get().named("marker");
        let center = field!(view.transform) * (field!(marker.position) - field!(view.center));
        let clip =
            (center.named("center") + corner * field!(marker.radius)).extend(0.0).extend(1.0);
        compose!(Varyings { clip, corner, marker: index })
    });

    m.fragment("fs", || {
        let v = inputs::<Varyings>("v");
        let distance = field!(v.corner).length().named("distance");
        if_(distance.gt(1.0), discard);
        let marker = markers.at(field!(v.marker));
        let on_rim = field!(marker.selected).get() & distance.gt(rim);
        on_rim.select(Vec4::ONE, field!(marker.color))
    });
    m.finish()
}
