//! Sets what the sources offer against the current snapshot, and decides what the next one holds.
//!
//! A source can add and correct months. It cannot take one away, nor bring one that the gate
//! suspects, unless an operator accepts that.

use std::collections::{BTreeMap, BTreeSet};

use climate::{Month, Predictand, Series};
use pipeline::gate::{self, Suspect};
use store::{Content, Contents, Hold, InputKey, Manifest, Snapshot, Store};

/// What one source has now.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Offer {
    pub source: String,
    /// The inputs that it is meant to give.
    pub inputs: Vec<InputKey>,
    /// Whether it is meant to give coupled systems, and has yet to tell which.
    pub any_system: bool,
    /// The same for places with rain.
    pub any_place: bool,
    pub manifest: Manifest,
    /// Earlier months are not wanted.
    pub first: Option<Month>,
    /// Whether it has been read whole, so that a month that it lacks is lost.
    pub whole: bool,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Review {
    pub manifest: Manifest,
    /// The current snapshot with only its rain brought up to date.
    pub only_rain: Manifest,
    /// The months of the SST.
    pub months: Vec<Month>,
    pub holds: Vec<Hold>,
    /// What is wrong, by source.
    pub faults: BTreeMap<String, Vec<String>>,
    /// Whether the index is a published one that cannot be used.
    pub lacks_index: bool,
    /// Whether it does more than add to the optional inputs. Rain does not count.
    pub urgent: bool,
}

pub(super) struct Reviewer<'a> {
    store: &'a Store,
    /// The current snapshot's inputs.
    stored: BTreeMap<InputKey, Contents>,
    /// Whether those have passed the gate.
    gated: bool,
    /// What the last review held back, with what an operator has accepted since.
    earlier: &'a [Hold],
    inputs: BTreeMap<InputKey, Contents>,
    review: Review,
}

impl<'a> Reviewer<'a> {
    pub async fn review(
        store: &'a Store,
        offers: &[Offer],
        current: Option<&Snapshot>,
        earlier: &'a [Hold],
    ) -> store::Result<Review> {
        let before = match current {
            Some(snapshot) => store.manifest(snapshot.id).await?,
            None => Manifest::default(),
        };
        let stored = store.contents(&before).await?;
        let gated = current.is_some_and(|snapshot| snapshot.gated);
        let (inputs, review) = Default::default();
        let mut reviewer = Self { store, stored, gated, earlier, inputs, review };
        let mut missing = BTreeSet::new();
        // In the order of the keys, so that the SST comes before the index that is checked by it.
        for (input, (offer, offered)) in reviewer.by_input(offers).await? {
            let contents = reviewer.keep_lost_months(&input, offer, offered);
            match reviewer.gate(&input, offer, contents).await? {
                Some(contents) => _ = reviewer.inputs.insert(input, contents),
                None if input.is_rain() => {}
                None => _ = missing.insert(input),
            }
        }
        let rain = reviewer.inputs.iter().filter(|(input, _)| input.is_rain());
        let others = reviewer.stored.iter().filter(|(input, _)| !input.is_rain());
        let only_rain: Vec<_> = others.chain(rain).collect();
        Ok(Review {
            lacks_index: missing.contains(&InputKey::Observed),
            manifest: Manifest {
                missing,
                ..store.manifest_of(reviewer.inputs.iter().collect()).await?
            },
            only_rain: Manifest { missing: before.missing, ..store.manifest_of(only_rain).await? },
            months: reviewer.inputs.get(&InputKey::Sst).map(months).unwrap_or_default(),
            urgent: reviewer.is_urgent(),
            ..reviewer.review
        })
    }

