//! What each platform is asked to do.

/// Where an object is bound. Those with a `u32` name the target or the unit.
#[derive(Clone, Copy)]
pub enum Point {
    Program,
    VertexArray,
    Framebuffer(u32),
    Renderbuffer,
    Buffer(u32),
    /// A uniform block's binding, and the start and the size of its range. A size of 0 is all.
    Block(u32, [i32; 2]),
    /// Of the active unit.
    Texture(u32),
    Sampler(u32),
}

/// A function of `EXT_clip_control`, or of `OES_draw_buffers_indexed` with an attachment's index.
#[derive(Clone, Copy)]
pub enum ExtensionCall {
    ClipControl([u32; 2]),
    Blend(u32, bool),
    BlendEquation(u32, [u32; 2]),
    BlendFunction(u32, [u32; 4]),
    ColorMask(u32, [bool; 4]),
}

impl ExtensionCall {
    pub const CLIP_CONTROL: &str = "EXT_clip_control";
    pub const INDEXED: &str = "OES_draw_buffers_indexed";

    /// Its extension, its name in WebGL, and its arguments.
    pub fn parts(self) -> (&'static str, &'static str, Vec<u32>) {
        let indexed = |name, index, rest: &[u32]| (Self::INDEXED, name, [&[index], rest].concat());
        match self {
            Self::ClipControl(modes) => (Self::CLIP_CONTROL, "clipControlEXT", modes.into()),
            Self::Blend(index, true) => indexed("enableiOES", glow::BLEND, &[index]),
            Self::Blend(index, false) => indexed("disableiOES", glow::BLEND, &[index]),
            Self::BlendEquation(index, modes) => {
                indexed("blendEquationSeparateiOES", index, &modes)
            }
            Self::BlendFunction(index, factors) => {
                indexed("blendFuncSeparateiOES", index, &factors)
            }
            Self::ColorMask(index, mask) => indexed("colorMaskiOES", index, &mask.map(u32::from)),
        }
    }
}
