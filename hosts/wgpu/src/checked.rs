//! Work whose errors come back as values, natively and in a browser.

use crate::WgpuDevice;
use futures_channel::oneshot;
use std::cell::RefCell;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use typeshade_core::Error;

type Verdict = Pin<Box<dyn Future<Output = Option<wgpu::Error>>>>;

/// A device whose refusals are returned, and not sent to its handler. It dereferences to the device.
pub struct Checked {
    gpu: WgpuDevice,
    what: &'static str,
    /// Error scopes that a browser has yet to answer.
    verdicts: RefCell<Vec<Verdict>>,
}

impl std::ops::Deref for Checked {
    type Target = WgpuDevice;

    fn deref(&self) -> &WgpuDevice {
        &self.gpu
    }
}

impl Checked {
    /// `what` names the work in its errors.
    pub fn new(gpu: WgpuDevice, what: &'static str) -> Self {
        Self { gpu, what, verdicts: RefCell::default() }
    }

    /// The error for something that the driver said.
    pub fn refusal(&self, log: impl std::fmt::Display) -> Error {
        self.gpu.record.refusal(self.what, log).into()
    }

    /// Runs what the driver may refuse. Natively that shows now, and else at the next wait.
    pub fn make<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        use wgpu::ErrorFilter::*;
        let scopes =
            [Internal, Validation, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let (result, mut refusal) = (work(), None);
        let mut verdicts = self.verdicts.borrow_mut();
        verdicts.extend(scopes.into_iter().rev().map(|scope| Box::pin(scope.pop()) as Verdict));
        verdicts.retain_mut(|verdict| {
            let Poll::Ready(error) = verdict.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            else {
                return true;
            };
            refusal = refusal.take().or(error);
            false
        });
        refusal.map_or(result, |error| Err(self.refusal(error)))
    }

    /// Submits commands, and hands over the first bytes that they leave in a `MAP_READ` buffer.
    pub async fn read<T>(
        &self,
        encoder: wgpu::CommandEncoder,
        staging: &wgpu::Buffer,
        size: u64,
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, Error> {
        let (sender, mapped) = oneshot::channel();
        encoder.map_buffer_on_submit(staging, wgpu::MapMode::Read, ..size, move |result| {
            _ = sender.send(result)
        });
        self.make(|| Ok(self.queue.submit([encoder.finish()])))?;
        self.wait(mapped).await?.map_err(|error| self.refusal(error))?;
        let taken = take(&staging.get_mapped_range(..size).map_err(|error| self.refusal(error))?);
        staging.unmap();
        Ok(taken)
    }

    /// Waits for all that was submitted.
    pub async fn finish(&self) -> Result<(), Error> {
        let (sender, done) = oneshot::channel();
        self.queue.on_submitted_work_done(move || _ = sender.send(()));
        self.wait(done).await
    }

    /// Waits for a callback, and for word of any error before it.
    async fn wait<T>(&self, called: oneshot::Receiver<T>) -> Result<T, Error> {
        // A browser calls back by itself, and cannot be waited for.
        if cfg!(not(target_arch = "wasm32")) {
            self.device
                .poll(wgpu::PollType::wait_indefinitely())
                .map_err(|error| self.refusal(error))?;
        }
        let outcome = called.await;
        for verdict in self.verdicts.take() {
            verdict.await.map_or(Ok(()), |error| Err(self.refusal(error)))?;
        }
        self.gpu.record.alive()?;
        outcome.map_err(|error| self.refusal(error))
    }
}

impl WgpuDevice {
    /// Waits for the texels of a [`target`](Self::target), row by row with no padding.
    pub async fn read_target(&self, target: &wgpu::TextureView) -> Result<Vec<u8>, Error> {
        let (texture, checked) = (target.texture(), Checked::new(self.clone(), "a read"));
        let (row, pitch) = row_and_pitch(texture);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let staging = checked.make(|| {
            self.allocate(
                "read",
                u64::from(pitch) * u64::from(texture.height()),
                wgpu::BufferUsages::MAP_READ,
            )
        })?;
        copy_texels(&mut encoder, texture, &staging);
        let unpadded = |bytes: &[u8]| {
            bytes
                .chunks(pitch as usize)
                .map(|padded| &padded[..row as usize])
                .collect::<Vec<_>>()
                .concat()
        };
        checked.read(encoder, &staging, staging.size(), unpadded).await
    }
}

/// The bytes in a row, and those from one row to the next in a buffer.
fn row_and_pitch(texture: &wgpu::Texture) -> (u32, u32) {
    let row = texture.width() * texture.format().block_copy_size(None).unwrap_or(0);
    (row, row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT))
}

/// Copies a colour texture to the start of a buffer. Each row starts at a multiple of 256 bytes.
pub fn copy_texels(
    encoder: &mut wgpu::CommandEncoder,
    texture: &wgpu::Texture,
    buffer: &wgpu::Buffer,
) {
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(row_and_pitch(texture).1),
        ..Default::default()
    };
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout },
        texture.size(),
    );
}
