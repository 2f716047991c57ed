//! Serves an export for the web on this machine, and opens it in headless Chromium.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Response};

use super::{DONE, PATIENCE};
use crate::files;
use crate::platform::Platform;
use crate::process::{self, Run};

const BROWSERS: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];
/// Software WebGL, the page's console on standard error, and no traffic of the browser's own.
const FLAGS: &str = "--headless --window-size=1280,860 --use-angle=swiftshader --enable-unsafe-swiftshader \
    --enable-logging=stderr --remote-debugging-port=0 --no-first-run --no-proxy-server --disable-quic --disable-sync \
    --disable-background-networking --disable-component-update";
/// A page may share memory between threads only with these. The build without threads must do without them.
const ISOLATION: [&str; 2] = ["Cross-Origin-Opener-Policy: same-origin", "Cross-Origin-Embedder-Policy: require-corp"];

/// It stops when it is dropped.
pub(super) struct Server {
    server: Arc<tiny_http::Server>,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    /// Serves the files beside `page`. Port 0 is any free one.
    pub(super) fn start(page: &Path, platform: Platform, port: u16) -> Result<Self> {
        let folder = page.parent().context("the page has no folder")?.to_owned();
        let listing = files::list(&folder)?;
        let server = tiny_http::Server::http(("127.0.0.1", port));
        let server = Arc::new(server.map_err(|error| anyhow!("cannot listen on port {port}: {error}"))?);
        let listener = server.clone();
        let thread = thread::spawn(move || {
            for request in listener.incoming_requests() {
                let name = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
                let name = listing.iter().find(|file| *file == if name.is_empty() { "index.html" } else { name });
                let Some((name, Ok(file))) = name.map(|name| (name, File::open(folder.join(name)))) else {
                    _ = request.respond(Response::empty(404));
                    continue;
                };
                let kind = match name.rsplit('.').next() {
                    Some("html") => "Content-Type: text/html",
                    Some("js") => "Content-Type: text/javascript",
                    Some("wasm") => "Content-Type: application/wasm",
                    _ => "Content-Type: application/octet-stream",
                };
                let headers = ISOLATION.into_iter().filter(|_| platform == Platform::WebThreads).chain([kind]);
                let headers = headers.filter_map(|header| header.parse::<Header>().ok());
                _ = request.respond(headers.fold(Response::from_file(file), Response::with_header));
            }
        });
        Ok(Self { server, thread: Some(thread) })
    }

    pub(super) fn address(&self) -> String {
        format!("http://{}/", self.server.server_addr())
    }

    pub(super) fn wait(mut self) {
        _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

/// The output is what the page has written to its console, until it was done or threw an exception.
pub(super) fn play(platform: Platform, page: &Path, profile: &Path) -> Result<Run> {
    let works = |name: &&str| process::read(Command::new(name).arg("--version")).is_ok();
    let browser = BROWSERS.into_iter().find(works).context("this takes Chromium or Chrome on the PATH")?;
    let server = Server::start(page, platform, 0)?;
    let mut command = Command::new(browser);
    command.args(FLAGS.split_whitespace()).arg(format!("--user-data-dir={}", profile.display()));
    // Chromium refuses to run as root with its sandbox.
    let is_root = process::read(Command::new("id").arg("-u"))?.trim() == "0";
    command.args(is_root.then_some("--no-sandbox")).arg(server.address());
    let mut ends = false;
    let run = process::capture(command, PATIENCE, |line| {
        let message = message_in(line)?;
        ends |= message == DONE || message.starts_with("Uncaught");
        Some(if ends { Duration::from_secs(1) } else { PATIENCE })
    })?;
    let output: String = run.output.lines().filter_map(message_in).flat_map(|message| [message, "\n"]).collect();
    // A page cannot quit, so the browser is always killed.
    Ok(Run { status: output.lines().any(|line| line == DONE).then(Default::default), output })
}

/// The first line of a message on the console, from Chromium's log.
fn message_in(line: &str) -> Option<&str> {
    let message = line.split_once(":CONSOLE")?.1.split_once("] \"")?.1;
    Some(message.rsplit_once("\", source: ").map_or(message, |(message, _)| message))
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::TcpStream;

    use super::*;

    #[test]
    fn only_the_exports_files_are_served_and_only_threads_get_isolation() {
        let folder = tempfile::tempdir().unwrap();
        let page = folder.path().join("web/index.html");
        files::write(&page, "the page").unwrap();
        files::write(&folder.path().join("other"), "").unwrap();
        let get = |platform, path: &str| {
            let server = Server::start(&page, platform, 0).unwrap();
            let (mut stream, mut answer) =
                (TcpStream::connect(server.server.server_addr().to_string()).unwrap(), String::new());
            write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
            stream.read_to_string(&mut answer).unwrap();
            answer
        };
        let plain = get(Platform::Web, "/?seed=1");
        assert!(
            plain.contains("text/html") && plain.ends_with("the page") && !plain.contains("Cross-Origin"),
            "{plain}"
        );
        assert!(ISOLATION.iter().all(|header| get(Platform::WebThreads, "/index.html").contains(header)));
        assert!(get(Platform::Web, "/../other").contains(" 404 "));
    }
}
