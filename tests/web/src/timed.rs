//! The benchmark's kernels, for a page to time.

#[allow(dead_code)]
#[path = "../../../examples/shaders/kernels.rs"]
mod kernels;

use kernels::*;
use typeshade::{Error, decode_slice, encode_slice, prelude::*};
use wasm_bindgen::prelude::*;

/// The same floats as each kernel's input, and the last output.
#[wasm_bindgen]
pub struct Timed {
    runner: Runner,
    inputs: (Vec<f32>, Vec<Vec2>, Vec<Particle>),
    output: Box<dyn Fn() -> Result<Vec<f32>, Error>>,
}

fn recast<T: GpuType, U: GpuType>(values: &[T]) -> Result<Vec<U>, Error> {
    decode_slice(&encode_slice(values)?)
}

#[wasm_bindgen]
impl Timed {
    pub async fn open(floats: Vec<f32>) -> Result<Timed, JsError> {
        let (places, particles, output) =
            (recast(&floats)?, recast(&floats)?, Box::new(|| Ok(Vec::new())));
        Ok(Self {
            runner: Runner::open(Route::Gles).await?,
            inputs: (floats, places, particles),
            output,
        })
    }

    /// From a slice to a `Vec`.
    pub async fn run(&mut self, kernel: &str, side: u32) -> Result<(), JsError> {
        let (runner, (floats, places, particles), size) =
            (&self.runner.clone(), &self.inputs, UVec2::splat(side));
        match kernel {
            "hillshade" => self.keep(
                hillshade::launch(runner, size, floats, size, vec3(0.6, 0.0, 0.8))?.read().await?,
            ),
            "mercator" => self.keep(mercator::launch(runner, places.len(), places)?.read().await?),
            "step" => {
                self.keep(step::launch(runner, particles.len(), particles, 0.01)?.read().await?)
            }
            _ => self.keep(blur::launch(runner, size, floats, size)?.read().await?),
        }
        Ok(())
    }

    pub fn output(&self) -> Result<Vec<f32>, JsError> {
        Ok((self.output)()?)
    }

    fn keep<T: GpuType>(&mut self, values: Vec<T>) {
        self.output = Box::new(move || recast(&values));
    }
}
