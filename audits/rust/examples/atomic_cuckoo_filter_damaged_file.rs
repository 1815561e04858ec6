use atomic_cuckoo_filter::CuckooFilter;

fn main() {
    let mut bytes = CuckooFilter::builder().capacity(4).build().unwrap().to_bytes();
    // This is the top byte of the bucket size. A larger value takes gigabytes.
    bytes[12] = 8;
    let loaded: Result<CuckooFilter, _> = CuckooFilter::from_bytes(&bytes);
    assert!(loaded.is_err());
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap();
    let mib = peak.parse::<u64>().unwrap() / 1024;
    assert!(mib < 200, "it takes over 200 MiB to refuse a file of {} bytes", bytes.len());
}
