//! What all objects with state share: rollback and saving.

/// Defines a class around a value, with `clone` and `copyFrom`. A list of bullets borrows its pool through the `Rc`,
/// since an exported type can have no lifetime.
macro_rules! state {
    ($class:ident($inner:ty)) => {
        #[wasm_bindgen]
        pub struct $class(pub(crate) std::rc::Rc<$inner>);

        impl $class {
            pub(crate) fn edit(&mut self) -> &mut $inner {
                std::rc::Rc::make_mut(&mut self.0)
            }
        }

        #[wasm_bindgen]
        impl $class {
            pub fn copy(&self) -> Self {
                Self(<$inner>::clone(&self.0).into())
            }

            pub fn copy_from(&mut self, other: &Self) {
                self.edit().clone_from(&other.0);
            }
        }
    };
    ($class:ident($inner:ty), saved) => {
        $crate::state::state!($class($inner));

        #[cfg(feature = "full")]
        #[wasm_bindgen]
        impl $class {
            pub fn save(&self) -> $crate::error::Result<String> {
                Ok(serde_json::to_string(&*self.0)?)
            }

            pub fn load(text: &str) -> $crate::error::Result<Self> {
                Ok(Self(serde_json::from_str::<$inner>(text)?.into()))
            }
        }
    };
}
pub(crate) use state;
