//! A galaxy of particles that two kernels move, and that never leave the device.

use std::f32::consts::TAU;
use typeshade::host::*;
use typeshade::{Error, prelude::*};

pub const SIZE: UVec2 = uvec2(512, 512);

#[derive(Clone, Copy, GpuType)]
pub struct Star {
    position: Vec2,
    velocity: Vec2,
}

/// Along two straight arms, each on a circular orbit. The inner ones are quicker, so the arms wind.
#[kernel]
fn scatter(i: u32) -> Star {
    let random = |salt: u32| {
        let mixed = (i * 4 + salt).wrapping_mul(0x9e37_79b1);
        ((mixed ^ (mixed >> 15)).wrapping_mul(0x2c1b_3c6d) >> 8) as f32 / 16_777_216.0
    };
    let radius = 0.02 + 0.9 * random(0);
    let spread = random(1) + random(2) - 1.0;
    let outward = Vec2::from_angle(TAU * ((i & 1) as f32 / 2.0 + 0.3 * spread * spread * spread));
    let speed = radius / (radius * radius + 0.1).sqrt();
    Star { position: outward * radius, velocity: outward.perp() * speed }
}

#[kernel]
fn orbit(i: usize, stars: &[Star], dt: f32) -> Star {
    let Star { position, velocity } = stars[i];
    let velocity = velocity - position * (dt / (position.length_squared() + 0.1));
    Star { position: position + velocity * dt, velocity }
}

#[derive(Clone, Copy, GpuType)]
struct Glow {
    #[builtin(position)]
    clip: Vec4,
    offset: Vec2,
    color: Vec3,
}

/// A triangle around each star.
#[shader(vertex)]
fn vs(#[builtin(vertex_index)] corner: u32, #[instance] star: Star) -> Glow {
    let Star { position, velocity } = star;
    let offset = Vec2::from_angle(corner as f32 * TAU / 3.0) * 2.0;
    let color = vec3(0.5, 0.3, 0.1).lerp(vec3(0.1, 0.2, 0.5), velocity.length().min(1.0));
    Glow { clip: (position + offset * 0.007).extend(0.0).extend(1.0), offset, color }
}

#[shader(fragment)]
fn fs(glow: Glow) -> Vec4 {
    (glow.color * 0.4 * (1.0 - glow.offset.length_squared()).max(0.0)).extend(0.0)
}

pub fn module() -> Result<Module, Error> {
    module! { targets: [Wgsl, GlslEs300], entries: [vs, fs] }
}

pub struct Galaxy {
    gpu: Gpu,
    stars: Buffer<Star>,
    glow: RenderPipeline<vs, fs>,
    /// The last frame.
    pub picture: Texture,
}

impl Galaxy {
    pub async fn new(gpu: &Gpu, runner: &Runner, count: usize) -> Result<Self, Error> {
        let module = module()?;
        let format = TextureFormat::Rgba8Unorm;
        let add = BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::REPLACE };
        let state = State::new(format).blend(BlendState { color: add, alpha: add });
        Ok(Self {
            gpu: gpu.clone(),
            stars: scatter::launch(runner, count)?,
            glow: gpu.pipeline(vs::of(&module), fs::of(&module), &state).await?,
            picture: gpu.texture(TextureDescriptor::d2(SIZE, format))?,
        })
    }

    /// Steps the stars, and draws them. The kernel's result is the draw's instances as it is.
    pub fn frame(&mut self) -> Result<(), Error> {
        let count = self.stars.len();
        self.stars = orbit::launch(self.stars.runner(), count, &self.stars, 0.03)?;
        let triangles = Draw::vertices(0..3).instances(0..count as u32);
        let mut pass = self.gpu.pass([self.picture.clear(Vec4::W)])?;
        pass.draw(&self.glow, triangles, bind! { star: &self.stars })
    }
}
