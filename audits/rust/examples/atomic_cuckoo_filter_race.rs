use atomic_cuckoo_filter::CuckooFilter;
use std::{process, thread, time::Instant};

fn main() {
    let (filter, start) = (CuckooFilter::with_capacity(64), Instant::now());
    let churn = |first: u64| {
        for from in (first..).step_by(28).take_while(|_| start.elapsed().as_secs() < 120) {
            let held: Vec<_> = (from..from + 28).filter(|key| filter.insert(key).is_ok()).collect();
            if !held.iter().all(|key| (0..100).any(|_| filter.remove(key))) {
                eprintln!("a thread cannot remove a key that it added");
                process::exit(1);
            }
        }
    };
    thread::scope(|all| _ = [0, 1 << 40].map(|first| all.spawn(move || churn(first))));
}
