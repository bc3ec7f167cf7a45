//! The map, on a device and a canvas of its own.

use crate::render::{self, Camera, Map};
use crate::show_problem;
use crate::town::Town;
use typeshade::host::{Canvas, Gpu, boot};
use typeshade::prelude::*;
use wasm_bindgen::prelude::*;

/// Places on it are in CSS pixels, from the canvas's top left corner.
#[wasm_bindgen]
pub struct MapView {
    gpu: Gpu,
    town: Town,
    map: Map,
    camera: Camera,
}

#[wasm_bindgen]
impl MapView {
    /// Boots WebGPU, or else WebGL2.
    pub async fn boot(canvas: Canvas) -> Result<Self, JsError> {
        let request = render::request()?.on_error(|problem| show_problem(&problem.to_string()));
        let gpu = boot(&request, &canvas).await?;
        let town = Town::new(0);
        Ok(Self { map: Map::new(&gpu, &town).await?, gpu, town, camera: Camera::new(UVec2::ONE) })
    }

    fn pixel(&self, x: f32, y: f32) -> Vec2 {
        vec2(x, y) * self.camera.density
    }

    /// The canvas takes this size with the next frame.
    pub fn resize(&mut self, width: f32, height: f32, density: f32) {
        self.camera.density = density;
        self.camera.size = self.pixel(width, height).round().as_uvec2().max(UVec2::ONE);
    }

    /// Drags the ground from one place to another.
    pub fn pan(&mut self, from_x: f32, from_y: f32, x: f32, y: f32) {
        self.camera.pan(self.pixel(from_x, from_y), self.pixel(x, y));
    }

    /// Magnifies the map about a place.
    pub fn zoom(&mut self, x: f32, y: f32, factor: f32) {
        self.camera.zoom(self.pixel(x, y), factor);
    }

    /// Highlights the building at a place, and describes it.
    pub async fn pick(&mut self, x: f32, y: f32) -> Result<Option<String>, JsError> {
        let pixel = self.pixel(x, y).as_uvec2();
        self.map.selected = self.map.pick(&self.camera, pixel).await?;
        Ok(self.map.selected.map(|id| self.town.buildings[id].to_string()))
    }

    /// Draws the map, and shows it.
    pub fn frame(&mut self) -> Result<(), JsError> {
        Ok(self.gpu.present(self.map.draw(&self.camera)?)?)
    }

    /// Waits until it is time for the next frame.
    #[wasm_bindgen(js_name = nextFrame)]
    pub async fn next_frame(&self) {
        self.gpu.next_frame().await;
    }

    /// The RGBA bytes of a frame.
    pub async fn pixels(&mut self) -> Result<Vec<u8>, JsError> {
        Ok(self.map.draw(&self.camera)?.read().await?)
    }

    /// Loses the device, as a driver's reset would.
    pub fn lose(&self) {
        self.gpu.simulate_loss();
    }

    /// Makes everything again if the device was lost, and says whether it was.
    pub async fn recover(&mut self) -> Result<bool, JsError> {
        let was_lost = self.gpu.recover().await?;
        if was_lost {
            self.map = Map::new(&self.gpu, &self.town).await?;
        }
        Ok(was_lost)
    }
}
