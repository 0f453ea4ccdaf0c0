use iod_gateway::Settings;

fn main() -> anyhow::Result<()> {
    runtime::main("iod-gateway", env!("CARGO_PKG_DESCRIPTION"), |store, settings, shutdown| {
        iod_gateway::run(store, Settings { local_metrics: false, ..settings }, shutdown)
    })
}
