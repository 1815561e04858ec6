//! The adapter's side of the protocol, for a Rust filter.

use super::local::{self, Local};
use super::{Driver, Stop, Watch};
use crate::spec::{Gives, Hello, Key, KeyType, Op, Setup, Snapshot, Step, Written};
use bloomcheck_oracle::Filter;
use serde::de::{self, Deserialize, Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde_json::json;
use std::io::{self, BufRead, Write};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// The calls that find a filter's optional methods get this long in all.
const TIME_FOR_HELLO: Duration = Duration::from_secs(30);
/// They get as much stack as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// Makes this program an adapter for `F`: it answers the protocol on standard input and output
/// until the input ends. Whatever else the program prints goes to standard error. On Windows that
/// does not cover the prints of C code, which keeps a handle of its own.
///
/// # Errors
/// If a pipe breaks, the input is not the protocol, or the filter hangs in its first few calls.
pub fn serve<F: Filter>() -> io::Result<()> {
    let output = private_stdout()?;
    let hello = within(TIME_FOR_HELLO, local::hello::<F>)?;
    answer_lines::<F>(&hello, io::stdin().lock(), output)
}

/// bloomcheck waits minutes for a busy adapter to start, since it may be compiling. Only the
/// adapter knows that it is the filter which has not returned.
fn within<T: Send + 'static>(limit: Duration, first_calls: fn() -> T) -> io::Result<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || sender.send(first_calls()))?;
    receiver.recv_timeout(limit).map_err(|cause| match cause {
        RecvTimeoutError::Timeout => io::Error::other(format!(
            "the filter has not returned after {limit:?} from one of its first calls, which are \
             `new`, `build` and each optional method at a small size; look for an endless loop"
        )),
        RecvTimeoutError::Disconnected => io::Error::other("describing the filter has panicked"),
    })
}

#[cfg(unix)]
fn private_stdout() -> io::Result<std::fs::File> {
    let private = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(private.into())
}

#[cfg(windows)]
fn private_stdout() -> io::Result<filedescriptor::FileDescriptor> {
    use filedescriptor::{FileDescriptor, StdioDescriptor};
    FileDescriptor::redirect_stdio(&io::stderr(), StdioDescriptor::Stdout).map_err(io::Error::other)
}

#[cfg(not(any(unix, windows)))]
fn private_stdout() -> io::Result<io::Stdout> {
    Ok(io::stdout())
}

pub(crate) fn answer_lines<F: Filter>(
    hello: &Hello,
    input: impl BufRead,
    output: impl Write,
) -> io::Result<()> {
    answer_with(hello, &mut Local::<F>::in_an_adapter(), input, output)
}

/// A driver that can replace the filter in use, and leave the others.
trait Served: Driver {
    fn renew(&mut self, setup: &Setup) -> Result<bool, Stop>;
}

impl<F: Filter> Served for Local<F> {
    fn renew(&mut self, setup: &Setup) -> Result<bool, Stop> {
        Local::renew(self, setup)
    }
}

fn answer_with(
    hello: &Hello,
    driver: &mut dyn Served,
    input: impl BufRead,
    mut output: impl Write,
) -> io::Result<()> {
    let mut reply = Vec::new();
    for line in input.lines() {
        reply.clear();
        reply.push(b'[');
        for (index, request) in
            serde_json::from_str::<Vec<Request>>(&line?)?.into_iter().enumerate()
        {
            reply.extend((index > 0).then_some(b','));
            if let Err(stop) = answer(request, hello, driver, &mut reply) {
                serde_json::to_writer(&mut reply, &json!({ "error": stop.message() }))?;
            }
        }
        reply.extend(b"]\n");
        output.write_all(&reply)?;
        output.flush()?;
    }
    Ok(())
}

fn answer(
    request: Request,
    hello: &Hello,
    driver: &mut dyn Served,
    reply: &mut Vec<u8>,
) -> Result<(), Stop> {
    let written =
        match if hello.keys == KeyType::Bytes { request.with_keys_decoded() } else { request } {
            Request::Save => serde_json::to_writer(reply, &Snapshot::encode(&driver.save()?)),
            Request::Parallel(threads) => {
                let threads: Vec<_> = threads.iter().map(Vec::as_slice).collect();
                serde_json::to_writer(reply, &driver.together(&threads)?)
            }
            Request::Op(Op::Bulk(bulk)) => serde_json::to_writer(reply, &driver.bulk(*bulk)?),
            Request::Op(op) => match op.verb().row().gives {
                Gives::Number => serde_json::to_writer(reply, &driver.read(&[op])?[0][0]),
                Gives::Numbers => serde_json::to_writer(reply, &driver.read(&[op])?[0]),
                Gives::OneOf(_) => {
                    return driver.run(&[op.times(1)], Watch::Never, &mut |_, outcome, _| {
                        reply.extend(outcome.json().as_bytes());
                        ControlFlow::Continue(())
                    });
                }
            },
            Request::Hello => serde_json::to_writer(reply, hello),
            Request::New(setup) => {
                let taken = setup.size.sizing() == hello.sizing && driver.renew(&setup)?;
                serde_json::to_writer(reply, if taken { "ok" } else { "unsupported" })
            }
        };
    written.expect("these values are plain JSON");
    Ok(())
}

enum Request {
    Hello,
    New(Setup),
    Save,
    Parallel(Vec<Vec<Step>>),
    Op(Op),
}

impl Request {
    /// With the bytes that its keys spell.
    fn with_keys_decoded(self) -> Request {
        let decoded = |op: &Op| {
            let bytes = |key: &Key| Some(Key::from_hex(&key.to_string()).unwrap_or(key.clone()));
            op.map_keys(bytes).expect("every key stays")
        };
        let thread = |steps: &Vec<Step>| {
            steps.iter().map(|step| decoded(&step.op).times(step.times)).collect()
        };
        match self {
            Request::Op(op) => Request::Op(decoded(&op)),
            Request::Parallel(threads) => Request::Parallel(threads.iter().map(thread).collect()),
            other => other,
        }
    }
}

impl<'de> Deserialize<'de> for Request {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Request, D::Error> {
        input.deserialize_seq(RequestVisitor)
    }
}

struct RequestVisitor;

impl<'de> Visitor<'de> for RequestVisitor {
    type Value = Request;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an op of the adapter protocol")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Request, A::Error> {
        let short = || de::Error::custom("an op lacks an element");
        let request = match parts.next_element()?.ok_or_else(short)? {
            "hello" => Request::Hello,
            "new" => Request::New(parts.next_element()?.ok_or_else(short)?),
            "save" => Request::Save,
            "parallel" => Request::Parallel(Written::threads(&mut parts)?),
            name => Request::Op(Op::read(name, &mut parts)?),
        };
        while parts.next_element::<IgnoredAny>()?.is_some() {}
        Ok(request)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_that_hangs_in_its_first_calls_ends_the_adapter_with_the_cause() {
        assert_eq!(within(Duration::MAX, || 7).unwrap(), 7);
        let hung = within(Duration::from_millis(1), || std::thread::sleep(Duration::MAX));
        assert!(hung.unwrap_err().to_string().contains("has not returned after 1ms"));
    }
}
