//! Morton codes (Z-order): two coordinates in one number, so that nearby cells usually have nearby
//! codes.
//!
//! ```
//! use kasuri::morton;
//!
//! assert_eq!((morton::encode(1, 0), morton::encode(0, 1)), (1, 2));
//! assert_eq!(morton::decode(45), (3, 6));
//! ```

/// Interleaves the bits of `x` and `y`. The even bits come from `x`.
#[inline]
pub const fn encode(x: u16, y: u16) -> u32 {
    spread(x) | spread(y) << 1
}

/// The `(x, y)` from which [`encode`] made a code.
#[inline]
pub const fn decode(code: u32) -> (u16, u16) {
    (gather(code), gather(code >> 1))
}

const fn spread(coordinate: u16) -> u32 {
    let bytes = (coordinate as u32 | (coordinate as u32) << 8) & 0x00ff_00ff;
    let nibbles = (bytes | bytes << 4) & 0x0f0f_0f0f;
    let pairs = (nibbles | nibbles << 2) & 0x3333_3333;
    (pairs | pairs << 1) & 0x5555_5555
}

const fn gather(code: u32) -> u16 {
    let bits = code & 0x5555_5555;
    let pairs = (bits | bits >> 1) & 0x3333_3333;
    let nibbles = (pairs | pairs >> 2) & 0x0f0f_0f0f;
    let bytes = (nibbles | nibbles >> 4) & 0x00ff_00ff;
    (bytes | bytes >> 8) as u16
}
