//! The services as processes, and the operators' commands.

mod calendar;
mod four_binaries;
mod predictands;
mod process;
mod serve;
mod site;
mod spoilt;
mod unattended;
mod upgrade;

use std::path::Path;
use std::process::Command;

use climate::Years;
use serde_json::Value;
use simulation::Ocean;

const IOD: &str = env!("CARGO_BIN_EXE_iod");

fn ocean() -> Ocean {
    Ocean { years: Years::new(1990, 2015), spacing: 10.0, ..Ocean::default() }
}

/// A command in `folder`, with arguments separated by spaces, that ignores the caller's settings.
fn command(program: impl AsRef<Path>, folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(program.as_ref());
    command.current_dir(folder).args(arguments.split_whitespace());
    for (name, _) in std::env::vars() {
        if name.starts_with("IOD_") || ["DATABASE_URL", "RUST_LOG"].contains(&&*name) {
            command.env_remove(name);
        }
    }
    command
}

/// The standard output of `iod`, or its standard error if it fails.
fn iod(folder: &Path, arguments: &str) -> Result<String, String> {
    let output = command(IOD, folder, arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

async fn get(url: &str) -> (u16, String) {
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let reply = client.get(url).send().await.unwrap();
    (reply.status().as_u16(), reply.text().await.unwrap())
}

/// The outlook, once the gateway at `site` has one.
async fn outlook(site: &str) -> Value {
    process::until(async || {
        let (status, body) = get(&format!("{site}/v1/outlook")).await;
        assert!([200, 503].contains(&status), "{status}: {body}");
        (status == 200).then(|| serde_json::from_str(&body).unwrap())
    })
    .await
}
