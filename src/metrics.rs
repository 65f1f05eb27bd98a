//! What this process has done, in Prometheus's text format.

use std::sync::LazyLock;
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Label values are fixed words or route patterns, never anything that a visitor chose.
type Label<Value = &'static str> = [(&'static str, Value); 1];

static SIGN_IN_DECISIONS: LazyLock<Family<Label, Counter>> = LazyLock::new(Family::default);
static FETCH_REFUSALS: LazyLock<Family<Label, Counter>> = LazyLock::new(Family::default);
static REQUEST_SECONDS: LazyLock<Family<Label<String>, Histogram>> =
    LazyLock::new(|| Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.0005, 4.0, 8))));

pub fn count_sign_in(decision: &'static str) {
    SIGN_IN_DECISIONS.get_or_create(&[("decision", decision)]).inc();
}

pub fn count_fetch_refusal(stage: &'static str) {
    FETCH_REFUSALS.get_or_create(&[("stage", stage)]).inc();
}

pub fn time_request(route: &str, took: Duration) {
    REQUEST_SECONDS.get_or_create(&[("route", route.to_owned())]).observe(took.as_secs_f64());
}

/// `queues` gives each queue's name and how much waits in it.
pub fn report(queues: &[(&'static str, i64)]) -> String {
    let waiting = Family::<Label, Gauge>::default();
    for (queue, length) in queues {
        waiting.get_or_create(&[("queue", queue)]).set(*length);
    }
    let mut registry = Registry::with_prefix("kawaraban");
    registry.register("sign_in_decisions", "Decisions of the login guard", SIGN_IN_DECISIONS.clone());
    registry.register("fetch_refusals", "Requests that the fetch guard refused", FETCH_REFUSALS.clone());
    registry.register("request_seconds", "Time taken to answer a request", REQUEST_SECONDS.clone());
    registry.register("queue_length", "Work that is waiting, across all nodes", waiting);
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &registry).expect("writing to a string cannot fail");
    text
}
