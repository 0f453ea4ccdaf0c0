use store::RunId;

use crate::database::Database;

#[derive(clap::Args)]
pub struct Control {
    /// The run's number, as `iod status` lists it
    run: RunId,
    #[command(flatten)]
    database: Database,
}

impl Control {
    pub fn cancel(self) -> anyhow::Result<()> {
        self.database.operate(async |store| Ok(store.cancel_run(self.run).await?))?;
        eprintln!("Run {} is cancelled", self.run);
        Ok(())
    }

    pub fn retry(self) -> anyhow::Result<()> {
        self.database.operate(async |store| Ok(store.retry_run(self.run).await?))?;
        eprintln!("Run {} is back in the queue", self.run);
        Ok(())
    }
}
