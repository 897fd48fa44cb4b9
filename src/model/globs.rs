//! `include` and `exclude`. As in `.gitignore`, a pattern with no `/` matches at any depth, and one that
//! matches a folder matches all that is in it.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::OnceLock;

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};

use crate::base::paths;
use crate::messages::{GlobFault, Result, ValueFault};

#[derive(Debug, Default)]
pub struct Globs(Vec<Pattern>);

#[derive(Debug)]
struct Pattern {
    base: PathBuf,
    /// The pattern names no folder to start from, so it also matches outside `base`.
    is_floating: bool,
    /// The pattern itself, and what lies under it.
    globs: [Glob; 2],
    /// Built on first use, because a hook walks no folder.
    matcher: OnceLock<GlobSet>,
}

impl Globs {
    pub fn add(&mut self, base: &Path, written: &str) -> Result<(), ValueFault> {
        let refusal = |cause: GlobFault| ValueFault::Glob { text: written.to_owned(), cause };
        if written.trim().is_empty() {
            return Err(refusal(GlobFault::Empty));
        }
        if written.starts_with('!') {
            return Err(refusal(GlobFault::Negated));
        }
        let slashed = written.replace(MAIN_SEPARATOR, "/");
        let trimmed = slashed.trim_end_matches('/');
        let (base, rest) = split_base(base, trimmed);
        let is_floating = trimmed.starts_with("**/") || (rest == trimmed && !trimmed.contains('/'));
        let rest = rest.strip_suffix("/**").unwrap_or(rest);
        let own = match rest {
            "" | "**" => "*".to_owned(),
            _ if is_floating && !rest.starts_with("**/") => format!("**/{rest}"),
            _ => rest.to_owned(),
        };
        let parse = |text: &str| {
            GlobBuilder::new(text)
                .literal_separator(true)
                .build()
                .map_err(|cause| refusal(GlobFault::Syntax { cause: cause.kind().to_string() }))
        };
        let globs = [parse(&own)?, parse(&format!("{own}/**"))?];
        self.0.push(Pattern { base, is_floating, globs, matcher: OnceLock::new() });
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `path`, met under the folder `top`, matches.
    pub fn matches(&self, path: &Path, top: &Path) -> bool {
        self.0.iter().any(|pattern| pattern.matches(path, top))
    }

    /// Like `matches`, but ignores patterns that match `top` itself, since the user named that folder.
    pub fn matches_below(&self, path: &Path, top: &Path) -> bool {
        self.0.iter().any(|pattern| pattern.matches(path, top) && !pattern.matches(top, top))
    }
}

/// Moves a leading `./`, `../`, `~/` or absolute folder from the pattern to its base.
fn split_base<'a>(base: &Path, pattern: &'a str) -> (PathBuf, &'a str) {
    let first = pattern.split('/').next().unwrap_or_default();
    if !matches!(first, "" | "." | ".." | "~") && !Path::new(pattern).is_absolute() {
        return (base.to_owned(), pattern);
    }
    let literal = &pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())];
    let cut = match literal.rfind('/') {
        _ if matches!(pattern.rsplit('/').next(), Some("." | "..")) => pattern.len(),
        Some(slash) => slash + 1,
        None => literal.len(),
    };
    let folder = paths::expand(base, Path::new(&pattern[..cut]));
    match pattern.strip_prefix('/') {
        // `/build` and `/tests/old` are anchored at the base, as in `.gitignore`.
        Some(anchored) if cut == 1 || !folder.is_dir() => (base.to_owned(), anchored),
        _ => (folder, &pattern[cut..]),
    }
}

impl Pattern {
    fn matches(&self, path: &Path, top: &Path) -> bool {
        let outside = || path.strip_prefix(top).ok().filter(|_| self.is_floating);
        let relative = path.strip_prefix(&self.base).ok().or_else(outside);
        relative.is_some_and(|relative| !relative.as_os_str().is_empty() && self.matcher().is_match(relative))
    }

    fn matcher(&self) -> &GlobSet {
        self.matcher.get_or_init(|| {
            let [own, under] = self.globs.clone();
            GlobSetBuilder::new().add(own).add(under).build().unwrap_or_default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, path: &str) -> bool {
        let base = paths::resolve(Path::new("/no-such/old/shop"));
        let mut globs = Globs::default();
        globs.add(&base, pattern).unwrap();
        globs.matches(&paths::resolve(&base.join(path)), &base)
    }

    #[test]
    fn patterns_read_as_in_gitignore() {
        for (pattern, path, expected) in [
            ("*.md", "a/b/c.md", true),
            ("notes/*.md", "notes/a.md", true),
            ("notes/*.md", "notes/june/a.md", false),
            ("notes/*.md", "a/notes/a.md", false),
            ("notes/**", "notes", true),
            ("notes/**", "a/notes/b.md", false),
            ("./notes/", "notes/june/a.md", true),
            ("./a.md", "b/a.md", false),
            ("/notes", "notes/a.md", true),
            ("old", "a/old/b.md", true),
            ("**/old/**", "a.md", false),
            ("../blog/*.md", "../blog/a.md", true),
            (".", "a/b.md", true),
        ] {
            assert_eq!(matches(pattern, path), expected, "{pattern} on {path}");
        }
    }

    #[test]
    fn a_pattern_that_cannot_work_is_refused() {
        for pattern in ["", "a[", "!keep.md"] {
            assert!(Globs::default().add(Path::new("."), pattern).is_err(), "{pattern}");
        }
    }
}
