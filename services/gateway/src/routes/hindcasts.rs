use std::sync::Arc;

use api::reply::{Hindcasts, IssuedScores, Predictors, Verification};
use api::{Format, Provenance};
use axum::http::header;
use axum::response::Response;
use climate::{InitSelection, Predictand, TargetSelection, Years};
use evaluation::{Filter, ForecastSystem, List};
use pipeline::{Forecast, Method, Protocol};
use store::RunId;
use tokio::runtime::Handle;

use super::parameters::{self, Paging, query};
use super::runs;
use crate::catalogue::Catalogue;
use crate::limits::Cost;
use crate::request::{Query, RequestContext};
use crate::response::Problem;

/// Bounds the work and the size of one reply: a system has 216 cells.
const MOST_SYSTEMS: usize = 12;

/// Declares a query that chooses hindcasts. Serde cannot both flatten and refuse unknown names.
macro_rules! hindcast_query {
    ($name:ident { $($rest:tt)* }) => {
        query!($name {
            predictand: Predictand = predictand,
            method: List<Method> = methods,
            protocol: List<Protocol> = protocols,
            init: InitSelection = inits,
            targets: TargetSelection = targets,
            years: Years = years,
            /// Take the hindcasts of this run, by default with its own method and protocol.
            run: i64,
            $($rest)*
        });

        impl $name {
            fn filter(&self) -> Filter {
                Filter {
                    methods: self.method.clone(),
                    protocols: self.protocol.clone(),
                    inits: self.init.clone().unwrap_or_default(),
                    targets: self.targets.clone().unwrap_or_default(),
                    years: self.years,
                }
            }
        }
    };
}

hindcast_query!(HindcastQuery {
    limit: usize = limit,
    offset: u32 = offset,
    format: String = hindcast_formats,
});

hindcast_query!(VerificationQuery { format: String = score_formats });

/// The hindcasts that a request draws on: those that are served, or those of one run.
struct SelectedHindcasts {
    forecasts: Arc<[Forecast]>,
    filter: Filter,
    provenance: Provenance,
    complete: bool,
}

impl SelectedHindcasts {
    /// It blocks on the database, so it must run on a blocking thread.
    fn new(
        request: &RequestContext,
        catalogue: &Catalogue,
        mut filter: Filter,
        run: Option<RunId>,
    ) -> Result<Self, Problem> {
        let mut provenance = catalogue.provenance();
        let forecasts = match run {
            None => catalogue.hindcasts.clone(),
            Some(id) => Handle::current().block_on(async {
                let plan = runs::finished(request, id).await?.plan;
                let (predictand, main) = (catalogue.predictand(), plan.main());
                if !plan.predictands.contains(&predictand) {
                    let detail = format!("Run {id} forecasts {main}: give predictand={main}.");
                    return Err(Problem::not_found(detail));
                }
                let mut forecasts = Vec::new();
                for method in plan.methods() {
                    forecasts.extend(request.app.store.hindcasts(id, predictand, &method).await?);
                }
                // An earlier outlook sees fewer years, and so may have a shorter base.
                if let Some(outlook) = request.app.store.requested_outlook(id).await? {
                    provenance.index = outlook.index;
                }
                filter.methods.get_or_insert(List(vec![plan.method]));
                filter.protocols.get_or_insert(List(vec![plan.protocol]));
                Ok::<_, Problem>(forecasts.into())
            })?,
        };
        let filter = catalogue.with_defaults(filter);
        let complete = run.is_some() || catalogue.is_complete(&filter);
        Ok(Self { forecasts, filter, provenance, complete })
    }
}

/// Forecasts of past years
///
/// Each was made without the months that it is scored on, unless it says `in_sample`. The CSV is
/// what `iod verify` reads.
#[utoipa::path(get, path = "/v1/hindcasts", tag = "Skill", params(HindcastQuery),
    responses((status = 200, description = "A page of hindcasts", body = Hindcasts)))]
