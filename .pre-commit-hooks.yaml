# Neither hook takes file names: rules span files, and an agent expires with no file changing.
- id: teardown
  name: teardown
  description: Finds sub-agents that were dispatched and never released or cleaned up.
  entry: teardown check
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

# Manual only, and to be run with --all-files. Otherwise pre-commit stashes unstaged work first, and a fix would
# act on that old view.
- id: teardown-fix
  name: teardown --fix
  description: Applies the safe fixes to the data directory.
  entry: teardown check --fix
  language: rust
  pass_filenames: false
  always_run: true
  stages: [manual]
  minimum_pre_commit_version: 3.2.0
