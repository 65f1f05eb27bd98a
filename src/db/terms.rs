//! The search index: which articles hold which terms. FTS5 on SQLite, a GIN index on PostgreSQL.
//!
//! Neither database splits or folds text, and neither keeps positions. Terms arrive ready-made,
//! holding only letters and digits.

use super::{ArticleId, Connection, Dialect, Query, Transaction};
use crate::{Result, params};

pub(super) const SQLITE_SCHEMA: &str = "
    CREATE VIRTUAL TABLE article_terms USING fts5(
        terms, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii');
    CREATE TRIGGER article_terms_follow AFTER DELETE ON articles
    BEGIN DELETE FROM article_terms WHERE rowid = old.id; END";

pub(super) const POSTGRES_SCHEMA: &str = "
    CREATE TABLE article_terms (
        rowid BIGINT PRIMARY KEY REFERENCES articles ON DELETE CASCADE, terms TSVECTOR NOT NULL);
    CREATE INDEX article_terms_index ON article_terms USING GIN (terms)";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    Whole(String),
    Prefix(String),
}

/// `terms` are separated by single spaces.
pub fn add(tx: &Transaction, article: ArticleId, terms: &str) -> Result<()> {
    let sql = match tx.dialect() {
        Dialect::Sqlite => "INSERT INTO article_terms (rowid, terms) VALUES (?1, ?2)",
        Dialect::Postgres => {
            "INSERT INTO article_terms (rowid, terms) VALUES (?1, array_to_tsvector(string_to_array(?2, ' ')))"
        }
    };
    tx.execute(sql, params![article, terms]).map(drop)
}

pub fn remove(tx: &Transaction, article: ArticleId) -> Result<()> {
    tx.execute("DELETE FROM article_terms WHERE rowid = ?1", params![article]).map(drop)
}

/// A `SELECT` of the ids of the articles that hold all of `terms`.
pub fn select_holding(db: &Connection, query: &mut Query, terms: &[Term]) -> String {
    let (quote, prefix, and) = match db.dialect() {
        Dialect::Sqlite => ('"', "*", " AND "),
        Dialect::Postgres => ('\'', ":*", " & "),
    };
    let quoted = terms.iter().map(|term| match term {
        Term::Whole(text) => format!("{quote}{text}{quote}"),
        Term::Prefix(text) => format!("{quote}{text}{quote}{prefix}"),
    });
    let wanted = query.bind(quoted.collect::<Vec<_>>().join(and));
    match db.dialect() {
        Dialect::Sqlite => format!("SELECT rowid FROM article_terms WHERE article_terms MATCH {wanted}"),
        Dialect::Postgres => {
            format!("SELECT rowid FROM article_terms WHERE terms @@ CAST({wanted} AS TEXT)::TSQUERY")
        }
    }
}
