//! The login guard's routes. The caller checks the password; these say whether it may.

use std::net::IpAddr;

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use login_guard::{AccountName, Attempt, Decision, DeviceToken, StepUp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Service;
use super::problem::{Body, Problem};
use crate::metrics;

type Reply<T> = Result<Json<T>, Problem>;

pub fn routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new()
        .routes(routes!(attempt))
        .routes(routes!(succeed))
        .routes(routes!(prove_owner))
        .routes(routes!(report_invalid_code))
        .routes(routes!(unblock))
        .routes(routes!(account))
}

// Unknown fields are refused throughout: a misspelt `password_version` would leave old devices trusted.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewAttempt {
    /// The visitor's address, not your proxy's.
    #[schema(example = "203.0.113.7")]
    ip: String,
    /// As typed, whether or not it exists.
    #[schema(example = "alice")]
    account: String,
    /// From this visitor's device cookie. An invalid one is ignored.
    device_token: Option<String>,
    password_version: Option<PasswordVersion>,
    /// The ALTCHA payload that answers an earlier challenge. An invalid, late or used one is ignored.
    proof: Option<String>,
}

/// Unique to the account and changing with its password, such as the hash's salt. Device tokens are bound to it.
#[derive(Deserialize, ToSchema)]
#[serde(untagged, expecting = "it must be a string or an integer")]
enum PasswordVersion {
    Text(String),
    Number(i64),
}

#[derive(Default, Serialize, ToSchema)]
struct Verdict {
    #[schema(pattern = "^(allow|step_up|pair_blocked|ip_blocked)$")]
    decision: &'static str,
    /// The name as it was counted. Spellings that give the same one must be one account in your app.
    account: String,
    /// With `allow`: report it within ten minutes if the password is right. Never show it to the visitor.
    #[serde(skip_serializing_if = "Option::is_none")]
    ticket: Option<String>,
    /// With `step_up`: `{"kind": "challenge", "challenge": {…}}`, for the ALTCHA widget, or `{"kind": "owner_proof"}`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    step_up: Option<StepUp>,
    /// With `ip_blocked`: the seconds for `Retry-After`.
    #[serde(skip_serializing_if = "Option::is_none")]
    retry_after: Option<u64>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Success {
    ticket: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct OwnerProof {
    account: String,
    password_version: Option<PasswordVersion>,
}

#[derive(Serialize, ToSchema)]
struct Device {
    /// Keep it in an HttpOnly cookie, and send it with this visitor's later attempts.
    device_token: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct InvalidCode {
    #[schema(example = "203.0.113.7")]
    ip: String,
}

#[derive(Serialize, ToSchema)]
struct Source {
    /// If the address is blocked: the seconds for `Retry-After`.
    #[schema(required)]
    retry_after: Option<u64>,
}

/// At least one of the two.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Unblock {
    account: Option<String>,
    ip: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Standing {
    /// The account counter in the current window.
    attempts: u32,
    /// How much of the account's long-term budget is used.
    budget_used: u32,
}

/// Count an attempt, before checking its password
#[utoipa::path(post, path = "/v1/attempts", request_body = NewAttempt, responses(
    (status = OK, description = "Whether the password may be checked", body = Verdict),
    (status = "default", description = "An error", body = Problem),
))]
async fn attempt(
    State(Service { guard, .. }): State<Service>,
    Body(given): Body<NewAttempt>,
) -> Reply<Verdict> {
    let (address, account) = (address(&given.ip)?, name("account", &given.account)?);
    let version = PasswordVersion::text(given.password_version);
    let attempt = Attempt::new(address, &account).password_version(&version);
    let decision = guard
        .attempt(attempt.device_token(given.device_token.as_deref()).proof(given.proof.as_deref()))
        .await;
    metrics::count_sign_in(decision.name());
    let verdict =
        Verdict { decision: decision.name(), account: account.as_str().to_owned(), ..Verdict::default() };
    Ok(Json(match decision {
        Decision::Allow(permit) => Verdict { ticket: Some(guard.seal(permit.into_ticket())), ..verdict },
        Decision::StepUp(step_up) => Verdict { step_up: Some(step_up), ..verdict },
        Decision::PairBlocked => verdict,
        Decision::SourceBlocked { retry_after } => {
            Verdict { retry_after: Some(retry_after.as_secs()), ..verdict }
        }
    }))
}

