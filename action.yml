name: teardown
description: Fail the job when AI coding agents have left sub-agents unreleased, stale or nested too deep.
branding:
  icon: trash-2
  color: orange

inputs:
  paths:
    description: Files and folders to check, one a line.
    default: .
  args:
    description: More flags for `teardown check`, separated by spaces.
    default: ""
  require-input:
    description: Fail when there is nothing to check.
    default: "true"
  sarif-file:
    description: Write SARIF to this file, in place of annotations.
    default: ""

runs:
  using: composite
  steps:
    - name: Identify the source
      id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock src rules hooks examples -type f | LC_ALL=C sort |
          while IFS= read -r file; do echo "$file" && cat "$file"; done | git hash-object --stdin)
        echo "hash=$hash" >>"$GITHUB_OUTPUT"

    - name: Restore the program
      id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/teardown
        key: teardown-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - name: Build the program
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # From its own folder, so that the checked project's rust-toolchain.toml does not choose the compiler.
      run: |
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --path . --root "$RUNNER_TEMP/teardown"

    # Saved before the check, since a job that fails saves no cache at its end.
    - name: Save the program
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/teardown
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Check
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_REQUIRE_INPUT: ${{ inputs.require-input }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        if [ "$(git rev-parse --is-shallow-repository 2>/dev/null)" = true ]; then
          echo "::notice title=teardown::A shallow clone hides stale state files. Check out with fetch-depth: 0."
        fi
        command=("$RUNNER_TEMP/teardown/bin/teardown" check)
        if [ -n "$INPUT_SARIF_FILE" ]; then
          command+=(--format sarif --output "$INPUT_SARIF_FILE")
        else
          command+=(--format github)
        fi
        if [ "$INPUT_REQUIRE_INPUT" != false ]; then command+=(--require-input); fi
        # Split into words, and leave the globs among them to teardown.
        set -o noglob
        for word in $INPUT_ARGS; do command+=("$word"); done
        command+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then command+=("$path"); fi
        done <<<"$INPUT_PATHS"
        "${command[@]}"
