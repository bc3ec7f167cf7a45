//! What `#[shader]` costs at build time, beside wgsl-rs: `cargo bench --bench build_cost`.
//!
//! It writes one crate for each library under `target/`, and times cargo on them in turn.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// One library, and how a shader is written for it.
struct Dialect {
    name: &'static str,
    dependency: String,
    /// A whole program, given the shader's functions and the name of the last.
    program: fn(&str, &str) -> String,
    /// A function of 20 lines, given its name and an expression that calls the one before.
    function: fn(&str, &str) -> String,
}

fn typeshade_function(name: &str, previous: &str) -> String {
    format!(
        "#[shader]
pub fn {name}(p: Vec3, t: f32) -> f32 {{
    let axis = vec3(0.3, 0.8, t.sin()).normalize();
    let along = p.dot(axis);
    let across = p - axis * along;
    let twisted = across * t.cos() + axis.cross(across) * t.sin();
    let mut sum = 0.0;
    let mut weight = 0.5;
    for i in 0..4 {{
        let q = twisted * (i as f32 + 1.0);
        sum += weight * (q.x.sin() * q.y.cos() + q.z).abs();
        weight *= 0.5;
    }}
    let mut d = twisted.length() - sum;
    if along > 0.25 {{
        d = d.max(along - 1.5);
    }}
    let rest = {previous};
    d.min(rest) + (d * rest).clamp(0.0, 1.0) * 0.01
}}
"
    )
}

fn wgsl_rs_function(name: &str, previous: &str) -> String {
    format!(
        "
pub fn {name}(p: Vec3f, t: f32) -> f32 {{
    let axis = normalize(vec3f(0.3, 0.8, sin(t)));
    let along = dot(p, axis);
    let across = p - axis * along;
    let twisted = across * cos(t) + cross(axis, across) * sin(t);
    let mut sum: f32 = 0.0;
    let mut weight: f32 = 0.5;
    for i in 0..4 {{
        let q = twisted * (f32(i) + 1.0);
        sum += weight * abs(sin(q.x) * cos(q.y) + q.z);
        weight *= 0.5;
    }}
    let mut d = length(twisted) - sum;
    if along > 0.25 {{
        d = max(d, along - 1.5);
    }}
    let rest = {previous};
    min(d, rest) + clamp(d * rest, 0.0, 1.0) * 0.01
}}
"
    )
}

