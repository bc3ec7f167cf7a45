//! Browsers, each of which runs `judge.html` and takes its jobs from a server on loopback.

use serde_json::Value;
use socket2::SockRef;
use std::fs::File;
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;
use tiny_http::{Header, Request, Response, Server};

/// Tint, and ANGLE on SwiftShader. Without Vulkan, a WebGPU canvas ends its device.
pub static SWIFTSHADER: Browser = Browser::new(
    "Chromium",
    "chromium",
    "--enable-unsafe-webgpu --use-webgpu-adapter=swiftshader --use-angle=swiftshader --enable-unsafe-swiftshader \
    --enable-features=Vulkan --use-vulkan=swiftshader",
);

/// ANGLE on llvmpipe, which has the dual-source blending that SwiftShader lacks.
pub static LLVMPIPE: Browser = Browser::new(
    "Chromium on llvmpipe",
    "chromium",
    "--enable-gpu --use-angle=gl-egl --ignore-gpu-blocklist",
);

/// Its own release of naga on lavapipe, and its own of ANGLE's translator on llvmpipe.
pub static FIREFOX: Browser = Browser::new("Firefox", "firefox", "");

/// Safari's engine, on llvmpipe. It has no WebGPU here.
pub static WEBKIT: Browser = Browser::new("WebKit", "webkit", "");

/// It starts when it is given its first job.
pub struct Browser {
    pub name: &'static str,
    /// What `scripts/browser` calls it.
    engine: &'static str,
    flags: &'static str,
    state: OnceLock<Mutex<State>>,
}

struct State {
    name: &'static str,
    server: Server,
    /// The page's request for its next job.
    waiting: Option<Request>,
    /// A static is never dropped, so this ends the browser when our process closes its pipe.
    script: Child,
    /// The path of what the script and the browser have printed.
    log: String,
}

impl Browser {
    const fn new(name: &'static str, engine: &'static str, flags: &'static str) -> Self {
        Self { name, engine, flags, state: OnceLock::new() }
    }

    fn start(&self) -> State {
        let listener = TcpListener::bind("127.0.0.1:0").expect("loopback has a free port");
        // Connections inherit this. Without it, a job's body waits 40 ms for its header's ACK.
        SockRef::from(&listener).set_tcp_nodelay(true).expect("it is a TCP socket");
        let server = Server::from_listener(listener, None).expect("the server starts");
        let log = format!("{}/{}.log", env!("CARGO_TARGET_TMPDIR"), self.name);
        std::fs::create_dir_all(env!("CARGO_TARGET_TMPDIR")).expect("`target` can be written");
        let script = Command::new("bash")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/browser"))
            .args([self.engine, &format!("http://{}/", server.server_addr())])
            .args(self.flags.split_whitespace())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(File::create(&log).expect("`target` can be written"))
            .spawn()
            .expect("there is a shell");
        let mut state = State { name: self.name, server, waiting: None, script, log };
        state.receive();
        state
    }

    /// Runs one job, and returns its words or the browser's complaint.
    pub fn run(&self, job: &Value) -> Result<Vec<u32>, String> {
        serde_json::from_value(self.exchange(job)).expect("the page posts a result")
    }

    /// Runs part of `tests/web`, which `scripts/test` builds, and returns its report.
    pub fn live(&self, options: Value) -> Value {
        let mut result = self.exchange(&serde_json::json!({ "live": options }));
        assert!(result["Err"].is_null(), "in {}: {result}", self.name);
        result["Ok"].take()
    }

    fn exchange(&self, job: &Value) -> Value {
        let state = self.state.get_or_init(|| Mutex::new(self.start()));
        let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
        let request =
            state.waiting.take().unwrap_or_else(|| state.fail("failed in an earlier test"));
        request.respond(Response::from_string(job.to_string())).expect("the page is listening");
        state.receive()
    }
}

impl State {
    fn fail(&self, how: &str) -> ! {
        panic!("{} {how}\n{}", self.name, std::fs::read_to_string(&self.log).unwrap_or_default());
    }

    fn receive(&mut self) -> Value {
        for _ in 0..180 {
            if self.script.try_wait().expect("the script is our child").is_some() {
                self.fail("is not running");
            }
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
        self.fail("did not answer in three minutes")
    }
}
