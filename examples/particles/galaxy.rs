//! A galaxy of particles that two kernels move, and that never leave the device.

use std::f32::consts::TAU;
use typeshade::host::glow::{self, HasContext};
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
    let (radius, spread) = (0.02 + 0.9 * random(0), random(1) + random(2) - 1.0);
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
    #[location(0)]
    offset: Vec2,
    #[location(1)]
    color: Vec3,
}

/// A triangle around each star. The attributes are the fields of a [`Star`], by name.
#[shader(vertex)]
fn vs(
    #[builtin(vertex_index)] corner: u32,
    #[location(0)] position: Vec2,
    #[location(1)] velocity: Vec2,
) -> Glow {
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
    stars: Buffer<Star>,
    pub view: View,
}

#[allow(clippy::large_enum_variant)]
pub enum View {
    Wgpu(WgpuDevice, TypedBuffer<Star, WgpuBuffer>, wgpu::RenderPipeline, wgpu::TextureView),
    Gl(GlDevice, TypedBuffer<Star, GlBuffer>, GlProgram, GlVertices, GlTarget),
}

impl Galaxy {
    pub fn new(gpu: &Gpu, runner: &Runner, count: usize) -> Result<Self, Error> {
        let (module, blank) =
            (module()?, vec![Star { position: Vec2::ZERO, velocity: Vec2::ZERO }; count]);
        let view = match gpu.clone() {
            Gpu::Wgpu(gpu) => {
                let program = gpu.program(&module, "fs", Options::default())?;
                let add = wgpu::BlendComponent {
                    dst_factor: wgpu::BlendFactor::One,
                    ..wgpu::BlendComponent::REPLACE
                };
                let blend = Some(wgpu::BlendState { color: add, alpha: add });
                let color = Some(wgpu::ColorTargetState {
                    blend,
                    ..wgpu::TextureFormat::Rgba8Unorm.into()
                });
                let pipeline = program.render_pipeline(
                    &[program.vertices::<Star>()?.per_instance()],
                    &[color],
                    |_| {},
                )?;
                let (instances, target) = (
                    gpu.buffer("stars", Usage::Vertex, &blank)?,
                    gpu.target(SIZE, Format::Rgba8Unorm)?,
                );
                View::Wgpu(gpu, instances, pipeline, target)
            }
            Gpu::Gl(gpu) => {
                let program = gpu.program(&module, "fs", Options::default())?;
                let (instances, target) = (
                    gpu.buffer("stars", Usage::Vertex, &blank)?,
                    gpu.target(SIZE, Format::Rgba8Unorm, false)?,
                );
                let array = program.vertex_array(&[(
                    &program.vertices::<Star>()?.per_instance(),
                    &instances.raw,
                )])?;
                View::Gl(gpu, instances, program, array, target)
            }
        };
        Ok(Self { stars: scatter::launch(runner, count)?, view })
    }

    /// Steps the stars, and draws them.
    #[allow(unsafe_code)]
    pub fn frame(&mut self) -> Result<(), Error> {
        self.stars = orbit::launch(self.stars.runner(), self.stars.len(), &self.stars, 0.03)?;
        let count = self.stars.len() as u32;
        match &self.view {
            View::Wgpu(gpu, instances, pipeline, view) => {
                self.stars.copy_to(instances)?;
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                let ops = wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                    ..Default::default()
                };
                let color_attachments = &[Some(wgpu::RenderPassColorAttachment {
                    view,
                    depth_slice: None,
                    resolve_target: None,
                    ops,
                })];
                let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    color_attachments,
                    ..Default::default()
                });
                pass.set_pipeline(pipeline);
                pass.set_vertex_buffer(0, instances.raw.slice(..));
                pass.draw(0..3, 0..count);
                drop(pass);
                gpu.queue.submit([encoder.finish()]);
                Ok(())
            }
            View::Gl(gpu, instances, program, array, target) => {
                self.stars.copy_to(instances)?;
                target.bind()?;
                gpu.with(|gl| unsafe {
                    gl.clear_buffer_f32_slice(glow::COLOR, 0, &[0.0, 0.0, 0.0, 1.0]);
                    gl.enable(glow::BLEND);
                    gl.blend_func(glow::ONE, glow::ONE);
                })?;
                program.bind(&Binds::new(), &[])?;
                program.draw(array, 3, count)
            }
        }
    }

    /// The last frame, as RGBA bytes.
    pub async fn picture(&self) -> Result<Vec<u8>, Error> {
        match &self.view {
            View::Wgpu(gpu, .., view) => gpu.read_target(view).await,
            View::Gl(.., target) => Ok(target.read()?.levels.swap_remove(0)),
        }
    }
}
