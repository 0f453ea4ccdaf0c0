//! Which sources to use, and where they are.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use climate::{SST, SST_CHECK};
use inputs::DataFiles;
use reqwest::Url;

use crate::feed::{
    self, Entry, Feed, FeedRegions, LIVE, Layout, NMME_MODELS, PAPER, Supplies, month,
};
use crate::secret::Secret;

/// With no source at all, the bundled sample is used.
#[derive(Debug, Clone, clap::Args)]
#[group(id = "ingest")]
pub struct Settings {
    /// Pull each new month from the providers
    #[arg(long, env = "IOD_LIVE")]
    pub live: bool,
    /// One switch for deployments: live, sample, or a folder of SST files
    #[arg(long, env = "IOD_SOURCE", value_name = "live|sample|FOLDER")]
    pub source: Option<PathBuf>,
    /// How often the sources are looked at, from 1s to 7d, such as 30m
    #[arg(long, env = "IOD_POLL_EVERY", value_name = "INTERVAL", default_value = "1h", value_parser = interval)]
    pub poll_every: Duration,
    #[command(flatten)]
    pub feeds: FeedOptions,
    #[command(flatten)]
    pub files: DataFiles,
}

fn interval(text: &str) -> anyhow::Result<Duration> {
    let interval = humantime::parse_duration(text)?;
    ensure!((1..=7 * 24 * 3600).contains(&interval.as_secs()), "must be from 1s to 7d");
    Ok(interval)
}

#[derive(Debug, Clone, clap::Args)]
pub struct FeedOptions {
    /// The providers' feeds, in place of the live ones: ersst-v6, core, godas, nmme, cpc-dmi and precl.
    /// Others are hadisst, oisst-v2 and ncep-r1 (together `paper`), ersst-v5, oisst-v2.1, cobe-sst2
    /// and era5. The first SST gives the index, and a second checks regions
    #[arg(long, env = "IOD_FEEDS", value_name = "LIST", value_delimiter = ',')]
    pub feeds: Vec<String>,
    /// Where a feed's files are, in place of its provider; may be repeated. Without FEED=, every
    /// feed is at URL/FEED/
    #[arg(
        long,
        env = "IOD_MIRROR",
        hide_env_values = true,
        value_name = "[FEED=]URL",
        value_delimiter = ','
    )]
    pub mirror: Vec<Secret>,
    /// The first year to fetch
    #[arg(long, env = "IOD_FIRST_YEAR", value_name = "YEAR", default_value_t = 1950,
          value_parser = clap::value_parser!(i32).range(1850..=2200))]
    pub first_year: i32,
    /// The NMME models to fetch, as CPC's folders name them
    #[arg(long, env = "IOD_NMME_MODELS", value_name = "LIST", value_delimiter = ',', default_values = NMME_MODELS)]
    pub nmme_models: Vec<String>,
    /// Your key to the Climate Data Store, for era5. Prefer the variable, which `ps` does not show
    #[arg(long, env = "CDSAPI_KEY", hide_env_values = true, value_name = "KEY")]
    pub cds_key: Option<Secret>,
}

/// What the settings come to.
pub(crate) struct Sources {
    /// The sample is the SST.
    pub sample: bool,
    pub files: DataFiles,
    pub feeds: Vec<Feed>,
}

impl Settings {
    /// `sample`, `live` or `files`: where the SST comes from. Each needs a database of its own.
    pub fn kind(&self) -> &'static str {
        match self.sources() {
            Ok(sources) if sources.sample => "sample",
            Ok(sources) if sources.files.sst.is_none() => "live",
            _ => "files",
        }
    }

    pub(crate) fn sources(&self) -> anyhow::Result<Sources> {
        let (mut files, mut live, mut sample) = (self.files.clone(), self.live, false);
        match self.source.as_ref().map(|source| (source, source.to_str())) {
            None => {}
            Some((_, Some("live"))) => live = true,
            Some((_, Some("sample"))) => sample = true,
            Some((folder, _)) => {
                ensure!(
                    files.sst.replace(folder.into()).is_none(),
                    "give either --source or --sst"
                );
            }
        }
        live |= self.feeds.names().next().is_some();
        if sample {
            ensure!(!live && files.is_empty(), "--source sample takes no other data");
        }
        files.check_names()?;
        let feeds = if live { self.feeds.select(&files)? } else { Vec::new() };
        let sample = !live && files.is_empty();
        ensure!(
            sample || files.sst.is_some() || feeds.iter().any(Feed::required),
            "no source gives the SST: add --sst PATH, --live, or an SST product to --feeds"
        );
        ensure!(
            files.regions.is_empty()
                || !files.rain.is_empty()
                || feeds.iter().any(|feed| feed.regions.is_some()),
            "--region and --regions need a grid of rainfall: add --rain PATH, or precl to --feeds"
        );
        Ok(Sources { sample, files, feeds })
    }
}