    /// Each input with the first offer that is meant to give it.
    async fn by_input<'o>(
        &self,
        offers: &'o [Offer],
    ) -> store::Result<BTreeMap<InputKey, (&'o Offer, Option<Contents>)>> {
        let mut inputs = BTreeMap::new();
        for offer in offers {
            let mut offered = self.store.contents(&offer.manifest).await?;
            for input in &offer.inputs {
                inputs.entry(input.clone()).or_insert((offer, offered.remove(input)));
            }
        }
        for input in self.stored.keys() {
            let may_give = |offer: &&Offer| match input {
                InputKey::Coupled(_) => offer.any_system,
                InputKey::Rain(_) => offer.any_place,
                _ => false,
            };
            if let Some(offer) = offers.iter().find(may_give) {
                inputs.entry(input.clone()).or_insert((offer, None));
            }
        }
        Ok(inputs)
    }

    fn keep_lost_months(
        &mut self,
        input: &InputKey,
        offer: &Offer,
        offered: Option<Contents>,
    ) -> Option<Contents> {
        let Some(mut stored) = self.stored.get(input).cloned() else { return offered };
        remove_months(&mut stored, |month| Some(month) < offer.first);
        let has =
            |month: &Month| offered.as_ref().is_some_and(|own| own.months.contains_key(month));
        let lost: Vec<Month> = months(&stored).into_iter().filter(|month| !has(month)).collect();
        let (Some(&first), Some(&last)) = (lost.first(), lost.last()) else { return offered };
        let span = match lost.len() {
            1 => first.to_string(),
            count => format!("{count} months from {first} to {last}"),
        };
        let reason = format!("{} has lost {span}, so what was stored is kept", input.label());
        if offer.whole && self.hold(input, offer, first, span, reason) {
            return offered;
        }
        // One that has gone backwards may be an old copy, whose other months are outdated too.
        let newest = |contents: &Contents| contents.months.keys().next_back().copied();
        if let Some(offered) =
            offered.filter(|offered| alike(offered, &stored) && newest(offered) >= newest(&stored))
        {
            stored.months.extend(offered.months);
            stored.series = None;
        }
        Some(stored)
    }

    /// Puts the stored value, or none, in the place of each suspect one.
    async fn gate(
        &mut self,
        input: &InputKey,
        offer: &Offer,
        contents: Option<Contents>,
    ) -> store::Result<Option<Contents>> {
        let Some(mut contents) = contents else { return Ok(None) };
        let stored = self.stored.get(input).filter(|stored| alike(stored, &contents)).cloned();
        let mut accepted = BTreeSet::new();
        // Each round takes away at least one suspect value, or trusts it.
        loop {
            // A published index may have been stored before the SST that it is judged by.
            let passed = |(month, content): &(&Month, &Content)| {
                self.gated
                    && *input != InputKey::Observed
                    && stored.as_ref().is_some_and(|own| own.months.get(month) == Some(content))
            };
            let trusted = contents.months.iter().filter(passed).map(|(month, _)| *month);
            let trusted: BTreeSet<Month> = trusted.chain(accepted.iter().copied()).collect();
            let rejected = self.rejected(input, &contents);
            let judged = if rejected.is_empty() {
                self.suspects(input, &contents, &trusted).await?
            } else {
                Ok(rejected)
            };
            let mut suspects = match judged {
                Ok(suspects) if suspects.is_empty() => return Ok(Some(contents)),
                Ok(suspects) => suspects,
                Err(refusal) => {
                    self.fault(offer, refusal.to_string());
                    match stored.clone().filter(|stored| *stored != contents) {
                        Some(stored) => contents = stored,
                        None => return Ok(None),
                    }
                    continue;
                }
            };
            // An accepted month may clear those after it, so they are judged again first.
            let is_accepted = |suspect: &Suspect| {
                self.is_accepted(input, suspect.month, &contents.months[&suspect.month].to_string())
            };
            if suspects.iter().any(is_accepted) {
                suspects.retain(is_accepted);
            }
            for Suspect { month, reason } in suspects {
                let suspect = contents.months[&month].clone();
                let reason = format!("{} of {month} is held back: it {reason}", input.label());
                if self.hold(input, offer, month, suspect.to_string(), reason) {
                    accepted.insert(month);
                    continue;
                }
                remove_months(&mut contents, |own| own == month);
                let before = stored.as_ref().and_then(|stored| stored.months.get(&month));
                contents
                    .months
                    .extend(before.filter(|own| **own != suspect).map(|own| (month, own.clone())));
            }
        }
    }

    async fn suspects(
        &self,
        input: &InputKey,
        contents: &Contents,
        trusted: &BTreeSet<Month>,
    ) -> store::Result<Result<Vec<Suspect>, gate::NotTheIndex>> {
        let is_sst = match input {
            _ if trusted.len() == contents.months.len() => return Ok(Ok(Vec::new())),
            InputKey::Series(_) | InputKey::Coupled(_) => return Ok(Ok(Vec::new())),
            InputKey::Rain(_) => {
                let new = contents.months.iter().filter(|(month, _)| !trusted.contains(month));
                let suspect = |(month, content): (&Month, &Content)| {
                    Some(Suspect { month: *month, reason: content.doubt()? })
                };
                return Ok(Ok(new.filter_map(suspect).collect()));
            }
            InputKey::Sst | InputKey::SstCheck => true,
            InputKey::Field(_) => false,
            InputKey::Observed => {
                let sst = self.inputs.get(&InputKey::Sst).into_iter().flat_map(Contents::frames);
                let own = self.store.index_of(&sst.collect(), Predictand::default()).await?;
                return Ok(gate::check_published_index(&numbers(contents), &own, trusted));
            }
        };
        let Some(maps) = self.store.load_maps(&Vec::from_iter(contents.frames())).await? else {
            return Ok(Ok(Vec::new()));
        };
        let trusted = trusted.clone();
        let check = tokio::task::spawn_blocking(move || {
            if is_sst {
                gate::check_sst(&maps, &trusted)
            } else {
                gate::check_field(&maps.field, &trusted)
            }
        });
        Ok(Ok(check.await.expect("the gate does not panic")))
    }

    fn decided(&self, input: &InputKey, month: Month, change: &str) -> Option<&Hold> {
        self.earlier
            .iter()
            .find(|hold| (&hold.input, hold.month, &*hold.change) == (input, month, change))
    }

    fn is_accepted(&self, input: &InputKey, month: Month, change: &str) -> bool {
        self.decided(input, month, change).is_some_and(|hold| hold.accepted_at.is_some())
    }

    fn rejected(&self, input: &InputKey, contents: &Contents) -> Vec<Suspect> {
        let is_offered = |hold: &&Hold| {
            contents
                .months
                .get(&hold.month)
                .is_some_and(|content| content.to_string() == hold.change)
        };
        let rejected =
            self.earlier.iter().filter(|hold| hold.input == *input && hold.rejected_at.is_some());
        let reason = "was rejected by an operator";
        rejected
            .filter(is_offered)
            .map(|hold| Suspect { month: hold.month, reason: reason.to_owned() })
            .collect()
    }

    /// Records a change as held back, and answers whether an operator has accepted it.
    fn hold(
        &mut self,
        input: &InputKey,
        offer: &Offer,
        month: Month,
        change: String,
        reason: String,
    ) -> bool {
        let accepted = self.is_accepted(input, month, &change);
        if !accepted
            && self.decided(input, month, &change).is_none_or(|hold| hold.rejected_at.is_none())
        {
            self.fault(offer, format!("{reason}. If that is right, run `iod accept {month}`"));
        }
        self.review.holds.push(Hold {
            input: input.clone(),
            month,
            change,
            reason,
            accepted_at: None,
            rejected_at: None,
        });
        accepted
    }

    fn fault(&mut self, offer: &Offer, message: String) {
        self.review.faults.entry(offer.source.clone()).or_default().push(message);
    }

    fn is_urgent(&self) -> bool {
        let corrected =
            self.stored.iter().filter(|(input, _)| !input.is_rain()).any(|(input, stored)| {
                let now = |month| self.inputs.get(input)?.months.get(month);
                stored.months.iter().any(|(month, content)| now(month) != Some(content))
            });
        let awaited =
            self.inputs.iter().filter(|(input, _)| !input.is_rain()).any(|(input, contents)| {
                let required = matches!(input, InputKey::Sst | InputKey::Observed);
                let was_held = self.earlier.iter().any(|hold| hold.input == *input);
                (required || was_held)
                    && self.stored.get(input).map(months) != Some(months(contents))
            });
        corrected || awaited
    }
}

/// Whether the months of one could stand among those of the other.
fn alike(a: &Contents, b: &Contents) -> bool {
    (&a.product, &a.grid, &a.location) == (&b.product, &b.grid, &b.location)
}

fn months(contents: &Contents) -> Vec<Month> {
    contents.months.keys().copied().collect()
}

fn remove_months(contents: &mut Contents, unwanted: impl Fn(Month) -> bool) {
    if contents.months.extract_if(.., |month, _| unwanted(*month)).count() > 0 {
        contents.series = None;
    }
}

fn numbers(contents: &Contents) -> Series {
    let number = |(month, content): (&Month, &Content)| match content {
        Content::Value(value) => Some((*month, value.as_f64()?)),
        Content::Frame(_) => None,
    };
    contents.months.iter().filter_map(number).collect()
}
