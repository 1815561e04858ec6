//! `bloomcheck lab`.

use super::{Exit, output};
use crate::error::Result;
use crate::render::view::lab::Server;

/// How does a counting Bloom filter work? Serves one to a browser, on this machine only
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  bloomcheck lab\n  bloomcheck lab --port 8080")]
pub(super) struct Lab {
    /// The port on 127.0.0.1; 0 is any free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,
}

impl Lab {
    pub fn run(self) -> Result<Exit> {
        let server = Server::start(self.port)?;
        output::print(format_args!(
            "The lab is at http://{}/ until you press Ctrl-C.\n",
            server.address
        ));
        server.wait().map(|()| Exit::Clean)
    }
}
