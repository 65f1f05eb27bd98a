//! Row ids, each a type of its own so that one cannot be passed for another. None is ever reused.

use std::error::Error;
use std::fmt;

use rusqlite::types::{Assign, FromSqlResult, ValueRef};
use tokio_postgres::types::{self as postgres, IsNull, Type};

macro_rules! ids {
    ($($name:ident),+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
        pub struct $name(pub i64);

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }

        impl rusqlite::ToSql for $name {
            fn to_sql(&self, place: Assign) -> rusqlite::Result<()> {
                place.assign_int(self.0)
            }
        }

        impl rusqlite::types::FromSql for $name {
            fn column_result(value: ValueRef) -> FromSqlResult<Self> {
                value.as_i64().map(Self)
            }
        }

        impl postgres::ToSql for $name {
            fn to_sql(&self, kind: &Type, out: &mut bytes::BytesMut) -> Result<IsNull, Box<dyn Error + Send + Sync>> {
                postgres::ToSql::to_sql(&self.0, kind, out)
            }
            postgres::accepts!(INT8);
            postgres::to_sql_checked!();
        }

        impl postgres::FromSql<'_> for $name {
            fn from_sql(kind: &Type, raw: &[u8]) -> Result<Self, Box<dyn Error + Send + Sync>> {
                <i64 as postgres::FromSql>::from_sql(kind, raw).map(Self)
            }
            postgres::accepts!(INT8);
        }
    )+};
}

ids!(UserId, FeedId, ArticleId);
