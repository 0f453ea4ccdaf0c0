mod completions;
mod control;
mod decide;
mod fetch;
mod forecast;
mod hindcast;
mod index;
mod migrate;
mod recompute;
mod regions;
mod reproduce;
mod serve;
mod sources;
mod status;
mod verify;
mod withdraw;

#[derive(clap::Subcommand)]
pub enum Command {
    Serve(Box<serve::Serve>),
    Index(index::Index),
    Forecast(forecast::Forecast),
    Hindcast(hindcast::Hindcast),
    Verify(verify::Verify),
    Regions(regions::Regions),
    Reproduce(reproduce::Reproduce),
    Fetch(fetch::Fetch),
    Sources(sources::Sources),
    Status(status::Status),
    /// Stop a run of the services
    Cancel(control::Control),
    /// Resume a parked, failed or cancelled run from the folds that it has finished
    Retry(control::Control),
    /// Let in a month that was held back, or confirm that a source has dropped months from that one on
    Accept(decide::Decision),
    /// Hold back a wrong month that has passed the gate, until its source corrects it
    Reject(decide::Decision),
    Withdraw(withdraw::Withdraw),
    Recompute(recompute::Recompute),
    Migrate(migrate::Migrate),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Serve(command) => command.run(),
            Self::Index(command) => command.run(),
            Self::Forecast(command) => command.run(),
            Self::Hindcast(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Regions(command) => command.run(),
            Self::Reproduce(command) => command.run(),
            Self::Fetch(command) => command.run(),
            Self::Sources(command) => command.run(),
            Self::Status(command) => command.run(),
            Self::Cancel(command) => command.cancel(),
            Self::Retry(command) => command.retry(),
            Self::Accept(command) => command.accept(),
            Self::Reject(command) => command.reject(),
            Self::Withdraw(command) => command.run(),
            Self::Recompute(command) => command.run(),
            Self::Migrate(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
