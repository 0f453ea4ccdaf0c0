use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU32;

use evaluation::DEFAULT_GRACE_DAYS;
use ipnet::IpNet;

#[derive(Clone, clap::Args)]
#[group(id = "gateway")]
pub struct Settings {
    /// The address and port to serve on
    #[arg(long, env = "IOD_LISTEN", value_name = "ADDRESS", default_value_t = Self::default().listen)]
    pub listen: SocketAddr,
    /// Requests a second from one address. A burst may be twice as large
    #[arg(long, env = "IOD_RATE_LIMIT", value_name = "PER_SECOND", default_value_t = Self::default().rate_limit)]
    pub rate_limit: NonZeroU32,
    /// The addresses or networks of proxies whose X-Forwarded-For names the client
    #[arg(long, env = "IOD_TRUSTED_PROXY", value_name = "NETWORKS", value_delimiter = ',', value_parser = network)]
    pub trusted_proxy: Vec<IpNet>,
    /// The outlook is stale when a month is still missing this many days after its end
    #[arg(long, env = "IOD_GRACE_DAYS", value_name = "DAYS", default_value_t = Self::default().grace_days)]
    pub grace_days: u16,
    /// The bearer token that starts runs; without one, none can be started. Prefer the variable,
    /// since other users can read a command line
    #[arg(long, env = "IOD_API_TOKEN", value_name = "TOKEN", hide_env_values = true)]
    pub api_token: Option<String>,
    /// Whether callers on this machine get `/metrics` at `listen`, as they do from `iod serve`.
    #[arg(skip = true)]
    pub local_metrics: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            listen: ([127, 0, 0, 1], 8080).into(),
            // Enough for a large office behind one address.
            rate_limit: const { NonZeroU32::new(100).unwrap() },
            trusted_proxy: Vec::new(),
            grace_days: DEFAULT_GRACE_DAYS,
            api_token: None,
            local_metrics: true,
        }
    }
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    (text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)))
        .map_err(|_| "expected an address such as 127.0.0.1 or a network such as 10.0.0.0/8")
}
