use kasuri::Vec2;

/// Of every bit that it is given, in order.
pub struct Hash(u64);

/// A result, or a part of one.
pub trait Hashed {
    fn add_to(&self, hash: &mut Hash);
}

impl Hash {
    pub fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    pub fn add(&mut self, result: impl Hashed) {
        result.add_to(self);
    }

    /// With their count, so that an empty list or a `None` counts too.
    pub fn add_all<T: Hashed>(&mut self, results: impl IntoIterator<Item = T>) {
        let count = results.into_iter().inspect(|result| result.add_to(self)).count();
        self.add(count);
    }

    pub fn value(&self) -> u64 {
        self.0
    }
}

impl Hashed for u64 {
    fn add_to(&self, hash: &mut Hash) {
        hash.0 = (hash.0 ^ self).wrapping_mul(0x100_0000_01b3);
        hash.0 ^= hash.0 >> 32;
    }
}

impl Hashed for usize {
    fn add_to(&self, hash: &mut Hash) {
        hash.add(*self as u64);
    }
}

impl Hashed for bool {
    fn add_to(&self, hash: &mut Hash) {
        hash.add(u64::from(*self));
    }
}

impl Hashed for f32 {
    fn add_to(&self, hash: &mut Hash) {
        hash.add(u64::from(self.to_bits()));
    }
}

impl Hashed for Vec2 {
    fn add_to(&self, hash: &mut Hash) {
        hash.add((self.x, self.y));
    }
}

impl<A: Hashed, B: Hashed> Hashed for (A, B) {
    fn add_to(&self, hash: &mut Hash) {
        self.0.add_to(hash);
        self.1.add_to(hash);
    }
}

impl<T: Hashed, const COUNT: usize> Hashed for [T; COUNT] {
    fn add_to(&self, hash: &mut Hash) {
        self.iter().for_each(|part| part.add_to(hash));
    }
}
