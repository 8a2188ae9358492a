//! Serves the page's files, and no others, on loopback.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use super::site::Site;

/// Room for the cookies that other programs on `localhost` have left.
const MAX_REQUEST_BYTES: usize = 64 << 10;
/// Browsers open connections that they never use.
const PATIENCE: Duration = Duration::from_secs(60);

/// A port that is ours.
pub struct Server(TcpListener);

impl Server {
    /// Takes `port`, or any free one for 0.
    pub fn bind(port: u16) -> Result<Self> {
        let advice = || format!("cannot serve on port {port} (--port chooses another)");
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map(Self).with_context(advice)
    }

    /// The page's address.
    pub fn url(&self) -> Result<String> {
        Ok(format!("http://{}/", self.0.local_addr()?))
    }

    /// Answers requests until the process ends.
    pub fn run(&self, site: &Site) {
        thread::scope(|scope| {
            for stream in self.0.incoming().flatten() {
                // An error here is a browser that went away.
                scope.spawn(|| answer(stream, site).ok());
            }
        });
    }
}

fn answer(mut stream: TcpStream, site: &Site) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let (mut bytes, mut length) = (vec![0; MAX_REQUEST_BYTES], 0);
    loop {
        match stream.read(&mut bytes[length..])? {
            0 => return Ok(()),
            more => length += more,
        }
        let mut headers = [httparse::EMPTY_HEADER; 128];
        let mut request = httparse::Request::new(&mut headers);
        let response = match (request.parse(&bytes[..length]), request.method, request.path) {
            (Ok(httparse::Status::Partial), ..) if length < bytes.len() => continue,
            (Ok(httparse::Status::Complete(_)), Some(method), Some(target)) => {
                respond(method, target, site)
            }
            _ => failure("400 Bad Request"),
        };
        return stream.write_all(&response);
    }
}

fn respond(method: &str, target: &str, site: &Site) -> Vec<u8> {
    let path = match target.split_once('?').map_or(target, |(path, _)| path) {
        "/" => "index.html",
        path => path.trim_start_matches('/'),
    };
    match (method, site.file(path)) {
        ("GET", Some(body)) => [head("200 OK", media_type(path), body.len()), body].concat(),
        ("HEAD", Some(body)) => head("200 OK", media_type(path), body.len()),
        ("GET" | "HEAD", None) => failure("404 Not Found"),
        _ => failure("501 Not Implemented"),
    }
}

fn failure(status: &str) -> Vec<u8> {
    [head(status, "text/plain", status.len()), status.into()].concat()
}

fn head(status: &str, media_type: &str, length: usize) -> Vec<u8> {
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {media_type}\r\nContent-Length: {length}\r\n\
         Cache-Control: no-cache\r\nX-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n"
    );
    head.into_bytes()
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}

#[cfg(test)]
mod tests {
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
        let address = server.0.local_addr().unwrap();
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
            ("nonsense", "400", "Bad Request"),
        ] {
            let mut stream = TcpStream::connect(address).unwrap();
            stream.write_all(format!("{request} HTTP/1.1\r\n\r\n").as_bytes()).unwrap();
            let response = io::read_to_string(stream).unwrap();
            assert!(response.starts_with(&format!("HTTP/1.1 {status}")), "{request}: {response}");
            assert!(response.ends_with(body), "{request}: {response}");
        }
    }
}
