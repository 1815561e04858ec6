//! A program whose panics cannot unwind, under the harness's own hook. Its argument picks one.
//!
//! The workspace forbids unsafe code, so a test compiles this file with `rustc` alone.

#[path = "src/subject/panics.rs"]
mod panics;

#[derive(Debug)]
struct Halt;

impl Halt {
    fn raised(_: String) -> Halt {
        Halt
    }
}

extern "C" fn callback() {
    panic!("the table is torn"); // callback
}

#[inline(never)]
fn copy_within(table: &mut [u8]) {
    let start = table.as_mut_ptr();
    unsafe { std::ptr::copy_nonoverlapping(start, start.add(1), 4) } // copy
}

fn main() {
    let (mut table, mut lines) = (vec![0_u8; 8], std::io::stdin().lines());
    for answer in [r#"[{"protocol":1,"sizing":"rate"}]"#, r#"["ok"]"#] {
        lines.next();
        println!("{answer}");
    }
    let index = lines.next().unwrap().unwrap().len();
    _ = panics::catch(|| panic!("this one unwinds"));
    _ = panics::catch(|| match std::env::args().nth(1).unwrap().as_str() {
        "1" => _ = unsafe { *table.get_unchecked(index) }, // index
        "2" => copy_within(&mut table),
        _ => callback(),
    });
}
