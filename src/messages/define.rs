//! The `messages!` macro, and `AnyMessage`, which holds any message that it declares.

use std::fmt::{self, Display};
use std::io;
use std::sync::Arc;

/// A value that can be worded. A `String` is not one, so a sentence cannot be built outside this folder by accident.
pub trait Message: Display + Send + Sync + 'static {}

/// The operating system words its own errors.
impl Message for io::Error {}

/// Declares enums whose variants are messages. After `=>` come the English and, after `|`, the Chinese: format
/// strings over the variant's fields.
macro_rules! messages {
    ($($(#[$meta:meta])* pub enum $name:ident {
        $($(#[$doc:meta])* $variant:ident $({ $($field:ident: $type:ty),* $(,)? })? => $english:literal | $chinese:literal,)*
    })*) => {$(
        #[derive(Debug, Clone)]
        $(#[$meta])*
        pub enum $name {
            $($(#[$doc])* $variant $({ $($field: $type),* })?,)*
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self {
                    $(Self::$variant $({ $($field),* })? => match $crate::base::language::Language::current() {
                        $crate::base::language::Language::English => write!(formatter, $english),
                        $crate::base::language::Language::Chinese => write!(formatter, $chinese),
                    },)*
                }
            }
        }

        impl std::error::Error for $name {}

        impl $crate::messages::Message for $name {}
    )*};
}

pub(crate) use messages;

#[derive(Clone)]
pub struct AnyMessage(Arc<dyn Message>);

impl<M: Message> From<M> for AnyMessage {
    fn from(message: M) -> Self {
        Self(Arc::new(message))
    }
}

impl Display for AnyMessage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl fmt::Debug for AnyMessage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}", self.to_string())
    }
}
