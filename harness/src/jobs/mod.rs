//! The jobs. Each is a source of cases for the engine, and a list of what a pass needs.

pub(crate) mod audit;
pub(crate) mod check;
#[cfg(feature = "cli")]
pub(crate) mod corpus;
pub(crate) mod diff;
#[cfg(any(feature = "cli", feature = "fuzz"))]
pub(crate) mod fuzz;
#[cfg(feature = "cli")]
pub(crate) mod measure;
pub(crate) mod prove;
pub(crate) mod replay;

/// The `run_adapter` method of a job whose `run_on` takes any subject.
macro_rules! run_adapter_method {
    () => {
        /// The same, on a filter in another process.
        ///
        /// # Errors
        /// As for `run`, and if the adapter does not start or breaks the protocol.
        #[cfg(feature = "adapter")]
        pub fn run_adapter(&self, adapter: &crate::subject::Adapter) -> Result<Report> {
            self.run_on(&adapter.start()?)
        }
    };
}
use run_adapter_method;
