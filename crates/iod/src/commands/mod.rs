mod fetch;
mod forecast;
mod hindcast;
mod index;
mod regions;
mod reproduce;
mod sources;
mod verify;

#[derive(clap::Subcommand)]
pub enum Command {
    Index(index::Index),
    Forecast(forecast::Forecast),
    Hindcast(hindcast::Hindcast),
    Verify(verify::Verify),
    Regions(regions::Regions),
    Reproduce(reproduce::Reproduce),
    Fetch(fetch::Fetch),
    Sources(sources::Sources),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Index(command) => command.run(),
            Self::Forecast(command) => command.run(),
            Self::Hindcast(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Regions(command) => command.run(),
            Self::Reproduce(command) => command.run(),
            Self::Fetch(command) => command.run(),
            Self::Sources(command) => command.run(),
        }
    }
}
