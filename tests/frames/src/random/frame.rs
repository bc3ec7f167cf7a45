//! The resources and the steps of one frame.

use super::choices::{Area, Choices};
use super::geometry::{Geometry, TOO_TALL};
use super::image::Image;
use super::model::{Plane, Tested};
use super::pass::{Pass, Scene};
use crate::check::{Failure, Outcome, all, within};
use crate::sheet::expect_pixels;
use crate::texels::{COLORS, Kind, Layout};
use fastrand::Rng;
use std::pin::Pin;
use typeshade::host::TextureFormat::*;
use typeshade::host::*;
use typeshade::{Error, prelude::*};

const PASSES: u32 = 4;
const STEPS_IN_A_PASS: u32 = 16;

/// A texture of any shape, in which one level has the size of a pass.
fn descriptor(size: UVec2, format: TextureFormat, choices: &mut Choices) -> TextureDescriptor {
    let levels = choices.pick([1, 2]);
    let top = if levels == 1 { size } else { size * 2 + choices.point(UVec2::ONE) };
    let shape = match choices.below(4) {
        0 => TextureDescriptor::array(top, choices.pick([1, 2]), format),
        1 => TextureDescriptor::d3(top.extend(choices.pick([1, 4])), format),
        2 if size.x == size.y => TextureDescriptor::cube(top.x, format),
        _ => TextureDescriptor::d2(top, format),
    };
    shape.levels(levels)
}

fn scene(gpu: &Gpu, choices: &mut Choices) -> Result<Scene, Error> {
    let height = choices.0.u32(3..TOO_TALL);
    let size = uvec2(if choices.one_in(3) { height } else { choices.0.u32(3..14) }, height);
    let mut format = |fits: fn(&&Layout) -> bool| choices.pick(COLORS.iter().filter(fits)).format;
    let resolved = format(|it| it.is_renderable() && !it.is_integer() && it.widths[0] < 32);
    let float = format(|it| it.is_renderable() && !it.is_integer());
    let uint = format(|it| it.kind == Kind::Uint);
    let sint = format(|it| it.kind == Kind::Sint);
    let only_sampled = format(|it| !it.is_renderable());

    let mut descriptors = vec![
        TextureDescriptor::d2(size, resolved).samples(4),
        TextureDescriptor::d2([3, 2], only_sampled),
        TextureDescriptor::d2(size, float),
    ];
    let formats = [resolved, resolved, float, uint, uint, sint];
    descriptors.extend(formats.map(|format| descriptor(size, format, choices)));
    let mut images = Vec::new();
    for descriptor in descriptors {
        images.extend(Image::all_of(gpu, descriptor)?);
    }
    let formats = [
        Stencil8,
        Depth16Unorm,
        Depth24Plus,
        Depth24PlusStencil8,
        Depth32Float,
        Depth32FloatStencil8,
    ];
    let mut depth = |samples| {
        let texture =
            gpu.texture(TextureDescriptor::d2(size, choices.pick(formats)).samples(samples));
        texture.map(|texture| (texture, Plane::new(size, Tested::default())))
    };
    Ok(Scene {
        size,
        images,
        depths: [depth(1)?, depth(4)?],
        geometry: Geometry::new(gpu, choices)?,
    })
}

struct Frame<'a> {
    gpu: &'a Gpu,
    choices: Choices,
    scene: Scene,
    /// Reads that have started.
    checks: Vec<Pin<Box<dyn Future<Output = Outcome>>>>,
    /// What was done so far, in words.
    steps: Vec<String>,
}

pub async fn run(gpu: &Gpu, module: &Module, seed: u64) -> Outcome {
    let mut choices = Choices(Rng::with_seed(seed));
    let scene = within(seed, scene(gpu, &mut choices).map_err(Failure::from))?;
    let mut frame = Frame { gpu, choices, scene, checks: Vec::new(), steps: Vec::new() };
    let outcome = frame.draw(module).await;
    outcome.map_err(|Failure(failure)| {
        Failure(format!("seed {seed}: {failure}\n  {}", frame.steps.join("\n  ")))
    })
}

impl Frame<'_> {
    async fn draw(&mut self, module: &Module) -> Outcome {
        for _ in 0..PASSES {
            for _ in 0..self.choices.below(6) {
                self.transfer()?;
            }
            let mut pass =
                Pass::begin(self.gpu, module, &mut self.scene, &mut self.choices).await?;
            self.steps.push(pass.describe());
            for _ in 0..STEPS_IN_A_PASS {
                self.step(&mut pass)?;
            }
        }
        for at in self.scene.images_where(|_, image| !image.is_multisampled()) {
            self.read(at, Area::whole(self.scene.images[at].plane.size));
        }
        let mut outcomes = Vec::new();
        for check in self.checks.drain(..) {
            outcomes.push(check.await);
        }
        let (depth, plane) = &self.scene.depths[0];
        if matches!(depth.format(), Depth16Unorm | Depth32Float | Depth32FloatStencil8) {
            let wanted = |x, y| Vec4::X * plane[uvec2(x, y)].depth;
            outcomes.push(within(depth, expect_pixels(depth, 1e-4, wanted).await));
        }
        all(outcomes)
    }

    fn step(&mut self, pass: &mut Pass) -> Outcome {
        let step = match self.choices.below(12) {
            0 | 1 => pass.set(&mut self.choices)?,
            2 | 3 => self.scene.geometry.change(self.gpu, &mut self.choices)?.into(),
            // When within a pass a resolve happens is not defined.
            4 | 5 if !pass.resolves() => return self.transfer(),
            6 => self.gpu.submit().map(|()| "submit".into())?,
            _ => pass.draw(&mut self.scene, &mut self.choices)?,
        };
        self.steps.push(step);
        Ok(())
    }

    /// Writes, copies or reads an area of an image.
    fn transfer(&mut self) -> Outcome {
        let Self { choices, scene, steps, .. } = self;
        let at = choices.pick(scene.images_where(|_, image| !image.is_multisampled()));
        let size = scene.images[at].plane.size;
        let layout = scene.images[at].layout;
        // Two slices of one level of a 3D texture cannot be copied between.
        let is_volume =
            |image: &Image| image.texture.descriptor().dimension == typeshade::ir::Dimension::D3;
        let sources = scene.images_where(|other, image| {
            let is_apart = other != at
                && !(is_volume(image) && is_volume(&scene.images[at]) && image.plane.size == size);
            is_apart && image.layout.format == layout.format && !image.is_multisampled()
        });
        match choices.below(5) {
            0 => {
                let area = choices.area(size);
                self.read(at, area);
            }
            1 | 2 if !sources.is_empty() => {
                let source = choices.pick(sources);
                let [target, image] =
                    scene.images.get_disjoint_mut([at, source]).expect("they differ");
                let extent = choices.area(size.min(image.plane.size)).size;
                let [to, from] = [size, image.plane.size]
                    .map(|size| Area { origin: choices.point(size - extent), size: extent });
                steps.push(format!("copy {from:?} of image {source} to {to:?} of image {at}"));
                target.copy(to, image, from)?;
            }
            _ => {
                let area = choices.area(size);
                steps.push(format!("write {area:?} of image {at}"));
                scene.images[at].write(area, choices)?;
            }
        }
        Ok(())
    }

    fn read(&mut self, at: usize, area: Area) {
        let image = &self.scene.images[at];
        let what = format!(
            "{area:?} of image {at}, of {:?}, after {} steps",
            image.texture,
            self.steps.len()
        );
        let check = image.check(area);
        self.checks.push(Box::pin(async move { within(what, check.await) }));
    }
}
