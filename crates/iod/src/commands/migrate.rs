use std::path::PathBuf;

use anyhow::{Context, ensure};

use crate::database::Database;

/// Bring a database's schema up to date. The services do so themselves where they have the right
#[derive(clap::Args)]
pub struct Migrate {
    /// Also give each service a role, with the password in DIR/SERVICE/password
    #[arg(long, value_name = "DIR")]
    passwords: Option<PathBuf>,
    #[command(flatten)]
    database: Database,
}

impl Migrate {
    pub fn run(self) -> anyhow::Result<()> {
        let read = |path: PathBuf| {
            let text =
                std::fs::read_to_string(&path).with_context(|| path.display().to_string())?;
            ensure!(!text.trim().is_empty(), "{} is empty", path.display());
            Ok(text.trim().to_owned())
        };
        let read_all = |folder: PathBuf| -> anyhow::Result<Vec<String>> {
            store::SERVICES.iter().map(|name| read(folder.join(name).join("password"))).collect()
        };
        let passwords = self.passwords.map(read_all).transpose()?;
        self.database.operate(async |store| {
            store.migrate().await?;
            if let Some(passwords) = passwords {
                store.set_roles(&passwords).await?;
            }
            Ok(())
        })
    }
}
