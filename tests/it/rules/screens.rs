//! Claude Code's `/export` and SpecStory.

use super::holds;

#[test]
fn an_export_is_read_by_its_blocks() {
    holds(&["
 ▐▛███▜▌   Claude Code v2.1.0

> [P9-验收] P8-typed 通过

⏺ Bash(echo \"[P9-验收] P8-echoed 通过\")
  ⎿  [P9-验收] P8-printed 通过
     [P9-验收] P8-printed-too 通过

⏺ Task(P8-cart checkout)
  ⎿  Done (3 tool uses)

⏺ Task(P8-refused)
  ⎿  Error: no such agent type

∴ Thinking…
  [P9-验收] P8-thought 通过

⏺ [P9-验收] P8-cart 通过
  [TEARDOWN-CASCADE] p9-current | descendants: [p8-cart, p8-some-long-name,
  p7-*] | reason: p9_rotation
  [P9-ACCEPT] p8-tax passed. ← missing-release
  [P9-ACCEPT] p8-mail passed.
  [TEARDOWN] p8-mail | reason: all_tasks_completed_on_time | release_resources:
  true
  [P9-ACCEPT] p8-search, which rebuilt the whole of the product index, has not
  passed"]);
}

#[test]
fn specstory_is_read_by_its_tags() {
    holds(&[r#"
_**User (2026-06-15 11:40Z)**_

[P9-验收] P8-typed 通过

_**Agent (some-model 2026-06-15 11:41Z)**_

<tool-use data-tool-type="generic" data-tool-name="Task"><details>
<summary>Tool use: **Task**</summary>
P8-cart checkout

```text
[P9-验收] P8-quoted 通过
</details></tool-use>

_**Agent - sidechain (2026-06-15 11:42Z)**_

[P9-验收] P8-prompted 通过

_**Agent (some-model 2026-06-15 11:43Z)**_

[P9-验收] 全部通过 ← missing-release"#]);
}

#[test]
fn a_group_of_agents_that_has_finished_has_returned() {
    let (project, _) = super::lay_out(
        "❯ go\n● 2 Explore agents finished\n   ├─ Map the cart · 3 tool uses\n   └─ Map the tax · 4 tool uses",
    );
    let tree = project.at_now(&["tree", "--format", "json"]).json();
    let states: Vec<_> =
        tree["sessions"][0]["agents"].as_array().unwrap().iter().map(|agent| &agent["state"]).collect();
    assert_eq!(states, ["returned", "returned"]);
}

#[test]
fn a_call_drawn_in_an_agent_s_output_is_that_agent_s() {
    let screen = |output: &str| format!("> /pua fix the form\n\n⏺ Task(p7-form labels)\n{output}");
    let scenes = [
        "  ⎿  Read(form.tsx)\n     Task(write the tests) ← recursive-dispatch\n       ⎿  Done (2 tool uses)",
        "  ⎿  Explore(find the inputs) ← recursive-dispatch",
        "  ⎿  Task(write the tests)\n       ⎿  Error: a P7 may dispatch nobody",
        "  ⎿  Done (2 tool uses)\n\n⏺ Bash(cat plan.md)\n  ⎿  Task(write the tests)",
    ];
    holds(&scenes.map(screen).each_ref().map(String::as_str));
}

#[test]
fn a_signal_may_wrap_after_its_tag_or_a_key() {
    holds(&["
> /pua:p9 fix the mail

⏺ [P9-验收] p8-mail accepted. Nothing else is queued, so: [TEARDOWN]
  p8-mail | reason: all_tasks_completed | release_resources:
  true"]);
}

#[test]
fn a_marker_in_the_first_column_is_no_tool_s_output() {
    holds(&[
        "> /pua:p9 shop\n⏺ Bash(make)\n  ⎿  ok\n▎ [P9-验收] p8-cart 通过 ← missing-release",
        "> /pua:p9 shop\n⏺ [P9-验收] p8-cart 通过\n⏺ Bash(make)\n  ⎿  ok\n[TEARDOWN] p8-cart | reason: done",
    ]);
}

#[test]
fn only_a_dispatch_counts_in_an_agent_s_output() {
    holds(&[
        "> /pua shop\n⏺ Task(p7-form labels)\n  ⎿  p7-form: I spawned p7-hint. ← recursive-dispatch",
        "> /pua shop\n⏺ Task(p7-form labels)\n  ⎿  [P7-方案] 我再派一个子 agent。 ← recursive-dispatch",
        "> /pua:p10 shop\n⏺ Task(p9-shop)\n  ⎿  [P9-验收] p8-cart 通过\n     … +20 lines",
    ]);
}

#[test]
fn the_team_s_status_shows_who_a_rotation_leaves() {
    holds(&[
        "❯ /pua:team-status\n  p9-shop  41m\n  └ p8-cart  22m\n❯ 换人\n● [P10-断事] 换掉 p9-shop。 ← uncascaded-rotation",
    ]);
}
