//! The guard from outside. Public and private addresses only ever reach the pure verdict, or a dialer that
//! records them and connects to a loopback server of the test's own.

mod connections;
mod limits;
mod network;
mod redirects;
mod verdicts;
