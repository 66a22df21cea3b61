//! The form of the ops whose shape depends on the values.

/// Defines such an op as a blocking call for native targets, and its `_async` twin for all. The method `$start` returns
/// the one `i64` that has to be read, and what makes the result of it.
macro_rules! counted {
    (
        $(#[$doc:meta])*
        fn $name:ident, $twin:ident $(<$generic:ident: $bound:path>)? ($($parameter:ident: $type:ty),*)
            -> $output:ty = $start:ident;
    ) => {
        $(#[$doc])*
        #[cfg(not(target_family = "wasm"))]
        pub fn $name$(<$generic: $bound>)?(&self, $($parameter: $type),*) -> Result<$output> {
            let op = stringify!($name);
            let (count, finish) = composed(op, || self.$start($($parameter),*))?;
            let count = count.wait_for(Self::read_scalar).map_err(|error| error.during(op))?;
            composed(op, || finish(count))
        }

        #[doc = concat!("[`", stringify!($name), "`](Self::", stringify!($name), ") without blocking, on every target.")]
        ///
        /// The count is asked for with this call. The future borrows nothing, and completes on any executor.
        ///
        /// # Errors
        ///
        /// As its blocking twin.
        pub fn $twin$(<$generic: $bound>)?(
            &self,
            $($parameter: $type),*
        ) -> impl Future<Output = Result<$output>> + use<$($generic)?> {
            let op = stringify!($twin);
            let started = composed(op, || self.$start($($parameter),*));
            let started = started.map(|(count, finish)| (count.future_of(Self::read_scalar), finish));
            async move {
                let (count, finish) = started?;
                let count = count.await.map_err(|error| error.during(op))?;
                composed(op, || finish(count))
            }
        }
    };
}
