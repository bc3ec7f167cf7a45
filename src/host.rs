//! Boots devices, and binds and times modules on them. Needs the feature `wgpu` or `gl`.

#[cfg(feature = "gl")]
pub use typeshade_gl::*;
pub use typeshade_host::*;
#[cfg(feature = "wgpu")]
pub use typeshade_wgpu::*;

#[cfg(all(feature = "wgpu", feature = "gl"))]
pub use either::{Gpu, boot};

#[cfg(all(feature = "wgpu", feature = "gl"))]
mod either {
    use super::*;
    use crate::Error;

    /// The device that [`boot`] found.
    #[derive(Clone, Debug)]
    pub enum Gpu {
        /// WebGPU, or a native API through wgpu.
        Wgpu(WgpuDevice),
        /// WebGL2, or natively OpenGL ES.
        Gl(GlDevice),
    }

    /// Tries each of wgpu's adapters, fastest first, and then GL.
    ///
    /// In a browser it takes the canvas too. That is claimed only if the route is WebGL2; on WebGPU
    /// the app makes its surface afterwards.
    pub async fn boot(
        request: &Request,
        #[cfg(target_arch = "wasm32")] canvas: &Canvas,
    ) -> Result<Gpu, Error> {
        let mut routes = Routes::default();
        if let Some(device) = WgpuDevice::try_routes(request, &mut routes).await {
            return Ok(Gpu::Wgpu(device));
        }
        let device = GlDevice::try_routes(
            request,
            #[cfg(target_arch = "wasm32")]
            canvas,
            &mut routes,
        )
        .await;
        routes.finish(device.map(Gpu::Gl))
    }

    impl Gpu {
        fn host(&self) -> &dyn Host {
            match self {
                Self::Wgpu(device) => device,
                Self::Gl(device) => device,
            }
        }

        /// A runner on this device, by the best route that it has.
        #[cfg(feature = "runner")]
        pub fn runner(&self) -> Result<crate::runner::Runner, Error> {
            use crate::runner::{Route, Runner};
            match self {
                Self::Wgpu(device) => Runner::on_wgpu(device.clone(), Route::Best),
                Self::Gl(device) => Ok(Runner::on_gl(device.clone())),
            }
        }

        /// Draws once, offscreen, as `Device::draw` does. It works in a browser too.
        pub async fn picture(
            &self,
            module: &dyn Shader,
            entry: &str,
            draw: &Draw,
            inputs: &Inputs,
        ) -> Result<TextureData, Error> {
            match self {
                Self::Wgpu(device) => device.picture(module, entry, draw, inputs).await,
                Self::Gl(device) => device.draw(module, entry, draw, inputs),
            }
        }

        /// Ends the device as a driver's reset would, for an app to test its recovery.
        pub fn simulate_loss(&self) {
            match self {
                Self::Wgpu(device) => device.simulate_loss(),
                Self::Gl(device) => device.simulate_loss(),
            }
        }

        /// Recovers from a loss on the same API, as each device's own `recover` does.
        pub async fn recover(&mut self) -> Result<bool, Error> {
            match self {
                Self::Wgpu(device) => device.recover(None).await,
                Self::Gl(device) => device.recover().await,
            }
        }
    }

    impl Host for Gpu {
        fn record(&self) -> &Record {
            self.host().record()
        }

        fn verify(&self, module: &dyn Shader) -> Result<(), Error> {
            self.host().verify(module)
        }
    }
}
