/// Up to `capacity` keys of bytes, with every optional op and the fault that `FAULT` names.
struct Subject {
    keys: Vec<Vec<u8>>,
    capacity: usize,
}

/// 1 if the filter has this fault.
fn one(fault: &str) -> usize {
    usize::from(std::env::var("FAULT").unwrap() == fault)
}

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

    fn save(&self) -> Vec<u8> {
        self.keys.iter().flat_map(|key| [key, &b"\n"[..]].concat()).collect()
    }

    fn load(&mut self, bytes: &[u8]) -> bool {
        self.keys = bytes.split(|&byte| byte == b'\n').map(Vec::from).collect();
        let is_whole = self.keys.pop().unwrap().is_empty();
        if !is_whole && one("damage") == 1 {
            std::process::exit(3);
        }
        assert!(is_whole);
        self.keys.extend(vec![b"z".to_vec(); one("ghost")]);
        true
    }
}
