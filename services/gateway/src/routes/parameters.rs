//! What several requests have in common: formats, paging, and how values are spelled.

use api::Format;
use api::reply::Pagination;
use axum::http::{Uri, header};
use climate::{CalendarTarget, Predictand};
use evaluation::Side;
use pipeline::{Method, Protocol};
use serde::Deserialize;
use utoipa::openapi::schema::{ObjectBuilder, Type};

use crate::response::{Document, Problem};

const JSON_PAGE: usize = 5_000;
/// The archive grows for ever, and its first page must not.
pub const ARCHIVE_PAGE: usize = 100;
const LARGEST_PAGE: usize = 20_000;
/// As CSV, this many hindcasts stay within what `iod verify` reads.
const LARGEST_FILE: usize = 80_000;

/// Declares the parameters of a request, which refuses any others. Each is optional, and is written
/// `name: Type = function of this module that describes it`.
macro_rules! query {
    ($name:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty $(= $schema:ident)?),* $(,)? }) => {
        #[derive(serde::Deserialize, utoipa::IntoParams)]
        #[serde(deny_unknown_fields)]
        #[into_params(parameter_in = Query)]
        #[allow(dead_code, reason = "`RequestContext` reads `predictand` and `format` itself")]
        pub struct $name {$(
            $(#[$attribute])*
            $(#[param(schema_with = super::parameters::$schema)])?
            pub $field: Option<$kind>,
        )*}
    };
}
pub(super) use query;

query!(FormatQuery { format: String = table_formats });

/// For requests that take no parameter.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoQuery {}

pub struct Paging {
    pub limit: Option<usize>,
    pub offset: Option<u32>,
    pub format: Format,
}

impl Paging {
    /// Cuts a list down to the page asked for. Only JSON is paged by default, since a file has
    /// no field to say that it is incomplete.
    pub fn cut<T>(&self, uri: &Uri, items: &mut Vec<T>) -> Result<Pagination, Problem> {
        let (total, offset) = (items.len(), self.offset.unwrap_or(0) as usize);
        let limit = match self.limit {
            Some(limit @ 1..=LARGEST_PAGE) => limit,
            Some(limit) => {
                return Err(Problem::bad_request(format!(
                    "limit: {limit} is not from 1 to {LARGEST_PAGE}"
                )));
            }
            None if self.format == Format::Json => JSON_PAGE,
            None if total <= LARGEST_FILE => total,
            None => {
                return Err(Problem::bad_request(format!(
                    "{total} rows pass the filters, and a file holds {LARGEST_FILE}; narrow them, or give a limit."
                )));
            }
        };
        items.drain(..offset.min(total));
        items.truncate(limit);
        let end = offset + items.len();
        let next = (end < total).then(|| {
            let pairs = uri.query().unwrap_or_default().split('&');
            let kept = pairs.filter(|pair| !pair.is_empty() && !pair.starts_with("offset="));
            format!(
                "{}?{}offset={end}",
                uri.path(),
                kept.flat_map(|pair| [pair, "&"]).collect::<String>()
            )
        });
        Ok(Pagination { total, offset, next })
    }
}

pub fn link_next(document: Document, page: &Pagination) -> Document {
    document
        .with_text(header::LINK, page.next.as_ref().map(|next| format!("<{next}>; rel=\"next\"")))
}

fn text(about: &str, pattern: &str, example: &str) -> ObjectBuilder {
    let schema = ObjectBuilder::new().schema_type(Type::String).description(Some(about));
    schema.pattern(Some(format!("^{pattern}$"))).examples([example])
}

fn any_of<T: ToString>(choices: impl IntoIterator<Item = T>) -> String {
    format!(
        "({})",
        choices.into_iter().map(|choice| choice.to_string()).collect::<Vec<_>>().join("|")
    )
}

fn several(one: &str) -> String {
    format!("{one}(,{one})*")
}

const MONTH: &str = "(0?[1-9]|1[0-2])";

fn season() -> String {
    any_of(CalendarTarget::all().filter(|target| target.is_season()))
}

fn method_name() -> String {
    any_of(Method::all().map(|method| method.to_string()).chain(["coupled:[^,]+".to_owned()]))
}

fn method_names() -> String {
    Method::all().map(|method| format!("`{method}`, ")).collect::<String>() + "or `coupled:SYSTEM`"
}

pub fn predictand() -> ObjectBuilder {
    let about = format!(
        "What is forecast; `/v1/predictands` lists them. By default `{}`.",
        Predictand::default()
    );
    let indices = Predictand::indices().map(|index| index.to_string());
    text(&about, &any_of(indices.chain(["(rain|series):[^,]+".to_owned()])), "dmi")
}

pub fn method() -> ObjectBuilder {
    text(
        &format!("One of {}. By default that of the outlook.", method_names()),
        &method_name(),
        "blend",
    )
}

pub fn methods() -> ObjectBuilder {
    let about = format!("A list of {}. By default that of the outlook.", method_names());
    text(&about, &several(&method_name()), "blend,ridge")
}

const PROTOCOLS: &str = "`nested` (the default) and `retroactive` are out of sample; `paper`, \
                         `paper-70` and `paper-80` are in sample.";

pub fn protocol() -> ObjectBuilder {
    text(PROTOCOLS, &any_of(Protocol::ALL), "nested")
}

pub fn protocols() -> ObjectBuilder {
    text(&format!("A list. {PROTOCOLS}"), &several(&any_of(Protocol::ALL)), "nested,paper")
}

fn selection(about: &str, example: &str) -> ObjectBuilder {
    let season = season();
    text(about, &several(&format!("({MONTH}(-{MONTH})?|{season}(-{season})?)")), example)
}

pub fn inits() -> ObjectBuilder {
    selection(
        "The last observed months, as a list of numbers and of ranges that may wrap. By default all.",
        "2-4",
    )
}

pub fn targets() -> ObjectBuilder {
    selection(
        "Months and seasons, as a list with ranges that may wrap. By default all.",
        "5-11,OND",
    )
}

pub fn calendar_month() -> ObjectBuilder {
    text("The last observed month, by its number. By default 7.", MONTH, "7")
}

pub fn calendar_target() -> ObjectBuilder {
    let about = "A month or a season that ends 1 to 9 months after the init. By default OND.";
    text(about, &format!("({MONTH}|{})", season()), "OND")
}

pub fn month() -> ObjectBuilder {
    text("The last observed month.", &format!("[0-9]{{4}}-{MONTH}"), "2022-04")
}

pub fn years() -> ObjectBuilder {
    let about = "A year or a span, earliest first. Forecasts are chosen by the year of their init.";
    text(about, "[0-9]{4}(-[0-9]{4})?", "1982-2018")
}

fn number(about: &str, [low, high]: [f64; 2], example: f64) -> ObjectBuilder {
    let schema = ObjectBuilder::new().schema_type(Type::Number).description(Some(about));
    schema.minimum(Some(low)).maximum(Some(high)).examples([example])
}

pub fn threshold() -> ObjectBuilder {
    let about = "Where the event starts, in the predictand's units: from −5 to 5 °C for an index, \
                 and from 0 mm for rainfall.";
    ObjectBuilder::new().schema_type(Type::Number).description(Some(about)).examples([0.4])
}

pub fn side() -> ObjectBuilder {
    let about = "The side of the threshold on which the event lies. By default below a negative \
                 threshold, and above any other.";
    let schema = ObjectBuilder::new().schema_type(Type::String).description(Some(about));
    schema.enum_values(Some(Side::BOTH.map(Side::name)))
}

pub fn probability() -> ObjectBuilder {
    let about = "The rule fires when the event's probability exceeds this. By default 0.6.";
    number(about, [0.0, 1.0], 0.6)
}

fn count(about: &str, least: usize, most: usize) -> ObjectBuilder {
    let schema = ObjectBuilder::new().schema_type(Type::Integer).description(Some(about));
    schema.minimum(Some(least)).maximum(Some(most))
}

pub fn limit() -> ObjectBuilder {
    let about = format!(
        "Items on a page. By default {JSON_PAGE} in JSON ({ARCHIVE_PAGE} of the archive), and all in a file."
    );
    count(&about, 1, LARGEST_PAGE)
}

pub fn offset() -> ObjectBuilder {
    count("Items to skip.", 0, u32::MAX as usize)
}

fn formats(allowed: &[Format]) -> ObjectBuilder {
    let schema =
        ObjectBuilder::new().schema_type(Type::String).description(Some("By default `json`."));
    schema.enum_values(Some(allowed.iter().map(|format| format.name())))
}

pub fn table_formats() -> ObjectBuilder {
    formats(Format::TABULAR)
}

pub fn score_formats() -> ObjectBuilder {
    formats(Format::WITH_CHART)
}

pub fn hindcast_formats() -> ObjectBuilder {
    formats(Format::FORECASTS)
}

pub fn outlook_formats() -> ObjectBuilder {
    formats(Format::ALL)
}
