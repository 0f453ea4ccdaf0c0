//! What the API's description says beyond the handlers' own annotations.

use report::Format;
use serde_json::{Value, json};
use utoipa::OpenApi;

use crate::http::Problem;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Indian Ocean Dipole outlooks",
        description = "Monthly forecasts of the Dipole Mode Index (DMI), each with its skill.\n\n\
            The `init` is the last observed month. A `target` is a month or a three-month season, \
            and its `lead` counts the months from the init to its end. Values of the index are in \
            °C, probabilities run from 0 to 1, and what is undefined is null.\n\n\
            Reads need no key. To poll, send the last `ETag` as `If-None-Match`: the answer is 304 \
            until something changes. Errors are RFC 9457 problem details that say what is allowed."
    ),
    tags((name = "Outlooks"), (name = "Triggers"), (name = "Skill"), (name = "Data"), (name = "Runs"), (name = "Operations")),
    components(schemas(Problem))
)]
struct Common;

const ANY_PROBLEMS: [(u16, &str); 4] = [
    (400, "A parameter is unknown or wrong"),
    (414, "The address is too long"),
    (429, "Too many requests or runs; see `Retry-After`"),
    (503, "Not ready yet, or busy; see `Retry-After`"),
];
const READ_PROBLEMS: [(u16, &str); 1] = [(404, "There is no such result")];
const WRITE_PROBLEMS: [(u16, &str); 4] = [
    (401, "The token is missing or wrong"),
    (403, "The service has no token, so runs cannot be started"),
    (413, "The body is too large"),
    (422, "The run is too large or lies outside the data"),
];

/// Requests with no parameter and no JSON: their path, tag, summary and media type.
const PLAIN: [(&str, &str, &str, &str); 4] = [
    (
        "/feed.atom",
        "Outlooks",
        "New outlooks and revisions, as an Atom feed",
        "application/atom+xml",
    ),
    ("/healthz", "Operations", "Whether the process answers", "text/plain"),
    ("/readyz", "Operations", "Whether its database answers too", "text/plain"),
    ("/metrics", "Operations", "Metrics for Prometheus", "text/plain"),
];

/// Adds what every operation has in common.
pub fn complete(routes: utoipa::openapi::OpenApi) -> Value {
    let mut description = json!(Common::openapi().merge_from(routes));
    description["components"]["securitySchemes"] =
        json!({"token": {"type": "http", "scheme": "bearer"}});
    let paths =
        description["paths"].as_object_mut().into_iter().flat_map(|paths| paths.values_mut());
    for (method, operation) in paths.filter_map(Value::as_object_mut).flatten() {
        let is_read = method == "get";
        for format in formats(operation).into_iter().filter(|format| *format != Format::Json) {
            let media_type = format.media_type().split(';').next().unwrap_or_default();
            operation["responses"]["200"]["content"][media_type] = json!({});
        }
        let responses = &mut operation["responses"];
        if is_read {
            responses["304"] = json!({"description": "Unchanged since the `ETag` that was sent"});
        }
        let own = if is_read { &READ_PROBLEMS[..] } else { &WRITE_PROBLEMS };
        for (status, meaning) in ANY_PROBLEMS.iter().chain(own) {
            let content =
                json!({Problem::MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}});
            responses[status.to_string()] = json!({"description": meaning, "content": content});
        }
    }
    // In a body, null is as good as absent.
    let fields = description["components"]["schemas"]["RunRequest"]["properties"].as_object_mut();
    for field in fields.into_iter().flat_map(|fields| fields.values_mut()) {
        if field["type"] == "string" {
            field["type"] = json!(["string", "null"]);
        }
    }
    for (path, tag, summary, media_type) in PLAIN {
        let answer = json!({"description": summary, "content": {media_type: {}}});
        description["paths"][path]["get"] = json!({
            "operationId": path[1..].replace('.', "_"),
            "tags": [tag],
            "summary": summary,
            "responses": {"200": answer, "default": {"description": "Not ready, or too many requests"}},
        });
    }
    description
}

/// The values of an operation's `format` parameter.
fn formats(operation: &Value) -> Vec<Format> {
    let parameters = operation["parameters"].as_array().into_iter().flatten();
    let lists =
        parameters.filter(|p| p["name"] == "format").filter_map(|p| p["schema"]["enum"].as_array());
    lists.flatten().filter_map(|name| Format::among(name.as_str()?, Format::ALL).ok()).collect()
}
