use qfilter::Filter;

fn main() {
    let mut bytes = Vec::new();
    ciborium::into_writer(&Filter::new(4, 0.1).unwrap(), &mut bytes).unwrap();
    // This byte says which of the first slots are occupied.
    bytes[6] ^= 0xff;
    let mut filter: Filter = ciborium::from_reader(&bytes[..]).unwrap();
    println!("an insert into a filter with one altered byte never returns");
    _ = filter.insert("0");
}
