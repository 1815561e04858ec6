//! The lab's server. Its page is tested in `tests/browser`.

use crate::sandbox::Sandbox;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::process::{Child, Stdio};

struct Lab {
    process: Child,
    address: SocketAddr,
    sandbox: Sandbox,
}

impl Lab {
    fn start() -> Lab {
        let sandbox = Sandbox::new();
        let mut process = sandbox.command("lab").stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Lab { process, address: line.split('/').nth(2).unwrap().parse().unwrap(), sandbox }
    }

    /// Returns the status and the body. `PORT` in the head stands for the lab's.
    fn send(&self, head: &str, body: &str) -> (u16, String) {
        let head = head.replace("PORT", &self.address.port().to_string());
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.write_all(format!("{head}\r\nConnection: close\r\n\r\n{body}").as_bytes()).unwrap();
        stream.shutdown(Shutdown::Write).unwrap();
        let response = std::io::read_to_string(stream).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
    }

    fn post(&self, request: &Value) -> (u16, String) {
        let body = request.to_string();
        let head = "POST /run HTTP/1.1\r\nHost: 127.0.0.1:PORT\r\nContent-Length:";
        self.send(&format!("{head} {}", body.len()), &body)
    }

    fn answer(&self, request: &Value) -> Value {
        let (status, body) = self.post(request);
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

fn session(m: u64, k: u64, ops: Value) -> Value {
    json!({"m": m, "k": k, "policy": {"bits": 2}, "filter": "textbook", "ops": ops})
}

#[test]
fn it_answers_only_its_own_page_on_loopback() {
    let lab = Lab::start();
    assert!(lab.address.ip().is_loopback());
    for (headers, status) in [
        ("Host: 127.0.0.1:PORT", 200),
        ("Host: localhost:PORT\r\nOrigin: http://localhost:PORT", 200),
        ("Host: other.invalid:PORT", 403),
        ("Host: localhost.invalid:PORT", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: http://other.invalid", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: http://127.0.0.1:1", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: null", 403),
    ] {
        assert_eq!(lab.send(&format!("GET / HTTP/1.1\r\n{headers}"), "").0, status, "{headers}");
    }
}

#[test]
fn it_serves_no_file() {
    let lab = Lab::start();
    lab.sandbox.write("index.html", "private");
    assert_eq!(lab.send("GET /index.html HTTP/1.1\r\nHost: 127.0.0.1:PORT", "").0, 404);
}

#[test]
fn an_oversized_request_is_refused_whether_or_not_it_says_its_length() {
    let lab = Lab::start();
    let head = "POST /run HTTP/1.1\r\nHost: 127.0.0.1:PORT";
    let body = " ".repeat((2 << 20) + 1);
    let chunked = format!("{:x}\r\n{body}\r\n0\r\n\r\n", body.len());
    assert_eq!(lab.send(&format!("{head}\r\nContent-Length: {}", body.len()), &body).0, 413);
    assert_eq!(lab.send(&format!("{head}\r\nTransfer-Encoding: chunked"), &chunked).0, 413);
}

#[test]
fn a_session_past_a_limit_is_refused_with_the_cause() {
    let lab = Lab::start();
    for (session, cause) in [
        (session(1, 3, json!([])), "m is 1,"),
        (session(1 << 21, 3, json!([])), "m is 2,097,152,"),
        (session(64, 0, json!([])), "k is 0,"),
        (session(64, 3, json!([["add", "a", 100_001]])), "the number of ops is 100,001,"),
        (session(64, 3, json!([["add", "a".repeat(101)]])), "length in bytes is 101,"),
        (session(64, 3, json!([["reload"]])), "only add, remove and has"),
    ] {
        let (status, message) = lab.post(&json!({"session": session}));
        assert!(status == 400 && message.contains(cause), "{status} {message}");
    }
}

#[test]
fn a_flood_is_eight_new_words_with_the_same_probes_at_any_size() {
    let lab = Lab::start();
    for (m, k) in [(2, 1), (14, 4), (64, 3), (500, 7), (100_000, 64)] {
        let first = lab.answer(&json!({"session": session(m, k, json!([])), "action": "flood"}));
        let second = lab.answer(&json!({"session": first["session"], "action": "flood"}));
        assert_eq!(second["held"].as_array().unwrap().len(), 16, "m = {m}");
        for flood in second["trace"]["frames"].as_array().unwrap()[1..].chunks(8) {
            assert!(flood.iter().all(|frame| frame["probes"] == flood[0]["probes"]), "m = {m}");
        }
    }
}

#[test]
fn a_port_that_is_taken_is_an_error() {
    let lab = Lab::start();
    let port = lab.address.port();
    lab.sandbox.run(&format!("lab --port {port}")).exits(2).complains("cannot listen on port");
}

#[test]
fn overflows_are_counted_at_the_counters_that_a_faulty_filter_uses() {
    let lab = Lab::start();
    // They share a counter only in 16 bits.
    let ops = json!([["add", 5, 10], ["add", 65_536 + 5, 10]]);
    let session = json!({"m": 100_000, "k": 1, "filter": "narrow-index", "ops": ops});
    let sides = &lab.answer(&json!({"session": session}))["sides"];
    assert_eq!([0, 1].map(|side| sides[side]["figures"]["overflows"].clone()), [0, 5]);
}
