//! One connection. Whatever goes wrong with it is an error, and says nothing about the filter.

use super::address::{Address, PASSWORD_VARIABLE};
use super::socket::{self, Socket};
use crate::error::{Error, Result};
use redis::{Cmd, FromRedisValue, Parser, RedisError, Value};
use std::time::Duration;

/// The replies to so many commands fit in a socket's buffer, so neither side waits on the other.
const PIPELINE: usize = 1024;

pub(super) struct Link {
    socket: Box<dyn Socket>,
    parser: Parser,
    pub address: Address,
}

/// A value, or the words with which the command itself was turned down.
pub(super) type Reply = Result<Value, String>;

impl Link {
    pub fn open(address: &Address, timeout: Duration) -> Result<Link> {
        let refused = |cause: String| address.error("did not take a connection", cause);
        let (place, login) = address.route().map_err(|cause| refused(cause.to_string()))?;
        let socket =
            socket::connect(&place, timeout).map_err(|cause| refused(cause.to_string()))?;
        let mut link = Link { socket, parser: Parser::new(), address: address.clone() };
        link.pipeline(&login)?
            .into_iter()
            .try_for_each(|reply| reply.map(drop))
            .map_err(refused)?;
        Ok(link)
    }

    /// A reply for each command.
    pub fn pipeline(&mut self, commands: &[Cmd]) -> Result<Vec<Reply>> {
        self.values(commands)?.into_iter().map(|value| self.sort(value)).collect()
    }

    /// Sends a command to see if the server knows it, and lets this user run it. The inner error has
    /// the server's words if not.
    pub fn allows(&mut self, command: Cmd) -> Result<Result<(), String>> {
        let value = self.values(&[command])?.remove(0);
        if let Value::ServerError(error) = &value
            && error.code() == "NOPERM"
        {
            return Ok(Err(format!("NOPERM {}", error.details().unwrap_or(""))));
        }
        Ok(match self.sort(value)? {
            Err(words) if words.to_lowercase().contains("unknown command") => Err(words),
            _ => Ok(()),
        })
    }

    fn values(&mut self, commands: &[Cmd]) -> Result<Vec<Value>> {
        let mut replies = Vec::with_capacity(commands.len());
        for part in commands.chunks(PIPELINE) {
            let packed = part.iter().map(Cmd::get_packed_command).collect::<Vec<_>>().concat();
            self.socket.write_all(&packed).map_err(|cause| self.lost(cause.into()))?;
            for _ in part {
                let value = self.parser.parse_value(&mut self.socket);
                replies.push(value.map_err(|cause| self.lost(cause))?);
            }
        }
        Ok(replies)
    }

    pub fn send(&mut self, command: &Cmd) -> Result<Reply> {
        Ok(self.pipeline(std::slice::from_ref(command))?.remove(0))
    }

    pub fn ask<T: FromRedisValue>(&mut self, command: &Cmd) -> Result<T> {
        let reply = self.send(command)?;
        self.read(reply)
    }

    /// For a command that has no reason to fail.
    pub fn read<T: FromRedisValue>(&self, reply: Reply) -> Result<T> {
        let value = reply.map_err(|words| self.address.error("turned a command down", words))?;
        T::from_redis_value(value).map_err(|cause| self.address.error("gave an odd reply", cause))
    }

    /// An error with a code of its own, such as OOM, READONLY or NOPERM, is about the server.
    pub fn sort(&self, value: Value) -> Result<Reply> {
        let Value::ServerError(error) = value else { return Ok(Ok(value)) };
        let (code, details) = (error.code(), error.details().unwrap_or(""));
        let words = format!("{code} {details}");
        if code == "NOAUTH" || details.starts_with("NOAUTH") {
            let what = format!("wants a password, in the URL or in {PASSWORD_VARIABLE}");
            return Err(self.address.error(&what, words));
        }
        match code {
            "ERR" => Ok(Err(details.into())),
            _ if code.contains(char::is_lowercase) => Ok(Err(words)),
            _ => Err(self.address.error("will not serve the run", words)),
        }
    }

    fn lost(&self, cause: RedisError) -> Error {
        match (cause.is_timeout(), cause.is_io_error()) {
            (true, _) => self.address.error("stopped answering", "no reply within --timeout"),
            (_, true) => self.address.error("dropped the connection", cause),
            _ => self.address.error("does not speak Redis's protocol", cause),
        }
    }
}
