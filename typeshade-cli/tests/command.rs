//! The command, as a shell runs it.

use serde_json::Value;
use std::io::Write;
use std::process::{Command, Stdio};
use tempfile::TempDir;

const MAP: &str = "\
struct Größe { tint: vec4f }
@group(0) @binding(0) var<uniform> style: Größe;
@group(0) @binding(1) var<storage, read_write> counts: array<u32>;
@vertex fn vs(@location(0) at: vec2f) -> @builtin(position) vec4f {
    return vec4f(at, 0, 1);
}
@fragment fn fs() -> @location(0) vec4f { return style.tint; }
@compute @workgroup_size(1) fn count() { /* größe */ counts[0] += 1; }
";

struct Folder(TempDir);

/// The exit status, standard output and standard error.
type Ran = (i32, String, String);

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = TempDir::new().unwrap();
        files
            .iter()
            .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
        Self(folder)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_typeshade"));
        command.args(line.split_whitespace()).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn piping(&self, line: &str, input: &str) -> Ran {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8(output.stdout).unwrap(),
            String::from_utf8(output.stderr).unwrap(),
        )
    }

    fn run(&self, line: &str) -> Ran {
        self.piping(line, "")
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(line).1).unwrap()
    }

    /// The name and the text of each file in a folder.
    fn files(&self, inside: &str) -> Vec<(String, String)> {
        let entries = std::fs::read_dir(self.0.path().join(inside)).unwrap().map(Result::unwrap);
        let mut files: Vec<_> = entries
            .map(|file| {
                (
                    file.file_name().into_string().unwrap(),
                    std::fs::read_to_string(file.path()).unwrap_or_default(),
                )
            })
            .collect();
        files.sort();
        files
    }
}

fn map() -> Folder {
    Folder::with(&[("map.wgsl", MAP.as_bytes())])
}

#[test]
fn check_shows_the_line_with_no_colour_in_a_pipe() {
    let (status, out, errors) = map().run("check map.wgsl");
    assert_eq!((status, &*out), (1, ""));
    let excerpt = "\
error[SD0030]: glsl-es300 cannot spell `storageBuffer`
 --> map.wgsl:8:54
  |
8 | @compute @workgroup_size(1) fn count() { /* größe */ counts[0] += 1; }
  |                                                      ^^^^^^
";
    assert!(errors.contains(excerpt) && errors.ends_with("1 of 1 file failed\n"), "{errors}");
    assert!(
        map()
            .command("check map.wgsl")
            .env("CLICOLOR_FORCE", "1")
            .output()
            .unwrap()
            .stderr
            .contains(&0x1b)
    );
    for passing in ["--target wgsl", "--entry vs --entry fs"] {
        assert_eq!(
            map().run(&format!("check map.wgsl {passing}")),
            (0, String::new(), "1 file passed\n".into())
        );
    }
}

#[test]
fn check_goes_on_past_a_bad_file() {
    let utf_16: Vec<u8> = MAP.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = Folder::with(&[
        ("latin.wgsl", b"// caf\xe9\n"),
        ("wide.wgsl", &utf_16),
        ("bevy.wgsl", b"// #not here\n#import bevy_pbr::mesh\n"),
        ("typo.wgsl", b"fn f() { retrun 1; }"),
        ("library.wgsl", b"fn f() {}"),
    ]);
    let files = "latin.wgsl wide.wgsl bevy.wgsl typo.wgsl library.wgsl";
    let report = folder.json(&format!("check {files} none.wgsl --format json"));
    let each = report["files"].as_array().unwrap().iter().map(|file| &file["diagnostics"][0]);
    let found: Vec<_> = each
        .map(|problem| {
            format!("{} {}", problem["code"], problem["location"]["line"]).replace('"', "")
        })
        .collect();
    assert_eq!(found, ["SD0040 1", "SD0040 1", "SD0040 2", "SD0041 1", "null null", "SD0043 null"]);

    let (status, _, errors) = folder.run(&format!("check {files}"));
    assert!(
        status == 1
            && errors.contains("not UTF-8")
            && errors.contains("`#import` is for a preprocessor"),
        "{errors}"
    );
    assert_eq!(folder.run("check library.wgsl none.wgsl").0, 2);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let lines =
        ["emit - --target glsl-es300 --entry vs --entry fs", "emit - --target wgsl", "reflect -"];
    let clean = lines.map(|line| map().piping(line, MAP));
    assert!(clean.iter().all(|ran| ran.0 == 0));
    for saved in [
        MAP.replace('\n', "\r\n"),
        MAP.replace('\n', "\r"),
        format!("\u{feff}{MAP}"),
        MAP.trim_end().into(),
        MAP.replace("    ", "\t"),
    ] {
        assert_eq!(lines.map(|line| map().piping(line, &saved)), clean);
        assert_eq!(map().piping("check -", &saved), map().piping("check -", MAP));
    }
}