fn typeshade_program(functions: &str, last: &str) -> String {
    format!(
        "use typeshade::prelude::*;
{functions}
#[shader(vertex)]
fn vs(#[builtin(vertex_index)] i: u32) -> Vec4 {{ vec4(i as f32, 0.0, 0.0, 1.0) }}
#[shader(fragment)]
fn fs(#[builtin(position)] at: Vec4) -> Vec4 {{ vec4({last}(vec3(at.x, at.y, at.z), at.w), 0.0, 0.0, 1.0) }}
fn main() {{
    let module = module! {{ targets: [Wgsl, GlslEs300], entries: [vs, fs] }}.unwrap();
    assert!(module.wgsl().unwrap().len() + module.glsl().unwrap().fragment.len() > 0);
}}
"
    )
}

fn wgsl_rs_program(functions: &str, last: &str) -> String {
    format!(
        "#[wgsl_rs::wgsl]
pub mod shader {{
use wgsl_rs::std::*;
{functions}
#[vertex]
pub fn vs(#[builtin(vertex_index)] i: u32) -> Vec4f {{ vec4f(f32(i), 0.0, 0.0, 1.0) }}
#[fragment]
pub fn fs(#[builtin(position)] at: Vec4f) -> Vec4f {{ vec4f({last}(vec3f(at.x, at.y, at.z), at.w), 0.0, 0.0, 1.0) }}
}}
fn main() {{
    assert!(shader::WGSL_SOURCE.wgsl_source().unwrap().len() > 0);
}}
"
    )
}

impl Dialect {
    fn folder(&self) -> PathBuf {
        Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join("build_cost")
            .join(self.name.replace([' ', ','], "_"))
    }

    /// Writes a program of `count` functions, each of which calls the one before.
    fn write(&self, count: usize, edit: usize) -> Result<()> {
        let functions = (0..count).map(|at| {
            let previous =
                if at == 0 { "t".into() } else { format!("layer{}(twisted, t)", at - 1) };
            let previous =
                if at == count / 2 { format!("{previous} + {edit}.5") } else { previous };
            (self.function)(&format!("layer{at}"), &previous)
        });
        self.write_program(&functions.collect::<String>(), &format!("layer{}", count - 1))
    }

    fn write_program(&self, functions: &str, last: &str) -> Result<()> {
        // Cargo builds a published crate with no incremental cache. This does the same for a path.
        let manifest = "[workspace]\n[package]\nname = 'hello'\nedition = '2024'\n\
            [profile.dev.package.'*']\nincremental = false\n[dependencies]";
        fs::create_dir_all(self.folder().join("src"))?;
        fs::write(self.folder().join("Cargo.toml"), format!("{manifest}\n{}", self.dependency))?;
        Ok(fs::write(self.folder().join("src/main.rs"), (self.program)(functions, last))?)
    }

    /// Runs cargo, and returns the seconds that it took.
    fn cargo(&self, command: &str) -> Result<f64> {
        let (mut cargo, start) = (Command::new(env!("CARGO")), Instant::now());
        let output = cargo
            .arg(command)
            .current_dir(self.folder())
            // Or `cargo clean` would empty the checkout's, which `.cargo/config.toml` names.
            .env("CARGO_TARGET_DIR", self.folder().join("target"))
            .output()?;
        match output.status.success() {
            true => Ok(start.elapsed().as_secs_f64()),
            false => Err(String::from_utf8_lossy(&output.stderr).into()),
        }
    }
}

/// Prints the median of some runs for each dialect. They take turns, so that noise hits all alike.
fn row(
    title: &str,
    dialects: &[Dialect],
    runs: usize,
    run: impl Fn(&Dialect, usize) -> Result<f64>,
) -> Result<()> {
    let mut times = vec![Vec::new(); dialects.len()];
    for number in 0..runs {
        for (dialect, times) in dialects.iter().zip(&mut times) {
            times.push(run(dialect, number)?);
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let cells: Vec<_> = times.iter().map(|times| format!("{:.2} s", times[runs / 2])).collect();
    println!("| {title} | {} |", cells.join(" | "));
    Ok(())
}

fn main() -> Result<()> {
    let wgsl_rs = |name, default_features: bool| Dialect {
        name,
        dependency: format!(
            "wgsl-rs = {{ version = '=0.1.0-beta.6', default-features = {default_features} }}"
        ),
        program: wgsl_rs_program,
        function: wgsl_rs_function,
    };
    let ours = Dialect {
        name: "typeshade",
        dependency: format!("typeshade = {{ path = '{}' }}", env!("CARGO_MANIFEST_DIR")),
        program: typeshade_program,
        function: typeshade_function,
    };
    let all = [ours, wgsl_rs("wgsl-rs", true), wgsl_rs("wgsl-rs, no default features", false)];
    println!(
        "| | {} |\n| --- | --- | --- | --- |",
        all.each_ref().map(|dialect| dialect.name).join(" | ")
    );

    row("Clean build of a hello crate", &all, 3, |dialect, _| {
        dialect.write(1, 0)?;
        dialect.cargo("fetch")?;
        dialect.cargo("clean")?;
        dialect.cargo("build")
    })?;
    for command in ["build", "check"] {
        for dialect in &all {
            dialect.write(50, 0)?;
            dialect.cargo(command)?;
        }
        row(
            &format!("`cargo {command}` of 1,000 lines after an edit"),
            &all,
            7,
            |dialect, run| {
                dialect.write(50, run + 1)?;
                dialect.cargo(command)
            },
        )?;
    }
    all.iter().try_for_each(|dialect| dialect.cargo("run").map(drop))?;

    row(
        "`cargo check`, then `cargo run`, of 60 levels with two calls each",
        &all[..1],
        5,
        |ours, run| {
            let levels = (1..=60).map(|at| format!("#[shader] fn level{at}(p: Vec3, t: f32) -> f32 {{ level{0}(p, t) + level{0}(-p, t) }}\n", at - 1));
            let leaf =
                format!("#[shader] fn level0(p: Vec3, t: f32) -> f32 {{ p.x * t + {run}.0 }}\n");
            // With nothing cached, rustc follows the whole chain at once.
            fs::remove_dir_all(ours.folder().join("target/debug/incremental"))?;
            ours.write_program(&(leaf + &levels.collect::<String>()), "level60")?;
            let check = ours.cargo("check")?;
            ours.cargo("build")?;
            Ok(check + ours.cargo("run")?)
        },
    )
}
