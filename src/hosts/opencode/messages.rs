//! What is said of OpenCode alone.

use crate::messages::{Name, messages};

messages! {
    /// Each `cause` is in SQLite's words.
    pub enum OpenCodeFault {
        Locked => "another program has locked the database; try again"
            | "数据库被另一个程序锁住了；请重试",
        Damaged { cause: String } => "the database is damaged ({cause})"
            | "数据库已损坏（{cause}）",
        OtherLayout { cause: String } =>
            "its tables are not those of a known version of OpenCode, and may be a newer one's ({cause})"
            | "表结构不属于已知的 OpenCode 版本，可能来自更新的版本（{cause}）",
        Unreadable { cause: String } => "the database cannot be read ({cause})"
            | "无法读取数据库（{cause}）",
        NewerMessages => "it has sessions in the table `session_message`, which only a newer OpenCode fills"
            | "表 `session_message` 里有会话，只有更新的 OpenCode 才会写这张表",
        InvalidRow { id: Name } => "the row {id} is not a JSON object"
            | "行 {id} 不是 JSON 对象",
        InvalidFile => "it is not a JSON object" | "不是 JSON 对象",
    }
}
