fn main() -> anyhow::Result<()> {
    service::main("iod-ingest", env!("CARGO_PKG_DESCRIPTION"), iod_ingest::run)
}
