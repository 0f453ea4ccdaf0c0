use api::reply::{OutlookReply, RunReply, Runs};
use api::{Format, address};
use axum::extract::rejection::BytesRejection;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use climate::{InitSelection, Month, Predictand, TargetSelection, Years};
use evaluation::IssuedOutlook;
use pipeline::{Method, ObservedIndex, Plan, Protocol};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use store::{Cycle, Purpose, RunId, RunRecord, RunState};
use utoipa::{IntoParams, ToSchema};

use super::parameters::{self, FormatQuery, NoQuery, query};
use crate::limits::Cost;
use crate::request::{Path, Query, RequestContext};
use crate::response::{Document, Problem};

pub const BODY_BYTES: usize = 4096;
const MOST_MEMBERS: usize = 1000;

/// With `inits`, `targets` or `years` it is a hindcast, and otherwise an outlook. Whatever is left
/// out is as in the monthly outlook.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"method": "ridge", "inits": "7", "targets": "OND", "years": "2001-2020"})))]
pub struct RunRequest {
    #[schema(schema_with = parameters::predictand)]
    predictand: Option<Predictand>,
    #[schema(schema_with = parameters::method)]
    method: Option<Method>,
    #[schema(schema_with = parameters::protocol)]
    protocol: Option<Protocol>,
    #[schema(schema_with = parameters::month)]
    init: Option<Month>,
    #[schema(schema_with = parameters::inits)]
    inits: Option<InitSelection>,
    #[schema(schema_with = parameters::targets)]
    targets: Option<TargetSelection>,
    #[schema(schema_with = parameters::years)]
    years: Option<Years>,
    /// Networks per ensemble.
    #[schema(minimum = 1, maximum = 1000)]
    members: Option<usize>,
    #[schema(maximum = 4294967295_u32, format = Int64)]
    seed: Option<u32>,
}

impl RunRequest {
    /// `ocean` is the DMI's record, which has every month that can be an init.
    fn plan(self, cycle: Cycle, ocean: &ObservedIndex) -> Result<Plan, Problem> {
        let refuse = |detail: String| Problem::new(StatusCode::UNPROCESSABLE_ENTITY, detail);
        if let Some(members) = self.members.filter(|members| !(1..=MOST_MEMBERS).contains(members))
        {
            return Err(refuse(format!("members: {members} is not from 1 to {MOST_MEMBERS}")));
        }
        let predictand = self.predictand.unwrap_or_default();
        if !cycle.predictands.contains(&predictand) {
            return Err(refuse(format!("predictand: /v1/predictands does not list {predictand}")));
        }
        let settings = pipeline::Settings {
            threshold: cycle.settings.threshold.filter(|_| predictand == Predictand::DMI),
            members: self.members.unwrap_or(cycle.settings.members),
            seed: self.seed.map_or(cycle.settings.seed, u64::from),
            ..cycle.settings
        };
        let plan = Plan::hindcast(settings, self.method.unwrap_or(cycle.method)).with_baselines();
        let plan = Plan {
            predictands: vec![predictand],
            protocol: self.protocol.unwrap_or_default(),
            ..plan
        };
        if self.inits.is_some() || self.targets.is_some() || self.years.is_some() {
            if self.init.is_some() {
                return Err(refuse(
                    "Give init for an outlook, or inits, targets and years for a hindcast.".into(),
                ));
            }
            let (inits, targets) =
                (self.inits.unwrap_or_default(), self.targets.unwrap_or_default());
            return Ok(Plan { inits, targets, verify: self.years, ..plan });
        }
        let months = &ocean.months;
        let (first, last) = months.first().zip(months.last()).ok_or(store::Error::NoSnapshot)?;
        let (first, last, init) = (first.month, last.month, self.init.unwrap_or(last.month));
        if !(first..=last).contains(&init) {
            return Err(refuse(format!("init: {init} is not from {first} to {last}")));
        }
        Ok(Plan { inits: [init.calendar()].into_iter().collect(), issue: Some(init), ..plan })
    }
}

fn authorise(request: &RequestContext, headers: &HeaderMap) -> Result<(), Problem> {
    let token =
        request.app.settings.api_token.as_deref().map(str::trim).filter(|token| !token.is_empty());
    let off = "Starting runs is off, because the service has no IOD_API_TOKEN.";
    let token = token.ok_or_else(|| Problem::new(StatusCode::FORBIDDEN, off))?;
    let given =
        headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    // Hashes are compared, so that the time taken tells nothing about the token.
    let is_token = |given: &str| Sha256::digest(given.trim()) == Sha256::digest(token);
    match given {
        Some((scheme, given)) if scheme.eq_ignore_ascii_case("bearer") && is_token(given) => Ok(()),
        _ => Err(Problem::new(
            StatusCode::UNAUTHORIZED,
            "Send the service's token as Authorization: Bearer TOKEN.",
        )),
    }
}

/// Start a run
///
/// It works on the data that the service holds, and never displaces the monthly outlook. Asking
/// again gives the same run. At most 8 may be unfinished, and results are kept for 30 days.
#[utoipa::path(post, path = "/v1/runs", tag = "Runs", security(("token" = [])),
    request_body = Option<RunRequest>,
    responses((status = 202, description = "The run; follow it at `Location`", body = RunReply,
        headers(("location" = String, description = "The run's address")))))]
