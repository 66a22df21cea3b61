//! Joins words, in the code that every program links. The standard `join` adds 2 KB to a gzipped wasm.

pub trait Joined {
    fn joined(&self, separator: &str) -> String;
}

impl<T: AsRef<str>> Joined for [T] {
    #[inline(never)]
    fn joined(&self, separator: &str) -> String {
        let mut text = String::new();
        for (at, word) in self.iter().enumerate() {
            text.push_str(if at == 0 { "" } else { separator });
            text.push_str(word.as_ref());
        }
        text
    }
}
