//! The socket under a connection. The crate's own cannot be told to acknowledge at once.

use redis::ConnectionAddr;
use std::io::{self, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

pub(super) trait Socket: Read + Write + Send + Sync {}

impl<T: Read + Write + Send + Sync> Socket for T {}

pub(super) fn connect(place: &ConnectionAddr, timeout: Duration) -> io::Result<Box<dyn Socket>> {
    match place {
        ConnectionAddr::Tcp(host, port) => {
            let mut stream = Err(io::ErrorKind::AddrNotAvailable.into());
            for address in (host.as_str(), *port).to_socket_addrs()? {
                stream = stream.or_else(|_| TcpStream::connect_timeout(&address, timeout));
            }
            let stream = stream?;
            stream.set_nodelay(true)?;
            stream.set_read_timeout(Some(timeout))?;
            stream.set_write_timeout(Some(timeout))?;
            Ok(Box::new(Prompt(stream)))
        }
        #[cfg(unix)]
        ConnectionAddr::Unix(path) => {
            let stream = std::os::unix::net::UnixStream::connect(path)?;
            stream.set_read_timeout(Some(timeout))?;
            stream.set_write_timeout(Some(timeout))?;
            Ok(Box::new(stream))
        }
        _ => Err(io::ErrorKind::Unsupported.into()),
    }
}

/// A server that leaves Nagle's algorithm on holds a pipeline's later replies until the first is
/// acknowledged. Linux would put that off for 40 ms, in every exchange.
struct Prompt(TcpStream);

impl Read for Prompt {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        #[cfg(target_os = "linux")]
        {
            _ = std::os::linux::net::TcpStreamExt::set_quickack(&self.0, true);
        }
        self.0.read(buffer)
    }
}

impl Write for Prompt {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
