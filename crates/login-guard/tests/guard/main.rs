//! The guard's promises. Most run three times: in process, on Redis, and on a three-node Cluster.
//! Set `REDIS_SERVER` to run them on another server program, such as `valkey-server`.

/// Runs each named `async fn(Backend)` as a test on every store.
macro_rules! on_every_store {
    ($($claim:ident),+ $(,)?) => {
        on_every_store!(@on in_process InProcess $($claim)+);
        on_every_store!(@on redis Redis $($claim)+);
        on_every_store!(@on cluster Cluster $($claim)+);
    };
    (@on $module:ident $backend:ident $($claim:ident)+) => {
        mod $module {
            $(#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn $claim() {
                super::$claim(crate::rig::Backend::$backend).await;
            })+
        }
    };
}

mod budgets;
mod in_process;
mod passwords;
mod properties;
mod rig;
mod server;
mod servers;
mod shared_store;
mod step_up;
mod success;
mod windows;
