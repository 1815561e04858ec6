//! The protocol files of the Python and Node templates, spoken to directly.

use crate::sandbox::Sandbox;
use serde_json::{Value, json};
use std::io::Write;
use std::process::{Command, Stdio};

/// A list with room for `capacity` keys. Its `add` forgets to return for one key, its `merge` always.
const PYTHON: &str = r#"
from protocol import serve
class Filter:
    hello = {"name": "list", "sizing": "capacity"}
    thread_safe = True
    def __init__(self, params): self.room, self.keys = params["capacity"], []
    def add(self, key): return None if key == "forgotten" else self.build([*self.keys, key])
    def build(self, keys):
        if len(keys) <= self.room: self.keys = keys
        return len(keys) <= self.room
    def remove(self, key): self.keys.remove(key)
    def has(self, key): return key in self.keys
    def merge(self, other): pass
    def clear(self): self.keys = []
    def save(self): return ",".join(self.keys).encode()
    def load(self, saved): self.keys = saved.decode().split(",")
    def bytes(self): return self.room
serve(Filter)
"#;
const NODE: &str = r#"
import { serve } from "./protocol.mjs";
await serve(class {
  static hello = { name: "list", sizing: "capacity" };
  constructor({ capacity }) { this.room = capacity; this.keys = []; }
  add(key) { if (key !== "forgotten") return this.build([...this.keys, key]); }
  build(keys) { return keys.length <= this.room && Boolean(this.keys = keys); }
  remove(key) { this.keys = this.keys.filter((held) => held !== key); }
  has(key) { return this.keys.includes(key); }
  merge() {}
  clear() { this.keys = []; }
  save() { return this.keys.join(); }
  load(saved) { this.keys = new TextDecoder("utf8", { fatal: true }).decode(saved).split(","); }
  bytes() { return this.room; }
});
"#;
const LANGUAGES: [[&str; 4]; 2] =
    [["python", "python3", "adapter.py", PYTHON], ["node", "node", "adapter.mjs", NODE]];

/// The answers to these ops, sent to a new list.
fn speak([language, program, file, source]: [&str; 4], capacity: u64, ops: Value) -> Value {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("init {language}")).exits(0);
    sandbox.write(file, source);
    let mut command = Command::new(program);
    command.arg(file).current_dir(sandbox.path("")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let new = json!([["new", {"capacity": capacity, "seed": 0}]]);
    writeln!(child.stdin.take().unwrap(), "{new}\n{ops}").unwrap();
    let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    serde_json::from_str(output.strip_prefix("[\"ok\"]\n").unwrap()).unwrap()
}

#[test]
fn the_optional_ops_reach_the_users_methods() {
    for language in LANGUAGES {
        let (ops, expected): (Vec<_>, Vec<_>) = [
            (json!(["build", ["a", "b", "c"]]), json!("refused")),
            (json!(["build", ["a", "bc"]]), json!("ok")),
            (json!(["save"]), json!("YSxiYw==")),
            (json!(["clear"]), json!("ok")),
            (json!(["has", "bc"]), json!(false)),
            (json!(["load", "/w=="]), json!("refused")),
            (json!(["load", "YSxiYw=="]), json!("ok")),
            (json!(["has", "bc"]), json!(true)),
            (json!(["bytes"]), json!(2)),
        ]
        .into_iter()
        .unzip();
        assert_eq!(speak(language, 2, ops.into()), json!(expected));
    }
}

#[test]
fn a_forgotten_return_is_an_error_and_no_refusal() {
    for language in LANGUAGES {
        let ops = json!([["add", "forgotten"], ["union", 0]]);
        for answer in speak(language, 2, ops).as_array().unwrap() {
            assert!(answer["error"].as_str().unwrap().contains("returned"), "{answer}");
        }
    }
}

#[test]
fn bulk_runs_on_the_numbered_keys() {
    let step = |x: u64| (x ^ (x >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let key = |number: u64| step(step(step(!number))).to_string();
    let first = (1 << 53) - 3000;
    for language in LANGUAGES {
        let ops = json!([
            ["bulk", "add", first, 3000],
            ["bulk", "remove", first, 10],
            ["bulk", "has", first, 3000],
            ["bulk", "build", 0, 1101],
            ["bulk", "build", first, 1100],
            ["has", key(first + 1099)],
        ]);
        let answers = speak(language, 1100, ops);
        let counts: Vec<_> = (0..5).map(|index| answers[index][0].clone()).collect();
        assert_eq!(counts, [1100, 10, 1090, 0, 1100]);
        assert!(answers[0][1].is_u64() && answers[5] == true, "{answers}");
    }
}

#[test]
fn a_python_thread_skips_the_remove_of_a_refused_key() {
    let lists = json!([[["add", "a"], ["remove", "a"]], [["has", "b"], ["remove", "b"]]]);
    let answers = speak(LANGUAGES[0], 0, json!([["parallel", lists]]));
    assert_eq!(answers[0][0], json!(["refused", "skipped"]));
    assert!(answers[0][1][0] == false && answers[0][1][1]["error"].is_string(), "{answers}");
}