pub async fn start_run(
    request: RequestContext,
    headers: HeaderMap,
    query: Result<Query<NoQuery>, Problem>,
    body: Result<Bytes, BytesRejection>,
) -> Result<Response, Problem> {
    authorise(&request, &headers)?;
    query?;
    let unread = |error: BytesRejection| {
        Problem::new(
            error.status(),
            format!("The body must be JSON of at most {BODY_BYTES} bytes."),
        )
    };
    let wanted = match body.map_err(unread)?.trim_ascii() {
        [] => RunRequest::default(),
        json @ [b'{', ..] => {
            let object: serde_json::Value =
                serde_json::from_slice(json).map_err(Problem::bad_request)?;
            serde_path_to_error::deserialize(object).map_err(Problem::bad_request)?
        }
        _ => return Err(Problem::bad_request("The body must be a JSON object.")),
    };
    let store = &request.app.store;
    let cycle = store.cycle().await?.ok_or(store::Error::NoSnapshot)?;
    let plan =
        wanted.plan(cycle, &request.catalogue().ok_or_else(|| request.not_ready())?.index)?;
    let run = describe(&find(&request, store.request_run(&plan).await?).await?);
    tracing::info!(run = run.id, "A run was requested");
    let location = [(header::LOCATION, format!("/v1/runs/{}", run.id))];
    Ok((StatusCode::ACCEPTED, location, axum::Json(run)).into_response())
}

/// The last 100 runs
#[utoipa::path(get, path = "/v1/runs", tag = "Runs", params(FormatQuery),
    responses((status = 200, description = "The runs", body = Runs)))]
pub async fn list_runs(
    request: RequestContext,
    _: Query<FormatQuery>,
) -> Result<Response, Problem> {
    let runs = request.app.operations.load().runs.clone();
    Ok(request.respond_uncached(request.encode(&Runs { runs })?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct RunPath {
    #[param(example = 1)]
    id: i64,
}

/// Follow a run
///
/// Once it is `done`, `results` lists the addresses of what it has made.
#[utoipa::path(get, path = "/v1/runs/{id}", tag = "Runs", params(RunPath),
    responses((status = 200, description = "The run", body = RunReply)))]
pub async fn find_run(
    request: RequestContext,
    Path(path): Path<RunPath>,
    _: Query<NoQuery>,
) -> Result<Response, Problem> {
    let json = serde_json::to_vec(&describe(&find(&request, path.id).await?))
        .map_err(Problem::internal)?;
    Ok(request.respond_uncached(Document::new(Format::Json.media_type(), json)))
}

query!(RunOutlookQuery { format: String = outlook_formats });

/// The outlook of a requested run
#[utoipa::path(get, path = "/v1/runs/{id}/outlook", tag = "Runs", params(RunPath, RunOutlookQuery),
    responses((status = 200, description = "The outlook", body = OutlookReply)))]
pub async fn run_outlook(
    mut request: RequestContext,
    Path(RunPath { id }): Path<RunPath>,
    _: Query<RunOutlookQuery>,
) -> Result<Response, Problem> {
    let run = finished(&request, id).await?;
    let outlook = request.app.store.requested_outlook(id).await?;
    let outlook =
        outlook.ok_or_else(|| Problem::not_found(format!("Run {id} is no requested outlook.")))?;
    request.predictand = outlook.index.predictand;
    request
        .respond(Cost::Light, move |request, catalogue| {
            let retrospective =
                outlook.is_retrospective(catalogue.index.months.last().map(|last| last.month));
            let issued_at = run.finished_at.unwrap_or(run.created_at);
            let issue = IssuedOutlook {
                outlook,
                issued_at,
                revision: None,
                retrospective,
                sample: catalogue.sample,
                withdrawal: None,
            };
            request.encode(&OutlookReply::new(&issue, catalogue.clock, retrospective))
        })
        .await
}

async fn find(request: &RequestContext, id: RunId) -> Result<RunRecord, Problem> {
    let absent =
        || Problem::not_found(format!("There is no run {id}; /v1/runs lists the recent ones."));
    request.app.store.run(id).await?.ok_or_else(absent)
}

/// A run whose results can be read.
pub async fn finished(request: &RequestContext, id: RunId) -> Result<RunRecord, Problem> {
    match find(request, id).await? {
        run if run.state != RunState::Done => {
            Err(Problem::not_found(format!("Run {id} has no results: it is {}.", run.state)))
        }
        run if run.pruned => {
            Err(Problem::not_found(format!("The results of run {id} are no longer kept.")))
        }
        run => Ok(run),
    }
}

pub fn describe(run: &RunRecord) -> RunReply {
    let RunRecord { id, plan, .. } = run;
    let predictand = plan.main();
    let address = |path| address::for_predictand(&format!("/v1/{path}?run={id}"), predictand);
    let mut results = vec![address("hindcasts"), address("verification")];
    if run.purpose == Purpose::Request && plan.issue.is_some() {
        results.insert(0, format!("/v1/runs/{id}/outlook"));
    }
    results.retain(|_| run.state == RunState::Done && !run.pruned);
    RunReply {
        id: *id,
        predictand,
        purpose: run.purpose.to_string(),
        state: run.state.to_string(),
        method: plan.method.clone(),
        protocol: plan.protocol,
        init: plan.issue,
        inits: plan.inits.clone(),
        targets: plan.targets.clone(),
        years: plan.verify,
        members: plan.settings.members,
        seed: plan.settings.seed,
        folds: run.folds,
        screened: run.screened,
        fitted: run.fitted,
        error: run.error.clone(),
        left_out: run.left_out.clone(),
        created_at: run.created_at,
        started_at: run.started_at,
        finished_at: run.finished_at,
        results,
    }
}
