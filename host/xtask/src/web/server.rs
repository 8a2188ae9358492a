//! Serves a page, and nothing else, on loopback.

use std::convert::Infallible;
use std::io::{self, Cursor, Write};
use std::net::Ipv4Addr;
use std::thread;

use anyhow::{Result, anyhow};
use tiny_http::{HTTPVersion, Header, Method, Request, Response};

use super::site::Site;

/// A port that is ours.
pub struct Server(tiny_http::Server);

impl Server {
    /// Takes `port`, or any free one for 0.
    pub fn bind(port: u16) -> Result<Self> {
        tiny_http::Server::http((Ipv4Addr::LOCALHOST, port)).map(Self).map_err(|cause| {
            anyhow!("cannot serve on port {port} (--port chooses another): {cause}")
        })
    }

    /// The page's address.
    pub fn url(&self) -> String {
        format!("http://{}/", self.0.server_addr())
    }

    /// Serves the files of `site` until the process ends.
    pub fn run(&self, site: &Site) {
        let Ok(()) = self.answer(|request| Ok::<_, Infallible>(file_of(site, request)));
    }

    /// Gives each request to `respond`, until that fails.
    pub fn answer<E>(
        &self,
        mut respond: impl FnMut(&Request) -> Result<Reply, E>,
    ) -> Result<(), E> {
        thread::scope(|scope| {
            for request in self.0.incoming_requests() {
                let Reply(response) = match request.method() {
                    Method::Get | Method::Head => respond(&request)?,
                    _ => Reply::new(501, "text/plain", "Not Implemented".into()),
                };
                // A slow reader holds up no other. An error here is a browser that went away.
                scope.spawn(|| send(response, request).ok());
            }
            Ok(())
        })
    }
}

/// The answer to a request.
pub struct Reply(Response<Cursor<Vec<u8>>>);

impl Reply {
    fn new(status: u16, media_type: &str, body: Vec<u8>) -> Self {
        Self(Response::from_data(body).with_status_code(status))
            .with_header("Content-Type", media_type)
            .with_header("Cache-Control", "no-cache")
            .with_header("X-Content-Type-Options", "nosniff")
    }

    /// Its `name` gives its type.
    pub fn file(name: &str, body: Vec<u8>) -> Self {
        Self::new(200, media_type(name), body)
    }

    pub fn not_found() -> Self {
        Self::new(404, "text/plain", "Not Found".into())
    }

    pub fn with_header(self, name: &str, value: &str) -> Self {
        Self(Header::from_bytes(name, value).into_iter().fold(self.0, Response::with_header))
    }
}

/// Answers in HTTP/1.0, after which a browser closes its connection. In a burst tiny_http may leave
/// a new connection waiting for an old one to end, so one that is kept alive could stall the page.
fn send(response: Response<Cursor<Vec<u8>>>, request: Request) -> io::Result<()> {
    let head_only = *request.method() == Method::Head;
    let mut stream = request.into_writer();
    response.raw_print(&mut stream, HTTPVersion(1, 0), &[], head_only, None)?;
    stream.flush()
}

fn file_of(site: &Site, request: &Request) -> Reply {
    let path = match request.url().split_once('?').map_or(request.url(), |(path, _)| path) {
        "/" => "index.html",
        path => path.trim_start_matches('/'),
    };
    site.file(path).map_or_else(Reply::not_found, |body| Reply::file(path, body))
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("json") => "application/json",
        Some("png") => "image/png",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpStream;

    use super::*;
    use crate::project;

    #[test]
    fn it_serves_the_pages_files_and_no_others_on_loopback() {
        let root = tempfile::tempdir().unwrap();
        for file in ["web/index.html", "web/stray.txt", "outside.txt"] {
            project::write(&root.path().join(file), file).unwrap();
        }
        let site =
            Site { folder: root.path().join("web"), sizes: [("index.html".into(), 14)].into() };
        let server = Server::bind(0).unwrap();
        let address = server.0.server_addr().to_ip().unwrap();
        assert!(address.ip().is_loopback());
        let taken = Server::bind(address.port()).err().unwrap().to_string();
        assert!(taken.contains("--port"), "{taken}");
        thread::spawn(move || server.run(&site));

        let _idle = TcpStream::connect(address).unwrap();
        for (request, status, body) in [
            ("GET /?a=b", "200 OK", "web/index.html"),
            ("HEAD /index.html", "200 OK", "\r\n\r\n"),
            ("GET /stray.txt", "404", "Not Found"),
            ("GET /../outside.txt", "404", "Not Found"),
            ("POST /", "501", "Not Implemented"),
        ] {
            let mut stream = TcpStream::connect(address).unwrap();
            stream
                .write_all(format!("{request} HTTP/1.1\r\nConnection: close\r\n\r\n").as_bytes())
                .unwrap();
            let response = io::read_to_string(stream).unwrap();
            assert!(response.starts_with(&format!("HTTP/1.0 {status}")), "{request}: {response}");
            assert!(response.ends_with(body), "{request}: {response}");
        }
        let mut stream = TcpStream::connect(address).unwrap();
        stream.write_all(b"nonsense\r\n\r\n").unwrap();
        assert!(io::read_to_string(stream).unwrap().contains("400 Bad Request"));
    }
}
