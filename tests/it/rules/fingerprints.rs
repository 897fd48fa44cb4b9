//! Users keep fingerprints in logs and baselines, so no pinned value may change.
//!
//! A pin is a scene's mark with its fingerprint: `← rule=fingerprint`.

use super::lay_out;
use crate::project::{PROGRAM, Project, Run};

const TEXT: &str = r#"
[P9-验收] P8-cart、P8-tax 通过 ← missing-release=b23afbc31663b3c7cb86339269bce989 missing-release=949a891c5f8571adafcc21c42c80fcb9
2026-06-15T11:40:00Z P9: **[P9-ACCEPT]** P8_Mail passed. ← missing-release=de700621b152d077d4382f78893ea175
[P9-验收]
| Agent | 结果 |
|---|---|
| P8-menu | 通过 | ← missing-release=ede96168f3bbc274f88b2c07243af88f

[TEARDOWN] p8-help ← malformed-signal=2bfc573542060023014c0d134ff9c53d
[TEARDOWN] p8-help ← malformed-signal=49c46039f36ccc7071163073136143bf
[TEARDOWN] p8-feed | reason: done
[REASSIGN] p8-feed | next_task: T-2 ← use-after-teardown=3d41c672e07c9ddc9b678dcaf65c250b
dispatch_task p8-blog
p8-blog: dispatch_task p7-posts
p7-posts: dispatch_task(agent_id="tags") ← recursive-dispatch=d822a8c379cf71170e564feb73eab26b
p7-posts: [TEARDOWN] p8-blog | reason: done ← upward-teardown=bba221bbdea0e628c85c1e4c6e9b4fc2
# transcripts/rotation.md
P10: dispatch_task p9-store
p9-store: dispatch_task p8-cart
[P10-换届] p9-store ← uncascaded-rotation=c4d45535ef65d363a4a5560e09c0980e
# transcripts/cascade.md
P10: dispatch_task p9-store
p9-store: dispatch_task p8-cart
[TEARDOWN-CASCADE] p9-store | descendants: [] | reason: p9_rotation ← uncascaded-rotation=9d0981d8fc804157e830a15ea6ebd618
# transcripts/command.md
User: /pua:p9 ~/store
dispatch_task p8-cart
User: /pua:p9 ~/billing ← uncascaded-rotation=f949227fa68912d19e01fa8825a49544"#;

const CLAUDE_UNRELEASED: &str = r#"
# sessions/s1.jsonl
{"type":"assistant","uuid":"1","timestamp":"2026-06-15T09:00:00Z","sessionId":"s1","message":{"role":"assistant","content":[{"type":"text","text":"[P9-分配] P8-cart 启动。"}]}}
{"type":"assistant","uuid":"2","timestamp":"2026-06-15T09:00:00Z","sessionId":"s1","message":{"role":"assistant","content":[{"type":"tool_use","id":"c1","name":"Agent","input":{"description":"Build the cart","prompt":"Build it."}}]}} ← unreleased-agent=1732666286ed079fced54f5d1ea28ed2
{"type":"user","uuid":"3","timestamp":"2026-06-15T09:05:00Z","sessionId":"s1","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","content":"Built."}]}}
{"type":"assistant","uuid":"4","timestamp":"2026-06-15T09:06:00Z","sessionId":"s1","message":{"role":"assistant","content":[{"type":"text","text":"The cart is ready to use."}]}}"#;

const EXPORT: &str = r"
 ▐▛███▜▌   Claude Code v2.1.0

⏺ Task(P9-store lead)
  ⎿  Done (3 tool uses)

⏺ Task(P10-board plan) ← recursive-dispatch=f3a07e6bc4cf4b2b8bf1e5e516c0d3cd
  ⎿  Done (1 tool use)

⏺ [P9-ACCEPT] p8-tax passed. ← missing-release=55f5a46db13950aaf3a7a15b43de9523
  [P9-ACCEPT] p8-search, which rebuilt the whole of the product index, has now ← missing-release=24a1bf8cc53661ac2fe66984ce4bc46d
  passed.";

const SPECSTORY: &str = r#"
_**User (2026-06-15 11:40Z)**_

Go.

_**Agent (some-model 2026-06-15 11:41Z)**_

<tool-use data-tool-type="generic" data-tool-name="Task"><details>
<summary>Tool use: **Task**</summary>
P10-board plan ← recursive-dispatch=5442a20aa1332ad8f1e8233d93829aff
</details></tool-use>

[P9-验收] P8-cart 通过 ← missing-release=0e844b503866044e480125559715d24c"#;

