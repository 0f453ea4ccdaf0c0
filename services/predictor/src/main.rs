fn main() -> anyhow::Result<()> {
    runtime::main("iod-predictor", env!("CARGO_PKG_DESCRIPTION"), iod_predictor::run)
}
