//! What names usually mean. Nothing is called unless its name is here, or the user names it.

use super::call::Variable;
use serde::Serialize;
use strum::{Display, EnumIter, EnumString};

/// The parts of a binding that are calls, in the order in which they are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, EnumIter, EnumString, Serialize)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub(super) enum Op {
    New,
    Build,
    Add,
    Has,
    Remove,
    /// It is the protocol's `union`.
    #[strum(to_string = "merge", serialize = "union")]
    Merge,
    Intersect,
    AddMany,
    Copy,
    Clear,
    Compact,
    Save,
    Load,
    Len,
    Count,
    Bytes,
    Counters,
    Positions,
}

/// How a method for an op is recognised. Each list has names with their words run together, the
/// likeliest first, and may have a Python operator as it is spelt. `Grounds` says what the three lists are worth.
#[derive(Default)]
pub(super) struct Row {
    pub plain: &'static str,
    pub likely: &'static str,
    pub weak: &'static str,
    pub arguments: &'static [Variable],
    /// The op only reads the filter, so a static filter may have it, and it may be a property.
    pub only_reads: bool,
    /// Methods with these names take their arguments in other forms too, so a name is plain only
    /// if the signature is in view, and has just these.
    pub needs_a_signature: bool,
}

impl Op {
    pub fn row(self) -> Row {
        let on_a_key = || Row { arguments: &[Variable::Key], ..Row::default() };
        let reading = |weak| Row { weak, only_reads: true, ..Row::default() };
        match self {
            // These take several forms of arguments, so `candidates` has a module for them.
            Op::New | Op::Save | Op::Load => Row::default(),
            Op::Build => Row {
                plain: "populate build construct",
                weak: "fill add addall insertall update",
                arguments: &[Variable::Keys],
                ..Row::default()
            },
            Op::Add => Row {
                plain: "add insert put __iadd__",
                weak: "push append set store record mark update",
                ..on_a_key()
            },
            Op::Has => Row {
                plain: "contains __contains__ has test check lookup query exists includes",
                likely: "contain have exist include member membership present in",
                weak: "seen search find get count value frequency peek match matches",
                ..on_a_key()
            },
            Op::Remove => Row {
                plain: "remove delete discard erase del",
                weak: "forget evict unset pop __delitem__ decrement",
                ..on_a_key()
            },
            Op::Merge => Row {
                plain: "merge __ior__ union __or__ or unionupdate unionwith mergewith unioninplace",
                weak: "putall addall update __iadd__ __add__",
                arguments: &[Variable::Other],
                ..Row::default()
            },
            Op::Intersect => Row {
                plain: "intersect __iand__ intersection __and__ and intersectionupdate \
                        intersectwith intersectinplace",
                arguments: &[Variable::Other],
                ..Row::default()
            },
            Op::AddMany => Row {
                plain: "addmany insertmany putmany addbatch insertbatch batchadd batchinsert \
                        addbulk bulkadd bulkinsert addmulti",
                likely: "addall insertall putall additems addkeys addlist",
                weak: "update extend",
                arguments: &[Variable::Keys],
                needs_a_signature: true,
                ..Row::default()
            },
            Op::Copy => {
                Row { plain: "copy clone __copy__", needs_a_signature: true, ..Row::default() }
            }
            Op::Clear => Row { plain: "clear clearall", likely: "reset", ..Row::default() },
            Op::Compact => Row { plain: "compact shrinktofit", weak: "shrink", ..Row::default() },
            // The weak names may count the adds that were ever made, and not the keys that are held.
            Op::Len => Row {
                plain: "__len__ len length size",
                ..reading("count elementsadded numitems itemcount")
            },
            Op::Count => Row {
                arguments: &[Variable::Key],
                ..reading(
                    "count getcount frequency copies estimate estimatecount check get __getitem__",
                )
            },
            Op::Bytes => reading(
                "sizeinbytes nbytes numbytes bytecount bytelength bytesize memoryusage memorybytes",
            ),
            Op::Counters => reading(""),
            Op::Positions => Row { only_reads: true, ..on_a_key() },
        }
    }
}

/// Words that the name of a method for one key may have besides its verb.
const FILLERS: &str = "item key element elem entry value word string str bytes int hash data one \
                       is may maybe might probably possibly to from filter";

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

fn is_an_operator(name: &str) -> bool {
    name.starts_with("__")
}

/// An operator stays as it is spelt, since `__add__` is no `add`.
pub(super) fn joined(name: &str) -> String {
    if is_an_operator(name) { name.into() } else { words(name).concat() }
}

/// `addEntry` and `might_contain` are `add` and `contain`.
pub(super) fn verb(name: &str) -> String {
    let verbs = words(name).into_iter().filter(|word| place(word, FILLERS).is_none());
    if is_an_operator(name) { name.into() } else { verbs.collect() }
}

/// Whether the text has one of these words. One that ends in `*` may go on.
pub(super) fn mentions(text: &str, vocabulary: &str) -> bool {
    let fits = |word: &str, known: &str| match known.strip_suffix('*') {
        Some(stem) => word.starts_with(stem),
        None => word == known,
    };
    words(text).iter().any(|word| vocabulary.split_whitespace().any(|known| fits(word, known)))
}

/// Its place among these names, however it is cased and its words are joined.
pub(super) fn place(name: &str, names: &str) -> Option<usize> {
    let joined = joined(name);
    names.split_whitespace().position(|known| known == joined)
}

/// Whether a Python annotation lists only plain types of key, and so rules out any other.
pub(super) fn lists_types_of_key(annotation: &str) -> bool {
    let known = "class typing union optional none type str bytes bytearray memoryview int float";
    !annotation.is_empty() && words(annotation).iter().all(|word| place(word, known).is_some())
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
    File,
    /// A setting that is none of these, such as the size of a bucket.
    Other,
    Unknown,
}

pub(super) fn role(name: &str) -> Role {
    let has = |vocabulary| mentions(name, vocabulary);
    let counts = has("n nb no num number count");
    let things = "items elements elems entries insertions inserts keys members values cardinality";
    let endings = ["file", "path", "filename", "fname"];
    match () {
        () if has("seed") => Role::Seed,
        () if endings.iter().any(|ending| joined(name).ends_with(ending)) => Role::File,
        () if has("q quotient qbits log log2 lg") => Role::Log2Capacity,
        () if has("per width length len") && has("bit* finger* fp f")
            || has("bits size")
                && has("finger* fp counter bucket tag block entry item element")
            || has("file* path name func fn kicks swaps growth expansion factor")
            || has("ratio") && !has("err* false") =>
        {
            Role::Other
        }
        () if has("err* fpp fpr fprate eps epsilon fals*") => Role::Rate,
        () if has("fp") && has("rate prob*") => Role::Rate,
        () if has("p fp rate prob probability tolerance") => Role::PerhapsRate,
        () if has("k hashes probes slices rounds nhash*") || has("hash*") && counts => Role::Probes,
        () if has("m bits nbits counters cells") || has("bit") && (counts || has("size")) => {
            Role::Cells
        }
        () if has("capacity cap expected estimated")
            || has(things)
            || has("element item key entry") && counts
            || place(name, "n count maxcount").is_some() =>
        {
            Role::Capacity
        }
        () if has("size length len slots buckets") => Role::Size,
        () => Role::Unknown,
    }
}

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
            (Role::File, "path fileName log_file"),
            (Role::Other, "bucket_size expansion_rate bits_per_item fLength fp_size file_mode"),
            (Role::Unknown, "a hash_function"),
        ] {
            names.split(' ').for_each(|name| assert_eq!(role(name), expected, "{name}"));
        }
    }
}
