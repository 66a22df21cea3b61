//! Lets a binding to another language choose the thread for work that an op does unasked, which may wait for long.
//! It is for this project's Python package, and no part of the public API.

use super::{Device, DeviceBuilder};
use crate::error::Result;
use crate::graph::{Delegate, Evaluation};

impl DeviceBuilder {
    /// Hands each evaluation to `delegate`, which has it [done](Device::evaluate_backlog) and gives the outcome, or `None` if it gave up
    /// waiting for that.
    #[doc(hidden)]
    pub fn delegate_backlog(mut self, delegate: Delegate) -> Self {
        self.delegate = Some(delegate);
        self
    }
}

impl Device {
    /// Does an evaluation of this device's, on any thread.
    #[doc(hidden)]
    pub fn evaluate_backlog(&self, evaluation: Evaluation) -> Result<()> {
        self.engine().evaluate_backlog(evaluation)
    }
}
