//! Serves the page, and its questions about one model. No request names a file.

use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::{Mutex, MutexGuard, PoisonError};

use primed::{Check, Explorer, page_file};
use serde_json::Value as Json;
use tiny_http::{Header, Method, Request, Response};

use super::guard::Guard;

const LARGEST_REQUEST: u64 = 16 << 20;
const TEXT: &str = "text/plain; charset=utf-8";
const HEADERS: [(&str, &str); 4] = [
    ("Cache-Control", "no-store"),
    ("Content-Security-Policy", "frame-ancestors 'none'"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
];

type Load<'l> = &'l (dyn Fn() -> Result<Check, String> + Sync);

pub struct Server<'l> {
    http: tiny_http::Server,
    guard: Guard,
    load: Load<'l>,
    run: Mutex<Run>,
}

/// The check that may go on. Starting another, or stopping, changes the number.
#[derive(Default)]
struct Run {
    number: u64,
    counts: Json,
}

impl<'l> Server<'l> {
    pub fn bind(port: u16, load: Load<'l>) -> Result<Self, String> {
        let bind = || -> Result<_, Box<dyn std::error::Error + Send + Sync>> {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            // Connections inherit this. Without it, an answer's body waits 40 ms for its head to be acknowledged.
            socket2::SockRef::from(&listener).set_tcp_nodelay(true)?;
            let guard = Guard::new(listener.local_addr()?.port())?;
            Ok(Self { http: tiny_http::Server::from_listener(listener, None)?, guard, load, run: Mutex::default() })
        };
        bind().map_err(|error| format!("cannot serve on port {port}: {error}"))
    }

    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Each request has a thread, so that steps are answered during a check.
    pub fn serve(&self) {
        std::thread::scope(|scope| {
            for request in self.http.incoming_requests() {
                scope.spawn(|| self.respond(request));
            }
        });
    }

    fn respond(&self, mut request: Request) {
        let (status, media_type, body) = self.route(&mut request);
        let mut response = Response::from_data(body).with_status_code(status);
        for (name, value) in HEADERS.into_iter().chain([("Content-Type", media_type)]) {
            response.add_header(Header::from_bytes(name, value).expect("the header is ASCII"));
        }
        // The page may have been closed.
        let _ = request.respond(response);
    }

    fn route(&self, request: &mut Request) -> (u16, &'static str, String) {
        let Some(path) = self.guard.admit(request) else {
            return (403, TEXT, "Use the address that `primed explore` printed.".into());
        };
        match (request.method(), path) {
            (Method::Post, "ask") => match self.answer(request.as_reader()) {
                Ok(answer) => (200, "application/json", answer.to_string()),
                Err(reason) => (400, TEXT, reason),
            },
            (Method::Get, path) if let Some(file) = page_file(if path.is_empty() { "index.html" } else { path }) => {
                (200, file.0, file.1.into())
            }
            _ => (404, TEXT, "There is no such page.".into()),
        }
    }

    fn answer(&self, body: impl Read) -> Result<Json, String> {
        let body = std::io::read_to_string(body.take(LARGEST_REQUEST)).map_err(|error| error.to_string())?;
        let request: Json = serde_json::from_str(&body).map_err(|error| error.to_string())?;
        match request["ask"].as_str() {
            Some("check") => Ok(self.check(&(self.load)()?)),
            Some("progress") => Ok(self.run().counts.clone()),
            Some("stop") => Ok(self.next_run().into()),
            _ => Explorer(&(self.load)()?).answer(&request),
        }
    }

    fn check(&self, check: &Check) -> Json {
        let number = self.next_run();
        Explorer(check).check(&mut |counts| {
            let mut run = self.run();
            if run.number != number {
                return Break(());
            }
            run.counts = counts;
            Continue(())
        })
    }

    fn next_run(&self) -> u64 {
        let mut run = self.run();
        *run = Run { number: run.number + 1, counts: Json::Null };
        run.number
    }

    fn run(&self) -> MutexGuard<'_, Run> {
        self.run.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
