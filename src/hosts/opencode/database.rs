//! Reads OpenCode's SQLite database, and never writes to it.
//!
//! The file also holds the user's credentials. The statements here name only the tables of sessions.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags};

use super::messages::OpenCodeFault;
use super::session::{SessionInfo, from_millis};
use crate::base::paths;
use crate::base::time::Time;
use crate::input::Source;
use crate::messages::{Error, Result};

pub const MAGIC: &[u8] = b"SQLite format 3\0";
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);

const SESSIONS: &str = "
    SELECT id, parent_id, title, directory, time_updated,
        (SELECT CASE WHEN json_valid(data) THEN data ->> '$.time.created' END
         FROM message WHERE session_id = session.id ORDER BY time_created, id LIMIT 1),
        (SELECT max(time_created) FROM message WHERE session_id = session.id)
    FROM session ORDER BY time_created, id";
const MESSAGES: &str =
    "SELECT id, time_updated, data FROM message WHERE session_id = ? ORDER BY time_created, id";
const PARTS: &str = "SELECT id, time_updated, data FROM part WHERE message_id = ? ORDER BY id";
const NEWER_MESSAGES: &str = "SELECT 1 FROM session_message WHERE session_id = ?";

pub struct Database {
    pub path: Arc<Path>,
    /// The content of one that is staged, piped or compressed.
    bytes: Option<Vec<u8>>,
    /// Opening reads the whole schema, so connections are kept. Each notes whether it reads the WAL.
    idle: Mutex<Vec<(Connection, bool)>>,
}

/// A message, or a part of the message before it.
pub struct TableRow<'a> {
    pub is_part: bool,
    pub id: &'a str,
    pub updated: Option<Time>,
    pub data: &'a str,
}

impl Database {
    pub fn new(source: &Source, mut bytes: Option<Vec<u8>>) -> Self {
        // These two bytes ask for a WAL, which a database in memory cannot have.
        bytes.as_mut().and_then(|bytes| bytes.get_mut(18..20)).into_iter().for_each(|mode| mode.fill(1));
        Self { path: source.path.clone(), bytes, idle: Mutex::default() }
    }

    pub fn sessions(&self) -> Result<Vec<SessionInfo>> {
        self.with_connection(|connection| {
            let mut statement = connection.prepare(SESSIONS)?;
            let sessions = statement.query_map([], |row| {
                let text = |column| row.get::<_, String>(column).unwrap_or_default();
                let time = |column| row.get(column).ok().and_then(from_millis);
                Ok(SessionInfo {
                    id: text(0),
                    parent: text(1),
                    title: text(2),
                    directory: text(3),
                    updated: time(4).max(time(6)),
                    first_message: time(5),
                })
            })?;
            sessions.collect()
        })
    }

    /// Visits each message of a session, and after each its parts.
    pub fn each_row(&self, session: &str, mut visit: impl FnMut(TableRow<'_>)) -> Result<()> {
        let mut visit = |row: &rusqlite::Row<'_>, is_part| {
            let text = |column| {
                row.get_ref(column).map(|value| String::from_utf8_lossy(value.as_bytes().unwrap_or_default()))
            };
            visit(TableRow {
                is_part,
                id: &text(0)?,
                updated: row.get(1).ok().and_then(from_millis),
                data: &text(2)?,
            });
            Ok::<_, rusqlite::Error>(())
        };
        let is_newer = self.with_connection(|connection| {
            let (mut messages, mut parts) =
                (connection.prepare_cached(MESSAGES)?, connection.prepare_cached(PARTS)?);
            // While this statement is open, every read sees the database as it was at one moment.
            let (mut messages, mut is_empty) = (messages.query([session])?, true);
            while let Some(message) = messages.next()? {
                is_empty = false;
                visit(message, false)?;
                let mut parts = parts.query([message.get::<_, rusqlite::types::Value>(0)?])?;
                while let Some(part) = parts.next()? {
                    visit(part, true)?;
                }
            }
            Ok(is_empty
                && connection
                    .prepare(NEWER_MESSAGES)
                    .and_then(|mut newer| newer.exists([session]))
                    .unwrap_or(false))
        })?;
        if is_newer { Err(Error::at(&self.path, OpenCodeFault::NewerMessages)) } else { Ok(()) }
    }

    fn with_connection<T>(&self, read: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let has_wal = self.bytes.is_none() && self.wal().exists();
        let kept = idle().pop().filter(|(_, reads_wal)| *reads_wal == has_wal);
        let outcome = kept.map_or_else(|| self.open(has_wal), |(connection, _)| Ok(connection)).and_then(
            |connection| {
                let value = read(&connection)?;
                idle().push((connection, has_wal));
                Ok(value)
            },
        );
        outcome.map_err(|cause| Error::at(&self.path, fault(&cause)))
    }

    /// SQLite keeps it beside the file that a link leads to.
    fn wal(&self) -> PathBuf {
        let mut name =
            dunce::canonicalize(&self.path).unwrap_or_else(|_| self.path.to_path_buf()).into_os_string();
        name.push("-wal");
        name.into()
    }

    fn open(&self, has_wal: bool) -> rusqlite::Result<Connection> {
        let connection = if let Some(bytes) = &self.bytes {
            let mut connection = Connection::open_in_memory()?;
            connection.deserialize_read_exact(MAIN_DB, &bytes[..], bytes.len(), true)?;
            connection
        } else {
            // With no WAL nobody has it open. Unless it is called immutable, SQLite would leave two files beside it.
            let path = paths::with_slashes(&self.path);
            let uri =
                format!("file:{}?immutable={}", percent_encode(path.as_bytes(), NON_ALPHANUMERIC), !has_wal);
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
                | OpenFlags::SQLITE_OPEN_URI
                | OpenFlags::SQLITE_OPEN_NO_MUTEX;
            Connection::open_with_flags(uri, flags)?
        };
        connection.busy_timeout(BUSY_TIMEOUT)?;
        // A view in a table's place could read any other table, or never end.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
        Ok(connection)
    }
}

fn fault(error: &rusqlite::Error) -> OpenCodeFault {
    let cause = error.to_string();
    match (error, error.sqlite_error_code()) {
        (_, Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked)) => OpenCodeFault::Locked,
        (_, Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)) => OpenCodeFault::Damaged { cause },
        (rusqlite::Error::SqlInputError { msg, .. }, _) => OpenCodeFault::OtherLayout { cause: msg.clone() },
        (_, Some(ErrorCode::Unknown)) => OpenCodeFault::OtherLayout { cause },
        _ => OpenCodeFault::Unreadable { cause },
    }
}
