//! The scoreboard's own adapters for the mutated crates. `SUBJECT` in the environment names one.

#[path = "../../../audits/rust/src/fastbloom.rs"]
pub mod fastbloom;
#[path = "../../../audits/rust/src/pdatastructs.rs"]
pub mod pdatastructs;
#[path = "../../../audits/rust/src/scalable_cuckoo_filter.rs"]
pub mod scalable_cuckoo_filter;
#[path = "../../../audits/rust/src/support.rs"]
pub mod support;
#[path = "../../../audits/rust/src/xorf.rs"]
pub mod xorf;

/// Calls a generic function with the type of the subject.
#[macro_export]
macro_rules! with_the_subject {
    ($function:ident) => {
        match std::env::var("SUBJECT").expect("SUBJECT names a crate").as_str() {
            "fastbloom" => $function::<$crate::fastbloom::Plain>(),
            "pdatastructs" => $function::<$crate::pdatastructs::Subject>(),
            "scalable_cuckoo_filter" => $function::<$crate::scalable_cuckoo_filter::Subject>(),
            "xorf" => $function::<$crate::xorf::BinaryFuse8<false>>(),
            other => panic!("{other} is not among the mutated crates"),
        }
    };
}
