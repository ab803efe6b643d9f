//! Why an operation has no result. The caller says where.

pub type Result<T> = std::result::Result<T, Error>;

/// Boxed, so that a result fits in registers.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    code: &'static str,
    message: String,
}

impl Error {
    /// The code of an error that only asks for the work to be repeated on one thread.
    pub const NEEDS_ORDER: &'static str = "needs-order";

    #[cold]
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self(Box::new(Details { code, message: message.into() }))
    }

    /// A stable name for the kind of mistake.
    pub fn code(&self) -> &'static str {
        self.0.code
    }
}
