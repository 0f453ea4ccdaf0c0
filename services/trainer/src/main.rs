fn main() -> anyhow::Result<()> {
    runtime::main("iod-trainer", env!("CARGO_PKG_DESCRIPTION"), iod_trainer::run)
}
