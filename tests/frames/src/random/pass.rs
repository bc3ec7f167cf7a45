//! A random pass, on the device and in the model.

use super::choices::{Area, Choices};
use super::geometry::{Geometry, Selection};
use super::image::{Image, stored};
use super::model::{Plane, Tested, covers, facing};
use super::shaders::{FRAGMENTS, either, place, shade};
use crate::check::lacks_extension;
use crate::rules::{blended, masked};
use crate::texels::Kind;
use typeshade::host::PrimitiveTopology::*;
use typeshade::host::*;
use typeshade::ir::Dimension;
use typeshade::{Error, prelude::*};

/// Every float format holds the whole numbers up to this.
const LARGEST: f32 = 32.0;

/// All that a frame draws to and from.
pub struct Scene {
    /// The size of every pass.
    pub size: UVec2,
    pub images: Vec<Image>,
    /// With one sample, and with four.
    pub depths: [(Texture, Plane<Tested>); 2],
    pub geometry: Geometry,
}

impl Scene {
    /// The positions of the images that meet a condition.
    pub fn images_where(&self, condition: impl Fn(usize, &Image) -> bool) -> Vec<usize> {
        (0..self.images.len()).filter(|&at| condition(at, &self.images[at])).collect()
    }
}

/// What a pass draws to, as positions in the scene.
#[derive(Debug)]
struct Targets {
    entry: &'static str,
    colors: Vec<usize>,
    depth: Option<usize>,
    resolve: Option<usize>,
}

#[derive(Debug)]
struct Settings {
    viewport: Area,
    scissor: Area,
    reference: u8,
    constant: Vec4,
}

pub struct Pass {
    raw: RenderPass,
    targets: Targets,
    settings: Settings,
    pipelines: Vec<(RenderPipeline, State)>,
}

impl Targets {
    fn choose(scene: &Scene, choices: &mut Choices) -> Self {
        let fits = |image: &Image| image.plane.size == scene.size && image.layout.is_renderable();
        let is_multisampled = choices.one_in(4);
        let depth = (!choices.one_in(3)).then_some(usize::from(is_multisampled));
        if is_multisampled {
            let samples = choices.pick(scene.images_where(|_, image| image.is_multisampled()));
            let format = scene.images[samples].layout.format;
            let resolve = choices.pick(scene.images_where(|_, image| {
                fits(image) && !image.is_multisampled() && image.layout.format == format
            }));
            return Self {
                entry: FRAGMENTS[0].0,
                colors: vec![samples],
                depth,
                resolve: Some(resolve),
            };
        }
        let &(entry, kinds) = choices.pick(FRAGMENTS.iter().chain(&FRAGMENTS[..1]));
        let count = choices.pick([usize::from(depth.is_none()), 1, 1, 2, 2]);
        let mut colors = Vec::new();
        for &kind in &kinds[..count] {
            colors.push(choices.pick(scene.images_where(|at, image| {
                fits(image)
                    && !image.is_multisampled()
                    && image.kind() == kind
                    && !colors.contains(&at)
            })));
        }
        Self { entry, colors, depth, resolve: None }
    }

    /// Each is loaded or cleared, and the model is cleared with it.
    fn attachments(&self, scene: &mut Scene, choices: &mut Choices) -> Vec<Attachment> {
        let mut attachments = Vec::new();
        for &at in &self.colors {
            let Image { texture, layout, plane } = &mut scene.images[at];
            let mut attachment = texture.load();
            if choices.one_in(3) {
                let color = choices.color();
                plane.values.fill(stored(*layout, color));
                attachment = texture.clear(color);
            }
            attachments.push(match self.resolve {
                Some(into) => attachment.resolve(&scene.images[into].texture),
                None => attachment,
            });
        }
        if let Some(at) = self.depth {
            let (texture, plane) = &mut scene.depths[at];
            let mut attachment = texture.load();
            if !choices.one_in(3) {
                let depth = choices.pick([0.0, 0.3, 0.7, 1.0]);
                plane.values.iter_mut().for_each(|pixel| pixel.depth = depth);
                attachment = attachment.clear_depth(depth);
            }
            if choices.one_in(2) {
                let stencil = choices.stencil_value();
                plane.values.iter_mut().for_each(|pixel| pixel.stencil = stencil);
                attachment = attachment.clear_stencil(stencil.into());
            }
            attachments.push(attachment);
        }
        attachments
    }

