//! Random Rust, with its native result as the oracle. `tests/random-rust` makes the batch.

use crate::rig::Inputs;
use crate::rig::{both_texts, kernel_in_browsers};
use pollster::block_on;
use random_rust::{GROUPS, Group};
use typeshade::prelude::*;

#[test]
fn random_functions_give_what_they_give_natively() {
    compare(true);
}

#[test]
#[ignore = "the same, for a machine with a GPU and no browser"]
fn natively_too() {
    compare(false);
}

fn compare(has_browser: bool) {
    let edges = [0, 1, 7, -1, -3, 4, i32::MIN, i32::MAX];
    let cases =
        Vec::from_iter((0..32).map(|at| ivec2(edges[at % 8], edges[at / 4] ^ (at as i32 % 3))));
    let [cpu, others @ ..] = [Route::Cpu, Route::Compute, Route::Fragment, Route::Gles]
        .map(|route| block_on(Runner::open(route)).unwrap());
    for Group { functions, module, launch } in GROUPS {
        let (module, count) = (module().unwrap(), functions.len() * cases.len());
        let run = |runner| block_on(launch(runner, count, &cases).unwrap().read()).unwrap();
        let (expected, entry) = (run(&cpu), &module.reflect().entries[0].name);
        let inputs = Inputs::new().slice("cases", &cases);
        let in_browsers =
            has_browser.then(|| kernel_in_browsers(&module, entry, count as u32, &inputs));
        let native = others.iter().map(|runner| (format!("{:?}", runner.route()), run(runner)));
        for (route, found) in native.chain(in_browsers.unwrap_or_default()) {
            if let Some(at) = (0..count).find(|&at| found[at] != expected[at]) {
                let (function, case) = (functions[at / cases.len()], cases[at % cases.len()]);
                panic!("on {route}, `{function}` differs for {case}\n{}", both_texts(&module));
            }
        }
    }
}
