fn main() -> anyhow::Result<()> {
    service::main("iod-gateway", env!("CARGO_PKG_DESCRIPTION"), iod_gateway::run)
}
