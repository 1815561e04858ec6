//! bloomcheck's tests of the filter in `subject.rs`.

mod subject;

use subject::Subject;

/// Searches for a lost key, a wrong answer, a panic, or too many false positives.
/// `bloomcheck::audit::<Subject>()` is the whole search, which takes about ten times as long.
#[test]
fn audit() {
    bloomcheck::Audit::new().quick().run::<Subject>().unwrap().assert_pass();
}

/// Runs the cases that `corpus generate` wrote, and any finding that you move there.
#[test]
fn saved_cases() {
    bloomcheck::replay::<Subject>("tests/bloomcheck/cases");
}
