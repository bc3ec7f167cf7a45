use typeshade::builder::*;
use typeshade::prelude::*;

#[derive(Clone, Copy, GpuType)]
struct Style {
    gain: f32,
}

fn main() {
    let mut m = ModuleBuilder::new();
    m.enable(Enable::Compute);
    let style = m.uniform::<Style>("style", (0, 0));
    m.fragment("fs", || {
        field!(style.gain).set(1.0);
        let _ = field!(style.tint);
        let _ = Expr::from(Vec2::ONE) + Vec3::ONE;
    });
}