    fn state(&self, gpu: &Gpu, scene: &Scene, choices: &mut Choices) -> State {
        let topology =
            choices.pick([PointList, TriangleList, TriangleList, TriangleStrip, TriangleStrip]);
        let is_multisampled = self.resolve.is_some();
        let mut targets = Vec::from_iter(
            self.colors.iter().map(|&at| choices.target(gpu, scene.images[at].layout)),
        );
        if targets.len() > 1 && lacks_extension(gpu, "OES_draw_buffers_indexed") {
            targets.iter_mut().for_each(|target| *target = target.format.into());
        }
        let state = State {
            targets,
            primitive: choices.primitive(if is_multisampled { TriangleList } else { topology }),
            depth_stencil: self.depth.map(|at| choices.depth_stencil(scene.depths[at].0.format())),
            ..State::default()
        };
        state.samples(if is_multisampled { 4 } else { 1 })
    }

    /// All four samples of a pixel are alike, so their mean is any of them.
    fn resolve(&self, scene: &mut Scene) {
        if let Some(into) = self.resolve {
            scene.images[into].plane = scene.images[self.colors[0]].plane.clone();
        }
    }
}

impl Pass {
    /// Begins a pass with two pipelines.
    pub async fn begin(
        gpu: &Gpu,
        module: &Module,
        scene: &mut Scene,
        choices: &mut Choices,
    ) -> Result<Self, Error> {
        let targets = Targets::choose(scene, choices);
        let raw = gpu.pass(targets.attachments(scene, choices))?;
        targets.resolve(scene);
        let mut pipelines = Vec::new();
        for _ in 0..2 {
            let state = targets.state(gpu, scene, choices);
            let vertex = Entry::new(module, "vs");
            let pipeline = match targets.colors.len() {
                0 => gpu.depth_pipeline(vertex, &state).await?,
                _ => gpu.pipeline(vertex, Entry::new(module, targets.entry), &state).await?,
            };
            pipelines.push((pipeline, state));
        }
        let whole = Area::whole(scene.size);
        let settings =
            Settings { viewport: whole, scissor: whole, reference: 0, constant: Vec4::ZERO };
        Ok(Self { raw, targets, settings, pipelines })
    }

    pub fn describe(&self) -> String {
        let states = self.pipelines.iter().map(|(_, state)| format!("\n    {state:?}"));
        format!("{:?}{}", self.targets, String::from_iter(states))
    }

    pub fn resolves(&self) -> bool {
        self.targets.resolve.is_some()
    }

    /// Changes one setting, and says what they now are.
    pub fn set(&mut self, choices: &mut Choices) -> Result<String, Error> {
        let Self { raw, settings, targets, .. } = self;
        match choices.below(4) {
            0 => {
                settings.viewport = choices.area(raw.size());
                raw.viewport(settings.viewport.origin, settings.viewport.size)?;
            }
            // llvmpipe 22 lets two samples of the row above a scissor through.
            1 if targets.resolve.is_none() => {
                settings.scissor = choices.area(raw.size());
                raw.scissor(settings.scissor.origin, settings.scissor.size)?;
            }
            2 => {
                settings.reference = choices.stencil_value();
                raw.stencil_reference(settings.reference);
            }
            _ => {
                settings.constant = choices.color();
                raw.blend_constant(settings.constant);
            }
        }
        Ok(format!("{settings:?}"))
    }

