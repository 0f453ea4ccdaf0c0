//! What the API's description says beyond the handlers' own annotations.

use api::Format;
use utoipa::openapi::path::{Operation, OperationBuilder, ParameterBuilder, ParameterIn};
use utoipa::openapi::schema::{SchemaType, Type};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{
    Content, HttpMethod, OpenApi as Description, Ref, RefOr, Required, Response, ResponseBuilder,
    Schema,
};
use utoipa::{Modify, OpenApi, PartialSchema};

use super::parameters;
use crate::response::Problem;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "iod: seasonal outlooks",
        description = "Monthly forecasts of the indices of `/v1/predictands`, each with its skill.\n\n\
            The `init` is the last observed month. A `target` is a month or a three-month season, \
            and its `lead` counts the months from the init to its end. Values of the index are in \
            its `units`, probabilities run from 0 to 1, and what is undefined is null.\n\n\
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

/// Requests that give no JSON: their path, tag, summary and media type.
const PLAIN: [(&str, &str, &str, &str); 3] = [
    (
        "/feed.atom",
        "Outlooks",
        "New outlooks and revisions, as an Atom feed",
        "application/atom+xml",
    ),
    ("/healthz", "Operations", "Whether the process answers", "text/plain"),
    ("/readyz", "Operations", "Whether its database answers too", "text/plain"),
];

pub fn complete(routes: Description) -> serde_json::Value {
    let mut description = Common::openapi().merge_from(routes);
    for modifier in
        [&CommonResponses as &dyn Modify, &RequiredPathParameters, &RunRequests, &PlainOperations]
    {
        modifier.modify(&mut description);
    }
    let mut description = serde_json::json!(description);
    for (name, schema) in api::schema::definitions() {
        description["components"]["schemas"][name] = schema;
    }
    description
}

/// The problems that any operation may answer with, and the formats beside JSON.
struct CommonResponses;

impl Modify for CommonResponses {
    fn modify(&self, description: &mut Description) {
        for item in description.paths.paths.values_mut() {
            if let Some(read) = &mut item.get {
                add_formats(read);
                add_problems(read, &READ_PROBLEMS);
                let unchanged = Response::new("Unchanged since the `ETag` that was sent");
                read.responses.responses.insert("304".to_owned(), unchanged.into());
            }
            if let Some(write) = &mut item.post {
                add_problems(write, &WRITE_PROBLEMS);
            }
        }
    }
}

fn add_problems(operation: &mut Operation, own: &[(u16, &str)]) {
    for (status, meaning) in ANY_PROBLEMS.iter().chain(own) {
        let problem = Content::new(Some(Ref::from_schema_name("Problem")));
        let response =
            ResponseBuilder::new().description(*meaning).content(Problem::MEDIA_TYPE, problem);
        operation.responses.responses.insert(status.to_string(), response.into());
    }
}

/// A media type for each value of the `format` parameter.
fn add_formats(operation: &mut Operation) -> Option<()> {
    let format = operation.parameters.iter().flatten().find_map(|parameter| match parameter {
        RefOr::T(parameter) if parameter.name == "format" => parameter.schema.as_ref(),
        _ => None,
    });
    let success = operation.responses.responses.get_mut("200");
    let (RefOr::T(Schema::Object(format)), RefOr::T(success)) = (format?, success?) else {
        return None;
    };
    let names = format.enum_values.as_ref()?;
    for format in Format::ALL.iter().filter(|format| **format != Format::Json) {
        if names.contains(&format.name().into()) {
            let media_type = format.media_type().split(';').next()?;
            success.content.insert(media_type.to_owned(), Content::default().into());
        }
    }
    Some(())
}

/// utoipa takes any parameter that has a `schema_with` for optional, which none in a path may be.
struct RequiredPathParameters;

impl Modify for RequiredPathParameters {
    fn modify(&self, description: &mut Description) {
        let reads = description.paths.paths.values_mut().filter_map(|item| item.get.as_mut());
        for parameter in reads.flat_map(|read| read.parameters.iter_mut().flatten()) {
            if let RefOr::T(parameter) = parameter
                && parameter.parameter_in == ParameterIn::Path
            {
                parameter.required = Required::True;
            }
        }
    }
}

/// The token that starts a run, and that null is as good as absent in its body.
struct RunRequests;

impl Modify for RunRequests {
    fn modify(&self, description: &mut Description) {
        let components = description.components.get_or_insert_default();
        let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
        components.add_security_scheme("token", bearer);
        if let Some(RefOr::T(Schema::Object(body))) = components.schemas.get_mut("RunRequest") {
            for field in body.properties.values_mut() {
                if let RefOr::T(Schema::Object(field)) = field
                    && field.schema_type == Type::String.into()
                {
                    field.schema_type = SchemaType::from_iter([Type::String, Type::Null]);
                }
            }
        }
    }
}

struct PlainOperations;

impl Modify for PlainOperations {
    fn modify(&self, description: &mut Description) {
        for (path, tag, summary, media_type) in PLAIN {
            let success = ResponseBuilder::new()
                .description(summary)
                .content(media_type, Content::new(Some(String::schema())));
            let operation = OperationBuilder::new()
                .operation_id(Some(path[1..].replace('.', "_")))
                .tag(tag)
                .summary(Some(summary))
                .response("200", success)
                .response("default", Response::new("Not ready, or too many requests"));
            let predictand = ParameterBuilder::new()
                .name("predictand")
                .parameter_in(ParameterIn::Query)
                .schema(Some(parameters::predictand()));
            let operation =
                if tag == "Outlooks" { operation.parameter(predictand) } else { operation };
            description.paths.add_path_operation(path, vec![HttpMethod::Get], operation);
        }
    }
}
