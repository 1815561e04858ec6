//! How many adds a filter can be sent before it might outgrow its room.
//!
//! A filter grows by whole layers, each a multiple of the last. A cuckoo filter adds one for every few
//! copies of a key, so a hundred adds can take it from bytes to gigabytes. To look at its size
//! afterwards would be too late, so the worst case is worked out from `INFO` beforehand.

use super::Commands;

/// No exchange has more adds, however much room there is.
const MOST_ADDS: u64 = 4096;
/// A cuckoo filter is swollen once it is over this multiple of its first size,
const SWOLLEN_MULTIPLE: u64 = 64;
/// and over this many bytes for each of the most keys that it has held. Distinct keys take a few.
const SWOLLEN_BYTES_FOR_A_KEY: u64 = 64;

/// What `INFO` says of a filter.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Info {
    pub bytes: u64,
    pub keys: u64,
    /// `None` if it does not grow.
    growth: Option<Growth>,
}

#[derive(Clone, Copy, Debug)]
struct Growth {
    /// So many adds fit without another layer.
    free: u64,
    /// A new layer takes at least so many adds, whatever their keys.
    adds_in_a_layer: u64,
    /// The last layer has at most these bytes,
    last_layer: f64,
    /// and the next at most so many times as much.
    factor: f64,
}

impl Info {
    /// Reads it from the reply's numbers. The error is the name of a field that is missing.
    pub fn read(
        commands: Commands,
        field: impl Fn(&str) -> Option<u64>,
        must_grow: bool,
    ) -> Result<Info, &'static str> {
        let needed = |name| field(name).ok_or(name);
        let (bytes, keys) = (needed("Size")?, needed("Number of items inserted")?);
        let expansion = match needed("Expansion rate") {
            Ok(0) => return Ok(Info { bytes, keys, growth: None }),
            Err(_) if !must_grow => return Ok(Info { bytes, keys, growth: None }),
            expansion => expansion? as f64,
        };
        let layers = needed("Number of filters")?.max(1);
        let share_of_the_last = match expansion > 1.0 {
            true => (1.0 - 1.0 / expansion) / (1.0 - expansion.powf(-(layers as f64))),
            false => 1.0 / layers as f64,
        };
        let last_layer = bytes.max(1) as f64 * share_of_the_last;
        let growth = match commands {
            Commands::Cf => {
                let adds_in_a_layer = needed("Bucket size")?.max(1);
                Growth { free: 0, adds_in_a_layer, last_layer, factor: expansion }
            }
            Commands::Bf => {
                let capacity = needed("Capacity")?;
                let free = capacity.saturating_sub(keys);
                let adds_in_a_layer = (capacity / layers).max(1);
                // Each layer has a lower rate than the last, so it takes more bits for a key.
                Growth { free, adds_in_a_layer, last_layer, factor: 2.0 * expansion }
            }
        };
        Ok(Info { bytes, keys, growth: Some(growth) })
    }

    pub fn grows(&self) -> bool {
        self.growth.is_some()
    }

    /// How many adds of any keys leave it within `room` bytes. None of them comes once it is over
    /// `swollen` bytes.
    pub fn adds_within(&self, room: u64, swollen: u64) -> u64 {
        let Some(growth) = self.growth else { return MOST_ADDS };
        let (room, swollen) = (room as f64, swollen as f64);
        let (mut adds, mut bytes, mut layer) = (growth.free, self.bytes as f64, growth.last_layer);
        while adds < MOST_ADDS && bytes <= swollen {
            layer *= growth.factor;
            bytes += layer;
            if bytes > room {
                break;
            }
            adds += if bytes > swollen { 1 } else { growth.adds_in_a_layer };
        }
        adds.min(MOST_ADDS)
    }

    /// Of two replies that came in an unknown order, the one that allows fewer adds.
    pub fn fuller(self, other: Info) -> Info {
        if (other.bytes, other.keys) > (self.bytes, self.keys) { other } else { self }
    }
}

/// The size past which a filter has grown by copies of a key, and not by its load. A Bloom filter
/// takes no notice of a copy.
pub(super) fn swollen_size(commands: Commands, first_bytes: u64, most_keys: u64) -> u64 {
    match commands {
        Commands::Cf => (first_bytes.saturating_mul(SWOLLEN_MULTIPLE))
            .max(most_keys.saturating_mul(SWOLLEN_BYTES_FOR_A_KEY)),
        Commands::Bf => u64::MAX,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUCKET: u64 = 2;

    /// A cuckoo filter at its worst: each layer takes one bucket of keys, and the first is full.
    fn after(adds: u64, first: u64, expansion: u64) -> Info {
        let layers = 1 + adds.div_ceil(BUCKET);
        let bytes = (0..layers).map(|layer| first * expansion.pow(layer as u32)).sum();
        let field = |name: &str| match name {
            "Size" => Some(bytes),
            "Number of items inserted" => Some(adds),
            "Number of filters" => Some(layers),
            "Expansion rate" => Some(expansion),
            "Bucket size" => Some(BUCKET),
            _ => None,
        };
        Info::read(Commands::Cf, field, true).unwrap()
    }

    #[test]
    fn the_adds_that_are_allowed_fit_and_one_more_might_not() {
        for (first, expansion, done) in
            [(100, 1, 0), (100, 1, 20), (4, 2, 0), (64, 2, 8), (7, 4, 2)]
        {
            for room in [4_099, 10_007, 65_537] {
                let allowed = after(done, first, expansion).adds_within(room, u64::MAX);
                assert!(after(done + allowed, first, expansion).bytes <= room);
                assert!(after(done + allowed + 1, first, expansion).bytes > room);
            }
        }
    }

    #[test]
    fn the_last_add_that_is_allowed_is_the_one_that_makes_it_swell() {
        let allowed = after(0, 4, 2).adds_within(u64::MAX, 1000);
        assert!(after(allowed - 1, 4, 2).bytes <= 1000 && after(allowed, 4, 2).bytes > 1000);
        assert_eq!(after(allowed, 4, 2).adds_within(u64::MAX, 1000), 0);
    }
}
