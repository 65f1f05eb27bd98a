//! The images in a page's schema.org data.

use std::collections::HashMap;

use serde_json::Value;

use crate::value::Link;

/// The `image` of each top-level or `@graph` node that is about the page's content.
pub(crate) fn images(json: &str) -> Vec<Link> {
    let Ok(document) = serde_json::from_str::<Value>(json) else { return Vec::new() };
    let nodes: Vec<_> = one_or_many(&document)
        .iter()
        .flat_map(|node| std::iter::once(node).chain(one_or_many(&node["@graph"])))
        .collect();
    // WordPress names an article's image by the `@id` of another node.
    let by_id: HashMap<_, _> = nodes.iter().filter_map(|&node| Some((node["@id"].as_str()?, node))).collect();
    let referenced = |image: &Value| address(by_id.get(image["@id"].as_str()?)?);
    let images = nodes.iter().filter(|node| !is_publisher(node)).flat_map(|node| one_or_many(&node["image"]));
    images.take(MAX_CANDIDATES).filter_map(|image| address(image).or_else(|| referenced(image))).collect()
}

/// Without it, thousands of references to one long URL would each be given a copy.
const MAX_CANDIDATES: usize = 32;

fn address(image: &Value) -> Option<Link> {
    [image, &image["url"], &image["contentUrl"]].into_iter().find_map(|value| Link::new(value.as_str()?))
}

/// The image of such a node is a logo or a portrait.
fn is_publisher(node: &Value) -> bool {
    let mut types = one_or_many(&node["@type"]).iter().filter_map(Value::as_str).map(str::to_ascii_lowercase);
    types.any(|name| {
        ["organization", "corporation", "person", "website"].iter().any(|kind| name.ends_with(kind))
    })
}

fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Array(values) => values,
        Value::Null => &[],
        value => std::slice::from_ref(value),
    }
}
