//! The hash of the results.

use kasuri::Vec2;

/// An order-dependent hash of every bit of the values that are added.
pub struct Hash(u64);

/// A result, or a part of one, that can be added to a [`struct@Hash`].
pub trait Hashable {
    fn add_to(&self, hash: &mut Hash);
}

impl Hash {
    pub fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    pub fn add(&mut self, result: impl Hashable) {
        result.add_to(self);
    }

    /// Adds the results and their count, so that an empty list or a `None` also changes the hash.
    pub fn add_all<T: Hashable>(&mut self, results: impl IntoIterator<Item = T>) {
        let count = results.into_iter().inspect(|result| result.add_to(self)).count();
        self.add(count);
    }

    pub fn value(&self) -> u64 {
        self.0
    }
}

impl Hashable for u64 {
    fn add_to(&self, hash: &mut Hash) {
        hash.0 = (hash.0 ^ self).wrapping_mul(0x100_0000_01b3);
        hash.0 ^= hash.0 >> 32;
    }
}

impl Hashable for usize {
    fn add_to(&self, hash: &mut Hash) {
        hash.add(*self as u64);
    }
}

impl Hashable for bool {
    fn add_to(&self, hash: &mut Hash) {
        hash.add(u64::from(*self));
    }
}

impl Hashable for f32 {
    fn add_to(&self, hash: &mut Hash) {
        hash.add(u64::from(self.to_bits()));
    }
}

impl Hashable for Vec2 {
    fn add_to(&self, hash: &mut Hash) {
        hash.add((self.x, self.y));
    }
}

impl<A: Hashable, B: Hashable> Hashable for (A, B) {
    fn add_to(&self, hash: &mut Hash) {
        self.0.add_to(hash);
        self.1.add_to(hash);
    }
}

impl<T: Hashable, const COUNT: usize> Hashable for [T; COUNT] {
    fn add_to(&self, hash: &mut Hash) {
        self.iter().for_each(|part| part.add_to(hash));
    }
}
