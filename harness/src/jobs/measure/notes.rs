//! What the table of `measure` does not show.

use crate::spec::{Hello, Verb};
use crate::store::{OUT_OF_REACH, Row};
use crate::text::thousands;

pub(super) fn notes(rows: &[Row], hello: &Hello) -> Vec<String> {
    let mut notes = vec![format!("{OUT_OF_REACH}{}.", out_of_reach(rows, hello).join("; "))];
    if !hello.has(Verb::Bytes) && rows.iter().any(|row| row.rate.is_some() && row.bits.is_none()) {
        notes.push("Bits for a key are left out where they cannot be measured. To have them, give the subject the `bytes` op.".into());
    }
    if rows.iter().any(|row| row.was_kept_waiting) {
        notes.push("The times are too high, since the subject was kept waiting while it was timed. For true ones, use --jobs 1 on an idle machine.".into());
    }
    notes.extend(rows.iter().filter_map(|row| {
        let (size, trouble) = (row.setup.size, row.load_trouble.as_ref()?);
        Some(format!("At {size} it could not be saved and loaded: {trouble}. Whether that is a limit of the library or of its adapter is not established."))
    }));
    notes
}

fn out_of_reach(rows: &[Row], hello: &Hello) -> Vec<String> {
    let measured = rows.iter().filter(|row| row.rate.is_some());
    let largest = measured.map(|row| row.setup.size.capacity() as u64).max();
    let load = match (hello.has(Verb::Save), hello.has(Verb::Restart)) {
        (false, _) => Some("saved files, since it has no `save`"),
        (true, false) => Some("a load in a new process, which needs an adapter"),
        (true, true) => None,
    };
    let for_an_audit = "other shapes of key, repeated keys, churn and threads, which `audit` tries";
    let larger = largest.map(|keys| format!("capacities over {}", thousands(keys)));
    [larger, load.map(Into::into), Some(for_an_audit.into())].into_iter().flatten().collect()
}
