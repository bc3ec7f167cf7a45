//! The frames through a `Gpu`, on whichever API that has.

use crate::race::Renderer;
use crate::scenes::{COLOR, DEPTH, Look, SIDE, Scene};
use crate::shaders::*;
use typeshade::host::*;
use typeshade::{Error, prelude::*};

pub struct Ours {
    gpu: Gpu,
    sprite: RenderPipeline<sprite_vs, sprite_fs>,
    solid: RenderPipeline<mesh_vs, plain_fs>,
    mask: RenderPipeline<mesh_vs, plain_fs>,
    fill: RenderPipeline<mesh_vs, plain_fs>,
    raster: RenderPipeline<mesh_vs, raster_fs>,
    meshes: Vec<(Buffer<Corner>, Indices<u16>)>,
    images: Vec<Texture>,
    color: Texture,
    depth: Texture,
}

impl Ours {
    pub async fn new(gpu: &Gpu, scene: &Scene) -> Result<Self, Error> {
        let module = &module()?;
        let plain =
            |look: Look| gpu.pipeline(mesh_vs::of(module), plain_fs::of(module), &look.state());
        let sprite =
            gpu.pipeline(sprite_vs::of(module), sprite_fs::of(module), &Look::Sprite.state());
        let raster =
            gpu.pipeline(mesh_vs::of(module), raster_fs::of(module), &Look::Raster.state());
        let meshes = scene.meshes.iter();
        let meshes =
            meshes.map(|mesh| Ok((gpu.vertices(&mesh.corners)?, gpu.indices(&mesh.indices)?)));
        let image =
            |texels: &[u8; 16]| gpu.texture_with(TextureDescriptor::d2([2, 2], COLOR), texels);
        Ok(Self {
            gpu: gpu.clone(),
            sprite: sprite.await?,
            solid: plain(Look::Solid).await?,
            mask: plain(Look::Mask).await?,
            fill: plain(Look::Fill).await?,
            raster: raster.await?,
            meshes: meshes.collect::<Result<_, Error>>()?,
            images: scene.textures.iter().map(image).collect::<Result<_, _>>()?,
            color: gpu.texture(TextureDescriptor::d2([SIDE, SIDE], COLOR))?,
            depth: gpu.texture(TextureDescriptor::d2([SIDE, SIDE], DEPTH))?,
        })
    }

    pub fn allocations(&self) -> u64 {
        self.gpu.memory().allocations
    }

    /// Each draw gives all its bindings. It is the host that finds what has changed.
    fn frame(&self, scene: &Scene) -> Result<(), Error> {
        let mut pass = self.gpu.pass([self.color.clear(0.0), self.depth.clear(1.0)])?;
        let camera = &scene.camera;
        let nearest = Sampler::default();
        for item in &scene.items {
            let object = &item.object;
            let image = &self.images[item.texture];
            let Some((mesh, range)) = &item.mesh else {
                pass.draw(&self.sprite, 0..3, bind! { object, image, nearest })?;
                continue;
            };
            let (corner, indices) = &self.meshes[*mesh];
            let draw = Draw::indexed(indices).range(range.clone());
            let plain = bind! { corner, camera, object };
            pass.stencil_reference(item.stencil);
            match item.look {
                Look::Mask => pass.draw(&self.mask, draw, plain)?,
                Look::Fill => pass.draw(&self.fill, draw, plain)?,
                Look::Raster => {
                    pass.draw(&self.raster, draw, bind! { corner, camera, object, image, nearest })?
                }
                _ => pass.draw(&self.solid, draw, plain)?,
            }
        }
        drop(pass);
        self.gpu.submit()
    }
}

impl Renderer for Ours {
    #[inline(never)]
    fn draw(&mut self, scene: &Scene) {
        self.frame(scene).unwrap();
    }

    async fn finish(&self) {
        self.gpu.finish().await.unwrap();
    }

    async fn picture(&self) -> Vec<u8> {
        self.color.read().await.unwrap()
    }
}
