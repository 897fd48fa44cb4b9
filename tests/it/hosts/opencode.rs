//! OpenCode's database, exports and older files.

use std::path::Path;

use serde_json::Value;

use super::{BOTH_FAULTS, Cart, agents_in, files_under, rules_in};

const ROOT_ID: &str = "(SELECT id FROM session WHERE parent_id IS NULL ORDER BY id DESC LIMIT 1)";

fn exports(cart: &Cart) -> Vec<String> {
    files_under(&cart.source.join("export"))
        .iter()
        .map(|name| cart.read(Path::new("export").join(name)))
        .collect()
}

/// Lays the exports out as versions before 1.2 stored a session.
fn write_older_files(cart: &Cart) {
    let write = |kind: &str, owner: &Value, object: &Value| {
        let [owner, id] = [owner, &object["id"]].map(|text| text.as_str().unwrap());
        cart.project
            .file(cart.sessions.join(format!("storage/{kind}/{owner}/{id}.json")), format!("{object:#}"));
    };
    for export in exports(cart).iter().map(|text| text.parse::<Value>().unwrap()) {
        write("session", &export["info"]["projectID"], &export["info"]);
        for message in export["messages"].as_array().unwrap() {
            write("message", &export["info"]["id"], &message["info"]);
            message["parts"]
                .as_array()
                .unwrap()
                .iter()
                .for_each(|part| write("part", &message["info"]["id"], part));
        }
    }
}

fn fingerprints(cart: &Cart, args: &[&str]) -> Vec<String> {
    let report = cart.run(args).exits(1).json();
    assert_eq!(report["summary"]["transcripts"], 1, "{args:?}");
    let mut found =
        Vec::from_iter(report["findings"].as_array().unwrap().iter().map(|it| it["fingerprint"].to_string()));
    found.sort();
    found
}

#[test]
fn a_session_counts_once_and_has_the_same_findings_in_every_store() {
    let cart = Cart::new("opencode");
    let expected = fingerprints(&cart, &["audit"]);
    for (index, export) in exports(&cart).iter().enumerate() {
        cart.project.file(format!("sessions/{index}.json"), export);
    }
    assert_eq!(fingerprints(&cart, &["check", "sessions"]), expected);
    write_older_files(&cart);
    assert_eq!(fingerprints(&cart, &["check", "sessions", cart.sessions.to_str().unwrap()]), expected);
    std::fs::remove_file(&cart.root).unwrap();
    assert_eq!(fingerprints(&cart, &["audit"]), expected);
}

#[test]
fn a_finding_names_its_session_and_quotes_the_words() {
    let cart = Cart::new("opencode");
    let id: String = cart.database().query_row(&format!("SELECT {ROOT_ID}"), [], |row| row.get(0)).unwrap();
    for format in ["pretty", "concise", "json", "github"] {
        let run = cart.project.run(&["check", cart.root.to_str().unwrap(), "--format", format]);
        run.exits(1).prints(&id).prints("[P9-ACCEPT] P8-cart passed.");
    }
}

#[test]
fn the_wal_of_a_running_program_is_read_and_a_closed_database_gets_no_files() {
    let cart = Cart::new("opencode");
    let running = cart.database();
    let signal =
        r"UPDATE part SET data = replace(data, 'passed.', 'passed.\n[TEARDOWN] p8-cart | reason: done')";
    running
        .execute_batch(&format!("PRAGMA journal_mode = WAL; {signal}; BEGIN IMMEDIATE; DELETE FROM part;"))
        .unwrap();
    assert_eq!(cart.rules(&["audit"]), ["recursive-dispatch"]);
    drop(running);
    assert_eq!(cart.rules(&["audit"]), ["recursive-dispatch"]);
    assert_eq!(files_under(&cart.sessions), [Path::new("opencode.db")]);
}

#[test]
fn a_database_that_cannot_be_read_is_named_and_hides_no_other_finding() {
    let cart = Cart::new("opencode");
    let (other, sound) = (cart.sessions.join("opencode-beta.db"), std::fs::read(&cart.root).unwrap());
    let fails = |cause: &str| {
        let run = cart.run(&["audit"]).exits(2).complains("opencode-beta.db").complains(cause);
        assert_eq!(rules_in(&run), BOTH_FAULTS);
    };
    let changed = |statements: &str| {
        let connection = rusqlite::Connection::open(cart.project.file(&other, &sound).path(&other)).unwrap();
        connection.execute_batch(statements).unwrap();
        connection
    };
    cart.project.file(&other, &sound[..sound.len() / 2]);
    fails("damaged");
    changed("ALTER TABLE session RENAME COLUMN parent_id TO parent");
    fails("newer");
    changed("ALTER TABLE message RENAME TO account; CREATE VIEW message AS SELECT * FROM account");
    fails("not those of a known version");
    let _held = changed("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; DELETE FROM part");
    fails("locked");
}

#[test]
fn a_bad_row_is_named_and_the_rest_is_read() {
    let cart = Cart::new("opencode");
    let copy =
        "INSERT INTO part SELECT 'prt_torn', message_id, session_id, 0, 0, '{\"type\":' FROM part LIMIT 1";
    cart.database().execute_batch(copy).unwrap();
    assert_eq!(rules_in(&cart.run(&["audit"]).exits(2).complains("prt_torn")), BOTH_FAULTS);
}

#[test]
fn a_signal_in_a_fork_releases_the_agent_of_the_original() {
    let cart = Cart::new("opencode");
    let fork = format!(
        r"INSERT INTO message SELECT id || 'f', 'ses_0', time_created, time_updated, data FROM message WHERE session_id = {ROOT_ID};
        INSERT INTO part SELECT id || 'f', message_id || 'f', 'ses_0', 0, 0,
            replace(data, 'passed.', 'passed.\n[TEARDOWN] p8-cart | reason: done') FROM part WHERE session_id = {ROOT_ID};
        INSERT INTO session (id, project_id, slug, directory, title, version, time_created, time_updated)
            SELECT 'ses_0', project_id, slug, directory, title, version, time_created, time_updated FROM session WHERE id = {ROOT_ID}"
    );
    cart.database().execute_batch(&fork).unwrap();
    assert_eq!(agents_in(cart.run(&["tree"]), &["state"]), ["released", "returned", "returned"]);
}

#[test]
fn an_aborted_agent_is_released_and_a_killed_one_is_abandoned() {
    let cart = Cart::new("opencode");
    let cut = "DELETE FROM message WHERE data ->> '$.finish' = 'stop';
        UPDATE message SET data = json_remove(data, '$.finish', '$.time.completed');
        UPDATE part SET data = json_set(data, '$.state.status', 'running') WHERE data ->> '$.type' = 'tool'";
    cart.database().execute_batch(cut).unwrap();
    assert_eq!(agents_in(cart.run(&["tree"]), &["state"]), ["running"; 3]);
    assert!(cart.rules(&["audit", "--ceiling", "1h"]).contains(&"abandoned-agent".into()));
    let abort = "UPDATE message SET data = json_set(data, '$.error.name', 'MessageAbortedError')";
    cart.database().execute_batch(abort).unwrap();
    assert_eq!(agents_in(cart.run(&["tree"]), &["state"])[..2], ["released"; 2]);
}
