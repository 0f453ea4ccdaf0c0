use clap::CommandFactory;

use crate::{Cli, output};

/// Print a script that completes iod's options in a shell
#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "iod", &mut script);
        output::deliver(None, &script)
    }
}
