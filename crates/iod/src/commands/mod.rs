mod forecast;

#[derive(clap::Subcommand)]
pub enum Command {
    Forecast(forecast::Forecast),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Forecast(command) => command.run(),
        }
    }
}
