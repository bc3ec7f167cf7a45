//! Every WGSL file in the folder that `$TYPESHADE_CORPUS` names. Of the browsers, only Chromium
//! judges them unless `$TYPESHADE_CORPUS_EVERYWHERE` is set.

use crate::rig::{ONLY_CHROMIUM, ask_tint, naga, valid_glsl, valid_wgsl, webgpu_judges};
use std::collections::BTreeMap;
use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use typeshade::import::Source;
use typeshade::ir::Stage;
use typeshade::prelude::*;

/// What became of each file or stage: its entry, and the outcome.
type Outcomes = Vec<(String, String)>;

/// Panics at a fault.
fn judge(name: &str, bytes: &[u8], outcomes: &mut Outcomes) {
    let mut note = |entry: &str, outcome: String| outcomes.push((entry.into(), outcome));
    let text = String::from_utf8_lossy(bytes);
    let imported = Source::parse(name, bytes).and_then(|source| {
        let module = source.entries().next().map(|_| source.module()).transpose()?;
        Ok((source, module))
    });
    let (source, module) = match imported {
        Ok((source, Some(module))) => (source, module),
        Ok(_) => return note("-", "file: has no entries".into()),
        Err(error) => {
            // This Chromium has no `f16`, so a file that uses it is taken to be right.
            let by_tint = text.contains("enable f16;") || ask_tint(&text).is_ok();
            let is_standard = by_tint && naga(&text.replace("enable subgroups;", "")).is_ok();
            assert!(!is_standard, "naga and Tint accept it, and we say\n{error}");
            let code = error.codes().next().unwrap();
            return note(
                "-",
                format!(
                    "file: {code}, which Tint {}",
                    if by_tint { "may accept" } else { "refuses too" }
                ),
            );
        }
    };
    valid_wgsl(&module);
    let browsers = webgpu_judges(&module).into_iter().map(|browser| browser.name);
    let judges = Vec::from_iter(browsers.chain(["naga"])).join(", ");
    note("-", format!("file: imported, and our WGSL accepted by {judges}"));

    if module.glsl().is_ok() {
        valid_glsl(&module);
    }
    for (entry, _) in source.entries().filter(|&(_, stage)| stage != Some(Stage::Compute)) {
        let stage = source.select(&[entry]).unwrap();
        match stage.glsl() {
            Ok(_) => (valid_glsl(&stage), note(entry, "stage: accepted by WebGL2".into())).1,
            Err(error) => {
                // An override with no default needs its value.
                assert!(
                    error.codes().all(|code| matches!(code, Code::Unsupported | Code::BadOverride)),
                    "{error}"
                );
                let first = &error.diagnostics()[0];
                note(
                    entry,
                    format!(
                        "stage: {}",
                        if first.code == Code::Unsupported {
                            &first.message
                        } else {
                            "an override has no value"
                        }
                    ),
                );
            }
        }
    }
}

#[test]
#[ignore = "needs a folder of WGSL in $TYPESHADE_CORPUS"]
fn each_file_gives_valid_text_or_a_coded_refusal() {
    let folder = std::env::var("TYPESHADE_CORPUS").expect("$TYPESHADE_CORPUS names a folder");
    ONLY_CHROMIUM.set(std::env::var_os("TYPESHADE_CORPUS_EVERYWHERE").is_none());
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "wgsl"));
    paths.sort();

    let (mut faults, mut counts, mut table) = (Vec::new(), BTreeMap::new(), String::new());
    for path in &paths {
        let (name, mut outcomes) = (path.file_name().unwrap().to_string_lossy(), Vec::new());
        if catch_unwind(AssertUnwindSafe(|| {
            judge(&name, &std::fs::read(path).unwrap(), &mut outcomes)
        }))
        .is_err()
        {
            eprintln!("^ in {name}");
            faults.push(name.clone());
        }
        for (entry, outcome) in outcomes {
            writeln!(table, "{name}\t{entry}\t{outcome}").unwrap();
            *counts.entry(outcome).or_insert(0) += 1;
        }
    }
    std::fs::write(concat!(env!("CARGO_TARGET_TMPDIR"), "/corpus.tsv"), table).unwrap();
    counts.iter().for_each(|(outcome, count)| println!("{count:5} {outcome}"));
    assert!(
        !paths.is_empty() && faults.is_empty(),
        "{} of {} files: {faults:?}",
        faults.len(),
        paths.len()
    );
}
