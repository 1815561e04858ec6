/// Up to `capacity` keys of bytes, with every optional op and the fault that `FAULT` names.
struct Subject {
    keys: Vec<Vec<u8>>,
    capacity: usize,
}

/// 1 if the filter has this fault.
fn one(fault: &str) -> usize {
    usize::from(std::env::var("FAULT").unwrap() == fault)
}

#[allow(dead_code)]
impl Subject {
    fn new(capacity: usize, _rate: f64, _seed: u64) -> Self {
        Subject { keys: Vec::new(), capacity }
    }

    fn add(&mut self, key: &[u8]) -> bool {
        let has_room = self.keys.len() < self.capacity;
        let kept = key.iter().copied().filter(|&byte| byte < 0xff || one("binary") == 0);
        self.keys.extend(has_room.then(|| kept.collect()));
        has_room
    }

    fn add_many(&mut self, keys: &[&[u8]]) -> bool {
        keys[one("add_many")..].iter().all(|key| self.add(key))
    }

    fn remove(&mut self, key: &[u8]) -> bool {
        self.keys.remove(self.keys.iter().position(|held| held == key).unwrap());
        one("absent") == 0
    }

    fn has(&self, key: &[u8]) -> bool {
        self.keys.contains(&key.to_vec())
    }

    fn len(&self) -> usize {
        self.keys.len() + if self.has(b"d") { one("len") } else { 0 }
    }

    fn count(&self, key: &[u8]) -> usize {
        self.keys.iter().filter(|held| *held == key).count() - one("count")
    }

    fn counters(&self) -> Vec<u32> {
        vec![(self.keys.len() + one("counters")) as u32]
    }

    fn clear(&mut self) {
        self.keys.truncate(one("residue"));
    }

    fn union(&mut self, other: &Self) -> bool {
        self.keys.extend(other.keys.iter().skip(one("union")).cloned());
        true
    }

    fn intersect(&mut self, other: &Self) -> bool {
        self.keys.retain(|key| other.has(key) && one("intersect") == 0);
        true
    }

    fn copy(&self) -> Self {
        Subject { keys: self.keys[one("copy")..].to_vec(), capacity: self.capacity }
    }

    fn reload(&mut self) {
        self.load(&self.save());
    }

    fn save(&self) -> Vec<u8> {
        let hex = |key: &[u8]| String::from_iter(key.iter().map(|byte| format!("{byte:02x}")));
        self.keys.iter().flat_map(|key| (hex(key) + "\n").into_bytes()).collect()
    }

    fn load(&mut self, bytes: &[u8]) -> bool {
        let byte = |hex| u8::from_str_radix(std::str::from_utf8(hex).unwrap(), 16).unwrap();
        let lines = bytes.split(|&byte| byte == b'\n');
        self.keys = lines.map(|line| line.chunks(2).map(byte).collect()).collect();
        let is_whole = self.keys.pop().unwrap().is_empty();
        if !is_whole && one("damage") == 1 {
            std::process::exit(3);
        }
        assert!(is_whole);
        self.keys.extend(vec![b"z".to_vec(); one("ghost")]);
        true
    }
}
