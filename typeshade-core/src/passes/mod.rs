//! IR-to-IR passes that name no target. A back end runs those that its language needs.

pub mod bools;
pub(crate) mod dead_code;
pub mod host_sizes;
pub mod in_place;
pub mod jumps;
pub mod kernel;
pub mod level_sizes;
pub(crate) mod narrow;
pub mod pixels;
pub mod private_tables;
pub mod retype;
pub(crate) mod specialize;
pub mod storage_to_texture;
pub mod uniform_layout;
pub mod unname;
mod words;
pub mod zero_lanes;

use crate::build::Builder;
use crate::ir::Op;

/// What a host must supply in place of what [`lower`] took away.
#[derive(Clone, Debug)]
pub struct Lowered {
    /// The buffers that became textures.
    pub data_textures: Vec<storage_to_texture::DataTexture>,
    /// The uniform that holds their lengths.
    pub sizes: Option<host_sizes::HostSizes>,
}

/// Runs every [`Lowering`](crate::capability::Lowering).
pub fn lower(b: &mut Builder) -> Lowered {
    drop_mentions(b);
    // First, while the buffers whose lengths it reads are still buffers.
    let sizes = host_sizes::run(b);
    kernel::to_fragment(b);
    Lowered { data_textures: storage_to_texture::run(b), sizes }
}

/// A mention serves only WebGPU's automatic layouts, which a lowered module has left behind.
pub fn drop_mentions(b: &mut Builder) {
    b.rewrite_where(
        |_, inst| inst.op == Op::Mention,
        |b, inst| if inst.op == Op::Mention { inst.args[0] } else { b.push(inst) },
    );
}
