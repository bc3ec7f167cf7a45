//! A map style, compiled to a shader with one uniform member for each of its layers.

use typeshade::builder::*;
use typeshade::prelude::*;

/// How to draw some classes of road.
pub struct Layer {
    /// Its name, which the colour's uniform member takes.
    pub name: &'static str,
    /// The classes that it draws.
    pub classes: Vec<u32>,
    /// The length of a dash, if it is dashed.
    pub dash: Option<f32>,
}

/// Three layers.
pub fn roads() -> Vec<Layer> {
    vec![
        Layer { name: "motorway", classes: vec![0], dash: None },
        Layer { name: "main road", classes: vec![1, 2], dash: None },
        Layer { name: "footpath", classes: vec![7], dash: Some(8.0) },
    ]
}

/// The entries `vs` and `fs`, for roads with a position, a distance along them and a class.
pub fn module(layers: &[Layer]) -> Result<Module, typeshade::Error> {
    let mut m = ModuleBuilder::new();
    let mut members = Record::new("Style");
    members.add::<f32>("opacity");
    layers.iter().for_each(|layer| _ = members.add::<Vec3>(layer.name));
    let style = m.uniform_record("style", (0, 0), &members);
    let class_io = Io::Interpolated(1, Interpolation::FlatEither);

    m.vertex("vs", || {
        Outputs::new("Road")
            .with("clip", BuiltIn::Position, input::<Vec2>("position", 0).extend(0.0).extend(1.0))
            .with("along", 0, input::<f32>("along", 1))
            .with("class", class_io, input::<u32>("class", 2))
    });

    m.fragment("fs", || {
        let (along, color) = (input::<f32>("along", 0), var_zeroed::<Vec3>("color"));
        let arms = layers.iter().fold(switch(input::<u32>("class", class_io)), |arms, layer| {
            arms.case(layer.classes.iter().copied(), move || {
                if let Some(dash) = layer.dash {
                    if_((along % (2.0 * dash)).gt(dash), discard_);
                }
                color.set(style.member(layer.name).downcast::<Vec3>());
            })
        });
        arms.default(discard_);
        color.get().extend(style.member("opacity").downcast::<f32>())
    });
    m.finish()
}
