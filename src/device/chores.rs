//! Lets a binding to another language choose the thread for work that an op does unasked, which may wait for long.
//! It is for this project's Python package, and no part of the public API.

use super::{Device, DeviceBuilder};
use crate::error::Result;
use crate::graph::{Chore, Delegate};

impl DeviceBuilder {
    /// Hands each chore to `delegate`, which has it [done](Device::do_chore) and gives the outcome, or `None` if it gave up
    /// waiting for that.
    #[doc(hidden)]
    pub fn delegate_chores(mut self, delegate: Delegate) -> Self {
        self.delegate = Some(delegate);
        self
    }
}

impl Device {
    /// Does a chore of this device's, on any thread.
    #[doc(hidden)]
    pub fn do_chore(&self, chore: Chore) -> Result<()> {
        self.engine().do_chore(chore)
    }
}