pub async fn list_hindcasts(
    request: RequestContext,
    Query(query): Query<HindcastQuery>,
) -> Result<Response, Problem> {
    let paged = query.limit.is_some() || request.format::<Hindcasts>()? == Format::Json;
    request
        .respond(if paged { Cost::Heavy } else { Cost::WholeFile }, move |request, catalogue| {
            let SelectedHindcasts { forecasts, filter, provenance, complete } =
                SelectedHindcasts::new(request, catalogue, query.filter(), query.run)?;
            let mut chosen = filter.select(&forecasts);
            let page = Paging {
                limit: query.limit,
                offset: query.offset,
                format: request.format::<Hindcasts>()?,
            }
            .cut(&request.uri, &mut chosen)?;
            let (available, hindcasts) =
                (ForecastSystem::all_in(&*forecasts), chosen.into_iter().map(Into::into).collect());
            let place = catalogue.archive.current().and_then(|issue| issue.outlook.place.as_ref());
            let position = place.and_then(|place| Some(place.location.as_ref()?.centre()));
            let reply = Hindcasts { provenance, complete, available, page, hindcasts, position };
            Ok(parameters::link_next(request.encode(&reply)?, &reply.page))
        })
        .await
}

/// The skill of the hindcasts
///
/// Every score with its 90% interval: per init month and target, as a mean over those cells, and
/// pooled. Persistence and climatology stand beside the methods asked for, all on the forecasts
/// that they share, and the first is tested against each of the others.
/// `method=screened&protocol=nested,paper` sets honest skill beside in-sample skill.
#[utoipa::path(get, path = "/v1/verification", tag = "Skill", params(VerificationQuery),
    responses((status = 200, description = "The scores", body = Verification)))]
pub async fn verify_hindcasts(
    request: RequestContext,
    Query(query): Query<VerificationQuery>,
) -> Result<Response, Problem> {
    let methods = query.method.as_ref().map_or(1, |list| list.0.len());
    if methods * query.protocol.as_ref().map_or(1, |list| list.0.len()) > MOST_SYSTEMS {
        return Err(Problem::bad_request(format!(
            "Methods times protocols may be at most {MOST_SYSTEMS}."
        )));
    }
    request
        .respond(Cost::Heavy, move |request, catalogue| {
            let SelectedHindcasts { forecasts, filter, provenance, complete } =
                SelectedHindcasts::new(request, catalogue, query.filter(), query.run)?;
            let scored = request
                .app
                .scorers
                .install(|| Verification::new(&forecasts, &filter, provenance, complete));
            request.encode(&scored)
        })
        .await
}

query!(IssuedQuery {
    predictand: Predictand = predictand,
    method: Method = method,
    format: String = table_formats,
});

/// The skill of the outlooks as issued
///
/// What this service really published, scored by lead as observations arrive. First issues and
/// last revisions are kept apart, and no hindcast enters.
#[utoipa::path(get, path = "/v1/verification/issued", tag = "Skill", params(IssuedQuery),
    responses((status = 200, description = "The scores", body = IssuedScores)))]
pub async fn verify_issued(
    request: RequestContext,
    Query(query): Query<IssuedQuery>,
) -> Result<Response, Problem> {
    request
        .respond(Cost::Light, move |request, catalogue| {
            let method = query.method.unwrap_or_else(|| catalogue.method.clone());
            request.encode(&catalogue.issued_scores(method))
        })
        .await
}

query!(PredictorQuery {
    predictand: Predictand = predictand,
    init: InitSelection = inits,
    targets: TargetSelection = targets,
    format: String = table_formats,
});

/// The predictor regions
///
/// The regions that screening finds on all years, as GeoJSON, each with the share of the folds that
/// find it again.
#[utoipa::path(get, path = "/v1/predictors", tag = "Skill", params(PredictorQuery),
    responses((status = 200, description = "The regions", body = Predictors, content_type = "application/geo+json")))]
pub async fn list_predictors(
    request: RequestContext,
    Query(query): Query<PredictorQuery>,
) -> Result<Response, Problem> {
    request
        .respond(Cost::Heavy, move |request, catalogue| {
            let (inits, targets) =
                (query.init.unwrap_or_default(), query.targets.unwrap_or_default());
            let document = request.encode(&catalogue.predictors(inits, &targets))?;
            Ok(match request.format::<Predictors>()? {
                Format::Json => document.with(header::CONTENT_TYPE, "application/geo+json"),
                _ => document,
            })
        })
        .await
}