    /// Makes one draw, unless a float would grow too large for it. Says what it did.
    pub fn draw(&mut self, scene: &mut Scene, choices: &mut Choices) -> Result<String, Error> {
        let which = choices.below(self.pipelines.len());
        let (pipeline, state) = &self.pipelines[which];
        let viewport = self.settings.viewport.size;
        let selection = match self.targets.resolve {
            Some(_) => Selection::rectangles(viewport, choices),
            None => Selection::any(state.primitive.topology, viewport, choices),
        };
        let source = choices.pick(scene.images_where(|at, image| {
            let is_flat = image.texture.descriptor().dimension == Dimension::D2;
            let is_target = self.targets.colors.contains(&at) || self.targets.resolve == Some(at);
            is_flat && image.kind() == Kind::Float && !image.is_multisampled() && !is_target
        }));
        if self.predict(scene, state, &selection, source).is_none() {
            return Ok("no draw".into());
        }
        let bindings = bind! {
            corner: &scene.geometry.corner_buffer,
            instance: &scene.geometry.instance_buffer,
            instances: &scene.geometry.instance_buffer,
            placement: selection.placement,
            source: &scene.images[source].texture,
        };
        self.raw.draw(pipeline, scene.geometry.draw(&selection), bindings)?;
        Ok(format!("draw with pipeline {which} and image {source}: {selection:?}"))
    }

    /// Makes a draw in the model. If a float would grow too large, it changes nothing.
    fn predict(
        &self,
        scene: &mut Scene,
        state: &State,
        selection: &Selection,
        source: usize,
    ) -> Option<()> {
        let Self { targets, settings, .. } = self;
        let mut colors =
            Vec::from_iter(targets.colors.iter().map(|&at| scene.images[at].plane.clone()));
        let mut tested = targets.depth.map(|at| scene.depths[at].1.clone());
        let source = &scene.images[source].plane;
        for Fragment { pixel, face, depth, color } in
            self.fragments(&scene.geometry, state, selection)
        {
            if let (Some(tested), Some(tests)) = (&mut tested, &state.depth_stencil)
                && !tested[pixel].test(tests, face, depth, settings.reference)
            {
                continue;
            }
            let color = shade(color, source[pixel % source.size]);
            for (at, plane) in colors.iter_mut().enumerate() {
                let ColorTargetState { blend, write_mask, .. } = state.targets[at];
                let new = [color, color.wzyx()][at];
                let old = plane[pixel];
                let new = blend.map_or(new, |blend| blended(blend, new, old, settings.constant));
                plane[pixel] =
                    stored(scene.images[targets.colors[at]].layout, masked(write_mask, new, old));
                if plane[pixel].abs().max_element() > LARGEST {
                    return None;
                }
            }
        }
        targets.colors.iter().zip(colors).for_each(|(&at, plane)| scene.images[at].plane = plane);
        targets.depth.into_iter().zip(tested).for_each(|(at, plane)| scene.depths[at].1 = plane);
        targets.resolve(scene);
        Some(())
    }

    fn fragments(
        &self,
        geometry: &Geometry,
        state: &State,
        selection: &Selection,
    ) -> Vec<Fragment> {
        let Settings { viewport, scissor, .. } = self.settings;
        let mut fragments = Vec::new();
        for instance in selection.instances.clone().map(|at| geometry.instances[at as usize]) {
            for primitive in geometry.primitives(selection) {
                let corner = |&at: &u32| geometry.corners[at as usize];
                let point = |corner| {
                    place(corner, instance, &selection.placement) + viewport.origin.as_vec2()
                };
                let points = Vec::from_iter(primitive.iter().map(corner).map(point));
                let Some(face) = facing(&state.primitive, &points) else { continue };
                let color = either(corner(&primitive[0]).color, instance.color);
                let is_covered = |pixel: &UVec2| {
                    scissor.contains(*pixel) && covers(&points, pixel.as_vec2() + 0.5)
                };
                let fragment = |pixel| Fragment { pixel, face, depth: instance.depth, color };
                fragments.extend(viewport.pixels().filter(is_covered).map(fragment));
            }
        }
        fragments
    }
}

struct Fragment {
    pixel: UVec2,
    face: Face,
    depth: f32,
    color: Vec4,
}
