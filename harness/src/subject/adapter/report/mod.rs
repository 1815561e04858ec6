//! Sums up what a sanitizer or an aborting Rust panic wrote to the log: what happened, and where in
//! the user's own code.

mod frame;
#[cfg(target_os = "linux")]
mod symbols;

use crate::subject::halt::{ABORTED, BEFORE_THE_SITE};
use frame::Frame;
use std::process::Command;

/// The user's frames beyond these are callers that tell little.
const MOST_FRAMES: usize = 6;

/// A sanitizer takes a second or more to look up the names in a report, and a search may crash
/// hundreds of times. So it prints addresses, and each is looked up here, once.
pub(super) fn leave_symbols_to_us(adapter: &mut Command) {
    if cfg!(target_os = "linux") {
        // Later options win, so the user's own stay in force.
        let mut options = std::ffi::OsString::from("symbolize=0:");
        options.push(std::env::var_os("ASAN_OPTIONS").unwrap_or_default());
        adapter.env("ASAN_OPTIONS", options);
    }
}

/// The message for a process that wrote this during its last request, if it is such a report.
pub(super) fn summary(log: &str) -> Option<String> {
    // A sanitizer may report the abort that follows a panic, and the panic then says more.
    of_a_panic(log).or_else(|| of_a_sanitizer(log))
}

fn of_a_panic(log: &str) -> Option<String> {
    // The first is from our own hook, and the second from Rust's runtime.
    if !log.contains("thread panicked at ") && !log.contains("non-unwinding panic") {
        return None;
    }
    let mut lines = log.split_once(" panicked at ")?.1.lines();
    let place = Frame::at(None, lines.next()?.trim_end_matches(':'));
    let headline = format!("{ABORTED}{}", lines.next()?);
    // A check in the standard library may give its own place, and only the backtrace the user's.
    let frames = if place.is_users() {
        vec![place]
    } else {
        // It begins with the frames of our hook.
        users(Frame::of_backtrace(lines).into_iter().skip_while(|frame| !frame.is_users()))
    };
    Some(with_frames(headline, &frames))
}

fn of_a_sanitizer(log: &str) -> Option<String> {
    let mut lines = log.lines();
    let (tool, error) = lines.find_map(|line| {
        let (tool, error) = line.split_once("==ERROR: ")?.1.split_once(": ")?;
        tool.ends_with("Sanitizer").then_some((tool, error))
    })?;
    let lines: Vec<_> = lines.take_while(|line| !line.starts_with("SUMMARY: ")).collect();
    // What follows the kind of error is addresses, which differ from run to run.
    let kind = error.split(" on ").next()?.split(['(', ':']).next()?.split(" 0x").next()?.trim();
    let access = lines.iter().find_map(|line| {
        let is_access = line.starts_with("READ of size") || line.starts_with("WRITE of size");
        Some(format!(", {}", line.split_once(" at ").filter(|_| is_access)?.0))
    });
    let headline = format!("{tool}: {kind}{}", access.unwrap_or_default());
    let mut message = with_frames(headline, &users(first_stack(&lines)));
    for (number, line) in lines.iter().enumerate() {
        if let Some((_, place)) = line.split_once(" is located ") {
            let place = place.split(" [0x").next()?.split(" in frame").next()?;
            message += &format!("\nthe address is {}", place.split(" defined in ").next()?);
        } else if let Some((event, _)) = line.split_once(" by thread ")
            && let Some(site) = users(first_stack(&lines[number..])).first()
        {
            message += &format!("\n{event} in {site}");
        }
    }
    Some(message)
}

fn first_stack(lines: &[&str]) -> Vec<Frame> {
    let is_a_frame = |line: &&&str| line.trim_start().starts_with('#');
    let stack = lines.iter().skip_while(|line| !is_a_frame(line)).take_while(is_a_frame);
    stack.flat_map(|line| Frame::of_sanitizer(line)).collect()
}

/// The user's frames, down to where the harness called them.
fn users(frames: impl IntoIterator<Item = Frame>) -> Vec<Frame> {
    let frames = frames.into_iter().take_while(|frame| !frame.is_ours());
    frames.filter(Frame::is_users).take(MOST_FRAMES).collect()
}

