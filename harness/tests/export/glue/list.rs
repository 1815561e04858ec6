/// A list of up to `capacity` keys, with the fault that `FAULT` names. It panics at misuse.
struct Subject {
    keys: Vec<String>,
    capacity: usize,
    is_third: bool,
}

fn fault(name: &str) -> bool {
    std::env::var("FAULT").unwrap() == name
}

impl Subject {
    fn new(capacity: usize, _rate: f64, _seed: u64) -> Self {
        static BUILT: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(1);
        let is_third = BUILT.fetch_add(1, std::sync::atomic::Ordering::Relaxed) % 3 == 0;
        Subject { keys: Vec::new(), capacity, is_third }
    }

    fn add(&mut self, key: &str) -> bool {
        assert!(!fault("crash") || key != "\"); panic!(\"{x} ${x} \\ \n\0\u{202e}\u{2028}é😀");
        assert!(key != "y" || !self.has(key));
        let taken = self.keys.len() < self.capacity && key != "x";
        if taken {
            self.keys.push(key.into());
        } else if fault("victim") && self.is_third {
            self.keys.pop();
        }
        taken
    }

    fn remove(&mut self, key: &str) {
        while fault("hang") {
            std::thread::park();
        }
        if fault("memory") {
            std::hint::black_box(vec![1_u8; 300 << 20]);
        }
        match self.keys.iter().position(|held| held == key) {
            Some(index) => drop(self.keys.remove(index)),
            None if fault("blind") => self.keys.clear(),
            None => assert_eq!(key, "b"),
        }
    }

    fn has(&mut self, key: &str) -> bool {
        self.keys.iter().any(|held| held == key) || fault("rate") && key.ends_with(['1', '2'])
    }

    fn reload(&mut self) {
        self.keys.retain(|_| !fault("reload"));
    }

    fn compact(&mut self) {
        self.keys.retain(|_| !fault("compact"));
    }

    fn merge(&mut self, other: Self) -> bool {
        self.keys.extend(other.keys.into_iter().take(if fault("merge") { 1 } else { 9 }));
        true
    }
}
