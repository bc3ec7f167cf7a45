//! What the two baselines share: bytes for their buffers, and a way to skip a redundant call.

use crate::scenes::{Mesh, Scene};
use bytemuck::bytes_of;

pub const CAMERA_BYTES: usize = 64;
pub const OBJECT_BYTES: usize = 80;
pub const CORNER_BYTES: usize = 12;

/// Remembers a value, and says whether it is another than the last.
pub fn changes<T: PartialEq + Copy>(last: &mut Option<T>, value: T) -> bool {
    last.replace(value) != Some(value)
}

pub fn vertex_bytes(mesh: &Mesh) -> Vec<u8> {
    let mut bytes = Vec::new();
    for corner in &mesh.corners {
        bytes.extend(bytes_of(&corner.position.to_array()));
        bytes.extend(corner.shade.to_array().map(|lane| (lane * 255.0).round() as u8));
    }
    bytes
}

/// The uniforms of a frame, for one upload: the camera, and then each object.
pub struct Uniforms {
    pub bytes: Vec<u8>,
    stride: usize,
}

impl Uniforms {
    pub fn new(scene: &Scene, alignment: usize) -> Self {
        let stride = OBJECT_BYTES.next_multiple_of(alignment);
        Self { bytes: vec![0; (1 + scene.items.len()) * stride], stride }
    }

    pub fn offset_of(&self, item: usize) -> usize {
        (1 + item) * self.stride
    }

    pub fn pack(&mut self, scene: &Scene) -> &[u8] {
        let (camera, objects) = self.bytes.split_at_mut(self.stride);
        camera[..CAMERA_BYTES].copy_from_slice(bytes_of(&scene.camera.to_cols_array()));
        for (item, bytes) in scene.items.iter().zip(objects.chunks_exact_mut(self.stride)) {
            let (place, color) =
                bytes[..OBJECT_BYTES].split_at_mut(size_of_val(&item.object.place));
            place.copy_from_slice(bytes_of(&item.object.place.to_cols_array()));
            color.copy_from_slice(bytes_of(&item.object.color.to_array()));
        }
        &self.bytes
    }
}
