//! Many copies of a few real sessions, each with ids of its own, so that no program can skip one as a repeat.

use std::fs;
use std::path::Path;

use regex::Regex;

use crate::Result;

/// Fills `folder/projects` with about that many bytes.
pub fn fill(originals: &Path, folder: &Path, bytes: u64) -> Result<()> {
    let uuid = Regex::new(r"\b[0-9a-f]{8}(-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12})")?;
    let id = Regex::new(r"\b(msg_|req_|toolu_)")?;
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(originals).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "jsonl" || extension == "json") {
            let name = path.strip_prefix(originals)?.to_string_lossy().into_owned();
            files.push((name, fs::read_to_string(&path)?));
        }
    }
    let size: usize = files.iter().map(|(_, text)| text.len()).sum();
    if size == 0 {
        return Err(format!("{} has no sessions to copy", originals.display()).into());
    }
    for copy in 0..bytes.div_ceil(size as u64) {
        let renumber = |text: &str| {
            let text = uuid.replace_all(text, format!("{copy:08x}$1"));
            id.replace_all(&text, format!("${{1}}{copy:x}x")).into_owned()
        };
        for (name, text) in &files {
            let path = folder.join(format!("projects/copy{copy}-{}", renumber(name)));
            path.parent().map(fs::create_dir_all).transpose()?;
            fs::write(path, renumber(text))?;
        }
    }
    Ok(())
}
