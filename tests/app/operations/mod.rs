//! Running it: commands, backups, several nodes and faults.

mod backup;
mod faults;
mod newsroom;
mod nodes;
mod serving;
