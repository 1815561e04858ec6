//! Everything that the viewer draws. The page itself, in `viewer/`, holds no filter logic.
//!
//! A report is [`inputs`] turned into a [`report`], and the [`lab`] answers one request at a time.
//! Both hand the page a [`trace`] to step through, alone or in an [`exhibit`].

mod command_line;
mod destination;
mod exhibit;
mod html;
mod inputs;
pub(crate) mod lab;
mod names;
mod plain_json;
mod report;
mod results;
mod run;
mod running;
mod score;
mod scoreboard;
mod shards;
mod trace;

pub(crate) use destination::Destination;
pub(crate) use inputs::Inputs;
pub(crate) use report::{Content, left_out};
