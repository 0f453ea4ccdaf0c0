fn main() -> anyhow::Result<()> {
    runtime::main("iod-ingest", env!("CARGO_PKG_DESCRIPTION"), iod_ingest::run)
}
