//! Tells the page's own requests from all others that can reach a port on this machine.

use tiny_http::Request;

pub struct Guard {
    port: u16,
    /// Begins every path. Other users of the machine can reach the port, but do not know this.
    secret: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self, getrandom::Error> {
        Ok(Self { port, secret: format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.secret)
    }

    /// The path after the secret, if the request is the page's.
    pub fn admit<'r>(&self, request: &'r Request) -> Option<&'r str> {
        let header = |name: &'static str| {
            request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.as_str())
        };
        // A site can point a name of its own at this machine, but cannot make a browser send one of these.
        let host = header("Host").filter(|host| self.is_own(host))?;
        let is_same_origin = header("Origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host));
        let path = request.url().strip_prefix('/')?.strip_prefix(&self.secret)?.strip_prefix('/')?;
        path.split('?').next().filter(|_| is_same_origin)
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port.parse() == Ok(self.port)
    }
}
