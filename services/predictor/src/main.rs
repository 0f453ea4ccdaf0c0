fn main() -> anyhow::Result<()> {
    service::main("iod-predictor", env!("CARGO_PKG_DESCRIPTION"), iod_predictor::run)
}
