use bloom::{ASMS, CountingBloomFilter};

fn main() {
    let mut filter = CountingBloomFilter::with_rate(4, 0.01, 10_000);
    // Sooner or later a key probes one counter twice.
    for key in 0..1_000_000 {
        (0..8).for_each(|_| _ = filter.insert(&key));
        (0..8).for_each(|_| _ = filter.remove(&key));
    }
}
