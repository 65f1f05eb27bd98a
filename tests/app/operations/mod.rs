//! Running it: commands, backups, several nodes and faults.

mod backup;
mod serving;
