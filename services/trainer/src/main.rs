fn main() -> anyhow::Result<()> {
    service::main("iod-trainer", env!("CARGO_PKG_DESCRIPTION"), iod_trainer::run)
}
