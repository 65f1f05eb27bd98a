use crate::app::App;

pub async fn run(_app: App) {}