#[test]
fn emit_names_its_files_and_a_failure_leaves_them_alone() {
    let folder = Folder::with(&[("地図.v2.wgsl", MAP.as_bytes())]);
    let emit = |options: &str| folder.run(&format!("emit 地図.v2.wgsl {options}")).0;
    assert_eq!(
        [
            emit("--target glsl-es300 --entry vs --entry fs --out out/é"),
            emit("--target wgsl --out out/é")
        ],
        [0, 0]
    );
    let files = folder.files("out/é");
    assert_eq!(
        files.iter().map(|file| &*file.0).collect::<Vec<_>>(),
        ["地図.v2.fs.frag", "地図.v2.vs.vert", "地図.v2.wgsl"]
    );
    assert_eq!(emit("--target glsl-es300 --out out/é"), 1);
    assert_eq!(folder.files("out/é"), files);

    // The second of two files cannot be written.
    std::fs::create_dir_all(folder.0.path().join("half/地図.v2.fs.frag")).unwrap();
    assert_eq!(emit("--target glsl-es300 --entry vs --entry fs --out half"), 2);
    assert_eq!(folder.files("half").len(), 1);

    assert_eq!(emit("--target wgsl --out ."), 2);
    assert!(folder.files(".").contains(&("地図.v2.wgsl".into(), MAP.into())));
}

#[test]
fn emit_prints_a_lone_stage_as_it_is_and_a_kernel_as_two() {
    for entry in ["vs", "fs"] {
        let (_, text, _) = map().run(&format!("emit map.wgsl --target glsl-es300 --entry {entry}"));
        assert!(
            text.starts_with("#version 300 es") && text.matches("void main").count() == 1,
            "{text}"
        );
    }
    let kernel = "override gain: u32;
        @group(0) @binding(0) var<uniform> dispatch: vec4u;
        @group(0) @binding(1) var<storage, read_write> out: array<u32>;
        @compute @workgroup_size(64) fn ramp(@builtin(global_invocation_id) id: vec3u) { out[id.x] = id.x * gain; }";
    let emit =
        |options: &str| map().piping(&format!("emit - --target glsl-es300 {options}"), kernel);
    assert!(emit("--set gain=3").2.contains("SD0030") && emit("--portable").2.contains("SD0024"));
    let (_, text, _) = emit("--portable --set gain=3");
    assert!(
        text.starts_with("// stdin.ramp.vert\n")
            && text.contains("// stdin.ramp.frag\n")
            && text.contains("gain = 3u"),
        "{text}"
    );
}

#[test]
fn minified_text_is_shorter_and_keeps_the_interface() {
    for options in ["--target wgsl", "--target glsl-es300 --entry fs"] {
        let [plain, short] =
            ["", "--minify"].map(|flag| map().run(&format!("emit map.wgsl {options} {flag}")).1);
        assert!(short.len() < plain.len() && short.contains("style"), "{short}");
    }
}

#[test]
fn reflect_matrix_and_probe_give_data() {
    let reflection = map().json("reflect map.wgsl --entry vs --entry fs --target glsl-es300");
    assert_eq!(reflection["bind_groups"][0]["bindings"][0]["resource"]["layout"]["ty"], "Größe");
    assert_eq!(reflection["binding_plans"][0]["blocks"][0]["size"], 16);
    assert_eq!(map().json("matrix --format json")["rows"].as_array().unwrap().len(), 18);
    assert!(map().run("matrix").1.contains("| textureGather | no | native | unsupported |"));

    let probe = map().json("probe --format json");
    let runs = |target: &str, capability: &str| {
        let mut adapters = probe["adapters"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|adapter| adapter["target"] == target);
        adapters.any(|adapter| adapter["runs"].as_array().unwrap().contains(&capability.into()))
    };
    let core = [
        "compute",
        "storageBuffer",
        "msaaTextureLoad",
        "storageTexture",
        "texture1d",
        "textureCubeArray",
        "textureGather",
        "packed4x8Dot",
    ];
    assert!(
        core.iter().all(|id| runs("wgsl", id) && !runs("glsl-es300", id))
            && runs("glsl-es300", "floatRenderTarget"),
        "{probe:#}"
    );
    assert!(map().run("probe").1.contains("target: glsl-es300"));
}

#[test]
fn help_has_examples_and_a_wrong_call_is_2() {
    for command in ["", "check", "emit", "reflect", "matrix", "probe", "completions"] {
        assert!(map().run(&format!("{command} --help")).1.contains("Examples:\n  typeshade"));
    }
    assert!(map().run("completions zsh").1.contains("glsl-es300"));
    for line in [
        "",
        "check",
        "emit map.wgsl",
        "emit map.wgsl --target hlsl",
        "reflect none.wgsl",
        "reflect .",
        "emit map.wgsl --target wgsl --set a=1",
    ] {
        assert_eq!(map().run(line).0, 2, "{line}");
    }
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let folder = map();
    for (line, status) in [
        ("matrix", 0),
        ("completions bash", 0),
        ("reflect map.wgsl", 0),
        ("check map.wgsl", 1),
        ("--help", 0),
    ] {
        let (_, closed) = std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
        assert_eq!(
            folder
                .command(line)
                .stdout(closed.try_clone().unwrap())
                .stderr(closed)
                .status()
                .unwrap()
                .code(),
            Some(status),
            "{line}"
        );
    }
}

#[test]
fn check_sets_an_override_in_each_file_that_has_it() {
    let folder = Folder::with(&[
        ("a.wgsl", b"override k: f32; @fragment fn fs() -> @location(0) f32 { return k; }"),
        ("b.wgsl", b"@fragment fn fs() {}"),
    ]);
    let check = |options: &str| folder.run(&format!("check a.wgsl b.wgsl {options}"));
    assert!(check("").2.contains("`--set`"));
    let options = ["--set k=1", "--set k=1 --set typo=1", "--set k=1 --target wgsl"];
    assert_eq!(options.map(|options| check(options).0), [0, 2, 2]);
}
