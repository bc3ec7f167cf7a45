//! An app's whole life in a browser: boot, draw, profile, lose the device, recover and draw again.

use serde_json::{Value, json};
use std::sync::{Arc, Mutex};
use typeshade::host::*;
use typeshade::{Error, prelude::*};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Lets the browser run.
    async fn pause();
}

#[shader(vertex)]
fn clipped(#[builtin(vertex_index)] i: u32) -> Clipped {
    Clipped { clip: Vec4::splat(i as f32), planes: [1.0] }
}

#[derive(Clone, Copy, GpuType)]
struct Clipped {
    #[builtin(position)]
    clip: Vec4,
    #[builtin(clip_distances)]
    planes: [f32; 1],
}

/// Returns what happened as JSON. With `multiview`, the app needs what only WebGL2 has.
#[wasm_bindgen]
pub async fn live(canvas: Canvas, multiview: bool) -> String {
    let errors = Arc::new(Mutex::new(Vec::new()));
    let seen = errors.clone();
    let mut request =
        Request::new().need("scene", &crate::module()).wish(TileFormat::FEATURES).profile();
    request = request.on_error(move |problem| seen.lock().unwrap().push(problem.code.to_string()));
    if multiview {
        request =
            request.need("stereo", &module! { enables: [Multiview], entries: [clipped] }.unwrap());
    }
    let outcome =
        run(&canvas, &request).await.unwrap_or_else(|error| json!({ "error": error.to_string() }));
    json!({ "outcome": outcome, "errors": *errors.lock().unwrap() }).to_string()
}

#[kernel]
fn scaled(i: u32, values: &[Vec3], by: f32) -> Vec3 {
    values[i as usize] * by
}

#[kernel]
fn total(_: u32, values: &[u32]) -> u32 {
    values.iter().sum()
}

/// Returns, as JSON, the route that `Best` opens, and what a kernel, a sum and a long loop give on
/// each route.
#[wasm_bindgen]
pub async fn kernels() -> String {
    let (values, mut sums) =
        ((0..5000).map(|at| vec3(1.0, at as f32, 0.0)).collect::<Vec<_>>(), Vec::new());
    for route in [Route::Best].into_iter().chain(Route::ALL) {
        let sum = async {
            let runner = Runner::open(route).await?;
            let sum = scaled::launch(&runner, values.len(), &values, 0.5)?.sum().await?;
            let long = match total::launch(&runner, 1, &vec![1; 100_000])?.read().await {
                Ok(totals) => totals[0].to_string(),
                Err(error) => error.diagnostics()[0].code.to_string(),
            };
            Ok::<_, Error>(format!("{:?} {sum} {long}", runner.route()))
        };
        sums.push(sum.await.unwrap_or_else(|error| error.to_string()));
    }
    json!(sums).to_string()
}

/// Runs kernels in the WebGL2 context that the page has on a canvas.
#[wasm_bindgen]
pub async fn shared(canvas: Canvas) -> String {
    let found = async {
        crate::a_b_a(&{
            let gpu = GlDevice::boot(&Request::new(), &canvas).await?;
            // The page works in the context too.
            gpu.gl().map(|gl| gl.with(|_| ())).transpose()?;
            gpu.runner()?
        })
        .await
    };
    format!("{:?}", found.await)
}

/// The picture of a draw on a canvas's context: once booted, and once adopted.
#[wasm_bindgen]
pub async fn pictures(canvas: Canvas) -> Result<String, JsError> {
    let own = GlDevice::boot(&Request::new(), &canvas).await?;
    let raw = canvas.get_context("webgl2").ok().flatten().unwrap_throw();
    let adopted = GlDevice::adopt(
        raw.unchecked_into(),
        own.gl().unwrap_throw().glow().clone(),
        &Request::new(),
    )?;
    let module = module! { entries: [corner, white] }?;
    let mut pictures = Vec::new();
    for gpu in [own, adopted] {
        pictures.push(
            gpu.picture(corner::of(&module), white::of(&module), UVec2::ONE, 0..3, bind! {})
                .await?,
        );
    }
    Ok(json!(pictures).to_string())
}

#[shader(vertex)]
fn corner(#[builtin(vertex_index)] i: u32) -> Vec4 {
    vec4((i & 1) as f32 * 4.0 - 1.0, (i >> 1) as f32 * 4.0 - 1.0, 0.0, 1.0)
}

#[shader(fragment)]
fn white() -> Vec4 {
    Vec4::ONE
}

async fn run(canvas: &Canvas, request: &Request) -> Result<Value, Error> {
    let mut gpu = boot(request, canvas).await?;
    let (record, first) = (gpu.record().clone(), frame(&gpu).await?);
    let clips = module! { entries: [clipped] }?;
    let state = State::default().depth(TextureFormat::Depth16Unorm, CompareFunction::Less, true);
    let links = gpu.depth_pipeline(clipped::of(&clips), &state).await.is_ok();
    let verified = gpu.verify(&clips).is_ok();
    // A second loss before the recovery must not end it.
    gpu.simulate_loss();
    gpu.simulate_loss();
    for _ in 0..500 {
        pause().await;
        if gpu.recover().await.is_ok() {
            break;
        }
    }
    let is_stale = record.alive().is_err();
    Ok(
        json!({ "record": record, "frames": [first, frame(&gpu).await?], "stale": is_stale, "clips": [verified, links] }),
    )
}

async fn frame(gpu: &Gpu) -> Result<Value, Error> {
    let mut profiler = gpu.profiler();
    let picture = crate::draw(gpu, &mut profiler).await?;
    let outcome = json!({ "pixels": picture.read().await?, "readings": readings(profiler).await });
    gpu.present(&picture).map(|()| outcome)
}

async fn readings(mut profiler: Profiler) -> Vec<Reading> {
    let mut all = Vec::new();
    while profiler.is_waiting() {
        pause().await;
        all.extend(profiler.readings());
    }
    all
}
