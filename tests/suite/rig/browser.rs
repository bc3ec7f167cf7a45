//! Headless Chromium, which runs `judge.html` and takes its jobs from a server on loopback.

use serde_json::Value;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;
use tiny_http::{Header, Request, Response, Server};

/// Tint, and ANGLE on SwiftShader. Without Vulkan, a WebGPU canvas ends its device.
pub static SWIFTSHADER: LazyLock<Browser> = LazyLock::new(|| {
    Browser::start(
        "--enable-unsafe-webgpu --use-webgpu-adapter=swiftshader --use-angle=swiftshader --enable-unsafe-swiftshader \
        --enable-features=Vulkan --use-vulkan=swiftshader",
    )
});

/// ANGLE on llvmpipe, which has the dual-source blending that SwiftShader lacks.
pub static LLVMPIPE: LazyLock<Browser> =
    LazyLock::new(|| Browser::start("--enable-gpu --use-angle=gl-egl --ignore-gpu-blocklist"));

/// A static is never dropped, so a shell ends the browser when this process closes its pipe.
const LAUNCH: &str = r#"
browser=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome)}
[ -n "$browser" ] || exit 1
[ "$(id -u)" = 0 ] && sandbox=--no-sandbox
profile=$(mktemp -d)
"$browser" --headless --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --user-data-dir="$profile" $sandbox $1 \
    --host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1" "$2" &
read -r _
kill $! && wait
rm -rf "$profile"
"#;

pub struct Browser(Mutex<State>);

struct State {
    server: Server,
    /// The page's request for its next job.
    waiting: Option<Request>,
    shell: Child,
}

impl Browser {
    fn start(flags: &str) -> Self {
        let server = Server::http("127.0.0.1:0").expect("loopback has a free port");
        let shell = Command::new("sh")
            .args(["-c", LAUNCH, "sh", flags, &format!("http://{}/", server.server_addr())])
            .env("EGL_PLATFORM", "surfaceless")
            .env_remove("MESA_GLES_VERSION_OVERRIDE")
            .env_remove("MESA_GL_VERSION_OVERRIDE")
            .env_remove("VK_ADD_DRIVER_FILES")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .expect("there is a shell");
        let mut state = State { server, waiting: None, shell };
        state.receive();
        Self(Mutex::new(state))
    }

    /// Runs one job, and returns its words or the browser's complaint.
    pub fn run(&self, job: &Value) -> Result<Vec<u32>, String> {
        serde_json::from_value(self.exchange(job)).expect("the page posts a result")
    }

    /// Runs part of `tests/web`, which `scripts/test` builds, and returns its report.
    pub fn live(&self, options: Value) -> Value {
        let mut result = self.exchange(&serde_json::json!({ "live": options }));
        assert!(result["Err"].is_null(), "{result}");
        result["Ok"].take()
    }

    fn exchange(&self, job: &Value) -> Value {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let request = state.waiting.take().expect("the browser failed in an earlier test");
        request.respond(Response::from_string(job.to_string())).expect("the page is listening");
        state.receive()
    }
}

impl State {
    fn receive(&mut self) -> Value {
        for _ in 0..180 {
            let exited = self.shell.try_wait().expect("the shell is our child").is_some();
            assert!(!exited, "Chromium is not on PATH or in $CHROMIUM; scripts/test installs it");
            match self.server.recv_timeout(Duration::from_secs(1)).expect("the server runs") {
                Some(mut request) if request.url() == "/next" => {
                    let result =
                        serde_json::from_reader(request.as_reader()).expect("it posts JSON");
                    self.waiting = Some(request);
                    return result;
                }
                Some(request) => {
                    // Anything but the judge is a file that was built under `target`.
                    let file = request.url().split('?').next().unwrap_or_default();
                    let built = || {
                        let path = format!("{}/target{file}", env!("CARGO_MANIFEST_DIR"));
                        std::fs::read(&path).unwrap_or_else(|_| {
                            panic!("{path} is not built; scripts/test builds it")
                        })
                    };
                    let (kind, body) = match file.rsplit_once('.').unzip().1 {
                        Some("js") => ("text/javascript", built()),
                        Some("html") => ("text/html", built()),
                        Some("wasm") => ("application/wasm", built()),
                        _ => ("text/html", include_bytes!("judge.html").to_vec()),
                    };
                    let kind = Header::from_bytes("Content-Type", kind).expect("a valid header");
                    _ = request.respond(Response::from_data(body).with_header(kind));
                }
                None => {}
            }
        }
        panic!("Chromium did not answer in three minutes");
    }
}
