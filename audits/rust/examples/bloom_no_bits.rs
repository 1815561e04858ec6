use bloom::{ASMS, BloomFilter};

fn main() {
    // The count of bits is rounded to zero.
    BloomFilter::with_rate(0.9, 1).insert(&0);
}
