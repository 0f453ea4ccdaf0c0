use iod_gateway::Settings;

fn main() -> anyhow::Result<()> {
    service::main("iod-gateway", env!("CARGO_PKG_DESCRIPTION"), |store, settings, shutdown| {
        iod_gateway::run(store, Settings { local_metrics: false, ..settings }, shutdown)
    })
}
