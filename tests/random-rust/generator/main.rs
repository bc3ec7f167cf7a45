//! Writes the batch: groups of functions, each group with a portable entry that runs them.

mod expand;
mod grammar;

use expand::{Expander, Scope, Variable, type_of};
use grammar::{NAMES, TYPES};
use std::fmt::Write;

const GROUPS: usize = 20;
const FUNCTIONS: usize = 5;
/// The first few of a group call none, and the others may call those.
const CALLED: usize = 3;

/// It has a variable of each type, and leaves a digest of them all in its state.
fn function(
    expander: &mut Expander,
    name: &str,
    result: char,
    callable: &[(String, char)],
) -> String {
    let state = Variable { name: "state", ty: 's', is_mutable: true, is_reference: true };
    let mut scope =
        Scope { variables: vec![state.clone()], functions: callable.to_vec(), ..Scope::default() };
    let (mut locals, mut digest) = (String::new(), String::new());
    for (ty, &name) in TYPES.iter().zip(NAMES) {
        writeln!(
            locals,
            "let mut {name}: {} = {};",
            ty.name,
            expander.expression(&scope, ty.letter, 0)
        )
        .unwrap();
        write!(digest, ".rotate_left(5).wrapping_add({name}.digest())").unwrap();
        scope.variables.push(Variable { name, ty: ty.letter, is_reference: false, ..state });
    }
    scope.jumps.push(format!("return ${result}"));
    let (body, last) =
        (expander.statements(&mut scope, 4, 2), expander.expression(&scope, result, 3));
    format!(
        "#[shader]\nfn {name}(first: i32, second: u32, state: &mut State) -> {} {{\n{locals}\
        let last = {{\n{body}{last}\n}};\nstate.count ^= 0_u32{digest} as i32;\nlast\n}}\n",
        type_of(result).name
    )
}

fn main() {
    println!("cargo::rerun-if-env-changed=TYPESHADE_RUST_SEED");
    let seed = std::env::var("TYPESHADE_RUST_SEED").map_or(0, |seed| seed.parse().unwrap());
    let (mut expander, mut text) =
        (Expander(fastrand::Rng::with_seed(seed)), String::from("groups! {\n"));
    let mut bodies = String::new();
    for group in 0..GROUPS {
        let functions = Vec::from_iter(
            (0..FUNCTIONS).map(|at| (format!("f{group}_{at}"), expander.any_type())),
        );
        write!(text, "group{group}:").unwrap();
        for (at, (name, result)) in functions.iter().enumerate() {
            bodies += &function(
                &mut expander,
                name,
                *result,
                &functions[..if at < CALLED { 0 } else { CALLED }],
            );
            write!(text, " {at} {name}").unwrap();
        }
        text += ";\n";
    }
    std::fs::write(std::env::var("OUT_DIR").unwrap() + "/batch.rs", text + "}\n" + &bodies)
        .unwrap();
}
