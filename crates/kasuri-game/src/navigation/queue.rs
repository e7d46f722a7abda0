//! The bucket queue of a flow field's search.

/// A step of cost 1 between square tiles ends within this number of buckets.
pub(super) const NEAR: usize = 2;
/// An entry has a node in its low bits, and a tag above.
pub(super) const NODE_BITS: u32 = 24;

#[inline(always)]
pub(super) fn split(entry: u32) -> (usize, u32) {
    ((entry & ((1 << NODE_BITS) - 1)) as usize, entry >> NODE_BITS)
}

/// A ring of buckets that spans more than the longest step.
#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    buckets: Vec<Vec<u32>>,
    waiting: usize,
}

impl Queue {
    pub(super) fn reset(&mut self, longest_step: usize) {
        self.buckets.resize((longest_step.max(NEAR) + 2).next_power_of_two(), Vec::new());
        self.buckets.iter_mut().for_each(Vec::clear);
        self.waiting = 0;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.waiting == 0
    }

    #[inline]
    fn bucket(&mut self, number: usize) -> &mut Vec<u32> {
        let index = number & (self.buckets.len() - 1);
        &mut self.buckets[index]
    }

    #[inline]
    pub(super) fn push(&mut self, node: usize, number: usize) {
        self.bucket(number).push(node as u32);
        self.waiting += 1;
    }

    /// Replaces `nodes` with a bucket's.
    pub(super) fn take(&mut self, number: usize, nodes: &mut Vec<u32>) {
        nodes.clear();
        nodes.append(self.bucket(number));
        self.waiting -= nodes.len();
    }

    /// Adds the entries whose tag is from 1 to [`NEAR`] to the bucket that many after `number`, without a branch for each.
    #[inline(never)]
    pub(super) fn push_near(&mut self, number: usize, entries: &[[u32; 8]]) {
        for tag in 1..=NEAR {
            let bucket = self.bucket(number + tag);
            let (before, mut len) = (bucket.len(), bucket.len());
            bucket.resize(len + 8 * entries.len(), 0);
            let room = &mut bucket[..];
            // Loading eight at once keeps the loads from waiting for the addresses of the stores.
            for &group in entries {
                let (room, mut count) = (&mut room[len..][..8], 0);
                for (node, own) in group.map(split) {
                    room[count % 8] = node as u32;
                    count += usize::from(own as usize == tag);
                }
                len += count;
            }
            bucket.truncate(len);
            self.waiting += len - before;
        }
    }
}
