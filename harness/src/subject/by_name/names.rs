//! What names usually mean. A name only says what to try first: experiments decide.

use std::collections::BTreeSet;

/// `nbHashes` and `nb_hashes` are both `nb`, `hashes`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let words = spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// Whether the text has one of these words. One that ends in `*` may go on.
pub(super) fn mentions(text: &str, vocabulary: &str) -> bool {
    let fits = |word: &str, known: &str| match known.strip_suffix('*') {
        Some(stem) => word.starts_with(stem),
        None => word == known,
    };
    words(text).iter().any(|word| vocabulary.split(' ').any(|known| fits(word, known)))
}

/// Its place among these names, however it is cased and its words are joined.
pub(super) fn place(name: &str, names: &str) -> Option<usize> {
    let joined = words(name).concat();
    names.split(' ').position(|known| known == joined)
}

/// What a parameter seems to ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Rate,
    /// `p` or `rate`, which may be the rate of something else.
    PerhapsRate,
    Capacity,
    /// Keys, or else bits, bytes or counters.
    Size,
    Cells,
    Probes,
    Log2Capacity,
    Seed,
    /// A setting that is none of these, such as the size of a bucket.
    Other,
    Unknown,
}

pub(super) fn role(name: &str) -> Role {
    let has = |vocabulary| mentions(name, vocabulary);
    let is = |names| place(name, names).is_some();
    let counts = has("n nb no num number count");
    let things = "items elements elems entries insertions inserts keys members values cardinality";
    match () {
        () if has("seed") => Role::Seed,
        () if has("q quotient qbits log log2 lg") => Role::Log2Capacity,
        () if has("per width length len") && has("bit* finger* fp f")
            || has("bits size")
                && has("finger* fp counter bucket tag block entry item element")
            || has("file* path name func fn kicks swaps growth expansion factor")
            || has("ratio") && !has("err* false") =>
        {
            Role::Other
        }
        () if has("err* fpp fpr fprate eps epsilon false fals*") => Role::Rate,
        () if has("fp") && has("rate prob*") => Role::Rate,
        () if has("p fp rate prob probability tolerance") => Role::PerhapsRate,
        () if has("k hashes probes slices rounds nhash*") || has("hash*") && counts => Role::Probes,
        () if has("m bits nbits counters cells") || has("bit") && (counts || has("size")) => {
            Role::Cells
        }
        () if has("capacity cap expected estimated")
            || has(things)
            || has("element item key entry") && counts
            || is("n count maxcount") =>
        {
            Role::Capacity
        }
        () if has("size length len slots buckets") => Role::Size,
        () => Role::Unknown,
    }
}

/// The usual names of an op's method, the likeliest first, and words that longer names have.
pub(super) fn of_op(op: &str) -> (&'static str, &'static str) {
    match op {
        "add" => ("add insert put iadd", "add insert put push append set store record mark"),
        "has" => (
            "contains has test check lookup query mightcontain maycontain exists includes",
            "contain* has test check lookup query exist* include* member* present maybe might \
             may probably possibly seen search find get count",
        ),
        "remove" => (
            "remove delete discard erase del",
            "remove delete discard erase del forget evict unset drop pop",
        ),
        "build" => ("populate build construct fill add addall insertall update", "populate build"),
        "merge" => ("merge ior union or unionupdate putall addall unionwith mergewith update", ""),
        "clear" => ("clear clearall reset", ""),
        "compact" => ("compact shrink shrinktofit", ""),
        "len" => ("len length size count elementsadded numitems itemcount", ""),
        "bytes" => (
            "sizeinbytes nbytes numbytes bytecount bytelength bytesize memoryusage memorybytes",
            "",
        ),
        "save" => (
            "bytes tobytes dumps serialize serialise tojson saveasjson",
            "save* dump* serial* export* write marshal encode stringify to tofile tobytes tostring",
        ),
        "load" => (
            "frombytes loads deserialize deserialise fromjson",
            "load* deserial* unserial* import* read unmarshal decode parse restore destringify \
             from*",
        ),
        _ => ("", ""),
    }
}

/// Whether a static method is the usual kind of stand-in for a constructor.
pub(super) fn is_a_factory(name: &str) -> bool {
    mentions(name, "create new make of with for optimal init build from")
        && !is_input_or_output(name)
}

/// Such a method is never called just to see what it does.
pub(super) fn is_input_or_output(name: &str) -> bool {
    mentions(
        name,
        "save* load* dump* export* import* read* write* open close* print* file* tofile fromfile \
         path sync flush connect serial* deserial* json base64 hex bytes buffer destroy unlink",
    )
}

/// In how many words two names differ, besides those that say which way the bytes go.
pub(super) fn difference_in_format(saver: &str, loader: &str) -> usize {
    let verbs = "to from as save* load* dump* serial* deserial* export import write read";
    let format =
        |name| BTreeSet::from_iter(words(name).into_iter().filter(|w| !mentions(w, verbs)));
    format(saver).symmetric_difference(&format(loader)).count()
}

pub(super) const GROWTH: &str = "scal* grow* expan* dynamic elastic resiz* initial";
/// What an error says when there is no room.
pub(super) const NO_ROOM: &str = "full capacity space room saturat* overflow* kick* evict* exceed*";

#[cfg(test)]
mod tests {
    use super::{Role, role};

    #[test]
    fn a_parameter_is_read_by_its_words() {
        for (expected, names) in [
            (Role::Rate, "errorRate false_positive_prob fp_rate FPP"),
            (Role::Capacity, "n nbItems element_num est_elements _initial_capacity"),
            (Role::Cells, "m numBits bit_count"),
            (Role::Probes, "k nbHashes hash_count num_hash_functions"),
            (Role::Other, "bucket_size expansion_rate bits_per_item fLength fp_size"),
            (Role::Unknown, "a hash_function"),
        ] {
            names.split(' ').for_each(|name| assert_eq!(role(name), expected, "{name}"));
        }
    }
}
