//! The lab's two routes, and the guards in front of them.

use super::answer::answer;
use super::session::{MAX_K, MAX_M, WIDTHS};
use crate::error::{Error, Result};
use crate::render::view::html;
use crate::render::view::running::{self, Running};
use crate::spec::Setup;
use crate::store::parse_json;
use bloomcheck_oracle::Policy;
use oxhttp::ListeningServer;
use oxhttp::model::header::{self, HeaderName};
use oxhttp::model::{Body, Request, Response, StatusCode};
use serde_json::json;
use std::io::Read;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};

pub(super) const MAX_BODY_BYTES: u64 = 2 << 20;
const MAX_CONNECTIONS: usize = 64;

pub(crate) struct Server {
    pub address: SocketAddr,
    listening: ListeningServer,
}

type Refusal = (StatusCode, String);

impl Server {
    /// Listens on loopback. Port 0 is any free one.
    pub fn start(port: u16) -> Result<Server> {
        let start = || {
            // The HTTP crate does not tell which port it got, so one is picked for it.
            let address = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr()?;
            let page = page();
            let server =
                oxhttp::Server::new(move |request| respond(request, address.port(), &page));
            let server = server.bind(address).with_max_concurrent_connections(MAX_CONNECTIONS);
            Ok(Server { address, listening: server.spawn()? })
        };
        start().map_err(|cause: std::io::Error| {
            Error::Usage(format!("cannot listen on port {port}: {cause}"))
        })
    }

    /// Serves until the process ends.
    pub fn wait(self) -> Result<()> {
        self.listening.join().map_err(|cause| Error::file("the lab", cause))
    }
}

fn respond(request: &mut Request<Body>, port: u16, page: &str) -> Response<Body> {
    let (status, media, body) = match guard(request, port).and_then(|()| route(request, page)) {
        Ok((media, body)) => (StatusCode::OK, media, body),
        Err((status, cause)) => (status, "text/plain", cause),
    };
    let response = Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, format!("{media}; charset=utf-8"))
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::X_FRAME_OPTIONS, "DENY")
        .header(header::CACHE_CONTROL, "no-store");
    response.body(body.into()).expect("the headers are plain text")
}

/// Keeps out other sites' pages, also under a name that they have pointed at loopback.
fn guard(request: &Request<Body>, port: u16) -> Result<(), Refusal> {
    let is_ours = |address: &str| {
        let (name, named_port) = address.split_once(':').unwrap_or((address, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
            && named_port == port.to_string()
    };
    let all_ours = |name: HeaderName, scheme: &str| {
        let mut values = request.headers().get_all(name).into_iter();
        values
            .all(|value| value.to_str().is_ok_and(|v| v.strip_prefix(scheme).is_some_and(is_ours)))
    };
    let target = request.uri().authority().is_some_and(|target| is_ours(target.as_str()));
    match target && all_ours(header::HOST, "") && all_ours(header::ORIGIN, "http://") {
        true => Ok(()),
        false => Err((
            StatusCode::FORBIDDEN,
            format!("the lab answers only its own page, at http://127.0.0.1:{port}/"),
        )),
    }
}

fn route(request: &mut Request<Body>, page: &str) -> Result<(&'static str, String), Refusal> {
    match (request.method().as_str(), request.uri().path()) {
        ("GET", "/") => Ok(("text/html", page.into())),
        ("POST", "/run") => {
            let answer = parse_json(&read(request.body_mut())?).and_then(answer);
            let answer = answer.map_err(|cause| (StatusCode::BAD_REQUEST, cause))?;
            Ok(("application/json", answer.to_string()))
        }
        _ => Err((StatusCode::NOT_FOUND, "the lab has only GET / and POST /run".into())),
    }
}

fn read(body: &mut Body) -> Result<String, Refusal> {
    let too_large =
        || (StatusCode::PAYLOAD_TOO_LARGE, "the request is past the limit of 2 MiB".into());
    if body.len().is_some_and(|declared| declared > MAX_BODY_BYTES) {
        return Err(too_large());
    }
    match std::io::read_to_string(body.take(MAX_BODY_BYTES + 1)) {
        Ok(text) if text.len() as u64 > MAX_BODY_BYTES => Err(too_large()),
        text => text.map_err(|cause| (StatusCode::BAD_REQUEST, cause.to_string())),
    }
}

fn page() -> String {
    let builtins = running::steppable().map(|builtin| {
        let subject = builtin.local();
        let setup = |bits| Setup::of_shape(2, 1, Policy::CONTRACT.with_bits(bits));
        let widths = WIDTHS.into_iter().filter(|&w| Running::open(&subject, &setup(w)).is_some());
        let entry = builtin.entry;
        json!({
            "name": entry.name,
            "about": entry.about,
            "faulty": entry.fault.is_some(),
            "widths": widths.collect::<Vec<_>>(),
        })
    });
    html::lab(&json!({
        "builtins": builtins.collect::<Vec<_>>(),
        "widths": WIDTHS,
        "limits": {"m": MAX_M, "k": MAX_K, "bytes": MAX_BODY_BYTES},
    }))
}
