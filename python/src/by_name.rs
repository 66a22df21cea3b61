//! Calls of the crate's methods by name.

/// Calls the method of this name among those that give one tensor and have parameters of these types, as the crate spells them.
macro_rules! by_name {
    ($handle:ident.$name:ident $arguments:tt) => {{
        let tensor = $handle.get()?;
        let result = wgtensor::method_by_name!(tensor.$name $arguments);
        $crate::tensor::one(result.ok_or_else(|| $crate::errors::unknown($name))?)
    }};
}
