//! One's own account, and for admins, people and the login guard.

mod admin;
mod own;

use utoipa_axum::router::OpenApiRouter;

use crate::app::App;

pub fn routes() -> OpenApiRouter<App> {
    own::routes().merge(admin::routes())
}
