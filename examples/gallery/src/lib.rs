//! The examples in a browser, on WebGPU or WebGL2. `scripts/gallery` builds it, and `page.js` lays it out.

#![cfg(target_arch = "wasm32")]

#[path = "../../data/elevation.rs"]
mod elevation;
#[path = "../../particles/galaxy.rs"]
mod galaxy;
#[path = "../../map/render/mod.rs"]
mod render;
#[path = "../../data/scenes.rs"]
mod scenes;
#[path = "../../shaders/mod.rs"]
mod shaders;
#[path = "../../map/town/mod.rs"]
mod town;

mod exhibits;
mod map_view;

use galaxy::Galaxy;
use scenes::SIZE;
use shaders::terrain;
use typeshade::host::{Canvas, Gpu, Request, TileFormat, boot};
use typeshade::{Error, prelude::*};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Shows a problem that no call returns.
    #[wasm_bindgen(js_name = showProblem)]
    fn show_problem(text: &str);
}

/// A device, and all that was made on it.
#[wasm_bindgen]
pub struct Gallery {
    gpu: Gpu,
    runner: Runner,
    galaxy: Galaxy,
}

#[wasm_bindgen]
impl Gallery {
    /// Boots WebGPU, or else WebGL2. The particles are drawn on the canvas.
    pub async fn boot(canvas: Canvas) -> Result<Self, JsError> {
        let request = Request::new().need("stars", &galaxy::module()?).wish(TileFormat::FEATURES);
        let request = scenes::drawn()
            .iter()
            .fold(request, |request, scene| request.need(scene.name, &scene.module));
        let gpu =
            boot(&request.on_error(|problem| show_problem(&problem.to_string())), &canvas).await?;
        Ok(Self::on(gpu).await?)
    }

    async fn on(gpu: Gpu) -> Result<Self, Error> {
        let runner = gpu.runner()?;
        Ok(Self { galaxy: Galaxy::new(&gpu, &runner, 20_000).await?, runner, gpu })
    }

    /// What the device can do, and how kernels run on it.
    pub fn record(&self) -> String {
        format!("{}\nkernels:   {:?}", self.gpu.record(), self.runner.route())
    }

    /// The RGBA bytes of an example's picture.
    pub async fn picture(&self, name: String) -> Result<Vec<u8>, JsError> {
        if let Some(scene) = scenes::drawn().into_iter().find(|scene| scene.name == name) {
            return Ok(scene.picture(&self.gpu, &scene.module).await?);
        }
        let scene =
            terrain::Scene { sun: vec3(-0.6, -0.5, 0.6).normalize(), cell: 30.0, size: SIZE };
        let pixels = terrain::hillshade::launch(
            &self.runner,
            SIZE.element_product() as usize,
            &scene,
            &elevation::elevation(SIZE),
        )?;
        Ok(typeshade::encode_slice(&pixels.read().await?)?)
    }

    /// Steps the particles, and shows them.
    pub fn frame(&mut self) -> Result<(), JsError> {
        self.galaxy.frame()?;
        Ok(self.gpu.present(&self.galaxy.picture)?)
    }

    /// Waits until it is time for the next frame.
    #[wasm_bindgen(js_name = nextFrame)]
    pub async fn next_frame(&self) {
        self.gpu.next_frame().await;
    }

    /// The RGBA bytes of the particles' last frame.
    pub async fn pixels(&self) -> Result<Vec<u8>, JsError> {
        Ok(self.galaxy.picture.read().await?)
    }

    /// Loses the device, as a driver's reset would.
    pub fn lose(&self) {
        self.gpu.simulate_loss();
    }

    /// Makes everything again if the device was lost, and says whether it was.
    pub async fn recover(&mut self) -> Result<bool, JsError> {
        let was_lost = self.gpu.recover().await?;
        if was_lost {
            *self = Self::on(self.gpu.clone()).await?;
        }
        Ok(was_lost)
    }
}
