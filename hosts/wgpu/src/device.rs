//! A device with its record.

use crate::offer::offer;
use std::sync::Arc;
use typeshade_core::Error;
use typeshade_host::{End, Host, Record, Refusal, Request};

/// A wgpu device, and what it was granted.
#[derive(Clone)]
pub struct WgpuDevice {
    /// Its instance, to make a surface with.
    pub instance: wgpu::Instance,
    /// Its adapter.
    pub adapter: wgpu::Adapter,
    /// The device itself.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    pub(crate) record: Record,
    pub(crate) request: Request,
}

impl WgpuDevice {
    /// Takes on a device that the app made. Fails unless it meets the request's needs.
    ///
    /// The app's own error and loss callbacks stay, unless it calls [`watch`](Self::watch).
    pub fn adopt(
        instance: &wgpu::Instance,
        adapter: &wgpu::Adapter,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        request: &Request,
    ) -> Result<Self, Error> {
        Self::new(instance, adapter.clone(), (device.clone(), queue.clone()), request, Vec::new())
    }

    pub(crate) fn new(
        instance: &wgpu::Instance,
        adapter: wgpu::Adapter,
        (device, queue): (wgpu::Device, wgpu::Queue),
        request: &Request,
        refusals: Vec<Refusal>,
    ) -> Result<Self, Error> {
        let record = Record::new(
            offer(instance, &adapter, device.features(), &device.limits()),
            request,
            refusals,
        )?;
        Ok(Self {
            instance: instance.clone(),
            adapter,
            device,
            queue,
            record,
            request: request.clone(),
        })
    }

    /// Sends uncaptured errors to the request's handler, and a loss to the record. A booted device
    /// does that already.
    pub fn watch(&self) {
        let (record, request) = (self.record.clone(), self.request.clone());
        self.device.on_uncaptured_error(Arc::new(move |error| {
            request.report(&record.refusal("a command", error))
        }));
        let (record, request) = (self.record.clone(), self.request.clone());
        self.device.set_device_lost_callback(move |reason, message| match reason {
            wgpu::DeviceLostReason::Destroyed => record.set_end(End::Closed, &request),
            wgpu::DeviceLostReason::Unknown => record.set_end(End::Lost(message), &request),
        });
    }

    /// Destroys the device as a driver's reset would, for an app to test its recovery.
    pub fn simulate_loss(&self) {
        self.record.set_end(End::Lost("the app simulated a loss".into()), &self.request);
        self.device.destroy();
    }
}

impl Host for WgpuDevice {
    fn record(&self) -> &Record {
        &self.record
    }
}

impl std::fmt::Debug for WgpuDevice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("WgpuDevice").field(&self.record.adapter).finish()
    }
}