fn with_frames(mut message: String, frames: &[Frame]) -> String {
    for (depth, frame) in frames.iter().enumerate() {
        message += &format!("{}{frame}", if depth == 0 { BEFORE_THE_SITE } else { "\ncalled by " });
    }
    message
}

#[cfg(test)]
mod tests {
    use super::summary;

    #[test]
    fn a_sanitizers_report_keeps_its_headline_and_the_users_frames() {
        let log = "\
==77==ERROR: AddressSanitizer: heap-use-after-free on address 0x7b21 at pc 0x56c1 bp 0x7fe0 sp 0x7fd8
READ of size 4 at 0x7b21 thread T0
    #0 0x56c0 in __asan_memcpy /rustc/llvm/src/compiler-rt/lib/asan/asan_interceptors.cpp:63:3
    #1 0x56c0 in <*const u32>::read_unaligned /rustc/e50a/library/core/src/ptr/const_ptr.rs:1212:18
    #2 0x56c0 in mine::Table::bucket::h0123456789abcdef /home/ann/my work/src/table.rs:4:86
    #3 0x5635 in <mine::Table as bloomcheck_oracle::Filter>::has /home/ann/src/lib.rs:10:37
    #4 0x5636 in apply<mine::Table> /home/ann/.cargo/bloomcheck/src/subject/local.rs:60:5
    #5 0x5637 in adapter::main /home/ann/src/main.rs:2:5

0x7b21 is located 1 bytes inside of 16-byte region [0x7b10,0x7b20)
freed by thread T0 here:
    #0 0x56d9 in free (/home/ann/adapter+0xd9) (BuildId: 7b52)
    #1 0x563b in mine::Table::grow /home/ann/src/table.rs:9:15

previously allocated by thread T0 here:
    #0 0x563c in bloomcheck::subject::local::open /home/ann/local.rs:9:15
    #1 0x5637 in adapter::main /home/ann/src/main.rs:2:5

SUMMARY: AddressSanitizer: heap-use-after-free
Shadow byte legend (one shadow byte represents 8 application bytes):";
        let expected = "\
AddressSanitizer: heap-use-after-free, READ of size 4, in mine::Table::bucket at table.rs:4
called by <mine::Table as bloomcheck_oracle::Filter>::has at lib.rs:10
the address is 1 bytes inside of 16-byte region
freed in mine::Table::grow at table.rs:9";
        assert_eq!(summary(log).unwrap(), expected);
    }

    #[test]
    fn a_program_without_symbols_is_named_with_the_offset() {
        let log = "==7==ERROR: AddressSanitizer: SEGV on unknown address 0x10 (pc 0x92 T0)
    #0 0x5692  (/no/such/adapter+0xff792) (BuildId: 7b52)
    #1 0x7f49  (/lib/libc.so.6+0x27249)";
        assert_eq!(summary(log).unwrap(), "AddressSanitizer: SEGV, in adapter+0xff792");
    }

    #[test]
    fn a_check_in_the_standard_library_is_placed_by_the_backtrace() {
        let log = "\
thread panicked at /rustc/5980/library/core/src/ptr/mod.rs:527:5:
unsafe precondition(s) violated: ptr::copy_nonoverlapping requires more
   0: bloomcheck::subject::panics::print
             at /home/ann/bloomcheck/src/subject/panics.rs:9:1
   1: core::panicking::panic_nounwind_fmt
   2: mine::Table::copy
             at ./src/table.rs:7:9
   3: bloomcheck::subject::local::apply";
        let expected = "aborted: unsafe precondition(s) violated: ptr::copy_nonoverlapping \
            requires more, in mine::Table::copy at table.rs:7";
        assert_eq!(summary(log).unwrap(), expected);
    }

    #[test]
    fn any_other_log_has_no_summary() {
        assert_eq!(summary("thread 'main' panicked at a.rs:1:1:\nno\nERROR: Sanitizer"), None);
    }
}
