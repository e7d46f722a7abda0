/// Disjoint sets of the numbers from 0. Each is named by its least.
pub(crate) struct Sets(Vec<u32>);

impl Sets {
    pub(crate) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// Adds the next number, in a set of its own.
    pub(crate) fn add(&mut self) -> u32 {
        let number = self.0.len() as u32;
        self.0.push(number);
        number
    }

    pub(crate) fn least(&mut self, mut number: u32) -> u32 {
        while self.0[number as usize] != number {
            let further = self.0[self.0[number as usize] as usize];
            self.0[number as usize] = further;
            number = further;
        }
        number
    }

    /// Returns whether they were apart.
    pub(crate) fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.least(a), self.least(b));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }
}
