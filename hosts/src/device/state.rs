//! The fixed parts of a render pipeline.

use wgpu_types::*;

/// All of a render pipeline but its shaders, in WebGPU's own descriptors.
///
/// Set the fields, or use the methods for the usual cases:
///
/// ```
/// # use typeshade_host::*;
/// let buildings = State::new(TextureFormat::Rgba8Unorm)
///     .blend(BlendState::PREMULTIPLIED_ALPHA_BLENDING)
///     .depth(TextureFormat::Depth24PlusStencil8, CompareFunction::Less, true)
///     .cull(Face::Back)
///     .samples(4);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct State {
    /// The colour targets, by location.
    pub targets: Vec<ColorTargetState>,
    /// The topology, the winding and culling. A strip's index format is that of each draw.
    pub primitive: PrimitiveState,
    /// The depth and stencil tests, if the pass has such an attachment.
    pub depth_stencil: Option<DepthStencilState>,
    /// The number of samples, which is 1 or 4.
    pub multisample: MultisampleState,
    /// The value of each override, by name.
    pub overrides: Vec<(String, f64)>,
    /// Parameters of the vertex entry that step by instance. A Rust entry can say `#[instance]`.
    pub per_instance: Vec<String>,
}

impl State {
    /// Draws a list of triangles into one target, with no blending, depth or culling.
    pub fn new(target: TextureFormat) -> Self {
        Self::default().target(target)
    }

    /// Adds a colour target.
    pub fn target(mut self, target: impl Into<ColorTargetState>) -> Self {
        self.targets.push(target.into());
        self
    }

    /// Blends into the target that was added last.
    pub fn blend(mut self, blend: BlendState) -> Self {
        if let Some(target) = self.targets.last_mut() {
            target.blend = Some(blend);
        }
        self
    }

    /// Writes only some channels of the target that was added last.
    pub fn write_mask(mut self, channels: ColorWrites) -> Self {
        if let Some(target) = self.targets.last_mut() {
            target.write_mask = channels;
        }
        self
    }

    /// Keeps the fragments that pass a test of depth, and perhaps writes their depth.
    pub fn depth(mut self, format: TextureFormat, passes: CompareFunction, writes: bool) -> Self {
        let state = self.with_depth_stencil(format);
        state.depth_compare = Some(passes);
        state.depth_write_enabled = Some(writes);
        self
    }

    /// Tests and changes all bits of the stencil, alike for both faces.
    pub fn stencil(mut self, format: TextureFormat, face: StencilFaceState) -> Self {
        self.with_depth_stencil(format).stencil =
            StencilState { front: face, back: face, read_mask: 0xff, write_mask: 0xff };
        self
    }

    /// Moves depths by so many least steps, and by so many times a triangle's slope.
    pub fn depth_bias(mut self, format: TextureFormat, constant: i32, slope_scale: f32) -> Self {
        self.with_depth_stencil(format).bias = DepthBiasState { constant, slope_scale, clamp: 0.0 };
        self
    }

    fn with_depth_stencil(&mut self, format: TextureFormat) -> &mut DepthStencilState {
        let state = self.depth_stencil.get_or_insert_with(|| DepthStencilState {
            format,
            depth_write_enabled: None,
            depth_compare: None,
            stencil: StencilState::default(),
            bias: DepthBiasState::default(),
        });
        state.format = format;
        state
    }

    /// Leaves out the triangles that face one way. Those that wind counter-clockwise face the front.
    pub fn cull(mut self, face: Face) -> Self {
        self.primitive.cull_mode = Some(face);
        self
    }

    /// Draws points, lines or strips.
    pub fn topology(mut self, topology: PrimitiveTopology) -> Self {
        self.primitive.topology = topology;
        self
    }

    /// Draws into attachments with this many samples.
    pub fn samples(mut self, count: u32) -> Self {
        self.multisample.count = count;
        self
    }

    /// Sets an override of either stage.
    pub fn override_(mut self, name: &str, value: impl Into<f64>) -> Self {
        self.overrides.push((name.into(), value.into()));
        self
    }

    /// Has a parameter of the vertex entry step by instance.
    pub fn per_instance(mut self, parameter: &str) -> Self {
        self.per_instance.push(parameter.into());
        self
    }
}
