//! Whether a default audit gives each black box exactly its verdict, seed after seed.

use crate::child::bloomcheck;
use crate::{SEEDS, header, median};
use serde_json::Value;

pub fn print() {
    // That one's fault needs a larger table than an audit makes.
    print_for(|one| one["fault"] != "lost-key/race" && one["name"] != "large-bloom-narrow-load");
}

/// These need the machine to themselves.
pub fn print_threads() {
    print_for(|builtin| builtin["fault"] == "lost-key/race");
}

fn print_for(is_wanted: fn(&Value) -> bool) {
    header(&[
        "black box",
        "fault",
        "seeds with just that verdict",
        "ops in the case",
        "median seconds",
    ]);
    let list = bloomcheck("list", "--all").output;
    for builtin in items(&list).filter(|builtin| builtin["black_box"] == true && is_wanted(builtin))
    {
        let (name, fault) =
            (builtin["name"].as_str().expect("it has a name"), builtin["fault"].as_str());
        // At the default limits, waiting for hangs and filling memory would be most of the benchmark.
        let limits = "--timeout 0.5 --max-memory 64";
        let runs: Vec<_> = SEEDS
            .map(|seed| bloomcheck("audit", &format!("--impl {name} --seed {seed} {limits}")))
            .collect();
        let is_right = |report: &Value| {
            let labels: Vec<_> = items(&report["findings"]).map(label).collect();
            labels == fault.as_slice() && report["verdict"] != "inconclusive"
        };
        let right = runs.iter().filter(|run| is_right(&run.output)).count();
        let lengths: Vec<_> =
            runs.iter().filter_map(|run| run.output["findings"][0]["length"].as_u64()).collect();
        let lengths = match (lengths.iter().min(), lengths.iter().max()) {
            (Some(least), Some(most)) if least < most => format!("{least} to {most}"),
            (least, _) => least.map(u64::to_string).unwrap_or_default(),
        };
        let seconds = median(runs.iter().map(|run| run.wall_seconds));
        println!("| `{name}` | {} | {right} | {lengths} | {seconds:.1} |", fault.unwrap_or("none"));
    }
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn label(finding: &Value) -> String {
    let parts: Vec<_> =
        ["kind", "cause"].iter().filter_map(|field| finding[field].as_str()).collect();
    parts.join("/")
}
