//! The scored set: saved chats as models write them, with planted faults, and clean files that look like them.
//!
//! Each is model-labelled. No file has a transcript's folder or name unless its scene gives it one.

use super::{findings, lay_out};

#[test]
fn the_faults_are_found_with_no_false_alarm() {
    let (mut faults, mut missed, mut false_alarms) = (0, Vec::new(), Vec::new());
    for case in include_str!("scored.scenes").split("=== ").skip(1) {
        let (title, scene) = case.split_once('\n').unwrap();
        let (project, planted) = lay_out(scene);
        let found = findings(&project.check(&[]));
        faults += planted.len();
        missed.extend(
            planted.iter().filter(|fault| !found.contains(fault)).map(|it| format!("{title}: {it:?}")),
        );
        false_alarms
            .extend(found.iter().filter(|it| !planted.contains(it)).map(|it| format!("{title}: {it:?}")));
    }
    println!("{} of {faults} faults found; missed {missed:#?}", faults - missed.len());
    assert_eq!(false_alarms, [""; 0]);
    missed.retain(|miss| !miss.contains("known to be missed"));
    assert_eq!(missed, [""; 0]);
    assert!(faults >= 40);
}
