//! The API's reference, rendered from its OpenAPI description.

use maud::{Markup, html};
use serde_json::Value;

use super::{Page, Section, parts};

pub fn reference(description: &Value) -> Page {
    let operations = || {
        let paths = entries(&description["paths"]);
        paths.flat_map(|(path, item)| {
            entries(item).map(move |(method, about)| (method, path, about))
        })
    };
    let tagged = |tag: &Value| {
        operations().filter(|(_, _, about)| about["tags"][0] == tag["name"]).collect::<Vec<_>>()
    };
    let index = items(&description["tags"]).flat_map(tagged).map(|(method, path, about)| {
        html! { tr {
            th scope="row" { a href={ "#" (text(&about["operationId"])) } { code { (method.to_uppercase()) " " (path) } } }
            td.wraps { (text(&about["summary"])) }
        } }
    });
    let body = html! {
        section.lead { h1 { "API reference" } (prose(&description["info"]["description"])) }
        (parts::table(&["Request", "Reply"], index))
        @for tag in items(&description["tags"]) {
            h2 { (text(&tag["name"])) }
            @for (method, path, about) in tagged(tag) { (operation(method, path, about)) }
        }
        h2 { "Types" }
        @for (name, schema) in entries(&description["components"]["schemas"]) {
            section.card.reference #(name) { h3 { (name) } (prose(&schema["description"])) (fields(schema)) }
        }
    };
    Page::new(Section::API, "API reference", "/docs").with_body(body)
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

/// A string without its quotes, and anything else as JSON.
fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Descriptions use no more of Markdown than paragraphs and code spans.
fn prose(markdown: &Value) -> Markup {
    html! {
        @for paragraph in text(markdown).split("\n\n").filter(|paragraph| !paragraph.is_empty()) {
            p { @for (at, part) in paragraph.split('`').enumerate() { @if at % 2 == 1 { code { (part) } } @else { (part) } } }
        }
    }
}

fn operation(method: &str, path: &str, about: &Value) -> Markup {
    let parameter = |parameter: &Value| {
        let described = [parameter, &parameter["schema"]].map(|it| &it["description"]);
        field(
            &text(&parameter["name"]),
            &parameter["schema"],
            described.into_iter().find(|it| it.is_string()),
        )
    };
    let (answers, others): (Vec<_>, Vec<_>) =
        entries(&about["responses"]).partition(|(status, _)| status.starts_with('2'));
    let request = &about["requestBody"]["content"]["application/json"]["schema"];
    html! {
        section.card.reference #(text(&about["operationId"])) {
            h3 { code { (method.to_uppercase()) " " (path) } }
            p { b { (text(&about["summary"])) "." } @if method == "get" && !path.contains('{') { " " a href=(path) { "Try it" } } }
            (prose(&about["description"]))
            @if items(&about["parameters"]).next().is_some() {
                (parts::table(&["Parameter", "Type", "Meaning"], items(&about["parameters"]).map(parameter)))
            }
            @if !request.is_null() { p { "Send " (kind(request)) " with the bearer token." } }
            @for (status, answer) in answers {
                @for (_, content) in entries(&answer["content"]).filter(|(_, it)| it["schema"].is_object()) {
                    p { "Answers " (status) " with " (kind(&content["schema"])) "." }
                }
            }
            details {
                summary { "Other answers" }
                @for (status, answer) in others { (prose(&format!("`{status}` {}.", text(&answer["description"])).into())) }
            }
        }
    }
}

fn fields(schema: &Value) -> Markup {
    let pieces = || items(&schema["allOf"]).chain([schema]);
    let own = || pieces().flat_map(|piece| entries(&piece["properties"]));
    html! {
        @for piece in pieces().filter(|piece| piece["$ref"].is_string()) { p { "It has every field of " (kind(piece)) "." } }
        @if schema["enum"].is_array() { p { (kind(schema)) } }
        @if own().next().is_some() {
            (parts::table(&["Field", "Type", "Meaning"], own().map(|(name, schema)| field(name, schema, None))))
        }
    }
}

fn field(name: &str, schema: &Value, described: Option<&Value>) -> Markup {
    let choices = items(&schema["oneOf"]).chain([schema]).map(|choice| &choice["description"]);
    let example = [&schema["example"], &schema["examples"][0]].into_iter().find(|it| !it.is_null());
    html! { tr {
        th scope="row" { code { (name) } }
        td.kind { (kind(schema)) }
        td.wraps {
            @for description in described.into_iter().chain(choices).filter(|it| it.is_string()).take(1) { (prose(description)) }
            @if let Some(example) = example { p { small { "Such as " } code { (text(example)) } } }
        }
    } }
}

fn kind(schema: &Value) -> Markup {
    let either = |choices: Vec<Markup>| html! { @for (at, choice) in choices.iter().enumerate() { @if at > 0 { " or " } (choice) } };
    let named = |name: &Value| match name.as_str() {
        Some("array") => html! { "list of " (kind(&schema["items"])) },
        _ => html! { (text(name)) },
    };
    if let Some(name) = schema["$ref"].as_str().and_then(|address| address.rsplit('/').next()) {
        html! { a href={ "#" (name) } { (name) } }
    } else if schema["oneOf"].is_array() {
        either(items(&schema["oneOf"]).map(kind).collect())
    } else if schema["enum"].is_array() {
        either(items(&schema["enum"]).map(|value| html! { code { (text(value)) } }).collect())
    } else if schema["type"].is_array() {
        either(items(&schema["type"]).map(named).collect())
    } else {
        html! {
            (named(&schema["type"]))
            @if schema["maximum"].is_number() { ", " (text(&schema["minimum"])) " to " (text(&schema["maximum"])) }
        }
    }
}
