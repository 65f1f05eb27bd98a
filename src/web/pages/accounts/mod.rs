//! Joining, signing in, recovery, one's own account, and the admin's pages on people and the guard.

mod account;
mod changes;
mod form;
mod guard;
mod joining;
mod people;
mod recovery;
mod secrets;
mod sign_in;

use axum::Router;

use crate::app::App;

pub fn routes() -> Router<App> {
    let all = [
        sign_in::routes(),
        joining::routes(),
        recovery::routes(),
        account::routes(),
        changes::routes(),
        people::routes(),
        guard::routes(),
    ];
    all.into_iter().fold(Router::new(), Router::merge)
}
