//! The lab. It keeps nothing: the page sends its whole session with each request.

mod answer;
mod figures;
mod flood;
mod narrate;
mod opening;
mod raises;
mod record;
mod server;
mod session;
mod words;

pub(crate) use server::Server;
