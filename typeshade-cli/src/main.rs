//! The `typeshade` command.
#![forbid(unsafe_code)]

mod commands;
mod input;
mod output;

use clap::{CommandFactory, Parser};
use commands::{check, emit, matrix, probe, reflect};
use output::{Failure, print};
use std::process::ExitCode;

/// Check, reflect and translate WGSL for WebGPU and WebGL2
#[derive(Parser)]
#[command(
    name = "typeshade",
    version,
    after_help = "\
Examples:
  typeshade check shaders/*.wgsl
  typeshade emit map.wgsl --target glsl-es300 --entry vs --entry fs --out build
  typeshade probe

Exits with 0 on success, 1 for diagnostics, and 2 for a wrong call."
)]
enum Command {
    Check(check::Check),
    Emit(emit::Emit),
    Reflect(reflect::Reflect),
    Matrix(matrix::Matrix),
    Probe(probe::Probe),
    /// Print a shell's completions
    #[command(
        after_help = "Examples:\n  typeshade completions bash > ~/.local/share/bash-completion/completions/typeshade"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check(command) => command.run(),
        Command::Emit(command) => command.run(),
        Command::Reflect(command) => command.run(),
        Command::Matrix(command) => command.run(),
        Command::Probe(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "typeshade", &mut script);
            print(script)
        }
    };
    outcome.map_or_else(|failure| ExitCode::from(failure as u8), |()| ExitCode::SUCCESS)
}

/// What a command ends with. It has already said why.
type Outcome<T = ()> = Result<T, Failure>;
