//! The renderer. The same code runs on WebGPU, WebGL2, wgpu's native back ends and OpenGL ES.
//!
//! Each layer has a file with its shaders, its pipelines and its draws. This one orders them.

mod camera;
mod font;
mod glyphs;
mod ground;
mod labels;
mod meshes;
mod relief;
pub mod solids;
mod style;
mod tiles;
mod view;

pub use camera::Camera;

use crate::town::{Site, Town};
use typeshade::host::*;
use typeshade::{Error, prelude::*};
use view::{HAZE, SHADOW_SIZE};

const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH_STENCIL: TextureFormat = TextureFormat::Depth24PlusStencil8;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const ID: TextureFormat = TextureFormat::R32Uint;
const SAMPLES: u32 = 4;

const SMOOTH: Sampler = Sampler { linear: true, repeat: false };

/// A click reaches this many pixels to each side.
const PICK_REACH: u32 = 3;

/// What a device must be able to run. `boot` passes over any that cannot.
pub fn request() -> Result<Request, Error> {
    Ok(Request::new()
        .need("relief", &relief::module()?)
        .need("ground", &ground::module()?)
        .need("solids", &solids::module()?)
        .need("glyphs", &glyphs::module()?)
        .need("labels", &labels::module()?))
}

/// The textures that have the size of the picture.
struct Targets {
    samples: Texture,
    depth_stencil: Texture,
    picture: Texture,
    ids: Texture,
    id_depth: Texture,
}

impl Targets {
    fn new(gpu: &Gpu, size: UVec2) -> Result<Self, Error> {
        let target =
            |format, samples| gpu.texture(TextureDescriptor::d2(size, format).samples(samples));
        Ok(Self {
            samples: target(COLOR, SAMPLES)?,
            depth_stencil: target(DEPTH_STENCIL, SAMPLES)?,
            picture: target(COLOR, 1)?,
            ids: target(ID, 1)?,
            id_depth: target(DEPTH, 1)?,
        })
    }
}

/// A town on a device.
pub struct Map {
    gpu: Gpu,
    site: Site,
    tiles: Vec<tiles::Tile>,
    ground: ground::Ground,
    solids: solids::Solids,
    labels: labels::Labels,
    shadow_map: Texture,
    targets: Targets,
    /// The building that is highlighted, by its place among the town's.
    pub selected: Option<usize>,
}

impl Map {
    pub async fn new(gpu: &Gpu, town: &Town) -> Result<Self, Error> {
        Ok(Self {
            gpu: gpu.clone(),
            site: town.site,
            tiles: tiles::cut(gpu, town)?,
            ground: ground::Ground::new(gpu, relief::shade(gpu, town.terrain).await?, town.site)
                .await?,
            solids: solids::Solids::new(gpu).await?,
            labels: labels::Labels::new(gpu, town).await?,
            shadow_map: gpu.texture(TextureDescriptor::d2([SHADOW_SIZE; 2], DEPTH))?,
            targets: Targets::new(gpu, UVec2::ONE)?,
            selected: None,
        })
    }

    fn resize(&mut self, size: UVec2) -> Result<(), Error> {
        if self.targets.picture.size() != size {
            self.targets = Targets::new(&self.gpu, size)?;
        }
        Ok(())
    }

    /// Draws a frame, and gives the picture to present or to read.
    pub fn draw(&mut self, camera: &Camera) -> Result<&Texture, Error> {
        self.resize(camera.size)?;
        let Self { gpu, shadow_map, .. } = &*self;
        let Targets { samples, depth_stencil, picture, .. } = &self.targets;
        let view = camera.view(self.site);

        // Kernels come first, so that no pass is interrupted.
        let placements = self.labels.place(&view)?;

        let from_sun = view.seen_by_sun();
        let casters = tiles::visible(&self.tiles, &from_sun);
        self.solids.draw_shadows(&mut gpu.pass([shadow_map.clear(1.0)])?, &from_sun, &casters)?;

        // Only the resolved picture is kept.
        let tiles = tiles::visible(&self.tiles, &view);
        let mut pass = gpu.pass([
            samples.clear(HAZE.extend(1.0)).resolve(picture).discard(),
            depth_stencil.clear(1.0).discard(),
        ])?;
        self.ground.draw(&mut pass, &view, &tiles, shadow_map)?;
        self.solids.draw(&mut pass, &view, &tiles, shadow_map, self.selected)?;
        drop(pass);

        // Glyphs smooth their own edges, so they need no more than one sample.
        self.labels.draw(&mut gpu.pass([picture.load()])?, &view, &placements)?;
        Ok(picture)
    }

    /// The building at a pixel, or else the nearest within a click's reach.
    pub async fn pick(&mut self, camera: &Camera, pixel: UVec2) -> Result<Option<usize>, Error> {
        self.resize(camera.size)?;
        let Targets { ids, id_depth, .. } = &self.targets;
        let pixel = pixel.min(camera.size - 1);
        let origin = pixel.saturating_sub(UVec2::splat(PICK_REACH));
        let size = (pixel + PICK_REACH + 1).min(camera.size) - origin;

        let view = camera.view(self.site);
        let mut pass = self.gpu.pass([ids.clear(solids::NO_ID), id_depth.clear(1.0).discard()])?;
        pass.scissor(origin, size)?;
        self.solids.draw_ids(&mut pass, &view, &tiles::visible(&self.tiles, &view))?;
        drop(pass);

        let found = ids.area(origin, size).read_as::<u32>().await?;
        let distance =
            |at: u32| (origin + uvec2(at % size.x, at / size.x)).manhattan_distance(pixel);
        let hits = (0..).zip(found).filter(|&(_, id)| id != solids::NO_ID);
        Ok(hits.min_by_key(|&(at, _)| distance(at)).map(|(_, id)| id as usize))
    }
}