impl FeedOptions {
    /// An empty variable is no choice.
    fn names(&self) -> impl Iterator<Item = &str> {
        self.feeds.iter().map(|name| name.trim()).filter(|name| !name.is_empty())
    }

    /// The chosen feeds, or else the live ones. A file takes the place of a feed's input.
    pub(crate) fn select(&self, files: &DataFiles) -> anyhow::Result<Vec<Feed>> {
        let mut names: Vec<&str> = Vec::new();
        for name in self.names() {
            match name {
                "live" => names.extend(LIVE),
                "paper" => names.extend(PAPER),
                name => names.push(name),
            }
        }
        if names.is_empty() {
            names.extend(&LIVE[usize::from(files.sst.is_some())..]);
        }
        let in_files: Vec<_> = files.sources().iter().filter_map(inputs::Source::key).collect();
        let is_free = |input: &&str| !in_files.contains(&climate::InputKey::gridded(input));
        let mut sst_slots = [SST, SST_CHECK].into_iter().filter(is_free);
        let mut feeds: Vec<Feed> = Vec::new();
        for name in names {
            let entry = feed::named(name).map_err(|message| anyhow!(message))?;
            let inputs: Vec<&str> = match entry.supplies {
                Supplies::Sst => vec![sst_slots.next().context("choose at most two SST products")?],
                Supplies::Fields(fields) => fields.iter().copied().filter(is_free).collect(),
                Supplies::Forecasts | Supplies::Rain | Supplies::CrossCheck => Vec::new(),
            };
            let rival = |feed: &&Feed| {
                feed.entry == entry
                    || entry.supplies != Supplies::Sst && feed.entry.supplies == entry.supplies
            };
            if let Some(other) = feeds.iter().find(rival) {
                bail!("the feeds {} and {name} give the same input; choose one", other.name());
            }
            if matches!(entry.supplies, Supplies::Fields(_)) && inputs.is_empty() {
                continue;
            }
            let first = entry.first().max(month(self.first_year, 1));
            let (base, models, key) = (self.base_of(entry)?, self.models()?, self.key_for(entry)?);
            let regions = (entry.supplies == Supplies::Rain)
                .then(|| Arc::new(FeedRegions::new(&files.regions)));
            feeds.push(Feed { entry, base, inputs, first, models, key, regions });
        }
        Ok(feeds)
    }

    fn base_of(&self, entry: &Entry) -> anyhow::Result<Url> {
        let (mut own, mut common) = (None, None);
        for Secret(mirror) in self.mirror.iter().filter(|mirror| !mirror.0.is_empty()) {
            let named = mirror.split_once('=').filter(|(name, _)| !name.contains([':', '/']));
            let address =
                named.map_or(mirror.as_str(), |(_, address)| address).trim_end_matches('/');
            match named
                .map(|(name, _)| feed::named(name))
                .transpose()
                .map_err(|e| anyhow!("--mirror: {e}"))?
            {
                Some(named) if named == entry => own = Some(format!("{address}/")),
                Some(_) => {}
                None => common = Some(format!("{address}/{}/", entry.name)),
            }
        }
        let base = Url::parse(own.or(common).as_deref().unwrap_or(entry.base)).ok();
        base.filter(|url| {
            ["http", "https"].contains(&url.scheme()) && url.query().or(url.fragment()).is_none()
        })
        .with_context(|| {
            format!("the --mirror of {} is not an address such as https://host/folder", entry.name)
        })
    }

    /// A model's name becomes part of an address and of a file name.
    fn models(&self) -> anyhow::Result<Vec<String>> {
        for model in &self.nmme_models {
            ensure!(readers::is_name(model), "\"{model}\" is not a model's name such as CFSv2");
        }
        Ok(self.nmme_models.clone())
    }

    fn key_for(&self, entry: &Entry) -> anyhow::Result<Option<Secret>> {
        if !matches!(entry.layout, Layout::Cds(_)) {
            return Ok(None);
        }
        let key = self.cds_key.clone().filter(|key| !key.0.is_empty());
        let key = key.context("era5 needs your key to the Climate Data Store in CDSAPI_KEY")?;
        ensure!(
            key.0.chars().all(|c| c.is_ascii_graphic() && c != ':'),
            "CDSAPI_KEY must be the bare key from your profile; keys of the form UID:KEY are retired"
        );
        Ok(Some(key))
    }
}