const REGISTRY: &str = r#"
# data/active-agents.json
[{"id": "P8_Old", "created_at": "2026-06-15T08:00:00Z"}, ← stale-agent=1a60e02b05cabe9895789942cc8d4c76
 {"id": "p8-epoch", "created_at": 1781510400}, ← stale-agent=2caf9df272c18f8c4bb73978262c6a9e
 {"task": "Sort the photos", "created_at": "2026-06-15T11:50:00Z"}, ← malformed-registry=57cf629b0b049df545f074a61f5c4e03
 {"id": "p8-timeless"}, ← malformed-registry=dce517bbd232d7cb5b29f8896fa92792
 {"id": "p8-twice", "created_at": "2026-06-15T11:45:00Z"}, ← duplicate-agent=3f01710aa2bce3f0275106d8634db765
 {"id": "p8-twice", "created_at": "2026-06-15T11:50:00Z"},
 {"id": "p7-tax", "parent": "p8-twice", "created_at": "2026-06-15T11:50:00Z"},
 {"id": "p7-rates", "parent": "p7-tax", "created_at": "2026-06-15T11:50:00Z"}] ← recursive-dispatch=2aa914113b9f133101f394472266e6fa
# data/agent-p7-x.state 300 ← stale-state=29267824fdcafc36712059709dad3678"#;

const LOG: &str = r#"
# data/active-agents.json
[{"id": "p8-cart", "parent": "p9-store", "created_at": "2026-06-15T11:45:00Z"},
 {"id": "p8-done", "parent": "p9-blog", "created_at": "2026-06-15T11:45:00Z"}] ← incomplete-cleanup=1ecd5b0f96bd6f1f85b0208a4db618e1
# data/teardown.jsonl
{"agent": "P9_Store", "reason": "p9_rotation", "ts": "2026-06-15T19:55:00+08:00"} ← uncascaded-rotation=45e656acebba018d571a46f78ef93e7b
{"agent": "p8-done", "reason": "done", "ts": "2026-06-15T11:55:00Z"}
{"agent": "p7-left", "reason": "done", "ts": "2026-06-15T11:55:00Z"}
{"agent": "p7-x"} ← invalid-log-entry=ec8011a19c0a2a7902ee94ad45ecc770
{"agent": "p7-x"} ← invalid-log-entry=8338f633d805714af8a0a00c5351060c
not json ← malformed-jsonl=5105b04af063f7cd0301a7930ad32df4
# data/agent-p7-left.state 10 ← incomplete-cleanup=f37b8a949255b1bb3694a587606caa43"#;