/// Report that an attempt's password was right; without this it stays a failure
#[utoipa::path(post, path = "/v1/successes", request_body = Success, responses(
    (status = OK, description = "The attempt is refunded", body = Device),
    (status = "default", description = "An error; 400 for a forged, expired or used ticket", body = Problem),
))]
async fn succeed(State(service): State<Service>, Body(Success { ticket }): Body<Success>) -> Reply<Device> {
    let token =
        service.guard.succeed_sealed(&ticket).await.map_err(|error| Problem::bad_input("ticket", error))?;
    Ok(Json(token.into()))
}

/// Report a valid recovery code or link, which you have checked yourself
#[utoipa::path(post, path = "/v1/owner-proofs", request_body = OwnerProof, responses(
    (status = OK, description = "A token that skips every shared counter", body = Device),
    (status = "default", description = "An error", body = Problem),
))]
async fn prove_owner(State(service): State<Service>, Body(given): Body<OwnerProof>) -> Reply<Device> {
    let (account, version) =
        (name("account", &given.account)?, PasswordVersion::text(given.password_version));
    Ok(Json(service.guard.owner_proven(&account, &version).into()))
}

/// Charge an invalid recovery code or link to its address, and to no account
#[utoipa::path(post, path = "/v1/invalid-codes", request_body = InvalidCode, responses(
    (status = OK, description = "Whether the address is blocked", body = Source),
    (status = "default", description = "An error", body = Problem),
))]
async fn report_invalid_code(
    State(service): State<Service>,
    Body(given): Body<InvalidCode>,
) -> Reply<Source> {
    let wait = service.guard.invalid_code(address(&given.ip)?).await;
    Ok(Json(Source { retry_after: wait.map(|wait| wait.as_secs()) }))
}

/// Clear an account's counters, an address's, or with both given, also those of the pair
#[utoipa::path(post, path = "/v1/unblocks", request_body = Unblock, responses(
    (status = NO_CONTENT, description = "Cleared"),
    (status = "default", description = "An error; 503 while Redis is down", body = Problem),
))]
async fn unblock(State(service): State<Service>, Body(given): Body<Unblock>) -> Result<StatusCode, Problem> {
    let account = given.account.map(|typed| name("account", &typed)).transpose()?;
    let address = given.ip.as_deref().map(address).transpose()?;
    if account.is_none() && address.is_none() {
        return Err(Problem::bad_input("account", "give account, ip or both"));
    }
    let cleared = service.guard.unblock(account.as_ref(), address).await;
    cleared.map_err(|error| Problem::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", error))?;
    Ok(StatusCode::NO_CONTENT)
}

/// Read an account's counters, without changing them
#[utoipa::path(get, path = "/v1/accounts/{name}", params(("name" = String, Path)), responses(
    (status = OK, description = "The counters", body = Standing),
    (status = "default", description = "An error", body = Problem),
))]
async fn account(
    State(service): State<Service>,
    typed: Result<Path<String>, PathRejection>,
) -> Reply<Standing> {
    let Path(typed) = typed.map_err(|error| Problem::bad_input("name", error))?;
    let login_guard::Standing { attempts, budget_used } =
        service.guard.standing(&name("name", &typed)?).await;
    Ok(Json(Standing { attempts, budget_used }))
}

fn name(field: &str, typed: &str) -> Result<AccountName, Problem> {
    AccountName::parse(typed).map_err(|error| Problem::bad_input(field, error))
}

/// Servers report a link-local peer with its zone, as in `fe80::1%eth0`.
fn address(text: &str) -> Result<IpAddr, Problem> {
    let bare = text.split_once('%').filter(|(bare, _)| bare.contains(':')).map_or(text, |(bare, _zone)| bare);
    bare.trim()
        .parse()
        .map_err(|_| Problem::bad_input("ip", "it must be one IPv4 or IPv6 address, with no port"))
}

impl PasswordVersion {
    fn text(version: Option<Self>) -> String {
        match version {
            Some(Self::Text(text)) => text,
            Some(Self::Number(number)) => number.to_string(),
            None => String::new(),
        }
    }
}

impl From<DeviceToken> for Device {
    fn from(token: DeviceToken) -> Self {
        Self { device_token: token.as_str().to_owned() }
    }
}
