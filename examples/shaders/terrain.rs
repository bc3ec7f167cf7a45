//! Hillshade over an elevation grid, as a portable kernel.

use typeshade::builder::*;
use typeshade::prelude::*;

/// The grid and the light.
#[derive(Clone, Copy, GpuType)]
pub struct Scene {
    /// Towards the sun, of unit length.
    pub sun: Vec3,
    /// Metres from one cell to the next.
    pub cell: f32,
    /// Cells across and down.
    pub size: UVec2,
}

/// The kernel `hillshade`: one RGBA pixel for each cell of `heights`.
pub fn module() -> Result<Module, typeshade::Error> {
    let mut m = ModuleBuilder::new();
    let dispatch = m.uniform::<UVec4>("dispatch", (0, 0));
    let scene = m.uniform::<Scene>("scene", (0, 1));
    let heights = m.storage::<[f32]>("heights", (0, 2));
    let pixels = m.storage_mut::<[u32]>("pixels", (0, 3));
    let ramp = m.constant(
        "RAMP",
        [vec3(0.22, 0.45, 0.25), vec3(0.62, 0.58, 0.36), vec3(0.52, 0.42, 0.36), Vec3::ONE],
    );

    let height_at = m.function("height_at", ["cell"], |cell: Expr<IVec2>| {
        let size = field!(scene.size).get().cast::<i32>().named("size");
        let inside = cell.max(IVec2::ZERO).min(size - 1).named("inside");
        heights.at(inside.y() * size.x() + inside.x()).get()
    });

    let tint = m.function("tint", ["height"], |height: Expr<f32>| {
        if_(height.lt(0.0), || return_(Expr::from(vec3(0.16, 0.33, 0.52))));
        let along = (height / 600.0).min(2.999).named("along");
        let stop = along.cast::<u32>().named("stop");
        ramp.at(stop).mix(ramp.at(stop + 1), along.fract())
    });

    m.portable("hillshade", 64, || {
        let index = builtin::global_invocation_id().x().named("index");
        if_(index.ge(dispatch.at(0)), || return_(()));
        let width = field!(scene.size).at(0);
        let cell = Expr::vec2(index % width, index / width).cast::<i32>().named("cell");
        let rise = |step: IVec2| {
            height_at.call(cell + step).max(0.0) - height_at.call(cell - step).max(0.0)
        };
        let (east, south) = (rise(IVec2::X).named("east"), rise(IVec2::Y).named("south"));
        let normal =
            Expr::vec3(-east, -south, field!(scene.cell) * 2.0).normalize().named("normal");
        let light = (0.3 + 0.8 * normal.dot(field!(scene.sun)).max(0.0)).named("light");
        let color = (tint.call(height_at.call(cell)) * light).named("color");
        pixels.at(index).set(color.extend(1.0).pack4x8unorm());
    });
    m.finish()
}