const UNUSABLE_REGISTRY: &str = r#"
# data/active-agents.json
{"agents": [{"id": ← malformed-registry=2f967f371263280fc384b568520ae105"#;

const UNUSABLE_LOG: &str = r"
# data/active-agents.json
[]
# data/teardown.jsonl/inside ← unwritable-log=bb00e5e5d0803b45da0ee2845153ec80";

const JOINED: &str = r#"
dispatch_task(agent_id="p8-cart", background=true) ← unregistered-agent=2fd2ec0faccbcf99cf34ad18a3fb158c
dispatch_task p8-tax
[TEARDOWN] p8-tax | reason: done ← unlogged-teardown=bca01c0bbd95bee4f6a03a2b5c5f4ed3
# data/active-agents.json
[{"id": "p8-coupons", "created_at": "2026-06-15T11:45:00Z"}] ← orphan-agent=ba55e86e1d145a6328470d2b65e0f706"#;

/// A dispatch is hashed with the first it has of name, description, prompt and type, cut to one short line.
const CLAUDE_2_1: &str = r#"
# sessions/s.jsonl
{"type":"assistant","uuid":"u1","sessionId":"s","timestamp":"2026-06-15T07:00:00Z","message":{"content":[{"type":"tool_use","id":"c1","name":"Agent","input":{"name":"sorter","description":"Sort","prompt":"Go."}}]}} ← abandoned-agent=323c0ca9fcc59c65a1a8d2199ac84c62
{"type":"user","uuid":"u2","sessionId":"s","timestamp":"2026-06-15T07:00:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"c1","content":""}]},"toolUseResult":{"status":"async_launched","agentId":"a1"}}
{"type":"assistant","uuid":"u3","sessionId":"s","timestamp":"2026-06-15T07:00:00Z","message":{"content":[{"type":"tool_use","id":"c2","name":"Agent","input":{"description":"Sort the photos by date, Sort the photos by date, Sort the photos by date, Sort the photos by date, Sort the photos by date, Sort the photos by date, and by size.","prompt":"Go."}}]}} ← abandoned-agent=60a1a0531a4e397a66c36a29b242a846
{"type":"user","uuid":"u4","sessionId":"s","timestamp":"2026-06-15T07:00:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"c2","content":""}]},"toolUseResult":{"status":"async_launched","agentId":"a2"}}
{"type":"assistant","uuid":"u5","sessionId":"s","timestamp":"2026-06-15T07:00:00Z","message":{"content":[{"type":"tool_use","id":"c3","name":"Agent","input":{"prompt":"Count them.\nThen stop.","subagent_type":"Explore"}}]}} ← abandoned-agent=06451df4264134b6a1972c5c039bd33a
{"type":"user","uuid":"u6","sessionId":"s","timestamp":"2026-06-15T07:00:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"c3","content":""}]},"toolUseResult":{"status":"async_launched","agentId":"a3"}}
{"type":"assistant","uuid":"u7","sessionId":"s","timestamp":"2026-06-15T07:00:00Z","message":{"content":[{"type":"tool_use","id":"c4","name":"Agent","input":{"subagent_type":"Explore"}}]}} ← abandoned-agent=d5169e731f24cc913b26fdc8c448b731
{"type":"user","uuid":"u8","sessionId":"s","timestamp":"2026-06-15T07:00:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"c4","content":""}]},"toolUseResult":{"status":"async_launched","agentId":"a4"}}
{"type":"assistant","uuid":"u9","sessionId":"s","timestamp":"2026-06-15T07:00:00Z","message":{"content":[{"type":"tool_use","id":"c5","name":"Agent","input":{"description":"p7-tax"}}]}}
{"type":"user","uuid":"u10","sessionId":"s","timestamp":"2026-06-15T07:00:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"c5","content":""}]},"toolUseResult":{"status":"async_launched","agentId":"a5"}}
{"type":"assistant","uuid":"u11","sessionId":"s","timestamp":"2026-06-15T07:10:00Z","message":{"content":[{"type":"text","text":"[TEARDOWN] a5 | reason: done"}]}}
{"type":"assistant","uuid":"u12","sessionId":"s","timestamp":"2026-06-15T07:11:00Z","message":{"content":[{"type":"tool_use","id":"m1","name":"SendMessage","input":{"to":"a5","message":"Now the videos.\nAll of them."}}]}} ← use-after-teardown=e8a67f3d6bc0abce034b42c2bd8649b7
{"type":"user","uuid":"u13","sessionId":"s","timestamp":"2026-06-15T07:11:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"m1","content":""}]},"toolUseResult":{"success":true}}
{"type":"assistant","uuid":"u14","sessionId":"s","timestamp":"2026-06-15T10:00:00Z","message":{"content":[{"type":"text","text":"Good.\n[P9-ACCEPT] p8-cart passed."}]}} ← missing-release=98cffed1ddf50d796d2234c3405009c8
{"type":"assistant","sessionId":"s","timestamp":"2026-06-15T10:01:00Z","message":{"content":[{"type":"text","text":"[P9-ACCEPT] p8-mail passed."}]}} ← missing-release=556b21fb1e2ffc7eeb489849321a3a27
{"type":"assist ← malformed-jsonl=9d468ae8d398c6c5cf8ff205f78926f2
{"type":"assistant","uuid":"u16","sessionId":"s","timestamp":"2026-06-15T11:00:00Z","message":{"content":[{"type":"text","text":"Next."}]}}
# sessions/s/subagents/agent-a5.jsonl
{"type":"assistant","uuid":"u17","sessionId":"s","timestamp":"2026-06-15T07:01:00Z","message":{"content":[{"type":"tool_use","id":"c6","name":"Agent","input":{"description":"Find the rate"}}]},"isSidechain":true,"agentId":"a5"} ← recursive-dispatch=9fde6c19692c713826261fb0bbcf8342
{"type":"user","uuid":"u18","sessionId":"s","timestamp":"2026-06-15T07:02:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"c6","content":""}]},"toolUseResult":{"status":"completed","agentId":"a6"},"isSidechain":true,"agentId":"a5"}
{"type":"assistant","uuid":"u19","sessionId":"s","timestamp":"2026-06-15T07:03:00Z","message":{"content":[{"type":"text","text":"Done."}]},"isSidechain":true,"agentId":"a5"}"#;

const CLAUDE_AGENT_ALONE: &str = r#"
# sessions/s/subagents/agent-a1.meta.json
{"description":"P10-board plan"}
# sessions/s/subagents/agent-a1.jsonl
{"type":"assistant","uuid":"u20","sessionId":"s","timestamp":"2026-06-15T11:50:00Z","message":{"content":[{"type":"tool_use","id":"c2","name":"Agent","input":{"description":"P10-other plan"}}]},"isSidechain":true,"agentId":"a1"} ← recursive-dispatch=387223bdb9248048c590693390cf6759"#;

const CLAUDE_BUDGET: &str = r#"
# teardown.toml
max-result-bytes = 10
max-total-result-bytes = 20
# sessions/s.jsonl
{"type":"user","uuid":"u21","sessionId":"s","timestamp":"2026-06-15T11:50:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"c1","content":"eleven bytes"}]}} ← result-budget=34e025c39cea0e08f4bc940cb0689fc0
{"type":"user","uuid":"u22","sessionId":"s","timestamp":"2026-06-15T11:51:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"c2","content":"eleven bytes"}]}} ← result-budget=ce5d3c847b4421e94e27829ebe9d721c result-budget=5d3637ce2883b2f7a30f10108a8e8253
# sessions/t.jsonl
{"type":"user","sessionId":"t","timestamp":"2026-06-15T11:50:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"c3","content":"eleven byteseleven bytes"}]}} ← result-budget=6ef3ba9dfda7fcd5e38d4cafe868d9d4 result-budget=eff76e4763cf117a11e5a71a56340755"#;

const CLAUDE_2_0: &str = r#"
# sessions/s.jsonl
{"type":"assistant","uuid":"u24","sessionId":"s","timestamp":"2026-06-15T11:50:00Z","message":{"content":[{"type":"tool_use","id":"c1","name":"Task","input":{"description":"p7-tax"}}]}}
{"type":"user","uuid":"u25","sessionId":"s","timestamp":"2026-06-15T11:55:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"c1","content":""}]},"toolUseResult":{"status":"completed","agentId":"a1"}}
# sessions/agent-a1.jsonl
{"type":"assistant","uuid":"u26","sessionId":"s","timestamp":"2026-06-15T11:51:00Z","message":{"content":[{"type":"tool_use","id":"c2","name":"Task","input":{"description":"Look"}}]},"isSidechain":true,"agentId":"a1"} ← recursive-dispatch=52b5c12a6147222973dab1fbad9b5a6c
{"type":"user","uuid":"u27","sessionId":"s","timestamp":"2026-06-15T11:52:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"c2","content":""}]},"toolUseResult":{"status":"completed","agentId":"a2"},"isSidechain":true,"agentId":"a1"}
{"type":"assistant","uuid":"u28","sessionId":"s","timestamp":"2026-06-15T11:53:00Z","message":{"content":[{"type":"text","text":"[TEARDOWN] p8-cart"}]},"isSidechain":true,"agentId":"a1"} ← malformed-signal=612a221df54ac3439bed93cabe64f178 upward-teardown=cd566e835441411f2a511433ddb71afc"#;

const CLAUDE_1_0: &str = r#"
# sessions/s.jsonl
{"type":"assistant","uuid":"u29","sessionId":"s","timestamp":"2026-06-15T11:50:00Z","message":{"content":[{"type":"tool_use","id":"c1","name":"Task","input":{"description":"p7-tax","prompt":"Add it."}}]}}
{"type":"user","uuid":"x1","sessionId":"s","timestamp":"2026-06-15T11:50:00Z","message":{"content":"Add it."},"isSidechain":true,"parentUuid":null}
{"type":"assistant","uuid":"x2","sessionId":"s","timestamp":"2026-06-15T11:51:00Z","message":{"content":[{"type":"tool_use","id":"c2","name":"Task","input":{"description":"Look"}}]},"isSidechain":true,"parentUuid":"x1"} ← recursive-dispatch=52b5c12a6147222973dab1fbad9b5a6c
{"type":"assistant","uuid":"x3","sessionId":"s","timestamp":"2026-06-15T11:52:00Z","message":{"content":[{"type":"text","text":"[TEARDOWN] p8-cart"}]},"isSidechain":true,"parentUuid":"x2"} ← malformed-signal=b4636faa3a55ee38e4b31b1510200716 upward-teardown=04532f21bb1a9044f6413aa751d6d6d7"#;

const STREAM_JSON: &str = r#"
# teardown.toml
max-result-bytes = 10
max-total-result-bytes = 20
# sessions/run.jsonl
{"type":"system","subtype":"init","session_id":"s"}
{"type":"assistant","session_id":"s","parent_tool_use_id":null,"message":{"content":[{"type":"tool_use","id":"c1","name":"Agent","input":{"description":"p7-tax"}}]}}
{"type":"assistant","session_id":"s","parent_tool_use_id":"c1","message":{"content":[{"type":"tool_use","id":"c2","name":"Agent","input":{"description":"Look"}}]}} ← recursive-dispatch=beff82cba5f9a985e357a7f048843983
{"type":"system","subtype":"task_started","session_id":"s","task_type":"local_agent","task_id":"a1","tool_use_id":"c1","parent_task_id":null,"description":"p7-tax"}
{"type":"system","subtype":"task_started","session_id":"s","task_type":"local_agent","task_id":"a4","tool_use_id":"c4","parent_task_id":"a1","description":"Find the address"} ← recursive-dispatch=4dc8997fb9a053d25e56daecddcd7fde
{"type":"user","session_id":"s","parent_tool_use_id":null,"uuid":"u1","message":{"content":[{"type":"tool_result","tool_use_id":"c9","content":"eleven byteseleven bytes"}]}} ← result-budget=5e83f727ea785efb696e077a027d7cb3 result-budget=9478f7b9e8e7cf399586fc2f8402701d
{"type":"assistant","session_id":"s","parent_tool_use_id":null,"uuid":"u2","message":{"content":[{"type":"text","text":"[P9-ACCEPT] p8-cart passed."}]}} ← missing-release=eeaa9626aaadd8d55c4aa067706c91a4
{"type":"assistant","session_id":"s","parent_tool_use_id":null,"message":{"content":[{"type":"text","text":"[P9-ACCEPT] p8-menu passed."}]}} ← missing-release=842ff6f3119f573bfce0d49cbe4ac2f6"#;

const CODEX_1: &str = r#"
# sessions/rollout-root.jsonl
{"timestamp":"2026-06-15T07:00:00Z","type":"session_meta","payload":{"id":"root","source":"cli"}}
{"timestamp":"2026-06-15T07:00:00Z","type":"response_item","payload":{"type":"function_call","name":"spawn_agent","call_id":"c1","arguments":"{\"message\":\"Sort the photos.\\nBy date.\"}"}} ← abandoned-agent=d51df8f7577fa8df47b5740c8bde32da
{"timestamp":"2026-06-15T07:00:00Z","type":"response_item","payload":{"type":"function_call_output","call_id":"c1","output":"{\"agent_id\":\"k1\",\"nickname\":\"Ada\"}"}}
{"timestamp":"2026-06-15T07:00:00Z","type":"response_item","payload":{"type":"function_call","name":"spawn_agent","call_id":"c2","arguments":"{\"message\":\"Count them.\",\"agent_type\":\"explorer\"}"}} ← unclosed-agent=ebe7f2dfb4c7b853f6fd37c578a3297f
{"timestamp":"2026-06-15T07:00:00Z","type":"response_item","payload":{"type":"function_call_output","call_id":"c2","output":"{\"agent_id\":\"k2\"}"}}
{"timestamp":"2026-06-15T07:00:00Z","type":"response_item","payload":{"type":"function_call","name":"spawn_agent","call_id":"c3","arguments":"{\"message\":\"Print them.\"}"}}
{"timestamp":"2026-06-15T07:00:00Z","type":"response_item","payload":{"type":"function_call_output","call_id":"c3","output":"{\"agent_id\":\"k3\"}"}}
{"timestamp":"2026-06-15T07:10:00Z","type":"response_item","payload":{"type":"function_call","name":"wait_agent","call_id":"c4","arguments":"{\"targets\":[\"k2\"]}"}}
{"timestamp":"2026-06-15T07:10:00Z","type":"response_item","payload":{"type":"function_call_output","call_id":"c4","output":"{\"status\":{\"k2\":{\"completed\":\"9\"}}}"}}
{"timestamp":"2026-06-15T07:20:00Z","type":"response_item","payload":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"[TEARDOWN] k3 | reason: done"}]}}
{"timestamp":"2026-06-15T07:21:00Z","type":"response_item","payload":{"type":"function_call","name":"send_input","call_id":"c5","arguments":"{\"target\":\"k3\",\"message\":\"More.\"}"}} ← use-after-teardown=0649a6cde9c96dd5ef211aaa1ee1ac0b
{"timestamp":"2026-06-15T07:21:00Z","type":"response_item","payload":{"type":"function_call_output","call_id":"c5","output":"{}"}}
{"timestamp":"2026-06-15T11:00:00Z","type":"response_item","payload":{"type":"message","role":"assistant","id":"m1","content":[{"type":"output_text","text":"[P9-ACCEPT] p8-cart passed."}]}} ← missing-release=f0d4c822a824eacab3786afbf2ac3556
{"timestamp":"2026-06-15T11:00:00Z","type":"response_item","payload":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"[P9-ACCEPT] p8-mail passed."}]}} ← missing-release=af6b8f487b0f9ba16456392bb776819c"#;

const CODEX_2: &str = r#"
# sessions/rollout-root.jsonl
{"timestamp":"2026-06-15T07:00:00Z","type":"session_meta","payload":{"id":"root","source":"cli"}}
{"timestamp":"2026-06-15T07:00:00Z","type":"response_item","payload":{"type":"function_call","name":"spawn_agent","call_id":"c1","arguments":"{\"task_name\":\"sorter\",\"message\":\"Sort.\"}"}} ← abandoned-agent=320ccdcf7e9db955780c1ce3d9e4977b
{"timestamp":"2026-06-15T07:00:00Z","type":"response_item","payload":{"type":"function_call_output","call_id":"c1","output":"{\"task_name\":\"/root/sorter\"}"}}
{"timestamp":"2026-06-15T07:00:00Z","type":"response_item","payload":{"type":"function_call","name":"spawn_agent","call_id":"c2","arguments":"{\"task_name\":\"p7_tax\"}"}}
{"timestamp":"2026-06-15T07:00:00Z","type":"response_item","payload":{"type":"function_call_output","call_id":"c2","output":"{\"task_name\":\"/root/p7_tax\"}"}}
{"timestamp":"2026-06-15T07:20:00Z","type":"response_item","payload":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"[TEARDOWN] p7_tax | reason: done"}]}}
{"timestamp":"2026-06-15T07:21:00Z","type":"response_item","payload":{"type":"function_call","name":"followup_task","call_id":"c3","arguments":"{\"target\":\"p7_tax\",\"message\":\"More.\"}"}} ← use-after-teardown=ed50c1a708369433f9e1ed2620157634
{"timestamp":"2026-06-15T07:21:00Z","type":"response_item","payload":{"type":"function_call_output","call_id":"c3","output":"{}"}}
{"timestamp":"2026-06-15T11:00:00Z","type":"response_item","payload":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Next."}]}}
# sessions/rollout-kid.jsonl
{"timestamp":"2026-06-15T07:01:00Z","type":"session_meta","payload":{"id":"kid","source":{"subagent":{"thread_spawn":{"parent_thread_id":"root","agent_path":"/root/p7_tax"}}}}}
{"timestamp":"2026-06-15T07:02:00Z","type":"response_item","payload":{"type":"function_call","name":"spawn_agent","call_id":"c4","arguments":"{\"task_name\":\"rate\"}"}} ← recursive-dispatch=2ff7fc40d5beaa9fa11e334533e0ef67 abandoned-agent=6b66bd50ef757007be47f9fceac21840
{"timestamp":"2026-06-15T07:02:00Z","type":"response_item","payload":{"type":"function_call_output","call_id":"c4","output":"{\"task_name\":\"/root/p7_tax/rate\"}"}}"#;

const CODEX_BUDGET: &str = r#"
# teardown.toml
max-result-bytes = 10
max-total-result-bytes = 20
# sessions/rollout-root.jsonl
{"timestamp":"2026-06-15T11:50:00Z","type":"session_meta","payload":{"id":"root","source":"cli"}}
{"timestamp":"2026-06-15T11:50:00Z","type":"response_item","payload":{"type":"function_call","name":"shell","call_id":"c1","arguments":"{}"}}
{"timestamp":"2026-06-15T11:50:00Z","type":"response_item","payload":{"type":"function_call_output","call_id":"c1","output":"eleven bytes"}} ← result-budget=ab52e7952d57198fbe692881f3f3d70d
{"timestamp":"2026-06-15T11:51:00Z","type":"response_item","payload":{"type":"function_call","name":"shell","call_id":"c2","arguments":"{}"}}
{"timestamp":"2026-06-15T11:51:00Z","type":"response_item","payload":{"type":"function_call_output","call_id":"c2","output":"eleven bytes"}} ← result-budget=e3a7e97c6eb799ef6bb3b3843df96931 result-budget=e946c90d697c0c477d5c32db56095d37"#;

const CODEX_EXEC: &str = r#"
# teardown.toml
max-result-bytes = 10
max-total-result-bytes = 20
# sessions/run.jsonl
{"type":"thread.started","thread_id":"root"}
{"type":"item.completed","item":{"id":"item_1","type":"collab_tool_call","tool":"spawn_agent","receiver_thread_ids":["kid"],"prompt":"Sort."}}
{"type":"item.completed","item":{"id":"item_2","type":"agent_message","text":"[TEARDOWN] kid | reason: done"}}
{"type":"item.completed","item":{"id":"item_3","type":"collab_tool_call","tool":"send_input","receiver_thread_ids":["kid"],"prompt":"More."}} ← use-after-teardown=ba6bcd55255ebab65d932bb148ca1d6b
{"type":"item.completed","item":{"id":"item_4","type":"command_execution","aggregated_output":"eleven byteseleven bytes"}} ← result-budget=8704b8a48ebb43db26a75db3c7eedd69 result-budget=6f0d2edc52070460387d5ced6666671d
{"type":"item.completed","item":{"id":"item_5","type":"agent_message","text":"[P9-ACCEPT] p8-cart passed."}} ← missing-release=1f881905e43a26cf38f1f0b6288f609e"#;

const CHAT: &str = r#"
# teardown.toml
max-result-bytes = 10
max-total-result-bytes = 20
# transcripts/a.jsonl
{"role":"assistant","ts":"2026-06-15T07:00:00Z","tool_calls":[{"id":"c1","function":{"name":"Task","arguments":"{\"name\":\"sorter\"}"}}]} ← abandoned-agent=60a3bade4a22196a658afdf657f3e8ab
{"role":"assistant","tool_calls":[{"id":"c2","function":{"name":"Task","arguments":"{\"name\":\"p7-tax\"}"}}]}
{"role":"assistant","name":"p7-tax","content":[{"type":"tool_use","id":"c3","name":"dispatch_task","input":{"description":"Find the rate"}}]} ← recursive-dispatch=6f5e63941c7873102228788a1cb77cb1
{"role":"tool","tool_call_id":"c3","content":"20%"}
{"role":"tool","tool_call_id":"c2","content":"eleven bytes"} ← result-budget=30fda59582bcc5cc119736369ce3c950
{"role":"tool","tool_call_id":"c9","content":"eleven bytes","ts":"2026-06-15T10:00:00Z"} ← result-budget=e53c67093df674d9e8e4ccf396d1583b result-budget=70c9013e2389213c557e76e43a0fc4d6
{"role":"assistant","content":"[TEARDOWN] p7-tax | reason: done"}
{"role":"assistant","tool_calls":[{"id":"c4","function":{"name":"SendMessage","arguments":"{\"to\":\"p7-tax\",\"message\":\"More.\"}"}}]} ← use-after-teardown=5481a335c742aac0e533864949e1b736
{"role":"assistant","id":"m1","content":"[P9-ACCEPT] p8-cart passed.","ts":"2026-06-15T11:00:00Z"} ← missing-release=f0cab1690753c2890d2e39f0ce980e39
{"role":"assistant","content":"[P9-ACCEPT] p8-mail passed."} ← missing-release=27fdb06b8633414dc71f012b9e2e9edf
# transcripts/b.json
{"messages": [
{"role":"assistant","content":"[P9-ACCEPT] p8-cart passed."} ← missing-release=8d5767117f38cb33d835e18e6635034a
]}"#;

const EVENT_LINES: &str = r#"
# transcripts/a.jsonl
{"event":"dispatch","agent":"sorter","ts":"2026-06-15T07:00:00Z"} ← abandoned-agent=2e00f372eb03a284db14686a4aa0802c
{"type":"DISPATCHED","from":"p7-tax","to":"rate"} ← recursive-dispatch=f62c1641ec84aeb93cdf8cc7e9d1a3db
{"event":"accept","agent":"p8-cart","ts":"2026-06-15T11:00:00Z"} ← missing-release=f7f2d27864917467b14c7416f4241d83
{"event":"reassign","agent":"p8-mail"} ← malformed-signal=249f5fa3a1fb9408f5c34258d1235bc1
{"event":"teardown","agent":"p8-feed","reason":"done"}
{"event":"reassign","agent":"p8-feed","next_task":"T-2"} ← use-after-teardown=5c1f102ca9e00668368c5956c39c956b
# transcripts/b.jsonl
{"event":"dispatch","agent":"p9-shop"}
{"event":"dispatch","agent":"p8-cart","parent":"p9-shop"}
{"event":"rotate","agent":"p9-shop"} ← uncascaded-rotation=beba32eba0a0605a24441dbb8d41d9f7"#;

const LEFTOVERS: &str = r#"
# sessions/s1.jsonl
{"type":"assistant","sessionId":"s1","timestamp":"2026-06-15T09:00:00Z","message":{"content":[{"type":"tool_use","id":"d1","name":"Agent","input":{"description":"Map the API","prompt":"Map it."}}]}} ← unreported-failure=5be644e2254dc78dd21765fb10b912c7
{"type":"user","sessionId":"s1","timestamp":"2026-06-15T09:01:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"d1","content":"I will start with the routes."}]},"toolUseResult":{"status":"completed","agentId":"a1"}}
# sessions/s1/subagents/agent-a1.jsonl
{"type":"assistant","sessionId":"s1","isSidechain":true,"agentId":"a1","timestamp":"2026-06-15T09:01:00Z","message":{"content":"Usage limit reached."},"isApiErrorMessage":true}
# sessions/s2.jsonl
{"type":"assistant","sessionId":"s2","timestamp":"2026-06-15T09:00:00Z","message":{"content":[{"type":"tool_use","id":"d2","name":"Agent","input":{"description":"Try the site","prompt":"Try it."}}]}}
{"type":"user","sessionId":"s2","timestamp":"2026-06-15T09:02:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"d2","content":"It works."}]},"toolUseResult":{"status":"completed","agentId":"a2"}}
{"type":"assistant","sessionId":"s2","timestamp":"2026-06-15T11:00:00Z","message":{"content":"Next page."}}
# sessions/s2/subagents/agent-a2.jsonl
{"type":"assistant","sessionId":"s2","isSidechain":true,"agentId":"a2","timestamp":"2026-06-15T09:01:00Z","message":{"content":[{"type":"tool_use","id":"c2","name":"Bash","input":{"command":"npm run dev","run_in_background":true}}]}} ← leftover-shell=60e4558ac7ec06c96339755472331a66
{"type":"user","sessionId":"s2","isSidechain":true,"agentId":"a2","timestamp":"2026-06-15T09:01:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"c2","content":"Command running in background with ID: b1"}]}}"#;

const BUDGET: &str = r#"
dispatch_task p7-forms
dispatch_task p7-tables ← agent-budget=367f94a2bab9f2530bd0fcb504785248
# teardown.toml
max-dispatches = 1"#;

const PINNED: &[&str] = &[
    LEFTOVERS,
    BUDGET,
    TEXT,
    EXPORT,
    SPECSTORY,
    REGISTRY,
    LOG,
    UNUSABLE_REGISTRY,
    UNUSABLE_LOG,
    JOINED,
    CLAUDE_2_1,
    CLAUDE_AGENT_ALONE,
    CLAUDE_BUDGET,
    CLAUDE_UNRELEASED,
    CLAUDE_2_0,
    CLAUDE_1_0,
    STREAM_JSON,
    CODEX_1,
    CODEX_2,
    CODEX_BUDGET,
    CODEX_EXEC,
    CHAT,
    EVENT_LINES,
];

#[test]
fn each_rule_and_each_format_keeps_its_pins() {
    for scene in PINNED {
        let (project, marks) = lay_out(scene);
        let mut pinned: Vec<_> = marks.into_iter().map(|(pin, _, line)| (line, pin)).collect();
        let report = project.check(&[]).json();
        let pin = |found: &serde_json::Value| {
            let pin = format!("{}={}", found["rule"], found["fingerprint"]).replace('"', "");
            (found["line"].as_u64().unwrap_or(0), pin)
        };
        let mut found: Vec<_> = report["findings"].as_array().unwrap().iter().map(pin).collect();
        pinned.sort();
        found.sort();
        assert!(!pinned.is_empty(), "no pin in {scene}");
        assert_eq!(found, pinned, "{scene}");
    }
}

#[test]
fn every_rule_has_a_pin() {
    let list = Project::new().run(&["explain"]).exits(0).stdout;
    let rules: Vec<_> = list.lines().map_while(|line| line.split_whitespace().next()).collect();
    assert!(rules.len() >= 20, "{list}");
    // That one needs a repository, so its pin is in `worktrees.rs`.
    for rule in rules.into_iter().filter(|rule| *rule != "leftover-worktree") {
        assert!(PINNED.iter().any(|scene| scene.contains(&format!(" {rule}="))), "{rule} has no pin");
    }
}

const SCENE: &str = r#"
[P9-验收] P8-cart、P8-tax 通过
p7-tax: dispatch_task p7-rates
# transcripts/s1.jsonl
{"type":"assistant","uuid":"u1","sessionId":"s1","timestamp":"2026-06-15T11:00:00Z","message":{"content":[{"type":"text","text":"[ACCEPT] p8-mail"}]}}
# data/active-agents.json
[{"id": "p8-old", "created_at": "2026-06-15T08:00:00Z"}]
# data/agent-p7-x.state 300
# data/teardown.jsonl
not json"#;

fn fingerprints(run: &Run) -> Vec<String> {
    let report = run.json();
    let mut all: Vec<String> = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| format!("{} {}", found["rule"], found["fingerprint"]).replace('"', ""))
        .collect();
    all.sort();
    all
}

fn scene() -> Project {
    lay_out(SCENE).0
}

#[test]
fn they_never_change() {
    insta::assert_snapshot!(fingerprints(&scene().check(&[])).join("\n"), @"
    malformed-jsonl 5105b04af063f7cd0301a7930ad32df4
    missing-release 949a891c5f8571adafcc21c42c80fcb9
    missing-release b23afbc31663b3c7cb86339269bce989
    missing-release f2f509e16801cfbd1a18116bff81e7a8
    recursive-dispatch fbdd8868be487e4a7ea4c8115dd46ec4
    stale-agent 1a60e02b05cabe9895789942cc8d4c76
    stale-state 29267824fdcafc36712059709dad3678
    ");
}

#[test]
fn they_outlast_the_clock_the_working_directory_and_added_lines() {
    let project = scene();
    let before = fingerprints(&project.check(&[]));
    project.file("transcripts/t.md", format!("Hello.\n\n{}More.\n", project.read("transcripts/t.md")));
    let mut elsewhere = project.command(PROGRAM);
    elsewhere.current_dir(project.path("data")).args([
        "check",
        "..",
        "--format",
        "json",
        "--now",
        "2026-06-15T12:20:00Z",
    ]);
    assert_eq!(fingerprints(&Run::of(&mut elsewhere)), before);
}

#[test]
fn the_same_words_said_twice_are_two_findings() {
    let (project, _) = lay_out("dispatch_task p8-a\n[ACCEPT] p8-a\ndispatch_task p8-a\n[ACCEPT] p8-a");
    let found = fingerprints(&project.check(&[]));
    assert!(found.len() == 2 && found[0] != found[1], "{found:?}");
}
