//! Where a server is, with its password kept apart from everything that may be shown.

use crate::error::{Error, Result};
use redis::{Cmd, ConnectionAddr, IntoConnectionInfo, cmd};
use serde::{Deserialize, Serialize};

/// For a URL that has no password, as in a printed command.
pub(super) const PASSWORD_VARIABLE: &str = "BLOOMCHECK_REDIS_PASSWORD";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Address {
    /// Without the password.
    pub url: String,
    /// The host and port, or the socket.
    pub place: String,
    password: Option<String>,
}

/// It never quotes the URL, since a mistyped one may have its password anywhere.
fn bad_url(why: impl std::fmt::Display) -> Error {
    Error::Usage(format!("--redis: {why}"))
}

impl Address {
    pub fn parse(text: &str, other_password: Option<String>) -> Result<Address> {
        let malformed = || {
            bad_url(
                "expected redis://[[USER]:PASSWORD@]HOST[:PORT][/DB] or redis+unix:///PATH, with \
                 any punctuation in the password percent-encoded",
            )
        };
        let mut url = redis::parse_redis_url(text).ok_or_else(malformed)?;
        if matches!(url.scheme(), "rediss" | "valkeys") {
            return Err(bad_url("TLS is not supported; connect through a tunnel"));
        }
        // After a stray `#` or `?`, the start of a password would be taken for the host or port.
        let is_socket = url.scheme().ends_with("unix");
        if url.fragment().is_some() || !is_socket && url.query().is_some() {
            return Err(malformed());
        }
        let info = url.clone().into_connection_info().map_err(|_| malformed())?;
        let login = info.redis_settings();
        let password = login.password().map(String::from).or(other_password);
        let password = password.filter(|password| !password.is_empty());
        // Some clients take a lone word before the `@` for a password.
        if login.username().is_some() && password.is_none() {
            return Err(bad_url(format_args!(
                "a user needs a password: write USER:PASSWORD@ or :PASSWORD@, or set {PASSWORD_VARIABLE}"
            )));
        }
        // This fails only for a URL that cannot have one.
        _ = url.set_password(None);
        let kept =
            url.query_pairs().into_owned().filter(|(name, _)| name == "db" || name == "user");
        let kept: Vec<_> = kept.collect();
        url.set_query(None);
        if !kept.is_empty() {
            url.query_pairs_mut().extend_pairs(kept);
        }
        Ok(Address { url: url.into(), place: info.addr().to_string(), password })
    }

    /// Where to connect, and what to send first.
    pub fn route(&self) -> redis::RedisResult<(ConnectionAddr, Vec<Cmd>)> {
        let info = self.url.as_str().into_connection_info()?;
        let (user, db) = (info.redis_settings().username(), info.redis_settings().db());
        let auth = self.password.iter().map(|password| cmd("AUTH").arg(user).arg(password).take());
        let select = (db != 0).then(|| cmd("SELECT").arg(db).take());
        Ok((info.addr().clone(), auth.chain(select).collect()))
    }

    /// A server's errors may quote what it was sent.
    pub fn error(&self, what: &str, said: impl ToString) -> Error {
        let hide = |text: String, password| text.replace(password, "***");
        let said = self.password.iter().fold(said.to_string(), hide);
        Error::Subject(format!("the server at {} {what}: {said}", self.place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_url_keeps_all_but_the_password() {
        for (given, shown) in [
            ("redis://:se%2Fcret@127.0.0.1:7/2", "redis://127.0.0.1:7/2"),
            ("redis://ann:se%2Fcret@[::1]", "redis://ann@[::1]"),
            ("redis+unix:///a/b?pass=se/cret&db=1&user=ann", "redis+unix:///a/b?db=1&user=ann"),
        ] {
            let address = Address::parse(given, Some("other".into())).unwrap();
            assert_eq!(address.url, shown);
            assert_eq!(address.password.as_deref(), Some("se/cret"));
            assert!(address.error("said", "no 'se/cret'").to_string().ends_with("no '***'"));
        }
    }

    #[test]
    fn a_mistyped_url_is_refused_and_not_quoted() {
        for given in [
            "secret",
            "http://:secret@localhost",
            "rediss://:secret@localhost",
            "redis://secret@localhost",
            "redis://:secret/1@localhost",
            "redis://ann:1#secret@localhost",
            "redis://ann:1?secret@localhost",
            "redis://localhost/secret",
        ] {
            let error = Address::parse(given, None).err().expect(given).to_string();
            assert!(!error.contains("secret"), "{error}");
        }
    }
}
